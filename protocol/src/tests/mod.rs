mod newer_server;
mod schema;
mod variants_gain_no_fields;

mod newer_server;
mod schema;
mod stable_fields;

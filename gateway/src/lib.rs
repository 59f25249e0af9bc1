//! Runs the client on the server, for guests who play by browser or ssh. Internal: not a stable API.
//!
//! The `web` and `ssh` modules receive input and send screen changes. Both use `session` to run the client.

mod session;
mod ssh;
mod web;

pub use ssh::serve_ssh;
pub use web::routes;

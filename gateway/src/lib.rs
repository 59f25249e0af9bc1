//! Runs the client on the server, for guests who play by browser or ssh. Internal: not a stable API.
//!
//! `web` and `ssh` carry keys in and changed cells out. Both run a `session`.

mod screen_diff;
mod session;
mod ssh;
mod web;

pub use ssh::serve_ssh;
pub use web::routes;

//! Builds the `View` that clients get. Nothing else about a game reaches them, except its events.

mod cache;
mod entities;
mod party_sheets_and_hazards;
mod route;
mod shared_inputs;
mod whole;

pub use cache::ViewCache;

//! Builds the `View` that clients get. Nothing else about a game reaches them, except its events.

mod cache;
mod differ;
mod entities;
mod party_sheets_and_hazards;
mod route;

pub use cache::ViewCache;
pub use differ::ViewDiffer;

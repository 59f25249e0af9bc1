//! The one place where the world becomes what the party sees. What is not put here cannot leak.

mod cache;
mod differ;
mod entities;
mod party;

pub use cache::ViewCache;
pub use differ::ViewDiffer;

//! What can be worked out from a [`View`](protocol::View) alone. Internal to the project: nothing here is
//! a stable API.
//!
//! [`Ground`] and [`Distances`] find ways, a [`Fighter`] weighs blows, an [`Outing`] takes a person's
//! steps for them, and a [`Bot`] plays a hero. None of it knows a content id: what things do is read from the legend.

mod bot;
mod fighter;
mod forecast;
mod ground;
mod merit;
mod outing;
mod paths;
#[cfg(test)]
mod tests;

pub use bot::{Bot, Style};
pub use fighter::Fighter;
pub use forecast::{Blows, Caveat, Forecast, Needed, Verdict};
pub use ground::{Footing, Ground};
pub use outing::{Halt, Next, Outing, Purpose, Survey, way_to};
pub use paths::Distances;

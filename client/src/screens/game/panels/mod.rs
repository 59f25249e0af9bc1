//! The parts of the screen around the map.

mod banner;
pub(super) mod hints;
mod roster;
mod sidebar;
pub(super) mod tip;

pub(super) use banner::Banner;
pub(super) use roster::boss_panel;
pub(super) use sidebar::Sidebar;

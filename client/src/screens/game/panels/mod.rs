mod banner;
pub(super) mod boss;
pub(super) mod key_hints;
mod sidebar;
mod sidebar_rows;
pub(super) mod tip;

pub(super) use banner::Banner;
pub(super) use sidebar::Sidebar;

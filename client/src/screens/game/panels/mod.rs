mod banner;
pub(super) mod boss_bar;
pub(super) mod key_hints;
mod sidebar;
mod sidebar_rows;
pub(super) mod tip_box;

pub(super) use banner::Banner;
pub(super) use sidebar::Sidebar;

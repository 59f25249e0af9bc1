mod banner;
pub(super) mod boss_bar;
mod details;
mod guide;
pub(super) mod key_hints;
pub(super) mod log;
mod sidebar;
mod sidebar_rows;

pub(super) use banner::Banner;
pub(super) use details::Details;
pub(super) use guide::Guide;
pub(super) use sidebar::Sidebar;

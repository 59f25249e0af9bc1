mod banner;
pub(super) mod boss_bar;
mod creature_facts;
mod details;
mod guide;
pub(super) mod key_hints;
pub(super) mod log;
mod sidebar;
mod sidebar_rows;
pub(super) mod web_buttons;
pub(super) mod web_lists;

pub(super) use banner::Banner;
pub(super) use details::Details;
pub(super) use guide::Guide;
pub(super) use sidebar::Sidebar;

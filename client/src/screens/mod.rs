//! A screen takes events and draws itself, and does no I/O.

pub(crate) mod cutscene;
pub(crate) mod game;
pub(crate) mod help;
pub(crate) mod live_game;
pub(crate) mod options;
pub(crate) mod record;
pub(crate) mod replay;
pub(crate) mod title;

//! The games in memory. The registry finds a game's task, and the task runs the game's `Host`.

#[cfg_attr(not(feature = "test-support"), allow(unreachable_pub))]
pub mod host;
pub(crate) mod registry;
pub(crate) mod settings;
pub(crate) mod task;

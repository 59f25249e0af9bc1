pub(crate) mod commands;
pub(crate) mod mouse;
pub(crate) mod repeat_guard;
pub(crate) mod spectator;
pub(crate) mod stale_input;

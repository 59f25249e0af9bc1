pub mod host;
pub(crate) mod registry;
pub(crate) mod task;

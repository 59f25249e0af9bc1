#[cfg_attr(not(feature = "test-support"), allow(unreachable_pub))]
pub mod host;
mod registry;
mod send_queue;
mod settings;
mod task;

pub(crate) use host::{CompanionRequest, ConnectionId, JoinRequest, Outgoing, ParseResult};
pub(crate) use registry::GameRegistry;
pub(crate) use send_queue::{QueueSender, send_queue};
pub use settings::{GameSettings, PublicEndpoints};
pub(crate) use task::{GameMsg, GameTask, MAILBOX_CAPACITY, Mailbox, TaskContext};

//! Messages, in families named for who sends them. Each is one JSON text frame.

mod codes;
mod enquiry;
mod from_client;
mod from_server;
mod identity;

pub use codes::{ErrorCode, RefusalCode};
pub use enquiry::{Ask, Listing, Question, ReplayPart};
pub use from_client::{Act, ClientMessage, Hello};
pub use from_server::{Chat, Claim, Countdown, Failure, Held, Ping, Refused, ServerMessage, Table, Welcome};
pub use identity::{Identity, PersonalLink, SignIn};

fn encode(message: &impl serde::Serialize) -> String {
    serde_json::to_string(message).expect("messages have string keys and no fallible fields")
}

//! Reaching a server over the network, and knowing that it is the right one.

mod dialer;
mod endpoint;
mod known_servers;
mod socket;
mod tcp;

pub use dialer::Dialer;
pub use endpoint::Endpoint;
pub(crate) use endpoint::{HTTP_PORT, HTTPS_PORT, KEY_MARK, Security};

//! What the server and the client both need for TLS. Internal to the project: nothing here is a stable API.
//!
//! A server proves who it is in one of two ways: by a certificate that [`Authorities`] vouch for, or by
//! its [`OwnCertificate`], whose [`ServerKey`] the client has pinned.

mod authorities;
mod own_certificate;
mod private_address;
mod server_key;
mod verifier;
mod x509;

use std::sync::Arc;

pub use authorities::Authorities;
pub use own_certificate::{OWN_KEY_PROTOCOL, OwnCertificate};
pub use private_address::is_private;
use rustls::crypto::CryptoProvider;
pub use server_key::{BadKey, KEY_HEADER, ServerKey};
pub use verifier::{Presented, client_config, client_config_for};

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds with a C compiler alone")]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

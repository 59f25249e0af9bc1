use std::sync::Arc;

use rustls::crypto::CryptoProvider;

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds with a C compiler alone")]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

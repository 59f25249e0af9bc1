//! A connection to another node. The key in the TLS handshake proves the far end, and a header proves this one.

use std::sync::Arc;
use std::time::Duration;

use protocol::{Failure, limits};
use rustls::{CertificateError, ClientConfig};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config};
use transport::tls::{PINNED_KEY_ALPN, ServerKey};

use super::Node;
use crate::limits::address::Source;

const DIAL_WAIT: Duration = Duration::from_secs(2);

pub(crate) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub(super) fn tls_config(key: ServerKey) -> Arc<ClientConfig> {
    let mut config = transport::tls::client_config(move |presented| {
        let is_a_node = ServerKey::from_certificate(presented.certificate) == Some(key);
        if is_a_node { Ok(()) } else { Err(CertificateError::UnknownIssuer.into()) }
    });
    config.alpn_protocols = vec![PINNED_KEY_ALPN.to_vec()];
    Arc::new(config)
}

impl Node {
    /// `source` is the visitor for whom this node dials. The error is a sentence.
    pub(crate) async fn dial(&self, url: &str, source: Source) -> Result<Socket, String> {
        if !url.starts_with("wss://") {
            return Err(format!("The node at {url} takes no TLS. Upgrade it."));
        }
        let mut request =
            url.into_client_request().map_err(|error| format!("{url} is no address: {error}."))?;
        request.headers_mut().extend(self.credentials(source));
        let config = WebSocketConfig::default()
            .read_buffer_size(4 * 1024)
            .write_buffer_size(0)
            .max_message_size(Some(limits::SERVER_MESSAGE_BYTES));
        let (no_delay, tls) = (true, Connector::Rustls(self.0.tls.clone()));
        let connect = connect_async_tls_with_config(request, Some(config), no_delay, Some(tls));
        match timeout(DIAL_WAIT, connect).await {
            Ok(Ok((socket, _))) => Ok(socket),
            Ok(Err(Error::Http(response))) => {
                let failure =
                    serde_json::from_slice::<Failure>(response.body().as_deref().unwrap_or_default());
                Err(failure
                    .map_or_else(|_| format!("{url} answered {}.", response.status()), |it| it.message))
            }
            Ok(Err(error)) => Err(format!("Cannot reach {url}: {error}.")),
            Err(_) => Err(format!("{url} does not answer.")),
        }
    }
}

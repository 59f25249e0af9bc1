//! Authenticated connections between nodes. The accepting node proves itself with its TLS key, and the
//! connecting node with a secret header. Every node derives both from the store's secret.

use std::sync::Arc;
use std::time::Duration;

use axum::http::{HeaderMap, HeaderName, HeaderValue};
use protocol::{Failure, limits};
use rustls::{CertificateError, ClientConfig};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config};
use transport::tls::{self, PINNED_KEY_ALPN, ServerKey};

use crate::limits::Source;
use crate::secret::{self, SecretHash};

const SECRET_HEADER: HeaderName = HeaderName::from_static("x-torchbound-node");
const CLIENT_ADDRESS_HEADER: HeaderName = HeaderName::from_static("x-torchbound-visitor");
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

#[derive(Clone)]
pub(crate) struct NodeConnector {
    secret: String,
    tls: Arc<ClientConfig>,
}

impl NodeConnector {
    pub(super) fn new(store_secret: &str) -> Self {
        let key = secret::tls_certificate(store_secret).key;
        let mut config = tls::client_config(move |presented| {
            let is_node = ServerKey::from_certificate(presented.certificate) == Some(key);
            if is_node { Ok(()) } else { Err(CertificateError::UnknownIssuer.into()) }
        });
        config.alpn_protocols = vec![PINNED_KEY_ALPN.to_vec()];
        Self { secret: SecretHash::derived("node credential", store_secret).to_hex(), tls: Arc::new(config) }
    }

    pub(crate) async fn connect(&self, url: &str, source: Source) -> Result<Socket, String> {
        if !url.starts_with("wss://") {
            return Err(format!("The node at {url} takes no TLS. Upgrade it."));
        }
        let mut request =
            url.into_client_request().map_err(|error| format!("{url} is no address: {error}."))?;
        let client = source.address().map(|address| (CLIENT_ADDRESS_HEADER, address.to_string()));
        for (name, value) in [(SECRET_HEADER, self.secret.clone())].into_iter().chain(client) {
            request.headers_mut().extend(HeaderValue::try_from(value).map(|value| (name, value)));
        }
        let config = WebSocketConfig::default()
            .read_buffer_size(4 * 1024)
            .write_buffer_size(0)
            .max_message_size(Some(limits::SERVER_MESSAGE_BYTES));
        let (no_delay, tls) = (true, Connector::Rustls(self.tls.clone()));
        let connect = connect_async_tls_with_config(request, Some(config), no_delay, Some(tls));
        match timeout(CONNECT_TIMEOUT, connect).await {
            Ok(Ok((socket, _))) => Ok(socket),
            Ok(Err(Error::Http(response))) => {
                let body = serde_json::from_slice::<Failure>(response.body().as_deref().unwrap_or_default());
                Err(body.map_or_else(|_| format!("{url} answered {}.", response.status()), |it| it.message))
            }
            Ok(Err(error)) => Err(format!("Cannot reach {url}: {error}.")),
            Err(_) => Err(format!("{url} does not answer.")),
        }
    }

    /// If another node sent these headers, returns the address of the client being relayed.
    pub(crate) fn authenticate(&self, headers: &HeaderMap) -> Option<Source> {
        let header = |name| headers.get(name)?.to_str().ok();
        let client = header(CLIENT_ADDRESS_HEADER).and_then(|address| address.parse().ok());
        let is_node = SecretHash::of(header(SECRET_HEADER)?) == SecretHash::of(&self.secret);
        is_node.then(|| client.map_or(Source::Local, Source::Network))
    }
}

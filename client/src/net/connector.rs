//! Opens a WebSocket to a server, and verifies the server's key or certificate before any secret is sent.

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use protocol::{Failure, limits};
use rustls::pki_types::ServerName;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_tungstenite::client_async_with_config;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::{HeaderMap, HeaderValue, StatusCode, header};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use transport::Pipe;
use transport::tls::{
    KEY_HEADER, NESTED_TLS_ROUTE, PINNED_KEY_ALPN, ServerKey, TUNNEL_KEY_HEADER, TrustStore,
};
use url::Host;

use super::known_servers::{KnownServers, Trust};
use super::tcp;
use super::websocket::{self, Socket, Stream};
use crate::address::{Endpoint, HTTPS_PORT, KEY_PREFIX, Security};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(8);

static AUTHORITIES: LazyLock<TrustStore> = LazyLock::new(TrustStore::system);

enum ConnectError {
    NoTls(String),
    Other(String),
}

impl From<String> for ConnectError {
    fn from(reason: String) -> Self {
        Self::Other(reason)
    }
}

#[derive(Clone)]
pub struct Connector {
    known_servers: KnownServers,
}

impl Connector {
    /// Pinned server keys are saved in `folder`, or kept only in memory if it is `None`.
    pub fn new(folder: Option<&Path>) -> Self {
        Self { known_servers: KnownServers::new(folder) }
    }

    /// Records that `endpoints` must present a CA certificate. This is for servers in a profile from release
    /// 0.1.0, which did not keep a `known_servers` file.
    pub fn expect_certificates(&self, endpoints: &[Endpoint]) {
        endpoints.iter().for_each(|it| self.known_servers.assume_authority(it.host_and_port()));
    }

    /// Returns the connection, and a copy of `endpoint` whose `security` is what the handshake verified.
    pub async fn connect(&self, endpoint: &Endpoint) -> Result<(Pipe, Endpoint), String> {
        let (socket, verified) = with_timeout(endpoint, self.open_game(endpoint)).await?;
        Ok((websocket::into_pipe(socket), verified))
    }

    pub async fn connect_admin(&self, endpoint: &Endpoint, token: &str) -> Result<Socket, String> {
        let token = HeaderValue::from_bytes(format!("Bearer {token}").as_bytes());
        let token = token.map_err(|_| "The admin token has control characters in it.")?;
        let headers = HeaderMap::from_iter([(header::AUTHORIZATION, token)]);
        Ok(with_timeout(endpoint, self.open(endpoint, "admin", headers)).await?.0)
    }

    /// Opens a WebSocket at `route` as a player's client would, and closes it again.
    pub async fn probe(&self, endpoint: &Endpoint, route: &str, headers: HeaderMap) -> Result<(), String> {
        let (socket, ..) = with_timeout(endpoint, self.open(endpoint, route, headers)).await?;
        tokio::spawn(websocket::close(socket, CloseCode::Normal));
        Ok(())
    }

    async fn open_game(&self, endpoint: &Endpoint) -> Result<(Socket, Endpoint), ConnectError> {
        let open = async |endpoint: &Endpoint| self.open(endpoint, "ws", HeaderMap::new()).await;
        let is_opportunistic = endpoint.security == Security::Opportunistic;
        // Require TLS at an address that has used it before, since an attacker could hide the offer of TLS.
        let (socket, verified, offered_key) = if is_opportunistic
            && !endpoint.is_loopback()
            && self.known_servers.get(&endpoint.host_and_port())?.is_some()
        {
            open(&endpoint.clone().with_tls()).await?
        } else {
            open(endpoint).await?
        };
        let Some(key) = offered_key else {
            return Ok((socket, verified));
        };
        websocket::close(socket, CloseCode::Normal).await;
        let (socket, verified, _) = match open(&endpoint.clone().with_key(key)).await {
            // The server offered TLS, but a proxy in front of it does not speak TLS. Fall back to plain text.
            Err(ConnectError::NoTls(_)) => open(endpoint).await?,
            other => other?,
        };
        Ok((socket, verified))
    }

    /// Returns the socket, the verified endpoint, and any key that the server offers to prove instead.
    async fn open(
        &self,
        endpoint: &Endpoint,
        route: &str,
        headers: HeaderMap,
    ) -> Result<(Socket, Endpoint, Option<ServerKey>), ConnectError> {
        let (stream, verified): (Box<dyn Stream>, _) = match endpoint.is_tls() {
            true => self.connect_tls(endpoint).await?,
            false => (Box::new(tcp::connect(endpoint).await?), endpoint.clone()),
        };
        let (socket, response) = open_socket(endpoint, route, headers, stream)
            .await
            .map_err(|error| describe_handshake_error(endpoint, &error))?;
        let offer = match verified.security {
            Security::Opportunistic => response.get(KEY_HEADER),
            Security::Tls => response.get(TUNNEL_KEY_HEADER),
            Security::Plain | Security::Pinned(_) => None,
        };
        Ok((socket, verified, offer.and_then(|key| key.to_str().ok()?.parse().ok())))
    }

    async fn connect_tls(&self, endpoint: &Endpoint) -> Result<(Box<dyn Stream>, Endpoint), ConnectError> {
        let address = endpoint.host_and_port();
        let known = self.known_servers.get(&address)?;
        let expects_own_key = known.map_or(endpoint.key().is_some(), |known| known != Trust::Authority);
        let connect = async || tls_handshake(endpoint, tcp::connect(endpoint).await?, expects_own_key).await;
        let (mut stream, mut key) = connect().await?;
        let trust_in = if key.is_some() { Trust::Key } else { Trust::KeyInTunnel };
        // A certificate where a key is expected may be a tunnel's. The server then proves its key inside that.
        if key.is_none() && (expects_own_key || endpoint.key().is_some()) {
            (stream, key) = match open_socket(endpoint, NESTED_TLS_ROUTE, HeaderMap::new(), stream).await {
                Ok((socket, _)) => tls_handshake(endpoint, transport::byte_stream(socket), true).await?,
                Err(Error::Http(response)) if is_transient(response.status()) => {
                    return Err(describe_handshake_error(endpoint, &Error::Http(response)).into());
                }
                Err(_) => connect().await?,
            };
        }
        let (trust, security) = match key {
            Some(key) => check_pin(endpoint, known, key).map(|()| (trust_in(key), Security::Pinned(key)))?,
            None if expects_own_key && endpoint.key().is_some()
                || matches!(known, Some(Trust::KeyInTunnel(_))) =>
            {
                let reason = format!(
                    "{endpoint} has not proved the key that was expected, so nothing was sent. Ask its host for a new link."
                );
                return Err(reason.into());
            }
            None => (Trust::Authority, Security::Tls),
        };
        if known != Some(trust) {
            self.known_servers.set(address, trust);
        }
        Ok((stream, endpoint.clone().with(security)))
    }
}

fn is_transient(status: StatusCode) -> bool {
    status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS
}

/// Returns the socket and the response's headers.
async fn open_socket(
    endpoint: &Endpoint,
    route: &str,
    headers: HeaderMap,
    stream: Box<dyn Stream>,
) -> Result<(Socket, HeaderMap), Error> {
    let config = WebSocketConfig::default()
        .read_buffer_size(16 * 1024)
        .write_buffer_size(0)
        .max_write_buffer_size(64 * limits::CLIENT_MESSAGE_BYTES)
        .max_message_size(Some(limits::SERVER_MESSAGE_BYTES));
    let mut request = endpoint.socket_url(route).into_client_request()?;
    request.headers_mut().extend(headers);
    let (socket, response) = client_async_with_config(request, stream, Some(config)).await?;
    Ok((socket, response.into_parts().0.headers))
}

/// Returns the server's own key, or `None` if it has shown a trusted certificate instead.
async fn tls_handshake(
    endpoint: &Endpoint,
    stream: impl Stream + 'static,
    asks_for_own_key: bool,
) -> Result<(Box<dyn Stream>, Option<ServerKey>), ConnectError> {
    // Accept any self-signed key here. It is checked after the handshake, so that errors can name it.
    let mut config =
        transport::tls::client_config(|presented| match ServerKey::from_certificate(presented.certificate) {
            Some(_) => Ok(()),
            None => AUTHORITIES.verify(presented),
        });
    if asks_for_own_key {
        config.alpn_protocols = vec![b"http/1.1".to_vec(), PINNED_KEY_ALPN.to_vec()];
    }
    let name = ServerName::try_from(endpoint.bare_host())
        .map_err(|error| format!("Cannot reach {endpoint}: {error}."))?;
    let handshake = TlsConnector::from(Arc::new(config)).connect(name, stream);
    let stream = handshake.await.map_err(|error| describe_tls_error(endpoint, &error))?;
    let certificate = stream.get_ref().1.peer_certificates().and_then(<[_]>::first);
    let key = certificate.and_then(ServerKey::from_certificate);
    Ok((Box::new(stream), key))
}

fn check_pin(endpoint: &Endpoint, known: Option<Trust>, key: ServerKey) -> Result<(), String> {
    // A domain on port 443 should have a CA certificate, so its key is not trusted on first use.
    let is_web_site = matches!(endpoint.host, Host::Domain(_)) && endpoint.port == HTTPS_PORT;
    let problem = match (endpoint.key().map(Trust::Key).or(known), is_web_site) {
        (Some(Trust::Key(pinned) | Trust::KeyInTunnel(pinned)), _) if pinned == key => return Ok(()),
        (None, false) => return Ok(()),
        (Some(Trust::Key(_) | Trust::KeyInTunnel(_)), _) => format!("The key of {endpoint} has changed"),
        (Some(Trust::Authority) | None, _) => {
            format!("{endpoint} has a key of its own where a trusted certificate was expected")
        }
    };
    Err(format!(
        "{problem}, so nothing was sent. It may be an impostor, or the server may have lost its data. Ask its host \
         for a new link. If they confirm the key {key}, you can also use the address {}{KEY_PREFIX}{key}",
        endpoint.bare_address(),
    ))
}

async fn with_timeout<T>(
    endpoint: &Endpoint,
    connecting: impl Future<Output = Result<T, ConnectError>>,
) -> Result<T, String> {
    match timeout(CONNECT_TIMEOUT, connecting).await {
        Ok(Ok(opened)) => Ok(opened),
        Ok(Err(ConnectError::NoTls(reason) | ConnectError::Other(reason))) => Err(reason),
        Err(_) => {
            Err(format!("{endpoint} does not answer; check the address, and that no firewall is in the way."))
        }
    }
}

fn describe_tls_error(endpoint: &Endpoint, error: &io::Error) -> ConnectError {
    let plain = format!("To send everything unencrypted, use ws://{}", endpoint.bare_address());
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(rustls::Error::InvalidMessage(_)) => {
            ConnectError::NoTls(format!("{endpoint} does not take TLS; it may run release 0.1.0. {plain}"))
        }
        Some(rustls::Error::InvalidCertificate(reason)) => ConnectError::Other(format!(
            "The certificate of {endpoint} is not trusted ({reason}). To trust one that its host has given you, \
             name its file in SSL_CERT_FILE."
        )),
        Some(other) => ConnectError::Other(format!("TLS with {endpoint} has failed: {other}.")),
        None => ConnectError::Other(format!(
            "{endpoint} hung up before TLS was set up. It may be busy, or take no TLS. {plain}"
        )),
    }
}

fn describe_handshake_error(endpoint: &Endpoint, error: &Error) -> String {
    match error {
        Error::Http(response) if response.status().is_redirection() && !endpoint.is_tls() => {
            format!("{endpoint} takes only TLS. Write its address with https://")
        }
        Error::Http(response) => {
            match serde_json::from_slice::<Failure>(response.body().as_deref().unwrap_or_default()) {
                Ok(failure) => failure.message,
                Err(_) if response.status().is_server_error() => format!(
                    "{endpoint} answered \"{}\". The game may have stopped, or have a new link.",
                    response.status()
                ),
                Err(_) => format!("{endpoint} answered \"{}\" instead of opening a game.", response.status()),
            }
        }
        Error::Io(io) => format!("Cannot reach {endpoint}: {io}."),
        other => format!("{endpoint} does not answer as a Torchbound server does: {other}."),
    }
}

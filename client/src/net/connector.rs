//! Opens a socket to a server, and finds out what the server can prove before anything secret is sent.

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::future::BoxFuture;
use protocol::{Failure, limits};
use rustls::pki_types::ServerName;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::{HeaderMap, HeaderValue, header};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};
use transport::tls::{KEY_HEADER, PINNED_KEY_ALPN, ServerKey, TrustStore};
use url::Host;

use super::connection::Established;
use super::known_servers::{KnownServers, Proof};
use super::{tcp, websocket};
use crate::address::{Endpoint, HTTPS_PORT, KEY_MARK, Security};

const DIAL_WAIT: Duration = Duration::from_secs(8);

static AUTHORITIES: LazyLock<TrustStore> = LazyLock::new(TrustStore::system);

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub(super) type Socket = WebSocketStream<Box<dyn Stream>>;

/// Each holds a sentence for the player.
enum DialError {
    NoTls(String),
    Other(String),
}

impl From<String> for DialError {
    fn from(why: String) -> Self {
        Self::Other(why)
    }
}

#[derive(Clone)]
pub struct Connector {
    known: KnownServers,
}

impl Connector {
    /// Keys are pinned in a file in this folder. With no folder, a pin lasts as long as the process.
    pub fn new(folder: Option<&Path>) -> Self {
        Self { known: KnownServers::new(folder) }
    }

    /// For addresses that have no line in the file: release 0.1.0 kept none, but its profile shows these.
    pub fn expect_certificates(&self, endpoints: &[Endpoint]) {
        self.known.assume_authority(endpoints.iter().map(Endpoint::host_and_port));
    }

    pub fn connect(&self, endpoint: Endpoint) -> BoxFuture<'static, Result<Established, String>> {
        let dialer = self.clone();
        Box::pin(async move {
            let (socket, proved) = within_time(&endpoint, dialer.open_game(&endpoint)).await?;
            Ok(Established { pipe: websocket::into_pipe(socket), proved: Some(proved) })
        })
    }

    /// The socket on which a server takes an operator's order.
    pub async fn connect_admin(&self, endpoint: &Endpoint, token: &str) -> Result<Socket, String> {
        let token = HeaderValue::from_bytes(format!("Bearer {token}").as_bytes());
        let token = token.map_err(|_| "The admin token has control characters in it.")?;
        let headers = HeaderMap::from_iter([(header::AUTHORIZATION, token)]);
        Ok(within_time(endpoint, self.open(endpoint, "admin", headers)).await?.0)
    }

    async fn open_game(&self, endpoint: &Endpoint) -> Result<(Socket, Endpoint), DialError> {
        let open = async |endpoint: &Endpoint| self.open(endpoint, "ws", HeaderMap::new()).await;
        let is_opportunistic = endpoint.security == Security::Opportunistic;
        // Someone on the path could hide the offer of TLS, so an address that has had it keeps it.
        let (socket, proved, offered) = if is_opportunistic
            && !endpoint.is_loopback()
            && self.known.get(&endpoint.host_and_port())?.is_some()
        {
            open(&endpoint.clone().with_tls()).await?
        } else {
            open(endpoint).await?
        };
        let Some(key) = offered.filter(|_| proved.security == Security::Opportunistic) else {
            return Ok((socket, proved));
        };
        websocket::close(socket).await;
        let (socket, proved, _) = match open(&endpoint.clone().with_key(key)).await {
            // A plain proxy has passed the server's offer on.
            Err(DialError::NoTls(_)) => open(endpoint).await?,
            other => other?,
        };
        Ok((socket, proved))
    }

    /// Returns the endpoint with what it has proved, and the key that a plain server says it has.
    async fn open(
        &self,
        endpoint: &Endpoint,
        route: &str,
        headers: HeaderMap,
    ) -> Result<(Socket, Endpoint, Option<ServerKey>), DialError> {
        let (stream, proved): (Box<dyn Stream>, _) = match endpoint.is_tls() {
            true => self.secure(endpoint).await?,
            false => (Box::new(tcp::connect(endpoint).await?), endpoint.clone()),
        };
        let config = WebSocketConfig::default()
            .read_buffer_size(16 * 1024)
            .write_buffer_size(0)
            .max_write_buffer_size(64 * limits::CLIENT_MESSAGE_BYTES)
            .max_message_size(Some(limits::SERVER_MESSAGE_BYTES));
        let explain = |error| explain_handshake(endpoint, &error);
        let mut request = endpoint.socket_url(route).into_client_request().map_err(explain)?;
        request.headers_mut().extend(headers);
        let (socket, response) =
            client_async_with_config(request, stream, Some(config)).await.map_err(explain)?;
        let offered = response.headers().get(KEY_HEADER).and_then(|key| key.to_str().ok()?.parse().ok());
        Ok((socket, proved, offered))
    }

    async fn secure(&self, endpoint: &Endpoint) -> Result<(Box<dyn Stream>, Endpoint), DialError> {
        let address = endpoint.host_and_port();
        let known = self.known.get(&address)?;
        // A server's own key is judged below, where the error can name it.
        let mut config = transport::tls::client_config(|presented| {
            match ServerKey::from_certificate(presented.certificate) {
                Some(_) => Ok(()),
                None => AUTHORITIES.verify(presented),
            }
        });
        let expects_own_key = known.map_or(endpoint.key().is_some(), |known| known != Proof::Authority);
        if expects_own_key {
            config.alpn_protocols = vec![b"http/1.1".to_vec(), PINNED_KEY_ALPN.to_vec()];
        }
        let name = ServerName::try_from(endpoint.bare_host())
            .map_err(|error| format!("Cannot reach {endpoint}: {error}."))?;
        let handshake = TlsConnector::from(Arc::new(config)).connect(name, tcp::connect(endpoint).await?);
        let stream = handshake.await.map_err(|error| explain_tls(endpoint, &error))?;

        let certificate = stream.get_ref().1.peer_certificates().and_then(<[_]>::first);
        let (proof, security) = match certificate.and_then(ServerKey::from_certificate) {
            Some(key) => {
                check_pin(endpoint, known, key).map(|()| (Proof::Key(key), Security::Pinned(key)))?
            }
            None if expects_own_key && endpoint.key().is_some() => {
                let why = format!(
                    "{endpoint} has not proved the key that was expected, so nothing was sent. Ask its host for a new link."
                );
                return Err(why.into());
            }
            None => (Proof::Authority, Security::Tls),
        };
        if known != Some(proof) {
            self.known.set(address, proof);
        }
        Ok((Box::new(stream), endpoint.clone().with(security)))
    }
}

fn check_pin(endpoint: &Endpoint, known: Option<Proof>, key: ServerKey) -> Result<(), String> {
    // The usual https address of a web site is not trusted on first use.
    let is_a_web_site = matches!(endpoint.host, Host::Domain(_)) && endpoint.port == HTTPS_PORT;
    let trouble = match (endpoint.key().map(Proof::Key).or(known), is_a_web_site) {
        (Some(Proof::Key(pinned)), _) if pinned == key => return Ok(()),
        (None, false) => return Ok(()),
        (Some(Proof::Key(_)), _) => format!("The key of {endpoint} has changed"),
        (Some(Proof::Authority) | None, _) => {
            format!("{endpoint} has a key of its own where a trusted certificate was expected")
        }
    };
    Err(format!(
        "{trouble}, so nothing was sent. It may be an impostor, or the server may have lost its data. Ask its host \
         for a new link. If they confirm the key {key}, you can also use the address {}{KEY_MARK}{key}",
        endpoint.bare_address(),
    ))
}

async fn within_time<T>(
    endpoint: &Endpoint,
    dial: impl Future<Output = Result<T, DialError>>,
) -> Result<T, String> {
    match timeout(DIAL_WAIT, dial).await {
        Ok(Ok(opened)) => Ok(opened),
        Ok(Err(DialError::NoTls(why) | DialError::Other(why))) => Err(why),
        Err(_) => {
            Err(format!("{endpoint} does not answer; check the address, and that no firewall is in the way."))
        }
    }
}

fn explain_tls(endpoint: &Endpoint, error: &io::Error) -> DialError {
    let plain = format!("To send everything unencrypted, use ws://{}", endpoint.bare_address());
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(rustls::Error::InvalidMessage(_)) => {
            DialError::NoTls(format!("{endpoint} does not take TLS; it may run release 0.1.0. {plain}"))
        }
        Some(rustls::Error::InvalidCertificate(why)) => DialError::Other(format!(
            "The certificate of {endpoint} is not trusted ({why}). To trust one that its host has given you, \
             name its file in SSL_CERT_FILE."
        )),
        Some(other) => DialError::Other(format!("TLS with {endpoint} has failed: {other}.")),
        None => DialError::Other(format!(
            "{endpoint} hung up before TLS was set up. It may be busy, or take no TLS. {plain}"
        )),
    }
}

fn explain_handshake(endpoint: &Endpoint, error: &Error) -> String {
    match error {
        Error::Http(response) if response.status().is_redirection() && !endpoint.is_tls() => {
            format!("{endpoint} takes only TLS. Write its address with https://")
        }
        Error::Http(response) => {
            match serde_json::from_slice::<Failure>(response.body().as_deref().unwrap_or_default()) {
                Ok(failure) => failure.message,
                Err(_) => format!("{endpoint} answered \"{}\" instead of opening a game.", response.status()),
            }
        }
        Error::Io(io) => format!("Cannot reach {endpoint}: {io}."),
        other => format!("{endpoint} does not answer as a Torchbound server does: {other}."),
    }
}

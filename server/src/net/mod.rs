//! From a TCP connection to a WebSocket.

mod api_routes;
mod certificate;
mod listener;
mod operator_routes;
mod peer;
mod proxy_protocol;
mod routes;
pub mod websocket;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
pub(crate) use certificate::own_certificate;
pub use certificate::{Certificate, CertificateError};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
pub use listener::Listener;
pub use peer::PeerInfo;
pub(crate) use peer::is_proxy;
use protocol::Failure;
pub(crate) use routes::websocket_client_address;
use tokio::io::{self, AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use transport::tls::SelfSignedCertificate;

use crate::connection::HELLO_WAIT;
use crate::limits::address::{Source, Stage};
use crate::server::Shared;

/// A connection that is not a WebSocket by now is closed, so that unread answers hold nothing for ever.
const LONGEST_HTTP: Duration = Duration::from_secs(60);
const REFUSAL_WAIT: Duration = Duration::from_millis(500);
const LONGEST_HEADERS: usize = 32 * 1024;
/// The first byte of a TLS handshake. No HTTP request starts with it.
const TLS_HANDSHAKE: u8 = 0x16;

pub(crate) async fn accept(
    server: Arc<Shared>,
    listener: Listener,
    own: SelfSignedCertificate,
    pages: Router,
) {
    let acceptor = certificate::acceptor(&own, listener.certificate.as_ref());
    let mut router = routes::router(server.clone()).merge(pages);
    if listener.certificate.is_some() {
        router = router.layer(axum::middleware::from_fn(routes::require_tls));
    }
    while let Some((tcp, peer)) = server.stopping.run_until_cancelled(listener.accept()).await {
        tokio::spawn(serve(server.clone(), router.clone(), acceptor.clone(), tcp, peer));
    }
}

async fn serve(
    server: Arc<Shared>,
    router: Router,
    acceptor: TlsAcceptor,
    mut tcp: TcpStream,
    peer: SocketAddr,
) -> io::Result<()> {
    let (proxies, mut peer) = (&server.trusted_proxies, PeerInfo::new(&tcp, peer)?);
    // Anyone but a trusted proxy is counted before the server waits for their first byte.
    let is_trusted = peer::is_proxy(proxies, peer.address);
    if is_trusted {
        timeout(HELLO_WAIT, peer.read_proxy_header(&mut tcp, proxies)).await??;
    }
    let source = if peer::is_proxy(proxies, peer.address) { Source::Local } else { peer.address.into() };
    let _pass = match server.gate.connect(source, Stage::Http) {
        Ok(pass) => pass,
        Err(why) => return timeout(REFUSAL_WAIT, refuse(tcp, &why)).await?,
    };
    if !is_trusted {
        timeout(HELLO_WAIT, peer.read_proxy_header(&mut tcp, proxies)).await??;
    }
    peer.is_encrypted = timeout(HELLO_WAIT, starts_tls(&tcp)).await??;
    let router = router.layer(Extension(peer));
    if peer.is_encrypted {
        speak_http(router, timeout(HELLO_WAIT, acceptor.accept(tcp)).await??).await;
    } else {
        speak_http(router, tcp).await;
    }
    Ok(())
}

async fn starts_tls(tcp: &TcpStream) -> io::Result<bool> {
    let mut first = [0];
    tcp.peek(&mut first).await?;
    Ok(first == [TLS_HANDSHAKE])
}

/// Reads to the end, since closing with the request unread would reset the connection and lose the answer.
async fn refuse(mut tcp: TcpStream, why: &Failure) -> io::Result<()> {
    // An answer over TLS would cost the very handshake that the limit is there to spare.
    if !starts_tls(&tcp).await? {
        let response = format!("HTTP/1.1 429 Too Many Requests\r\nconnection: close\r\n\r\n{why}\n");
        tcp.write_all(response.as_bytes()).await?;
    }
    tcp.shutdown().await?;
    io::copy(&mut tcp, &mut io::sink()).await.map(drop)
}

async fn speak_http(router: Router, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HELLO_WAIT);
    http.max_buf_size(LONGEST_HEADERS).max_header_size(LONGEST_HEADERS);
    let exchange = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    timeout(LONGEST_HTTP, exchange.with_upgrades()).await.ok();
}

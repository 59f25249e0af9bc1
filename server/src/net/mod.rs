//! From a TCP connection to a WebSocket.

mod api;
mod listener;
mod operator;
mod routes;
mod socket;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
pub use listener::{Listener, Tls, TlsError, install_crypto};
use protocol::Failure;
pub(crate) use routes::socket_caller;
use tokio::io::{self, AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::connection::HELLO_WAIT;
use crate::gate::{Source, Stage};
use crate::service::Shared;

/// A connection that is not a WebSocket by now is closed, so that unread answers hold nothing for ever.
const LONGEST_HTTP: Duration = Duration::from_secs(60);
const REFUSAL_WAIT: Duration = Duration::from_millis(500);
const LONGEST_HEADERS: usize = 32 * 1024;

pub(crate) async fn accept(server: Arc<Shared>, listener: Listener, pages: Router) {
    let router = routes::router(server.clone()).merge(pages);
    while let Some((tcp, peer)) = server.stopping.run_until_cancelled(listener.accept()).await {
        tokio::spawn(greet(server.clone(), router.clone(), listener.tls.clone(), tcp, peer));
    }
}

async fn greet(server: Arc<Shared>, router: Router, tls: Option<Tls>, tcp: TcpStream, peer: SocketAddr) {
    let source =
        if routes::is_proxy(&server.trusted_proxies, peer.ip()) { Source::Local } else { peer.ip().into() };
    let _pass = match server.gate.connect(source, Stage::Http) {
        Ok(pass) => pass,
        // An answer over TLS would cost the very handshake that the limit is there to spare.
        Err(_) if tls.is_some() => return,
        Err(why) => return drop(timeout(REFUSAL_WAIT, refuse(tcp, &why)).await),
    };
    let router = router.layer(Extension(peer));
    match tls {
        None => speak_http(router, tcp).await,
        Some(tls) => {
            if let Ok(Ok(stream)) = timeout(HELLO_WAIT, tls.0.accept(tcp)).await {
                speak_http(router, stream).await;
            }
        }
    }
}

/// Reads to the end, since closing with the request unread would reset the connection and lose the answer.
async fn refuse(mut tcp: TcpStream, why: &Failure) -> io::Result<u64> {
    let response = format!("HTTP/1.1 429 Too Many Requests\r\nconnection: close\r\n\r\n{why}\n");
    tcp.write_all(response.as_bytes()).await?;
    tcp.shutdown().await?;
    io::copy(&mut tcp, &mut io::sink()).await
}

async fn speak_http(router: Router, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HELLO_WAIT).max_buf_size(LONGEST_HEADERS);
    let exchange = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    timeout(LONGEST_HTTP, exchange.with_upgrades()).await.ok();
}

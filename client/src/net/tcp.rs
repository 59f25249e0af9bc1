//! Opens a TCP connection. A connection for TLS goes through `HTTPS_PROXY`, if that is set.

use std::error::Error;
use std::io::ErrorKind;

use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::http::Uri;
use tower_service::Service;

use crate::address::Endpoint;

pub(super) async fn connect(endpoint: &Endpoint) -> Result<TcpStream, String> {
    let target = format!("https://{}", endpoint.host_and_port()).parse::<Uri>().ok();
    // Use the proxy only for TLS, and never for this machine's own server (loopback, with a pinned key).
    let target =
        target.filter(|_| endpoint.is_tls() && !(endpoint.is_loopback() && endpoint.key().is_some()));
    let tcp = match target.and_then(|target| Some((Matcher::from_env().intercept(&target)?, target))) {
        Some((proxy, target)) => connect_through_proxy(&proxy, target).await.map_err(|reason| {
            let proxy = proxy.uri().authority().map(ToString::to_string).unwrap_or_default();
            format!("Cannot reach {endpoint} through the proxy {proxy}: {reason}. NO_PROXY lists the hosts that need none.")
        })?,
        None => TcpStream::connect(endpoint.host_and_port()).await.map_err(|error| match error.kind() {
            ErrorKind::ConnectionRefused => {
                format!("Nothing is listening at {endpoint}; check the address, and that the server is running.")
            }
            _ => format!("Cannot reach {endpoint}: {error}."),
        })?,
    };
    tcp.set_nodelay(true).ok();
    Ok(tcp)
}

async fn connect_through_proxy(proxy: &Intercept, target: Uri) -> Result<TcpStream, String> {
    if proxy.uri().scheme_str() != Some("http") {
        return Err("only an http:// proxy can be used".into());
    }
    let tunnel = Tunnel::new(proxy.uri().clone(), HttpConnector::new());
    let mut tunnel = proxy.basic_auth().cloned().into_iter().fold(tunnel, Tunnel::with_auth);
    match tunnel.call(target).await {
        Ok(stream) => Ok(stream.into_inner()),
        Err(error) => {
            let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
            Err(causes.last().map(ToString::to_string).unwrap_or_default())
        }
    }
}

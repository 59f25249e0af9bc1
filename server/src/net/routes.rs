use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use ipnet::IpNet;

use super::{api, operator, socket};
use crate::Node;
use crate::admission::Caller;
use crate::connection;
use crate::service::Shared;

type Refusal = (StatusCode, &'static str);

pub(super) fn router(server: Arc<Shared>) -> Router {
    Router::new()
        .route("/ws", get(upgrade))
        .route("/healthz", get(async || "ok\n"))
        .merge(operator::router())
        .nest("/api", api::router())
        .with_state(server)
}

async fn upgrade(
    State(server): State<Arc<Shared>>,
    Extension(peer): Extension<SocketAddr>,
    request: Request,
) -> Result<Response, Refusal> {
    let caller = match server.node.as_ref().and_then(|node| node.vouches_for(request.headers())) {
        Some(_) if !server.node.as_ref().is_some_and(Node::holds_its_lease) => {
            return Err((StatusCode::SERVICE_UNAVAILABLE, "This node has lost touch with its database.\n"));
        }
        Some(source) => Caller::Relayed(source),
        None => Caller::Direct(socket_caller(&server, peer.ip(), request.headers())?.into()),
    };
    let counted = server.connections.token();
    Ok(socket::upgrade(request, move |socket| async move {
        connection::serve(&server, socket, caller).await;
        drop(counted);
    }))
}

pub(crate) fn socket_caller(server: &Shared, peer: IpAddr, headers: &HeaderMap) -> Result<IpAddr, Refusal> {
    if !origin_is_allowed(headers, &server.allowed_origins) {
        let why = "Pages from that origin may not connect. The host can allow it with --allowed-origins.\n";
        return Err((StatusCode::FORBIDDEN, why));
    }
    Ok(visitor_address(peer, headers, &server.trusted_proxies))
}

/// Browsers let any page open a socket to any server, and say which page it was. Other clients say nothing.
fn origin_is_allowed(headers: &HeaderMap, allowed: &[String]) -> bool {
    let Some(origin) = headers.get(header::ORIGIN) else { return true };
    let origin = origin.to_str().unwrap_or_default();
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let own =
        origin.split_once("://").zip(host).is_some_and(|((_, site), host)| site.eq_ignore_ascii_case(host));
    own || allowed
        .iter()
        .any(|allowed| allowed == "*" || allowed.trim_end_matches('/').eq_ignore_ascii_case(origin))
}

pub(super) fn is_proxy(proxies: &[IpNet], address: IpAddr) -> bool {
    proxies.iter().any(|network| network.contains(&address.to_canonical()))
}

/// Follows `X-Forwarded-For` back for as long as each hop is a trusted proxy. The rest is the visitor's own word.
pub(super) fn visitor_address(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().map(|line| line.to_str().unwrap_or_default());
    let mut hops = lines.flat_map(|line| line.split(',')).rev().map(str::trim);
    let mut address = peer;
    while is_proxy(proxies, address)
        && let Some(hop) = hops.next()
        && let Ok(hop) = hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip()))
    {
        address = hop;
    }
    address
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
    }

    #[test]
    fn forwarded_addresses_are_believed_only_from_trusted_proxies() {
        let forwarded = headers(&[("x-forwarded-for", "192.0.2.66, 203.0.113.9, 127.0.0.2")]);
        let proxies = ["127.0.0.0/30".parse().unwrap()];
        let address = |peer: &str| visitor_address(peer.parse().unwrap(), &forwarded, &proxies).to_string();
        assert_eq!(address("127.0.0.1"), "203.0.113.9");
        assert_eq!(address("::ffff:127.0.0.1"), "203.0.113.9");
        assert_eq!(address("127.0.0.9"), "127.0.0.9");
    }

    #[test]
    fn a_page_may_connect_only_to_its_own_server_or_one_that_allows_it() {
        let listed = ["https://friends.example/".to_owned()];
        let allowed = |origin| {
            origin_is_allowed(&headers(&[("host", "game.example:4747"), ("origin", origin)]), &listed)
        };
        assert!(allowed("http://game.example:4747") && allowed("https://friends.example"));
        assert!(
            !allowed("http://game.example")
                && !allowed("https://friends.example.evil.example")
                && !allowed("null")
        );
    }
}

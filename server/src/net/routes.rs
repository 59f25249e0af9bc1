use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};

use super::{PeerInfo, api_routes, operator_routes, websocket};
use crate::Node;
use crate::connection;
use crate::connection::hello::Caller;
use crate::server::Shared;

type Refusal = (StatusCode, &'static str);

pub(super) fn router(server: Arc<Shared>) -> Router {
    Router::new()
        .route("/ws", get(upgrade))
        .route("/healthz", get(async || "ok\n"))
        .merge(operator_routes::router())
        .nest("/api", api_routes::router())
        .with_state(server)
}

async fn upgrade(
    State(server): State<Arc<Shared>>,
    Extension(peer): Extension<PeerInfo>,
    request: Request,
) -> Result<Response, Refusal> {
    let caller = match server.node.as_ref().and_then(|node| node.vouches_for(peer, request.headers())) {
        Some(_) if !server.node.as_ref().is_some_and(Node::holds_its_lease) => {
            return Err((StatusCode::SERVICE_UNAVAILABLE, "This node has lost touch with its database.\n"));
        }
        Some(source) => Caller::Relayed(source),
        None => Caller::Direct(websocket_client_address(&server, peer, request.headers())?.into()),
    };
    let counted = server.connections.token();
    let could_be_encrypted = !peer.is_encrypted && !PeerInfo::is_behind_http_proxy(request.headers());
    let key = server.own_key.get().filter(|_| could_be_encrypted).map(ToString::to_string);
    let mut response = websocket::upgrade(request, websocket::FLOOD, move |socket| async move {
        connection::serve(&server, socket, caller).await;
        drop(counted);
    });
    response.headers_mut().extend(
        key.and_then(|key| HeaderValue::try_from(key).ok())
            .map(|key| (header::HeaderName::from_static(transport::tls::KEY_HEADER), key)),
    );
    Ok(response)
}

/// An operator who gives a certificate means the network to see nothing in plain text.
pub(super) async fn require_tls(
    Extension(peer): Extension<PeerInfo>,
    request: Request,
    next: Next,
) -> Response {
    if peer.is_encrypted || peer.is_on_this_machine() {
        return next.run(request).await;
    }
    let host = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    match host {
        Some(host) => {
            let (name, port) = (host.host(), host.port_u16().unwrap_or(80));
            Redirect::temporary(&format!("https://{name}:{port}{}", request.uri())).into_response()
        }
        None => (StatusCode::BAD_REQUEST, "This server takes HTTPS only.\n").into_response(),
    }
}

pub(crate) fn websocket_client_address(
    server: &Shared,
    peer: PeerInfo,
    headers: &HeaderMap,
) -> Result<IpAddr, Refusal> {
    if !origin_is_allowed(headers, &server.allowed_origins) {
        let why = "Pages from that origin may not connect. The host can allow it with --allowed-origins.\n";
        return Err((StatusCode::FORBIDDEN, why));
    }
    Ok(peer.visitor(headers, &server.trusted_proxies))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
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

//! A loopback port that only a tunnel uses. Every request to it counts as remote, whatever its headers say.

use std::future::ready;
use std::io;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{any, get};
use axum::{Extension, Router};
use protocol::Tunnel;
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::DropGuard;
use transport::tls::{NESTED_TLS_ROUTE, SelfSignedCertificate, TUNNEL_KEY_HEADER, is_private_address};

use super::http_server::{accept_loop, serve_http};
use super::peer_info::{forwarded_hops, is_forwarded_as_http};
use super::route_check::{Arrival, ListenerKind, RouteChecks};
use super::{Listener, PeerInfo, TrustPolicy, api_routes, certificate, game_route, origin_of, websocket};
use crate::connection::{ConnectionService, HANDSHAKE_TIMEOUT};
use crate::limits::ConnectionKind;

/// Visitors share this address if their tunnel does not report theirs. It is neither local nor private.
const UNKNOWN_ADDRESS: IpAddr = IpAddr::V4(Ipv4Addr::UNSPECIFIED);

/// The URL that has been proved to lead to the listener. Handlers can extract it as an extension.
#[derive(Clone, Debug)]
pub struct TunnelRoute {
    pub url: String,
    /// The test request shows which of the tunnel's headers can be believed.
    test_request: Arrival,
}

/// It stops accepting connections when it is dropped.
pub struct TunnelListener {
    port: u16,
    route: watch::Sender<Option<TunnelRoute>>,
    announced: watch::Sender<Tunnel>,
    _stop: DropGuard,
}

impl TunnelListener {
    pub(crate) fn bind(
        connections: &Arc<ConnectionService>,
        certificate: SelfSignedCertificate,
        checks: RouteChecks,
        announced: watch::Sender<Tunnel>,
        pages: Router,
    ) -> io::Result<Self> {
        let listener = Listener::bind((Ipv4Addr::LOCALHOST, 0).into(), None)?;
        // Count HTTP connections as a proxy's, or all visitors would share the limit of one address.
        let trusted_proxies = vec![listener.address().ip().into()];
        let trust = Arc::new(TrustPolicy { trusted_proxies, allowed_origins: Vec::new() });
        let game = game_route::router(connections.clone(), certificate.key);
        let nested = NestedTls {
            acceptor: certificate::acceptor(&certificate, None),
            routes: game.clone().layer(Extension(trust.clone())),
            connections: connections.clone(),
        };
        let key = HeaderValue::try_from(certificate.key.to_string()).expect("a key is ASCII");
        let offer_key = move |response: Response| ready(([(TUNNEL_KEY_HEADER, key.clone())], response));
        let refuse = any(async || (StatusCode::FORBIDDEN, "This is not served through the tunnel.\n"));
        let (route, current) = watch::channel(None);
        let routes = game
            .layer(middleware::map_response(offer_key))
            .route(&format!("/{NESTED_TLS_ROUTE}"), get(nested_tls).with_state(nested))
            .route("/healthz", get(async || "ok\n"))
            .route("/metrics", refuse.clone())
            .route("/admin", refuse)
            .nest("/api", api_routes::router(connections.queries.clone()))
            .merge(pages)
            .layer(middleware::from_fn_with_state(current, identify_visitor))
            .merge(checks.router(ListenerKind::Tunnel));
        let (port, stop) = (listener.address().port(), connections.shutdown.child_token());
        let accept = accept_loop(listener, certificate, routes, trust, connections.access.limiter.clone());
        tokio::spawn(stop.clone().run_until_cancelled_owned(accept));
        Ok(Self { port, route, announced, _stop: stop.drop_guard() })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Lets visitors in at `url`, through which a test request has arrived, and tells the players.
    pub fn open(&self, url: String, arrival: Arrival) {
        let crossed_internet = arrival.forwarded_for.is_some_and(|address| !is_private_address(address));
        self.route.send_replace(Some(TunnelRoute { url: url.clone(), test_request: arrival }));
        self.announced.send_replace(Tunnel::new(url, crossed_internet));
    }

    /// Turns new visitors away. Those who are connected stay.
    pub fn close(&self) {
        if self.route.send_replace(None).is_some() {
            self.announced.send_replace(Tunnel::default());
        }
    }
}

impl Drop for TunnelListener {
    fn drop(&mut self) {
        self.close();
    }
}

async fn identify_visitor(
    State(route): State<watch::Receiver<Option<TunnelRoute>>>,
    Extension(peer): Extension<PeerInfo>,
    mut request: Request,
    next: Next,
) -> Response {
    let Some(route) = route.borrow().clone() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "The tunnel is opening. Try again in a moment.\n")
            .into_response();
    };
    let headers = request.headers_mut();
    if is_forwarded_as_http(headers) && !route.test_request.is_forwarded_as_http {
        return Redirect::temporary(&format!("{}{}", route.url, request.uri().path())).into_response();
    }
    // Only a page at the proved URL may connect, because a browser's identity is tied to that URL. The header
    // is removed, since a tunnel may rewrite the `Host` that later checks would compare it with.
    if headers.remove(header::ORIGIN).is_some_and(|origin| origin != origin_of(&route.url)) {
        return (StatusCode::FORBIDDEN, "This link is out of date. Ask the host for the new one.\n")
            .into_response();
    }
    let address = route.test_request.forwarded_for.and_then(|_| forwarded_hops(headers).next());
    request.extensions_mut().insert(peer.through_tunnel(address.unwrap_or(UNKNOWN_ADDRESS)));
    request.extensions_mut().insert(route);
    next.run(request).await
}

#[derive(Clone)]
struct NestedTls {
    acceptor: TlsAcceptor,
    routes: Router,
    connections: Arc<ConnectionService>,
}

async fn nested_tls(
    State(NestedTls { acceptor, routes, connections }): State<NestedTls>,
    Extension(peer): Extension<PeerInfo>,
    request: Request,
) -> Response {
    let permit = match connections.access.limiter.acquire(peer.address.into(), ConnectionKind::Http) {
        Ok(permit) => permit,
        Err(failure) => return api_routes::error_response(&failure),
    };
    websocket::upgrade(request, websocket::MAX_FRAME_BYTES, async move |socket| {
        if let Ok(Ok(stream)) =
            timeout(HANDSHAKE_TIMEOUT, acceptor.accept(transport::byte_stream(socket))).await
        {
            serve_http(routes.layer(Extension(peer)), stream).await;
        }
        drop(permit);
    })
}

mod assets;
mod guest_session;
mod messages;
mod presenter;
mod tunnel_storage;

use assets::Files;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};
use server::{PeerInfo, Server, TunnelRoute};

/// The HTTP routes for browser play: the page, its files and its WebSocket. Pass them to [`Server::listen`].
pub fn routes(server: Server) -> Router {
    Router::new()
        .route("/", get(page))
        .route("/secret", get(page))
        .route("/join/", get(async || Redirect::temporary("../")))
        .route("/join/{*rest}", get(page))
        .route("/replay/{*rest}", get(page))
        .route("/page/{name}", get(file))
        .route("/screen", get(upgrade))
        .layer(Extension(Files::default()))
        .with_state(server)
}

async fn file(
    State(server): State<Server>,
    Extension(files): Extension<Files>,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Response {
    files.get(&name, &server, &headers).unwrap_or_else(|| StatusCode::NOT_FOUND.into_response())
}

/// Serves the asset NAME for any path that ends in `/page/NAME`, and an HTML page for other paths.
async fn page(
    State(server): State<Server>,
    Extension(peer): Extension<PeerInfo>,
    Extension(files): Extension<Files>,
    request: Request,
) -> Response {
    let path = request.uri().path();
    let mut segments = path.rsplit('/');
    let file = segments
        .next()
        .filter(|_| segments.next() == Some("page"))
        .and_then(|name| files.get(name, &server, request.headers()));
    file.unwrap_or_else(|| match path {
        _ if server.trust.is_exposed(peer, request.headers()) => assets::html(assets::USE_HTTPS),
        "/" => assets::html(&assets::FRONT_PAGE),
        _ => assets::html(assets::INDEX),
    })
}

async fn upgrade(
    State(server): State<Server>,
    Extension(peer): Extension<PeerInfo>,
    tunnel: Option<Extension<TunnelRoute>>,
    headers: HeaderMap,
    request: Request,
) -> Result<Response, (StatusCode, &'static str)> {
    let address = server.trust.websocket_client_address(peer, &headers)?;
    // Require encryption, because the page's first message contains the guest's secret.
    if server.trust.is_exposed(peer, &headers) {
        return Err((StatusCode::FORBIDDEN, "From a public address, the page needs HTTPS. Reload it.\n"));
    }
    let tunnel_url = tunnel.map(|Extension(route)| route.url);
    let key = server.own_key().filter(|_| tunnel_url.is_some() || !PeerInfo::is_behind_http_proxy(&headers));
    let browser = guest_session::Browser { address, is_encrypted: peer.is_encrypted, key, tunnel_url };
    Ok(server::websocket::upgrade(request, guest_session::MAX_MESSAGE_BYTES, move |socket| {
        guest_session::serve(server, browser, socket)
    }))
}

//! The page, and the socket over which it gets its cells.

mod assets;
mod messages;
mod socket;

use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};
use server::{PeerInfo, Server};

/// For [`Server::listen`].
pub fn pages(server: Server) -> Router {
    let file = get(async |Path(name): Path<String>| {
        assets::named(&name).unwrap_or_else(|| StatusCode::NOT_FOUND.into_response())
    });
    Router::new()
        .route("/", get(page))
        .route("/secret", get(page))
        .route("/join/", get(async || Redirect::temporary("../")))
        .route("/join/{*rest}", get(page))
        .route("/page/{name}", file)
        .route("/screen", get(upgrade))
        .with_state(server)
}

/// The page asks for its files beside itself, wherever that is, and so need not know a proxy's prefix.
async fn page(
    State(server): State<Server>,
    Extension(peer): Extension<PeerInfo>,
    request: Request,
) -> Response {
    let path = request.uri().path();
    let mut last = path.rsplit('/');
    let file = last.next().filter(|_| last.next() == Some("page")).and_then(assets::named);
    file.unwrap_or_else(|| match path {
        _ if server.is_exposed(peer, request.headers()) => assets::way_to_https(),
        "/" => assets::front_page(),
        _ => assets::game_page(),
    })
}

async fn upgrade(
    State(server): State<Server>,
    Extension(peer): Extension<PeerInfo>,
    headers: HeaderMap,
    request: Request,
) -> Result<Response, (StatusCode, &'static str)> {
    let address = server.websocket_client_address(peer, &headers)?;
    // The page's first message holds its secret.
    if server.is_exposed(peer, &headers) {
        return Err((StatusCode::FORBIDDEN, "From a public address, the page needs HTTPS. Reload it.\n"));
    }
    let key = server.own_key().filter(|_| !PeerInfo::is_behind_http_proxy(&headers));
    let visitor = socket::Visitor { address, is_encrypted: peer.is_encrypted, key };
    Ok(server::websocket::upgrade(request, socket::LONGEST_MESSAGE, move |socket| {
        socket::serve(server, visitor, socket)
    }))
}

//! The page, and the socket over which it gets its cells.

mod messages;
mod socket;

use std::net::SocketAddr;

use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use server::Server;

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! file {
    ($name:literal, $kind:expr) => {
        ($name, $kind, include_str!(concat!("../../page/", $name)))
    };
}

const INDEX: &str = include_str!("../../page/index.html");
const FILES: &[(&str, &str, &str)] = &[
    file!("style.css", "text/css; charset=utf-8"),
    file!("icon.svg", "image/svg+xml"),
    file!("main.js", SCRIPT),
    file!("glyphs.js", SCRIPT),
    file!("input.js", SCRIPT),
    file!("line.js", SCRIPT),
    file!("memory.js", SCRIPT),
    file!("screen.js", SCRIPT),
    file!("sound.js", SCRIPT),
];

const GUARDS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // The address holds an invite code.
    (header::REFERRER_POLICY, "no-referrer"),
    // A page from before an update would not understand the server after it.
    (header::CACHE_CONTROL, "no-cache"),
];

/// For [`Server::listen`].
pub fn pages(server: Server) -> Router {
    let front_page = get(async || send(HTML, INDEX));
    let file = get(async |Path(name): Path<String>| {
        own_file(&name).unwrap_or_else(|| StatusCode::NOT_FOUND.into_response())
    });
    Router::new()
        .route("/", front_page)
        .route("/page/{name}", file)
        .route("/join/{*rest}", get(invitation))
        .route("/screen", get(upgrade))
        .with_state(server)
}

/// The page asks for its files beside itself, wherever that is, and so need not know a proxy's prefix.
async fn invitation(Path(rest): Path<String>) -> Response {
    let mut last = rest.rsplit('/');
    let file = last.next().filter(|_| last.next() == Some("page")).and_then(own_file);
    file.unwrap_or_else(|| send(HTML, INDEX))
}

fn own_file(name: &str) -> Option<Response> {
    FILES.iter().find(|(its, ..)| *its == name).map(|(_, kind, text)| send(kind, text))
}

fn send(kind: &'static str, text: &'static str) -> Response {
    (GUARDS, [(header::CONTENT_TYPE, kind)], text).into_response()
}

async fn upgrade(
    State(server): State<Server>,
    Extension(peer): Extension<SocketAddr>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Result<Response, (StatusCode, &'static str)> {
    let address = server.socket_caller(peer.ip(), &headers)?;
    Ok(socket::bounded(upgrade).on_upgrade(move |socket| socket::serve(server, address, socket)))
}

use std::sync::LazyLock;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use include_dir::{Dir, include_dir};
use server::Server;
use sha2::{Digest, Sha256};

const HTML: &str = "text/html; charset=utf-8";

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/page");

pub(super) const INDEX: &str = include_str!("../../page/index.html");
pub(super) const USE_HTTPS: &str = include_str!("../../page/use-https.html");
/// A script that adds a missing final slash to the page's URL. It is inlined in the page, because relative
/// links to script files are broken until the slash is there.
const ADD_TRAILING_SLASH: &str = include_str!("../../page/add-trailing-slash.js");
pub(super) static FRONT_PAGE: LazyLock<String> = LazyLock::new(|| {
    INDEX.replacen("<title>", &format!("<script>{ADD_TRAILING_SLASH}</script>\n    <title>"), 1)
});

/// The Content-Security-Policy. It allows the inline script by its hash.
static POLICY: LazyLock<String> = LazyLock::new(|| {
    format!(
        "default-src 'none'; script-src 'self'; script-src-elem 'self' 'sha256-{}'; style-src 'self'; \
         img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
        BASE64_STANDARD.encode(Sha256::digest(ADD_TRAILING_SLASH))
    )
});

pub(super) fn html(page: &'static str) -> Response {
    respond(HTML, page)
}

pub(super) fn file(name: &str, server: &Server) -> Option<Response> {
    let mime = match name.rsplit_once('.')? {
        ("sprites", "json") => return Some(respond("application/json", server.sprite_sheet())),
        (_, "js") => "text/javascript; charset=utf-8",
        (_, "css") => "text/css; charset=utf-8",
        (_, "svg") => "image/svg+xml",
        _ => return None,
    };
    Some(respond(mime, PAGE.get_file(name)?.contents()))
}

fn respond(mime: &'static str, body: impl IntoResponse) -> Response {
    let headers = [
        (header::CONTENT_TYPE, mime),
        (header::CONTENT_SECURITY_POLICY, POLICY.as_str()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The page's URL contains an invite code, which must not leak to other sites.
        (header::REFERRER_POLICY, "no-referrer"),
        // Make browsers check for newer files, because an old page might not understand an updated server.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, body).into_response()
}

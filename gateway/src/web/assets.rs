use std::sync::LazyLock;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! file {
    ($name:literal, $mime:expr) => {
        ($name, $mime, include_str!(concat!("../../page/", $name)))
    };
}

pub(super) const INDEX: &str = include_str!("../../page/index.html");
pub(super) const USE_HTTPS: &str = include_str!("../../page/use-https.html");
/// A script that adds a missing final slash to the page's URL. It is inlined in the page, because relative
/// links to script files are broken until the slash is there.
const ADD_TRAILING_SLASH: &str = include_str!("../../page/add-trailing-slash.js");
const FILES: &[(&str, &str, &str)] = &[
    file!("style.css", "text/css; charset=utf-8"),
    file!("icon.svg", "image/svg+xml"),
    file!("main.js", SCRIPT),
    file!("box-drawing.js", SCRIPT),
    file!("input.js", SCRIPT),
    file!("connection.js", SCRIPT),
    file!("storage.js", SCRIPT),
    file!("screen.js", SCRIPT),
    file!("use-https.js", SCRIPT),
    file!("sound.js", SCRIPT),
];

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

pub(super) fn file(name: &str) -> Option<Response> {
    FILES.iter().find(|(file, ..)| *file == name).map(|(_, mime, body)| respond(mime, body))
}

fn respond(mime: &'static str, body: &'static str) -> Response {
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

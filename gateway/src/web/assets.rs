//! The page's files, which are in the binary, and the headers that they are sent with.

use std::sync::LazyLock;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! file {
    ($name:literal, $kind:expr) => {
        ($name, $kind, include_str!(concat!("../../page/", $name)))
    };
}

const INDEX: &str = include_str!("../../page/index.html");
const SECURE: &str = include_str!("../../page/use-https.html");
/// It is put inside the front page, since it runs where no file can be found.
const ADD_SLASH: &str = include_str!("../../page/add-slash.js");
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

static FRONT_PAGE: LazyLock<String> =
    LazyLock::new(|| INDEX.replacen("<title>", &format!("<script>{ADD_SLASH}</script>\n    <title>"), 1));

/// The one inline script is allowed by its hash.
static POLICY: LazyLock<String> = LazyLock::new(|| {
    format!(
        "default-src 'none'; script-src 'self'; script-src-elem 'self' 'sha256-{}'; style-src 'self'; \
         img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
        BASE64_STANDARD.encode(Sha256::digest(ADD_SLASH))
    )
});

pub(super) fn front_page() -> Response {
    send(HTML, &FRONT_PAGE)
}

pub(super) fn game_page() -> Response {
    send(HTML, INDEX)
}

pub(super) fn way_to_https() -> Response {
    send(HTML, SECURE)
}

pub(super) fn named(name: &str) -> Option<Response> {
    FILES.iter().find(|(its, ..)| *its == name).map(|(_, kind, text)| send(kind, text))
}

fn send(kind: &'static str, text: &'static str) -> Response {
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY.as_str()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The address holds an invite code.
        (header::REFERRER_POLICY, "no-referrer"),
        // A page from before an update would not understand the server after it.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, text).into_response()
}

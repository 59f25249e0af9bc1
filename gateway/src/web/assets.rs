use std::collections::HashMap;
use std::io::Read;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use axum::body::Bytes;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzEncoder;
use include_dir::{Dir, File, include_dir};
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

/// The page's scripts and styles, and the server's sprites. Each is compressed once, when it is first wanted.
#[derive(Clone, Default)]
pub(super) struct Files(Arc<Mutex<HashMap<String, Bytes>>>);

impl Files {
    pub(super) fn get(&self, name: &str, server: &Server, request: &HeaderMap) -> Option<Response> {
        let file = || PAGE.get_file(name).map(File::contents);
        let (mime, plain) = match name.rsplit_once('.')? {
            ("sprites", "json") => ("application/json", server.sprite_sheet().as_bytes()),
            (_, "js") => ("text/javascript; charset=utf-8", file()?),
            (_, "css") => ("text/css; charset=utf-8", file()?),
            (_, "svg") => ("image/svg+xml", file()?),
            _ => return None,
        };
        let vary = (header::VARY, "accept-encoding");
        if !request
            .get(header::ACCEPT_ENCODING)
            .and_then(|it| it.to_str().ok())
            .is_some_and(|it| it.contains("gzip"))
        {
            return Some(respond(mime, ([vary], plain.to_vec())));
        }
        let mut packed = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let packed = packed.entry(name.into()).or_insert_with(|| gzip(plain)).clone();
        Some(respond(mime, ([vary, (header::CONTENT_ENCODING, "gzip")], packed)))
    }
}

fn gzip(plain: &[u8]) -> Bytes {
    let mut packed = Vec::new();
    GzEncoder::new(plain, Compression::default()).read_to_end(&mut packed).expect("memory can be read");
    packed.into()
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

//! Proves that a URL leads to this very process: a request for a random path must arrive here.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::extract::{Path, Request};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::IntoResponse;
use axum::routing::get;

use super::peer_info::{FORWARDED_FOR, forwarded_hops, is_forwarded_as_http};
use super::websocket::{self, CloseCode};
use crate::secret;

/// The test request claims this address, to show whether a tunnel lets visitors choose theirs.
const FORGED_ADDRESS: &str = "192.0.2.255";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListenerKind {
    Public,
    Tunnel,
}

/// How a test request arrived.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub listener: ListenerKind,
    /// The sender's address, as the last proxy reports it. `None` if it reports none, or the forged one.
    pub forwarded_for: Option<IpAddr>,
    /// Whether `X-Forwarded-Proto` was `http`. The second of two proxies may say so even of an HTTPS request.
    pub(super) is_forwarded_as_http: bool,
}

#[derive(Clone, Default)]
pub(crate) struct RouteChecks(Arc<Mutex<HashMap<String, Option<Arrival>>>>);

/// One test request. The caller opens a WebSocket at `path` under the URL, and then reads `arrival`.
pub struct RouteCheck {
    checks: RouteChecks,
    nonce: String,
}

impl RouteChecks {
    pub(crate) fn begin(&self) -> RouteCheck {
        let nonce = secret::random();
        self.lock().insert(nonce.clone(), None);
        RouteCheck { checks: self.clone(), nonce }
    }

    pub(super) fn router(self, listener: ListenerKind) -> Router {
        let arrive = async move |Path(nonce): Path<String>, request: Request| {
            let mut checks = self.lock();
            let Some(arrival) = checks.get_mut(&nonce) else { return StatusCode::NOT_FOUND.into_response() };
            let last_hop = forwarded_hops(request.headers()).next();
            let forwarded_for = last_hop.filter(|hop| hop.to_string() != FORGED_ADDRESS);
            *arrival = Some(Arrival {
                listener,
                forwarded_for,
                is_forwarded_as_http: is_forwarded_as_http(request.headers()),
            });
            websocket::upgrade(request, websocket::MAX_FRAME_BYTES, async |mut socket| {
                websocket::close(&mut socket, CloseCode::Normal).await
            })
        };
        Router::new().route("/check/{nonce}", get(arrive))
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Option<Arrival>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl RouteCheck {
    pub fn path(&self) -> String {
        format!("check/{}", self.nonce)
    }

    pub fn headers(&self) -> HeaderMap {
        HeaderMap::from_iter([(FORWARDED_FOR, HeaderValue::from_static(FORGED_ADDRESS))])
    }

    pub fn arrival(&self) -> Option<Arrival> {
        self.checks.lock().get(&self.nonce).copied().flatten()
    }
}

impl Drop for RouteCheck {
    fn drop(&mut self) {
        self.checks.lock().remove(&self.nonce);
    }
}

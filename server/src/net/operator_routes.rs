//! The routes for whoever runs the server: readiness, metrics and orders.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use protocol::{ErrorCode, Failure};
use tokio::time::timeout;

use super::api_routes::Asker;
use super::websocket;
use super::websocket::{CloseCode, Socket};
use crate::admin::{AdminReport, Reach};
use crate::connection::HELLO_WAIT;
use crate::connection::transport::{Heard, Wire};
use crate::secret::Fingerprint;
use crate::server::Shared;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) fn router() -> Router<Arc<Shared>> {
    Router::new().route("/readyz", get(readiness)).route("/metrics", get(metrics)).route("/admin", get(admin))
}

async fn readiness(State(server): State<Arc<Shared>>) -> (StatusCode, &'static str) {
    match &server.node {
        _ if server.stopping.is_cancelled() => (StatusCode::SERVICE_UNAVAILABLE, "stopping\n"),
        Some(node) if !node.holds_its_lease() => (StatusCode::SERVICE_UNAVAILABLE, "no database\n"),
        _ => (StatusCode::OK, "ready\n"),
    }
}

async fn metrics(asker: Asker, headers: HeaderMap) -> Response {
    let server = &asker.server;
    let allowed = match server.admin_token {
        Some(_) => check_token(&asker),
        None if server.password.is_some() => server.check_password(asker.source, asker.password.as_deref()),
        None if asker.peer.is_local_request(&headers) => Ok(()),
        None => {
            let why = "Only the server's own machine can read its metrics, until it is given an admin token.";
            Err(Failure::new(ErrorCode::NotAllowed, why))
        }
    };
    match allowed {
        Ok(()) => ([(header::CONTENT_TYPE, OPEN_METRICS)], server.metrics.render(server.lobby.games()))
            .into_response(),
        Err(failure) => asker.turn_away(&failure),
    }
}

async fn admin(asker: Asker, request: Request) -> Response {
    let from_a_node =
        asker.server.node.as_ref().and_then(|node| node.vouches_for(asker.peer, request.headers()));
    match from_a_node.map_or_else(|| check_token(&asker).map(|()| Reach::Everywhere), |_| Ok(Reach::ThisNode))
    {
        Ok(reach) => websocket::upgrade(request, websocket::FLOOD, move |socket| {
            take_an_order(asker.server, socket, reach)
        }),
        Err(failure) => asker.turn_away(&failure),
    }
}

async fn take_an_order(server: Arc<Shared>, mut socket: Socket, reach: Reach) {
    let order = match timeout(HELLO_WAIT, socket.hear()).await {
        Ok(Heard::Text(order)) => order,
        Ok(Heard::Invalid(code)) => return websocket::close(&mut socket, code).await,
        Ok(Heard::Flood) => return websocket::close(&mut socket, CloseCode::Size).await,
        _ => return websocket::close(&mut socket, CloseCode::Policy).await,
    };
    let report = match serde_json::from_str(&order) {
        Ok(order) => server.obey(order, reach).await,
        Err(_) => {
            AdminReport::of_trouble("The server does not know that order. Use the same release as it does.")
        }
    };
    let report = serde_json::to_string(&report).expect("a report has no fallible fields");
    let answer = async {
        Wire::send(&mut socket, report.into()).await;
        websocket::close(&mut socket, CloseCode::Normal).await;
    };
    timeout(HELLO_WAIT, answer).await.ok();
}

fn check_token(Asker { server, source, password, .. }: &Asker) -> Result<(), Failure> {
    let Some(right) = server.admin_token else {
        return Err(Failure::new(ErrorCode::NotAllowed, "This server was started without an admin token."));
    };
    server.gate.may_guess(*source)?;
    if password.as_deref().map(Fingerprint::of) == Some(right) {
        return Ok(());
    }
    Err(Failure::new(ErrorCode::BadPassword, "That is not this server's admin token."))
}

//! The routes for whoever runs the server: readiness, metrics and orders.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use protocol::{ErrorCode, Failure};
use tokio::time::timeout;

use super::api::Asker;
use super::socket::{self, Socket};
use crate::admin::{Reach, Report};
use crate::connection::HELLO_WAIT;
use crate::secret::Fingerprint;
use crate::service::Shared;
use crate::wire::{Heard, Wire};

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

async fn metrics(asker: Asker) -> Response {
    let server = &asker.server;
    let allowed = match server.admin_token {
        Some(_) => check_token(&asker),
        None => server.check_password(asker.source, asker.password.as_deref()),
    };
    match allowed {
        Ok(()) => ([(header::CONTENT_TYPE, OPEN_METRICS)], server.metrics.render(server.lobby.games()))
            .into_response(),
        Err(failure) => asker.turn_away(&failure),
    }
}

async fn admin(asker: Asker, request: Request) -> Response {
    let from_a_node = asker.server.node.as_ref().and_then(|node| node.vouches_for(request.headers()));
    match from_a_node.map_or_else(|| check_token(&asker).map(|()| Reach::Everywhere), |_| Ok(Reach::ThisNode))
    {
        Ok(reach) => socket::upgrade(request, move |socket| take_an_order(asker.server, socket, reach)),
        Err(failure) => asker.turn_away(&failure),
    }
}

async fn take_an_order(server: Arc<Shared>, mut socket: Socket, reach: Reach) {
    let Ok(Heard::Text(order)) = timeout(HELLO_WAIT, socket.hear()).await else { return };
    let report = match serde_json::from_str(&order) {
        Ok(order) => server.obey(order, reach).await,
        Err(_) => Report::of_trouble("The server does not know that order. Use the same release as it does."),
    };
    let report = serde_json::to_string(&report).expect("a report has no fallible fields");
    let answer = async {
        Wire::send(&mut socket, report.into()).await;
        Wire::close(&mut socket).await;
    };
    timeout(HELLO_WAIT, answer).await.ok();
}

fn check_token(Asker { server, source, password }: &Asker) -> Result<(), Failure> {
    let Some(right) = server.admin_token else {
        return Err(Failure::new(ErrorCode::NotAllowed, "This server was started without an admin token."));
    };
    server.gate.may_guess(*source)?;
    if password.as_deref().map(Fingerprint::of) == Some(right) {
        return Ok(());
    }
    Err(Failure::new(ErrorCode::BadPassword, "That is not this server's admin token."))
}

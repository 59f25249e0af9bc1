use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use futures_util::StreamExt;
use tokio::time::timeout;
use transport::close_code;

use super::api_routes::HttpClient;
use super::websocket::{self, CloseCode, Message, Socket};
use crate::admin::{AdminHandler, AdminReport};
use crate::client_errors::not_allowed;
use crate::connection::transport_trait::Transport;
use crate::connection::{ConnectionService, HANDSHAKE_TIMEOUT};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const UNKNOWN_COMMAND: &str = "The server does not know that order. Use the same release as it does.";

type Service = Arc<ConnectionService>;

pub(super) fn router(state: Service) -> Router {
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics))
        .route("/admin", get(admin))
        .with_state(state)
}

async fn readiness(State(state): State<Service>) -> (StatusCode, &'static str) {
    match &state.node {
        _ if state.shutdown.is_cancelled() => (StatusCode::SERVICE_UNAVAILABLE, "stopping\n"),
        Some(node) if !node.has_lease() => (StatusCode::SERVICE_UNAVAILABLE, "no database\n"),
        _ => (StatusCode::OK, "ready\n"),
    }
}

async fn metrics(State(state): State<Service>, client: HttpClient, headers: HeaderMap) -> Response {
    let (access, bearer) = (&state.access, client.bearer.as_deref());
    let allowed = match access.admin_token {
        Some(_) => access.check_admin_token(client.source, bearer),
        None if access.password.is_some() => access.check_password(client.source, bearer),
        None if client.peer.is_local_request(&headers) => Ok(()),
        None => {
            let why = "Only the server's own machine can read its metrics, until it is given an admin token.";
            Err(not_allowed(why))
        }
    };
    if let Err(error) = allowed {
        return client.reject(&access.limiter, &error);
    }
    ([(header::CONTENT_TYPE, OPEN_METRICS)], state.metrics.render(state.games.count())).into_response()
}

async fn admin(State(state): State<Service>, client: HttpClient, request: Request) -> Response {
    let ConnectionService { games, store, node, access, .. } = &*state;
    let admin = AdminHandler { games: games.clone(), store: store.clone(), node: node.clone() };
    let from_node = client.peer.authenticate_node(node.as_ref(), request.headers()).is_some();
    if !from_node && let Err(error) = access.check_admin_token(client.source, client.bearer.as_deref()) {
        return client.reject(&access.limiter, &error);
    }
    websocket::upgrade(request, websocket::MAX_FRAME_BYTES, move |socket| {
        serve_command(admin, socket, from_node)
    })
}

async fn serve_command(admin: AdminHandler, mut socket: Socket, from_node: bool) {
    let code = match timeout(HANDSHAKE_TIMEOUT, socket.next()).await {
        Ok(Some(Ok(Message::Text(command)))) => {
            let report = match serde_json::from_str(&command) {
                Ok(command) if from_node => admin.execute_on_local_games(command).await,
                Ok(command) => admin.execute(command).await,
                Err(_) => AdminReport::error(UNKNOWN_COMMAND),
            };
            let report = serde_json::to_string(&report).expect("a report has no fallible fields");
            timeout(HANDSHAKE_TIMEOUT, socket.send(report.into())).await.ok();
            CloseCode::Normal
        }
        Ok(Some(Err(error))) => close_code(&error).unwrap_or(CloseCode::Policy),
        _ => CloseCode::Policy,
    };
    websocket::close(&mut socket, code).await;
}

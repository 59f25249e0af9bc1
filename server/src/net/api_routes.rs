//! The lobby, the scoreboards and replays over plain HTTP.

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use protocol::{ErrorCode, Failure, Question};
use serde::Serialize;

use super::PeerInfo;
use crate::connection::queries::Answer;
use crate::limits::address::Source;
use crate::server::Shared;

pub(super) fn router() -> Router<Arc<Shared>> {
    Router::new()
        .route("/games", get(async |asker: Asker| asker.ask(Question::Games).await))
        .route("/scores", get(scores))
        .route("/replays", get(async |asker: Asker| asker.ask(Question::Replays).await))
        .route("/replays/{run}", get(replay))
}

async fn scores(asker: Asker, uri: Uri) -> Response {
    let day = uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("day="));
    let question = match day {
        None => Question::Scores,
        Some("today") => Question::Daily { day: None },
        Some(day) => match day.parse() {
            Ok(day) => Question::Daily { day: Some(day) },
            Err(why) => {
                return refuse(&Failure::new(ErrorCode::BadMessage, format!("Say `today`, or else {why}.")));
            }
        },
    };
    asker.ask(question).await
}

async fn replay(asker: Asker, Path(run): Path<String>) -> Response {
    asker.ask(Question::Replay { run }).await
}

pub(super) struct Asker {
    pub server: Arc<Shared>,
    pub peer: PeerInfo,
    pub source: Source,
    pub password: Option<String>,
}

impl FromRequestParts<Arc<Shared>> for Asker {
    type Rejection = StatusCode;

    async fn from_request_parts(request: &mut Parts, server: &Arc<Shared>) -> Result<Self, StatusCode> {
        let peer = *request.extensions.get::<PeerInfo>().ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
        let source = peer.visitor(&request.headers, &server.trusted_proxies).into();
        // A password may be in any script, which `to_str` would refuse.
        let authorization = request.headers.get(header::AUTHORIZATION);
        let password = authorization.and_then(|value| str::from_utf8(value.as_bytes()).ok()?.split_once(' '));
        let password = password.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        Ok(Self { server: server.clone(), peer, source, password: password.map(|(_, it)| it.to_owned()) })
    }
}

impl Asker {
    async fn ask(self, question: Question) -> Response {
        match self.server.answer(self.source, question, self.password.as_deref()).await {
            Ok(Answer::Listing(listing)) => json(StatusCode::OK, &listing),
            Ok(Answer::Identity(identity)) => json(StatusCode::OK, &identity),
            Ok(Answer::ReplayFile(file)) => file.into_response(),
            Err(failure) => self.turn_away(&failure),
        }
    }

    pub(super) fn turn_away(&self, failure: &Failure) -> Response {
        self.server.gate.note_refusal(self.source, failure.code);
        refuse(failure)
    }
}

fn refuse(failure: &Failure) -> Response {
    let status = match failure.code {
        ErrorCode::BadPassword => {
            let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
            return (challenge, json(StatusCode::UNAUTHORIZED, failure)).into_response();
        }
        ErrorCode::BadMessage => StatusCode::BAD_REQUEST,
        ErrorCode::NotAllowed => StatusCode::FORBIDDEN,
        ErrorCode::NoGame => StatusCode::NOT_FOUND,
        ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        ErrorCode::BadSave => StatusCode::INTERNAL_SERVER_ERROR,
        _ => StatusCode::SERVICE_UNAVAILABLE,
    };
    json(status, failure)
}

/// Players write the names in it, so no browser may take it for a page.
fn json(status: StatusCode, body: &impl Serialize) -> Response {
    let headers = [(header::CONTENT_TYPE, "application/json"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
    (status, headers, serde_json::to_string(body).expect("answers have no fallible fields")).into_response()
}

//! Lets someone on the host's network join a private game without its invite code, if a player agrees.

use std::time::Instant;

use protocol::{ErrorCode, Failure};

use super::{ANSWER_TIMEOUT, ConnectionId, Connections, JoinRequest};

const MAX_WAITING: usize = 8;

pub(super) fn open(conns: &mut Connections, request: JoinRequest, now: Instant) {
    if !conns.has_humans() {
        reject(conns, request.conn, "No one is in the game to let you in.");
    } else if conns.applicants.len() >= MAX_WAITING {
        reject(conns, request.conn, "Too many are waiting to be let in. Ask again in a minute.");
    } else {
        conns.broadcast(request.applicant_message(true));
        conns.applicants.insert(request.conn, (request, now + ANSWER_TIMEOUT));
    }
}

/// An admitted request goes back into `conns.joining`, which the caller must then answer.
pub(super) fn resolve(conns: &mut Connections, conn: ConnectionId, admitted: bool) {
    match conns.take_applicant(conn) {
        Some(request) if admitted => {
            _ = conns.joining.insert(conn, JoinRequest { is_admitted: true, ..request })
        }
        Some(_) => reject(conns, conn, "The party did not let you in. Ask the host for the invite link."),
        None => {}
    }
}

pub(super) fn expire(conns: &mut Connections, now: Instant) {
    while let Some((&conn, _)) = conns.applicants.iter().find(|(_, (_, expires_at))| *expires_at <= now) {
        resolve(conns, conn, false);
    }
}

/// `BadPassword` counts as a guess, which throttles someone who keeps asking.
fn reject(conns: &mut Connections, conn: ConnectionId, why: &str) {
    conns.close(conn, Failure::new(ErrorCode::BadPassword, why));
}

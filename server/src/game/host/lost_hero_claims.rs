//! Lets a player who lost their token reclaim their hero, if someone who has played beside that hero agrees.

use std::time::Instant;

use protocol::{Claim, ErrorCode, Failure, Id, ServerMessage};

use super::{ANSWER_TIMEOUT, ConnectionId, Connections, JoinRequest, LiveRun, Player, welcome};
use crate::save::journal_entry::Entry;
use crate::secret::SecretHash;
use crate::store::RecordCopy;

const NOT_GRANTED: &str = "The party did not hand that hero over.";

pub(super) fn open(run: &mut LiveRun, conns: &mut Connections, request: JoinRequest, hero: Id, now: Instant) {
    let able_to_vouch =
        conns.players.values().filter(|it| !it.is_companion && run.roster().have_met(it.hero, hero));
    let able_to_vouch: Vec<_> = able_to_vouch.map(|player| player.conn).collect();
    if conns.human_of(hero).is_some() || conns.claims.contains_key(&hero) {
        reject(conns, &request, "That hero is being played, or asked for, by someone else.");
    } else if request.is_server_owner {
        grant(run, conns, request, hero, None, now);
    } else if able_to_vouch.is_empty() {
        let why =
            "No one who has played beside that hero is here to vouch for you. Ask again when a friend is.";
        reject(conns, &request, why);
    } else {
        conns.claims.insert(hero, (request, now + ANSWER_TIMEOUT));
        for conn in able_to_vouch {
            conns.outbox.send(conn, ServerMessage::Claim(Claim::new(hero, true)));
        }
    }
}

pub(super) fn approve(run: &mut LiveRun, conns: &mut Connections, hero: Id, by: ConnectionId, now: Instant) {
    let Some(&Player { hero: voucher, is_server_owner, .. }) = conns.players.get(&by) else { return };
    let Some(&voucher) = run.roster().players.get(&voucher) else { return };
    if let Some(request) = conns.take_claim(hero) {
        grant(run, conns, request, hero, Some(voucher).filter(|_| !is_server_owner), now);
    }
}

pub(super) fn deny(conns: &mut Connections, hero: Id) {
    if let Some(request) = conns.take_claim(hero) {
        reject(conns, &request, NOT_GRANTED);
    }
}

pub(super) fn expire(run: &LiveRun, conns: &mut Connections, now: Instant) {
    let expired = conns.claims.iter().filter(|&(hero, &(_, expires_at))| {
        expires_at <= now || conns.human_of(*hero).is_some() || !run.roster().players.contains_key(hero)
    });
    for hero in expired.map(|(&hero, _)| hero).collect::<Vec<_>>() {
        deny(conns, hero);
    }
}

/// The record of the hero's last player is copied too. `shared_with` limits that to the runs of one friend,
/// so that no one can learn of a stranger's games by vouching for an accomplice.
fn grant(
    run: &mut LiveRun,
    conns: &mut Connections,
    mut request: JoinRequest,
    hero: Id,
    shared_with: Option<SecretHash>,
    now: Instant,
) {
    let (player, last_player) = (request.player(), run.roster().players.get(&hero).copied());
    if let Some(last_player) = last_player
        && run.roster().hero_of(player).is_none()
        && run.apply(conns, &Entry::TransferHero(hero, player), now).is_ok()
    {
        let (from, to, shared_with) =
            (last_player.to_hex(), player.to_hex(), shared_with.map(SecretHash::to_hex));
        conns.record_copies.push_back(RecordCopy { from, to, shared_with });
        request.top_rung = request.top_rung.max(run.roster().top_rungs.get(&hero).copied().unwrap_or(0));
        welcome::player(run, conns, request, hero, now);
    } else {
        reject(conns, &request, NOT_GRANTED);
    }
}

fn reject(conns: &mut Connections, request: &JoinRequest, why: &str) {
    conns.close(request.conn, Failure::new(ErrorCode::NameTaken, why));
}

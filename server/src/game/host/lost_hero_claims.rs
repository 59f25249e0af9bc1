//! Lets a player who lost their token reclaim their hero, if someone who has played beside that hero agrees.

use std::time::{Duration, Instant};

use protocol::{Claim, ErrorCode, Failure, Id, ServerMessage};

use super::{Connections, JoinRequest, LiveRun, welcome};
use crate::save::journal_entry::Entry;

const CLAIM_TIMEOUT: Duration = Duration::from_secs(60);
const NOT_GRANTED: &str = "The party did not hand that hero over.";

pub(super) fn open(run: &mut LiveRun, conns: &mut Connections, request: JoinRequest, hero: Id, now: Instant) {
    let able_to_vouch =
        conns.players.values().filter(|it| !it.is_companion && run.roster().have_met(it.hero, hero));
    let able_to_vouch: Vec<_> = able_to_vouch.map(|player| player.conn).collect();
    if conns.human_of(hero).is_some() || conns.claims.contains_key(&hero) {
        reject(conns, &request, "That hero is being played, or asked for, by someone else.");
    } else if request.is_server_owner {
        grant(run, conns, request, hero, now);
    } else if able_to_vouch.is_empty() {
        let why =
            "No one who has played beside that hero is here to vouch for you. Ask again when a friend is.";
        reject(conns, &request, why);
    } else {
        conns.claims.insert(hero, (request, now + CLAIM_TIMEOUT));
        for conn in able_to_vouch {
            conns.outbox.send(conn, ServerMessage::Claim(Claim::new(hero, true)));
        }
    }
}

pub(super) fn resolve(run: &mut LiveRun, conns: &mut Connections, hero: Id, vouched: bool, now: Instant) {
    match conns.take_claim(hero) {
        Some(request) if vouched => grant(run, conns, request, hero, now),
        Some(request) => reject(conns, &request, NOT_GRANTED),
        None => {}
    }
}

pub(super) fn expire(run: &mut LiveRun, conns: &mut Connections, now: Instant) {
    let expired = conns.claims.iter().filter(|&(hero, &(_, expires_at))| {
        expires_at <= now || conns.human_of(*hero).is_some() || !run.roster().players.contains_key(hero)
    });
    for hero in expired.map(|(&hero, _)| hero).collect::<Vec<_>>() {
        resolve(run, conns, hero, false, now);
    }
}

fn grant(run: &mut LiveRun, conns: &mut Connections, request: JoinRequest, hero: Id, now: Instant) {
    let player = request.player();
    if run.roster().hero_of(player).is_none()
        && run.apply(conns, &Entry::TransferHero(hero, player), now).is_ok()
    {
        welcome::player(run, conns, request, hero, now);
    } else {
        reject(conns, &request, NOT_GRANTED);
    }
}

fn reject(conns: &mut Connections, request: &JoinRequest, why: &str) {
    conns.close(request.conn, Failure::new(ErrorCode::NameTaken, why));
}

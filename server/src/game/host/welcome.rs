use std::time::Instant;

use engine::Input;
use protocol::{Claim, ErrorCode, Failure, Hero, HeroState, Id, ServerMessage, Welcome};

use super::spectator_message_filter::Spectator;
use super::{ConnectionId, Connections, JoinRequest, LiveRun, Outgoing, Player, companions};
use crate::save::journal_entry::Entry;

pub(super) fn player(
    run: &mut LiveRun,
    conns: &mut Connections,
    request: JoinRequest,
    hero: Id,
    now: Instant,
) {
    let (is_companion, stay_away) = (request.companion_for.is_some(), request.hello.stay_away);
    if let Some(older) = conns.find_player(|it| it.hero == hero && it.is_companion == is_companion) {
        conns.close(older, displaced());
    }
    if !is_companion {
        record_meetings(run, conns, hero, now);
        let top_rung = request.top_rung.min(conns.settings.content.top_rung());
        if run.roster().top_rungs.get(&hero).copied().unwrap_or(0) != top_rung {
            run.apply(conns, &Entry::TopRung(hero, top_rung), now).ok();
        }
    }
    if !is_companion && !stay_away {
        companions::end_stand_in(run, conns, hero, now);
    }
    let Hero { state, last_seq, .. } = run.view().hero(hero).cloned().unwrap_or_default();
    if state == HeroState::Away && !stay_away {
        run.apply(conns, &Entry::Play(Input::Resume { hero }), now).ok();
    }
    let conn = request.conn;
    conns.players.insert(conn, Player::new(&request, hero, last_seq, conns));
    send_welcome(run, conns, request, hero);
    if !is_companion {
        send_open_requests(run, conns, conn, hero);
    }
}

/// Tells a player who has just connected about the open requests to join, or to take over a hero.
fn send_open_requests(run: &LiveRun, conns: &mut Connections, conn: ConnectionId, hero: Id) {
    for (request, _) in conns.applicants.values() {
        conns.outbox.send(conn, request.applicant_message(true));
    }
    for &claimed in conns.claims.keys().filter(|&&it| it != hero && run.roster().have_met(hero, it)) {
        conns.outbox.send(conn, ServerMessage::Claim(Claim::new(claimed, true)));
    }
}

pub(super) fn spectator(run: &LiveRun, conns: &mut Connections, request: JoinRequest) {
    let spectator = Spectator::new(request.conn, request.hello.name.clone(), &conns.outbox);
    conns.spectators.insert(request.conn, spectator);
    send_welcome(run, conns, request, Id::default());
}

pub(super) fn displaced() -> Failure {
    Failure::new(ErrorCode::Displaced, "Your hero is now played from another connection.")
}

/// Records that this hero's player has met all connected players. If a player later loses their token, only
/// someone who has met them may confirm who they are.
fn record_meetings(run: &mut LiveRun, conns: &mut Connections, hero: Id, now: Instant) {
    let strangers = run.roster().players.keys().copied().filter(|&other| !run.roster().have_met(hero, other));
    let met: Vec<_> = strangers.filter(|&other| conns.human_of(other).is_some()).collect();
    if !met.is_empty() {
        run.apply(conns, &Entry::Met(hero, met, true), now).ok();
    }
}

fn send_welcome(run: &LiveRun, conns: &mut Connections, request: JoinRequest, hero: Id) {
    let (JoinRequest { conn, hello, token, .. }, endpoints) = (request, &conns.settings.endpoints);
    let mut welcome = Welcome::new(hello.game, run.id().to_string(), hero, token);
    (welcome.public_url, welcome.ssh_port) = (endpoints.public_url.clone(), endpoints.ssh_port);
    // Ignore an invite code made only of dots, because URLs drop the path segments `.` and `..`.
    let code = hello.invite.filter(|code| run.roster().accepts_code(code) && code.contains(|c| c != '.'));
    welcome.invite = Some(code.or_else(|| run.roster().spare_code()).unwrap_or_default());
    welcome.accepts =
        ["intend", "hurry", "record", "quick_slots", "admit", "personal_link"].map(String::from).into();
    welcome.recent_chat = conns.recent_chat.for_hero(hero);
    welcome.quick_slots = run.roster().quick_slots.get(&hero).cloned().unwrap_or_default();
    conns.outbox.send_state(conn, ServerMessage::Welcome(welcome));
    conns.outbox.send_state(conn, Outgoing::Frame(run.recorder.snapshot()));
    if !conns.intentions.heroes.is_empty() {
        conns.outbox.send_state(conn, ServerMessage::Intentions(conns.intentions.clone()));
    }
    let tunnel = endpoints.tunnel.borrow().clone();
    if tunnel.url.is_some() {
        conns.outbox.send_state(conn, ServerMessage::Tunnel(tunnel));
    }
    conns.last_table = None;
}

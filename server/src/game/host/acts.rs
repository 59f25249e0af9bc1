//! Runs a player's act, refuses it, or holds it until the hero is ready, like a premove in chess.

use std::time::Instant;

use engine::{ActionRequest, Input, Refusal};
use protocol::{Act, Action, Held, HeroState, Id, Intend, Ranking, RefusalCode, ServerMessage};

use super::{ConnectionId, Connections, LiveRun, Timers, companions, intentions};
use crate::save::journal_entry::Entry;

pub(super) struct ActRunner<'a> {
    pub run: &'a mut LiveRun,
    pub timers: &'a mut Timers,
    pub conns: &'a mut Connections,
    pub now: Instant,
}

impl ActRunner<'_> {
    pub(super) fn submit(&mut self, conn: ConnectionId, hero: Id, is_companion: bool, act: Act) {
        if let Err((code, why)) = companions::check_act(self.run, hero, is_companion, &act.action) {
            return self.conns.outbox.refuse_act(conn, act.seq, code, why);
        }
        if matches!(act.action, Action::SetLength { .. }) && self.run.state.score.ranking == Ranking::Daily {
            let why = "Each length has a daily run of its own, so this one keeps its length.";
            return self.conns.outbox.refuse_act(conn, act.seq, RefusalCode::BadAction, why);
        }
        if matches!(act.action, Action::SetChallenge { challenge } if challenge > self.run.roster().top_rung())
        {
            let why = "No one in the party has opened that rung. A win opens the next.";
            return self.conns.outbox.refuse_act(conn, act.seq, RefusalCode::BadAction, why);
        }
        self.conns.players.entry(conn).and_modify(|player| intentions::handle_act(player, &act.action));
        let order = self.run.state.game.request(hero, act.seq, act.seen, act.action);
        match self.execute(conn, &order) {
            Ok(()) => {}
            // Do not queue a bot's early act, since that would start the other players' turn timers.
            Err(Refusal::NotReady) if is_companion => {
                let why = "A companion holds nothing.";
                self.conns.outbox.refuse_act(conn, order.seq, RefusalCode::Stale, why);
            }
            Err(Refusal::NotReady) => {
                refuse_held_as_replaced(self.conns, conn);
                let held = Held::new(order.seq, self.run.state.game.waiting_for(hero));
                self.conns.outbox.send_state(conn, ServerMessage::Held(held));
                self.conns.players.entry(conn).and_modify(|player| player.held = Some(order));
            }
            // The wait is refused and not held, since a held wait would cost the hero a round once lifted.
            Err(Refusal::Down) if order.action == Action::Wait && !is_companion => {
                if self.timers.hurries.start(self.run.view(), hero) {
                    let why = "You are down, so you hurry your friends. Any who stay silent will step away.";
                    self.conns.outbox.refuse_act(conn, order.seq, RefusalCode::Down, why);
                } else {
                    self.conns.outbox.refuse_by_rules(conn, order.seq, &Refusal::Down);
                }
            }
            Err(refusal) => {
                self.timers.extend_patience(hero, self.now);
                self.conns.outbox.refuse_by_rules(conn, order.seq, &refusal);
            }
        }
    }

    pub(super) fn retry_held(&mut self) {
        let holders = |conns: &Connections| Vec::from_iter(conns.players_holding_acts().map(|it| it.conn));
        while holders(self.conns).into_iter().any(|conn| self.retry(conn)) {}
    }

    /// Tries again to run the act that is waiting for its hero's turn. Returns false if it must wait longer.
    fn retry(&mut self, conn: ConnectionId) -> bool {
        let Some(order) = take_held(self.conns, conn) else { return false };
        // Refuse the waiting act here if its hero is away or down, since the engine might accept it.
        let result = match self.run.view().hero(order.hero).map(|hero| hero.state) {
            Some(HeroState::Away) => Err(Refusal::Away),
            Some(HeroState::Down) => Err(Refusal::Down),
            _ => self.execute(conn, &order),
        };
        match result {
            Ok(()) => {}
            Err(Refusal::NotReady | Refusal::Paused) => {
                self.conns.players.entry(conn).and_modify(|player| player.held = Some(order));
                return false;
            }
            Err(refusal) => self.conns.outbox.refuse_by_rules(conn, order.seq, &refusal),
        }
        true
    }

    fn execute(&mut self, conn: ConnectionId, order: &ActionRequest) -> Result<(), Refusal> {
        self.conns.players.entry(conn).and_modify(|player| player.running = Some(order.seq));
        // This act replaces any queued act. Refuse the queued act first, or the client would think both ran.
        let entry = Entry::Play(Input::Act(order.clone()));
        let result =
            self.run.apply_with(self.conns, &entry, self.now, |conns| refuse_held_as_replaced(conns, conn));
        let Connections { players, outbox, .. } = self.conns;
        players.entry(conn).and_modify(|player| player.running = None);
        result?;
        players.entry(conn).and_modify(|player| player.record_applied(order.seq, outbox));
        // A free action must not reset the player's turn timer, or they could stall the game for ever.
        match order.action.takes_time() {
            true => self.timers.reset_patience(order.hero),
            false => self.timers.extend_patience(order.hero, self.now),
        }
        Ok(())
    }
}

/// Takes back the player's held act, their intention and their hurry.
pub(super) fn cancel(conns: &mut Connections, timers: &mut Timers, conn: ConnectionId) {
    if let Some(player) = conns.players.get_mut(&conn) {
        player.intend = Intend::default();
        timers.hurries.cancel(player.hero);
    }
    if let Some(order) = take_held(conns, conn) {
        conns.outbox.refuse_act(conn, order.seq, RefusalCode::Cancelled, "You took that back.");
    }
}

fn refuse_held_as_replaced(conns: &mut Connections, conn: ConnectionId) {
    if let Some(order) = take_held(conns, conn) {
        conns.outbox.refuse_act(conn, order.seq, RefusalCode::Replaced, "You chose something else.");
    }
}

fn take_held(conns: &mut Connections, conn: ConnectionId) -> Option<ActionRequest> {
    conns.players.get_mut(&conn)?.held.take()
}

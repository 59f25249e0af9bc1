//! The reference game: every stored input, applied in order with no checkpoint, crash or reload. Every
//! message from the host is checked against it.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine::{Content, Game, Input, TurnOrderChecker};
use protocol::{Act, Action, ErrorCode, Id, RefusalCode, ServerMessage, Snapshot, Status, View};
use server::host::ConnectionId;
use server::store::{MemoryStore, RunId, Store};

use super::coverage::{Case, Coverage};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Pending,
    Stored,
    Refused,
}

pub(super) struct Oracle {
    pub run: RunId,
    content: Arc<Content>,
    checker: TurnOrderChecker,
    /// The view at each revision.
    history: Vec<Snapshot>,
    pub view: View,
    /// Each act and its outcome, keyed by the connection that sent it and its sequence number there.
    acts: BTreeMap<(ConnectionId, u64), (Action, Outcome)>,
    heroes: BTreeMap<ConnectionId, Id>,
    /// Each hero's latest connection. Only acts from that connection may be stored.
    current_conns: BTreeMap<Id, ConnectionId>,
    /// The heroes that the party is waiting for with a countdown, according to the latest `Table` message.
    awaited: Vec<Id>,
}

impl Oracle {
    pub(super) fn new(content: &Arc<Content>, game: Game) -> Self {
        Self {
            run: RunId("run".into()),
            content: content.clone(),
            history: vec![game.view().snapshot()],
            view: game.view(),
            checker: TurnOrderChecker::new(game),
            acts: BTreeMap::new(),
            heroes: BTreeMap::new(),
            current_conns: BTreeMap::new(),
            awaited: Vec::new(),
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.view.status != Status::Playing
    }

    pub(super) fn record_act(&mut self, conn: ConnectionId, act: &Act) {
        let earlier = self.acts.insert((conn, act.seq), (act.action.clone(), Outcome::Pending));
        assert_eq!(earlier, None, "act {} was sent twice", act.seq);
    }

    pub(super) fn apply_stored(&mut self, input: &Input, coverage: &mut Coverage) {
        if let Input::Act(order) = input {
            let sent = self.acts.get_mut(&(self.current_conns[&order.hero], order.seq));
            let (action, outcome) =
                sent.unwrap_or_else(|| panic!("{order:?} is not from its hero's connection"));
            assert_eq!(
                (&*action, *outcome),
                (&order.action, Outcome::Pending),
                "{order:?} must not be stored"
            );
            assert!(
                order.seq > self.view.hero(order.hero).unwrap().last_seq,
                "{order:?} was stored out of order"
            );
            *outcome = Outcome::Stored;
        }
        self.checker.step(input).unwrap_or_else(|refusal| panic!("{input:?} was stored, but: {refusal}"));
        if let Some(violation) = self.checker.violations().first() {
            panic!("{violation}");
        }
        self.view = self.checker.game().view();
        self.history.push(self.view.snapshot());
        match self.view.status {
            Status::Victory => coverage.record(Case::Victory),
            Status::Defeat => coverage.record(Case::Defeat),
            _ => {}
        }
    }

    /// Checks that the host tells clients only what is already stored.
    pub(super) fn check_outgoing(
        &mut self,
        conn: ConnectionId,
        message: &ServerMessage,
        coverage: &mut Coverage,
    ) {
        let stored = match message {
            ServerMessage::Welcome(welcome) => {
                self.heroes.insert(conn, welcome.you);
                self.current_conns.insert(welcome.you, conn);
                self.history.iter().rev().any(|view| view.entities.iter().any(|it| it.id() == welcome.you))
            }
            ServerMessage::Snapshot(snapshot) => snapshot.rev <= self.view.rev,
            ServerMessage::Diff(diff) => diff.rev <= self.view.rev,
            ServerMessage::Refused(refused) => {
                let (_, outcome) = self.acts.get_mut(&(conn, refused.seq)).unwrap();
                assert_eq!(*outcome, Outcome::Pending, "{refused:?} is untrue, or a second answer");
                assert_ne!(refused.code, RefusalCode::Duplicate, "a session reused a seq");
                *outcome = Outcome::Refused;
                refused.code != RefusalCode::Over || self.is_over()
            }
            ServerMessage::Error(failure) if failure.code == ErrorCode::Removed => {
                self.heroes.get(&conn).is_none_or(|&hero| self.view.hero(hero).is_none())
            }
            ServerMessage::Table(table) => {
                self.awaited = table.awaited.iter().map(|countdown| countdown.hero).collect();
                true
            }
            _ => true,
        };
        assert!(stored, "{message:?} was sent before the store had it");
        match message {
            ServerMessage::Held(_) => coverage.record(Case::ActHeld),
            ServerMessage::Refused(refused) => match refused.code {
                RefusalCode::Replaced => coverage.record(Case::ActReplaced),
                RefusalCode::Cancelled => coverage.record(Case::ActCancelled),
                RefusalCode::Stale => coverage.record(Case::ActStale),
                RefusalCode::Unavailable => coverage.record(Case::ActUnavailable),
                _ => {}
            },
            _ => {}
        }
    }

    /// Whether `input` removes a hero from the map while a countdown was waiting for that hero to act.
    pub(super) fn is_patience_timeout(&self, input: &Input) -> bool {
        matches!(input, Input::Leave { hero } if self.awaited.contains(hero))
    }

    pub(super) fn check_done(&self, conn: ConnectionId, seq: u64) {
        assert_eq!(
            self.acts[&(conn, seq)].1,
            Outcome::Stored,
            "act {seq} was acknowledged, and is not stored"
        );
    }

    pub(super) fn check_all_answered(&self, conn: ConnectionId) {
        for ((_, seq), (action, outcome)) in self.acts.range((conn, 0)..=(conn, u64::MAX)) {
            assert_ne!(*outcome, Outcome::Pending, "act {seq}, {action:?}, was never answered");
        }
    }

    pub(super) fn check_view(&self, view: &View) {
        assert_eq!(
            Some(&view.snapshot()),
            self.history.get(view.rev as usize),
            "a view differs from the oracle's"
        );
    }

    /// Promise T7 of `docs/time.md`: the stored game equals the reference game, bit for bit.
    pub(super) fn check_save(&self, store: &MemoryStore) {
        let mut audit = server::decode_save(&self.content, &store.saved(&self.run).unwrap()).unwrap();
        audit.inputs.iter().for_each(|input| _ = audit.game.step(input).unwrap());
        assert!(audit.game.save() == self.checker.game().save(), "T7: the stored game is another game");
    }

    /// Asserts that the stored replay has every revision once, in order. Call this after the last checkpoint.
    pub(super) fn check_replay(&self, store: &mut MemoryStore) {
        let mut view: Option<View> = None;
        for message in server::read_replay(&store.replay(&self.run).unwrap()).unwrap() {
            match message {
                ServerMessage::Snapshot(snapshot) => {
                    assert_eq!(
                        snapshot.rev,
                        view.map_or(0, |view| view.rev),
                        "the replay's chunks do not meet"
                    );
                    view = Some(View::from_snapshot(&snapshot).unwrap());
                }
                ServerMessage::Diff(diff) => view.as_mut().unwrap().apply(&diff).unwrap(),
                other => panic!("{other:?} has no place in a replay"),
            }
            self.check_view(view.as_ref().unwrap());
        }
        assert_eq!(view.unwrap().rev, self.view.rev, "the replay stops short");
    }
}

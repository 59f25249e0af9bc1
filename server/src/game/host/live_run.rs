//! Every change to a run in memory goes through `LiveRun::apply`, which journals and broadcasts it.

use std::sync::Arc;
use std::time::Instant;

use engine::{Input, Refusal};
use protocol::{Hero, Intend, Role, Status, View};

use super::Connections;
use super::journal_writer::JournalWriter;
use super::lookalike_names::look_alike;
use crate::save::journal_entry::Entry;
use crate::save::journaled_run::{Run, enters_floor};
use crate::save::replay_recorder::ReplayRecorder;
use crate::save::roster::Roster;
use crate::save::run_summary;
use crate::store::{Change, Checkpoint, Commit, RunId};

pub(super) struct LiveRun {
    pub state: Run,
    pub recorder: ReplayRecorder,
    pub journal: JournalWriter,
    /// Whether the run's summary for the lobby may have changed since the last commit.
    summary_is_stale: bool,
    /// Whether the roster, the party's shared state or the run's status has changed since the host last looked.
    pub party_has_changed: bool,
}

impl LiveRun {
    pub(super) fn new(state: Run, recorder: ReplayRecorder, journal: JournalWriter) -> Self {
        Self { state, recorder, journal, summary_is_stale: true, party_has_changed: true }
    }

    pub(super) fn id(&self) -> &RunId {
        &self.journal.lease.run
    }

    pub(super) fn roster(&self) -> &Roster {
        &self.state.roster
    }

    pub(super) fn view(&self) -> &View {
        self.recorder.view()
    }

    pub(super) fn is_over(&self) -> bool {
        self.view().status != Status::Playing
    }

    pub(super) fn hero_named(&self, name: &str) -> Option<&Hero> {
        let exact = self.view().heroes().find(|hero| *hero.name == *name);
        exact.or_else(|| self.view().heroes().find(|hero| look_alike(&hero.name, name)))
    }

    pub(super) fn apply(
        &mut self,
        conns: &mut Connections,
        entry: &Entry,
        now: Instant,
    ) -> Result<(), Refusal> {
        self.apply_with(conns, entry, now, |_| {})
    }

    /// Applies a journal entry. On success, calls `before_broadcast` just before clients are sent the change.
    pub(super) fn apply_with(
        &mut self,
        conns: &mut Connections,
        entry: &Entry,
        now: Instant,
        before_broadcast: impl FnOnce(&mut Connections),
    ) -> Result<(), Refusal> {
        if self.is_over() {
            return Err(Refusal::Over);
        }
        let events = self.state.apply(entry)?;
        self.journal.append(self.state.journal_row(entry), &mut conns.outbox, now);
        // A hero's act may change the summary only on a safe floor (a hearth). Other entries always may.
        let is_act = matches!(entry, Entry::Play(Input::Act(_)));
        self.summary_is_stale |= !is_act || self.view().party.role == Role::Hearth;
        self.party_has_changed |= !is_act;
        before_broadcast(conns);
        if let Some(events) = events {
            let new_floor = enters_floor(&events);
            let step = self.recorder.record_step(&self.state, events);
            conns.broadcast_state(&step.frame);
            self.party_has_changed |= step.changed_party;
            if self.is_over() || new_floor {
                self.journal.checkpoint_requested = true;
                conns.players.values_mut().for_each(|player| player.intend = Intend::default());
            }
        }
        Ok(())
    }

    pub(super) fn next_commit(&mut self, name: &Arc<str>, now: Instant) -> Option<Commit> {
        let mut commit = self.journal.next_commit(name, self.state.position, now, || Checkpoint {
            snapshot: self.state.snapshot(),
            status: self.recorder.view().status,
            replay_chunk: self.recorder.take_chunk(),
        })?;
        if std::mem::take(&mut self.summary_is_stale) || !matches!(commit.change, Change::Append(_)) {
            commit.card = Some(Box::new(run_summary::build(self.id(), name, &self.state, self.view())));
        }
        Some(commit)
    }
}

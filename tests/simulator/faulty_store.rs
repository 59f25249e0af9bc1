//! A real `MemoryStore`, reached in every way that can go wrong.

use std::time::Instant;

use engine::Input;
use server::store::{Change, MemoryStore, Reply, Request, StoreError};

use super::coverage::{Sight, Tally};
use super::event_queue::{Agenda, Event};
use super::oracle::Ledger;
use super::rng::Dice;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Honesty {
    Honest,
    /// To its clients, a host on such a store is one that tells before it commits.
    SaysYesBeforeWriting,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Sound,
    Full,
    FailedButLanded,
    FailedAndLost,
    Unanswered,
    /// Served after the host has given up on it.
    Late,
    Never,
}

pub(super) struct Errand {
    pub number: u64,
    pub request: Request,
    /// What a commit adds to the game.
    pub inputs: Vec<Input>,
}

pub(super) struct Disk {
    pub store: MemoryStore,
    pub full_until: Instant,
    pub faults_per_thousand: u32,
    /// Whether the latest request went wrong, which alone excuses a reload.
    pub at_fault: bool,
    honesty: Honesty,
    slowest_ms: u32,
}

impl Disk {
    pub(super) fn new(honesty: Honesty, now: Instant, dice: &mut Dice) -> Self {
        Self {
            store: MemoryStore::default(),
            full_until: now,
            faults_per_thousand: dice.pick([0, 20, 50, 120]).unwrap(),
            at_fault: false,
            honesty,
            slowest_ms: dice.pick([6, 30, 400]).unwrap(),
        }
    }

    pub(super) fn ask(&mut self, errand: Errand, agenda: &mut Agenda, dice: &mut Dice) {
        let faults = [Fate::Full, Fate::FailedButLanded, Fate::FailedAndLost];
        let silences = [Fate::Unanswered, Fate::Late, Fate::Late, Fate::Late, Fate::Never];
        let fate = if agenda.now < self.full_until && dice.percent(80) {
            Fate::Full
        } else if dice.roll(0..1000) < self.faults_per_thousand {
            let fates: &[Fate] = if dice.percent(65) { &faults } else { &silences };
            *dice.pick(fates).unwrap()
        } else {
            Fate::Sound
        };
        if let (Honesty::SaysYesBeforeWriting, Request::Commit(_)) = (self.honesty, &errand.request) {
            agenda.at(agenda.now, Event::FromDisk(errand.number, Reply::Committed(Ok(()))));
        }
        self.at_fault = fate != Fate::Sound;
        // Some late ones race with the reload that follows the host's ten seconds.
        let delay = match fate {
            Fate::Late if dice.percent(70) => 10_001..10_001 + self.slowest_ms / 2,
            Fate::Late => 10_000..20_000,
            _ => 1..self.slowest_ms,
        };
        agenda.after(dice.millis(delay), Event::AtDisk(Box::new(errand), fate));
    }

    pub(super) fn serve(
        &mut self,
        errand: Errand,
        fate: Fate,
        ledger: &mut Ledger,
        tally: &mut Tally,
    ) -> Option<Reply> {
        let Errand { request, inputs, .. } = errand;
        let commit = match &request {
            Request::Commit(commit) => Some(commit),
            Request::Claim(_) => None,
            Request::Release(_) => return request.execute(&mut self.store),
        };
        let is_commit = commit.is_some();
        let is_fold = commit.is_some_and(|commit| !matches!(commit.change, Change::Append(_)));
        let mut reply = None;
        if !matches!(fate, Fate::Full | Fate::FailedAndLost | Fate::Never) {
            reply = request.execute(&mut self.store);
        }
        let landed = matches!(reply, Some(Reply::Committed(Ok(()))));
        if landed {
            inputs.iter().for_each(|input| ledger.land(input, tally));
        }
        if landed && is_fold {
            tally.note(Sight::Fold);
            ledger.check_save(&self.store);
        }
        self.at_fault |= is_commit && !landed;
        let sight = match (fate, landed) {
            _ if !is_commit => None,
            (Fate::Full, _) => Some(Sight::DiskFull),
            (Fate::FailedAndLost, _) => Some(Sight::FailedAndLost),
            (Fate::Never, _) => Some(Sight::NeverServed),
            (Fate::FailedButLanded, true) => Some(Sight::FailedButLanded),
            (Fate::Unanswered, true) => Some(Sight::LandedUnanswered),
            (Fate::Late, true) => Some(Sight::LandedLate),
            (Fate::Late, false) => Some(Sight::FencedOff),
            _ => None,
        };
        sight.into_iter().for_each(|sight| tally.note(sight));
        let error = match fate {
            Fate::Sound | Fate::Late => return reply,
            Fate::Unanswered | Fate::Never => return None,
            Fate::Full => StoreError::Full,
            Fate::FailedButLanded | Fate::FailedAndLost => StoreError::Failed("the disk stumbled".into()),
        };
        Some(if is_commit { Reply::Committed(Err(error)) } else { Reply::Claimed(Err(error)) })
    }
}

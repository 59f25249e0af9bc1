//! A game while it is in memory.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use engine::{Input, Refusal};
use protocol::{
    Chat, ClientMessage, ErrorCode, Failure, HeroState, Id, Ping, Role, ServerMessage, Status, Table, limits,
    text,
};

use super::connections::{ConnectionId, Links, Player};
use super::journal::Journal;
use super::outbox::Outgoing;
use super::timers::Clocks;
use crate::save::card::build_card;
use crate::save::journal::Entry;
use crate::save::recovery::Recovered;
use crate::save::replay::ReplayRecorder;
use crate::save::roster::Patience;
use crate::save::run::Run;
use crate::save::run::enters_floor;
use crate::store::{Change, Checkpoint, Commit, Lease, SavedRun};
use crate::{GameSettings, PublicEndpoints};

/// A game that no one is connected to leaves memory after this long.
const IDLE: Duration = Duration::from_secs(60);

pub(super) struct Session {
    pub run: Run,
    pub recorder: ReplayRecorder,
    pub journal: Journal,
    pub clocks: Clocks,
    pub endpoints: PublicEndpoints,
    /// For each hero that needs a companion, the earliest that another may be summoned.
    pub summoned: BTreeMap<Id, Instant>,
    /// What everyone was last told, and when.
    table: (Table, Instant),
    empty_since: Option<Instant>,
    /// Whether the run's card may have changed since it last went to the store.
    card_is_stale: bool,
}

impl Session {
    pub(super) fn founded(run: Run, lease: Lease, rules: &GameSettings, now: Instant) -> Self {
        let recorder = ReplayRecorder::new(&run);
        Self::new(run, recorder, Journal::founded(lease, now), rules, now)
    }

    pub(super) fn resumed(
        saved: &SavedRun,
        recovered: Recovered,
        rules: &GameSettings,
        now: Instant,
    ) -> Self {
        let mut journal = Journal::resumed(saved.lease.clone(), saved.journal.len(), now);
        if recovered.diverged > 0 {
            journal.want_fold();
        }
        Self::new(recovered.run, recovered.recorder, journal, rules, now)
    }

    fn new(run: Run, recorder: ReplayRecorder, journal: Journal, rules: &GameSettings, now: Instant) -> Self {
        let clocks = Clocks::new(run.roster.patience.map_or(rules.patience, Patience::duration));
        Self {
            run,
            recorder,
            journal,
            clocks,
            endpoints: rules.endpoints.clone(),
            summoned: BTreeMap::new(),
            table: (Table::default(), now),
            empty_since: None,
            card_is_stale: true,
        }
    }

    pub(super) fn obey(
        &mut self,
        links: &mut Links,
        link: ConnectionId,
        message: ClientMessage,
        now: Instant,
    ) {
        let Some(&Player { hero, is_companion, .. }) = links.players.get(&link) else {
            return self.hear_spectator(links, link, message);
        };
        let comings_and_goings =
            matches!(message, ClientMessage::Leave | ClientMessage::Resume | ClientMessage::Regroup);
        if comings_and_goings && !is_companion && self.take_back(links, hero, now) {
            let away = self.recorder.view().hero(hero).is_some_and(|hero| hero.state == HeroState::Away);
            if away == (message == ClientMessage::Leave) {
                return;
            }
        }
        let entry = match message {
            ClientMessage::Act(act) => return self.act(links, link, hero, act, now),
            ClientMessage::Cancel => return self.cancel(links, link),
            ClientMessage::Chat { text } => return self.chat(links, link, hero, &text, now),
            ClientMessage::Ping { at } if self.recorder.view().size().contains(at) => {
                self.clocks.stretch(hero, now);
                return links.say_to_all(ServerMessage::Ping(Ping::new(hero, at)));
            }
            ClientMessage::Ping { .. } => {
                return links.complain(link, ErrorCode::BadMessage, "That cell is not on this floor.");
            }
            ClientMessage::Sync => return links.tell(link, Outgoing::Frame(self.recorder.snapshot())),
            ClientMessage::Alive => return self.clocks.stretch(hero, now),
            ClientMessage::Resume => Entry::Play(Input::Resume { hero }),
            _ if is_companion => {
                return links.complain(link, ErrorCode::NotAllowed, "That is for people to decide.");
            }
            ClientMessage::AddCompanion { class } => match self.recruit(hero, class.as_deref()) {
                Ok(entry) => entry,
                Err(why) => return links.complain(link, ErrorCode::NotAllowed, why),
            },
            ClientMessage::DismissCompanion { hero } if self.run.roster.companions.contains(&hero) => {
                Entry::Play(Input::Remove { hero })
            }
            ClientMessage::DismissCompanion { hero } => return self.dismiss_stand_in(links, link, hero, now),
            ClientMessage::StandIn => {
                self.cancel(links, link);
                Entry::Lend(hero, true)
            }
            ClientMessage::Patience { ms } => return self.set_patience(links, link, Patience { ms }, now),
            ClientMessage::Vouch { hero: claimed, .. } if !self.run.roster.have_met(hero, claimed) => {
                let why = "Only someone who has played beside that hero can answer.";
                return links.complain(link, ErrorCode::NotAllowed, why);
            }
            ClientMessage::Vouch { hero, yes } => return self.vouch(links, hero, yes, now),
            ClientMessage::Leave => Entry::Play(Input::Leave { hero }),
            ClientMessage::Regroup => Entry::Play(Input::Regroup { hero }),
            ClientMessage::Pause => Entry::Play(Input::Pause { by: hero }),
            ClientMessage::Unpause => Entry::Play(Input::Unpause { by: hero }),
            ClientMessage::Remove { .. } | ClientMessage::Lock { .. }
                if self.run.roster.owner != Some(hero) =>
            {
                return links.complain(
                    link,
                    ErrorCode::NotAllowed,
                    "Only whoever made the game can do that.",
                );
            }
            ClientMessage::Remove { hero: removed } if removed == hero => {
                return links.complain(link, ErrorCode::NotAllowed, "You cannot remove yourself.");
            }
            ClientMessage::Remove { hero } => Entry::Play(Input::Remove { hero }),
            ClientMessage::Lock { locked } => Entry::Lock(locked),
            _ => {
                return links.complain(
                    link,
                    ErrorCode::BadMessage,
                    "This connection has said hello already.",
                );
            }
        };
        if let Err(refusal) = self.record(links, &entry, now) {
            links.tell(link, ServerMessage::Error(Failure::new(ErrorCode::NotAllowed, refusal.to_string())));
        }
    }

    fn set_patience(&mut self, links: &mut Links, link: ConnectionId, patience: Patience, now: Instant) {
        if patience.ms.is_some_and(|ms| !limits::PATIENCE_MS.contains(&ms)) {
            let (least, most) = limits::PATIENCE_MS.into_inner();
            let why = format!("Patience is from {least} to {most} ms. Leave `ms` out to wait for ever.");
            return links.complain(link, ErrorCode::BadMessage, why);
        }
        match self.record(links, &Entry::Patience(patience), now) {
            Ok(()) => self.clocks.set_patience(patience.duration()),
            Err(refusal) => links.complain(link, ErrorCode::NotAllowed, refusal.to_string()),
        }
    }

    fn chat(&mut self, links: &mut Links, link: ConnectionId, hero: Id, said: &str, now: Instant) {
        match line_of_chat(self.recorder.view().hero(hero).map_or("", |hero| &hero.name), said) {
            Ok(chat) => {
                self.clocks.stretch(hero, now);
                links.say_to_all(ServerMessage::Chat(chat));
            }
            Err(why) => links.complain(link, ErrorCode::BadMessage, why),
        }
    }

    pub(super) fn record(&mut self, links: &mut Links, entry: &Entry, now: Instant) -> Result<(), Refusal> {
        self.record_then(links, entry, now, |_| {})
    }

    /// The one way in which a game changes: apply, write to the journal, tell everyone.
    /// `first` posts whatever must be heard before the change.
    pub(super) fn record_then(
        &mut self,
        links: &mut Links,
        entry: &Entry,
        now: Instant,
        first: impl FnOnce(&mut Links),
    ) -> Result<(), Refusal> {
        if self.is_over() {
            return Err(Refusal::Over);
        }
        let events = self.run.apply(entry)?;
        self.journal.write(self.run.journal_row(entry), &mut links.outbox, now);
        // At the hearth, an act can change a class or the difficulty.
        self.card_is_stale |=
            !matches!(entry, Entry::Play(Input::Act(_))) || self.recorder.view().party.role == Role::Hearth;
        first(links);
        if let Some(events) = events {
            let new_floor = enters_floor(&events);
            links.tell_all(&self.recorder.record_step(&self.run, events));
            if self.is_over() || new_floor {
                self.journal.want_fold();
            }
        }
        Ok(())
    }

    /// Does whatever has become due, by a change in the game or by the clock.
    pub(super) fn review(&mut self, links: &mut Links, now: Instant) {
        self.review_seats(links, now);
        loop {
            self.release_held(links, now);
            let in_good_hands = self.run.roster.played_by_companions();
            let is_lost = |hero| links.link_of(hero).is_none() && !in_good_hands.contains(&hero);
            self.clocks.wind(self.recorder.view(), is_lost, &self.awaited(links), now);
            let Some(input) = self.clocks.ring(now) else { break };
            if self.record(links, &Entry::Play(input), now).is_err() {
                break;
            }
        }
        if self.table_at(links, self.table.1) != self.table.0 {
            self.table = (self.table_at(links, now), now);
            links.tell_all(&ServerMessage::Table(self.table.0.clone()).encode().into());
        }
        self.empty_since = links.is_empty().then(|| self.empty_since.unwrap_or(now));
    }

    /// Sends off anyone whose hero has been removed.
    fn review_seats(&mut self, links: &mut Links, now: Instant) {
        let unseated = |(&link, player): (&ConnectionId, &Player)| {
            (!player.is_companion && !self.run.roster.seats.contains_key(&player.hero)).then_some(link)
        };
        while let Some(link) = links.players.iter().find_map(unseated) {
            links.dismiss_removed(link);
        }
        self.review_claims(links, now);
        self.review_gallery(links);
    }

    /// Makes the next review send the table, changed or not.
    pub(super) fn forget_table(&mut self) {
        self.table.0 = Table::default();
    }

    fn table_at(&self, links: &Links, when: Instant) -> Table {
        let mut table = Table::default();
        table.owner = self.run.roster.owner;
        table.locked = self.run.roster.locked;
        table.spectators = links.spectators.len() as u32;
        table.ranking = self.run.score.ranking;
        table.offline =
            self.run.roster.seats.keys().copied().filter(|&hero| links.link_of(hero).is_none()).collect();
        table.companions = self.run.roster.played_by_companions().into_iter().collect();
        table.lent = self.run.roster.lent.iter().copied().collect();
        table.holding =
            links.players.values().filter(|player| player.held.is_some()).map(|p| p.hero).collect();
        self.clocks.show(&mut table, when);
        table
    }

    pub(super) fn next_commit(&mut self, name: &Arc<str>, leaving: bool, now: Instant) -> Option<Commit> {
        if leaving {
            self.journal.want_fold();
        }
        let (run, recorder) = (&self.run, &mut self.recorder);
        let fold = || Checkpoint {
            snapshot: run.snapshot(),
            status: recorder.view().status,
            replay_chunk: recorder.take_chunk(),
        };
        let mut commit = self.journal.next_commit(name, run.position, now, fold)?;
        if std::mem::take(&mut self.card_is_stale) || !matches!(commit.change, Change::Append(_)) {
            commit.card = Some(Box::new(build_card(&commit.lease.run, name, run, self.recorder.view())));
        }
        Some(commit)
    }

    pub(super) fn deadline(&self, links: &Links) -> Option<Instant> {
        let idle = self.empty_since.filter(|_| self.journal.is_settled()).map(|since| since + IDLE);
        let claims = links.claimants.values().map(|claimant| claimant.until);
        let own = [self.clocks.deadline(), self.journal.quiet_at(), idle, self.next_summons(links)];
        own.into_iter().flatten().chain(claims).min()
    }

    pub(super) fn is_over(&self) -> bool {
        self.recorder.view().status != Status::Playing
    }

    pub(super) fn is_abandoned(&self, links: &Links, now: Instant) -> bool {
        let never_played = self.run.position == 0;
        links.is_empty()
            && (self.is_over() || never_played || self.empty_since.is_some_and(|at| at + IDLE <= now))
    }
}

pub(super) fn line_of_chat(from: &str, said: &str) -> Result<Chat, String> {
    let text = text::printable(said);
    if text.trim().is_empty() || text.chars().count() > limits::CHAT_CHARS {
        return Err(format!("A chat message has from 1 to {} characters.", limits::CHAT_CHARS));
    }
    Ok(Chat::new(from, text))
}

//! A game's connections. They outlive the game in memory, which is dropped when a commit fails.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use engine::{Order, Refusal};
use protocol::{ClientMessage, ErrorCode, Failure, Id, RefusalCode, Refused, ServerMessage, View};

use super::JoinRequest;
use super::outbox::{Frame, Outbox, Outgoing, Standing};
use super::spectators::Spectator;
use crate::limits::rate::{Meter, Rate};

/// Above this, a `seq` may only rise in small steps, so that no act can use up the numbers of its hero.
const FREELY_CHOSEN_SEQS: u64 = 1 << 63;
const SMALL_STEP: u64 = 1024;

/// Tells a server's connections apart. A later one has a higher id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(pub u64);

/// A connection that has a hero.
pub(super) struct Player {
    pub hero: Id,
    pub is_companion: bool,
    pub held: Option<Order>,
    /// The act that the rules are working on, so that it gets an answer even if they panic.
    pub under_way: Option<u64>,
    highest_seq: u64,
    /// The outbox's horizon when the welcome was posted.
    welcomed: u64,
    /// Acts that were done, each with the horizon of the diff that says so.
    untold: VecDeque<(u64, u64)>,
    meter: Meter,
}

/// A connection that waits for the party to vouch for it.
pub(super) struct Claimant {
    pub link: ConnectionId,
    pub visitor: JoinRequest,
    pub until: Instant,
}

pub(super) struct Links {
    pub outbox: Outbox,
    pub newcomers: BTreeMap<ConnectionId, JoinRequest>,
    /// By the hero that they ask for.
    pub claimants: BTreeMap<Id, Claimant>,
    pub players: BTreeMap<ConnectionId, Player>,
    pub spectators: BTreeMap<ConnectionId, Spectator>,
    pub refusals: Vec<RefusalCode>,
    rate: Rate,
}

impl Links {
    pub(super) fn new(actions_per_second: u32) -> Self {
        // Two seconds' worth may come at once, as they do after a stall.
        let rate = Rate { count: actions_per_second.saturating_mul(2), period: Duration::from_secs(2) };
        let (newcomers, claimants, players, spectators) = Default::default();
        Self {
            outbox: Outbox::default(),
            newcomers,
            claimants,
            players,
            spectators,
            refusals: Vec::new(),
            rate,
        }
    }

    /// Companions alone keep no game in memory.
    pub(super) fn is_empty(&self) -> bool {
        self.newcomers.is_empty()
            && self.claimants.is_empty()
            && self.spectators.is_empty()
            && !self.has_people()
    }

    pub(super) fn has_people(&self) -> bool {
        self.players.values().any(|player| !player.is_companion)
    }

    pub(super) fn add(&mut self, link: ConnectionId, visitor: JoinRequest) {
        self.newcomers.insert(link, visitor);
    }

    pub(super) fn seat(&mut self, link: ConnectionId, hero: Id, is_companion: bool, last_seq: u64) {
        let (welcomed, untold, meter) = (self.outbox.horizon(), VecDeque::new(), Meter::default());
        self.newcomers.remove(&link);
        self.players.insert(
            link,
            Player {
                hero,
                is_companion,
                held: None,
                under_way: None,
                highest_seq: last_seq,
                welcomed,
                untold,
                meter,
            },
        );
    }

    pub(super) fn forget(&mut self, link: ConnectionId) {
        self.newcomers.remove(&link);
        self.players.remove(&link);
        self.spectators.remove(&link);
        let claimed =
            self.claimants.iter().find(|(_, claimant)| claimant.link == link).map(|(&hero, _)| hero);
        claimed.map(|hero| self.close_claim(hero));
    }

    pub(super) fn close_claim(&mut self, hero: Id) -> Option<Claimant> {
        let claimant = self.claimants.remove(&hero)?;
        self.say_to_all(ServerMessage::Claim(protocol::Claim::new(hero, false)));
        Some(claimant)
    }

    /// The connection of the hero's own player.
    pub(super) fn link_of(&self, hero: Id) -> Option<ConnectionId> {
        self.find(hero, false)
    }

    pub(super) fn companion_of(&self, hero: Id) -> Option<ConnectionId> {
        self.find(hero, true)
    }

    fn find(&self, hero: Id, is_companion: bool) -> Option<ConnectionId> {
        let mut players = self.players.iter();
        players.find(|(_, it)| it.hero == hero && it.is_companion == is_companion).map(|(&link, _)| link)
    }

    /// A stand-in has used the hero's `seq`s up to here.
    pub(super) fn skip_to(&mut self, hero: Id, last_seq: u64) {
        for player in self.players.values_mut().filter(|player| player.hero == hero) {
            player.highest_seq = player.highest_seq.max(last_seq);
        }
    }

    /// Answers what is junk, too fast or a duplicate, and passes the rest on.
    pub(super) fn screen(
        &mut self,
        link: ConnectionId,
        message: Result<ClientMessage, String>,
        now: Instant,
    ) -> Option<ClientMessage> {
        const TOO_FAST: &str = "You are sending faster than this server allows.";
        let Some(player) = self.players.get_mut(&link) else {
            return self.screen_spectator(link, message, now);
        };
        let in_time = player.meter.try_charge(self.rate, now);
        match message {
            Ok(ClientMessage::Act(act)) if act.seq <= player.highest_seq => {
                self.refuse(link, act.seq, RefusalCode::Duplicate, "That seq has been used.");
            }
            Ok(ClientMessage::Act(act))
                if act.seq > FREELY_CHOSEN_SEQS && act.seq - player.highest_seq > SMALL_STEP =>
            {
                let why = "That seq is too high: it would leave no numbers for later acts.";
                self.refuse(link, act.seq, RefusalCode::BadAction, why);
            }
            Ok(ClientMessage::Act(act)) => {
                player.highest_seq = act.seq;
                if in_time {
                    return Some(ClientMessage::Act(act));
                }
                self.refuse(link, act.seq, RefusalCode::RateLimited, TOO_FAST);
            }
            Ok(message) if in_time => return Some(message),
            Ok(_) => self.complain(link, ErrorCode::RateLimited, TOO_FAST),
            Err(why) => self.complain(link, ErrorCode::BadMessage, why),
        }
        None
    }

    /// Answers a message that came while there is no game in memory. The snapshot that follows a
    /// reload answers `sync`.
    pub(super) fn decline(&mut self, link: ConnectionId, message: &ClientMessage, cause: &str) {
        match message {
            ClientMessage::Act(act) => self.refuse_unsaved(link, act.seq, cause),
            ClientMessage::Sync | ClientMessage::Alive | ClientMessage::Cancel => {}
            _ => self.complain(
                link,
                ErrorCode::Unavailable,
                format!("The server cannot save just now: {cause}."),
            ),
        }
    }

    /// Sends news of the game.
    pub(super) fn tell(&mut self, link: ConnectionId, body: impl Into<Outgoing>) {
        self.outbox.post(link, body.into(), Standing::Void);
    }

    pub(super) fn tell_all(&mut self, frame: &Frame) {
        for &link in self.players.keys().chain(self.spectators.keys()) {
            self.outbox.post(link, Outgoing::Frame(frame.clone()), Standing::Void);
        }
    }

    pub(super) fn dismiss_removed(&mut self, link: ConnectionId) {
        self.dismiss(link, Failure::new(ErrorCode::Removed, "You have been removed from this game."));
    }

    /// Sends something that holds whether or not the commits before it land.
    pub(super) fn say(&mut self, link: ConnectionId, message: ServerMessage) {
        self.outbox.post(link, message.into(), Standing::Sound);
    }

    pub(super) fn say_to_all(&mut self, message: ServerMessage) {
        let body = Outgoing::from(message);
        for &link in self.players.keys().chain(self.spectators.keys()) {
            self.outbox.post(link, body.clone(), Standing::Sound);
        }
    }

    pub(super) fn refuse(&mut self, link: ConnectionId, seq: u64, code: RefusalCode, why: impl Into<String>) {
        self.refusals.push(code);
        self.outbox.post(link, ServerMessage::Refused(Refused::new(seq, code, why)).into(), Standing::Sound);
    }

    /// Passes on a refusal by the rules.
    pub(super) fn overrule(&mut self, link: ConnectionId, seq: u64, refusal: &Refusal) {
        self.refusals.push(refusal.code());
        let refused = Refused::new(seq, refusal.code(), refusal.to_string());
        self.outbox.post(link, ServerMessage::Refused(refused).into(), Standing::Refusal(seq));
    }

    pub(super) fn complain(&mut self, link: ConnectionId, code: ErrorCode, why: impl Into<String>) {
        self.outbox.post(link, ServerMessage::Error(Failure::new(code, why)).into(), Standing::Sound);
    }

    pub(super) fn dismiss(&mut self, link: ConnectionId, farewell: Failure) {
        self.forget(link);
        // A displaced client must not come back, whatever becomes of the commit.
        let standing =
            if farewell.code == ErrorCode::Displaced { Standing::Sound } else { Standing::Dismissal };
        self.outbox.post(link, Outgoing::Farewell(Box::new(farewell)), standing);
    }

    pub(super) fn dismiss_all(&mut self, farewell: &Failure) {
        self.turn_newcomers_away(farewell);
        while let Some(&link) = self.players.keys().chain(self.spectators.keys()).next() {
            self.dismiss(link, farewell.clone());
        }
    }

    pub(super) fn turn_newcomers_away(&mut self, farewell: &Failure) {
        let claimants = self.claimants.values().map(|claimant| claimant.link);
        for link in self.newcomers.keys().copied().chain(claimants).collect::<Vec<_>>() {
            self.dismiss(link, farewell.clone());
        }
    }

    pub(super) fn send_newcomers_elsewhere(&mut self) {
        while let Some((&link, _)) = self.newcomers.first_key_value() {
            self.send_elsewhere(link);
        }
    }

    pub(super) fn send_elsewhere(&mut self, newcomer: ConnectionId) {
        self.newcomers.remove(&newcomer);
        self.outbox.post(newcomer, Outgoing::Elsewhere, Standing::Sound);
    }

    /// Notes that an act is done, though no one may hear of it yet.
    pub(super) fn did(&mut self, link: ConnectionId, seq: u64) {
        if let Some(player) = self.players.get_mut(&link) {
            player.untold.retain(|&(_, horizon)| !self.outbox.has_told(horizon));
            player.untold.push_back((seq, self.outbox.horizon()));
        }
    }

    /// The game in memory is lost. Whatever surely did not happen is refused at once; the rest must
    /// wait for the reload.
    pub(super) fn abandon_uncommitted(&mut self, surely_lost: bool, cause: &str, farewell: &Failure) {
        self.outbox.abandon_uncommitted(|seq| unsaved(seq, cause), farewell);
        self.turn_newcomers_away(farewell);
        let unwelcomed = self.spectators.iter().filter(|(_, it)| !self.outbox.has_told(it.welcomed));
        for link in unwelcomed.map(|(&link, _)| link).collect::<Vec<_>>() {
            self.dismiss(link, farewell.clone());
        }
        for link in self.players.keys().copied().collect::<Vec<_>>() {
            let Some(player) = self.players.get_mut(&link) else { continue };
            if !self.outbox.has_told(player.welcomed) {
                self.dismiss(link, farewell.clone());
                continue;
            }
            player.untold.retain(|&(_, horizon)| !self.outbox.has_told(horizon));
            let lost = if surely_lost { std::mem::take(&mut player.untold) } else { VecDeque::new() };
            let held = player.held.take().map(|order| order.seq);
            for seq in lost.into_iter().map(|(seq, _)| seq).chain(held).chain(player.under_way.take()) {
                self.refuse_unsaved(link, seq, cause);
            }
        }
    }

    /// After a reload: refuses each act that did not survive it, and shows everyone where things stand.
    pub(super) fn catch_up(&mut self, view: &View, snapshot: &Frame) {
        for link in self.players.keys().copied().collect::<Vec<_>>() {
            let Some(player) = self.players.get_mut(&link) else { continue };
            let last_seq = view.hero(player.hero).map_or(0, |hero| hero.last_seq);
            for (seq, _) in std::mem::take(&mut player.untold).into_iter().filter(|&(seq, _)| seq > last_seq)
            {
                self.refuse_unsaved(link, seq, "the game had to be loaded again");
            }
        }
        self.tell_all(snapshot);
    }

    fn refuse_unsaved(&mut self, link: ConnectionId, seq: u64, cause: &str) {
        self.refusals.push(RefusalCode::Unavailable);
        self.outbox.post(link, unsaved(seq, cause), Standing::Sound);
    }
}

fn unsaved(seq: u64, cause: &str) -> Outgoing {
    let why = format!("That was not saved, so it did not happen: {cause}.");
    ServerMessage::Refused(Refused::new(seq, RefusalCode::Unavailable, why)).into()
}

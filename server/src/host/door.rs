//! Who gets into a game, and as which hero.

use std::sync::Arc;
use std::time::{Duration, Instant};

use engine::{Game, Input, Setup};
use protocol::{
    Claim, ErrorCode, Failure, Hello, Hero, HeroState, Id, Kind, Ranking, ServerMessage, Welcome,
};

use super::links::{Claimant, LinkId, Links, Visitor};
use super::outbox::Outgoing;
use super::session::Session;
use crate::HouseRules;
use crate::run::{Entry, Roster, Run};
use crate::score::Record;
use crate::secret::Fingerprint;
use crate::store::Lease;

/// How long the party has to vouch for someone.
const CLAIM_WAIT: Duration = Duration::from_secs(60);
const RUN_IS_GONE: &str = "That run has ended.";

/// Makes the game for the first newcomer who wants it made.
pub(super) fn found(
    name: &str,
    rules: &HouseRules,
    links: &mut Links,
    now: Instant,
) -> Result<Session, Failure> {
    let no_game = |visitor: &Visitor| match visitor.hello.run {
        Some(_) => Failure::new(ErrorCode::NoGame, RUN_IS_GONE),
        None => Failure::new(ErrorCode::NoGame, format!("There is no game named {name:?} on this server.")),
    };
    while let Some((&link, visitor)) = links.newcomers.first_key_value() {
        if visitor.hello.create == Some(false) || visitor.hello.spectate || visitor.hello.run.is_some() {
            links.dismiss(link, no_game(visitor));
            continue;
        }
        let deepest = rules.content.deepest();
        if visitor.hello.start_depth.is_some_and(|depth| !(1..=deepest).contains(&depth)) {
            links.dismiss(
                link,
                Failure::new(ErrorCode::NoGame, format!("A run can start on floors 1 to {deepest}.")),
            );
            continue;
        }
        let setup = Setup {
            seed: visitor.seed.clone(),
            scenario: rules.scenario.clone(),
            difficulty: visitor.hello.difficulty.unwrap_or_default(),
            hearth: visitor.hello.hearth,
            start_depth: visitor.hello.start_depth,
        };
        let record = Record::new(ranking(&visitor.hello, rules), visitor.today);
        let invite = visitor.hello.invite.as_deref().map(Fingerprint::of);
        let run = Run::new(Game::new(rules.content.clone(), &setup), invite, record);
        return Ok(Session::founded(run, Lease { run: visitor.run.clone(), epoch: 0 }, rules, now));
    }
    Err(Failure::new(ErrorCode::NoGame, RUN_IS_GONE))
}

fn ranking(hello: &Hello, rules: &HouseRules) -> Ranking {
    if rules.scenario.is_some() || hello.seed.is_some() || hello.start_depth.is_some_and(|depth| depth > 1) {
        Ranking::Unranked
    } else if hello.daily {
        Ranking::Daily
    } else {
        Ranking::Ranked
    }
}

pub(super) fn accepts_rewind(links: &Links, roster: &Roster) -> bool {
    links
        .newcomers
        .values()
        .any(|visitor| visitor.hello.rewind && roster.hero_of(visitor.fingerprint()).is_some())
}

fn displaced() -> Failure {
    Failure::new(ErrorCode::Displaced, "Your hero is now played from another connection.")
}

impl Session {
    pub(super) fn answer_the_door(&mut self, links: &mut Links, now: Instant) {
        // Once the run is over, newcomers wait until its name is free.
        while let Some((&link, visitor)) = links.newcomers.first_key_value().filter(|_| !self.is_over()) {
            if let Err(failure) = self.admit(links, link, visitor.clone(), now) {
                links.dismiss(link, failure);
            }
        }
    }

    fn admit(
        &mut self,
        links: &mut Links,
        link: LinkId,
        visitor: Visitor,
        now: Instant,
    ) -> Result<(), Failure> {
        let (hello, token, roster) = (&visitor.hello, visitor.fingerprint(), &self.run.roster);
        if hello.run.as_deref().is_some_and(|run| *run != *self.journal.lease().run.0) {
            return Err(Failure::new(ErrorCode::NoGame, RUN_IS_GONE));
        }
        if let Some(hero) = visitor.companion_for {
            self.expect_companion(links, hero)?;
            self.welcome(links, link, visitor, hero, now);
            return Ok(());
        }
        if let Some(hero) = roster.hero_of(token).filter(|_| !hello.spectate) {
            if links.link_of(hero).is_some_and(|seated| seated > link) {
                return Err(displaced());
            }
            self.welcome(links, link, visitor, hero, now);
            return Ok(());
        }
        if roster.removed.contains(&token) {
            return Err(Failure::new(ErrorCode::BadToken, "You were removed from this game."));
        }
        if roster.invite.is_some() && roster.invite != hello.invite.as_deref().map(Fingerprint::of) {
            return Err(Failure::new(
                ErrorCode::BadPassword,
                "This game is private, and needs its invite code.",
            ));
        }
        if hello.spectate {
            return self.admit_spectator(links, link, visitor);
        }
        match self.namesake(&hello.name).map(|hero| hero.id) {
            Some(hero) if hello.claim && roster.seats.contains_key(&hero) => {
                return self.open_claim(links, link, visitor, hero, now);
            }
            Some(_) => {
                let why = format!("Someone in this game is called {} already.", hello.name);
                return Err(self.with_absent_heroes(links, ErrorCode::NameTaken, why));
            }
            None if roster.locked => {
                return Err(self.with_absent_heroes(
                    links,
                    ErrorCode::GameFull,
                    "This game is locked.".into(),
                ));
            }
            None => {}
        }
        let class = hello.class.as_deref().map(Kind::from);
        let join = Entry::Seat(Input::Join { name: Arc::from(hello.name.as_str()), class }, token);
        self.record(links, &join, now)
            .map_err(|why| self.with_absent_heroes(links, ErrorCode::GameFull, why.to_string()))?;
        let hero = self.run.roster.hero_of(token).unwrap_or_default();
        self.welcome(links, link, visitor, hero, now);
        Ok(())
    }

    fn welcome(&mut self, links: &mut Links, link: LinkId, visitor: Visitor, hero: Id, now: Instant) {
        let is_companion = visitor.companion_for.is_some();
        if let Some(older) = if is_companion { links.companion_of(hero) } else { links.link_of(hero) } {
            links.dismiss(older, displaced());
        }
        if !is_companion && !visitor.hello.stay_away {
            self.take_back(links, hero, now);
        }
        let Hero { state, last_seq, .. } = self.camera.view().hero(hero).cloned().unwrap_or_default();
        if state == HeroState::Away && !visitor.hello.stay_away {
            self.record(links, &Entry::Play(Input::Resume { hero }), now).ok();
        }
        links.seat(link, hero, is_companion, last_seq);
        self.greet(links, link, visitor, hero);
    }

    pub(super) fn greet(&mut self, links: &mut Links, link: LinkId, visitor: Visitor, you: Id) {
        let mut welcome =
            Welcome::new(visitor.hello.game, self.journal.lease().run.to_string(), you, visitor.token);
        (welcome.public_url, welcome.ssh_port) = (self.ways_in.public_url.clone(), self.ways_in.ssh_port);
        links.tell(link, ServerMessage::Welcome(welcome));
        links.tell(link, Outgoing::Frame(self.camera.snapshot()));
        self.forget_table();
    }

    /// Names that differ only in case would be mistaken for each other.
    pub(super) fn namesake(&self, name: &str) -> Option<&Hero> {
        self.camera.view().heroes().find(|hero| hero.name.to_lowercase() == name.to_lowercase())
    }

    fn with_absent_heroes(&self, links: &Links, code: ErrorCode, why: String) -> Failure {
        let mut failure = Failure::new(code, why);
        let seated = self.camera.view().heroes().filter(|hero| self.run.roster.seats.contains_key(&hero.id));
        let absent = seated.filter(|hero| links.link_of(hero.id).is_none());
        failure.absent = absent.map(|hero| hero.name.to_string()).collect();
        failure
    }

    fn open_claim(
        &self,
        links: &mut Links,
        link: LinkId,
        visitor: Visitor,
        hero: Id,
        now: Instant,
    ) -> Result<(), Failure> {
        let refusal = |why: &str| Err(Failure::new(ErrorCode::NameTaken, why));
        if links.link_of(hero).is_some() || links.claimants.contains_key(&hero) {
            return refusal("That hero is being played, or asked for, by someone else.");
        }
        if !links.has_people() {
            return refusal("No one is in the game to vouch for you. Ask again when a friend is.");
        }
        links.newcomers.remove(&link);
        links.claimants.insert(hero, Claimant { link, visitor, until: now + CLAIM_WAIT });
        links.say_to_all(ServerMessage::Claim(Claim::new(hero, true)));
        Ok(())
    }

    pub(super) fn vouch(&mut self, links: &mut Links, hero: Id, yes: bool, now: Instant) {
        let Some(Claimant { link, visitor, .. }) = links.close_claim(hero) else { return };
        let token = visitor.fingerprint();
        let unseated = self.run.roster.hero_of(token).is_none();
        if yes && unseated && self.record(links, &Entry::Reseat(hero, token), now).is_ok() {
            self.welcome(links, link, visitor, hero, now);
        } else {
            links.dismiss(link, Failure::new(ErrorCode::NameTaken, "The party did not hand that hero over."));
        }
    }

    /// A claim lapses when its time is up, or its hero is taken or gone.
    pub(super) fn review_claims(&mut self, links: &mut Links, now: Instant) {
        let lapsed = |links: &Links, hero: Id, claimant: &Claimant| {
            claimant.until <= now
                || links.link_of(hero).is_some()
                || !self.run.roster.seats.contains_key(&hero)
        };
        let heroes = links.claimants.iter().filter(|&(&hero, claimant)| lapsed(links, hero, claimant));
        for hero in heroes.map(|(&hero, _)| hero).collect::<Vec<_>>() {
            self.vouch(links, hero, false, now);
        }
    }
}

//! Who gets into a game, and as which hero.

use std::sync::Arc;
use std::time::Instant;

use engine::{Game, Input, Setup};
use protocol::{ErrorCode, Failure, Hello, Hero, HeroState, Id, Kind, Ranking, ServerMessage, Welcome};

use super::connections::{ConnectionId, Links};
use super::open_game::Session;
use super::outbox::Outgoing;
use super::{JoinRequest, lookalike_names};
use crate::GameSettings;
use crate::save::journal::Entry;
use crate::save::roster::Roster;
use crate::save::run::Run;
use crate::save::score::ScoreState;
use crate::store::Lease;

const RUN_IS_GONE: &str = "That run has ended, or is not on this server.";

/// Makes the game for the first newcomer who wants it made.
pub(super) fn found(
    name: &str,
    rules: &GameSettings,
    links: &mut Links,
    now: Instant,
) -> Result<Session, Failure> {
    let no_game = |visitor: &JoinRequest| match visitor.hello.run {
        Some(_) => Failure::new(ErrorCode::NoGame, RUN_IS_GONE),
        None => Failure::new(
            ErrorCode::NoGame,
            format!("There is no game named {name:?} on this server. Its run may have ended."),
        ),
    };
    while let Some((&link, visitor)) = links.newcomers.first_key_value() {
        if !visitor.may_create() {
            links.dismiss(link, no_game(visitor));
            continue;
        }
        let deepest = rules.content.max_depth();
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
        let record = ScoreState::new(ranking(&visitor.hello, rules), visitor.today);
        let run = Run::new(Game::new(rules.content.clone(), &setup), visitor.invite(), record);
        return Ok(Session::founded(run, Lease { run: visitor.run.clone(), epoch: 0 }, rules, now));
    }
    Err(Failure::new(ErrorCode::NoGame, RUN_IS_GONE))
}

fn ranking(hello: &Hello, rules: &GameSettings) -> Ranking {
    if rules.scenario.is_some() || hello.seed.is_some() || hello.start_depth.is_some_and(|depth| depth > 1) {
        Ranking::Unranked
    } else if hello.daily {
        Ranking::Daily
    } else {
        Ranking::Ranked
    }
}

pub(super) fn accepts_rewind(links: &Links, roster: &Roster) -> bool {
    links.newcomers.values().any(|visitor| {
        visitor.hello.rewind && (visitor.owns_the_store || roster.hero_of(visitor.fingerprint()).is_some())
    })
}

fn name_is_taken(name: &str) -> String {
    format!("Someone in this game is called {name} already.")
}

fn displaced() -> Failure {
    Failure::new(ErrorCode::Displaced, "Your hero is now played from another connection.")
}

impl Session {
    pub(super) fn answer_the_door(&mut self, links: &mut Links, now: Instant) {
        // Once the run is over, newcomers wait until its name is free.
        while let Some((&link, visitor)) = links.newcomers.first_key_value().filter(|_| !self.is_over()) {
            if !visitor.means(&self.journal.lease().run, &self.run.roster) {
                links.send_elsewhere(link);
            } else if let Err(failure) = self.admit(links, link, visitor.clone(), now) {
                links.dismiss(link, failure);
            }
        }
    }

    fn admit(
        &mut self,
        links: &mut Links,
        link: ConnectionId,
        visitor: JoinRequest,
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
        // Someone who comes back to a run, or on from the last, is not relying on their code.
        if roster.invite.is_none() && hello.invite.is_some() && hello.run.is_none() && hello.again.is_none() {
            let why = "The game of that name is open to anyone, so it is not the private one that your invite code \
                is for. That one may have ended. To join the open one, leave the code out.";
            return Err(Failure::new(ErrorCode::BadPassword, why));
        }
        let own_hero = roster.hero_of(token);
        if let Some(hero) = own_hero.filter(|_| !hello.spectate) {
            if links.link_of(hero).is_some_and(|seated| seated > link) {
                return Err(displaced());
            }
            self.welcome(links, link, visitor, hero, now);
            return Ok(());
        }
        if roster.removed.contains(&token) {
            return Err(Failure::new(ErrorCode::BadToken, "You were removed from this game."));
        }
        let is_invited = own_hero.is_some()
            || visitor.owns_the_store
            || visitor.played_in_last_run()
            || hello.invite.as_deref().is_some_and(|code| roster.accepts_code(code));
        if roster.invite.is_some() && !is_invited {
            return Err(Failure::new(
                ErrorCode::BadPassword,
                "This game is private, and needs its invite code.",
            ));
        }
        match self.namesake(&hello.name).map(|hero| hero.id) {
            namesake if hello.spectate && (namesake.is_none() || namesake == own_hero) => {
                return self.admit_spectator(links, link, visitor);
            }
            Some(_) if hello.spectate => {
                return Err(Failure::new(ErrorCode::NameTaken, name_is_taken(&hello.name)));
            }
            Some(hero) if hello.claim && roster.seats.contains_key(&hero) => {
                return self.open_claim(links, link, visitor, hero, now);
            }
            Some(_) => {
                return Err(self.with_absent_heroes(links, ErrorCode::NameTaken, name_is_taken(&hello.name)));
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
        self.note_meetings(links, hero, true, now);
        self.welcome(links, link, visitor, hero, now);
        Ok(())
    }

    pub(super) fn welcome(
        &mut self,
        links: &mut Links,
        link: ConnectionId,
        visitor: JoinRequest,
        hero: Id,
        now: Instant,
    ) {
        let is_companion = visitor.companion_for.is_some();
        if let Some(older) = if is_companion { links.companion_of(hero) } else { links.link_of(hero) } {
            links.dismiss(older, displaced());
        }
        if !is_companion {
            self.note_meetings(links, hero, false, now);
        }
        if !is_companion && !visitor.hello.stay_away {
            self.take_back(links, hero, now);
        }
        let Hero { state, last_seq, .. } = self.recorder.view().hero(hero).cloned().unwrap_or_default();
        if state == HeroState::Away && !visitor.hello.stay_away {
            self.record(links, &Entry::Play(Input::Resume { hero }), now).ok();
        }
        links.seat(link, hero, is_companion, last_seq);
        self.greet(links, link, visitor, hero);
    }

    pub(super) fn greet(&mut self, links: &mut Links, link: ConnectionId, visitor: JoinRequest, you: Id) {
        let mut welcome =
            Welcome::new(visitor.hello.game, self.journal.lease().run.to_string(), you, visitor.token);
        (welcome.public_url, welcome.ssh_port) = (self.endpoints.public_url.clone(), self.endpoints.ssh_port);
        // A code made of dots would drop out of a link's path.
        let roster = &self.run.roster;
        let given =
            visitor.hello.invite.filter(|code| roster.accepts_code(code) && code.contains(|c| c != '.'));
        welcome.invite = Some(given.or_else(|| roster.spare_code()).unwrap_or_default());
        links.tell(link, ServerMessage::Welcome(welcome));
        links.tell(link, Outgoing::Frame(self.recorder.snapshot()));
        self.forget_table();
    }

    /// The hero of this very name, or else of one that would be mistaken for it.
    pub(super) fn namesake(&self, name: &str) -> Option<&Hero> {
        let heroes = || self.recorder.view().heroes();
        heroes()
            .find(|hero| *hero.name == *name)
            .or_else(|| heroes().find(|hero| lookalike_names::look_alike(&hero.name, name)))
    }

    fn with_absent_heroes(&self, links: &Links, code: ErrorCode, why: String) -> Failure {
        let mut failure = Failure::new(code, why);
        let seated =
            self.recorder.view().heroes().filter(|hero| self.run.roster.seats.contains_key(&hero.id));
        let absent = seated.filter(|hero| links.link_of(hero.id).is_none());
        failure.absent = absent.map(|hero| hero.name.to_string()).collect();
        failure
    }
}

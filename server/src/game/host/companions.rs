//! Heroes that computers play. The host only says when a companion is needed, and what it may not do. It
//! has one for each such hero while a person is connected, and none otherwise.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use engine::Input;
use protocol::{Action, ErrorCode, Failure, Hello, HeroState, Id, Kind, RefusalCode, Role, limits};

use super::connections::{ConnectionId, Links};
use super::open_game::Session;
use crate::save::journal::Entry;

/// As many as a party has heroes, so that one is always free.
const NAMES: [&str; limits::HEROES] =
    ["Wick", "Tallow", "Flint", "Cinder", "Taper", "Rush", "Tinder", "Sconce"];
/// A companion that has not come by now, or has gone, is summoned again.
const SUMMON_EVERY: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub struct Summons {
    pub hero: Id,
    /// What the companion is to say.
    pub hello: Hello,
}

fn not_needed() -> Failure {
    Failure::new(ErrorCode::Removed, "No companion is needed for that hero now.")
}

impl Session {
    /// The entry that adds a companion's hero, or why this player cannot have one.
    pub(super) fn recruit(&self, by: Id, class: Option<&str>) -> Result<Entry, &'static str> {
        let roster = &self.run.roster;
        if roster.locked && roster.owner != Some(by) {
            return Err("This game is locked. Only whoever made it can add a companion.");
        }
        // Otherwise a spent hero could be traded for one with full health, sparks and kit.
        if roster.dismissed_on_floor && self.recorder.view().party.role != Role::Hearth {
            return Err("A companion was dismissed on this floor. Another can join on the next.");
        }
        let name =
            NAMES.into_iter().find(|name| self.namesake(name).is_none()).ok_or("The party is full.")?;
        Ok(Entry::Recruit(Input::Join { name: name.into(), class: class.map(Kind::from) }))
    }

    pub(super) fn dismiss_stand_in(
        &mut self,
        links: &mut Links,
        asker: ConnectionId,
        hero: Id,
        now: Instant,
    ) {
        if self.take_back(links, hero, now) {
            // A hero who is down stays where they lie.
            self.record(links, &Entry::Play(Input::Leave { hero }), now).ok();
        } else {
            links.complain(asker, ErrorCode::NotAllowed, "No companion plays that hero.");
        }
    }

    /// Returns whether the hero had a stand-in.
    pub(super) fn take_back(&mut self, links: &mut Links, hero: Id, now: Instant) -> bool {
        if !self.run.roster.lent.contains(&hero)
            || self.record(links, &Entry::Lend(hero, false), now).is_err()
        {
            return false;
        }
        links.companion_of(hero).into_iter().for_each(|link| links.dismiss(link, not_needed()));
        links.skip_to(hero, self.recorder.view().hero(hero).map_or(0, |hero| hero.last_seq));
        true
    }

    /// Why an act is not for this connection to ask for, if it is not.
    pub(super) fn bars(
        &self,
        hero: Id,
        by_companion: bool,
        action: &Action,
    ) -> Option<(RefusalCode, &'static str)> {
        if !by_companion {
            let lent = self.run.roster.lent.contains(&hero);
            return lent.then_some((RefusalCode::Away, "A companion plays your hero until you come back."));
        }
        // Its answer to a call can cross with a `stay`, and must not become a call of its own.
        let calls = *action == Action::Descend && self.recorder.view().party.call.is_none();
        (calls && !self.only_companions_can_flee()).then_some((RefusalCode::Stale, "No one is calling."))
    }

    /// In the flight home with no person standing, a companion's call hurries no one, and saves the run.
    fn only_companions_can_flee(&self) -> bool {
        let (view, companions) = (self.recorder.view(), self.run.roster.played_by_companions());
        let mut standing = view.heroes().filter(|hero| hero.state == HeroState::Standing);
        view.party.role == Role::Flight && standing.all(|hero| companions.contains(&hero.id))
    }

    pub(super) fn expect_companion(&self, links: &Links, hero: Id) -> Result<(), Failure> {
        if self.in_need_of_companions(links).contains(&hero) { Ok(()) } else { Err(not_needed()) }
    }

    /// Sends off the companions that are not needed, and summons those that are missing.
    pub(super) fn review_companions(&mut self, game: &str, links: &mut Links, now: Instant) {
        let needy = self.in_need_of_companions(links);
        let spare = links.players.iter().filter(|(_, it)| it.is_companion && !needy.contains(&it.hero));
        for link in spare.map(|(&link, _)| link).collect::<Vec<_>>() {
            links.dismiss(link, not_needed());
        }
        self.summoned.retain(|hero, _| needy.contains(hero));
        for hero in self.recorder.view().heroes().filter(|hero| needy.contains(&hero.id)) {
            if links.companion_of(hero.id).is_none()
                && self.summoned.get(&hero.id).is_none_or(|&at| at <= now)
            {
                self.summoned.insert(hero.id, now + SUMMON_EVERY);
                let mut hello = Hello::new(&*hero.name, game);
                hello.run = Some(self.journal.lease().run.to_string());
                links.outbox.summon(Summons { hero: hero.id, hello });
            }
        }
    }

    pub(super) fn next_summons(&self, links: &Links) -> Option<Instant> {
        self.summoned.iter().filter(|&(&hero, _)| links.companion_of(hero).is_none()).map(|(_, &at)| at).min()
    }

    fn in_need_of_companions(&self, links: &Links) -> BTreeSet<Id> {
        let watched = links.has_people() && !self.is_over();
        if watched { self.run.roster.played_by_companions() } else { BTreeSet::new() }
    }
}

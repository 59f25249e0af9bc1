//! A hurry starts the patience clocks of the friends whom a hero waits for, without holding an act.

use std::collections::{BTreeMap, BTreeSet};

use protocol::rules::Wait;
use protocol::{HeroState, Id, View};

struct Hurry {
    wait: Wait,
    /// The heroes who have been standing and inactive ever since the hurry began.
    silent: BTreeSet<Id>,
}

impl Hurry {
    fn awaited<'a>(&'a self, view: &'a View, hero: Id) -> impl Iterator<Item = Id> + 'a {
        let hero = view.hero(hero);
        let friends =
            view.heroes().filter(move |friend| hero.is_some_and(|hero| self.wait.is_for(view, hero, friend)));
        // Only an action ends a round. In any other wait, a friend need only show that they are there.
        friends.map(|friend| friend.id).filter(|id| self.wait == Wait::Round || self.silent.contains(id))
    }
}

#[derive(Default)]
pub(super) struct Hurries {
    by_hero: BTreeMap<Id, Hurry>,
}

impl Hurries {
    /// Returns false, and starts nothing, if the hero waits for no one.
    pub(super) fn start(&mut self, view: &View, hero: Id) -> bool {
        let Some(wait) = view.hero(hero).and_then(|hero| Wait::of(view, hero)) else { return false };
        self.by_hero.insert(hero, Hurry { wait, silent: view.heroes().map(|hero| hero.id).collect() });
        true
    }

    pub(super) fn cancel(&mut self, hero: Id) {
        self.by_hero.remove(&hero);
    }

    pub(super) fn record_activity(&mut self, hero: Id) {
        self.by_hero.values_mut().for_each(|hurry| _ = hurry.silent.remove(&hero));
    }

    /// Ends each hurry whose wait is over, or whose player has gone.
    pub(super) fn update(&mut self, view: &View, is_connected: impl Fn(Id) -> bool) {
        self.by_hero.retain(|&hero, hurry| {
            hurry.silent.retain(|&id| view.hero(id).is_some_and(|hero| hero.state == HeroState::Standing));
            is_connected(hero)
                && view.hero(hero).and_then(|hero| Wait::of(view, hero)) == Some(hurry.wait)
                && hurry.awaited(view, hero).next().is_some()
        });
    }

    pub(super) fn hurrying(&self) -> impl Iterator<Item = Id> {
        self.by_hero.keys().copied()
    }

    pub(super) fn awaited<'a>(&'a self, view: &'a View) -> impl Iterator<Item = Id> + 'a {
        self.by_hero.iter().flat_map(|(&hero, hurry)| hurry.awaited(view, hero))
    }
}

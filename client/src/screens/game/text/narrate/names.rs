//! Names the actors and the things of one change of the view, for one reader.

use protocol::{Entity, Id, ItemGroup, Kind, Look, Team, View};

use crate::screens::game::text::items;
use crate::ui::grammar::{self, summarised, the, with_article, without_title};

const YOU: &str = "you";

pub(super) struct Names<'a> {
    pub before: &'a View,
    pub after: &'a View,
    pub you: Id,
}

/// One or more actors, as the subject or the object of a sentence.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Actors(Vec<(Id, String)>);

impl Actors {
    /// The reader is listed first.
    pub(super) fn add(&mut self, others: Self) {
        for actor in others.0 {
            if !self.0.contains(&actor) {
                self.0.push(actor);
            }
        }
        self.0.sort_by_key(|(_, name)| name != YOU);
    }

    pub(super) fn is_one(&self) -> bool {
        self.0.len() == 1
    }

    /// The verb in the form that goes with the subject: "hit" or "hits".
    fn verb(&self, verb: &str) -> String {
        match &self.0[..] {
            [(_, name)] if name != YOU => grammar::third_person(verb),
            _ => verb.into(),
        }
    }

    /// For example "you and Bo" or "two orcs".
    pub(super) fn list(&self) -> String {
        summarised(&self.0.iter().map(|(_, name)| name.clone()).collect::<Vec<_>>())
    }

    /// For example "you hit", "the orc hits" or "two orcs hit".
    pub(super) fn does(&self, verb: &str) -> String {
        format!("{} {}", self.list(), self.verb(verb))
    }
}

impl Names<'_> {
    fn entity(&self, id: Id) -> Option<&Entity> {
        self.after.entity(id).or(self.before.entity(id))
    }

    pub(super) fn name(&self, id: Id) -> String {
        match self.entity(id) {
            _ if id == self.you => YOU.into(),
            Some(Entity::Hero(hero)) => hero.name.to_string(),
            Some(other) => the(without_title(other.name())),
            None => "something".into(),
        }
    }

    pub(super) fn whose(&self, id: Id) -> String {
        if id == self.you { "your".into() } else { format!("{}'s", self.name(id)) }
    }

    pub(super) fn actors(&self, ids: impl IntoIterator<Item = Id>) -> Actors {
        let mut actors = Actors::default();
        actors.add(Actors(ids.into_iter().map(|id| (id, self.name(id))).collect()));
        actors
    }

    pub(super) fn does(&self, id: Id, verb: &str) -> String {
        self.actors([id]).does(verb)
    }

    pub(super) fn is_in_party(&self, id: Id) -> bool {
        self.entity(id).is_some_and(|it| it.as_monster().is_none_or(|monster| monster.team == Team::Ally))
    }

    pub(super) fn actor_called(&self, name: &str) -> Option<Id> {
        let actors =
            self.before.entities.iter().filter(|it| matches!(it, Entity::Hero(_) | Entity::Monster(_)));
        actors.into_iter().find(|actor| actor.name() == name).map(Entity::id)
    }

    pub(super) fn look(&self, kind: &Kind) -> Option<&Look> {
        self.after.look(kind).or(self.before.look(kind))
    }

    pub(super) fn kind(&self, kind: &Kind) -> &str {
        self.look(kind).map_or("something", |look| &look.name)
    }

    pub(super) fn item_group(&self, kind: &Kind) -> Option<ItemGroup> {
        Some(self.look(kind)?.item.as_ref()?.group)
    }

    /// For example "a healing potion". A relic or a piece of gear takes "the".
    pub(super) fn item(&self, kind: &Kind) -> String {
        match self.item_group(kind) {
            None => "something".into(),
            Some(ItemGroup::Relic) => items::with_the(true, self.kind(kind)),
            Some(group) if group.is_gear() => the(self.kind(kind)),
            Some(_) => with_article(self.kind(kind)),
        }
    }
}

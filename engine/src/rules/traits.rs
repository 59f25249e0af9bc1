//! Passive bonuses, flags and triggers. An actor's breed or class, elite trait, gear, perks and conditions each
//! add some, and so does the floor's mood.

use protocol::{Flag, Id};
use serde::Deserialize;

use super::effects::{self, Effect, Source};
use super::teams;
use crate::content::{Ability, Reactions, Ref, StatusDef};
use crate::world::Game;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Traits {
    pub max_hp: i32,
    pub damage: i32,
    pub accuracy: i32,
    /// Subtracted from each weapon attack's damage, but never more than half.
    pub armour: i32,
    /// Subtracted from an attacker's chance to hit.
    pub evasion: i32,
    /// Added to the normal speed of 100.
    pub speed: i32,
    pub range: i32,
    pub sparks: i32,
    /// Extra damage and healing from the actor's powers, in percent.
    pub potency: i32,
    /// Extra damage taken, in percent.
    pub frailty: i32,
    #[serde(deserialize_with = "Flag::deserialize_known")]
    pub flags: Vec<Flag>,
    pub immune: Vec<Ref<StatusDef>>,
    pub abilities: Vec<Ref<Ability>>,
    /// Applied to the target of the actor's weapon attack.
    pub on_hit: Vec<Effect>,
    /// Applied to an attacker who hits the actor in melee.
    pub when_hit: Vec<Effect>,
    /// Applied to the actor after it kills.
    pub on_kill: Vec<Effect>,
    /// Applied to the actor when its health falls below a third.
    pub when_badly_hurt: Vec<Effect>,
    pub on_ability: Vec<Effect>,
    /// Applied to the cell on which the actor dies.
    pub on_death: Vec<Effect>,
    pub reacts: Reactions,
}

pub(crate) fn of(game: &Game, actor: Id) -> impl Iterator<Item = &Traits> {
    let (world, content) = (&game.world, &*game.content);
    let hero = world.heroes.get(actor);
    let class = hero.and_then(|hero| content.classes.get(&hero.class)).map(|class| &class.traits);
    let perks = hero.into_iter().flat_map(|hero| &hero.perks).filter_map(|perk| content.perks.get(perk));
    let gear = hero
        .into_iter()
        .flat_map(|hero| &hero.worn)
        .filter_map(|&item| content.items.get(world.kinds.get(item)?));
    let breed = world.kinds.get(actor).and_then(|kind| content.breeds.get(kind));
    let phase = breed.zip(world.bosses.get(actor)).and_then(|(breed, boss)| breed.phases.get(boss.phase?));
    let mood = game.mood().filter(|mood| mood.gives_traits_to(teams::team(game, actor)));
    let conditions = world.conditions_of(actor).filter_map(|condition| content.statuses.get(&condition.kind));
    (class.into_iter().chain(breed.map(|breed| &breed.traits)).chain(phase.map(|phase| &phase.traits)))
        .chain(game.elite(actor).map(|elite| &elite.traits))
        .chain(mood.map(|mood| &mood.traits))
        .chain(perks.map(|perk| &perk.traits))
        .chain(gear.map(|item| &item.traits))
        .chain(conditions.map(|status| &status.traits))
        .inspect(|traits| game.budget.spend_on_scan(traits.flags.len() + traits.immune.len()))
}

pub(crate) fn sum(game: &Game, actor: Id, stat: fn(&Traits) -> i32) -> i32 {
    of(game, actor).map(stat).sum()
}

pub(crate) fn has(game: &Game, actor: Id, flag: Flag) -> bool {
    of(game, actor).any(|traits| traits.flags.contains(&flag))
}

pub(crate) fn effects(game: &Game, actor: Id, list: impl Fn(&Traits) -> &[Effect]) -> Vec<Effect> {
    of(game, actor)
        .flat_map(list)
        .take_while(|effect| game.budget.try_spend(effect.size()))
        .cloned()
        .collect()
}

pub(crate) fn trigger(game: &mut Game, actor: Id, list: impl Fn(&Traits) -> &[Effect]) {
    let effects = effects(game, actor, list);
    if !effects.is_empty() {
        effects::apply_to(game, &Source::actor(game, actor), actor, &effects);
    }
}

//! What is always true of an actor. Its breed or class, gear, perks and conditions each add some.

use protocol::{Flag, Id};
use serde::Deserialize;

use super::powers::{self, Effect, Source};
use crate::content::{Ability, Reactions, Ref, StatusDef};
use crate::world::Game;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Traits {
    pub max_hp: i32,
    pub damage: i32,
    /// In points of the chance to hit.
    pub accuracy: i32,
    /// Taken off each swing, down to half of it.
    pub armour: i32,
    /// Taken off an attacker's chance to hit.
    pub evasion: i32,
    /// Added to the normal 100.
    pub speed: i32,
    /// Added to a weapon's reach.
    pub range: i32,
    pub sparks: i32,
    /// More damage and healing from powers, in percent.
    pub potency: i32,
    /// More damage taken, in percent.
    pub frailty: i32,
    #[serde(deserialize_with = "Flag::deserialize_known")]
    pub flags: Vec<Flag>,
    pub immune: Vec<Ref<StatusDef>>,
    pub abilities: Vec<Ref<Ability>>,
    /// Done to whoever its swing hits.
    pub on_hit: Vec<Effect>,
    /// Done to whoever hits it from the next cell.
    pub when_hit: Vec<Effect>,
    /// Done to itself.
    pub on_kill: Vec<Effect>,
    /// Done to itself, when harm takes its health below a third.
    pub when_badly_hurt: Vec<Effect>,
    /// Done to a hero who has just spent sparks on an ability.
    pub on_ability: Vec<Effect>,
    /// Done to the cell that it dies on.
    pub on_death: Vec<Effect>,
    pub reacts: Reactions,
}

/// Every set of traits that the actor has.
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
    let conditions = world
        .conditions
        .get(actor)
        .into_iter()
        .flatten()
        .filter_map(|condition| content.statuses.get(&condition.kind));
    (class.into_iter().chain(breed.map(|breed| &breed.traits)).chain(phase.map(|phase| &phase.traits)))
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

/// A copy, so that the caller may change the game while going through it.
pub(crate) fn effects(game: &Game, actor: Id, list: impl Fn(&Traits) -> &[Effect]) -> Vec<Effect> {
    of(game, actor).flat_map(list).take_while(|effect| game.budget.afford(effect.size())).cloned().collect()
}

/// Does to the actor what its traits do on some occasion.
pub(crate) fn trigger(game: &mut Game, actor: Id, list: impl Fn(&Traits) -> &[Effect]) {
    let effects = effects(game, actor, list);
    if !effects.is_empty() {
        powers::apply_to(game, &Source::deliberate(game, actor, game.world.name(actor)), actor, &effects);
    }
}

//! Passive bonuses, flags and triggers. An actor's breed or class, elite trait, gear, relics, perks, curses and
//! conditions each add some, and so do the floor's mood and the ladder's rungs.

use protocol::{Flag, Id, RungSubject, Team};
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
    /// Extra damage from the actor's weapon, in percent.
    pub might: i32,
    /// The percentage of a foe's damage that the hero takes in place of a nearby hero.
    pub guards: i32,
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
    /// Applied to the cell on which the actor kills.
    pub on_slay: Vec<Effect>,
    /// Applied to an attacker who misses the actor in melee.
    pub when_missed: Vec<Effect>,
    /// Applied to the actor at the end of each round of a fight.
    pub while_fighting: Vec<Effect>,
    /// Applied to the hero after a step or a swap.
    pub on_step: Vec<Effect>,
    /// Applied to the hero who waits while in danger.
    pub on_wait: Vec<Effect>,
    /// Applied to the friend with whom the hero swaps places.
    pub on_swap: Vec<Effect>,
    /// Applied to the friend whom the hero lifts.
    pub on_lift: Vec<Effect>,
    pub on_fall: Vec<Effect>,
    /// Applied to both heroes of a combination.
    pub on_combination: Vec<Effect>,
    /// Applied to the hero on each new floor.
    pub on_arrival: Vec<Effect>,
    pub reacts: Reactions,
}

pub(crate) fn of(game: &Game, actor: Id) -> impl Iterator<Item = &Traits> {
    let (world, content) = (&game.world, &*game.content);
    let mood = game.mood().filter(|mood| mood.gives_traits_to(teams::team(game, actor)));
    let mood = mood.map(|mood| &mood.traits);
    let (innate, gained) = match world.builds.get(actor) {
        Some(build) => ([build.class.as_deref(), None, None, mood], &build.gained[..]),
        None => {
            let breed = world.kinds.get(actor).and_then(|kind| content.breeds.get(kind));
            let phase = world.bosses.get(actor).and_then(|boss| breed?.phases.get(boss.phase?));
            let elite = game.elite(actor).map(|elite| &elite.traits);
            ([breed.map(|breed| &breed.traits), phase.map(|phase| &phase.traits), elite, mood], &[][..])
        }
    };
    let rungs = game.rungs().filter(move |rung| is_subject(game, actor, rung.affects));
    let conditions = world.conditions_of(actor).filter_map(|condition| content.statuses.get(&condition.kind));
    (innate.into_iter().flatten())
        .chain(rungs.map(|rung| &rung.traits))
        .chain(gained.iter().map(|traits| &**traits))
        .chain(conditions.map(|status| &status.traits))
        .inspect(|traits| game.budget.spend_on_scan(traits.flags.len() + traits.immune.len()))
}

fn is_subject(game: &Game, actor: Id, subject: RungSubject) -> bool {
    match game.world.monsters.get(actor) {
        Some(state) => {
            state.team == Team::Foe
                && subject.includes_foe(state.elite.is_some(), game.world.bosses.has(actor))
        }
        None => subject == RungSubject::Heroes,
    }
}

pub(crate) fn sum(game: &Game, actor: Id, stat: fn(&Traits) -> i32) -> i32 {
    of(game, actor).map(stat).sum()
}

/// Several sums in one pass.
pub(crate) fn sums<const N: usize>(game: &Game, actor: Id, stats: impl Fn(&Traits) -> [i32; N]) -> [i32; N] {
    of(game, actor).map(stats).fold([0; N], |sums, stats| std::array::from_fn(|i| sums[i] + stats[i]))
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

/// Applies a trigger of the hero's own action to `target`. The hero who carries the fire cannot attack, so a
/// trigger that deals damage does nothing for them.
pub(crate) fn trigger_on(game: &mut Game, hero: Id, target: Id, list: impl Fn(&Traits) -> &[Effect]) {
    let mut effects = effects(game, hero, list);
    effects.retain(|effect| game.party.bearer != Some(hero) || !effect.deals_damage());
    if !effects.is_empty() {
        effects::apply_to(game, &Source::actor(game, hero), target, &effects);
    }
}

/// Applies a trigger that is no action of the actor's, and so draws no one into a fight.
pub(crate) fn trigger_passively(game: &mut Game, actor: Id, target: Id, list: impl Fn(&Traits) -> &[Effect]) {
    let effects = effects(game, actor, list);
    if !effects.is_empty() {
        effects::apply_to(game, &Source::aura(game, actor), target, &effects);
    }
}

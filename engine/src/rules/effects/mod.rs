//! Applies effects to cells and actors. Abilities, items, traps and spells all use a [`Power`]: an aim plus
//! effects.

mod apply_effect;
mod effect;
mod forced_movement;
mod placing;
mod summons;

use std::collections::BTreeSet;
use std::sync::Arc;

use protocol::{Affects, Aim, Event, Id, Pos, Shape};
use serde::{Deserialize, Serialize};

use super::{teams, traits};
use crate::world::Game;

pub(crate) use effect::{Effect, Element};
pub(crate) use placing::{Placed, place_random};
pub(crate) use summons::summon;

/// Effects can set each other off in a loop, so their depth and number are limited.
const MAX_EFFECT_DEPTH: u32 = 12;
const MAX_EFFECTS_PER_STEP: u32 = 20_000;
const POTENCY_PER_LEVEL: i32 = 10;
const THROWING_RANGE: u32 = 6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Power {
    pub range: u32,
    pub shape: Shape,
    pub radius: u32,
    /// Who is affected. The default is foes, or the user if the power has neither range nor radius.
    pub affects: Option<Affects>,
    /// Applied to each cell that the power hits, and to any affected actor there.
    pub effects: Vec<Effect>,
    /// Applied once to the power's user, after `effects`.
    pub then: Vec<Effect>,
}

impl Power {
    /// A power with the range and shape of a throw, but no effects.
    pub(crate) fn empty_throw() -> Self {
        Self { range: THROWING_RANGE, shape: Shape::Bolt, ..Self::default() }
    }

    /// A power that applies `effects` to foes. It has no range or shape: the caller supplies the cells.
    pub(crate) fn on_foes(effects: &[Effect]) -> Self {
        Self { affects: Some(Affects::Foes), effects: effects.to_vec(), ..Self::default() }
    }

    pub(crate) fn aim(&self) -> Aim {
        let mut aim = Aim::new(self.range, self.shape, self.radius);
        aim.affects =
            self.affects.unwrap_or(if self.range + self.radius == 0 { Affects::All } else { Affects::Foes });
        aim
    }

    /// The most damage that the power deals, ignoring damage inside `Chance`, `If` and other nested effects.
    pub(crate) fn max_damage(&self) -> u32 {
        self.effects.iter().map(|effect| if let Effect::Damage(_, max) = effect { *max } else { 0 }).sum()
    }

    pub(crate) fn size(&self) -> usize {
        self.effects.iter().chain(&self.then).map(Effect::size).sum()
    }

    pub(crate) fn is_attack(&self) -> bool {
        self.effects.iter().chain(&self.then).any(Effect::deals_damage)
    }
}

/// Who or what causes a list of effects.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The actor who is credited with the damage and kills.
    pub by: Option<Id>,
    pub name: Arc<str>,
    potency: u32,
    /// True if the actor `by` is acting now, false for a lingering effect such as poison.
    /// Only deliberate harm draws the victim into a fight with `by`.
    deliberate: bool,
    /// Whether the effects are a marked attack, which its victim had a turn to dodge.
    pub marked: bool,
}

impl Source {
    pub(crate) fn deliberate(game: &Game, by: Id, name: Arc<str>) -> Self {
        Self { by: Some(by), name, potency: potency(game, by), deliberate: true, marked: false }
    }

    pub(crate) fn actor(game: &Game, by: Id) -> Self {
        Self::deliberate(game, by, game.world.name(by))
    }

    /// The source for what an actor's traits do by themselves, outside the actor's own action.
    pub(crate) fn aura(game: &Game, by: Id) -> Self {
        Self { deliberate: false, ..Self::actor(game, by) }
    }

    fn with_user(&self, apply: impl FnOnce(Id)) {
        self.by.map(apply);
    }

    /// The source for effects that no actor is performing: those of a tile, a cloud or a status.
    pub(crate) fn passive(by: Option<Id>, name: Arc<str>) -> Self {
        Self { by, name, potency: 100, deliberate: false, marked: false }
    }
}

pub(crate) fn cells_hit(game: &Game, by: Id, power: &Power, at: Pos) -> Vec<Pos> {
    let Some(from) = game.actor_pos(by) else { return Vec::new() };
    let foe = |pos| {
        game.actor_at(pos)
            .is_some_and(|other| teams::are_hostile(game, by, other) && !game.world.is_down(other))
    };
    cells_in_shape(game, power, (from, if power.range == 0 { from } else { at }), foe)
}

fn cells_in_shape(game: &Game, power: &Power, aim: (Pos, Pos), stops: impl Fn(Pos) -> bool) -> Vec<Pos> {
    let terrain = &game.floor.terrain;
    let cells = power.aim().cells(terrain.size(), aim, |pos| terrain.tile(pos).transparent, stops);
    game.budget.spend(cells.len());
    game.budget.spend_on_scan(terrain.size().area() / 64);
    cells
}

pub(crate) fn cast(game: &mut Game, by: Id, name: Arc<str>, power: &Power, at: Pos) {
    let cells = cells_hit(game, by, power, at);
    cast_on_cells(game, &Source::deliberate(game, by, name), power, &cells, &BTreeSet::new());
}

/// Like [`cast`], but logs no `Cast` event. For items, whose use is already logged.
pub(crate) fn cast_without_event(game: &mut Game, by: Id, name: Arc<str>, power: &Power, at: Pos) {
    let (cells, source) = (cells_hit(game, by, power, at), Source::deliberate(game, by, name));
    apply_to_cells(game, &source, power, &cells, &BTreeSet::new());
    apply_to(game, &source, by, &power.then);
}

pub(crate) fn cast_on_cells(
    game: &mut Game,
    source: &Source,
    power: &Power,
    cells: &[Pos],
    spared: &BTreeSet<Id>,
) {
    let shown: Vec<Pos> = cells.iter().copied().filter(|&pos| game.sight.shows(pos)).collect();
    if let Some(by) = source.by.filter(|_| !shown.is_empty() && !source.name.is_empty()) {
        game.events.push(Event::Cast { by, name: source.name.clone(), cells: shown });
    }
    // The log names the cause of all damage, so a power that has no name goes by its caster's.
    let named = source
        .by
        .filter(|_| source.name.is_empty())
        .map(|by| Source { name: game.world.name(by), ..source.clone() });
    let source = named.as_ref().unwrap_or(source);
    apply_to_cells(game, source, power, cells, spared);
    if let Some(by) = source.by {
        apply_to(game, source, by, &power.then);
    }
}

fn is_affected(game: &Game, source: &Source, power: &Power, actor: Id) -> bool {
    let hostile = source.by.is_some_and(|by| teams::are_hostile(game, by, actor));
    match power.aim().affects {
        Affects::Foes => hostile || source.by.is_none(),
        Affects::Friends => !hostile,
        _ => true,
    }
}

/// The nearest actor to `centre` that the power affects, other than the one on it. A hero comes before an
/// ally.
fn nearest_affected(game: &Game, source: &Source, power: &Power, centre: Pos) -> Option<Id> {
    let cells =
        cells_in_shape(game, power, (centre, centre), |_| false).into_iter().filter(|&pos| pos != centre);
    let actors = cells.filter_map(|pos| Some((game.actor_at(pos)?, pos)));
    let can_be_reached = |&(actor, _): &(Id, Pos)| {
        is_affected(game, source, power, actor)
            && !game.world.is_down(actor)
            && !teams::is_bystander(game, actor)
    };
    let nearest = actors
        .filter(can_be_reached)
        .min_by_key(|&(actor, pos)| (game.world.allies.has(actor), pos.distance_squared(centre)));
    nearest.map(|(actor, _)| actor)
}

fn apply_to_cells(game: &mut Game, source: &Source, power: &Power, cells: &[Pos], spared: &BTreeSet<Id>) {
    let affected = |other: &Id| is_affected(game, source, power, *other) && !spared.contains(other);
    if !game.budget.try_spend(cells.len()) {
        return;
    }
    let mut targets: Vec<_> = cells.iter().map(|&pos| (pos, game.actor_at(pos).filter(affected))).collect();
    // Start with the furthest target, so that pushed actors do not block each other.
    let origin = source.by.and_then(|by| game.actor_pos(by)).unwrap_or_default();
    targets.sort_by_key(|(pos, _)| std::cmp::Reverse(pos.distance_squared(origin)));
    for (pos, victim) in targets {
        apply(game, source, pos, victim, &power.effects);
    }
}

pub(crate) fn apply_to(game: &mut Game, source: &Source, actor: Id, effects: &[Effect]) {
    if let Some(pos) = game.actor_pos(actor) {
        apply(game, source, pos, Some(actor), effects);
    }
}

/// Applies effects to a cell, but not to the actor on it.
pub(crate) fn apply_at(game: &mut Game, source: &Source, pos: Pos, effects: &[Effect]) {
    apply(game, source, pos, None, effects);
}

pub(crate) fn apply(game: &mut Game, source: &Source, pos: Pos, victim: Option<Id>, effects: &[Effect]) {
    game.budget.effect_depth += 1;
    for effect in effects {
        if game.budget.effects_applied >= MAX_EFFECTS_PER_STEP || game.budget.is_spent() {
            break;
        }
        game.budget.effects_applied += 1;
        if game.budget.effect_depth <= MAX_EFFECT_DEPTH {
            game.spend_on_entity_scan();
            let victim = victim.filter(|&id| game.actor_pos(id).is_some() && !teams::is_bystander(game, id));
            effect.apply(game, source, pos, victim);
        }
    }
    game.budget.effect_depth -= 1;
}

/// A hero's summons use the hero's potency, so that what they cast keeps pace with the party's level.
pub(crate) fn potency(game: &Game, actor: Id) -> u32 {
    let summoner = game.world.allies.get(actor).filter(|ally| !ally.charmed && ally.rounds.is_some());
    let actor = summoner.map_or(actor, |ally| ally.owner);
    let levels = if game.world.heroes.has(actor) { game.party.level as i32 - 1 } else { 0 };
    100_u32
        .saturating_add_signed(levels * POTENCY_PER_LEVEL + traits::sum(game, actor, |traits| traits.potency))
}

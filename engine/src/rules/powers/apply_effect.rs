//! What each effect does to a cell or an actor.

use std::collections::BTreeSet;

use protocol::{Event, Flag, Id, ItemGroup, Pos};

use super::{Effect, Source, apply, apply_to, cells_reached, forced_movement, spread, summons};
use crate::ai::sleep;
use crate::content::{Ref, Tile};
use crate::percent;
use crate::rules::combat::{self, Blow};
use crate::rules::ground::{self, clouds};
use crate::rules::traits;
use crate::rules::{conditions, downed, levelling, log, loot, sight, teams, time};
use crate::world::{Game, Location};

impl Effect {
    pub(super) fn happen(&self, game: &mut Game, source: &Source, pos: Pos, victim: Option<Id>) {
        match self {
            Self::Leap => source.by.into_iter().for_each(|by| forced_movement::leap(game, by, pos)),
            Self::Tile(kind) => lay_tile(game, pos, kind),
            Self::Cover(kind) if is_bare(game, pos) => lay_tile(game, pos, kind),
            Self::Cover(_) => {}
            Self::Cloud(kind, rounds) => clouds::raise(game, pos, kind, *rounds),
            Self::Clear => _ = game.floor.clouds.remove(&pos),
            Self::Element(element) => {
                victim.into_iter().for_each(|actor| ground::touch_actor(game, source, actor, *element));
                ground::touch_cell(game, source, pos, *element);
            }
            Self::Summon(kind, rounds) => _ = summons::conjure(game, source.by, kind, pos, *rounds),
            Self::Reveal => sight::reveal_floor(game),
            Self::Identify => identify_all(game),
            Self::Embers(count) => game.party.embers = game.party.embers.saturating_add(*count),
            Self::Gold(change) => game.party.gold = game.party.gold.saturating_add_signed(*change),
            Self::Keys(count) => game.party.keys = game.party.keys.saturating_add(*count),
            Self::Note(text) if game.sight.shows(pos) => log::note(game, text),
            Self::Chance { percent, then } if game.rng.percent(*percent) => {
                apply(game, source, pos, victim, then)
            }
            Self::Around(power) | Self::Beside(power) => {
                let mut cells = cells_reached(game, power, (pos, pos), |_| false);
                cells.retain(|&cell| cell != pos || matches!(self, Self::Around(_)));
                spread(game, source, power, &cells, &BTreeSet::new());
            }
            _ => victim.into_iter().for_each(|actor| self.reach(game, source, pos, actor)),
        }
    }

    /// Keeps the promises of time, and then does the effect to the actor.
    fn reach(&self, game: &mut Game, source: &Source, pos: Pos, target: Id) {
        let harm = self.is_harm(game, source, target);
        let sheltered = game.world.heroes.has(target) && harm && !time::is_exposed(game, target);
        if sheltered
            || game.world.is_down(target)
                && !matches!(self, Self::Lift(_) | Self::Pull(_) | Self::Swap | Self::Fall)
        {
            return;
        }
        match source.by.filter(|_| source.deliberate) {
            Some(by) if harm => time::provoke(game, target, by),
            Some(by) if by != target && game.world.heroes.has(by) => time::help(game, by, target),
            _ if harm => sleep::wake(game, target),
            _ => {}
        }
        self.befall(game, source, pos, target);
    }

    fn is_harm(&self, game: &Game, source: &Source, target: Id) -> bool {
        match self {
            Self::Damage(..) | Self::Sting(_) | Self::Strike(_) | Self::Sleep | Self::Charm(_) => true,
            Self::Status(kind, _) => !game.content.get(kind).is_some_and(|status| status.good),
            Self::Sparks(change) => *change < 0,
            Self::Fall => is_sheltered(game, target),
            Self::Push(_) | Self::Pull(_) | Self::Swap | Self::Teleport => {
                source.by.is_none_or(|by| teams::are_hostile(game, by, target))
            }
            _ => false,
        }
    }

    fn befall(&self, game: &mut Game, source: &Source, pos: Pos, target: Id) {
        let potent = |amount: u32| percent::rounded_up(amount, source.potency);
        match self {
            Self::Damage(least, most) => {
                let damage = potent(game.rng.roll((*least, *most)));
                combat::hurt(game, target, Blow::of_effect(source, damage));
            }
            Self::Sting(percent) => {
                let damage = combat::share(game, target, *percent).min(combat::health(game, target).0 / 3);
                combat::hurt(game, target, Blow::of_effect(source, damage));
            }
            Self::Strike(percent) => {
                source.by.into_iter().for_each(|by| combat::swing(game, by, target, *percent))
            }
            Self::Heal(percent) => {
                combat::heal(game, source.by, target, combat::share(game, target, *percent))
            }
            Self::Mend(amount) => combat::heal(game, source.by, target, potent(*amount)),
            Self::Status(kind, rounds) => {
                let rounds =
                    conditions::dose(game, target, kind, *rounds, source.by.filter(|_| source.deliberate));
                conditions::afflict(game, target, kind, rounds, source.by);
            }
            Self::End(kind) => conditions::end(game, target, kind),
            Self::Cure => conditions::cure(game, target),
            Self::Sleep if !traits::has(game, target, Flag::Anchored) => sleep::lull(game, target),
            Self::Rouse => sleep::rouse(game, target),
            Self::Charm(rounds) => {
                source.by.into_iter().for_each(|by| summons::charm(game, by, target, *rounds))
            }
            Self::Lift(percent) => {
                source.by.into_iter().for_each(|by| downed::revive(game, by, target, *percent))
            }
            Self::Push(cells) => forced_movement::push(game, source, target, *cells),
            Self::Pull(cells) => {
                source.by.into_iter().for_each(|by| forced_movement::pull(game, by, target, *cells))
            }
            Self::Swap => source.by.into_iter().for_each(|by| forced_movement::swap(game, by, target)),
            Self::Teleport => forced_movement::teleport(game, source, target),
            Self::Fall => forced_movement::fall(game, source, target),
            Self::Sparks(change) => levelling::change_sparks(game, target, *change),
            Self::Vigour(amount) => game.world.health.edit(target, |health| {
                (health.hp, health.max) =
                    (health.hp.saturating_add(*amount), health.max.saturating_add(*amount))
            }),
            Self::Enchant(group) => enchant(game, target, *group),
            Self::Recharge(count) => {
                for item in game.world.items_at(Location::Pack(target)).collect::<Vec<_>>() {
                    game.world.items.edit(item, |item| {
                        item.charges = item.charges.map(|left| left.saturating_add(*count))
                    });
                }
            }
            // A boss is heard all over its arena.
            Self::Say(text) if game.world.bosses.has(target) || sight::is_seen(game, target) => {
                game.events.push(Event::Said { by: target, text: text.clone() })
            }
            Self::If { has, below, lit, flanked, then, otherwise } => {
                let (hp, max) = combat::health(game, target);
                let holds = has.as_ref().is_none_or(|status| conditions::has(game, target, status))
                    && below.is_none_or(|percent| u64::from(hp) * 100 < u64::from(max) * u64::from(percent))
                    && lit.is_none_or(|lit| lit == ground::is_lit(game, pos))
                    && flanked.is_none_or(|flanked| flanked == combat::is_flanked(game, target, source.by));
                apply(game, source, pos, Some(target), if holds { then } else { otherwise });
            }
            Self::User(effects) => source.by.into_iter().for_each(|by| apply_to(game, source, by, effects)),
            _ => {}
        }
    }
}

fn is_sheltered(game: &Game, actor: Id) -> bool {
    game.world.is_standing(actor) && !time::is_exposed(game, actor)
}

/// Nothing fixed is built over, walls are never opened, and no one is walled in or undermined while idle.
fn lay_tile(game: &mut Game, pos: Pos, kind: &Ref<Tile>) {
    let Some(new) = game.content.get(kind) else { return };
    let old = game.floor.terrain.tile(pos);
    let idle = game.world.places.occupant(pos).is_some_and(|actor| is_sheltered(game, actor));
    if old.is_replaceable() && !old.is_fixed() && !(new.harmful && idle) && (new.walkable || !old.walkable) {
        ground::change_tile(game, pos, kind);
        if let Some(actor) = game.world.places.occupant(pos) {
            ground::tread(game, actor, pos);
        }
    }
}

fn is_bare(game: &Game, pos: Pos) -> bool {
    let tile = game.floor.terrain.tile(pos);
    let inert = tile.trodden.is_none() && tile.on_enter.is_empty() && tile.reacts.is_empty();
    tile.walkable && inert && !tile.harmful
}

fn identify_all(game: &mut Game) {
    let carried = game.world.locations.iter().filter(|(_, at)| matches!(at, Location::Pack(_)));
    for kind in game.budget.meter(carried).map(|(item, _)| game.world.kind(item)).collect::<Vec<_>>() {
        loot::identify(game, &kind);
    }
}

fn enchant(game: &mut Game, hero: Id, group: ItemGroup) {
    if let Some(item) = combat::worn(game, hero, group) {
        game.world.items.edit(item, |item| item.plus = item.plus.saturating_add(1));
        log::note_if_seen(
            game,
            hero,
            format!("{}'s {} gleams.", log::subject(game, hero), game.world.name(item)),
        );
    }
}

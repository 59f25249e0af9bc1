use std::collections::BTreeSet;

use protocol::{Event, Flag, Id, ItemGroup, Pos};

use super::{
    Effect, Source, apply, apply_to, apply_to_cells, cells_in_shape, forced_movement, nearest_affected,
    placing, summons,
};
use crate::ai::sleep;
use crate::content::{Ref, Tile};
use crate::percent;
use crate::rules::ground::{self, clouds};
use crate::rules::{
    combat, combinations, downed, health, identification, levelling, log, sight, statuses, teams, time,
    traits,
};
use crate::world::{Game, Location};

impl Effect {
    pub(super) fn apply(&self, game: &mut Game, source: &Source, pos: Pos, victim: Option<Id>) {
        match self {
            Self::Leap => source.with_user(|by| forced_movement::leap(game, by, pos)),
            Self::Tile(kind) => place_tile(game, pos, kind),
            Self::Cover(kind) if is_bare(game, pos) => place_tile(game, pos, kind),
            Self::Cover(_) => {}
            Self::Cloud(kind, rounds) => clouds::place(game, pos, kind, *rounds),
            Self::Clear => clouds::remove(game, pos),
            Self::Element(element) => {
                victim.into_iter().for_each(|actor| ground::touch_actor(game, source, actor, *element));
                ground::touch_cell(game, source, pos, *element);
            }
            Self::Summon(kind, rounds) => _ = summons::summon(game, source.by, kind, pos, *rounds),
            Self::Place(what) => placing::place(game, what, pos),
            Self::Reveal => sight::reveal_floor(game),
            Self::Identify => identify_all(game),
            Self::Embers(count) => game.party.embers = game.party.embers.saturating_add(*count),
            Self::Gold(change) => game.party.gold = game.party.gold.saturating_add_signed(*change),
            Self::Keys(count) => game.party.keys = game.party.keys.saturating_add(*count),
            Self::Note(text) if game.sight.shows(pos) => log::note(game, text),
            Self::Chance { percent, then } if game.rng.chance(*percent) => {
                apply(game, source, pos, victim, then)
            }
            Self::Once { name, then } => {
                if game.floor.applied_once.insert(name.clone()) {
                    apply(game, source, pos, victim, then);
                }
            }
            Self::Nearest(power) => {
                if let Some(actor) = nearest_affected(game, source, power, pos) {
                    apply_to(game, source, actor, &power.effects);
                }
            }
            Self::Around(power) | Self::Beside(power) => {
                let mut cells = cells_in_shape(game, power, (pos, pos), |_| false);
                cells.retain(|&cell| cell != pos || matches!(self, Self::Around(_)));
                apply_to_cells(game, source, power, &cells, &BTreeSet::new());
            }
            _ => victim.into_iter().for_each(|actor| self.apply_if_allowed(game, source, pos, actor)),
        }
    }

    /// Applies this effect, except that a hero is safe from harm outside their own action or their fight's
    /// round, and a hero at 0 hit points ignores most effects.
    fn apply_if_allowed(&self, game: &mut Game, source: &Source, pos: Pos, target: Id) {
        let harm = self.is_harmful(game, source, target);
        let reaches_downed = matches!(self, Self::Lift(_) | Self::Pull(_) | Self::Swap | Self::Fall);
        if harm && time::is_protected(game, target) || game.world.is_down(target) && !reaches_downed {
            return;
        }
        match source.by.filter(|_| source.deliberate) {
            Some(by) if harm => time::provoke(game, target, by),
            Some(by) if by != target && game.world.heroes.has(by) => time::join_fight_of(game, by, target),
            _ if harm => sleep::wake(game, target),
            _ => {}
        }
        self.apply_to_actor(game, source, pos, target);
    }

    fn is_harmful(&self, game: &Game, source: &Source, target: Id) -> bool {
        match self {
            Self::Damage(..) | Self::Sting(_) | Self::Strike(_) | Self::Sleep | Self::Charm(_) => true,
            Self::Status(kind, _) => !game.content.get(kind).is_some_and(|status| status.good),
            Self::Sparks(change) => *change < 0,
            Self::Fall => stands_protected(game, target),
            Self::Push(_) | Self::Pull(_) | Self::Swap | Self::Teleport => {
                source.by.is_none_or(|by| teams::are_hostile(game, by, target))
            }
            _ => false,
        }
    }

    fn apply_to_actor(&self, game: &mut Game, source: &Source, pos: Pos, target: Id) {
        let scaled = |amount: u32| percent::rounded_up(amount, source.potency);
        match self {
            Self::Damage(min, max) => {
                let damage = scaled(game.rng.roll((*min, *max)));
                combat::effect_damage(game, target, source, damage);
            }
            Self::Sting(percent) => {
                let damage = health::percent_of_max(game, target, *percent).min(health::hp(game, target) / 3);
                combat::effect_damage(game, target, source, damage);
            }
            Self::Strike(percent) => source.with_user(|by| combat::power_attack(game, by, target, *percent)),
            Self::Heal(percent) => {
                health::heal(game, source.by, target, health::percent_of_max(game, target, *percent))
            }
            Self::Mend(amount) => health::heal(game, source.by, target, scaled(*amount)),
            Self::Status(kind, rounds) => {
                let user = source.by.filter(|_| source.deliberate);
                let rounds = statuses::duration(game, target, kind, *rounds, user);
                statuses::add(game, target, kind, rounds, source.by);
            }
            Self::End(kind) => statuses::remove(game, target, kind),
            Self::Cure => statuses::cure(game, target),
            Self::Sleep if !traits::has(game, target, Flag::Anchored) => sleep::put_to_sleep(game, target),
            Self::Vanish
                if game
                    .world
                    .allies
                    .get(target)
                    .is_some_and(|ally| !ally.charmed && ally.rounds.is_some()) =>
            {
                game.world.despawn(target)
            }
            Self::Rouse => sleep::wake_and_hunt(game, target),
            Self::Charm(rounds) => source.with_user(|by| summons::charm(game, by, target, *rounds)),
            Self::Lift(percent) => source.with_user(|by| downed::raise(game, by, target, false, *percent)),
            Self::Push(cells) => forced_movement::push(game, source, target, *cells),
            Self::Pull(cells) => source.with_user(|by| forced_movement::pull(game, by, target, *cells)),
            Self::Swap => source.with_user(|by| forced_movement::swap(game, by, target)),
            Self::Teleport => forced_movement::teleport(game, source, target),
            Self::Fall => forced_movement::fall(game, source, target),
            Self::Sparks(change) => levelling::change_sparks(game, target, *change),
            Self::Vigour(amount) => game.world.health.edit(target, |health| {
                (health.hp, health.max) =
                    (health.hp.saturating_add(*amount), health.max.saturating_add(*amount))
            }),
            Self::Enchant(group) => enchant(game, target, *group),
            Self::Recharge(count) => {
                for item in game.world.pack(target) {
                    game.world.items.edit(item, |item| {
                        item.charges = item.charges.map(|left| left.saturating_add(*count))
                    });
                }
            }
            // A boss's speech is logged even if the party does not see the boss.
            Self::Say(text) if game.world.bosses.has(target) || sight::is_seen(game, target) => {
                game.events.push(Event::Said { by: target, text: text.clone() })
            }
            Self::If { combination, has, below, lit, flanked, friend_within, then, otherwise } => {
                let (hp, max) = health::hp_and_max(game, target);
                let holds = has.as_ref().is_none_or(|status| statuses::has(game, target, status))
                    && below.is_none_or(|percent| u64::from(hp) * 100 < u64::from(max) * u64::from(percent))
                    && lit.is_none_or(|lit| lit == ground::is_lit(game, pos))
                    && flanked.is_none_or(|flanked| flanked == combat::is_flanked(game, target, source.by))
                    && friend_within.is_none_or(|steps| teams::has_friend_within(game, target, steps));
                if let Some(name) = combination.as_ref().filter(|_| holds) {
                    combinations::finish(game, name, target, has.as_deref());
                }
                apply(game, source, pos, Some(target), if holds { then } else { otherwise });
            }
            Self::Others(effects) if source.by != Some(target) => {
                apply(game, source, pos, Some(target), effects)
            }
            Self::User(effects) => source.with_user(|by| apply_to(game, source, by, effects)),
            _ => {}
        }
    }
}

fn stands_protected(game: &Game, actor: Id) -> bool {
    game.world.is_standing(actor) && !time::can_be_harmed(game, actor)
}

/// Changes the tile at `pos`. Does nothing if the old tile is irreplaceable, or if the new tile would block a
/// walkable cell or hurt a hero who is currently protected from harm.
fn place_tile(game: &mut Game, pos: Pos, kind: &Ref<Tile>) {
    let Some(new) = game.content.get(kind) else { return };
    let old = game.tile(pos);
    let protected = game.actor_at(pos).is_some_and(|actor| stands_protected(game, actor));
    if old.is_replaceable() && !(new.harmful && protected) && (new.walkable || !old.walkable) {
        ground::change_tile(game, pos, kind);
        if let Some(actor) = game.actor_at(pos) {
            ground::apply_tile(game, actor, pos);
        }
    }
}

fn is_bare(game: &Game, pos: Pos) -> bool {
    let tile = game.tile(pos);
    let inert = tile.trodden.is_none() && tile.on_enter.is_empty() && tile.reacts.is_empty();
    tile.walkable && inert && !tile.harmful
}

fn identify_all(game: &mut Game) {
    let carried = game.world.locations.iter().filter(|(_, at)| matches!(at, Location::Pack(_)));
    for kind in game.budget.spend_per_item(carried).map(|(item, _)| game.world.kind(item)).collect::<Vec<_>>()
    {
        identification::identify(game, &kind);
    }
}

fn enchant(game: &mut Game, hero: Id, group: ItemGroup) {
    if let Some(item) = combat::worn_item(game, hero, group) {
        game.world.items.edit(item, |item| item.plus = item.plus.saturating_add(1));
        let name = game.world.name(item);
        log::describe(game, &[hero], |say| format!("{} {name} gleams.", say.whose(hero)));
    }
}

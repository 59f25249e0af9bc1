use protocol::{Id, Kind, Role};

use crate::refusal::{Refusal, require};
use crate::rules::traits::Traits;
use crate::rules::{builds, health, levelling, perks, relics_and_curses, sight, spawning};
use crate::world::{Game, Health, Location, Mode, Spawn};

const LEVELS_PER_PLUS: u32 = 3;

pub(super) fn choose_class(game: &Game, wanted: Option<&Kind>) -> Option<Kind> {
    let taken = |class: &Kind| game.world.heroes.iter().filter(|(_, hero)| hero.class == *class).count();
    let rank =
        |class: &Kind| (Some(class) != wanted, if game.mode == Mode::Dungeon { taken(class) } else { 0 });
    let classes = game.content.classes.iter();
    classes.min_by_key(|(kind, class)| (rank(kind), class.order)).map(|(kind, _)| kind.clone())
}

pub(crate) fn may_change_class(game: &Game, hero: Id) -> bool {
    let is_new = game.world.heroes.get(hero).is_some_and(|hero| !hero.has_acted);
    game.floor.role == Role::Hearth || is_new && !game.is_in_lesson()
}

pub(crate) fn can_become(game: &Game, hero: Id, class: &Kind) -> Result<(), Refusal> {
    require(game.content.classes.contains_key(class), "There is no such class.")?;
    require(may_change_class(game, hero), "It is too late to change your class.")
}

/// A class's starting items cannot be given or sold, so that players cannot farm them by changing class.
pub(crate) fn set_class(game: &mut Game, id: Id, kind: Kind) {
    let Some(class) = game.content.classes.get(&kind).cloned() else { return };
    sight::add_to_legend(game, &kind);
    let (health, sparks) = (OldValue::health(game, id), OldValue::sparks(game, id));
    let old_class = game.world.heroes.get(id).and_then(|hero| game.content.classes.get(&hero.class)).cloned();
    discard_keepsakes(game, id, |kind| {
        old_class.iter().flat_map(|class| &class.kit).any(|it| it.id() == kind)
    });
    let mut worn = Vec::new();
    for kind in &class.kit {
        let item = put_in_pack(game, id, kind, kit_plus(game, kind));
        game.world.items.edit(item, |item| item.keepsake = true);
        worn.extend(game.item(item).filter(|def| def.group.is_gear()).map(|_| item));
    }
    // Keep on whatever else the hero wears, such as a practice run's armour.
    let group = |item: Id| game.item(item).map(|def| def.group);
    let old_gear = game.world.heroes.get(id).into_iter().flat_map(|hero| hero.worn.iter().copied());
    let kept: Vec<Id> = old_gear
        .filter(|&old| group(old).is_some() && worn.iter().all(|&new| group(new) != group(old)))
        .collect();
    worn.extend(kept);
    builds::edit(game, id, |hero| {
        (hero.class, hero.worn, hero.perks, hero.offer) = (kind, worn, Vec::new(), Vec::new());
        hero.passed_over.clear();
    });
    let paid = game.world.heroes.get(id).map_or(0, |hero| hero.paid.vigour);
    let max = match game.mode {
        Mode::Scenario { hero_hp: Some(hp) } => hp,
        _ => (class.hp + class.hp_per_level * (game.party.level - 1)).saturating_sub(paid).max(1),
    };
    game.world.health.set(id, Health { hp: 0, max });
    if !game.world.is_down(id) {
        health::restore(game, id, health.carried_over(health::max(game, id)).max(1));
    }
    let sparks = sparks.carried_over(levelling::max_sparks(game, id));
    game.world.heroes.edit(id, |hero| hero.sparks = sparks);
    perks::offer(game, id);
}

pub(super) fn plus_for_level(game: &Game) -> u32 {
    game.party.level / LEVELS_PER_PLUS
}

/// A starting item is no better than one that the party has had, or rejoining would upgrade it.
fn kit_plus(game: &Game, kind: &Kind) -> u32 {
    let carried = game.world.items.iter().filter(|&(id, item)| item.keepsake && game.world.kind(id) == *kind);
    let known = carried.map(|(_, item)| item.plus).chain(game.party.removed_kit.get(kind).copied());
    known.fold(plus_for_level(game), u32::min)
}

pub(super) fn put_in_pack(game: &mut Game, hero: Id, kind: &Kind, plus: u32) -> Id {
    let item = spawning::spawn(game, &Spawn { plus, ..Spawn::new(kind.clone(), game.floor.starts[0]) });
    game.world.locations.set(item, Location::Pack(hero));
    relics_and_curses::wear_if_relic(game, hero, item);
    sight::spot(game, item);
    item
}

/// A hero's health or sparks (mana) before a change of class.
struct OldValue {
    /// The hero's remaining health or sparks (mana), minus perk bonuses, since changing class removes perks.
    left: u32,
    spent: u32,
}

impl OldValue {
    fn health(game: &Game, hero: Id) -> Self {
        Self::new(game, hero, health::hp_and_max(game, hero), |traits| traits.max_hp)
    }

    fn sparks(game: &Game, id: Id) -> Self {
        let hero = game.world.heroes.get(id).filter(|hero| game.content.classes.contains_key(&hero.class));
        let reading = hero.map_or((0, 0), |hero| (hero.sparks, levelling::max_sparks(game, id)));
        Self::new(game, id, reading, |traits| traits.sparks)
    }

    fn new(game: &Game, hero: Id, (now, max): (u32, u32), stat: fn(&Traits) -> i32) -> Self {
        let perks = game.world.heroes.get(hero).into_iter().flat_map(|hero| &hero.perks);
        let bonuses = perks.filter_map(|kind| game.content.learnt_traits(kind)).map(|it| stat(it));
        let from_perks: u32 = bonuses.map(|bonus| bonus.max(0).unsigned_abs()).sum();
        Self { left: now.saturating_sub(from_perks), spent: max.saturating_sub(now) }
    }

    /// The hero's health or sparks (mana) after a change of class. A full bar becomes the new class's `max`.
    /// A bar that was not full never rises.
    fn carried_over(&self, max: u32) -> u32 {
        if self.spent == 0 { max } else { self.left.min(max.saturating_sub(self.spent)) }
    }
}

pub(super) fn discard_keepsakes(game: &mut Game, hero: Id, wanted: impl Fn(&Kind) -> bool) {
    for item in game.world.pack(hero) {
        if game.world.is_keepsake(item) && wanted(&game.world.kind(item)) {
            game.world.despawn(item);
        }
    }
}

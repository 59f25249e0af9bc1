//! The party's level and experience, and each hero's abilities and sparks (points spent on abilities).

use protocol::{Event, Id, Kind};

use super::{health, monster_scaling, perks, teams, traits};
use crate::content::Ref;
use crate::size_limits;
use crate::world::{Game, Mode};

pub(crate) const MAX_LEVEL: u32 = 15;
/// For scale, killing a common monster gives 100 experience.
const XP_PER_LEVEL: u32 = 1_500;
const BASE_SPARKS: u32 = 4;
const LEVEL_UP_HEAL_PERCENT: u32 = 20;

pub(crate) fn is_valid(level: u32, xp: u32) -> bool {
    (1..=MAX_LEVEL).contains(&level) && xp <= XP_PER_LEVEL
}

pub(crate) fn progress(game: &Game) -> u32 {
    game.party.xp * 100 / XP_PER_LEVEL
}

pub(crate) fn max_sparks(game: &Game, hero: Id) -> u32 {
    BASE_SPARKS.saturating_add_signed(traits::sum(game, hero, |traits| traits.sparks))
}

pub(crate) fn change_sparks(game: &mut Game, hero: Id, change: i32) {
    let max = max_sparks(game, hero);
    game.world.heroes.edit(hero, |hero| hero.sparks = hero.sparks.saturating_add_signed(change).min(max));
}

pub(crate) fn abilities(game: &Game, hero: Id) -> Vec<Kind> {
    let mut known: Vec<Kind> = Vec::new();
    for ability in traits::of(game, hero).flat_map(|traits| &traits.abilities).map(Ref::id) {
        if known.len() < size_limits::MAX_ABILITIES_PER_HERO && !known.contains(ability) {
            known.push(ability.clone());
        }
    }
    known
}

/// Every hero who fought the monster earns sparks (ability points), so stealing the kill gains nothing.
pub(crate) fn reward_kill(game: &mut Game, monster: Id, by: Option<Id>) {
    let (Some(state), Some(breed)) = (game.world.monsters.get(monster), game.breed(monster)) else { return };
    if state.summoned {
        return;
    }
    let mut heroes = state.opponents.clone();
    heroes.extend(by.and_then(|by| teams::owning_hero(game, by)));
    heroes.into_iter().for_each(|hero| earn_sparks(game, hero, monster_scaling::current(game).sparks));
    if game.mode == Mode::Dungeon {
        let monsters =
            if breed.phases.is_empty() { monster_scaling::spawned_for(game).monsters } else { 100 };
        game.party.xp += breed.xp * 100 * 100 / monsters;
    }
    while game.party.xp >= XP_PER_LEVEL && game.party.level < MAX_LEVEL {
        game.party.xp -= XP_PER_LEVEL;
        level_up(game);
        game.events.push(Event::LevelUp { level: game.party.level });
    }
    game.party.xp = game.party.xp.min(XP_PER_LEVEL);
}

pub(crate) fn earn_sparks(game: &mut Game, id: Id, percent: u32) {
    let Some(hero) = game.world.heroes.get_mut(id) else { return };
    let earned = hero.spark_progress.saturating_add(percent);
    hero.spark_progress = earned % 100;
    change_sparks(game, id, (earned / 100).cast_signed());
}

/// Does nothing if the party has that level already. Several levels at once are logged as one.
pub(crate) fn raise_to(game: &mut Game, level: u32) {
    let level = level.min(MAX_LEVEL);
    if game.party.level < level {
        (game.party.level..level).for_each(|_| level_up(game));
        game.party.xp = 0;
        game.events.push(Event::LevelUp { level });
    }
}

fn level_up(game: &mut Game) {
    game.party.level += 1;
    for id in game.world.heroes.ids() {
        let class = game.world.heroes.get(id).and_then(|hero| game.content.classes.get(&hero.class));
        let growth = class.map_or(0, |class| class.hp_per_level);
        game.world.health.edit(id, |health| health.max = health.max.saturating_add(growth));
        if !game.world.is_down(id) {
            health::restore(game, id, growth + health::percent_of_max(game, id, LEVEL_UP_HEAL_PERCENT));
        }
        change_sparks(game, id, i32::MAX);
        perks::offer(game, id);
    }
}

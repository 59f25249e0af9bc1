//! Heroes at 0 hit points: falling, being revived, and what happens when the whole party is down.

use protocol::{Event, Flag, Id, Status};

use super::{combat, health, levelling, log, marked_attacks, revival_embers, time, traits};
use crate::refusal::{Refusal, require};
use crate::world::{Game, Presence, Turn};

const EMBER_LIFT_HP_PERCENT: u32 = 100;
const WOUNDED_LIFT_HP_PERCENT: u32 = 25;

pub(crate) fn fall(game: &mut Game, hero: Id) {
    game.world
        .heroes
        .edit(hero, |hero| (hero.presence, hero.tally.falls) = (Presence::Down, hero.tally.falls + 1));
    game.world.conditions.remove(hero);
    // Refill energy, so that the hero can act as soon as they are revived. Skip this if their own action
    // downed them, because the refill would make that action free.
    if game.turn != Turn::Action(hero) {
        game.world.energy.set(hero, time::ACTION_COST);
    }
    game.events.push(Event::Fell { hero });
    traits::trigger_passively(game, hero, hero, |traits| &traits.on_fall);
}

pub(crate) fn can_lift(game: &Game, by: Id, hero: Id) -> Result<(), Refusal> {
    let beside = game.world.is_down(hero) && game.world.steps_between(by, hero) == Some(1);
    require(beside, "Stand next to a fallen friend to lift them.")?;
    require(
        game.party.embers > 0 || !lift_costs_an_ember(game, by),
        "No ember is left. Get out of danger first.",
    )
}

fn lift_costs_an_ember(game: &Game, by: Id) -> bool {
    time::in_danger(game, by) && !traits::has(game, by, Flag::FreeLifts)
}

pub(crate) fn lift(game: &mut Game, by: Id, hero: Id) {
    let ember = lift_costs_an_ember(game, by);
    if ember {
        game.party.embers -= 1;
        levelling::change_sparks(game, hero, i32::MAX);
    }
    raise(game, by, hero, ember, if ember { EMBER_LIFT_HP_PERCENT } else { WOUNDED_LIFT_HP_PERCENT });
    if !ember {
        limit_to_health_before_fall(game, hero);
    }
    time::join_fight_of(game, by, hero);
}

/// Without this limit, a hero who is nearly down could gain health by falling on purpose.
fn limit_to_health_before_fall(game: &mut Game, hero: Id) {
    let least = health::percent_of_max(game, hero, game.difficulty().least_lift);
    if let Some(before) = game.world.heroes.get(hero).and_then(|hero| hero.hp_before_fall) {
        game.world.health.edit(hero, |health| health.hp = health.hp.min(before.max(least).max(1)));
    }
}

/// Revives a hero with `percent` of their health. They gain a wound, unless an ember (extra life) was spent.
pub(crate) fn raise(game: &mut Game, by: Id, hero: Id, ember: bool, percent: u32) {
    if !game.world.is_down(hero) {
        return;
    }
    game.world.heroes.edit(hero, |hero| hero.wounds += u32::from(!ember));
    if by == hero {
        log::describe(game, &[hero], |say| {
            format!("{} again, with a wound.", say.does(hero, ["rise", "rises"]))
        });
        return stand_up(game, hero, percent.max(1));
    }
    game.events.push(Event::Lifted { hero, by, ember });
    stand_up(game, hero, percent.max(1));
    combat::tally(game, Some(by), |tally| tally.lifts += 1);
    traits::trigger_passively(game, by, hero, |traits| &traits.on_lift);
}

fn stand_up(game: &mut Game, hero: Id, percent: u32) {
    game.world.heroes.edit(hero, |hero| hero.presence = Presence::Standing);
    health::restore(game, hero, health::percent_of_max(game, hero, percent));
    marked_attacks::on_hero_moved(game, hero);
}

pub(crate) fn anyone_down_or_in_danger(game: &Game) -> bool {
    game.world.down().next().is_some() || game.world.standing().any(|hero| time::in_danger(game, hero))
}

/// Whether the torch would raise the party if everyone fell. A lesson cannot be lost.
fn can_rekindle(game: &Game) -> bool {
    game.is_in_lesson() || game.party.embers > 0 && !game.rungs().any(|rung| rung.no_rekindling)
}

/// A lesson's companion does not count as down, since they are there to be lifted by a player.
fn all_present_are_down(game: &Game) -> bool {
    game.world.standing().next().is_none()
        && game.world.down().any(|hero| Some(hero) != game.lesson_companion())
}

fn someone_left_mid_fight(game: &Game) -> bool {
    game.world.heroes.iter().any(|(_, hero)| hero.presence.left_mid_fight())
}

/// Whether the party is all down, but not yet defeated because a hero who left in mid-fight may return.
pub(crate) fn is_defeat_deferred(game: &Game) -> bool {
    game.status == Status::Playing
        && all_present_are_down(game)
        && !can_rekindle(game)
        && someone_left_mid_fight(game)
}

pub(crate) fn declare_defeat(game: &mut Game) {
    game.status = Status::Defeat;
}

pub(crate) fn revive_party_or_defeat(game: &mut Game) {
    if !all_present_are_down(game) {
        if someone_left_mid_fight(game)
            && game.world.standing().next().is_some()
            && !anyone_down_or_in_danger(game)
        {
            clear_left_mid_fight(game);
        }
    } else if can_rekindle(game) {
        let fallen: Vec<Id> = game.world.down().collect();
        revival_embers::pay_for_party_revival(game);
        game.events.push(Event::Rekindled);
        for &hero in &fallen {
            stand_up(game, hero, game.content.scaling(game.world.heroes.len()).rise_health);
        }
        time::update_opponents(game);
    } else if !someone_left_mid_fight(game) {
        declare_defeat(game);
    }
}

fn clear_left_mid_fight(game: &mut Game) {
    for (_, hero) in game.world.heroes.iter_mut() {
        if let Presence::Away(absence) = &mut hero.presence {
            absence.left_mid_fight = false;
        }
    }
}

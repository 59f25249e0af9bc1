use std::collections::BTreeSet;

use protocol::rules::STAIRS_REACH;
use protocol::{Alarm, Event, Flag, Id, Role, Status, Tally, Team};

use super::{catch_up, latecomers, lesson, route};
use crate::mapgen::Rect;
use crate::refusal::{Refusal, require};
use crate::rules::{
    flight_home, ground, health, levelling, log, revival_embers, sight, spawning, teams, time, traits,
};
use crate::world::{Floor, Game, Location, Presence, StairsCall};

/// The percentage of health restored on taking the stairs. Leaving a boss or safe floor heals fully instead.
const HEAL_PERCENT: u32 = 40;
/// How long the stairs of a flight stay shut after a hero steps away.
const STRAGGLER_ROUNDS: u32 = 8;

pub(crate) fn can_descend(game: &Game, hero: Id) -> Result<(), Refusal> {
    let on_stairs = game.actor_pos(hero).is_some_and(|pos| game.tile(pos).stairs);
    require(
        on_stairs || game.party.call.is_some() || game.floor.role == Role::Hearth,
        "There are no stairs here.",
    )?;
    require(!is_sealed(game), "The stairs are sealed while their keeper lives.")?;
    require(
        game.floor.stairs_shut_rounds == 0,
        "A friend who stepped away is still catching up. Hold on a little.",
    )?;
    stranded_hero(game).map_or(Ok(()), |hero| Err(Refusal::InDanger(game.world.name(hero))))
}

/// Whether a living boss blocks the stairs. They stay open if the only hero standing carries the fire (the
/// quest item), because that hero cannot attack.
fn is_sealed(game: &Game) -> bool {
    let helpless = game.party.bearer.is_some() && game.world.standing().count() == 1;
    !helpless && game.world.bosses.iter().any(|(boss, _)| teams::team(game, boss) == Team::Foe)
}

impl Game {
    /// Whether the party has left the first hearth, other than for a lesson.
    pub fn has_set_out(&self) -> bool {
        !is_at_first_hearth(self) && !self.is_in_lesson()
    }
}

pub(crate) fn is_at_first_hearth(game: &Game) -> bool {
    game.floor.role == Role::Hearth && !game.party.started
}

pub(crate) fn call_or_accept(game: &mut Game, hero: Id) {
    if game.party.call.is_none() {
        game.events.push(Event::Called { by: hero });
    }
    game.party.call.get_or_insert(StairsCall { by: hero, accepted: BTreeSet::new() }).accepted.insert(hero);
}

pub(crate) fn stay(game: &mut Game, by: Id) {
    game.party.call = None;
    game.events.push(Event::Stayed { by, danger: false });
}

pub(crate) fn update_call(game: &mut Game) {
    let Some(call) = &game.party.call else { return };
    if let Some(by) = stranded_hero(game) {
        game.party.call = None;
        game.events.push(Event::Stayed { by, danger: true });
    } else if game.world.standing().next().is_none() {
        game.party.call = None;
    } else if game.world.standing().all(|hero| call.accepted.contains(&hero)) {
        depart(game);
    }
}

pub(crate) fn depart_on_timeout(game: &mut Game) -> Result<(), Refusal> {
    require(
        game.party.call.is_some() && game.party.paused_by.is_none() && game.floor.role != Role::Hearth,
        "No call is counting down.",
    )?;
    depart(game);
    Ok(())
}

/// A hero who is in danger and too far from the stairs to leave with the party.
fn stranded_hero(game: &Game) -> Option<Id> {
    let must_be_near_stairs = |&hero: &Id| match game.floor.role {
        Role::Hearth => false,
        Role::Flight => true,
        _ => time::in_danger(game, hero),
    };
    game.world.standing().filter(must_be_near_stairs).find(|&hero| !is_near_stairs(game, hero))
}

fn is_near_stairs(game: &Game, hero: Id) -> bool {
    let pos = game.actor_pos(hero).unwrap_or_default();
    Rect::around(pos, STAIRS_REACH).cells().any(|cell| game.tile(cell).stairs)
}

/// Call before a hero leaves the map. In the flight home, the stairs then stay shut for a while. Otherwise a
/// hero who had fallen behind could step away, and the party could descend at once.
pub(super) fn shut_for_straggler(game: &mut Game, hero: Id) {
    let has_company = game.world.standing().any(|friend| friend != hero);
    if game.floor.role == Role::Flight
        && game.world.is_standing(hero)
        && has_company
        && !is_near_stairs(game, hero)
    {
        game.floor.stairs_shut_rounds = STRAGGLER_ROUNDS;
    }
}

pub(super) fn reopen_if_all_are_back(game: &mut Game) {
    let is_out = |presence| matches!(presence, Presence::Away(absence) if absence.same_floor);
    if !game.world.heroes.iter().any(|(_, hero)| is_out(hero.presence)) {
        game.floor.stairs_shut_rounds = 0;
    }
}

fn depart(game: &mut Game) {
    let caller = game.party.call.take().map(|call| call.by);
    if game.is_in_lesson() {
        return lesson::finish(game);
    }
    if lesson::start(game).is_some() {
        return;
    }
    game.party.started |= game.floor.role != Role::Hearth;
    match route::next_floor(game, caller) {
        Some(floor) => arrive(game, floor),
        None => game.status = Status::Victory,
    }
}

pub(crate) fn arrive(game: &mut Game, floor: Floor) {
    let rests_fully = matches!(game.floor.role, Role::Hearth | Role::Arena);
    for id in game.world.names.ids() {
        let carried =
            matches!(game.world.locations.get(id), Some(&Location::Pack(by)) if game.world.heroes.has(by));
        game.world.positions.remove(id);
        let permanent_ally = game.world.allies.get(id).is_some_and(|ally| ally.rounds.is_none());
        if !(game.world.heroes.has(id) || carried || permanent_ally) {
            game.world.despawn(id);
        }
    }
    if is_at_first_hearth(game) {
        reset_after_hearth(game);
    }
    let left = std::mem::replace(&mut game.floor, floor);
    game.party.route.moods.extend(left.stage.zip(left.mood));
    game.party.bearer.take_if(|_| game.floor.role != Role::Flight);
    game.events.push(Event::Arrived { depth: game.floor.depth });
    sight::rebuild(game);
    // Reveal the whole map in a boss fight and during the final escape, where there is no time to explore.
    if matches!(game.floor.role, Role::Arena | Role::Flight) {
        sight::reveal_floor(game);
    }
    game.world
        .heroes
        .iter_mut()
        .for_each(|(_, hero)| hero.late &= matches!(hero.presence, Presence::Away(_)));
    spawning::spawn_pending(game);
    latecomers::rest_removed(game, HEAL_PERCENT, rests_fully);
    for (nth, actor) in game.world.heroes.ids().into_iter().chain(game.world.allies.ids()).enumerate() {
        rest_on_arrival(game, actor, rests_fully);
        let start = game.floor.starts[nth % game.floor.starts.len()];
        let here = game.world.is_standing(actor) || game.world.allies.has(actor) && !game.budget.is_spent();
        if here && let Some(pos) = ground::nearest_free_cell(game, start) {
            ground::enter(game, actor, pos);
        }
    }
    catch_up::on_arrival(game, left.depth);
    for hero in game.world.heroes.ids() {
        traits::trigger_passively(game, hero, hero, |traits| &traits.on_arrival);
    }
    if let Some(mood) = game.mood().cloned() {
        log::note(game, &format!("This floor's mood is {}. {}", mood.look.name, mood.look.about));
    }
    game.world.heroes.ids().into_iter().for_each(|hero| sight::alarm(game, hero, Alarm::Floor));
    flight_home::ensure_bearer(game);
    time::update_opponents(game);
}

/// Resets the party's spare lives and statistics, so that practice fights before the run do not count.
fn reset_after_hearth(game: &mut Game) {
    revival_embers::reset(game);
    game.world.heroes.iter_mut().for_each(|(_, hero)| hero.tally = Tally::default());
}

fn rest_on_arrival(game: &mut Game, actor: Id, rests_fully: bool) {
    let [keeps_wounds, is_cold, is_sleepless] = [Flag::KeepsWounds, Flag::ColdStairs, Flag::Sleepless]
        .map(|flag| !rests_fully && traits::has(game, actor, flag));
    let heal_percent = match () {
        () if rests_fully => 100,
        () if is_sleepless => u32::from(game.world.is_down(actor)),
        () => HEAL_PERCENT,
    };
    // A hero who stepped away from a fight that the party then fled is healed only as far as a fallen one.
    let left_mid_fight = game.world.presence(actor).is_some_and(Presence::left_mid_fight);
    game.world.heroes.edit(actor, |hero| {
        hero.wounds = if keeps_wounds { hero.wounds } else { 0 };
        hero.looted.clear();
        match &mut hero.presence {
            Presence::Away(absence) => absence.same_floor = false,
            present => *present = Presence::Standing,
        }
    });
    game.world.conditions.remove(actor);
    game.world.marks.remove(actor);
    game.world.energy.set(actor, if game.world.heroes.has(actor) { time::ACTION_COST } else { 0 });
    levelling::change_sparks(game, actor, if is_cold { 0 } else { i32::MAX });
    let had = if left_mid_fight { health::hp(game, actor) } else { 0 };
    health::restore(game, actor, health::percent_of_max(game, actor, heal_percent).saturating_sub(had));
}

//! Puts the party on a new floor, and rests it.

use protocol::{Alarm, Event, Flag, Id, Role, Tally};

use super::{catch_up, latecomers};
use crate::rules::{
    flight_home, ground, health, levelling, log, revival_embers, sight, spawning, time, traits,
};
use crate::world::{Floor, Game, Location, Presence};

/// The percentage of health restored on taking the stairs. Leaving a boss or safe floor heals fully instead.
const HEAL_PERCENT: u32 = 40;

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
    if game.is_at_first_hearth() {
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

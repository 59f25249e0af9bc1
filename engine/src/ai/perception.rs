use protocol::limits::SIGHT_RADIUS;
use protocol::{Flag, Id, Pos, Team};

use super::{sleep, target_memory};
use crate::rules::{combat, health, sight, statuses, teams, time, traits};
use crate::world::Game;

/// Whether `me` sees `other`. Uses cached sight if either is a hero or a hero's ally, or else traces a line.
pub(crate) fn sees(game: &Game, me: Id, other: Id) -> bool {
    let (Some(mine), Some(theirs)) = (game.actor_pos(me), game.actor_pos(other)) else { return false };
    match (teams::team(game, me), teams::team(game, other)) {
        (Team::Ally, _) => game.sight.sees(me, theirs),
        (_, Team::Ally) => game.sight.sees(other, mine),
        _ => {
            mine.steps_to(theirs) <= sight::radius(game) as u32
                && game.floor.terrain.is_clear_between(mine, theirs)
        }
    }
}

pub(super) fn enemies(game: &Game, me: Id) -> Vec<Id> {
    let berserk = traits::has(game, me, Flag::Berserk);
    let (here, is_ally) = (game.actor_pos(me), teams::team(game, me) == Team::Ally);
    let noticed = |other: Id, there: Pos| {
        let next_to = here.is_some_and(|here| here.steps_to(there) == 1);
        // The party's allies ignore sleeping and invulnerable monsters. A monster that is not berserk itself
        // fights a berserk one only when adjacent.
        let attackable = match teams::owning_hero(game, other) {
            Some(hero) => time::can_be_harmed(game, hero),
            None if is_ally => sleep::is_awake(game, other) && !traits::has(game, other, Flag::Invulnerable),
            None if berserk => true,
            None => {
                next_to && (teams::team(game, other) == Team::Ally || traits::has(game, other, Flag::Berserk))
            }
        };
        attackable
            && teams::are_hostile(game, me, other)
            && sees(game, me, other)
            && (next_to || !traits::has(game, me, Flag::Blind) && !traits::has(game, other, Flag::Invisible))
    };
    let is_noticed = |&(other, there): &(Id, Pos)| noticed(other, there);
    if is_ally || berserk {
        return within(game, me, SIGHT_RADIUS as u32).filter(is_noticed).map(|(id, _)| id).collect();
    }
    let mut enemies: Vec<Id> = party_and_neighbours(game, me).filter(is_noticed).map(|(id, _)| id).collect();
    enemies.sort_unstable();
    enemies
}

/// The party and the adjacent actors, who are the only candidates for an ordinary foe's attack. In a crowd,
/// they are far fewer than all who are in range.
fn party_and_neighbours(game: &Game, me: Id) -> impl Iterator<Item = (Id, Pos)> {
    let (world, here) = (&game.world, game.actor_pos(me));
    let party = world.heroes.iter().map(|(id, _)| id).chain(world.allies.iter().map(|(id, _)| id));
    let is_in_range = move |there| here.is_some_and(|here| here.steps_to(there) <= SIGHT_RADIUS as u32);
    let party = party.filter_map(|id| Some((id, game.actor_pos(id)?)));
    let columns =
        [-1, 0, 1].into_iter().filter_map(move |dx| Some(here?.offset(dx, -1)..=here?.offset(dx, 1)));
    let neighbours = columns.flat_map(|column| world.positions.between(column));
    let neighbours = neighbours.filter(move |&(id, _)| id != me && teams::owning_hero(game, id).is_none());
    game.budget.spend_per_item(party.chain(neighbours)).filter(move |&(_, at)| is_in_range(at))
}

pub(super) fn enemy_cells(game: &Game, me: Id) -> Vec<Pos> {
    enemies(game, me).into_iter().filter_map(|enemy| game.actor_pos(enemy)).collect()
}

/// Picks an enemy to attack. In order of priority: one that taunted `me`, an adjacent one, the hero carrying
/// the fire (the quest item), the one that `me` is already chasing, the nearest, the weakest.
/// Staying with one target lets players predict the attack.
pub(super) fn target(game: &Game, me: Id) -> Option<Id> {
    let taunter = statuses::inflicted_by(game, me, Flag::Taunted);
    let hunted = target_memory::current(game, me)
        .map(|hunt| hunt.target)
        .filter(|_| !traits::has(game, me, Flag::Berserk));
    enemies(game, me).into_iter().min_by_key(|&enemy| {
        let steps = game.world.steps_between(me, enemy);
        let is = |wanted: Option<Id>| Some(enemy) == wanted;
        (!is(taunter), steps != Some(1), !is(game.party.bearer), !is(hunted), steps, health::hp(game, enemy))
    })
}

pub(super) fn adjacent_target(game: &Game, me: Id) -> Option<Id> {
    target(game, me).filter(|&enemy| is_adjacent(game, me, enemy))
}

/// The enemy to use a power on. `None` if the monster sees no enemy, or is silenced.
pub(super) fn power_target(game: &Game, me: Id) -> Option<Id> {
    target(game, me).filter(|_| !traits::has(game, me, Flag::Silenced))
}

/// Whether any enemy is adjacent, even a hero who cannot be harmed in this round.
pub(super) fn is_engaged(game: &Game, me: Id) -> bool {
    combat::is_flanked(game, me, None)
}

pub(super) fn is_adjacent(game: &Game, me: Id, other: Id) -> bool {
    game.world.steps_between(me, other) == Some(1)
}

pub(super) fn friends(game: &Game, me: Id, steps: u32) -> Vec<Id> {
    let friend = |other: Id| {
        teams::team(game, other) == teams::team(game, me)
            && !teams::are_hostile(game, me, other)
            && !game.world.is_down(other)
            && sees(game, me, other)
    };
    within(game, me, steps).map(|(id, _)| id).filter(|&other| friend(other)).collect()
}

fn within(game: &Game, me: Id, steps: u32) -> impl Iterator<Item = (Id, Pos)> {
    let here = game.actor_pos(me);
    let is_near = move |there| here.is_some_and(|here| (1..=steps).contains(&here.steps_to(there)));
    game.spend_on_entity_scan();
    game.budget.spend_per_item(game.world.positions.iter().filter(move |&(_, there)| is_near(there)))
}

//! Who is dealing with whom, and so who shares a round.

use protocol::{Id, Pos, Role, Team};

use crate::ai::{hunt, sleep};
use crate::rules::{sight, teams};
use crate::world::trace::trace;
use crate::world::{Fight, Game, Mind};

pub(crate) fn fight_of(game: &Game, hero: Id) -> Fight {
    let mut fight = Fight::from([hero]);
    loop {
        let before = fight.len();
        for (_, mind) in game.world.minds.iter() {
            if mind.foes.iter().any(|foe| fight.contains(foe)) {
                fight.extend(standing_foes(game, mind));
            }
        }
        if fight.len() == before {
            return fight;
        }
    }
}

pub(crate) fn in_danger(game: &Game, hero: Id) -> bool {
    game.world.is_standing(hero) && game.world.minds.iter().any(|(_, mind)| mind.foes.contains(&hero))
}

/// The monsters that have a part in this fight's round. One that was put to sleep has one more, to lose its foes in.
pub(super) fn monsters_of(game: &Game, fight: &Fight) -> Vec<Id> {
    let stirring = game.world.minds.iter().filter(|(_, mind)| mind.awake || !mind.foes.is_empty());
    let theirs =
        stirring.filter(|&(id, mind)| timekeeper(game, id, mind).is_some_and(|hero| fight.contains(&hero)));
    theirs.map(|(id, _)| id).collect()
}

/// A hero on whose time the monster runs: its owner, else a foe, else its quarry, else whoever is nearest.
fn timekeeper(game: &Game, monster: Id, mind: &Mind) -> Option<Id> {
    let owner = game.world.allies.get(monster).map(|ally| ally.owner);
    let quarry = mind.hunt.map(|hunt| hunt.quarry).filter(|&hero| game.world.is_standing(hero));
    owner
        .or(standing_foes(game, mind).next())
        .or(quarry)
        .or_else(|| nearest_hero(game, game.world.places.get(monster)?))
}

pub(crate) fn nearest_hero(game: &Game, pos: Pos) -> Option<Id> {
    game.world.standing().min_by_key(|&hero| game.world.places.get(hero).map(|at| at.distance_squared(pos)))
}

fn standing_foes<'a>(game: &'a Game, mind: &'a Mind) -> impl Iterator<Item = Id> + 'a {
    mind.foes.iter().copied().filter(|&foe| game.world.is_standing(foe))
}

/// Every waking monster takes each hero that it sees as a foe.
pub(crate) fn notice(game: &mut Game) {
    sight::look_around(game);
    let awake = game.world.minds.iter().filter(|(_, mind)| mind.awake);
    for monster in awake.map(|(id, _)| id).collect::<Vec<_>>() {
        take_foes(game, monster);
    }
}

/// As [`notice`], for one monster that has just acted.
pub(super) fn notice_by(game: &mut Game, monster: Id) {
    sight::look_around(game);
    take_foes(game, monster);
}

fn take_foes(game: &mut Game, monster: Id) {
    let seen = heroes_it_minds(game, monster);
    if let Some(&first) = seen.first() {
        game.world.minds.edit(monster, |mind| mind.foes.extend(seen));
        hunt::start_if_idle(game, monster, first);
    }
}

/// A hero who attacks a monster, hit or miss, or whose ally does, is its foe until it has had a round to answer.
pub(crate) fn provoke(game: &mut Game, monster: Id, by: Id) {
    sleep::wake(game, monster);
    if let Some(hero) = teams::patron(game, by).filter(|_| teams::team(game, monster) == Team::Foe) {
        trace!(game, MonsterAttacked(monster));
        game.world.minds.edit(monster, |mind| {
            mind.foes.insert(hero);
            mind.attackers.insert(hero);
        });
        hunt::start_if_idle(game, monster, hero);
    }
}

/// Whoever helps a monster's foe becomes one.
pub(crate) fn help(game: &mut Game, helper: Id, friend: Id) {
    if game.world.is_standing(friend) {
        for (_, mind) in game.world.minds.iter_mut().filter(|(_, mind)| mind.foes.contains(&friend)) {
            mind.foes.insert(helper);
        }
    }
}

/// Ends a monster's round: it keeps only the foes that it sees, or that attacked it.
pub(super) fn forget_the_unseen(game: &mut Game, monster: Id) {
    let seen = heroes_it_minds(game, monster);
    game.world.minds.edit(monster, |mind| {
        let attackers = std::mem::take(&mut mind.attackers);
        mind.foes.retain(|foe| seen.contains(foe) || attackers.contains(foe));
    });
}

/// Those that it sees, or whose allies it sees. For a boss, in its arena and in the flight home, that is
/// everyone; at the hearth, no one.
fn heroes_it_minds(game: &Game, monster: Id) -> Vec<Id> {
    let hostile = game.world.minds.get(monster).is_some_and(|mind| mind.awake && mind.team == Team::Foe);
    let Some(pos) = game.world.places.get(monster).filter(|_| hostile && game.floor.role != Role::Hearth)
    else {
        return Vec::new();
    };
    let relentless = game.world.bosses.has(monster) || matches!(game.floor.role, Role::Arena | Role::Flight);
    game.budget.scan(game.world.allies.len() * game.world.heroes.len());
    let by_proxy =
        |hero| game.world.allies.iter().any(|(id, ally)| ally.owner == hero && game.sight.sees(id, pos));
    game.world.standing().filter(|&hero| relentless || game.sight.sees(hero, pos) || by_proxy(hero)).collect()
}

//! Who is dealing with whom, and so who shares a round.

use std::collections::BTreeSet;

use protocol::{Id, Pos};

use crate::world::Mind;
use crate::{Game, minds, sight};

/// Standing heroes who are linked by shared monsters.
pub(crate) type Fight = BTreeSet<Id>;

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

/// The monsters that act in this fight's round.
pub(super) fn monsters_of(game: &Game, fight: &Fight) -> Vec<Id> {
    let awake = game.world.minds.iter().filter(|(_, mind)| mind.awake);
    let theirs =
        awake.filter(|&(id, mind)| timekeeper(game, id, mind).is_some_and(|hero| fight.contains(&hero)));
    theirs.map(|(id, _)| id).collect()
}

/// A hero on whose time the monster runs: a foe, else its quarry, else whoever is nearest.
fn timekeeper(game: &Game, monster: Id, mind: &Mind) -> Option<Id> {
    let quarry = mind.hunt.map(|hunt| hunt.quarry).filter(|&hero| game.world.is_standing(hero));
    standing_foes(game, mind)
        .next()
        .or(quarry)
        .or_else(|| nearest_hero(game, game.world.places.get(monster)?))
}

fn nearest_hero(game: &Game, pos: Pos) -> Option<Id> {
    game.world.standing().min_by_key(|&hero| game.world.places.get(hero).map(|at| at.distance_squared(pos)))
}

fn standing_foes<'a>(game: &'a Game, mind: &'a Mind) -> impl Iterator<Item = Id> + 'a {
    mind.foes.iter().copied().filter(|&foe| game.world.is_standing(foe))
}

/// Every waking monster takes each hero that it sees as a foe.
pub(crate) fn notice(game: &mut Game) {
    sight::look_around(game);
    let awake = game.world.minds.iter().filter(|&(id, mind)| mind.awake && game.is_shown(id));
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
    let seen = heroes_in_sight_of(game, monster);
    if let Some(&first) = seen.first() {
        game.world.minds.edit(monster, |mind| mind.foes.extend(seen));
        minds::pick_up_the_scent(game, monster, first);
    }
}

/// A hero who attacks a monster, hit or miss, is its foe until it has had a round to answer.
pub(crate) fn provoke(game: &mut Game, monster: Id, by: Id) {
    if game.world.heroes.has(by) {
        minds::wake(game, monster);
        game.world.minds.edit(monster, |mind| {
            mind.foes.insert(by);
            mind.attackers.insert(by);
        });
        minds::pick_up_the_scent(game, monster, by);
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
    let seen = heroes_in_sight_of(game, monster);
    game.world.minds.edit(monster, |mind| {
        let attackers = std::mem::take(&mut mind.attackers);
        mind.foes.retain(|foe| seen.contains(foe) || attackers.contains(foe));
    });
}

fn heroes_in_sight_of(game: &Game, monster: Id) -> Vec<Id> {
    let Some(pos) = game.world.places.get(monster) else { return Vec::new() };
    game.world.standing().filter(|&hero| game.sight.sees(hero, pos)).collect()
}

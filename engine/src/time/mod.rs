//! How several players share turns. `docs/time.md` states the promises that this keeps.

mod fights;

use protocol::Id;

pub(crate) use fights::{Fight, fight_of, help, in_danger, notice, provoke};

use crate::referee::{Beat, record};
use crate::{Game, minds};

/// What an action costs.
pub(crate) const ACTION: u32 = 100;
/// What a round gives, at normal speed.
pub(crate) const NORMAL_SPEED: u32 = 100;
const SLOWEST: u32 = 50;
const FASTEST: u32 = 200;

/// Whose time it is, within one step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Turn {
    #[default]
    Nobody,
    Action(Id),
    Round(Fight),
}

pub(crate) fn is_ready(game: &Game, hero: Id) -> bool {
    game.world.is_standing(hero) && game.world.energy.get(hero).is_some_and(|&energy| energy >= ACTION)
}

/// A hero is harmed only by their own action or their own fight's round.
pub(crate) fn is_exposed(game: &Game, hero: Id) -> bool {
    let theirs = match &game.turn {
        Turn::Nobody => false,
        Turn::Action(actor) => *actor == hero,
        Turn::Round(fight) => fight.contains(&hero),
    };
    theirs && game.world.is_standing(hero)
}

/// Runs a hero's action on their own time, and charges them for it.
pub(crate) fn take_turn(game: &mut Game, hero: Id, action: impl FnOnce(&mut Game)) {
    spend(game, hero);
    begin(game, Turn::Action(hero));
    action(game);
    begin(game, Turn::Nobody);
    minds::stir_sleepers(game, hero);
}

/// A fight in which no hero is ready, so that its round is due.
pub(crate) fn complete_fight(game: &Game) -> Option<Fight> {
    let spent = game.world.standing().filter(|&hero| !is_ready(game, hero));
    spent.map(|hero| fight_of(game, hero)).find(|fight| !fight.iter().any(|&hero| is_ready(game, hero)))
}

/// Who takes part is fixed here: a hero whom a monster first sees during the round is safe from it.
pub(crate) fn run_round(game: &mut Game, fight: Fight) {
    let monsters = fights::monsters_of(game, &fight);
    begin(game, Turn::Round(fight.clone()));
    for &monster in &monsters {
        record(game, || Beat::Included(monster));
        gain(game, monster);
        while spend(game, monster) {
            record(game, || Beat::Acted(monster));
            minds::act(game, monster);
            fights::notice_by(game, monster);
        }
    }
    begin(game, Turn::Nobody);
    notice(game);
    for &monster in &monsters {
        fights::forget_the_unseen(game, monster);
    }
    for &hero in &fight {
        if game.world.is_standing(hero) {
            gain(game, hero);
        }
    }
}

fn begin(game: &mut Game, turn: Turn) {
    record(game, || Beat::Began(turn.clone()));
    game.turn = turn;
}

fn gain(game: &mut Game, actor: Id) {
    let breed = game.world.kinds.get(actor).and_then(|kind| game.content.breeds.get(kind));
    let speed = breed.map_or(NORMAL_SPEED, |breed| breed.speed).clamp(SLOWEST, FASTEST);
    game.world.energy.edit(actor, |energy| *energy += speed);
}

/// Pays for one action, if the actor can.
fn spend(game: &mut Game, actor: Id) -> bool {
    let Some(energy) = game.world.energy.get_mut(actor).filter(|energy| **energy >= ACTION) else {
        return false;
    };
    *energy -= ACTION;
    true
}

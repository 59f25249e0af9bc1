use protocol::{Event, Id, Pos, Team};

use super::Plan;
use crate::ai::behaviour_state;
use crate::refusal::{Refusal, require};
use crate::rules::effects::{self, Source};
use crate::rules::ground::mechanisms::{self, Trigger};
use crate::rules::{ground, log, teams};
use crate::world::{Ally, Game};

const LINES_SAID: &str = "lines said";

pub(super) fn plan_bump(game: &Game, from: Pos, pos: Pos) -> Result<Plan, Refusal> {
    let tile = game.tile(pos);
    match tile.unlocks {
        Some(_) => {
            require(game.party.keys > 0, "It is locked, and the party has no key.").map(|()| Plan::Bump(pos))
        }
        None if tile.rolls_on.is_some() => mechanisms::rolls_to(game, from, pos)
            .map(|to| Plan::PushTile { from: pos, to })
            .ok_or(Refusal::Impossible("It will not roll that way.")),
        None if !tile.is_usable() => Err(Refusal::Blocked(tile.look.name.clone())),
        None => Ok(Plan::Bump(pos)),
    }
}

pub(super) fn bump(game: &mut Game, hero: Id, pos: Pos) {
    let tile = game.tile(pos).clone();
    if let Some(unlocked) = &tile.unlocks {
        game.party.keys -= 1;
        log::describe(game, &[hero], |say| {
            format!("{} the {}.", say.does(hero, ["unlock", "unlocks"]), tile.look.name)
        });
        ground::change_tile(game, pos, unlocked);
    }
    effects::apply_at(game, &Source::passive(Some(hero), tile.look.name.clone()), pos, &tile.on_bump);
    mechanisms::trigger(game, pos, Trigger::Bump);
}

pub(super) fn talk_to(game: &mut Game, hero: Id, person: Id) {
    let said = behaviour_state::recall(game, person, LINES_SAID);
    behaviour_state::remember(game, person, LINES_SAID, said + 1);
    if teams::team(game, person) == Team::Captive {
        teams::make_ally(game, person, Ally { owner: hero, rounds: None, charmed: false });
        log::describe(game, &[person, hero], |say| {
            format!("{} is free, and follows {}.", say.name(person), say.name(hero))
        });
    }
    if let Some(text) =
        game.breed(person).and_then(|breed| breed.says.iter().cycle().nth(said as usize).cloned())
    {
        game.events.push(Event::Said { by: person, text });
    }
}

//! Scripted heroes, for measuring how hard a boss is.

use protocol::{Action, Dir, Id, Pos};

use crate::Game;
use crate::rules::{combat, ground, marks};
use crate::tests::Play;

#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub dodges: bool,
    /// Does what the boss's own description advises.
    pub uses_the_arena: bool,
    pub kills_servants: bool,
}

impl Style {
    pub(super) const SENSIBLE: Self = Self { dodges: true, uses_the_arena: true, kills_servants: true };
    /// Goes straight for the boss, and never moves again while it is in reach.
    pub(super) const BUMPING: Self = Self { dodges: false, uses_the_arena: false, kills_servants: false };
}

pub(super) fn fight(game: &Game, hero: Id, boss: Id, style: Style) -> Action {
    let (at, careful) = (place(game, hero), style.dodges);
    let range = combat::prowess(game, hero).range;
    let in_reach = |from: Pos, foe: Id| {
        from.steps_to(place(game, foe)) <= range && game.sight.sees(hero, place(game, foe))
    };
    let errand = errand(game, hero, boss).filter(|_| style.uses_the_arena);
    let goal = errand.unwrap_or(place(game, boss));
    let servants = game.world.minds.ids().into_iter().filter(|&id| id != boss && in_reach(at, id));
    let servant = servants
        .min_by_key(|&id| at.steps_to(place(game, id)))
        .filter(|&id| style.kills_servants || at.steps_to(place(game, id)) == 1 && !in_reach(at, boss));
    let strike = |foe: Id| Action::Shoot { at: place(game, foe), target: None };
    match servant {
        _ if careful && ground::is_harmful(game, at) => {
            let wanted = if errand.is_some() { 0 } else { range.min(4) };
            dodge(game, at, |pos| pos.steps_to(goal).abs_diff(wanted))
        }
        _ if at.steps_to(goal) == 1 && !game.floor.terrain.tile(goal).on_bump.is_empty() => {
            Action::step(at.dir_to(goal).unwrap())
        }
        Some(servant) => strike(servant),
        None if errand.is_none_or(|goal| goal == at) && in_reach(at, boss) => strike(boss),
        None => head_for(game, at, goal, careful),
    }
}

/// Dodges, swats servants, and otherwise keeps so many steps from the boss.
pub(super) fn keep_at(play: &mut Play, hero: Id, boss: Id, steps: u32) {
    let (game, at, goal) = (&play.game, place(&play.game, hero), place(&play.game, boss));
    let servant =
        game.world.minds.ids().into_iter().find(|&id| id != boss && at.steps_to(place(game, id)) == 1);
    let action = match servant {
        Some(servant) if !marks::covers(game, at) => Action::Shoot { at: place(game, servant), target: None },
        _ if !marks::covers(game, at) && at.steps_to(goal) == steps => Action::Wait,
        _ => dodge(game, at, |pos| pos.steps_to(goal).abs_diff(steps)),
    };
    play.act(hero, action);
}

/// Where to go, or what to walk into, before the boss is worth hitting.
fn errand(game: &Game, hero: Id, boss: Id) -> Option<Pos> {
    let (terrain, at, lair) = (&game.floor.terrain, place(game, hero), place(game, boss));
    let nearest = |kind: &str| terrain.cells_of(&kind.into()).min_by_key(|pos| pos.distance_squared(at));
    let has = |status: &str| crate::rules::conditions::has(game, boss, &status.into());
    match game.world.kind(boss).as_str() {
        "grund" => nearest("toll_winch").filter(|winch| winch.steps_to(at) == 1 && winch.steps_to(lair) <= 2),
        "mother_of_mould" => {
            let alight = has("mould_scorched")
                || game.floor.clouds.values().any(|cloud| cloud.kind.as_str() == "fire");
            nearest("tindercap").filter(|_| !alight && terrain.kind(lair).as_str() == "grass")
        }
        "drowned_bell" => {
            let lure = |dir: Dir| {
                let ray = || protocol::line(lair, lair.step(dir)).take(12);
                let (run, end) = (
                    ray().take_while(|&pos| terrain.walkable(pos)),
                    ray().find(|&pos| !terrain.walkable(pos)),
                );
                run.filter(move |_| end.is_some_and(|end| terrain.kind(end).as_str() == "belfry_buttress"))
            };
            let lures = Dir::ALL.into_iter().flat_map(lure).filter(|_| !has("bell_cracked"));
            lures.min_by_key(|pos| pos.steps_to(at) + pos.steps_to(lair))
        }
        _ if ground::is_lit(game, lair) => None,
        _ => match (nearest("lit_brazier"), nearest("brazier")) {
            (Some(lit), _) if lit.steps_to(at) <= 1 => Some(at),
            (lit, cold) => lit.into_iter().chain(cold).min_by_key(|pos| pos.steps_to(at)),
        },
    }
}

fn place(game: &Game, actor: Id) -> Pos {
    game.world.places.get(actor).unwrap()
}

fn dodge(game: &Game, at: Pos, dislike: impl Fn(Pos) -> u32) -> Action {
    let open =
        at.neighbours().filter(|&pos| ground::is_free(game, pos) && !game.floor.terrain.tile(pos).harmful);
    let best = open
        .chain([at])
        .min_by_key(|&pos| (marks::covers(game, pos), ground::is_harmful(game, pos), dislike(pos)));
    best.and_then(|to| at.dir_to(to)).map_or(Action::Wait, Action::step)
}

fn head_for(game: &Game, at: Pos, goal: Pos, careful: bool) -> Action {
    let nearest_first = game.floor.terrain.walk_safely_from(goal).take_while(|&pos| pos != at);
    let mut steps = nearest_first.filter(|&pos| pos.steps_to(at) == 1 && ground::is_free(game, pos));
    let step = steps.find(|&pos| !careful || !ground::is_harmful(game, pos));
    step.and_then(|to| at.dir_to(to)).map_or(Action::Wait, Action::step)
}

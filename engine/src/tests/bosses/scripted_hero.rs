//! Scripted heroes, for measuring how hard a boss is.

use protocol::Flag;

use crate::rules::traits;
use crate::rules::{combat, ground};
use crate::tests::*;

#[derive(Clone, Copy, Debug)]
pub(super) struct Skills {
    pub dodges: bool,
    /// Whether the hero uses the arena's features to weaken the boss.
    pub uses_arena: bool,
    pub kills_servants: bool,
}

impl Skills {
    pub(super) const EXPERT: Self = Self { dodges: true, uses_arena: true, kills_servants: true };
    /// Walks straight to the boss, and then only attacks.
    pub(super) const NAIVE: Self = Self { dodges: false, uses_arena: false, kills_servants: false };
}

pub(super) fn fight(game: &Game, hero: Id, boss: Id, skills: Skills) -> Action {
    let (at, careful) = (pos_of(game, hero), skills.dodges);
    let range = combat::stats(game, hero).range;
    let in_reach = |from: Pos, foe: Id| {
        from.steps_to(pos_of(game, foe)) <= range && game.sight.sees(hero, pos_of(game, foe))
    };
    let arena_goal = arena_goal(game, hero, boss).filter(|_| skills.uses_arena);
    let goal = arena_goal.unwrap_or(pos_of(game, boss));
    let servants = game.world.monsters.ids().into_iter().filter(|&id| id != boss && in_reach(at, id));
    let servant = servants
        .min_by_key(|&id| at.steps_to(pos_of(game, id)))
        .filter(|&id| skills.kills_servants || at.steps_to(pos_of(game, id)) == 1 && !in_reach(at, boss));
    let strike = |foe: Id| Action::Shoot { at: pos_of(game, foe), target: None };
    let is_held = traits::has(game, hero, Flag::Rooted);
    match servant {
        _ if is_held => servant.or(in_reach(at, boss).then_some(boss)).map_or(Action::Wait, strike),
        _ if careful && ground::is_harmful(game, at) => {
            let wanted = if arena_goal.is_some() { 0 } else { range.min(4) };
            dodge(game, at, |pos| pos.steps_to(goal).abs_diff(wanted))
        }
        _ if at.steps_to(goal) == 1 && !game.floor.terrain.tile(goal).on_bump.is_empty() => {
            Action::step(at.dir_to(goal).unwrap())
        }
        Some(servant) => strike(servant),
        None if arena_goal.is_none_or(|goal| goal == at) && in_reach(at, boss) => strike(boss),
        None => head_for(game, at, goal, careful),
    }
}

/// Plays one action: dodges a coming attack, hits an adjacent minion, or stays `steps` away from the boss.
pub(super) fn keep_distance(play: &mut TestGame, hero: Id, boss: Id, steps: u32) {
    let (game, at, goal) = (&play.game, pos_of(&play.game, hero), pos_of(&play.game, boss));
    let servant =
        game.world.monsters.ids().into_iter().find(|&id| id != boss && at.steps_to(pos_of(game, id)) == 1);
    let action = match servant {
        Some(servant) if !marked_attacks::covers(game, at) => {
            Action::Shoot { at: pos_of(game, servant), target: None }
        }
        _ if !marked_attacks::covers(game, at) && at.steps_to(goal) == steps => Action::Wait,
        _ => dodge(game, at, |pos| pos.steps_to(goal).abs_diff(steps)),
    };
    if time::is_ready(game, hero) {
        play.act(hero, if traits::has(game, hero, Flag::Rooted) { Action::Wait } else { action });
    }
}

/// The cell to stand on or walk into in order to weaken the boss. `None` if the hero should just attack.
fn arena_goal(game: &Game, hero: Id, boss: Id) -> Option<Pos> {
    let (terrain, at, boss_pos) = (&game.floor.terrain, pos_of(game, hero), pos_of(game, boss));
    let nearest = |kind: &str| terrain.cells_of(&kind.into()).min_by_key(|pos| pos.distance_squared(at));
    let has = |status: &str| statuses::has(game, boss, &status.into());
    match game.world.kind(boss).as_str() {
        "grund" => {
            // He may stay where he is and throw his hook, so the winch must be near him too.
            let kind = "toll_winch".into();
            let winches = terrain.cells_of(&kind).filter(|_| !has("toll_split"));
            let winch =
                winches.min_by_key(|pos| pos.steps_to(at) + 2 * pos.steps_to(boss_pos).saturating_sub(3))?;
            let must_wait = winch.steps_to(at) == 1 && winch.steps_to(boss_pos) > 3;
            Some(if must_wait { at } else { winch })
        }
        "mother_of_mould" => {
            let alight = has("mould_scorched")
                || game.floor.clouds.values().any(|cloud| cloud.kind.as_str() == "fire");
            nearest("tindercap").filter(|_| !alight && terrain.kind(boss_pos).as_str() == "grass")
        }
        "drowned_bell" => {
            let lure = |dir: Dir| {
                let ray = || protocol::line(boss_pos, boss_pos.step(dir)).take(12);
                let (run, end) = (
                    ray().take_while(|&pos| terrain.walkable(pos)),
                    ray().find(|&pos| !terrain.walkable(pos)),
                );
                run.filter(move |_| end.is_some_and(|end| terrain.kind(end).as_str() == "belfry_buttress"))
            };
            let lures = Dir::ALL.into_iter().flat_map(lure).filter(|_| !has("bell_cracked"));
            lures.min_by_key(|pos| pos.steps_to(at) + pos.steps_to(boss_pos))
        }
        "wax_queen" => {
            let maids = game.world.monsters.ids().into_iter().filter(|&id| id != boss);
            maids.map(|maid| pos_of(game, maid)).min_by_key(|pos| pos.distance_squared(at))
        }
        "hollow_king" if !ground::is_lit(game, boss_pos) => {
            match (nearest("lit_brazier"), nearest("brazier")) {
                (Some(lit), _) if lit.steps_to(at) <= 1 => Some(at),
                (lit, cold) => lit.into_iter().chain(cold).min_by_key(|pos| pos.steps_to(at)),
            }
        }
        _ => None,
    }
}

fn pos_of(game: &Game, actor: Id) -> Pos {
    game.world.positions.get(actor).unwrap()
}

fn dodge(game: &Game, at: Pos, cost: impl Fn(Pos) -> u32) -> Action {
    let open =
        at.neighbours().filter(|&pos| ground::is_free(game, pos) && !game.floor.terrain.tile(pos).harmful);
    let best = open
        .chain([at])
        .min_by_key(|&pos| (marked_attacks::covers(game, pos), ground::is_harmful(game, pos), cost(pos)));
    best.and_then(|to| at.dir_to(to)).map_or(Action::Wait, Action::step)
}

fn head_for(game: &Game, at: Pos, goal: Pos, careful: bool) -> Action {
    let nearest_first = game.floor.terrain.walk_safely_from(goal).take_while(|&pos| pos != at);
    let mut steps = nearest_first.filter(|&pos| pos.steps_to(at) == 1 && ground::is_free(game, pos));
    let step = steps.find(|&pos| !careful || !ground::is_harmful(game, pos));
    step.and_then(|to| at.dir_to(to)).map_or(Action::Wait, Action::step)
}

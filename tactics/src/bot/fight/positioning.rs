use protocol::rules::STAIRS_REACH;
use protocol::{Affects, Dir, Flag, Habit, Hero, Id, Look, Occasion, Pos, line};

use super::battle_model::Battle;
use super::combatants::ME;
use super::jobs;
use super::scoring::Scorer;
use super::status_scoring::light_value;
use crate::bot::travel::nearest_to_shut_stairs;
use crate::paths::Distances;

const MAX_APPROACH_STEPS: u32 = 45;
const MAX_DETOUR_STEPS: u32 = 14;
/// A careful bot stays within this many steps of the middle of its friends.
const HELPING_DISTANCE: u32 = 5;
const MAX_RESCUE_STEPS: u32 = 8;
/// A party that waits for a gate to open stays within this many cells of it.
const GATE_RADIUS: u32 = 5;
/// How long the bot stands still for a foe that seems to be approaching.
const MAX_AMBUSH_ROUNDS: f32 = 5.0;

/// Where a bot wants to stand in a fight.
pub(super) struct Objective {
    /// The target, as an index into the battle's foes.
    foe: Option<usize>,
    distances: Distances,
    step_value: f32,
    /// The middle of the bot's friends, if it should stay near enough to help them.
    party_centre: Option<Pos>,
}

impl Objective {
    /// `None` if no foe can be reached. Each foe with no path to it is added to `unreachable`.
    pub(super) fn choose(battle: &Battle<'_>, unreachable: &mut Vec<Id>) -> Option<Self> {
        let me = battle.me();
        let mut foes: Vec<(usize, f32, f32)> = (battle.foes.iter().enumerate())
            .map(|(idx, foe)| {
                let hit_value = foe.damage_value
                    * me.mean_hit_on(&foe.stats, 1.0).max(1.0).min(foe.stats.hp + 1.0)
                    * foe.light_factor
                    * jobs::share_from_me(battle, foe)
                    + jobs::interrupt_value(battle, foe);
                let steps = me.pos.steps_to(foe.pos).saturating_sub(me.range) as f32;
                (idx, hit_value.max(0.1), hit_value.max(0.001) / (1.0 + 0.35 * steps))
            })
            .collect();
        foes.sort_by(|a, b| b.2.total_cmp(&a.2));
        foes.into_iter().find_map(|(idx, hit_value, _)| {
            let objective = Self::rescue(battle, Some(idx), hit_value)
                .or_else(|| Self::take_up_job(battle, idx, hit_value))
                .or_else(|| Self::use_terrain(battle, idx, hit_value))
                .or_else(|| {
                    Some(Self { party_centre: party_centre(battle), ..Self::attack(battle, idx, hit_value)? })
                });
            unreachable.extend(objective.is_none().then_some(battle.foes[idx].stats.id));
            objective
        })
    }

    pub(super) fn nearest_safe_cell(battle: &Battle<'_>) -> Option<Self> {
        let map = &battle.ctx.map;
        let (open, safe) = (|pos| map.is_passable(pos), |pos| map.is_safe(pos));
        let (_, refuge) = map.search([battle.me().pos], MAX_DETOUR_STEPS, open, safe);
        Self::towards(battle, vec![refuge?], MAX_DETOUR_STEPS, 1.0, None)
    }

    pub(super) fn towards_exits(battle: &Battle<'_>, exits: Vec<Pos>) -> Option<Self> {
        Self::towards(battle, exits, u32::MAX, 1.0, None)
    }

    /// Where to stand when fleeing the floor. One hero takes the stairs' cell, and the rest gather near it.
    pub(super) fn escape(battle: &Battle<'_>, mut exits: Vec<Pos>) -> Self {
        let (ctx, map) = (battle.ctx, &battle.ctx.map);
        let step_value = battle.me().max_hp * if ctx.carries_fire() { 0.15 } else { 0.1 };
        let is_caller = |stairs: Pos| {
            // Companions (bots that follow a human) rarely start a descent, so other bots ignore them here.
            let may_call = |hero: &&Hero| ctx.is_companion() || !ctx.companions.contains(&hero.id);
            let callers = ctx.friends().filter(may_call).chain([ctx.me]);
            let caller = callers.min_by_key(|hero| (hero.pos().steps_to(stairs), hero.id));
            caller.is_some_and(|hero| hero.id == ctx.me.id) && ctx.may_call()
        };
        if let Some(gate) = nearest_to_shut_stairs(ctx) {
            // Once someone is at the gate, the rest stay close to it and fight.
            let is_attended = ctx.friends().chain([ctx.me]).any(|hero| hero.pos() == gate);
            let waiting = map.sight_from(gate, if is_attended { GATE_RADIUS } else { 0 });
            exits = waiting.iter().filter(|&pos| map.is_passable(pos)).chain([gate]).collect();
        } else if let Some(&stairs) = map.stairs().first().filter(|&&stairs| !is_caller(stairs)) {
            let near = |pos: &Pos| pos.steps_to(stairs) <= STAIRS_REACH as u32 && is_vacant(battle, *pos);
            exits = map.sight_from(stairs, 2 * STAIRS_REACH as u32).iter().filter(near).collect();
        }
        Self {
            foe: None,
            distances: distances_through_foes(battle, exits, u32::MAX),
            step_value,
            party_centre: None,
        }
    }

    /// The value of standing on `cell`. Only differences between cells are meaningful.
    pub(super) fn position_value(&self, battle: &Battle<'_>, cell: Pos) -> f32 {
        let me = battle.me();
        let steps = self.distances.get(cell).unwrap_or_else(|| self.distances.get(me.pos).unwrap_or(0) + 1);
        // Penalise shooting from next to the target, unless it is chasing the bot and would just follow.
        let too_close = self.foe.map(|idx| &battle.foes[idx]).filter(|foe| {
            me.is_weak_when_adjacent()
                && foe.pos.steps_to(cell) == 1
                && (foe.victim != ME || foe.stats.has_flag(Flag::Rooted))
        });
        let too_close = too_close.map_or(0.0, |foe| foe.damage_value * me.mean_round_on(&foe.stats) * 0.7);
        let strayed =
            self.party_centre.map_or(0, |centre| centre.steps_to(cell).saturating_sub(HELPING_DISTANCE));
        -(steps as f32 + 1.5 * strayed as f32) * self.step_value - too_close
    }

    fn attack(battle: &Battle<'_>, idx: usize, hit_value: f32) -> Option<Self> {
        let (me, foe, map) = (battle.me(), &battle.foes[idx], &battle.ctx.map);
        let alone = !battle.has_friend_next_to(foe);
        let range = if foe.has_habit(&Habit::Deflects) && alone && !foe.asleep { 1 } else { me.range };
        // Sight is circular but weapon range is square, so double the radius to include the corners.
        let sight = map.sight_from(foe.pos, 2 * range);
        let cells = sight.iter().filter(|&pos| (1..=range).contains(&pos.steps_to(foe.pos)));
        let cells: Vec<Pos> = cells.filter(|&pos| pos == me.pos || map.is_passable(pos)).collect();
        let vacant = |pos: &Pos| {
            battle.foe_at(*pos).is_none() && battle.friend_at(*pos).is_none_or(|friend| friend == ME)
        };
        let is_blocked = |pos: Pos| battle.would_block(idx, pos) || jobs::should_go_round(battle, foe, pos);
        let best = cells.iter().copied().filter(|pos| vacant(pos) && !is_blocked(*pos)).collect();
        let is_coming =
            foe.victim == ME || battle.friends[foe.victim].pos.steps_to(foe.pos) > 2 && me.range == 1;
        let comes = foe.approaches()
            && !foe.has_habit(&Habit::Supports)
            && is_coming
            && !foe.winding_up
            && battle.impatience < MAX_AMBUSH_ROUNDS;
        let near = foe.pos.steps_to(me.pos) <= me.range + 5;
        // Stepping next to a foe gives it the first attack, so let the foe come.
        let waits = comes && near && foe.pos.steps_to(me.pos) > 1;
        let step_value = if waits { 0.0 } else { hit_value * (0.8 + 0.15 * battle.impatience) };
        Self::towards(battle, best, MAX_APPROACH_STEPS, step_value, Some(idx))
            .or_else(|| Self::towards(battle, cells, MAX_APPROACH_STEPS, step_value * 0.3, Some(idx)))
            .or_else(|| {
                let distances = distances_through_foes(battle, vec![foe.pos], MAX_APPROACH_STEPS);
                distances.get(me.pos).map(|_| Self {
                    foe: Some(idx),
                    distances,
                    step_value: 0.1,
                    party_centre: None,
                })
            })
    }

    pub(super) fn rescue(battle: &Battle<'_>, foe: Option<usize>, hit_value: f32) -> Option<Self> {
        let nearby = battle.fallen.iter().filter(|friend| is_nearest(battle, friend.pos()));
        let (friend, value) =
            nearby.map(|it| (it, battle.ember_lift_value(it))).find(|&(_, value)| value > 0.0)?;
        let cells = friend.pos().neighbours().filter(|&pos| is_vacant(battle, pos));
        let steps = friend.pos().steps_to(battle.me().pos) as f32;
        Self::towards(battle, cells.collect(), MAX_RESCUE_STEPS, (value / steps).max(1.6 * hit_value), foe)
    }

    fn take_up_job(battle: &Battle<'_>, idx: usize, hit_value: f32) -> Option<Self> {
        let (at, value) =
            jobs::cell_to_stand_by(battle).filter(|_| battle.impatience < 2.5 * MAX_AMBUSH_ROUNDS)?;
        let cells = at.neighbours().filter(|&pos| is_vacant(battle, pos)).collect();
        let step_value = value.max(1.3 * hit_value.max(battle.friends[ME].damage * battle.damage_value));
        Self::towards(battle, cells, MAX_DETOUR_STEPS, step_value, None)
            .map(|job| Self { foe: Some(idx), ..job })
    }

    fn use_terrain(battle: &Battle<'_>, idx: usize, hit_value: f32) -> Option<Self> {
        let foe = &battle.foes[idx];
        if foe.asleep || battle.impatience > 2.5 * MAX_AMBUSH_ROUNDS || !foe.boss && foe.light_factor == 1.0 {
            return None;
        }
        let cells = mechanism_cells(battle, hit_value)
            .or_else(|| bait_cells(battle, idx))
            .or_else(|| lure_cells(battle, idx))
            .or_else(|| lit_cells(battle, idx))?;
        // A foe's resistance lowers `hit_value`. Divide it out, since these steps are meant to remove it.
        Self::towards(
            battle,
            cells,
            MAX_DETOUR_STEPS,
            1.6 * hit_value / foe.stats.frailty.clamp(0.4, 1.0),
            Some(idx),
        )
    }

    fn towards(
        battle: &Battle<'_>,
        cells: Vec<Pos>,
        limit: u32,
        step_value: f32,
        foe: Option<usize>,
    ) -> Option<Self> {
        let (map, here) = (&battle.ctx.map, battle.me().pos);
        let open = |pos| pos == here || map.is_passable(pos) && battle.foe_at(pos).is_none();
        let (distances, found) = map.search(cells, limit, open, |pos| pos == here);
        found.map(|_| Self { foe, distances, step_value, party_centre: None })
    }
}

fn party_centre(battle: &Battle<'_>) -> Option<Pos> {
    let stays = !battle.is_selfish() && battle.ctx.me.danger && battle.impatience < MAX_AMBUSH_ROUNDS;
    let friends = battle.friends[1..].iter().filter(|friend| stays && friend.hero.is_some());
    let (count, x, y) = friends.fold((0, 0, 0), |(count, x, y), it| (count + 1, x + it.pos.x, y + it.pos.y));
    (count > 0).then(|| Pos::new(x / count, y / count))
}

fn distances_through_foes(battle: &Battle<'_>, from: Vec<Pos>, limit: u32) -> Distances {
    let (map, here) = (&battle.ctx.map, battle.me().pos);
    map.search(from, limit, |pos| pos == here || map.is_passable(pos), |pos| pos == here).0
}

pub(super) fn is_mechanism(tile: &Look) -> bool {
    tile.on(Occasion::Bumped).next().is_some()
}

/// Where to stand to trigger the most useful mechanism tile. Skips mechanisms that are nearer to a friend.
fn mechanism_cells(battle: &Battle<'_>, hit_value: f32) -> Option<Vec<Pos>> {
    let (map, here) = (&battle.ctx.map, battle.me().pos);
    let mechanisms = map.cells_where(is_mechanism);
    let mine =
        mechanisms.into_iter().filter(|&at| at.steps_to(here) <= MAX_DETOUR_STEPS && is_nearest(battle, at));
    let gains = mine.filter_map(|at| {
        let look = map.look(at)?;
        let created = look.on(Occasion::Bumped).filter_map(|outcome| outcome.effect.look());
        let lamp = created.filter_map(|kind| map.view.look(kind)).any(|tile| tile.light > 0);
        let lamp_value = if lamp && !map.is_lit(here) { light_value(battle, here, 1, 8) } else { 0.0 };
        let value =
            Scorer::new(battle).outcomes(look.on(Occasion::Bumped), &[at], Affects::Foes).max(lamp_value);
        Some((at, value - hit_value * (1.0 + at.steps_to(here) as f32 * 0.7)))
    });
    let (at, _) = gains.filter(|&(_, gain)| gain > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(at.neighbours().filter(|&pos| can_stand_on(battle, pos) && !map.is_flammable(pos)).collect())
}

/// Where to wait for an armoured foe: beside the mechanism, nearest to it, that would make it vulnerable.
fn bait_cells(battle: &Battle<'_>, idx: usize) -> Option<Vec<Pos>> {
    let (foe, map) = (&battle.foes[idx], &battle.ctx.map);
    let exposes = |tile: &Look| {
        let statuses = tile.on(Occasion::Bumped).filter_map(|outcome| map.view.look(outcome.effect.look()?));
        statuses.into_iter().any(|status| status.traits.frailty > 0)
    };
    let mechanisms = (foe.stats.frailty < 1.0 && foe.approaches()).then(|| map.cells_where(exposes))?;
    let at = mechanisms.into_iter().min_by_key(|at| at.distance_squared(foe.pos))?;
    Some(at.neighbours().filter(|&pos| is_vacant(battle, pos)).collect())
}

/// Where to stand so that a foe that rolls at the bot crashes into an obstacle.
fn lure_cells(battle: &Battle<'_>, idx: usize) -> Option<Vec<Pos>> {
    let (foe, map) = (&battle.foes[idx], &battle.ctx.map);
    let rolls = |habit: &'_ Habit| if let Habit::Rolls { look } = habit { Some(look.clone()) } else { None };
    let obstacle =
        foe.stats.habits.iter().find_map(rolls).filter(|_| foe.stats.frailty < 1.0 && !foe.winding_up)?;
    let lane = |dir: Dir| {
        let ray = || line(foe.pos, foe.pos.step(dir)).take(MAX_DETOUR_STEPS as usize - 2);
        let end = ray().find(|&pos| map.is_blocked(pos))?;
        (map.view.tiles.kind_at(end) == Some(&obstacle)).then(|| ray().take_while(move |&pos| pos != end))
    };
    let lanes: Vec<Pos> = Dir::ALL.into_iter().filter_map(lane).flatten().collect();
    let gap = |pos: Pos| lanes.iter().map(|lane| lane.steps_to(pos)).min();
    let friend_is_nearer = battle.friends[1..]
        .iter()
        .any(|friend| friend.hero.is_some() && gap(friend.pos) < gap(battle.me().pos));
    Some(lanes).filter(|lanes| !lanes.is_empty() && !friend_is_nearer)
}

/// Cells near a lamp, to lure a foe that darkness protects into the light.
fn lit_cells(battle: &Battle<'_>, idx: usize) -> Option<Vec<Pos>> {
    let (foe, map) = (&battle.foes[idx], &battle.ctx.map);
    let lamps =
        (foe.light_factor < 1.0 && foe.approaches()).then(|| map.cells_where(|look| look.light > 2))?;
    let reach = if foe.boss { MAX_DETOUR_STEPS } else { MAX_DETOUR_STEPS / 3 };
    let near = lamps.into_iter().filter(|lamp| lamp.steps_to(battle.me().pos) <= reach);
    let lit = near.flat_map(|lamp| map.sight_from(lamp, 2).iter().collect::<Vec<_>>());
    let cells: Vec<Pos> = lit.filter(|&pos| can_stand_on(battle, pos)).collect();
    (!cells.is_empty()).then_some(cells)
}

fn can_stand_on(battle: &Battle<'_>, pos: Pos) -> bool {
    battle.ctx.map.is_passable(pos) && battle.friend_at(pos).is_none_or(|friend| friend == ME)
}

fn is_vacant(battle: &Battle<'_>, pos: Pos) -> bool {
    can_stand_on(battle, pos) && battle.foe_at(pos).is_none()
}

fn is_nearest(battle: &Battle<'_>, at: Pos) -> bool {
    let nearest = battle.heroes().min_by_key(|friend| (friend.pos.steps_to(at), friend.stats.id));
    nearest.is_some_and(|friend| friend.stats.id == battle.me().id)
}

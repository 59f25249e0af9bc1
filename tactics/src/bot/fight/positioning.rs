//! Where in a fight it wants to be.

use protocol::{Affects, Dir, Flag, Habit, Hero, Id, Occasion, Pos, line};

use super::battle::Battle;
use super::candidates::ember_lift;
use super::scoring::Reckoning;
use crate::bot::travel::navigator::LEAP;
use crate::paths::{Distances, Footing};

/// It walks no further than this to reach a foe, and than `SIDE_TRIP` for a trick of the ground.
const LONGEST_CHARGE: u32 = 45;
const SIDE_TRIP: u32 = 14;
/// It waits this many rounds for a foe that seems to be coming.
const POISE: f32 = 5.0;

pub(super) struct Objective {
    /// Whom it is after.
    pub foe: Option<usize>,
    distances: Distances,
    /// What each step nearer is worth.
    step: f32,
}

impl Objective {
    /// None if no foe can be got at. Those that cannot are noted.
    pub(super) fn choose(battle: &Battle<'_, '_>, out_of_reach: &mut Vec<Id>) -> Option<Self> {
        let me = battle.me();
        let mut foes: Vec<(usize, f32, f32)> = (battle.foes.iter().enumerate())
            .map(|(nth, foe)| {
                let blow = foe.worth * me.hit_on(&foe.it, 1.0).max(1.0).min(foe.it.hp + 1.0) * foe.solidity;
                let steps = me.pos.steps_to(foe.it.pos).saturating_sub(me.range) as f32;
                (nth, blow.max(0.1), blow.max(0.001) / (1.0 + 0.35 * steps))
            })
            .collect();
        foes.sort_by(|a, b| b.2.total_cmp(&a.2));
        foes.into_iter().find_map(|(nth, blow, _)| {
            let rescue = Self::rescue(battle, nth, blow);
            let objective = rescue.or_else(|| Self::scheme(battle, nth, blow));
            let objective = objective.or_else(|| Self::attack(battle, nth, blow));
            out_of_reach.extend(objective.is_none().then_some(battle.foes[nth].it.id));
            objective
        })
    }

    /// The nearest ground that does not hurt.
    pub(super) fn safety(battle: &Battle<'_, '_>) -> Option<Self> {
        let ground = &battle.now.ground;
        let (open, safe) = (
            |pos| ground.footing(pos) <= Footing::TemporaryHazard,
            |pos| ground.footing(pos) == Footing::Safe,
        );
        let (_, refuge) = Distances::search(ground.size(), [battle.me().pos], SIDE_TRIP, open, safe);
        Self::towards(battle, vec![refuge?], SIDE_TRIP, 1.0, None)
    }

    pub(super) fn away(battle: &Battle<'_, '_>, way_out: Vec<Pos>) -> Option<Self> {
        Self::towards(battle, way_out, u32::MAX, 1.0, None)
    }

    /// Out of the flight home. Once there, it has only to hold on until its friends are.
    pub(super) fn escape(battle: &Battle<'_, '_>, mut way_out: Vec<Pos>) -> Self {
        let (now, ground, here) = (battle.now, &battle.now.ground, battle.me().pos);
        let bears = now.view.party.bearer == Some(now.me.id);
        let step = battle.me().max_hp * if bears { 0.15 } else { 0.1 };
        let is_caller = |stairs: Pos| {
            // To make way for a companion, who does not call while anyone else stands, is to wait for ever.
            let may_call = |hero: &&Hero| now.people.is_some() || !now.companions.contains(&hero.id);
            let callers = now.friends().filter(may_call).chain([now.me]);
            let caller = callers.min_by_key(|hero| (hero.pos().steps_to(stairs), hero.id));
            caller.is_some_and(|hero| hero.id == now.me.id) && now.may_call()
        };
        if let Some(&stairs) = ground.stairs().first().filter(|&&stairs| !is_caller(stairs)) {
            let near = |pos: &Pos| {
                pos.steps_to(stairs) <= LEAP && is_post(battle, *pos) && battle.foe_at(*pos).is_none()
            };
            way_out = ground.sight_from(stairs, 2 * LEAP).iter().filter(near).collect();
        }
        let open = |pos| pos == here || ground.footing(pos) <= Footing::TemporaryHazard;
        let (distances, _) = Distances::search(ground.size(), way_out, u32::MAX, open, |pos| pos == here);
        Self { foe: None, distances, step }
    }

    /// What it is worth to be on this cell, beside the others.
    pub(super) fn prospects(&self, battle: &Battle<'_, '_>, cell: Pos) -> f32 {
        let me = battle.me();
        let steps = self.distances.get(cell).unwrap_or_else(|| self.distances.get(me.pos).unwrap_or(0) + 1);
        // An archer backs off from a foe only if that one will not simply follow.
        let cramped = self.foe.map(|nth| &battle.foes[nth]).filter(|foe| {
            me.is_cramped()
                && foe.it.pos.steps_to(cell) == 1
                && (foe.victim != 0 || foe.it.has_flag(Flag::Rooted))
        });
        let cramped = cramped.map_or(0.0, |foe| foe.worth * me.round_on(&foe.it) * 0.7);
        -(steps as f32) * self.step - cramped
    }

    fn attack(battle: &Battle<'_, '_>, nth: usize, blow: f32) -> Option<Self> {
        let (me, foe, ground) = (battle.me(), &battle.foes[nth], &battle.now.ground);
        let alone = !battle.friends.iter().any(|friend| friend.it.pos.steps_to(foe.it.pos) == 1);
        let range = if foe.has(&Habit::Deflects) && alone && !foe.asleep { 1 } else { me.range };
        // Twice the range, since sight is round and range is square.
        let sight = ground.sight_from(foe.it.pos, 2 * range);
        let posts = sight.iter().filter(|&pos| (1..=range).contains(&pos.steps_to(foe.it.pos)));
        let posts: Vec<Pos> =
            posts.filter(|&pos| pos == me.pos || ground.footing(pos) <= Footing::TemporaryHazard).collect();
        let vacant = |pos: &Pos| {
            battle.foe_at(*pos).is_none() && battle.friend_at(*pos).is_none_or(|friend| friend == 0)
        };
        let best = posts.iter().copied().filter(|pos| vacant(pos) && !battle.is_blocked(nth, *pos)).collect();
        let on_its_way =
            foe.victim == 0 || battle.friends[foe.victim].it.pos.steps_to(foe.it.pos) > 2 && me.range == 1;
        let comes = foe.closes_in()
            && !foe.has(&Habit::Supports)
            && on_its_way
            && !foe.winding_up
            && battle.restless < POISE;
        let near = foe.it.pos.steps_to(me.pos) <= me.range + 5;
        // Whoever steps up gives the other the first blow.
        let waits = comes && near && foe.it.pos.steps_to(me.pos) > 1;
        let step = if waits { 0.0 } else { blow * (0.8 + 0.15 * battle.restless) };
        Self::towards(battle, best, LONGEST_CHARGE, step, Some(nth))
            .or_else(|| Self::towards(battle, posts, LONGEST_CHARGE, step * 0.3, Some(nth)))
            .or_else(|| Self::through_the_crowd(battle, nth))
    }

    /// A foe that is behind others can still be reached, in time.
    fn through_the_crowd(battle: &Battle<'_, '_>, nth: usize) -> Option<Self> {
        let (ground, here) = (&battle.now.ground, battle.me().pos);
        let open = |pos| pos == here || ground.footing(pos) <= Footing::TemporaryHazard;
        let (distances, found) =
            Distances::search(ground.size(), [battle.foes[nth].it.pos], LONGEST_CHARGE, open, |pos| {
                pos == here
            });
        found.map(|_| Self { foe: Some(nth), distances, step: 0.1 })
    }

    /// To the side of a fallen friend who is worth an ember.
    fn rescue(battle: &Battle<'_, '_>, nth: usize, blow: f32) -> Option<Self> {
        let friend = battle
            .fallen
            .iter()
            .find(|friend| is_nearest(battle, friend.pos()) && ember_lift(battle, friend) > 0.0)?;
        let posts =
            friend.pos().neighbours().filter(|&pos| is_post(battle, pos) && battle.foe_at(pos).is_none());
        Self::towards(battle, posts.collect(), SIDE_TRIP / 3, 1.6 * blow, Some(nth))
    }

    /// Something better to do about a foe than to hit it: a mechanism, a lure, or a light to fight by.
    fn scheme(battle: &Battle<'_, '_>, nth: usize, blow: f32) -> Option<Self> {
        let foe = &battle.foes[nth];
        if foe.asleep || battle.restless > 2.5 * POISE || !foe.boss && foe.solidity == 1.0 {
            return None;
        }
        let posts = lever(battle, blow).or_else(|| lure(battle, nth)).or_else(|| lamplight(battle, nth))?;
        Self::towards(battle, posts, SIDE_TRIP, 1.6 * blow, Some(nth))
    }

    fn towards(
        battle: &Battle<'_, '_>,
        posts: Vec<Pos>,
        limit: u32,
        step: f32,
        foe: Option<usize>,
    ) -> Option<Self> {
        let (ground, here) = (&battle.now.ground, battle.me().pos);
        let open = |pos| {
            pos == here || ground.footing(pos) <= Footing::TemporaryHazard && battle.foe_at(pos).is_none()
        };
        let (distances, found) = Distances::search(ground.size(), posts, limit, open, |pos| pos == here);
        found.map(|_| Self { foe, distances, step })
    }
}

/// The cells from which to work the best mechanism, if no friend is nearer to it.
fn lever(battle: &Battle<'_, '_>, blow: f32) -> Option<Vec<Pos>> {
    let (ground, here) = (&battle.now.ground, battle.me().pos);
    let levers = ground.cells_where(|look| look.on(Occasion::Bumped).next().is_some());
    let mine = levers.into_iter().filter(|&at| at.steps_to(here) <= SIDE_TRIP && is_nearest(battle, at));
    let gains = mine.filter_map(|at| {
        let look = ground.look(at)?;
        let lamp = look
            .on(Occasion::Bumped)
            .filter_map(|it| battle.now.view.look(it.effect.look()?))
            .any(|it| it.light > 0);
        let lures_to_it = if lamp && !ground.is_lit(here) { battle.light(here, 1, 8) } else { 0.0 };
        let worth =
            Reckoning::new(battle).all(look.on(Occasion::Bumped), &[at], Affects::Foes).max(lures_to_it);
        Some((at, worth - blow * (1.0 + at.steps_to(here) as f32 * 0.7)))
    });
    let (at, _) = gains.filter(|&(_, gain)| gain > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(at.neighbours().filter(|&pos| is_post(battle, pos) && !ground.is_flammable(pos)).collect())
}

/// The cells between a rolling foe and what it would crack itself on.
fn lure(battle: &Battle<'_, '_>, nth: usize) -> Option<Vec<Pos>> {
    let (foe, ground) = (&battle.foes[nth], &battle.now.ground);
    let rolls = |habit: &'_ Habit| if let Habit::Rolls { look } = habit { Some(look.clone()) } else { None };
    let buttress =
        foe.it.habits.iter().find_map(rolls).filter(|_| foe.it.frailty < 1.0 && !foe.winding_up)?;
    let lane = |dir: Dir| {
        let ray = || line(foe.it.pos, foe.it.pos.step(dir)).take(SIDE_TRIP as usize - 2);
        let end = ray().find(|&pos| ground.footing(pos) == Footing::Blocked)?;
        (ground.view.tiles.kind_at(end) == Some(&buttress)).then(|| ray().take_while(move |&pos| pos != end))
    };
    let lanes: Vec<Pos> = Dir::ALL.into_iter().filter_map(lane).flatten().collect();
    let gap = |pos: Pos| lanes.iter().map(|lane| lane.steps_to(pos)).min();
    let baited = battle.friends[1..]
        .iter()
        .any(|friend| friend.hero.is_some() && gap(friend.it.pos) < gap(battle.me().pos));
    Some(lanes).filter(|lanes| !lanes.is_empty() && !baited)
}

/// The cells in which a shrouded foe that came up would be lit.
fn lamplight(battle: &Battle<'_, '_>, nth: usize) -> Option<Vec<Pos>> {
    let (foe, ground) = (&battle.foes[nth], &battle.now.ground);
    let lamps = (foe.solidity < 1.0 && foe.closes_in()).then(|| ground.cells_where(|look| look.light > 2))?;
    let reach = if foe.boss { SIDE_TRIP } else { SIDE_TRIP / 3 };
    let near = lamps.into_iter().filter(|lamp| lamp.steps_to(battle.me().pos) <= reach);
    let posts: Vec<Pos> =
        near.flat_map(|lamp| ground.sight_from(lamp, 2).iter().collect::<Vec<_>>()).collect();
    Some(posts.into_iter().filter(|&pos| is_post(battle, pos)).collect::<Vec<_>>())
        .filter(|posts| !posts.is_empty())
}

fn is_post(battle: &Battle<'_, '_>, pos: Pos) -> bool {
    battle.now.ground.footing(pos) <= Footing::TemporaryHazard
        && battle.friend_at(pos).is_none_or(|friend| friend == 0)
}

fn is_nearest(battle: &Battle<'_, '_>, at: Pos) -> bool {
    let heroes = battle.friends.iter().filter(|friend| friend.hero.is_some());
    heroes
        .min_by_key(|friend| (friend.it.pos.steps_to(at), friend.it.id))
        .is_some_and(|friend| friend.it.id == battle.me().id)
}

//! Scores an attack, ability or item from its effects, as the view's legend describes them.

use protocol::rules::{PUSH_IMPACT_DAMAGE, SNEAK_ATTACK_PERCENT, TOO_CLOSE_PERCENT, is_missile_range};
use protocol::{Affects, Aim, Effect, Flag, Habit, Kind, Look, Occasion, Outcome, Pos, line};

use super::battle_model::Battle;
use super::combatants::ME;
use super::jobs;
use super::status_scoring::{can_inflict, light_value, status_on_foe, status_on_friend};
use crate::duel_forecast::mean_damage;
use crate::paths::Footing;

/// The probability that the bot assumes for an effect that happens only `sometimes`.
const ASSUMED_CHANCE: f32 = 0.35;
/// How many links of a chain reaction are scored. Two covers a flame that makes a powder keg explode.
const MAX_CHAIN_DEPTH: u32 = 2;
const MEAN_BURN_DAMAGE: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Friend(usize),
    Foe(usize),
    Fallen(usize),
}

/// Scores one action. `dealt` is the damage so far to each foe, so that no kill is counted twice.
pub(super) struct Scorer<'v> {
    battle: &'v Battle<'v>,
    dealt: Vec<f32>,
    potency: f32,
    depth: u32,
    /// Where the bot stands at this point of the action.
    at: Pos,
}

impl<'v> Scorer<'v> {
    pub(super) fn new(battle: &'v Battle<'v>) -> Self {
        let potency = battle.ctx.view.sheet(battle.me().id).map_or(1.0, |sheet| sheet.potency as f32 / 100.0);
        Self { battle, dealt: vec![0.0; battle.foes.len()], potency, depth: 0, at: battle.me().pos }
    }

    /// Scores what the bot's own traits do on this occasion, if the bot is then on the cell `at`.
    pub(super) fn trigger(&mut self, when: Occasion, at: Pos) -> f32 {
        let (battle, is_attack) =
            (self.battle, |it: &Outcome| matches!(it.effect, Effect::Damage { .. } | Effect::Strike { .. }));
        let outcomes = battle.me().on(when).filter(|it| !(battle.ctx.carries_fire() && is_attack(it)));
        self.at = at;
        outcomes.map(|outcome| self.outcome(outcome, &[at], &[(at, Target::Friend(ME))])).sum()
    }

    /// Scores a weapon attack on foe `idx`. `strength` multiplies the damage, so 1 is a normal attack.
    pub(super) fn attack(&mut self, idx: usize, from: Pos, strength: f32) -> f32 {
        let (battle, me, foe) = (self.battle, self.battle.me(), &self.battle.foes[idx]);
        let (close, alert) = (from.steps_to(foe.pos) <= 1, !foe.asleep && !foe.stats.has_flag(Flag::Stunned));

        let on_guard =
            |habit: &Habit| matches!(habit, Habit::Parries { look } if foe.stats.rounds_of(look) > 0);
        let parries = close && foe.stats.habits.iter().any(on_guard);
        let deflects = !close && foe.has_habit(&Habit::Deflects) && !battle.has_friend_next_to(foe);
        if alert && (parries || deflects) {
            return -battle.damage_cost(ME, foe.stats.mean_hit_on(me, 1.0));
        }
        let sneak = strength == 1.0 && me.sneaks_up_on(&foe.stats, foe.asleep);
        let strength = strength
            * if sneak { SNEAK_ATTACK_PERCENT as f32 / 100.0 } else { 1.0 }
            * if close && me.is_weak_when_adjacent() { TOO_CLOSE_PERCENT as f32 / 100.0 } else { 1.0 };
        let chance = if sneak { 1.0 } else { me.chance_to_hit(&foe.stats) };
        let blocked = if alert && battle.would_block(idx, from) {
            0.15
        } else {
            jobs::share_past_shield(battle, foe, from)
        };
        let hit = self.score_damage(idx, me.mean_hit_on(&foe.stats, strength) * blocked);
        chance * (hit + self.outcomes(me.on(Occasion::Hit), &[foe.pos], Affects::Foes))
    }

    pub(super) fn power(&mut self, look: &Look, when: Occasion, aim: &Aim, at: Pos) -> f32 {
        let (battle, ctx) = (self.battle, self.battle.ctx);
        let (open, foe) = (|pos| ctx.map.is_transparent(pos), |pos| battle.foe_at(pos).is_some());
        let cells = aim.cells(ctx.view.size(), (battle.me().pos, at), open, foe);
        self.outcomes(look.on(when), &cells, aim.affects)
    }

    pub(super) fn outcomes<'o>(
        &mut self,
        outcomes: impl Iterator<Item = &'o Outcome>,
        cells: &[Pos],
        affects: Affects,
    ) -> f32 {
        if self.depth > MAX_CHAIN_DEPTH {
            return 0.0;
        }
        self.depth += 1;
        let targets = self.targets(|pos| cells.contains(&pos), affects);
        let value = outcomes.map(|outcome| self.outcome(outcome, cells, &targets)).sum();
        self.depth -= 1;
        value
    }

    fn has_killed(&self, idx: usize) -> bool {
        self.dealt[idx] >= self.battle.foes[idx].stats.hp
    }

    /// Scores dealing `damage` to foe `idx`. `damage` must already be multiplied by the foe's `frailty`.
    fn score_damage(&mut self, idx: usize, damage: f32) -> f32 {
        let foe = &self.battle.foes[idx];
        let interrupts = damage > 0.0 && self.dealt[idx] == 0.0;
        let damage = damage * jobs::share_from_me(self.battle, foe);
        let (damage, left) = (damage * foe.light_factor, (foe.stats.hp - self.dealt[idx]).max(0.0));
        self.dealt[idx] += damage;
        // Damage rolls vary, so the bonus for a kill is scaled by its likelihood.
        let kill_chance = if left > 0.0 { ((damage / left - 0.7) / 0.5).clamp(0.0, 1.0) } else { 0.0 };
        damage.min(left) * foe.damage_value
            + if interrupts { jobs::interrupt_value(self.battle, foe) } else { 0.0 }
            + kill_chance * if foe.damage_value > 0.0 { foe.threat } else { 0.0 }
    }

    fn targets(&self, within: impl Fn(Pos) -> bool, affects: Affects) -> Vec<(Pos, Target)> {
        let battle = self.battle;
        let foes = battle.foes.iter().enumerate().map(|(idx, foe)| (foe.pos, Target::Foe(idx)));
        let friends =
            battle.friends.iter().enumerate().map(|(idx, friend)| (friend.pos, Target::Friend(idx)));
        let fallen = battle.fallen.iter().enumerate().map(|(idx, hero)| (hero.pos(), Target::Fallen(idx)));
        let sides = foes
            .filter(|_| affects != Affects::Friends)
            .chain(friends.chain(fallen).filter(|_| affects != Affects::Foes));
        sides.filter(|&(pos, _)| within(pos)).collect()
    }

    fn outcome(&mut self, outcome: &Outcome, cells: &[Pos], targets: &[(Pos, Target)]) -> f32 {
        let (battle, here) = (self.battle, self.at);
        let has_status = |target, status: &Kind| match target {
            Target::Friend(idx) => battle.friends[idx].stats.rounds_of(status) > 0,
            Target::Foe(idx) => battle.foes[idx].stats.rounds_of(status) > 0,
            Target::Fallen(_) => false,
        };
        let plans_on = |status| !battle.is_selfish() || can_inflict(battle, status);
        let fits = |&&(_, target): &&(Pos, Target)| {
            outcome.needs.as_ref().is_none_or(|status| has_status(target, status) && plans_on(status))
                && outcome.unless.as_ref().is_none_or(|status| !has_status(target, status))
        };
        let mut targets: Vec<(Pos, Target)> = targets.iter().filter(fits).copied().collect();
        if outcome.to_user && outcome.needs.is_some() && targets.is_empty() {
            return 0.0;
        }
        let mut centres: Vec<Pos> = if outcome.needs.is_some() {
            targets.iter().map(|&(pos, _)| pos).collect()
        } else {
            cells.to_vec()
        };
        if outcome.to_user {
            (targets, centres) = (vec![(here, Target::Friend(ME))], vec![here]);
        }
        if let Some(around) = outcome.around {
            let near = |pos: Pos| centres.iter().any(|centre| centre.steps_to(pos) <= around.radius);
            targets = self.targets(near, around.affects);
            if outcome.nearest {
                let others = targets.iter().copied().filter(|(pos, _)| !centres.contains(pos));
                targets = others
                    .min_by_key(|(pos, _)| centres.iter().map(|centre| centre.distance_squared(*pos)).min())
                    .into_iter()
                    .collect();
            }
            if around.radius > 0 && matches!(outcome.effect, Effect::Touch { .. }) {
                centres = centres.iter().flat_map(|centre| centre.neighbours()).collect();
            }
        }
        targets.retain(|&(_, target)| !outcome.spares_user || target != Target::Friend(ME));
        let value = self.effect_on_cells(&outcome.effect, &centres)
            + targets.into_iter().map(|(_, target)| self.effect_on(&outcome.effect, target)).sum::<f32>();
        if outcome.sometimes { value * ASSUMED_CHANCE } else { value }
    }

    fn effect_on(&mut self, effect: &Effect, target: Target) -> f32 {
        let value = match target {
            Target::Foe(idx) if self.has_killed(idx) => 0.0,
            Target::Foe(idx) => self.effect_on_foe(effect, idx),
            Target::Friend(idx) => self.effect_on_friend(effect, idx),
            Target::Fallen(idx) => match effect {
                Effect::Lift { percent } => {
                    self.battle.lift_value(self.battle.fallen[idx], *percent as f32 / 100.0)
                }
                _ => 0.0,
            },
        };
        let for_another = !matches!(target, Target::Foe(_) | Target::Friend(ME));
        if for_another && self.battle.is_selfish() { value.min(0.0) } else { value }
    }

    fn effect_on_foe(&mut self, effect: &Effect, idx: usize) -> f32 {
        let (battle, foe) = (self.battle, &self.battle.foes[idx]);
        let movable = !foe.stats.has_flag(Flag::Anchored);
        match *effect {
            Effect::Damage { .. } => {
                self.score_damage(idx, mean_damage(effect) * self.potency * foe.stats.frailty)
            }
            Effect::Strike { percent } => self.attack(idx, self.at, percent as f32 / 100.0 + f32::EPSILON),
            Effect::Status { ref look, rounds } => {
                status_on_foe(battle, idx, look, rounds, |damage| self.score_damage(idx, damage))
            }
            Effect::Sleep if movable && !foe.asleep => foe.threat * battle.rounds.min(4.0),
            Effect::Charm { rounds } if movable && !foe.boss && !foe.asleep => {
                1.7 * foe.threat
                    * (battle.rounds - battle.rounds_to_kill(idx) * 0.7).clamp(0.0, rounds as f32)
            }
            Effect::Push { cells } if movable => self.push(idx, cells),
            Effect::Pull { cells } if movable && !foe.approaches() && !foe.asleep => {
                let gap = foe.pos.steps_to(battle.me().pos).saturating_sub(battle.me().range);
                foe.threat * gap.min(cells) as f32 * 0.6
            }
            Effect::Pull { .. } if movable && foe.pos.steps_to(self.at) > 1 => -0.5 * foe.threat,
            Effect::Fall if !foe.boss => self.score_damage(idx, foe.stats.hp / foe.light_factor * 1.3),
            Effect::Touch { element } => self.outcomes(foe.stats.on(element), &[foe.pos], Affects::Foes),
            _ => 0.0,
        }
    }

    fn effect_on_friend(&mut self, effect: &Effect, idx: usize) -> f32 {
        let (battle, friend) = (self.battle, &self.battle.friends[idx]);
        let (stats, incoming) = (&friend.stats, friend.incoming);
        let heal = |amount: f32| {
            battle.health_value(idx, (stats.hp + amount).min(stats.max_hp), incoming)
                - battle.health_value(idx, stats.hp, incoming)
        };
        match *effect {
            Effect::Damage { .. } => -battle.damage_cost(idx, mean_damage(effect) * stats.frailty),
            Effect::Sting { percent } => {
                -battle.damage_cost(idx, (stats.max_hp * percent as f32 / 100.0).min(stats.hp / 3.0))
            }
            Effect::Heal { percent } => heal(stats.max_hp * percent as f32 / 100.0),
            Effect::Mend { amount } => heal(amount as f32 * self.potency),
            Effect::Status { ref look, rounds } => status_on_friend(battle, idx, look, rounds),
            Effect::Cure => {
                let damaging = stats
                    .on(Occasion::Round)
                    .filter(|outcome| matches!(outcome.effect, Effect::Damage { .. }));
                battle.damage_cost(idx, 4.0 * damaging.count() as f32)
            }
            Effect::Teleport => battle.damage_cost(idx, incoming * (battle.rounds - 1.0).min(3.0)) * 0.4,
            Effect::Sparks { change } => {
                let room = friend.hero.map_or(0, |hero| hero.max_sparks.saturating_sub(hero.sparks));
                (change as f32).min(room as f32).min(battle.rounds - 1.0)
                    * friend.damage
                    * battle.damage_value
                    * 0.7
            }
            Effect::Pull { .. } if idx != ME => -0.3 * friend.damage * battle.damage_value,
            _ => 0.0,
        }
    }

    fn push(&mut self, idx: usize, cells: u32) -> f32 {
        let (battle, foe) = (self.battle, &self.battle.foes[idx]);
        let (map, from) = (&battle.ctx.map, battle.me().pos);
        let mut pushed = 0;
        for pos in line(from, foe.pos).skip(from.steps_to(foe.pos) as usize).take(cells as usize) {
            if map.is_blocked(pos) || battle.ctx.view.actor_at(pos).is_some() {
                break;
            }
            pushed += 1;
            if map.footing(pos) == Footing::PermanentHazard && !foe.stats.has_flag(Flag::Flying) {
                let effects = map.look(pos).into_iter().flat_map(|trap| trap.on(Occasion::Entered));
                return effects.map(|outcome| self.effect_on_foe(&outcome.effect, idx)).sum::<f32>()
                    + foe.threat;
            }
        }
        // A pushed foe loses rounds walking back, which mainly helps friends who can shoot it meanwhile.
        let shooters = battle.friends.iter().filter(|friend| is_missile_range(friend.stats.range));
        let ranged_share = shooters.map(|friend| friend.damage).sum::<f32>() / battle.party_damage;
        let delay_value = (ranged_share + 0.2) * pushed as f32 * foe.threat * 0.5;
        let damage = PUSH_IMPACT_DAMAGE as f32 * (cells - pushed) as f32 * self.potency * foe.stats.frailty;
        let impact = self.score_damage(idx, damage);
        impact + if foe.approaches() && !self.has_killed(idx) { delay_value } else { 0.0 }
    }

    fn effect_on_cells(&mut self, effect: &Effect, cells: &[Pos]) -> f32 {
        let battle = self.battle;
        let Some(&first) = cells.first() else { return 0.0 };
        match *effect {
            Effect::Summon { rounds } => {
                let typical_hit = 2.5 * self.potency;
                let helper = 0.7 * battle.friends[ME].damage.max(typical_hit) * battle.damage_value
                    + 0.25 * battle.damage_value * battle.party_damage;
                helper * (battle.rounds - 1.5).clamp(0.0, rounds as f32) * 0.6
            }
            Effect::Leap => {
                let here = battle.me().pos;
                let landing = match battle.foe_at(first) {
                    Some(_) => line(first, here).next().unwrap_or(here),
                    None => first,
                };
                self.at = landing;
                // Count the attacks of foes that could not reach the bot before the leap, but can after it.
                let crowd =
                    battle.awake_foes().filter(|foe| foe.pos != first && foe.pos.steps_to(landing) <= 2);
                let exposed = crowd
                    .filter(|foe| foe.pos.steps_to(here) > 2)
                    .map(|foe| foe.stats.mean_round_on(battle.me()));
                battle.risk(here) - battle.risk(landing) - battle.damage_cost(ME, exposed.sum())
            }
            Effect::Tile { ref look } => {
                battle.ctx.view.look(look).map_or(0.0, |tile| light_value(battle, first, tile.light, 8))
            }
            Effect::Cloud { ref look, .. } => {
                let cloud = battle.ctx.view.look(look).and_then(|look| look.tile.as_ref());
                let harmful = cloud.is_some_and(|cloud| cloud.harmful);
                let near = |pos: Pos| harmful && cells.iter().any(|cell| cell.steps_to(pos) <= 1);
                let friends = (0..battle.friends.len()).filter(|&idx| near(battle.friends[idx].pos));
                -friends.map(|idx| battle.damage_cost(idx, 2.0)).sum::<f32>()
            }
            Effect::Touch { element: Occasion::Fire } => self.ignite(cells),
            _ => 0.0,
        }
    }

    /// Scores setting fire to `cells`: the tiles that react at once, and the creatures that would burn.
    fn ignite(&mut self, cells: &[Pos]) -> f32 {
        let (battle, map) = (self.battle, &self.battle.ctx.map);
        let solid = cells.iter().filter(|&&pos| map.is_blocked(pos));
        let solid = solid.filter_map(|&pos| Some((pos, map.look(pos)?)));
        let mut value: f32 =
            solid.map(|(pos, tile)| self.outcomes(tile.on(Occasion::Fire), &[pos], Affects::All)).sum();
        let flammable: Vec<Pos> = cells.iter().copied().filter(|&pos| map.is_flammable(pos)).collect();
        if flammable.is_empty() {
            return value;
        }
        let (spread, _) = map.search(flammable, 9, |pos| map.is_flammable(pos), |_| false);
        for (pos, target) in self.targets(|pos| spread.get(pos).is_some(), Affects::All) {
            let soon = 1.0 / (1.0 + spread.get(pos).unwrap_or(0) as f32);
            value += match target {
                Target::Friend(idx) => -battle.damage_cost(idx, MEAN_BURN_DAMAGE) * soon * 1.5,
                Target::Foe(idx)
                    if battle.foes[idx].stats.has_flag(Flag::Rooted) && !cells.contains(&pos) =>
                {
                    self.score_damage(idx, MEAN_BURN_DAMAGE)
                        + self.effect_on_foe(&Effect::Touch { element: Occasion::Fire }, idx)
                }
                _ => 0.0,
            };
        }
        value
    }
}

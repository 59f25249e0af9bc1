//! What a swing or a power would be worth, read from the legend's outcomes.

use protocol::rules::{self, PUSH_IMPACT_DAMAGE, SNEAK_ATTACK_PERCENT, TOO_CLOSE_PERCENT};
use protocol::{Affects, Aim, Effect, Flag, Habit, Kind, Look, Occasion, Outcome, Pos, line};

use super::battle::Battle;
use crate::forecast::Fighter;
use crate::paths::{Distances, Footing};

/// How likely an outcome is taken to be when it comes only sometimes.
const SOMETIMES: f32 = 0.35;
/// Outcomes set each other off. This many deep is enough to see a flame reach a keg.
const DEEPEST: u32 = 2;
/// What being caught in a fire comes to.
const SCORCHING: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Friend(usize),
    Foe(usize),
    Fallen(usize),
}

/// One deed being weighed. It keeps count, so that no foe is killed twice.
pub(super) struct Reckoning<'b, 'm, 'v> {
    pub battle: &'b Battle<'m, 'v>,
    dealt: Vec<f32>,
    potency: f32,
    depth: u32,
}

impl<'b, 'm, 'v> Reckoning<'b, 'm, 'v> {
    pub(super) fn new(battle: &'b Battle<'m, 'v>) -> Self {
        let potency = battle.now.view.sheet(battle.me().id).map_or(1.0, |sheet| sheet.potency as f32 / 100.0);
        Self { battle, dealt: vec![0.0; battle.foes.len()], potency, depth: 0 }
    }

    /// A swing of the weapon from a cell, at this share of its strength.
    pub(super) fn swing(&mut self, nth: usize, from: Pos, strength: f32) -> f32 {
        let (battle, me, foe) = (self.battle, self.battle.me(), &self.battle.foes[nth]);
        let (close, alert) = (from.steps_to(foe.it.pos) <= 1, !foe.asleep && !foe.it.has_flag(Flag::Stunned));
        let engaged = || battle.friends.iter().any(|friend| friend.it.pos.steps_to(foe.it.pos) == 1);
        let on_guard = |habit: &Habit| matches!(habit, Habit::Parries { look } if foe.it.rounds_of(look) > 0);
        if alert
            && (close && foe.it.habits.iter().any(on_guard)
                || !close && foe.has(&Habit::Deflects) && !engaged())
        {
            return -battle.pain(0, foe.it.hit_on(me, 1.0));
        }
        let sneak = foe.asleep && strength == 1.0;
        let strength = strength
            * if sneak { SNEAK_ATTACK_PERCENT as f32 / 100.0 } else { 1.0 }
            * if close && me.is_cramped() { TOO_CLOSE_PERCENT as f32 / 100.0 } else { 1.0 };
        let chance = if sneak { 1.0 } else { me.chance_to_hit(&foe.it) };
        let blocked = if alert && battle.is_blocked(nth, from) { 0.15 } else { 1.0 };
        let hit = self.wound(nth, me.hit_on(&foe.it, strength) * blocked);
        chance * (hit + self.all(me.on(Occasion::Hit), &[foe.it.pos], Affects::Foes))
    }

    /// An ability, an item or a mechanism that is aimed at a cell.
    pub(super) fn power(&mut self, look: &Look, when: Occasion, aim: &Aim, at: Pos) -> f32 {
        let battle = self.battle;
        let cells = battle.now.ground.reach(aim, battle.me().pos, at, |pos| battle.foe_at(pos).is_some());
        self.all(look.on(when), &cells, aim.affects)
    }

    pub(super) fn all<'o>(
        &mut self,
        outcomes: impl Iterator<Item = &'o Outcome>,
        cells: &[Pos],
        affects: Affects,
    ) -> f32 {
        if self.depth > DEEPEST {
            return 0.0;
        }
        self.depth += 1;
        let targets = self.targets(|pos| cells.contains(&pos), affects);
        let worth = outcomes.map(|outcome| self.outcome(outcome, cells, &targets)).sum();
        self.depth -= 1;
        worth
    }

    /// Whether this deed has done for a foe already.
    fn has_slain(&self, nth: usize) -> bool {
        self.dealt[nth] >= self.battle.foes[nth].it.hp
    }

    /// `damage` has had the foe's frailty counted in.
    pub(super) fn wound(&mut self, nth: usize, damage: f32) -> f32 {
        let foe = &self.battle.foes[nth];
        let (damage, left) = (damage * foe.solidity, (foe.it.hp - self.dealt[nth]).max(0.0));
        self.dealt[nth] += damage;
        // Rolls vary, so a kill is a matter of degree.
        let kills = if left > 0.0 { ((damage / left - 0.7) / 0.5).clamp(0.0, 1.0) } else { 0.0 };
        damage.min(left) * foe.worth + kills * if foe.worth > 0.0 { foe.threat } else { 0.0 }
    }

    fn targets(&self, within: impl Fn(Pos) -> bool, affects: Affects) -> Vec<(Pos, Target)> {
        let battle = self.battle;
        let foes = battle.foes.iter().enumerate().map(|(nth, foe)| (foe.it.pos, Target::Foe(nth)));
        let friends =
            battle.friends.iter().enumerate().map(|(nth, friend)| (friend.it.pos, Target::Friend(nth)));
        let fallen = battle.fallen.iter().enumerate().map(|(nth, hero)| (hero.pos(), Target::Fallen(nth)));
        let sides = foes
            .filter(|_| affects != Affects::Friends)
            .chain(friends.chain(fallen).filter(|_| affects != Affects::Foes));
        sides.filter(|&(pos, _)| within(pos)).collect()
    }

    fn fighter(&self, target: Target) -> Option<&'b Fighter<'v>> {
        match target {
            Target::Friend(nth) => Some(&self.battle.friends[nth].it),
            Target::Foe(nth) => Some(&self.battle.foes[nth].it),
            Target::Fallen(_) => None,
        }
    }

    fn outcome(&mut self, outcome: &Outcome, cells: &[Pos], targets: &[(Pos, Target)]) -> f32 {
        let (battle, here) = (self.battle, self.battle.me().pos);
        let has = |target, status: &Kind| self.fighter(target).is_some_and(|it| it.rounds_of(status) > 0);
        let plans_on = |status| !battle.is_selfish() || battle.can_inflict(status);
        let fits = |&&(_, target): &&(Pos, Target)| {
            outcome.needs.as_ref().is_none_or(|status| has(target, status) && plans_on(status))
                && outcome.unless.as_ref().is_none_or(|status| !has(target, status))
        };
        let mut targets: Vec<(Pos, Target)> = targets.iter().filter(fits).copied().collect();
        let mut centres: Vec<Pos> = if outcome.needs.is_some() {
            targets.iter().map(|&(pos, _)| pos).collect()
        } else {
            cells.to_vec()
        };
        if outcome.to_user {
            (targets, centres) = (vec![(here, Target::Friend(0))], vec![here]);
        }
        if let Some(around) = outcome.around {
            let near = |pos: Pos| centres.iter().any(|centre| centre.steps_to(pos) <= around.radius);
            targets = self.targets(near, around.affects);
            if around.radius > 0 && matches!(outcome.effect, Effect::Touch { .. }) {
                centres = centres.iter().flat_map(|centre| centre.neighbours()).collect();
            }
        }
        let worth = self.on_the_ground(&outcome.effect, &centres)
            + targets.into_iter().map(|(_, target)| self.befall(&outcome.effect, target)).sum::<f32>();
        if outcome.sometimes { worth * SOMETIMES } else { worth }
    }

    fn befall(&mut self, effect: &Effect, target: Target) -> f32 {
        let worth = match target {
            Target::Foe(nth) if self.has_slain(nth) => 0.0,
            Target::Foe(nth) => self.on_a_foe(effect, nth),
            Target::Friend(nth) => self.on_a_friend(effect, nth),
            Target::Fallen(nth) => match effect {
                Effect::Lift { percent } => {
                    self.battle.lift(self.battle.fallen[nth], *percent as f32 / 100.0)
                }
                _ => 0.0,
            },
        };
        let for_another = !matches!(target, Target::Foe(_) | Target::Friend(0));
        if for_another && self.battle.is_selfish() { worth.min(0.0) } else { worth }
    }

    fn on_a_foe(&mut self, effect: &Effect, nth: usize) -> f32 {
        let (battle, foe) = (self.battle, &self.battle.foes[nth]);
        let movable = !foe.it.has_flag(Flag::Anchored);
        match *effect {
            Effect::Damage { least, most } => {
                self.wound(nth, (least + most) as f32 / 2.0 * self.potency * foe.it.frailty)
            }
            Effect::Strike { percent } => {
                self.swing(nth, battle.me().pos, percent as f32 / 100.0 + f32::EPSILON)
            }
            Effect::Status { ref look, rounds } => self.status_on_foe(nth, look, rounds),
            Effect::Sleep if movable && !foe.asleep => foe.threat * battle.rounds.min(4.0),
            Effect::Charm { rounds } if movable && !foe.boss && !foe.asleep => {
                1.7 * foe.threat * (battle.rounds - battle.life_of(nth) * 0.7).clamp(0.0, rounds as f32)
            }
            Effect::Push { cells } if movable => self.push(nth, cells),
            Effect::Pull { cells } if movable && !foe.closes_in() && !foe.asleep => {
                let gap = foe.it.pos.steps_to(battle.me().pos).saturating_sub(battle.me().range);
                foe.threat * gap.min(cells) as f32 * 0.6
            }
            Effect::Pull { .. } if movable => -0.5 * foe.threat,
            Effect::Fall if !foe.boss => self.wound(nth, foe.it.hp / foe.solidity * 1.3),
            Effect::Touch { element } => self.all(foe.it.on(element), &[foe.it.pos], Affects::Foes),
            _ => 0.0,
        }
    }

    fn on_a_friend(&mut self, effect: &Effect, nth: usize) -> f32 {
        let (battle, friend) = (self.battle, &self.battle.friends[nth]);
        let (it, incoming) = (&friend.it, friend.incoming);
        let mend = |amount: f32| {
            battle.welfare(nth, (it.hp + amount).min(it.max_hp), incoming)
                - battle.welfare(nth, it.hp, incoming)
        };
        match *effect {
            Effect::Damage { least, most } => -battle.pain(nth, (least + most) as f32 / 2.0 * it.frailty),
            Effect::Heal { percent } => mend(it.max_hp * percent as f32 / 100.0),
            Effect::Mend { amount } => mend(amount as f32 * self.potency),
            Effect::Status { ref look, rounds } => self.status_on_friend(nth, look, rounds),
            Effect::Cure => {
                let smarts =
                    it.on(Occasion::Round).filter(|outcome| matches!(outcome.effect, Effect::Damage { .. }));
                battle.pain(nth, 4.0 * smarts.count() as f32)
            }
            Effect::Teleport => battle.pain(nth, incoming * (battle.rounds - 1.0).min(3.0)) * 0.4,
            Effect::Sparks { change } => {
                let room = friend.hero.map_or(0, |hero| hero.max_sparks.saturating_sub(hero.sparks));
                (change as f32).min(room as f32).min(battle.rounds - 1.0) * friend.damage * battle.rate * 0.7
            }
            Effect::Pull { .. } if nth > 0 => -0.3 * friend.damage * battle.rate,
            _ => 0.0,
        }
    }

    fn push(&mut self, nth: usize, cells: u32) -> f32 {
        let (battle, foe) = (self.battle, &self.battle.foes[nth]);
        let (ground, from) = (&battle.now.ground, battle.me().pos);
        let mut flown = 0;
        for pos in line(from, foe.it.pos).skip(from.steps_to(foe.it.pos) as usize).take(cells as usize) {
            if ground.footing(pos) == Footing::Blocked || battle.now.view.actor_at(pos).is_some() {
                break;
            }
            flown += 1;
            if ground.footing(pos) == Footing::PermanentHazard && !foe.it.has_flag(Flag::Flying) {
                let effects = ground.look(pos).into_iter().flat_map(|trap| trap.on(Occasion::Entered));
                return effects.map(|outcome| self.on_a_foe(&outcome.effect, nth)).sum::<f32>() + foe.threat;
            }
        }
        // It loses the rounds that it takes to come back, but so do those who must follow it to hit it.
        let shooters = battle
            .friends
            .iter()
            .filter(|friend| rules::is_missile_range(friend.it.range))
            .map(|friend| friend.damage);
        let respite = (shooters.sum::<f32>() / battle.party_damage + 0.2) * flown as f32 * foe.threat * 0.5;
        let impact = self
            .wound(nth, PUSH_IMPACT_DAMAGE as f32 * (cells - flown) as f32 * self.potency * foe.it.frailty);
        impact + if foe.closes_in() && !self.has_slain(nth) { respite } else { 0.0 }
    }

    fn on_the_ground(&mut self, effect: &Effect, cells: &[Pos]) -> f32 {
        let battle = self.battle;
        let Some(&first) = cells.first() else { return 0.0 };
        match *effect {
            Effect::Summon { rounds } => {
                let helper =
                    0.7 * battle.friends[0].damage * battle.rate + 0.25 * battle.rate * battle.party_damage;
                helper * (battle.rounds - 1.5).clamp(0.0, rounds as f32) * 0.6
            }
            Effect::Leap => {
                let here = battle.me().pos;
                let landing = match battle.foe_at(first) {
                    Some(_) => line(first, here).next().unwrap_or(here),
                    None => first,
                };
                // Foes that are still on their way would meet it there, ahead of its friends.
                let crowd = battle
                    .foes
                    .iter()
                    .filter(|foe| !foe.asleep && foe.it.pos != first && foe.it.pos.steps_to(landing) <= 2);
                let exposed =
                    crowd.filter(|foe| foe.it.pos.steps_to(here) > 2).map(|foe| foe.it.round_on(battle.me()));
                battle.risk(here) - battle.risk(landing) - battle.pain(0, exposed.sum())
            }
            Effect::Tile { ref look } => {
                battle.now.view.look(look).map_or(0.0, |tile| battle.light(first, tile.light, 8))
            }
            Effect::Cloud { ref look, .. } => {
                let harmful = battle
                    .now
                    .view
                    .look(look)
                    .and_then(|look| look.tile.as_ref())
                    .is_some_and(|it| it.harmful);
                let near = |pos: Pos| harmful && cells.iter().any(|cell| cell.steps_to(pos) <= 1);
                let friends = (0..battle.friends.len()).filter(|&nth| near(battle.friends[nth].it.pos));
                -friends.map(|nth| battle.pain(nth, 2.0)).sum::<f32>()
            }
            Effect::Touch { element: Occasion::Fire } => self.kindle(cells),
            _ => 0.0,
        }
    }

    /// What catches at once, and where the flames would run.
    fn kindle(&mut self, cells: &[Pos]) -> f32 {
        let (battle, ground) = (self.battle, &self.battle.now.ground);
        let solid = cells.iter().filter(|&&pos| ground.footing(pos) == Footing::Blocked);
        let solid = solid.filter_map(|&pos| Some((pos, ground.look(pos)?)));
        let at_once: f32 =
            solid.map(|(pos, tile)| self.all(tile.on(Occasion::Fire), &[pos], Affects::All)).sum();
        let tinder: Vec<Pos> = cells.iter().copied().filter(|&pos| ground.is_flammable(pos)).collect();
        if tinder.is_empty() {
            return at_once;
        }
        let (spread, _) =
            Distances::search(ground.size(), tinder, 9, |pos| ground.is_flammable(pos), |_| false);
        let mut worth = at_once;
        for (pos, target) in self.targets(|pos| spread.get(pos).is_some(), Affects::All) {
            let soon = 1.0 / (1.0 + spread.get(pos).unwrap_or(0) as f32);
            worth += match target {
                Target::Friend(nth) => -battle.pain(nth, SCORCHING) * soon * 1.5,
                Target::Foe(nth) if battle.foes[nth].it.has_flag(Flag::Rooted) && !cells.contains(&pos) => {
                    self.wound(nth, SCORCHING)
                        + self.on_a_foe(&Effect::Touch { element: Occasion::Fire }, nth)
                }
                _ => 0.0,
            };
        }
        worth
    }
}

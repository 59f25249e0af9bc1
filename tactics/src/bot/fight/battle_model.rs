//! A model of one fight: who will hit whom, and what a hit point is currently worth.

use protocol::limits::SIGHT_RADIUS;
use protocol::{
    AbilityFacts, CellSet, Flag, Habit, Hero, HeroState, Id, Kind, Look, Monster, Pos, Role, Team, line,
};

use super::area_harm;
use super::combatants::{Foe, Friend, ME, twin_priority};
use crate::bot::turn_context::{PlayStyle, TurnContext};
use crate::duel_forecast::Fighter;
use crate::paths::Footing;

const BATTLE_RADIUS: u32 = 10;
/// Dealing damage is valued slightly above preventing it, so that a tie goes to ending the fight.
const DAMAGE_BIAS: f32 = 1.1;
/// Caps the value of dealing damage. Uncapped, an outnumbered bot would attack when it should dodge.
const MAX_DAMAGE_VALUE: f32 = 2.0;
/// Worst-case damage, as a multiple of mean damage.
const WORST_CASE_FACTOR: f32 = 1.9;
/// How often a foe is assumed to finish a spell that it must prepare.
const SPELLS_PER_ROUND: f32 = 0.2;

pub(super) struct Battle<'v> {
    pub ctx: &'v TurnContext<'v>,
    pub friends: Vec<Friend<'v>>,
    pub fallen: Vec<&'v Hero>,
    pub foes: Vec<Foe<'v>>,
    pub sight: CellSet,
    /// The mean damage that the whole party deals per round.
    pub party_damage: f32,
    /// The expected length of the fight.
    pub rounds: f32,
    /// The value of dealing one point of damage to a typical foe.
    pub damage_value: f32,
    /// Rises while the fight makes no progress, and makes the bot take more risks.
    pub impatience: f32,
    /// The target of the bot's last attack, and the cell that the bot attacked from.
    pub last_attack: Option<(Id, Pos)>,
}

impl<'v> Battle<'v> {
    pub(super) fn new(
        ctx: &'v TurnContext<'v>,
        monsters: &[&'v Monster],
        impatience: f32,
        last_attack: Option<(Id, Pos)>,
        focus: Option<Id>,
    ) -> Option<Self> {
        let (view, here) = (ctx.view, ctx.me.pos());
        let near = |pos: Pos| pos.steps_to(here) <= BATTLE_RADIUS;
        let friend =
            |stats: Fighter<'v>, hero| Friend { pos: stats.pos, stats, hero, incoming: 0.0, damage: 0.0 };
        let mut friends = vec![friend(Fighter::hero(view, ctx.me)?, Some(ctx.me))];
        let heroes = ctx.friends().filter(|hero| near(hero.pos()));
        friends.extend(heroes.filter_map(|hero| {
            Some(friend(Fighter::hero(view, hero)?, Some(hero).filter(|hero| !ctx.neglects_perks(hero))))
        }));
        let allies = view.monsters().filter(|ally| ally.team == Team::Ally && near(ally.pos()));
        friends.extend(allies.filter_map(|ally| Some(friend(Fighter::monster(view, ally)?, None))));
        let mut battle = Self {
            ctx,
            friends,
            fallen: view.heroes().filter(|hero| hero.state == HeroState::Down).collect(),
            foes: monsters.iter().filter_map(|monster| Foe::new(ctx, monster)).collect(),
            sight: ctx.map.sight_from(here, SIGHT_RADIUS.unsigned_abs()),
            party_damage: 0.0,
            rounds: 0.0,
            damage_value: 0.0,
            impatience,
            last_attack,
        };
        battle.estimate_party_damage();
        battle.predict_attacks();
        battle.value_damage(focus);
        Some(battle)
    }

    pub(super) fn me(&self) -> &Fighter<'v> {
        &self.friends[ME].stats
    }

    pub(super) fn is_selfish(&self) -> bool {
        self.ctx.style == PlayStyle::Selfish
    }

    pub(super) fn foe_at(&self, pos: Pos) -> Option<usize> {
        self.foes.iter().position(|foe| foe.pos == pos)
    }

    pub(super) fn friend_at(&self, pos: Pos) -> Option<usize> {
        self.friends.iter().position(|friend| friend.pos == pos)
    }

    pub(super) fn heroes(&self) -> impl Iterator<Item = &Friend<'v>> {
        self.friends.iter().filter(|friend| friend.hero.is_some())
    }

    pub(super) fn awake_foes(&self) -> impl Iterator<Item = &Foe<'v>> {
        self.foes.iter().filter(|foe| !foe.asleep)
    }

    pub(super) fn affordable_abilities(
        &self,
        friend: usize,
    ) -> impl Iterator<Item = (&'v Kind, &'v Look, &'v AbilityFacts)> + use<'v> {
        let (view, hero) = (self.ctx.view, self.friends[friend].hero);
        let known = hero.and_then(|hero| view.sheet(hero.id)).into_iter().flat_map(|sheet| &sheet.abilities);
        known.filter_map(move |kind| {
            let (look, sparks) = (view.look(kind)?, hero?.sparks);
            Some((kind, look, look.ability.as_ref().filter(|facts| facts.cost <= sparks)?))
        })
    }

    pub(super) fn has_friend_next_to(&self, foe: &Foe<'_>) -> bool {
        self.friends.iter().any(|friend| friend.pos.steps_to(foe.pos) == 1)
    }

    /// The value of a friend having `hp` health before `incoming` damage. It drops steeply near defeat.
    pub(super) fn health_value(&self, friend: usize, hp: f32, incoming: f32) -> f32 {
        let Friend { stats, hero, .. } = &self.friends[friend];
        let left = hp - incoming;
        if hero.is_none() {
            return 0.35 * left.max(0.0);
        }
        let below_half = (0.5 - left / stats.max_hp).max(0.0);
        let worst = incoming * WORST_CASE_FACTOR;
        let fall_chance = if worst >= hp { (0.25 + (worst - hp) / worst * 1.2).min(1.0) } else { 0.0 };
        let is_last_hero = self.heroes().count() == 1;
        left - stats.max_hp
            * (3.0 * below_half * below_half + fall_chance * if is_last_hero { 2.0 } else { 0.8 })
    }

    /// The cost of a friend taking `damage` on top of the damage already expected.
    pub(super) fn damage_cost(&self, friend: usize, damage: f32) -> f32 {
        let Friend { stats, incoming, .. } = &self.friends[friend];
        self.health_value(friend, stats.hp, *incoming)
            - self.health_value(friend, stats.hp, (incoming + damage).max(0.0))
    }

    /// The value of one of a friend's hit points, from 1 when healthy to 4 when nearly down.
    pub(super) fn hp_weight(&self, friend: usize) -> f32 {
        let Friend { stats, hero, incoming, .. } = &self.friends[friend];
        hero.map_or(0.35, |_| 1.0 + 6.0 * (0.5 - (stats.hp - incoming) / stats.max_hp).clamp(0.0, 0.5))
    }

    /// The expected cost of the next round if the bot moves to `cell`, swapping with any friend there.
    pub(super) fn risk(&self, cell: Pos) -> f32 {
        let here = self.me().pos;
        let place = |idx: usize| match self.friends[idx].pos {
            _ if idx == ME => cell,
            pos if pos == cell => here,
            pos => pos,
        };
        let mut harm = vec![0.0; self.friends.len()];
        for foe in self.foes.iter().filter(|foe| foe.attacks_next_round()) {
            let fast = foe.stats.speed >= 1.5 && !foe.stats.has_flag(Flag::Rooted);
            let in_reach = (0..harm.len()).filter(|&idx| place(idx).steps_to(foe.pos) <= 1 + u32::from(fast));
            let was_adjacent = here.steps_to(foe.pos) == 1;
            let (victim, share) = match foe.choose_victim(&self.friends, in_reach) {
                // Discount the attack of a foe that never approaches, or the bot would not walk up to it.
                Some(ME) if !was_adjacent && !foe.approaches() => (ME, 0.25),
                Some(victim) => (victim, 1.0),
                // A foe follows a bot that retreats, so part of the foe's attack still counts. That part is
                // small for a slow foe, and otherwise grows with the bot's share of the party's damage.
                None if was_adjacent && foe.stats.speed < 1.0 && self.friends.len() > 1 => (ME, 0.2),
                None if was_adjacent && !foe.stats.has_flag(Flag::Rooted) => {
                    (ME, 0.35 + 0.4 * self.friends[ME].damage / self.party_damage)
                }
                None => continue,
            };
            harm[victim] += foe.stats.mean_round_on(&self.friends[victim].stats) * share;
        }
        area_harm::add(&self.foes, &self.friends, self.is_selfish(), &place, &mut harm);
        harm[ME] += self.hazard_damage(cell) * self.me().frailty;
        let value = |idx: usize, harm| self.health_value(idx, self.friends[idx].stats.hp, harm);
        let loss = |(idx, &harm)| if harm > 0.0 { value(idx, 0.0) - value(idx, harm) } else { 0.0 };
        harm.iter().enumerate().map(loss).sum::<f32>()
    }

    pub(super) fn hazard_damage(&self, cell: Pos) -> f32 {
        let (map, hazards) = (&self.ctx.map, &self.ctx.view.hazards);
        let marks = hazards.marks.iter().filter(|mark| mark.cells.contains(&cell));
        let marked: f32 = marks.map(|mark| mark.damage.max(5) as f32).sum();
        let terrain = match map.footing(cell) {
            Footing::PermanentHazard if cell != self.me().pos => 0.4 * self.me().max_hp,
            _ if hazards.cloud_at(cell).is_some() && map.footing(cell) == Footing::TemporaryHazard => 6.0,
            _ if map.is_flammable(cell) && cell.neighbours().any(|next| map.is_burning(next)) => 4.0,
            _ => 0.0,
        };
        marked + terrain
    }

    /// The rounds until foe `idx` dies, including those spent first on higher-priority foes.
    pub(super) fn rounds_to_kill(&self, idx: usize) -> f32 {
        let foe = &self.foes[idx];
        let ahead = self.awake_foes().filter(|other| other.damage_value > foe.damage_value);
        let hp_ahead: f32 = ahead.map(|other| other.stats.hp).sum();
        ((foe.effective_hp() + 0.7 * hp_ahead) / self.party_damage).clamp(1.0, 10.0)
    }

    /// The damage that the party is expected to take before the fight ends.
    pub(super) fn cost_of_winning(&self) -> f32 {
        let awake = self.foes.iter().enumerate().filter(|(_, foe)| !foe.asleep);
        awake
            .map(|(idx, foe)| foe.threat / self.hp_weight(foe.victim).max(0.8) * self.rounds_to_kill(idx))
            .sum()
    }

    /// The value of reviving a fallen friend, who gets up with the fraction `share` of full health.
    pub(super) fn lift_value(&self, friend: &Hero, share: f32) -> f32 {
        let sheet = self.ctx.view.sheet(friend.id);
        let damage = sheet.map_or(0.0, |sheet| (sheet.damage.0 + sheet.damage.1) as f32 * 0.45);
        (friend.max_hp as f32 * share).min(self.cost_of_winning())
            + damage * self.damage_value * (self.rounds - 1.0) * 0.5
    }

    /// The value of reviving `friend` now with an ember (a shared extra life). 0 if it is better to wait.
    pub(super) fn ember_lift_value(&self, friend: &Hero) -> f32 {
        let ctx = self.ctx;
        let reserves =
            |hero: &Hero| hero.hp as f32 + 0.5 * (hero.max_hp as usize * ctx.healing_potions(hero)) as f32;
        let strength: f32 = self.heroes().filter_map(|friend| friend.hero).map(reserves).sum();
        // Keep the last ember (extra life), which revives the whole party if everyone falls. The more that
        // are spare, the less danger it takes to spend one.
        let spare = ctx.view.party.embers.saturating_sub(1) as f32;
        let needed = self.cost_of_winning() * spare > strength * 0.3;
        match () {
            () if self.is_selfish() || ctx.neglects_perks(friend) => 0.0,
            () if self.me().has_flag(Flag::FreeLifts) => self.lift_value(friend, 0.25),
            () if needed => self.lift_value(friend, 1.0).max(friend.max_hp as f32 * (1.0 - 1.0 / spare)),
            () => 0.0,
        }
    }

    pub(super) fn would_block(&self, idx: usize, from: Pos) -> bool {
        let foe = &self.foes[idx].stats;
        let side = |pos| line(foe.pos, pos).next();
        let is_distracted = || {
            let mut others = self.friends[1..].iter().map(|friend| &friend.stats);
            others.any(|stats| stats.pos.steps_to(foe.pos) <= stats.range && side(stats.pos) != side(from))
        };
        foe.habits.contains(&Habit::Blocks)
            && self.last_attack.is_some_and(|(last, then)| last == foe.id && side(then) == side(from))
            && !is_distracted()
    }

    fn estimate_party_damage(&mut self) {
        let nearest_foe = self.foes.iter().min_by_key(|foe| foe.pos.steps_to(self.me().pos));
        for friend in &mut self.friends {
            let mut typical_foe = nearest_foe.map_or(&friend.stats, |foe| &foe.stats).clone();
            typical_foe.frailty = 1.0;
            friend.damage = friend.stats.mean_round_on(&typical_foe).max(0.5);
        }
        self.party_damage = self.friends.iter().map(|friend| friend.damage).sum();
    }

    fn predict_attacks(&mut self) {
        for idx in 0..self.foes.len() {
            let foe = &self.foes[idx];
            let steps = |friend: usize| self.friends[friend].pos.steps_to(foe.pos);
            let nearest = (0..self.friends.len()).map(steps).min().unwrap_or(0);
            let candidates = (0..self.friends.len()).filter(|&friend| steps(friend) == nearest);
            let victim = foe.choose_victim(&self.friends, candidates).unwrap_or(ME);
            let damage = foe.stats.mean_round_on(&self.friends[victim].stats);
            if foe.attacks_next_round() && nearest <= foe.reach() {
                self.friends[victim].incoming += damage;
            }
            self.foes[idx].victim = victim;
        }
        let weights: Vec<f32> = (0..self.friends.len()).map(|friend| self.hp_weight(friend)).collect();
        for foe in &mut self.foes {
            let mut target = self.friends[foe.victim].stats.clone();
            target.frailty = 1.0;
            let support = if foe.has_habit(&Habit::Supports) { 2.0 } else { 1.0 };
            let spell = |habit: &Habit| match *habit {
                Habit::Channels { damage, .. } | Habit::Bombards { damage } => {
                    damage as f32 * SPELLS_PER_ROUND
                }
                _ => 0.0,
            };
            let spells = foe.stats.habits.iter().map(spell).sum::<f32>() * self.friends.len() as f32;
            foe.threat = foe.stats.mean_round_on(&target).max(spells)
                * weights[foe.victim].max(0.8)
                * support
                * if foe.boss { 1.6 } else { 1.0 };
        }
    }

    fn value_damage(&mut self, focus: Option<Id>) {
        let here = self.me().pos;
        let engaged =
            || self.foes.iter().filter(|foe| !foe.asleep && foe.pos.steps_to(here) <= BATTLE_RADIUS);
        self.rounds = (engaged().map(Foe::effective_hp).sum::<f32>() / self.party_damage).clamp(1.0, 12.0);
        let threat = engaged().map(|foe| foe.threat).sum::<f32>();
        // In the run's final escape, new pursuers keep coming, so damaging them is worth little.
        self.damage_value = if self.ctx.view.party.role == Role::Flight {
            0.3
        } else {
            DAMAGE_BIAS * (threat / self.party_damage).clamp(0.45, MAX_DAMAGE_VALUE)
        };
        let urgency = |foe: &Foe<'_>| foe.threat / (foe.effective_hp() + self.party_damage);
        let most_urgent = engaged().map(urgency).fold(f32::EPSILON, f32::max);
        let twins = self.foes.iter().map(|foe| twin_priority(&self.foes, foe, self.party_damage));
        for (twin_priority, foe) in twins.collect::<Vec<_>>().into_iter().zip(&mut self.foes) {
            let priority = match foe {
                _ if focus == Some(foe.stats.id) => 2.0,
                Foe { asleep: true, .. } if threat > 0.0 => -0.3,
                Foe { asleep: true, .. } => 1.0,
                // A boss keeps summoning servants until it dies, so it stays a high priority.
                Foe { boss: true, .. } => 0.9,
                _ => 1.0 - 0.65 * (1.0 - (urgency(foe) / most_urgent).min(1.0)),
            };
            foe.damage_value = priority * twin_priority * self.damage_value;
        }
    }
}

//! Scores every action that the bot could take this round, and picks the best.

use protocol::rules::is_badly_hurt;
use protocol::{
    Action, Affects, Aim, Dir, Effect, Flag, ItemFacts, ItemGroup, Look, Occasion, Pos, Role, Shape, line,
};

use super::battle_model::Battle;
use super::combatants::ME;
use super::positioning::{Objective, is_mechanism};
use super::scoring::Scorer;
use crate::bot::inventory::NEARLY_FULL;

struct BestAction<'v> {
    battle: &'v Battle<'v>,
    action: Action,
    /// The action's score, where doing nothing scores 0.
    gain: f32,
}

pub(super) fn best_action(battle: &Battle<'_>, objective: &Objective) -> Action {
    let mut best = BestAction { battle, action: Action::Wait, gain: 0.0 };
    if battle.ctx.me.danger {
        best.gain = Scorer::new(battle).trigger(Occasion::Wait, battle.me().pos).max(0.0);
    }
    if !battle.me().has_flag(Flag::Rooted) {
        best.consider_steps(objective);
    }
    best.consider_attacks();
    best.consider_abilities();
    best.consider_items();
    best.consider_mechanisms();
    best.consider_friends();
    best.action
}

impl BestAction<'_> {
    fn consider(&mut self, gain: f32, action: Action) {
        if gain > self.gain {
            (self.action, self.gain) = (action, gain);
        }
    }

    fn consider_steps(&mut self, objective: &Objective) {
        let (battle, ctx, here) = (self.battle, self.battle.ctx, self.battle.me().pos);
        let cell_value = |cell| objective.position_value(battle, cell) - battle.risk(cell);
        let (staying, hit_value) = (cell_value(here), battle.friends[ME].damage * battle.damage_value);
        for cell in here.neighbours().filter(|&cell| !ctx.map.is_blocked(cell)) {
            let cost = match (battle.friend_at(cell), ctx.view.actor_at(cell)) {
                (Some(friend), _) => self.swap_cost(friend),
                (None, Some(other)) if other.as_monster().is_some() => ctx.carries_fire().then_some(0.0),
                // Swapping with a fallen friend has a small cost, since it may move them into a hazard.
                (None, Some(_)) => Some(0.1 * hit_value),
                (None, None) => Some(0.0),
            };
            if let Some((cost, step)) = cost.zip(ctx.step(cell)) {
                self.consider(cell_value(cell) - staying - cost - 0.001 + self.step_triggers(cell), step);
            }
        }
    }

    /// The value of what the bot's traits do when it steps to `cell`, or swaps with a friend there.
    fn step_triggers(&self, cell: Pos) -> f32 {
        let (battle, mut scorer) = (self.battle, Scorer::new(self.battle));
        let on_swap = battle.me().on(Occasion::Swap).filter(|_| battle.friend_at(cell).is_some());
        let value =
            scorer.outcomes(on_swap, &[cell], Affects::Friends) + scorer.trigger(Occasion::Step, cell);
        value * (1.0 + 0.2 * battle.impatience)
    }

    /// The cost of swapping places with friend `idx`. `None` if the engine would refuse the swap.
    fn swap_cost(&self, idx: usize) -> Option<f32> {
        let (battle, here) = (self.battle, self.battle.me().pos);
        let friend = &battle.friends[idx];
        let near = |pos: Pos, steps| battle.foes.iter().any(|foe| foe.pos.steps_to(pos) <= steps);
        let unsafe_for_them = !battle.ctx.map.is_safe(here)
            || near(here, 1) && is_badly_hurt(friend.stats.hp as u32, friend.stats.max_hp as u32);
        let loses_attack = near(friend.pos, friend.stats.range) && !near(here, friend.stats.range);
        // A swap costs most if the friend loses an attack, and least if they can attack from either cell.
        let share = if loses_attack {
            2.0
        } else if near(friend.pos, friend.stats.range) || friend.hero.is_none() {
            0.4
        } else {
            1.4
        };
        let cost = friend.damage.max(battle.friends[ME].damage) * battle.damage_value * share
            / (1.0 + 0.1 * battle.impatience);
        (battle.ctx.view.hero(friend.stats.id).is_none() || !unsafe_for_them).then_some(cost)
    }

    fn consider_attacks(&mut self) {
        let (battle, me) = (self.battle, self.battle.me());
        for (idx, foe) in battle.foes.iter().enumerate() {
            let at = foe.pos;
            let first_in_line =
                || line(me.pos, at).take_while(|&pos| pos != at).all(|pos| battle.foe_at(pos).is_none());
            if !battle.ctx.carries_fire()
                && at.steps_to(me.pos) <= me.range
                && battle.sight.contains(at)
                && first_in_line()
            {
                let gain = Scorer::new(battle).attack(idx, me.pos, 1.0) * (1.0 + 0.2 * battle.impatience);
                self.consider(gain, Action::Shoot { at, target: Some(foe.stats.id) });
            }
        }
    }

    fn consider_abilities(&mut self) {
        let (battle, view, hero) = (self.battle, self.battle.ctx.view, self.battle.ctx.me);
        let silenced = battle.me().has_flag(Flag::Silenced);
        for (kind, look, facts) in battle.affordable_abilities(ME).filter(|_| !silenced) {
            // Sparks pay for abilities. At the maximum, any new spark would be wasted, so spend freely.
            let scarcity = if hero.sparks == hero.max_sparks {
                0.1
            } else {
                1.0 - hero.sparks as f32 / (hero.max_sparks + 1) as f32
            };
            let price = facts.cost as f32
                * scarcity
                * (4.0 + 0.9 * view.party.level as f32)
                * (1.0 + view.party.ferocity as f32 / 100.0).max(0.5);
            let bonus =
                if facts.cost > 0 { Scorer::new(battle).trigger(Occasion::Ability, hero.pos()) } else { 0.0 };
            self.consider_power(look, Occasion::Used, &facts.aim, price - bonus, |at| Action::Ability {
                ability: kind.clone(),
                at: (facts.aim.range > 0).then_some(at),
                target: None,
            });
        }
    }

    fn consider_items(&mut self) {
        let (battle, ctx) = (self.battle, self.battle.ctx);
        // The likelier the party is to lose, the more willing the bot is to use up items.
        let health: f32 = battle.heroes().map(|friend| friend.stats.hp).sum();
        let urgency = (0.7 + 0.7 * battle.cost_of_winning() / health).clamp(1.0, 1.8);
        let mut scored = Vec::new();
        for (item, look, facts) in ctx.carried(ctx.me) {
            let is_unusable = item.worn || facts.group.is_gear() || facts.unknown || item.charges == Some(0);
            if is_unusable || scored.contains(&&item.look) {
                continue;
            }
            scored.push(&item.look);
            let (id, price) = (item.id, self.price_of(facts) / urgency);
            if facts.heals == 0 && price > 1.5 * battle.cost_of_winning() * battle.hp_weight(ME) {
                continue;
            }
            if let Some(aim) = facts.aim.filter(|_| facts.heals == 0 || ctx.me.hp < ctx.me.max_hp) {
                let action = |at| match aim.range {
                    0 => Action::Use { item: id },
                    _ => Action::UseAt { item: id, at, target: None },
                };
                self.consider_power(look, Occasion::Used, &aim, price, action);
            }
            if let Some(aim) = facts.thrown {
                let action = |at| Action::Throw { item: id, at, target: None };
                self.consider_power(look, Occasion::Thrown, &aim, price, action);
            }
        }
    }

    /// How many hit points an item must save to be worth using up.
    fn price_of(&self, facts: &ItemFacts) -> f32 {
        let (battle, ctx) = (self.battle, self.battle.ctx);
        let share = match facts.group {
            _ if facts.heals > 0 => {
                let stock = ctx.healing_potions(ctx.me) as f32;
                return battle.me().max_hp * facts.heals as f32 / 100.0 * (0.95 + 0.5 / stock.max(1.0));
            }
            ItemGroup::Missile => 0.01,
            ItemGroup::Wand => 0.08,
            _ => 0.12,
        };
        battle.me().max_hp * share * if ctx.view.party.role == Role::Floor { 1.0 } else { 0.4 }
    }

    fn consider_power(
        &mut self,
        look: &Look,
        when: Occasion,
        aim: &Aim,
        price: f32,
        action: impl Fn(Pos) -> Action,
    ) {
        let (battle, me) = (self.battle, self.battle.me());
        let does = |wanted: fn(&Effect) -> bool| look.on(when).any(|outcome| wanted(&outcome.effect));
        let is_damage = |effect: &Effect| matches!(effect, Effect::Damage { .. } | Effect::Strike { .. });
        let deals_damage = does(is_damage);
        let leaps = does(|effect| *effect == Effect::Leap);
        let is_attack = look.on(when).any(|it| it.combination.is_none() && is_damage(&it.effect));
        if is_attack && battle.ctx.carries_fire() || leaps && me.has_flag(Flag::Rooted) {
            return;
        }
        let range = if me.has_flag(Flag::Blind) { aim.range.min(1) } else { aim.range };
        let foes = battle.foes.iter().map(|foe| foe.pos).filter(|_| aim.affects != Affects::Friends);
        let fallen = battle.fallen.iter().map(|hero| hero.pos());
        let friends = battle.friends.iter().map(|friend| friend.pos).chain(fallen);
        let mut targets: Vec<Pos> = match () {
            () if range == 0 => vec![me.pos],
            () if leaps && !deals_damage => self.leap_targets(range),
            () if does(|effect| matches!(effect, Effect::Summon { .. })) => {
                self.summoning_cell().into_iter().collect()
            }
            () => foes.chain(friends.filter(|_| aim.affects != Affects::Foes)).collect(),
        };
        targets.retain(|&at| at.steps_to(me.pos) <= range && battle.sight.contains(at));
        targets.retain(|&at| at != me.pos || range == 0 || aim.shape == Shape::Spot);
        // In a stalled fight, prefer powers that deal damage.
        let boldness =
            if deals_damage { 1.0 + 0.2 * battle.impatience } else { 1.0 / (1.0 + 0.1 * battle.impatience) };
        for at in targets {
            self.consider(Scorer::new(battle).power(look, when, aim, at) * boldness - price, action(at));
        }
    }

    /// The free cell beside the bot that is nearest to the foes, where a summons also draws their blows.
    fn summoning_cell(&self) -> Option<Pos> {
        let to_foes = |pos: &Pos| self.battle.awake_foes().map(|foe| foe.pos.distance_squared(*pos)).min();
        self.battle.me().pos.neighbours().filter(|&pos| self.is_vacant(pos)).min_by_key(to_foes)
    }

    fn leap_targets(&self, range: u32) -> Vec<Pos> {
        let (battle, here) = (self.battle, self.battle.me().pos);
        let is_threatened = battle.friends[ME].incoming > 0.0 || battle.hazard_damage(here) > 0.0;
        let ends = Dir::ALL.into_iter().filter(|_| is_threatened).filter_map(|dir| {
            let run = line(here, here.step(dir)).take(range as usize);
            run.take_while(|&pos| battle.ctx.map.is_passable(pos)).filter(|&pos| self.is_vacant(pos)).last()
        });
        ends.collect()
    }

    fn is_vacant(&self, pos: Pos) -> bool {
        self.battle.ctx.map.is_safe(pos) && self.battle.ctx.view.actor_at(pos).is_none()
    }

    fn consider_mechanisms(&mut self) {
        let (battle, ctx) = (self.battle, self.battle.ctx);
        for at in ctx.me.pos().neighbours().filter(|&at| ctx.map.is_blocked(at)) {
            if let Some((look, step)) = ctx.map.look(at).filter(|look| is_mechanism(look)).zip(ctx.step(at)) {
                let gain = Scorer::new(battle).outcomes(look.on(Occasion::Bumped), &[at], Affects::Foes);
                self.consider(gain, step);
            }
        }
    }

    fn consider_friends(&mut self) {
        let (battle, ctx, here) = (self.battle, self.battle.ctx, self.battle.me().pos);
        for friend in battle.fallen.iter().filter(|friend| friend.pos().steps_to(here) == 1) {
            let free_lift = if ctx.is_worth_lifting(friend) { friend.max_hp as f32 } else { 0.0 };
            let gain = if ctx.me.danger { battle.ember_lift_value(friend) } else { free_lift };
            self.consider(gain, Action::Lift { target: friend.id });
        }
        let potion = ctx.carried(ctx.me).find(|(.., facts)| facts.heals > 0).filter(|_| !battle.is_selfish());
        for (idx, friend) in battle.friends.iter().enumerate().skip(1) {
            let Some(hero) = friend.hero.filter(|hero| battle.sight.contains(hero.pos())) else { continue };
            let extra_need = battle.hp_weight(idx) - battle.hp_weight(ME);
            let can_take = || ctx.healing_potions(hero) == 0 && ctx.view.pack(hero.id).count() < NEARLY_FULL;
            if let Some((potion, ..)) = potion.filter(|_| extra_need > 0.8 && can_take()) {
                let gain = extra_need * 0.15 * friend.stats.max_hp;
                self.consider(gain, Action::Give { item: potion.id, to: hero.id });
            }
            // Monsters chase the hero who holds the fire (the quest item), so give it to a healthier friend.
            if ctx.carries_fire() && friend.stats.hp > 1.8 * battle.me().hp {
                let gain = -extra_need * battle.friends[ME].incoming * 4.0;
                self.consider(gain, Action::PassFire { to: hero.id });
            }
        }
    }
}

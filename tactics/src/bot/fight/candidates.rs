//! Everything that could be done in this round, and its price.

use protocol::rules::is_badly_hurt;
use protocol::{Action, Affects, Aim, Effect, Flag, Hero, ItemFacts, ItemGroup, Look, Occasion, Pos, Role};

use super::battle::Battle;
use super::positioning::Objective;
use super::scoring::Reckoning;
use crate::bot::inventory::{carried, potions_of_healing};
use crate::paths::Footing;

struct Choice<'b, 'm, 'v> {
    battle: &'b Battle<'m, 'v>,
    action: Action,
    /// Beside waiting.
    gain: f32,
}

pub(super) fn best(battle: &Battle<'_, '_>, objective: &Objective) -> Action {
    let mut choice = Choice { battle, action: Action::Wait, gain: 0.0 };
    if !battle.me().has_flag(Flag::Rooted) {
        choice.consider_steps(objective);
    }
    choice.consider_swings();
    choice.consider_abilities();
    choice.consider_items();
    choice.consider_mechanisms();
    choice.consider_friends();
    choice.action
}

/// What lifting a friend in danger is worth, less the ember. Afterwards it would be free.
pub(super) fn ember_lift(battle: &Battle<'_, '_>, friend: &Hero) -> f32 {
    let (now, heroes) = (battle.now, battle.friends.iter().filter(|friend| friend.hero.is_some()));
    let reserves = |hero: &Hero| {
        hero.hp as f32 + 0.5 * (hero.max_hp as usize * potions_of_healing(now.view, hero)) as f32
    };
    let strength: f32 = heroes.filter_map(|friend| friend.hero).map(reserves).sum();
    let needed = battle.cost_of_winning() > strength * 0.5;
    // The last ember would raise everyone.
    if needed && now.view.party.embers > 1 && !battle.is_selfish() && !now.is_heedless(friend) {
        battle.lift(friend, 1.0)
    } else {
        0.0
    }
}

impl Choice<'_, '_, '_> {
    fn consider(&mut self, gain: f32, action: impl FnOnce() -> Option<Action>) {
        if let Some(action) = (gain > self.gain).then(action).flatten() {
            (self.action, self.gain) = (action, gain);
        }
    }

    fn bears_the_fire(&self) -> bool {
        self.battle.now.view.party.bearer == Some(self.battle.me().id)
    }

    fn consider_steps(&mut self, objective: &Objective) {
        let (battle, now, here) = (self.battle, self.battle.now, self.battle.me().pos);
        let standing = |cell| objective.prospects(battle, cell) - battle.risk(cell);
        let (staying, blow) = (standing(here), battle.friends[0].damage * battle.rate);
        for cell in here.neighbours().filter(|&cell| now.ground.footing(cell) != Footing::Blocked) {
            let toll = match (battle.friend_at(cell), now.view.actor_at(cell)) {
                (Some(friend), _) => self.toll_of_swapping(friend),
                (None, Some(other)) if other.as_monster().is_some() => {
                    Some(0.0).filter(|_| self.bears_the_fire())
                }
                // Even a fallen friend is not to be put in the way of harm.
                (None, Some(_)) => Some(0.1 * blow),
                (None, None) => Some(0.0),
            };
            if let Some(toll) = toll {
                self.consider(standing(cell) - staying - toll - 0.001, || now.step(cell));
            }
        }
    }

    /// None if it would be refused.
    fn toll_of_swapping(&self, nth: usize) -> Option<f32> {
        let (battle, here) = (self.battle, self.battle.me().pos);
        let friend = &battle.friends[nth];
        let near = |pos: Pos, steps| battle.foes.iter().any(|foe| foe.it.pos.steps_to(pos) <= steps);
        let unsafe_for_them = battle.now.ground.footing(here) != Footing::Safe
            || near(here, 1) && is_badly_hurt(friend.it.hp as u32, friend.it.max_hp as u32);
        let loses_a_blow = near(friend.it.pos, friend.it.range) && !near(here, friend.it.range);
        // A friend who is going the same way would only swap back.
        let share = if loses_a_blow {
            2.0
        } else if near(friend.it.pos, friend.it.range) || friend.hero.is_none() {
            0.4
        } else {
            1.4
        };
        let toll =
            friend.damage.max(battle.friends[0].damage) * battle.rate * share / (1.0 + 0.1 * battle.restless);
        (battle.now.view.hero(friend.it.id).is_none() || !unsafe_for_them).then_some(toll)
    }

    fn consider_swings(&mut self) {
        let (battle, me) = (self.battle, self.battle.me());
        for (nth, foe) in battle.foes.iter().enumerate() {
            let at = foe.it.pos;
            let first_in_line = || {
                protocol::line(me.pos, at)
                    .take_while(|&pos| pos != at)
                    .all(|pos| battle.foe_at(pos).is_none())
            };
            if !self.bears_the_fire()
                && at.steps_to(me.pos) <= me.range
                && battle.sight.contains(at)
                && first_in_line()
            {
                let gain = Reckoning::new(battle).swing(nth, me.pos, 1.0) * (1.0 + 0.2 * battle.restless);
                self.consider(gain, || Some(Action::Shoot { at, target: Some(foe.it.id) }));
            }
        }
    }

    fn consider_abilities(&mut self) {
        let (battle, view, hero) = (self.battle, self.battle.now.view, self.battle.now.me);
        let abilities = view
            .sheet(hero.id)
            .filter(|_| !battle.me().has_flag(Flag::Silenced))
            .into_iter()
            .flat_map(|sheet| &sheet.abilities);
        for (kind, look) in abilities.filter_map(|kind| Some((kind, view.look(kind)?))) {
            let Some(facts) = look.ability.as_ref().filter(|facts| facts.cost <= hero.sparks) else {
                continue;
            };
            // A kill gives a spark back only if there is room for it.
            let scarcity = if hero.sparks == hero.max_sparks {
                0.1
            } else {
                1.0 - hero.sparks as f32 / (hero.max_sparks + 1) as f32
            };
            let price = facts.cost as f32
                * scarcity
                * (4.0 + 0.9 * view.party.level as f32)
                * (1.0 + view.party.ferocity as f32 / 100.0).max(0.5);
            let spent = battle.me().on(Occasion::Ability).filter(|_| facts.cost > 0);
            let bonus = Reckoning::new(battle).all(spent, &[hero.pos()], Affects::Friends);
            self.consider_power(look, Occasion::Used, &facts.aim, price - bonus, |at| Action::Ability {
                ability: kind.clone(),
                at: (facts.aim.range > 0).then_some(at),
                target: None,
            });
        }
    }

    fn consider_items(&mut self) {
        let (battle, now) = (self.battle, self.battle.now);
        // Nothing is worth saving for after a fight that will be lost.
        let health: f32 =
            battle.friends.iter().filter(|friend| friend.hero.is_some()).map(|friend| friend.it.hp).sum();
        let peril = (0.7 + 0.7 * battle.cost_of_winning() / health).clamp(1.0, 1.8);
        let mut weighed = Vec::new();
        for (item, look, facts) in carried(now.view, now.me) {
            if facts.group.is_gear()
                || facts.unknown
                || item.charges == Some(0)
                || weighed.contains(&&item.look)
            {
                continue;
            }
            weighed.push(&item.look);
            let (id, price) = (item.id, self.price_of(facts) / peril);
            // Nothing that is used up can be worth more than the fight will cost.
            if facts.heals == 0 && price > 1.5 * battle.cost_of_winning() * battle.weight(0) {
                continue;
            }
            if let Some(aim) = facts.aim.filter(|_| facts.heals == 0 || now.me.hp < now.me.max_hp) {
                let action = |at| {
                    if aim.range > 0 {
                        Action::UseAt { item: id, at, target: None }
                    } else {
                        Action::Use { item: id }
                    }
                };
                self.consider_power(look, Occasion::Used, &aim, price, action);
            }
            if let Some(aim) = facts.thrown {
                self.consider_power(look, Occasion::Thrown, &aim, price, |at| Action::Throw {
                    item: id,
                    at,
                    target: None,
                });
            }
        }
    }

    /// In hit points. Things are saved for a boss, and the last of them for nothing.
    fn price_of(&self, facts: &ItemFacts) -> f32 {
        let (battle, now) = (self.battle, self.battle.now);
        let share = match facts.group {
            _ if facts.heals > 0 => {
                let stock = potions_of_healing(now.view, now.me) as f32;
                return battle.me().max_hp * facts.heals as f32 / 100.0 * (0.95 + 0.5 / stock.max(1.0));
            }
            ItemGroup::Missile => 0.01,
            ItemGroup::Wand => 0.08,
            _ => 0.12,
        };
        battle.me().max_hp * share * if now.view.party.role == Role::Floor { 1.0 } else { 0.4 }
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
        let wounds = does(|effect| matches!(effect, Effect::Damage { .. } | Effect::Strike { .. }));
        let leaps = does(|effect| *effect == Effect::Leap);
        if wounds && self.bears_the_fire() || leaps && me.has_flag(Flag::Rooted) {
            return;
        }
        let range = if me.has_flag(Flag::Blind) { aim.range.min(1) } else { aim.range };
        let foes = battle.foes.iter().map(|foe| foe.it.pos).filter(|_| aim.affects != Affects::Friends);
        let friends = battle
            .friends
            .iter()
            .map(|friend| friend.it.pos)
            .chain(battle.fallen.iter().map(|hero| hero.pos()));
        let mut marks: Vec<Pos> = match () {
            () if range == 0 => vec![me.pos],
            () if leaps && !wounds => self.refuges(range),
            () if does(|effect| matches!(effect, Effect::Summon { .. })) => {
                me.pos.neighbours().filter(|&pos| self.is_vacant(pos)).take(1).collect()
            }
            () => foes.chain(friends.filter(|_| aim.affects != Affects::Foes)).collect(),
        };
        marks.retain(|&at| at.steps_to(me.pos) <= range && battle.sight.contains(at));
        marks.retain(|&at| at != me.pos || range == 0 || aim.shape == protocol::Shape::Spot);
        for at in marks {
            // What deals no damage does nothing for a fight that is going nowhere.
            let boldness =
                if wounds { 1.0 + 0.2 * battle.restless } else { 1.0 / (1.0 + 0.1 * battle.restless) };
            self.consider(Reckoning::new(battle).power(look, when, aim, at) * boldness - price, || {
                Some(action(at))
            });
        }
    }

    /// Where a leap could get it out of trouble.
    fn refuges(&self, range: u32) -> Vec<Pos> {
        let (battle, here) = (self.battle, self.battle.me().pos);
        let in_trouble = battle.friends[0].incoming > 0.0 || battle.hazard(here) > 0.0;
        let ends = protocol::Dir::ALL.into_iter().filter(|_| in_trouble).filter_map(|dir| {
            let run = protocol::line(here, here.step(dir)).take(range as usize);
            run.take_while(|&pos| battle.now.ground.footing(pos) <= Footing::TemporaryHazard)
                .filter(|&pos| self.is_vacant(pos))
                .last()
        });
        ends.collect()
    }

    fn is_vacant(&self, pos: Pos) -> bool {
        self.battle.now.ground.footing(pos) == Footing::Safe && self.battle.now.view.actor_at(pos).is_none()
    }

    fn consider_mechanisms(&mut self) {
        let (battle, now) = (self.battle, self.battle.now);
        for at in now.me.pos().neighbours().filter(|&at| now.ground.footing(at) == Footing::Blocked) {
            if let Some(look) = now.ground.look(at).filter(|look| look.on(Occasion::Bumped).next().is_some())
            {
                self.consider(
                    Reckoning::new(battle).all(look.on(Occasion::Bumped), &[at], Affects::Foes),
                    || now.step(at),
                );
            }
        }
    }

    fn consider_friends(&mut self) {
        let (battle, now, here) = (self.battle, self.battle.now, self.battle.me().pos);
        for friend in battle.fallen.iter().filter(|friend| friend.pos().steps_to(here) == 1) {
            let gain = if now.me.danger { ember_lift(battle, friend) } else { friend.max_hp as f32 };
            self.consider(gain, || Some(Action::Lift { target: friend.id }));
        }
        let potion =
            carried(now.view, now.me).find(|(.., facts)| facts.heals > 0).filter(|_| !battle.is_selfish());
        for (nth, friend) in battle.friends.iter().enumerate().skip(1) {
            let Some(hero) = friend.hero.filter(|hero| battle.sight.contains(hero.pos())) else { continue };
            let direr = battle.weight(nth) - battle.weight(0);
            if let Some((potion, ..)) =
                potion.filter(|_| direr > 0.8 && potions_of_healing(now.view, hero) == 0)
            {
                let room = now.view.pack(hero.id).count() < crate::bot::inventory::ROOMY;
                self.consider(direr * 0.15 * friend.it.max_hp, || {
                    room.then_some(Action::Give { item: potion.id, to: hero.id })
                });
            }
            // Whatever hunts the fire turns to the sturdier friend.
            if self.bears_the_fire() && friend.it.hp > 1.8 * battle.me().hp {
                self.consider(-direr * battle.friends[0].incoming * 4.0, || {
                    Some(Action::PassFire { to: hero.id })
                });
            }
        }
    }
}

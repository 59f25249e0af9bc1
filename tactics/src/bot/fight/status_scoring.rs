//! What statuses, light and lifting are worth: things that pay over the rounds to come.

use protocol::rules::boss_status_rounds;
use protocol::{Effect, Flag, Habit, Hero, Kind, Look, Occasion, Outcome, Pos, line};

use super::battle::Battle;
use super::scoring::Reckoning;

/// A friend may not follow up, so a set-up is worth this share of its combination.
const FOLLOWED_UP: f32 = 0.5;

impl Reckoning<'_, '_, '_> {
    pub(super) fn status_on_foe(&mut self, nth: usize, kind: &Kind, rounds: u32) -> f32 {
        let (battle, foe) = (self.battle, &self.battle.foes[nth]);
        let Some(status) = battle.now.view.look(kind).filter(|_| !foe.it.is_immune_to(kind)) else {
            return 0.0;
        };
        let (traits, had) = (&status.traits, foe.it.rounds_of(kind));
        let hinders = traits.speed < 0 || !traits.flags.is_empty();
        let given = if foe.boss && hinders { boss_status_rounds(rounds) } else { rounds };
        let lasts = ((given as f32).min(battle.life_of(nth)) - had as f32).max(0.0);
        let smart: f32 = status.on(Occasion::Round).map(mean_damage).sum();
        let burn = if smart > 0.0 { self.wound(nth, smart * lasts * foe.it.frailty) * 0.8 } else { 0.0 };
        if foe.asleep {
            return burn + foe.worth.min(0.0);
        }
        let hitters = if battle.is_selfish() { battle.friends[0].damage } else { battle.party_damage * 0.5 };
        let frailer = (traits.frailty - traits.evasion) as f32 / 100.0;
        // It saves only a share of the blows that the foe's health would have taken.
        let opening = (frailer * hitters * foe.solidity * lasts)
            .min(foe.it.hp * frailer / (1.0 + frailer.abs()))
            * foe.worth
            * 0.7;
        let mean_hit = (foe.it.damage.0 + foe.it.damage.1) / 2.0;
        let flags: f32 = traits.flags.iter().map(|&flag| battle.hindrance(nth, flag)).sum();
        let feeble =
            -traits.speed as f32 / 100.0 - traits.damage as f32 / mean_hit - traits.accuracy as f32 / 70.0;
        // Until it is upon someone, it has no blows to lose.
        let gap = battle.friends[foe.victim].it.pos.steps_to(foe.it.pos).saturating_sub(foe.reach());
        let feeble = feeble.min(0.8) * if traits.speed < 0 { lasts } else { (lasts - gap as f32).max(0.0) };
        let hindered = (flags * lasts + feeble).min(lasts) * foe.threat;
        let set_up = if had == 0 && battle.life_of(nth) > 1.5 { battle.follow_up(nth, kind) } else { 0.0 };
        burn + hindered + opening + set_up + battle.light(foe.it.pos, status.light, given)
    }

    pub(super) fn status_on_friend(&mut self, nth: usize, kind: &Kind, rounds: u32) -> f32 {
        let (battle, friend) = (self.battle, &self.battle.friends[nth]);
        let Some(status) = battle.now.view.look(kind).filter(|_| !friend.it.is_immune_to(kind)) else {
            return 0.0;
        };
        let traits = &status.traits;
        let lasts = ((rounds as f32).min(battle.rounds) - friend.it.rounds_of(kind) as f32).max(0.0);
        let spared = match () {
            () if traits.flags.contains(&Flag::Invulnerable) => 1.0,
            () => -traits.frailty as f32 / 100.0,
        };
        let now = -battle.pain(nth, -friend.incoming * spared * lasts.min(1.0));
        let later = friend.incoming * spared * (lasts - 1.0).max(0.0) * battle.weight(nth) * 0.8;
        let mean_hit = (friend.it.damage.0 + friend.it.damage.1) / 2.0;
        let keener = traits.speed as f32 / 100.0 + traits.damage as f32 / mean_hit;
        let fighting = battle
            .foes
            .iter()
            .any(|foe| !foe.asleep && foe.it.pos.steps_to(friend.it.pos) <= friend.it.range + 1);
        let keener =
            if fighting { 0.7 * keener * friend.damage * battle.rate * (lasts - 0.7).max(0.0) } else { 0.0 };
        let smart: f32 = status.on(Occasion::Round).map(mean_damage).sum();
        now + later + keener - battle.pain(nth, smart * rounds as f32)
            + battle.light(friend.it.pos, status.light, rounds)
    }
}

impl Battle<'_, '_> {
    /// How many rounds a foe is likely to live, if the more urgent ones go first.
    pub(super) fn life_of(&self, nth: usize) -> f32 {
        let foe = &self.foes[nth];
        let ahead = self
            .foes
            .iter()
            .filter(|other| !other.asleep && other.worth > foe.worth)
            .map(|other| other.it.hp);
        ((foe.toughness() + 0.7 * ahead.sum::<f32>()) / self.party_damage).clamp(1.0, 10.0)
    }

    /// What it is worth to light the cells around this one for so many rounds.
    pub(super) fn light(&self, at: Pos, radius: u32, rounds: u32) -> f32 {
        let shrouded =
            self.foes.iter().enumerate().filter(|(_, foe)| radius > 0 && foe.solidity < 1.0 && !foe.asleep);
        let worth = shrouded.map(|(nth, foe)| {
            let comes = foe.closes_in() && at.steps_to(self.me().pos) < radius;
            let lit = if foe.it.pos.steps_to(at) <= radius { 1.0 } else { 0.6 * f32::from(comes) };
            lit * (1.0 - foe.solidity)
                * self.party_damage
                * foe.worth
                * self.life_of(nth).min(rounds as f32)
                * 0.6
        });
        worth.sum()
    }

    /// What it is worth to have a fallen friend back with this share of their health.
    pub(super) fn lift(&self, friend: &Hero, share: f32) -> f32 {
        let damage = self
            .now
            .view
            .sheet(friend.id)
            .map_or(0.0, |sheet| (sheet.damage.0 + sheet.damage.1) as f32 * 0.45);
        (friend.max_hp as f32 * share).min(self.cost_of_winning())
            + damage * self.rate * (self.rounds - 1.0) * 0.5
    }

    /// The harm that the party can expect before this fight is over.
    pub(super) fn cost_of_winning(&self) -> f32 {
        let awake = self.foes.iter().enumerate().filter(|(_, foe)| !foe.asleep);
        awake.map(|(nth, foe)| foe.threat / self.weight(foe.victim).max(0.8) * self.life_of(nth)).sum()
    }

    /// Whether its own weapon or abilities give a status.
    pub(super) fn can_inflict(&self, status: &Kind) -> bool {
        let abilities = self.abilities(0).flat_map(|ability| ability.on(Occasion::Used));
        abilities.chain(self.me().on(Occasion::Hit)).any(|outcome| outcome.effect.look() == Some(status))
    }

    /// Whether a swing from there would meet the side that the foe blocks on.
    pub(super) fn is_blocked(&self, nth: usize, from: Pos) -> bool {
        let foe = &self.foes[nth].it;
        let side = |pos| line(foe.pos, pos).next();
        let turned = || {
            let mut others = self.friends[1..].iter().map(|friend| &friend.it);
            others.any(|it| it.pos.steps_to(foe.pos) <= it.range && side(it.pos) != side(from))
        };
        foe.habits.contains(&Habit::Blocks)
            && self.last_swing.is_some_and(|(last, then)| last == foe.id && side(then) == side(from))
            && !turned()
    }

    /// Whether any friend could hit a foe from where they stand.
    fn is_in_range(&self, nth: usize) -> bool {
        self.friends.iter().any(|friend| friend.it.pos.steps_to(self.foes[nth].it.pos) <= friend.it.range)
    }

    /// Those that a friend has the sparks for.
    fn abilities(&self, friend: usize) -> impl Iterator<Item = &Look> {
        let (view, hero) = (self.now.view, self.friends[friend].hero);
        let known = hero.and_then(|hero| view.sheet(hero.id)).into_iter().flat_map(|sheet| &sheet.abilities);
        let sparks = hero.map_or(0, |hero| hero.sparks);
        known
            .filter_map(|kind| view.look(kind))
            .filter(move |look| look.ability.as_ref().is_some_and(|it| it.cost <= sparks))
    }

    /// The best that a friend's ability would gain from a status on this foe.
    fn follow_up(&self, nth: usize, status: &Kind) -> f32 {
        let foe = &self.foes[nth];
        let gain = |friend: usize, outcome: &Outcome| match outcome.effect {
            Effect::Strike { percent } => {
                self.friends[friend].damage * (percent as f32 / 100.0 - 1.0) * foe.worth
            }
            Effect::Status { .. } => foe.threat,
            _ => mean_damage(outcome) * (0.9 + 0.1 * self.now.view.party.level as f32) * foe.worth,
        };
        let friends = (1..self.friends.len()).filter(|_| !self.is_selfish());
        let abilities =
            friends.flat_map(|friend| self.abilities(friend).map(move |ability| (friend, ability)));
        let in_range = abilities.filter(|&(friend, ability)| {
            let steps = self.friends[friend].it.pos.steps_to(foe.it.pos);
            ability.ability.as_ref().is_some_and(|it| steps <= it.aim.range + it.aim.radius)
        });
        let gains = in_range.map(|(friend, ability)| {
            let combined =
                ability.on(Occasion::Used).filter(|outcome| outcome.needs.as_ref() == Some(status));
            combined.map(|outcome| gain(friend, outcome)).sum::<f32>()
        });
        gains.fold(0.0, f32::max).min(foe.it.hp * foe.worth * 0.6) * FOLLOWED_UP
    }

    /// The share of a foe's threat that a flag takes away.
    fn hindrance(&self, nth: usize, flag: Flag) -> f32 {
        let foe = &self.foes[nth];
        let beside = |friend: &&super::battle::Friend<'_>| friend.it.pos.steps_to(foe.it.pos) == 1;
        let engaged = self.friends.iter().any(|friend| beside(&friend));
        let shooters = self.friends.iter().filter(|friend| friend.it.range > 1).map(|friend| friend.damage);
        // Keeping a foe off is a gain only as far as the party can hit it meanwhile, or has others to see to.
        let standoff =
            (shooters.sum::<f32>() / self.party_damage).max(1.0 - self.life_of(nth).recip().max(0.5));
        match flag {
            _ if foe.it.has_flag(flag) => 0.0,
            Flag::Stunned => 1.0,
            Flag::Berserk if self.foes.iter().filter(|other| !other.asleep).count() > 1 => 0.8,
            Flag::Confused => 0.6,
            Flag::Afraid => 0.5,
            Flag::Blind if foe.reach() > 1 => 0.9,
            Flag::Blind | Flag::Rooted if !engaged && foe.closes_in() && self.is_in_range(nth) => {
                0.4 * standoff
            }
            Flag::Rooted
                if foe.closes_in()
                    && self.friends.iter().filter(beside).all(|friend| friend.it.range > 1) =>
            {
                0.6
            }
            Flag::Silenced if !foe.it.habits.is_empty() || foe.boss => 0.4,
            Flag::Taunted if foe.victim != 0 && !self.is_selfish() => {
                let taken = |friend: usize| {
                    foe.it.round_on(&self.friends[friend].it) * self.weight(friend)
                        / self.friends[friend].it.max_hp
                };
                (1.0 - taken(0) / taken(foe.victim).max(f32::EPSILON)).clamp(-1.0, 0.7)
            }
            _ => 0.0,
        }
    }
}

fn mean_damage(outcome: &Outcome) -> f32 {
    if let Effect::Damage { least, most } = outcome.effect { (least + most) as f32 / 2.0 } else { 0.0 }
}

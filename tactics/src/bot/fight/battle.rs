//! Who is in a fight, who will hit whom, and what a hit point is worth just now.

use protocol::limits::SIGHT_RADIUS;
use protocol::{CellSet, Flag, Habit, Hero, HeroState, Id, Monster, Mood, Pos, Role, Team};

use super::{STALEMATE, Wariness, is_boss};
use crate::bot::{Moment, PlayStyle};
use crate::forecast::Fighter;
use crate::paths::Footing;

/// Friends and foes further off than this have no part in the sums.
const FIELD: u32 = 10;
/// Damage is worth this much more than the harm that it saves, so that a tie goes to ending the fight.
const TEMPO: f32 = 1.1;
/// However many foes there are, a point of damage is worth no more than this. Or it would stand in a
/// marked attack to get one more swing at a crowd.
const DEAREST: f32 = 2.0;
/// A blow at its worst, beside its mean with misses counted.
const BAD_LUCK: f32 = 1.9;

pub(super) struct Battle<'m, 'v> {
    pub now: &'m Moment<'v>,
    /// The bot's own hero comes first.
    pub friends: Vec<Friend<'v>>,
    pub fallen: Vec<&'v Hero>,
    pub foes: Vec<Foe<'v>>,
    pub sight: CellSet,
    /// What the party deals in a round.
    pub party_damage: f32,
    /// How long the fight is likely to last.
    pub rounds: f32,
    /// What a point of damage is worth, on the usual foe.
    pub rate: f32,
    pub restless: f32,
    pub last_swing: Option<(Id, Pos)>,
}

pub(super) struct Friend<'v> {
    pub it: Fighter<'v>,
    /// None for an ally, or for a hero who is no more to be relied on than one.
    pub hero: Option<&'v Hero>,
    /// What it can expect to take in the next round.
    pub incoming: f32,
    /// What it deals in one.
    pub damage: f32,
}

pub(super) struct Foe<'v> {
    pub it: Fighter<'v>,
    pub asleep: bool,
    pub boss: bool,
    after: Option<Id>,
    /// Its next turn goes on a marked attack.
    pub winding_up: bool,
    /// The share of a blow that the dark lets through.
    pub solidity: f32,
    /// The friend that it is likeliest to go for.
    pub victim: usize,
    /// What a round of its doings costs the party.
    pub threat: f32,
    /// What a point of damage to it is worth.
    pub worth: f32,
}

impl<'m, 'v> Battle<'m, 'v> {
    pub(super) fn new(now: &'m Moment<'v>, monsters: &[&'v Monster], wariness: &Wariness) -> Option<Self> {
        let (view, here) = (now.view, now.me.pos());
        let near = |pos: Pos| pos.steps_to(here) <= FIELD;
        let friend = |it, hero| Friend { it, hero, incoming: 0.0, damage: 0.0 };
        let mut friends = vec![friend(Fighter::hero(view, now.me)?, Some(now.me))];
        let heroes = now.friends().filter(|hero| near(hero.pos()));
        friends.extend(heroes.filter_map(|hero| {
            Some(friend(Fighter::hero(view, hero)?, Some(hero).filter(|hero| !now.is_heedless(hero))))
        }));
        let allies = view.monsters().filter(|ally| ally.team == Team::Ally && near(ally.pos()));
        friends.extend(allies.filter_map(|ally| Some(friend(Fighter::monster(view, ally)?, None))));
        let mut battle = Self {
            now,
            friends,
            fallen: view.heroes().filter(|hero| hero.state == HeroState::Down).collect(),
            foes: monsters.iter().filter_map(|monster| Foe::new(now, monster)).collect(),
            sight: now.ground.sight_from(here, SIGHT_RADIUS.unsigned_abs()),
            party_damage: 0.0,
            rounds: 0.0,
            rate: 0.0,
            restless: wariness.restless.max(wariness.siege.saturating_sub(STALEMATE) / 10) as f32,
            last_swing: wariness.last_swing,
        };
        battle.size_up(wariness.singled_out);
        Some(battle)
    }

    pub(super) fn me(&self) -> &Fighter<'v> {
        &self.friends[0].it
    }

    pub(super) fn is_selfish(&self) -> bool {
        self.now.style == PlayStyle::Selfish
    }

    pub(super) fn foe_at(&self, pos: Pos) -> Option<usize> {
        self.foes.iter().position(|foe| foe.it.pos == pos)
    }

    pub(super) fn friend_at(&self, pos: Pos) -> Option<usize> {
        self.friends.iter().position(|friend| friend.it.pos == pos)
    }

    /// What it is worth for a friend to have so much health, and so much harm on its way. The last hit
    /// points count for most, and a fall for more again.
    pub(super) fn welfare(&self, friend: usize, hp: f32, incoming: f32) -> f32 {
        let Friend { it, hero, .. } = &self.friends[friend];
        let left = hp - incoming;
        if hero.is_none() {
            return 0.35 * left.max(0.0);
        }
        let short = (0.5 - left / it.max_hp).max(0.0);
        let worst = incoming * BAD_LUCK;
        let falls = if worst >= hp { (0.25 + (worst - hp) / worst * 1.2).min(1.0) } else { 0.0 };
        let last_one = self.friends.iter().filter(|friend| friend.hero.is_some()).count() == 1;
        left - it.max_hp * (3.0 * short * short + falls * if last_one { 2.0 } else { 0.8 })
    }

    /// What it costs for a friend to take so much, beyond what is on its way already.
    pub(super) fn pain(&self, friend: usize, damage: f32) -> f32 {
        let Friend { it, incoming, .. } = &self.friends[friend];
        self.welfare(friend, it.hp, *incoming) - self.welfare(friend, it.hp, (incoming + damage).max(0.0))
    }

    /// What one of a friend's hit points is worth.
    pub(super) fn weight(&self, friend: usize) -> f32 {
        let Friend { it, hero, incoming, .. } = &self.friends[friend];
        if hero.is_some() { 1.0 + 6.0 * (0.5 - (it.hp - incoming) / it.max_hp).clamp(0.0, 0.5) } else { 0.35 }
    }

    /// What the next round will cost if the bot's hero stands on this cell, swapping with whoever is there.
    pub(super) fn risk(&self, cell: Pos) -> f32 {
        let here = self.me().pos;
        let place = |nth: usize| match self.friends[nth].it.pos {
            _ if nth == 0 => cell,
            pos if pos == cell => here,
            pos => pos,
        };
        let mut harm = vec![0.0; self.friends.len()];
        for foe in self.foes.iter().filter(|foe| foe.acts()) {
            let fast = foe.it.speed >= 1.5 && !foe.it.has_flag(Flag::Rooted);
            let in_reach =
                (0..harm.len()).filter(|&nth| place(nth).steps_to(foe.it.pos) <= 1 + u32::from(fast));
            let was_upon_me = here.steps_to(foe.it.pos) == 1;
            let (victim, share) = match foe.picks(self, in_reach) {
                // There is no waiting for one that does not come, so its blows are the price of any fight with it.
                Some(0) if !was_upon_me && !foe.closes_in() => (0, 0.25),
                Some(victim) => (victim, 1.0),
                // To back away only puts a blow off, unless friends can use the time.
                None if was_upon_me && !foe.it.has_flag(Flag::Rooted) => {
                    (0, 0.35 + 0.4 * self.friends[0].damage / self.party_damage)
                }
                None => continue,
            };
            harm[victim] += foe.it.round_on(&self.friends[victim].it) * share;
        }
        harm[0] += self.hazard(cell) * self.me().frailty;
        let loss = |(nth, harm): (usize, &f32)| {
            let hp = self.friends[nth].it.hp;
            if *harm > 0.0 { self.welfare(nth, hp, 0.0) - self.welfare(nth, hp, *harm) } else { 0.0 }
        };
        harm.iter().enumerate().map(loss).sum::<f32>()
    }

    /// The harm that marks and the ground would do there.
    pub(super) fn hazard(&self, cell: Pos) -> f32 {
        let (ground, hazards) = (&self.now.ground, &self.now.view.hazards);
        let marks = hazards.marks.iter().filter(|mark| mark.cells.contains(&cell));
        let marked: f32 = marks.map(|mark| mark.damage.max(5) as f32).sum();
        let underfoot = match ground.footing(cell) {
            Footing::PermanentHazard if cell != self.me().pos => 0.4 * self.me().max_hp,
            _ if hazards.cloud_at(cell).is_some() && ground.footing(cell) == Footing::TemporaryHazard => 6.0,
            _ if ground.is_flammable(cell) && cell.neighbours().any(|next| ground.is_ablaze(next)) => 4.0,
            _ => 0.0,
        };
        marked + underfoot
    }

    fn size_up(&mut self, singled_out: Option<Id>) {
        let here = self.me().pos;
        let usual = self.foes.iter().min_by_key(|foe| foe.it.pos.steps_to(here)).map(|foe| foe.it.clone());
        for friend in &mut self.friends {
            let mut plain = usual.clone().unwrap_or_else(|| friend.it.clone());
            plain.frailty = 1.0;
            friend.damage = friend.it.round_on(&plain).max(0.5);
        }
        self.party_damage = self.friends.iter().map(|friend| friend.damage).sum();
        for nth in 0..self.foes.len() {
            let foe = &self.foes[nth];
            let steps = |friend: usize| self.friends[friend].it.pos.steps_to(foe.it.pos);
            let nearest = (0..self.friends.len()).map(steps).min().unwrap_or(0);
            let victim = foe
                .picks(self, (0..self.friends.len()).filter(|&friend| steps(friend) == nearest))
                .unwrap_or(0);
            let blow = foe.it.round_on(&self.friends[victim].it);
            if foe.acts() && nearest <= foe.reach() {
                self.friends[victim].incoming += blow;
            }
            self.foes[nth].victim = victim;
        }
        let weights: Vec<f32> = (0..self.friends.len()).map(|friend| self.weight(friend)).collect();
        for foe in &mut self.foes {
            let mut bare = self.friends[foe.victim].it.clone();
            bare.frailty = 1.0;
            let support = if foe.has(&Habit::Supports) { 2.0 } else { 1.0 };
            foe.threat = foe.it.round_on(&bare)
                * weights[foe.victim].max(0.8)
                * support
                * if foe.boss { 1.6 } else { 1.0 };
        }
        let engaged = || self.foes.iter().filter(|foe| !foe.asleep && foe.it.pos.steps_to(here) <= FIELD);
        self.rounds = (engaged().map(Foe::toughness).sum::<f32>() / self.party_damage).clamp(1.0, 12.0);
        let threat = engaged().map(|foe| foe.threat).sum::<f32>();
        // Pursuers never end, so to hurt them saves little.
        let fleeing = self.now.view.party.role == Role::Flight;
        self.rate = if fleeing { 0.3 } else { TEMPO * (threat / self.party_damage).clamp(0.45, DEAREST) };
        let urgency = |foe: &Foe<'_>| foe.threat / (foe.toughness() + self.party_damage);
        let most_urgent = engaged().map(urgency).fold(f32::EPSILON, f32::max);
        let worths: Vec<f32> = (self.foes.iter())
            .map(|foe| match foe {
                _ if singled_out == Some(foe.it.id) => 2.0,
                Foe { asleep: true, .. } => {
                    if threat > 0.0 {
                        -0.3
                    } else {
                        1.0
                    }
                }
                // Its servants never end, and it is the way to be rid of them.
                Foe { boss: true, .. } => 0.9,
                _ => 1.0 - 0.65 * (1.0 - (urgency(foe) / most_urgent).min(1.0)),
            })
            .collect();
        self.foes.iter_mut().zip(worths).for_each(|(foe, worth)| foe.worth = worth * self.rate);
    }
}

impl<'v> Foe<'v> {
    fn new(now: &Moment<'v>, monster: &'v Monster) -> Option<Self> {
        let it = Fighter::monster(now.view, monster)?;
        let dark = it.habits.iter().find_map(|habit| match habit {
            Habit::Shrouded { percent } if !now.ground.is_lit(it.pos) => Some(*percent as f32 / 100.0),
            _ => None,
        });
        Some(Self {
            it,
            asleep: monster.mood == Mood::Asleep,
            boss: is_boss(now, monster),
            after: monster.after,
            winding_up: now.view.hazards.marks.iter().any(|mark| mark.by == monster.id),
            solidity: dark.unwrap_or(1.0),
            victim: 0,
            threat: 0.0,
            worth: 0.0,
        })
    }

    pub(super) fn has(&self, habit: &Habit) -> bool {
        self.it.habits.contains(habit)
    }

    /// The damage that it takes to kill it.
    pub(super) fn toughness(&self) -> f32 {
        self.it.hp / (self.it.frailty * self.solidity).max(0.2)
    }

    /// How far off it can do harm without warning.
    pub(super) fn reach(&self) -> u32 {
        let shot = |habit: &Habit| if let Habit::Shoots { range } = habit { Some(*range) } else { None };
        self.it.habits.iter().find_map(shot).filter(|_| !self.it.has_flag(Flag::Blind)).unwrap_or(1)
    }

    /// Whether it will walk up to be hit.
    pub(super) fn closes_in(&self) -> bool {
        let held = [Flag::Rooted, Flag::Stunned, Flag::Afraid, Flag::Blind]
            .into_iter()
            .any(|flag| self.it.has_flag(flag));
        self.after.is_some()
            && !self.asleep
            && !held
            && !self.has(&Habit::Aloof)
            && (self.reach() == 1 || self.boss)
    }

    fn acts(&self) -> bool {
        !self.asleep
            && !self.winding_up
            && !self.it.has_flag(Flag::Stunned)
            && !self.it.has_flag(Flag::Afraid)
    }

    /// Of those in its reach, it goes for its quarry, or else the weakest.
    fn picks(&self, battle: &Battle<'_, '_>, among: impl Iterator<Item = usize>) -> Option<usize> {
        among.min_by_key(|&nth| {
            (Some(battle.friends[nth].it.id) != self.after, battle.friends[nth].it.hp as u32)
        })
    }
}

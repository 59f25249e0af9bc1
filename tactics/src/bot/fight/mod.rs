//! Fighting. Each thing that could be done now is given a worth in hit points saved, and the best is done.

mod battle;
mod candidates;
mod positioning;
mod scoring;
mod status_scoring;

use std::collections::BTreeMap;

use battle::Battle;
use positioning::Objective;
use protocol::{Action, Id, Monster, Mood, Pos, Team};

use super::Moment;
use crate::bot::travel::navigator::Journey;
use crate::paths::Footing;

/// After so many actions in which no foe was hurt, it leaves those foes alone.
const STALEMATE: u32 = 40;
/// For how many of its choices a foe is left alone: one that cannot be reached, and one that cannot be beaten.
const OUT_OF_REACH: u32 = 12;
const OUT_OF_MIND: u32 = 400;
/// For how many it goes on reckoning with a foe that it no longer sees.
const MEMORY: u32 = 15;

/// What it remembers from one round to the next.
#[derive(Default)]
pub(super) struct Wariness {
    /// The foe that a friend has pointed at.
    singled_out: Option<Id>,
    /// Its actions since a foe was last more hurt, or nearer, than before. It grows bolder with each, or it might dance for ever.
    restless: u32,
    /// Its actions since the boss was. Servants come without end, so in time it goes for the boss alone.
    siege: u32,
    last_seq: u64,
    /// Foes as they were last seen, and at which choice. One that is round a corner is still there.
    glimpsed: BTreeMap<Id, (Monster, u32)>,
    /// Each foe's least health and distance so far.
    lowest: BTreeMap<Id, (u32, u32)>,
    /// Whom its last swing was at, and from where.
    last_swing: Option<(Id, Pos)>,
    choices: u32,
    /// Until which choice.
    ignored: BTreeMap<Id, u32>,
}

impl Wariness {
    pub(super) fn single_out(&mut self, foe: Id) {
        self.singled_out = Some(foe);
        self.ignored.remove(&foe);
    }

    /// None if there is nothing to fight, and nothing to step out of.
    pub(super) fn fight(&mut self, now: &Moment<'_>, journey: &mut Journey) -> Option<Action> {
        self.choices += 1;
        let lurking = self.recall(now);
        let foes: Vec<&Monster> =
            now.view.monsters().chain(&lurking).filter(|foe| self.minds(now, journey, foe)).collect();
        let in_harms_way =
            now.ground.footing(now.me.pos()) == Footing::TemporaryHazard && !journey.is_desperate();
        if foes.is_empty() && !in_harms_way {
            self.restless = 0;
            return None;
        }
        self.take_stock(now, &foes);
        let battle = Battle::new(now, &foes, self)?;
        let mut out_of_reach = Vec::new();
        let objective = Objective::choose(&battle, &mut out_of_reach);
        self.ignored.extend(out_of_reach.into_iter().map(|foe| (foe, self.choices + OUT_OF_REACH)));
        let objective = objective.or_else(|| {
            // Foes that it has given up on may go on marking it for ever, so it dodges away from them.
            let beset =
                journey.is_weary() || self.ignored.values().any(|&until| until > self.choices + OUT_OF_REACH);
            let away =
                (in_harms_way && beset).then(|| Objective::away(&battle, journey.way_out(now))).flatten();
            away.or_else(|| in_harms_way.then(|| Objective::safety(&battle)).flatten())
        })?;
        journey.break_off();
        Some(self.commit(now, candidates::best(&battle, &objective)))
    }

    /// The flight home: it fights only what is worth stopping for.
    pub(super) fn flee(&mut self, now: &Moment<'_>, journey: &mut Journey) -> Option<Action> {
        let foes: Vec<&Monster> = now.view.monsters().filter(|foe| foe.team == Team::Foe).collect();
        let battle = Battle::new(now, &foes, self)?;
        let objective = Objective::escape(&battle, journey.way_out(now));
        Some(self.commit(now, candidates::best(&battle, &objective)))
    }

    /// The foes that have slipped out of sight of late.
    fn recall(&mut self, now: &Moment<'_>) -> Vec<Monster> {
        let view = now.view;
        self.glimpsed
            .retain(|_, (foe, when)| !view.shown.contains(foe.pos()) && self.choices - *when < MEMORY);
        for foe in view.monsters().filter(|foe| foe.team == Team::Foe) {
            self.glimpsed.insert(foe.id, (foe.clone(), self.choices));
        }
        let unseen = self.glimpsed.values_mut().filter(|(_, when)| *when != self.choices);
        unseen
            .map(|(foe, _)| {
                foe.after = None;
                foe.clone()
            })
            .collect()
    }

    fn minds(&self, now: &Moment<'_>, journey: &Journey, foe: &Monster) -> bool {
        if foe.team != Team::Foe || now.ground.footing(foe.pos()) == Footing::Blocked {
            return false;
        }
        // An archer steps back to shoot, and must not forget why. Out of danger, so near a foe is behind a wall.
        let reach = if journey.is_weary() && now.me.danger { 2 } else { 1 };
        let close = foe.pos().steps_to(now.me.pos()) <= reach
            && foe.mood != Mood::Asleep
            && self.restless <= STALEMATE;
        // A companion lets sleepers lie unless it is told otherwise, and so does a party that is spent.
        let lets_it_be = foe.mood == Mood::Asleep
            && self.singled_out != Some(foe.id)
            && (now.people.is_some() || now.is_spent());
        let ignored = self.ignored.get(&foe.id).is_some_and(|&until| until > self.choices);
        close || is_boss(now, foe) || !(lets_it_be || ignored || journey.is_weary())
    }

    fn take_stock(&mut self, now: &Moment<'_>, foes: &[&Monster]) {
        // A choice that was not acted on tells nothing of the fight.
        let acted = std::mem::replace(&mut self.last_seq, now.me.last_seq) != now.me.last_seq;
        self.restless += u32::from(now.me.danger && acted);
        for foe in foes {
            let (hp, steps) = self.lowest.entry(foe.id).or_insert((foe.max_hp, u32::MAX));
            let steps_now = foe.pos().steps_to(now.me.pos());
            if is_boss(now, foe) {
                self.siege = if foe.hp < *hp { 0 } else { self.siege + u32::from(acted) };
                self.singled_out = self.singled_out.or((self.siege > STALEMATE).then_some(foe.id));
            }
            if foe.hp < *hp || steps_now < *steps {
                (*hp, *steps, self.restless) = (foe.hp.min(*hp), steps_now.min(*steps), 0);
            }
        }
        if self.restless > STALEMATE {
            self.ignored.extend(foes.iter().map(|foe| (foe.id, self.choices + OUT_OF_MIND)));
        }
    }

    fn commit(&mut self, now: &Moment<'_>, action: Action) -> Action {
        if let Action::Shoot { target: Some(foe), .. } = action {
            self.last_swing = Some((foe, now.me.pos()));
        }
        action
    }
}

fn is_boss(now: &Moment<'_>, foe: &Monster) -> bool {
    now.view.look(&foe.look).and_then(|look| look.monster.as_ref()).is_some_and(|facts| facts.boss)
}

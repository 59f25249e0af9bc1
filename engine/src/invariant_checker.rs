//! Watches a game step by step, and calls out any break of the promises T1 to T6 in `docs/time.md`.
//!
//! It does its own bookkeeping from a trace of what happened, and asks `time` nothing, so that a
//! fault there cannot hide itself.

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Event, Id, Status};

use crate::input::Input;
use crate::refusal::Refusal;
use crate::rules::time::{ACTION, NORMAL_SPEED};
use crate::world::trace::TraceEntry;
use crate::world::{Game, Turn, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    /// T1: alone, you act and then one round runs for the whole floor.
    Classic,
    /// T2: you never wait for a friend who is not in your fight.
    OwnPace,
    /// T3: between two of your actions, at most one round can harm you, and nothing else can.
    OneRoundOfHarm,
    /// T4: a monster gets one turn a round, however many it faces.
    OneTurnARound,
    /// T5: between two of your attacks on a monster, it gets a round.
    NoFreeHits,
    /// T6: every fight has a hero who may act now.
    NoDeadlock,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{promise:?} is broken at revision {rev}: {how}")]
pub struct Violation {
    pub promise: Promise,
    rev: u64,
    how: String,
}

/// One turn of a step: whose it was, the world as it began, and what happened in it.
struct Stretch {
    turn: Turn,
    world: World,
    beats: Vec<TraceEntry>,
}

impl Stretch {
    fn included(&self) -> BTreeSet<Id> {
        self.beats
            .iter()
            .filter_map(|beat| if let TraceEntry::MonsterInRound(id) = beat { Some(*id) } else { None })
            .collect()
    }
}

pub struct InvariantChecker {
    game: Game,
    violations: Vec<Violation>,
    rounds_since_acting: BTreeMap<Id, u32>,
    /// Actors whose speed has not always been normal. Their counts may be off by a factor of two.
    odd_speeds: BTreeSet<Id>,
    /// For each hero and monster, the hero's attacks since the monster's last round.
    unanswered: BTreeMap<(Id, Id), u32>,
}

impl InvariantChecker {
    pub fn new(game: Game) -> Self {
        Self {
            game,
            violations: Vec::new(),
            rounds_since_acting: BTreeMap::new(),
            odd_speeds: BTreeSet::new(),
            unanswered: BTreeMap::new(),
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }

    pub fn step(&mut self, input: &Input) -> Result<Vec<Event>, Refusal> {
        let mut stretches =
            vec![Stretch { turn: Turn::Nobody, world: self.game.world.clone(), beats: Vec::new() }];
        self.game.trace = Some(Vec::new());
        let result = self.game.step(input);
        for entry in self.game.trace.take().into_iter().flatten() {
            match entry {
                TraceEntry::TurnBegan(turn, world) => {
                    stretches.push(Stretch { turn, world: *world, beats: Vec::new() })
                }
                TraceEntry::EnergyGained(actor, speed) => {
                    self.odd_speeds.extend((speed != NORMAL_SPEED).then_some(actor))
                }
                other => stretches.last_mut().expect("there is always a first turn").beats.push(other),
            }
        }
        let end = self.game.world.clone();
        for (nth, stretch) in stretches.iter().enumerate() {
            self.judge_harm(stretch, stretches.get(nth + 1).map_or(&end, |next| &next.world));
            self.judge_turn(stretch);
        }
        if self.game.status == Status::Playing && self.game.party.paused_by.is_none() {
            self.judge_solitude(&stretches);
            self.judge_waiting(&end);
        }
        result
    }

    fn allowance(&self, actor: Id) -> u32 {
        1 + u32::from(self.odd_speeds.contains(&actor))
    }

    fn demand(&mut self, promise: Promise, kept: bool, how: impl FnOnce() -> String) {
        if !kept {
            self.violations.push(Violation { promise, rev: self.game.rev, how: how() });
        }
    }

    fn judge_harm(&mut self, stretch: &Stretch, after: &World) {
        for (hero, _) in after.heroes.iter() {
            let hp = |world: &World| world.health.get(hero).map_or(0, |health| health.hp);
            let theirs = match &stretch.turn {
                Turn::Nobody => false,
                Turn::Action(actor) => *actor == hero,
                Turn::Round(fight) => fight.contains(&hero),
            };
            let safe = hp(after) >= hp(&stretch.world) || theirs;
            self.demand(Promise::OneRoundOfHarm, safe, || format!("{hero} was harmed in {:?}", stretch.turn));
        }
    }

    fn judge_turn(&mut self, stretch: &Stretch) {
        match &stretch.turn {
            Turn::Nobody => {}
            Turn::Action(hero) => self.judge_action(*hero, stretch),
            Turn::Round(fight) => self.judge_round(fight, stretch),
        }
    }

    fn judge_action(&mut self, hero: Id, stretch: &Stretch) {
        self.rounds_since_acting.remove(&hero);
        let targets = stretch
            .beats
            .iter()
            .filter_map(|b| if let TraceEntry::MonsterAttacked(id) = b { Some(*id) } else { None });
        for monster in targets.collect::<BTreeSet<_>>() {
            let hits = *self.unanswered.entry((hero, monster)).and_modify(|hits| *hits += 1).or_insert(1);
            self.demand(Promise::NoFreeHits, hits <= self.allowance(hero), || {
                format!("{hero} hit {monster} {hits} times in a row")
            });
        }
    }

    fn judge_round(&mut self, fight: &BTreeSet<Id>, stretch: &Stretch) {
        for &hero in fight {
            let rounds = *self.rounds_since_acting.entry(hero).and_modify(|rounds| *rounds += 1).or_insert(1);
            self.demand(Promise::OneRoundOfHarm, rounds <= self.allowance(hero), || {
                format!("{hero} met {rounds} rounds in a row")
            });
        }
        let included = stretch.included();
        self.unanswered.retain(|(_, monster), _| !included.contains(monster));
        for monster in included {
            let turns = stretch
                .beats
                .iter()
                .filter(|beat| matches!(beat, TraceEntry::MonsterActed(id) if *id == monster))
                .count();
            let shared = foes(&stretch.world, monster).is_subset(fight);
            self.demand(Promise::OneTurnARound, turns as u32 <= self.allowance(monster), || {
                format!("{monster} took {turns} turns")
            });
            self.demand(Promise::OneTurnARound, shared, || {
                format!("{monster} acted for only some of its foes")
            });
        }
    }

    fn judge_solitude(&mut self, stretches: &[Stretch]) {
        let Some(acted) = stretches.iter().position(|stretch| matches!(stretch.turn, Turn::Action(_))) else {
            return;
        };
        let alone = |stretch: &Stretch| stretch.world.heroes.len() == 1;
        if alone(&stretches[acted]) {
            let rounds: Vec<_> =
                stretches.iter().filter(|stretch| matches!(stretch.turn, Turn::Round(_))).collect();
            let whole = |round: &&Stretch| {
                let awake = round.world.minds.iter().filter(|(_, mind)| mind.awake);
                round.included().is_superset(&awake.map(|(id, _)| id).collect())
            };
            let odd = stretches[acted].world.heroes.iter().any(|(hero, _)| self.odd_speeds.contains(&hero));
            let classic = (rounds.len() == 1 || odd && rounds.len() <= 2) && rounds.iter().all(whole);
            self.demand(Promise::Classic, classic, || {
                format!("{} rounds ran, or not for everyone", rounds.len())
            });
        }
    }

    fn judge_waiting(&mut self, world: &World) {
        let ready = |hero: &Id| world.energy.get(*hero).is_some_and(|&energy| energy >= ACTION);
        for hero in world.standing().filter(|hero| !ready(hero)) {
            let mut linked = BTreeSet::from([hero]);
            for _ in 0..world.heroes.len() {
                let groups = world.minds.iter().map(|(monster, _)| foes(world, monster));
                let reached: Vec<Id> = groups.filter(|foes| !foes.is_disjoint(&linked)).flatten().collect();
                linked.extend(reached);
            }
            let awaited = self.game.waiting_for(hero);
            let in_fight = awaited.iter().all(|friend| linked.contains(friend));
            self.demand(Promise::OwnPace, in_fight, || {
                format!("{hero} waits for {awaited:?}, not all in {linked:?}")
            });
            let stuck = !linked.iter().any(ready);
            self.demand(Promise::NoDeadlock, !stuck, || format!("no one in {linked:?} may act"));
        }
    }
}

fn foes(world: &World, monster: Id) -> BTreeSet<Id> {
    let foes = world.minds.get(monster).into_iter().flat_map(|mind| &mind.foes);
    foes.copied().filter(|&foe| world.is_standing(foe)).collect()
}

//! Steps a game, and reports every violation of the promises T1 to T6 in `docs/time.md`.
//!
//! The checker counts turns itself, from the step's trace, and does not trust `rules::time`.

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Event, Id, Status};

use crate::input::Input;
use crate::refusal::Refusal;
use crate::rules::time::{ACTION_COST, NORMAL_SPEED};
use crate::world::turn_trace_for_tests::TraceEntry;
use crate::world::{Game, Turn, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    /// T1: in a solo game, each of the hero's actions is followed by one round for the whole floor.
    SoloTurns,
    /// T2: you never wait for a friend who is not in your fight.
    OwnPace,
    /// T3: between two of your actions, at most one round can harm you, and nothing else can.
    OneRoundOfHarm,
    /// T4: a monster gets one turn a round, however many heroes it faces.
    OneTurnARound,
    /// T5: between two of your attacks on a monster, the monster gets a round.
    NoFreeHits,
    /// T6: every fight has a hero who may act now.
    NoDeadlock,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{promise:?} is broken at revision {rev}: {detail}")]
pub struct Violation {
    pub promise: Promise,
    rev: u64,
    detail: String,
}

/// One turn within a step. `world` is the state in which the turn began.
#[derive(Default)]
struct TracedTurn {
    turn: Turn,
    world: World,
    /// How many times each monster acted during this turn.
    monsters: BTreeMap<Id, u32>,
    attacked: BTreeSet<Id>,
}

pub struct TurnOrderChecker {
    game: Game,
    violations: Vec<Violation>,
    rounds_since_acting: BTreeMap<Id, u32>,
    /// Actors who have been hasted or slowed. They may get two turns or rounds in a row.
    abnormal_speed: BTreeSet<Id>,
    /// For each (hero, monster) pair, how often the hero has attacked the monster since its last round.
    attacks_since_round: BTreeMap<(Id, Id), u32>,
}

impl TurnOrderChecker {
    pub fn new(game: Game) -> Self {
        Self {
            game,
            violations: Vec::new(),
            rounds_since_acting: BTreeMap::new(),
            abnormal_speed: BTreeSet::new(),
            attacks_since_round: BTreeMap::new(),
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }

    pub fn step(&mut self, input: &Input) -> Result<Vec<Event>, Refusal> {
        let mut turns = vec![TracedTurn { world: self.game.world.clone(), ..Default::default() }];
        self.game.trace = Some(Vec::new());
        let result = self.game.step(input);
        for entry in self.game.trace.take().into_iter().flatten() {
            let current = turns.last_mut().expect("there is always a first turn");
            match entry {
                TraceEntry::TurnBegan(turn, world) => {
                    turns.push(TracedTurn { turn, world: *world, ..Default::default() })
                }
                TraceEntry::MonsterInRound(id) => _ = current.monsters.entry(id).or_default(),
                TraceEntry::MonsterActed(id) => *current.monsters.entry(id).or_default() += 1,
                TraceEntry::MonsterAttacked(id) => _ = current.attacked.insert(id),
                TraceEntry::EnergyGained(id, speed) if speed != NORMAL_SPEED => {
                    _ = self.abnormal_speed.insert(id)
                }
                _ => {}
            }
        }
        let end = self.game.world.clone();
        for (nth, traced) in turns.iter().enumerate() {
            self.check_harm(traced, turns.get(nth + 1).map_or(&end, |next| &next.world));
            match &traced.turn {
                Turn::Nobody => {}
                Turn::Action(hero) => self.check_action(*hero, traced),
                Turn::Round(fight) => self.check_round(fight, traced),
            }
        }
        if self.game.status == Status::Playing && self.game.party.paused_by.is_none() {
            self.check_solo_play(&turns);
            self.check_waiting(&end);
        }
        result
    }

    fn max_in_a_row(&self, actor: Id) -> u32 {
        1 + u32::from(self.abnormal_speed.contains(&actor))
    }

    fn verify(&mut self, promise: Promise, holds: bool, detail: impl FnOnce() -> String) {
        if !holds {
            self.violations.push(Violation { promise, rev: self.game.rev, detail: detail() });
        }
    }

    fn check_harm(&mut self, traced: &TracedTurn, after: &World) {
        for (hero, _) in after.heroes.iter() {
            let hp = |world: &World| world.health.get(hero).map_or(0, |health| health.hp);
            let own_turn = match &traced.turn {
                Turn::Nobody => false,
                Turn::Action(actor) => *actor == hero,
                Turn::Round(fight) => fight.contains(&hero),
            };
            let safe = hp(after) >= hp(&traced.world) || own_turn;
            self.verify(Promise::OneRoundOfHarm, safe, || format!("{hero} was harmed in {:?}", traced.turn));
        }
    }

    fn check_action(&mut self, hero: Id, traced: &TracedTurn) {
        self.rounds_since_acting.remove(&hero);
        for &monster in &traced.attacked {
            let hits =
                *self.attacks_since_round.entry((hero, monster)).and_modify(|hits| *hits += 1).or_insert(1);
            self.verify(Promise::NoFreeHits, hits <= self.max_in_a_row(hero), || {
                format!("{hero} hit {monster} {hits} times in a row")
            });
        }
    }

    fn check_round(&mut self, fight: &BTreeSet<Id>, traced: &TracedTurn) {
        for &hero in fight {
            let rounds = *self.rounds_since_acting.entry(hero).and_modify(|rounds| *rounds += 1).or_insert(1);
            self.verify(Promise::OneRoundOfHarm, rounds <= self.max_in_a_row(hero), || {
                format!("{hero} met {rounds} rounds in a row")
            });
        }
        self.attacks_since_round.retain(|(_, monster), _| !traced.monsters.contains_key(monster));
        for (&monster, &turns) in &traced.monsters {
            let shared = opponents(&traced.world, monster).is_subset(fight);
            self.verify(Promise::OneTurnARound, turns <= self.max_in_a_row(monster), || {
                format!("{monster} took {turns} turns")
            });
            self.verify(Promise::OneTurnARound, shared, || {
                format!("{monster} acted for only some of its opponents")
            });
        }
    }

    fn check_solo_play(&mut self, turns: &[TracedTurn]) {
        let Some(acted) = turns.iter().position(|traced| matches!(traced.turn, Turn::Action(_))) else {
            return;
        };
        if turns[acted].world.heroes.len() == 1 {
            let rounds: Vec<_> =
                turns.iter().filter(|traced| matches!(traced.turn, Turn::Round(_))).collect();
            let has_all_monsters = |round: &&TracedTurn| {
                round
                    .world
                    .monsters
                    .iter()
                    .all(|(id, state)| !state.awake || round.monsters.contains_key(&id))
            };
            let abnormal =
                turns[acted].world.heroes.iter().any(|(hero, _)| self.abnormal_speed.contains(&hero));
            let classic =
                (rounds.len() == 1 || abnormal && rounds.len() <= 2) && rounds.iter().all(has_all_monsters);
            self.verify(Promise::SoloTurns, classic, || {
                format!("{} rounds ran, or not for everyone", rounds.len())
            });
        }
    }

    fn check_waiting(&mut self, world: &World) {
        let ready = |hero: &Id| world.energy.get(*hero).is_some_and(|&energy| energy >= ACTION_COST);
        for hero in world.standing().filter(|hero| !ready(hero)) {
            let mut linked = BTreeSet::from([hero]);
            for _ in 0..world.heroes.len() {
                let groups = world.monsters.iter().map(|(monster, _)| opponents(world, monster));
                let reached: Vec<Id> =
                    groups.filter(|opponents| !opponents.is_disjoint(&linked)).flatten().collect();
                linked.extend(reached);
            }
            let awaited = self.game.waiting_for(hero);
            let in_fight = awaited.iter().all(|friend| linked.contains(friend));
            self.verify(Promise::OwnPace, in_fight, || {
                format!("{hero} waits for {awaited:?}, not all in {linked:?}")
            });
            let stuck = !linked.iter().any(ready);
            self.verify(Promise::NoDeadlock, !stuck, || format!("no one in {linked:?} may act"));
        }
    }
}

fn opponents(world: &World, monster: Id) -> BTreeSet<Id> {
    let opponents = world.monsters.get(monster).into_iter().flat_map(|state| &state.opponents);
    opponents.copied().filter(|&hero| world.is_standing(hero)).collect()
}

//! Everything that can change a game.

use std::sync::Arc;

use protocol::{Action, Event, Id, Kind, Pos, Status};
use serde::{Deserialize, Serialize};

use crate::party::{joining, presence, stairs};
use crate::refusal::Refusal;
use crate::rules::ground::mechanisms;
use crate::rules::powers::Chain;
use crate::rules::{downed, flight_home, scaling, sight, time};
use crate::work_budget::{Account, Budget};
use crate::world::Game;
use crate::{actions, size_limits};

/// One change to a game. The server's clocks reach the rules only as these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Adds a hero. The event `joined` has their id.
    Join {
        name: Arc<str>,
        class: Option<Kind>,
    },
    Act(Order),
    Leave {
        hero: Id,
    },
    Resume {
        hero: Id,
    },
    /// Like `Resume`, but beside the party if no one is in danger.
    Regroup {
        hero: Id,
    },
    Remove {
        hero: Id,
    },
    Pause {
        by: Id,
    },
    Unpause {
        by: Id,
    },
    /// The countdown of the call to the stairs has run out.
    Depart,
}

/// An action, with what its player meant by it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    pub hero: Id,
    pub seq: u64,
    pub action: Action,
    pub(crate) seen: u64,
    pub(crate) from: Option<Pos>,
    /// Who stood where a move leads, or where something is aimed.
    pub(crate) met: Option<Id>,
}

impl Game {
    /// Pins down what an action means now, so that it can be held. Whatever the player left out is
    /// taken as it is at this moment.
    pub fn order(&self, hero: Id, seq: u64, seen: Option<u64>, action: Action) -> Order {
        let (from, met) = match action {
            Action::Move { dir, from, target } => {
                let from = from.or(self.world.places.get(hero));
                (from, target.or_else(|| self.world.places.occupant(from?.step(dir))))
            }
            Action::Shoot { at, target }
            | Action::Throw { at, target, .. }
            | Action::UseAt { at, target, .. }
            | Action::Ability { at: Some(at), target, .. } => {
                (None, target.or_else(|| self.world.places.occupant(at).filter(|&other| self.is_seen(other))))
            }
            _ => (None, None),
        };
        Order { hero, seq, action, seen: seen.map_or(self.rev, |seen| seen.min(self.rev)), from, met }
    }

    /// Applies one input and all that follows from it, and moves on to the next revision.
    /// A refusal changes nothing, not even the dice.
    pub fn step(&mut self, input: &Input) -> Result<Vec<Event>, Refusal> {
        if self.status != Status::Playing {
            return Err(Refusal::Over);
        }
        (self.chain, self.budget) = (Chain::default(), Budget::default());
        match *input {
            Input::Join { ref name, ref class } => joining::join(self, name, class.as_ref())?,
            Input::Act(ref order) => actions::obey(self, order)?,
            Input::Leave { hero } => presence::leave(self, hero)?,
            Input::Resume { hero } => presence::resume(self, hero)?,
            Input::Regroup { hero } => presence::regroup(self, hero)?,
            Input::Remove { hero } => joining::remove(self, hero)?,
            Input::Pause { by } => presence::pause(self, by)?,
            Input::Unpause { by } => presence::unpause(self, by)?,
            Input::Depart => stairs::depart_on_time(self)?,
        }
        self.settle();
        self.rev += 1;
        size_limits::trim_events(&mut self.events);
        Ok(std::mem::take(&mut self.events))
    }

    /// Runs every round that is due. Any input can complete a fight: a death or a departure too.
    fn settle(&mut self) {
        mechanisms::work(self);
        time::notice(self);
        while self.status == Status::Playing && self.party.paused_by.is_none() {
            self.budget.switch_to(Account::Input);
            stairs::review_call(self);
            downed::review_party(self);
            flight_home::review_bearer(self);
            scaling::rescale(self);
            let Some(fight) = time::complete_fight(self) else { break };
            time::run_round(self, fight);
        }
        self.party.chapter = self.scene().or(self.party.chapter.take());
        sight::take_in(self);
    }
}

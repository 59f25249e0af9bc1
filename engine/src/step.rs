use protocol::{Event, Id, Status, Tally};

use crate::input::Input;
use crate::party::{away_and_pause, difficulty, joining, lesson, stairs};
use crate::refusal::Refusal;
use crate::rules::ground::mechanisms;
use crate::rules::{bands, builds, downed, flight_home, monster_scaling, sight, time};
use crate::work_budget::WorkKind;
use crate::world::{Game, Mode};
use crate::{actions, size_limits};

impl Game {
    /// Applies one input, runs the rounds that become due, and advances the revision. A refusal changes
    /// nothing, not even the RNG.
    pub fn step(&mut self, input: &Input) -> Result<Vec<Event>, Refusal> {
        if self.status != Status::Playing {
            return Err(Refusal::Over);
        }
        (self.budget, self.combined) = Default::default();
        match *input {
            Input::Join { ref name, ref class } => joining::join(self, name, class.as_ref())?,
            Input::Act(ref request) => actions::handle_request(self, request)?,
            Input::Leave { hero } => away_and_pause::leave(self, hero)?,
            Input::Resume { hero } => away_and_pause::resume(self, hero)?,
            Input::Regroup { hero } => away_and_pause::regroup(self, hero)?,
            Input::Remove { hero } => joining::remove(self, hero)?,
            Input::Pause { by } => away_and_pause::pause(self, by)?,
            Input::Unpause { by } => away_and_pause::unpause(self, by)?,
            Input::Depart => stairs::depart_on_timeout(self)?,
            Input::LowerRung { to } => difficulty::lower_rung(self, to)?,
        }
        self.run_due_rounds();
        if lesson::advance_if_done(self) {
            self.run_due_rounds();
        }
        self.party.chapter = self.scene().or(self.party.chapter.take());
        sight::end_step(self);
        self.rev += 1;
        self.gather_touched(self.events.iter().any(|event| matches!(event, Event::Arrived { .. })));
        debug_assert!(builds::are_current(self), "a hero was changed without `builds::edit`");
        size_limits::trim_events(&mut self.events);
        Ok(std::mem::take(&mut self.events))
    }

    /// Call after every input, not only after actions: a round can also become due when a hero leaves.
    fn run_due_rounds(&mut self) {
        mechanisms::apply_due_shifts(self);
        time::update_opponents(self);
        while self.status == Status::Playing && self.party.paused_by.is_none() {
            self.budget.switch_to(WorkKind::Input);
            stairs::update_call(self);
            downed::revive_party_or_defeat(self);
            flight_home::ensure_bearer(self);
            monster_scaling::rescale_monsters(self);
            if bands::wake_engaged(self) {
                time::update_opponents(self);
            }
            let Some(fight) = time::fight_awaiting_round(self) else { break };
            time::run_round(self, fight);
        }
    }

    /// A hero's statistics so far. The view shows them only once the run is over.
    pub fn tally(&self, hero: Id) -> Option<&Tally> {
        self.world.heroes.get(hero).map(|hero| &hero.tally)
    }

    /// Whether the run is a scenario, or began below the first floor.
    pub fn is_practice(&self) -> bool {
        self.mode != Mode::Dungeon || self.party.start_depth > 1
    }

    pub fn waiting_for(&self, hero: Id) -> Vec<Id> {
        time::fight_of(self, hero).into_iter().filter(|&member| time::is_ready(self, member)).collect()
    }
}

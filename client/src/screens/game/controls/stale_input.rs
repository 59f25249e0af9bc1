//! Keys that were pressed at an older picture than the newest.
//!
//! A client at the player's side tells the server what it had drawn, and the server refuses what is stale.
//! A guest's client is at the server's side of the lag, so it does that for itself.

use protocol::{Action, Dir, Event, Id, Team, View};

use crate::input::InputContext;
use crate::screens::game::menus::Choice;

#[derive(Default)]
pub(crate) struct Hindsight {
    /// Of the key that is being obeyed, if it came from afar.
    pub moment: Option<InputContext>,
    alarm: u64,
    /// For each way from the hero, the revision at which a foe was last gone from there.
    vacated: [u64; Dir::ALL.len()],
}

impl Hindsight {
    pub(crate) fn follow(&mut self, before: Option<&View>, view: &View, you: Id, events: &[Event]) {
        if events.iter().any(|event| matches!(event, Event::Alarm { hero, .. } if *hero == you)) {
            self.alarm = view.rev;
        }
        let Some((before, me)) = before.zip(view.hero(you)) else { return };
        if before.hero(you).is_none_or(|then| then.pos() != me.pos()) {
            return;
        }
        for (vacated, dir) in self.vacated.iter_mut().zip(Dir::ALL) {
            let has_foe = |view: &View| {
                view.monsters().any(|it| it.team == Team::Foe && it.pos() == me.pos().step(dir))
            };
            if has_foe(before) && !has_foe(view) {
                *vacated = view.rev;
            }
        }
    }

    /// Whether it was chosen blind to an alarm, or would be a step that was meant as an attack.
    pub(crate) fn overtakes(&self, choice: &Choice) -> bool {
        let Some(InputContext { seen, .. }) = self.moment else { return false };
        let meant_as_attack =
            |dir| self.vacated.iter().zip(Dir::ALL).any(|(&rev, way)| way == dir && seen < rev);
        match choice {
            Choice::Act(Action::Move { dir, target: None, .. }) if meant_as_attack(*dir) => true,
            Choice::Act(_) | Choice::Go(_) => seen < self.alarm,
            _ => false,
        }
    }
}

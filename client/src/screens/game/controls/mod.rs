//! Turns commands and mouse gestures into `Intent`s, and drops accidental input, such as a key held too long.

mod command_resolver;
mod mouse;
mod repeat_guard;
mod stale_input;

pub(super) use command_resolver::CommandResolver;
pub(super) use mouse::{Mouse, cell_of, click};
use protocol::{Event, View};
use repeat_guard::RepeatGuard;
use stale_input::StaleInputGuard;

use super::intent::StepWarning;
use super::{Context, Intent};

#[derive(Default)]
pub(super) struct InputGuards {
    pub repeat: RepeatGuard,
    pub stale: StaleInputGuard,
    pub step_warning: Option<StepWarning>,
}

impl InputGuards {
    pub(super) fn handle_view_change(&mut self, cx: Context<'_>, before: Option<&View>, events: &[Event]) {
        let is_alarmed =
            events.iter().any(|event| matches!(*event, Event::Alarm { hero, .. } if hero == cx.me.id));
        if is_alarmed || before.is_none() {
            self.repeat.arm();
        }
        self.stale.handle_view_change(cx, before, is_alarmed);
    }
}

//! Shows how one of the player's runs ended, from the last view of its replay. The game itself is gone by then.

use protocol::{ErrorCode, Failure, Question, Status};

use super::Choice;
use crate::address::{Endpoint, ServerLocation};
use crate::event::Event;
use crate::profile::Profile;
use crate::screens::game::run_summary::{self, Audience};
use crate::screens::replay::Recording;
use crate::session::{Answer, JoinTarget, Query, ServerLogin};
use crate::ui::Menu;

pub(super) struct EndedRun {
    pub target: JoinTarget,
    pub run: String,
    /// Why the player could not join the run. `None` if they asked for its replay.
    pub rejection: Option<Failure>,
    login: ServerLogin,
    pub query: Option<Query>,
    replay_file: Vec<u8>,
    pub menu: Menu<Choice>,
}

impl EndedRun {
    pub(super) fn new(target: JoinTarget, run: String, rejection: Option<Failure>) -> Self {
        let (name, password) = (target.hello.name.clone(), target.hello.password.clone());
        let login = ServerLogin { server: target.server.clone(), name, password };
        let query = Some(Query::new(&login, Question::Replay { run: run.clone() }));
        let menu = Menu::new("Your run").text("Asking the server…");
        Self { target, run, rejection, login, query, replay_file: Vec::new(), menu }
    }

    pub(super) fn handle_connected(&mut self, verified: Option<Endpoint>, profile: &Profile) {
        self.query
            .iter_mut()
            .for_each(|query| query.send_as_player(&mut self.login, verified.clone(), profile));
    }

    /// `None` until the server has answered.
    pub(super) fn handle_event(&mut self, event: Event) -> Option<Result<(), Failure>> {
        let answer = self.query.as_mut()?.handle_event(event)?;
        self.query = None;
        Some(answer.and_then(|answer| {
            let Answer::ReplayFile(file) = answer else { return Err(no_replay("is missing")) };
            self.replay_file = file;
            self.summary().map(|menu| self.menu = menu)
        }))
    }

    pub(super) fn recording(&self) -> Result<Recording, Failure> {
        Recording::open(&self.replay_file).map_err(no_replay)
    }

    fn summary(&self) -> Result<Menu<Choice>, Failure> {
        let mut recording = self.recording()?;
        let view = recording.last_view().map_err(no_replay)?;
        if view.status == Status::Playing {
            return Err(no_replay("is not finished"));
        }
        let audience =
            Audience::of(self.target.server != ServerLocation::Local, self.target.hello.invite.is_some());
        let length = recording.card.length.clone().unwrap_or_else(|| protocol::Length::FULL.into());
        let again = self.target.clone().next_run(&self.run).with_length(Some(length));
        Ok(run_summary::menu(&view, recording.card.ranking, audience, None)
            .choice('A', "Again, with each friend who chooses this", Choice::Join(again))
            .choice('w', "Watch the replay", Choice::WatchEndedRun)
            .choice('y', "Your record", Choice::Record(self.login.clone()))
            .choice('T', "Title screen", Choice::Back))
    }
}

fn no_replay(why: impl std::fmt::Display) -> Failure {
    Failure::new(ErrorCode::BadSave, format!("That replay {why}."))
}

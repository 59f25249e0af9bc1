//! Fetches a player's record from one server, and the replays of the runs in it.

use protocol::{ErrorCode, Question};

use super::TitleOutcome;
use crate::address::{Endpoint, ServerLocation};
use crate::event::Event;
use crate::profile::Profile;
use crate::screens::record::{RecordRequest, RecordScreen};
use crate::screens::replay::Recording;
use crate::session::{Answer, Query, ServerLogin};

pub(super) struct OwnRecord {
    login: ServerLogin,
    pub screen: RecordScreen,
    pub query: Option<Query>,
}

impl OwnRecord {
    pub(super) fn new(login: ServerLogin) -> Self {
        let query = Some(Query::new(&login, Question::Record { skip: 0 }));
        let title = match &login.server {
            ServerLocation::Local => format!("{}'s record", login.name),
            ServerLocation::Remote(endpoint) => format!("{}'s record at {endpoint}", login.name),
        };
        Self { screen: RecordScreen::new(title, false), query, login }
    }

    pub(super) fn handle_connected(&mut self, verified: Option<Endpoint>, profile: &Profile) {
        self.query
            .iter_mut()
            .for_each(|query| query.send_as_player(&mut self.login, verified.clone(), profile));
    }

    pub(super) fn handle_event(&mut self, event: Event) -> Option<TitleOutcome> {
        let answer = self.query.as_mut()?.handle_event(event)?;
        self.query = None;
        match answer {
            Ok(Answer::Record(record)) => self.screen.receive(*record),
            Ok(Answer::ReplayFile(file)) => match Recording::open(&file) {
                Ok(recording) => return Some(TitleOutcome::Watch(Box::new(recording))),
                Err(error) => self.screen.show_error(&format!("That replay {error}.")),
            },
            Ok(_) => {}
            Err(failure) if failure.code == ErrorCode::BadMessage => {
                self.screen.show_error("This server keeps no records. It needs a newer release.")
            }
            Err(failure) => self.screen.show_error(&failure.message),
        }
        None
    }

    /// Starts the query that the request needs, or else gives the request back.
    pub(super) fn fetch(&mut self, request: RecordRequest) -> Option<RecordRequest> {
        let question = match request {
            RecordRequest::Older { skip } => Question::Record { skip },
            RecordRequest::Watch { run } => Question::Replay { run },
            other => return Some(other),
        };
        self.query = Some(Query::new(&self.login, question));
        None
    }
}

//! Runs a [`BotClient`] on a real connection and the real clock.

use std::future::pending;
use std::pin::pin;
use std::sync::Arc;
use std::time::Instant;

use protocol::{ErrorCode, Failure, Hello, Status};
use tactics::PlayStyle;
use tokio::time::sleep_until;
use transport::Pipe;

use super::{BotClient, Pace};
use crate::address::ServerLocation;
use crate::event::Event;
use crate::net::Connector;
use crate::net::connection::Connection;
use crate::session::{JoinTarget, SessionCommand};

/// What a bot on the network has to tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Milestone {
    Floor {
        depth: u32,
        place: Arc<str>,
    },
    Reconnecting(String),
    Victory,
    Defeat {
        depth: u32,
    },
    /// The run ended while the line was down.
    Missed,
    /// It was told to stop, and its hero has stepped away.
    Left,
}

impl BotClient {
    /// Plays over the network until the run ends, or `stop` does.
    pub async fn play(
        visit: JoinTarget,
        dialer: Connector,
        (style, pace): (PlayStyle, Pace),
        stop: impl Future<Output = ()>,
        mut tell: impl FnMut(&Milestone),
    ) -> Result<(), Failure> {
        let ServerLocation::Remote(endpoint) = visit.server else {
            return Err(Failure::new(ErrorCode::Unavailable, "A bot needs a server's address."));
        };
        let (mut pilot, mut line, mut stop) =
            (Self::new(visit.hello, style, pace), Connection::Down, pin!(stop));
        let mut dial = || Connection::Dialling(dialer.connect(endpoint.clone().without_upgrade()));
        let mut told = None;
        let ending = loop {
            tokio::select! {
                biased;
                () = &mut stop => break Milestone::Left,
                () = pilot.turn(&mut line, &mut dial) => {}
            }
            match pilot.milestone()? {
                Some(end @ (Milestone::Victory | Milestone::Defeat { .. } | Milestone::Missed)) => break end,
                news if news != told => {
                    news.iter().for_each(&mut tell);
                    told = news;
                }
                _ => {}
            }
        };
        if ending == Milestone::Left {
            pilot.update(Event::Terminate, Instant::now());
            pilot.obey_the_link(&mut line, &mut dial);
        }
        line.close().await;
        tell(&ending);
        Ok(())
    }

    /// Plays as a companion for as long as this one connection lasts. The server summons another if need be.
    pub async fn play_as_companion(pipe: Pipe, hello: Hello) {
        let (mut pilot, mut line, mut pipe) = (Self::companion(hello), Connection::Down, Some(pipe));
        let mut dial = || pipe.take().map_or(Connection::Down, |pipe| Connection::in_process(Ok(pipe)));
        while pilot.session.failure().is_none() && pilot.session.state().disconnect_reason.is_none() {
            pilot.turn(&mut line, &mut dial).await;
        }
    }

    /// Waits for one thing to happen. Nothing is lost if it is cancelled.
    async fn turn(&mut self, line: &mut Connection, dial: &mut impl FnMut() -> Connection) {
        self.obey_the_link(line, dial);
        let deadline = self.deadline();
        let alarm = async {
            match deadline {
                Some(deadline) => sleep_until(deadline.into()).await,
                None => pending().await,
            }
        };
        let event = tokio::select! {
            biased;
            event = line.next_event() => event,
            () = alarm => Event::Tick,
        };
        self.update(event, Instant::now());
    }

    fn obey_the_link(&mut self, line: &mut Connection, dial: &mut impl FnMut() -> Connection) {
        while let Some(command) = self.session.poll_command() {
            match command {
                SessionCommand::Connect => *line = dial(),
                SessionCommand::Send(frame) => {
                    line.send(frame).into_iter().for_each(|stuck| self.update(stuck, Instant::now()))
                }
                SessionCommand::Disconnect => *line = Connection::Down,
            }
        }
    }

    fn milestone(&self) -> Result<Option<Milestone>, Failure> {
        let Some(view) = self.session.view() else {
            return self.session.failure().cloned().map_or(Ok(None), Err);
        };
        Ok(Some(
            match (view.status, self.session.failure(), self.session.state().disconnect_reason.as_deref()) {
                (Status::Victory, ..) => Milestone::Victory,
                (Status::Defeat, ..) => Milestone::Defeat { depth: view.depth },
                (_, Some(failure), _) if failure.code == ErrorCode::NoGame => Milestone::Missed,
                (_, Some(failure), _) => return Err(failure.clone()),
                (_, None, Some(why)) => Milestone::Reconnecting(why.to_owned()),
                (_, None, None) => Milestone::Floor { depth: view.depth, place: view.party.place.clone() },
            },
        ))
    }
}

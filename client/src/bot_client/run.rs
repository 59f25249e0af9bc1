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
use crate::net::{Connection, Connector};
use crate::session::{JoinTarget, SessionCommand};

/// Progress that a bot reports to the command line.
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
    /// The run ended while the bot was disconnected.
    Missed,
    /// The bot was stopped, and its hero has stepped away.
    Left,
}

impl BotClient {
    /// Plays over the network until the run ends or `stop` completes.
    pub async fn play(
        target: JoinTarget,
        connector: Connector,
        (style, pace): (PlayStyle, Pace),
        stop: impl Future<Output = ()>,
        mut report: impl FnMut(&Milestone),
    ) -> Result<(), Failure> {
        let ServerLocation::Remote(endpoint) = target.server else {
            return Err(Failure::new(ErrorCode::Unavailable, "A bot needs a server's address."));
        };
        let (mut client, mut connection, mut stop) =
            (Self::new(target.hello, style, pace), Connection::Closed, pin!(stop));
        let mut connect = || Connection::Connecting(connector.connect(endpoint.clone().without_upgrade()));
        let mut reported = None;
        let ending = loop {
            tokio::select! {
                biased;
                () = &mut stop => break Milestone::Left,
                () = client.handle_next_event(&mut connection, &mut connect) => {}
            }
            match client.milestone()? {
                Some(end @ (Milestone::Victory | Milestone::Defeat { .. } | Milestone::Missed)) => break end,
                latest if latest != reported => {
                    latest.iter().for_each(&mut report);
                    reported = latest;
                }
                _ => {}
            }
        };
        if ending == Milestone::Left {
            client.update(Event::Terminate, Instant::now());
            client.perform_commands(&mut connection, &mut connect);
        }
        connection.close().await;
        report(&ending);
        Ok(())
    }

    /// Does not reconnect: the server starts a new companion if it needs one.
    pub async fn play_as_companion(pipe: Pipe, hello: Hello) {
        let (mut client, mut connection, mut pipe) = (Self::companion(hello), Connection::Closed, Some(pipe));
        let mut connect = || pipe.take().map_or(Connection::Closed, |pipe| Connection::in_process(Ok(pipe)));
        while client.session.failure().is_none() && client.session.state().disconnect_reason.is_none() {
            client.handle_next_event(&mut connection, &mut connect).await;
        }
    }

    /// Cancel-safe.
    async fn handle_next_event(
        &mut self,
        connection: &mut Connection,
        connect: &mut impl FnMut() -> Connection,
    ) {
        self.perform_commands(connection, connect);
        let deadline = self.deadline();
        let timer = async {
            match deadline {
                Some(deadline) => sleep_until(deadline.into()).await,
                None => pending().await,
            }
        };
        let event = tokio::select! {
            biased;
            event = connection.next_event() => event,
            () = timer => Event::Tick,
        };
        self.update(event, Instant::now());
    }

    fn perform_commands(&mut self, connection: &mut Connection, connect: &mut impl FnMut() -> Connection) {
        while let Some(command) = self.session.poll_command() {
            match command {
                SessionCommand::Connect => *connection = connect(),
                SessionCommand::Send(frame) => connection
                    .send(frame)
                    .into_iter()
                    .for_each(|disconnected| self.update(disconnected, Instant::now())),
                SessionCommand::Disconnect => *connection = Connection::Closed,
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
                (_, None, Some(reason)) => Milestone::Reconnecting(reason.to_owned()),
                (_, None, None) => Milestone::Floor { depth: view.depth, place: view.party.place.clone() },
            },
        ))
    }
}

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
use crate::io_request::IoRequest;
use crate::net::{Connection, Connector};
use crate::session::{GameSession, JoinTarget};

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
    /// The bot was stopped by the user.
    Left,
}

impl BotClient {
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
        let session = GameSession::new(ServerLocation::Remote(endpoint.without_upgrade()), target.hello);
        let mut runner = Runner::new(Self::new(session, style, pace), Some(connector), None);
        let (mut stop, mut reported) = (pin!(stop), None);
        let ending = loop {
            tokio::select! {
                biased;
                () = &mut stop => break Milestone::Left,
                () = runner.handle_next_event() => {}
            }
            match runner.client.milestone()? {
                Some(end @ (Milestone::Victory | Milestone::Defeat { .. } | Milestone::Missed)) => break end,
                latest if latest != reported => {
                    latest.iter().for_each(&mut report);
                    reported = latest;
                }
                _ => {}
            }
        };
        if ending == Milestone::Left {
            runner.client.handle_event(Event::Terminate, Instant::now());
            runner.perform_io();
        }
        runner.connection.close().await;
        report(&ending);
        Ok(())
    }

    /// Plays until the connection ends. It never reconnects, because the server starts a new bot if needed.
    pub async fn play_as_companion(pipe: Pipe, hello: Hello) {
        let mut runner = Runner::new(Self::companion(hello), None, Some(pipe));
        while runner.client.session.failure().is_none()
            && runner.client.session.state().disconnect_reason.is_none()
        {
            runner.handle_next_event().await;
        }
    }

    fn milestone(&self) -> Result<Option<Milestone>, Failure> {
        let Some(view) = self.session.view() else {
            return self.session.failure().cloned().map_or(Ok(None), Err);
        };
        Ok(Some(match (view.status, self.session.failure(), &self.session.state().disconnect_reason) {
            (Status::Victory, ..) => Milestone::Victory,
            (Status::Defeat, ..) => Milestone::Defeat { depth: view.depth },
            (_, Some(failure), _) if failure.code == ErrorCode::NoGame => Milestone::Missed,
            (_, Some(failure), _) => return Err(failure.clone()),
            (_, None, Some(reason)) => Milestone::Reconnecting(reason.to_owned()),
            (_, None, None) => Milestone::Floor { depth: view.depth, place: view.party.place.clone() },
        }))
    }
}

struct Runner {
    client: BotClient,
    connection: Connection,
    connector: Option<Connector>,
    companion_pipe: Option<Pipe>,
}

impl Runner {
    fn new(client: BotClient, connector: Option<Connector>, companion_pipe: Option<Pipe>) -> Self {
        Self { client, connection: Connection::Closed, connector, companion_pipe }
    }

    /// Cancel-safe: no event is lost if the future is dropped.
    async fn handle_next_event(&mut self) {
        self.perform_io();
        let deadline = self.client.deadline();
        let event = tokio::select! {
            biased;
            event = self.connection.next_event() => event,
            () = sleep_until(deadline.unwrap_or_else(Instant::now).into()), if deadline.is_some() => Event::Tick,
        };
        self.client.handle_event(event, Instant::now());
    }

    fn perform_io(&mut self) {
        while let Some(request) = self.client.session.poll_request() {
            match request {
                IoRequest::Connect(server) => {
                    let in_process = || self.companion_pipe.take().ok_or_else(String::new);
                    self.connection = Connection::open(server, self.connector.clone(), in_process);
                }
                IoRequest::Send(frame) => {
                    if let Some(disconnected) = self.connection.send(frame) {
                        self.client.handle_event(disconnected, Instant::now());
                    }
                }
                _ => self.connection = Connection::Closed,
            }
        }
    }
}

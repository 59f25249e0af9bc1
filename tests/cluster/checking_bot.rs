//! A bot on a real `GameSession` that walks a square, and checks that no step is lost or repeated.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use client::{Address, Connector, GameSession, IoRequest, ServerLocation, SessionEvent};
use protocol::{Action, ClientMessage, HeroState, Pos};
use tokio::sync::watch;
use tokio::time::sleep_until;
use transport::Pipe;

use super::*;

const STEP_INTERVAL: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub steps: u64,
    /// When the latest acknowledged step was sent.
    pub sent_at: Option<Instant>,
}

#[derive(Default)]
struct StepChecker {
    start: Option<Pos>,
    rev: u64,
    last_seq: u64,
    steps: u64,
    refused: BTreeSet<u64>,
}

impl StepChecker {
    /// Asserts that no step was lost or repeated. Returns whether a new step was acknowledged.
    fn check(&mut self, session: &GameSession) -> bool {
        let (rev, me) = (session.view().unwrap().rev, session.me().unwrap());
        assert!(
            rev >= self.rev && me.last_seq >= self.last_seq,
            "{} has lost an acknowledged action",
            me.name
        );
        assert!(!self.refused.contains(&me.last_seq), "a refused act of {} has happened", me.name);
        let stepped = me.last_seq > self.last_seq;
        (self.rev, self.last_seq, self.steps) = (rev, me.last_seq, self.steps + u64::from(stepped));
        let expected = pos_after(*self.start.get_or_insert(me.pos()), self.steps);
        assert_eq!(me.pos(), expected, "{} is off the square after {} steps", me.name, self.steps);
        stepped
    }
}

pub(super) async fn run_bot(address: String, nth: u64, progress: watch::Sender<Progress>) {
    let (connector, endpoint) =
        (Connector::new(None), format!("wss://{address}").parse::<Address>().unwrap().endpoint);
    let mut session = GameSession::waiting_for_game(
        ServerLocation::Remote(endpoint.clone()),
        hello(&format!("bot {nth}"), &format!("game {}", nth / 4)),
    );
    let (mut checker, mut pipe, mut sent_at) = (StepChecker::default(), None::<Pipe>, Instant::now());
    loop {
        while let Some(request) = session.poll_request() {
            match request {
                IoRequest::Connect(_) => match connector.connect(&endpoint).await {
                    Ok((open, _)) => {
                        pipe = Some(open);
                        session.handle_connected();
                    }
                    Err(reason) => session.handle_disconnected(reason, Instant::now()),
                },
                IoRequest::Send(frame) => {
                    pipe.iter().for_each(|pipe| drop(pipe.outgoing.try_send(frame.clone())))
                }
                _ => pipe = None,
            }
        }
        assert_eq!(session.failure(), None, "bot {nth} has given up");
        let may_step = session.is_live() && session.pending_acts().next().is_none();
        let due = session.deadline().or(may_step.then(|| sent_at + STEP_INTERVAL));
        tokio::select! {
            Some(frame) = async { Some(pipe.as_mut()?.incoming.recv().await) } => match frame {
                None => session.handle_disconnected("closed".into(), Instant::now()),
                Some(frame) => for event in session.handle_frame(&frame, Instant::now()) {
                    match event {
                        SessionEvent::Refused(refused) => _ = checker.refused.insert(refused.seq),
                        SessionEvent::ViewChanged { .. } if checker.check(&session) => {
                            progress.send_replace(Progress { steps: checker.steps, sent_at: Some(sent_at) });
                        }
                        _ => {}
                    }
                },
            },
            () = sleep_until(due.unwrap_or(sent_at).into()), if due.is_some() => {
                session.tick(Instant::now());
                if may_step {
                    sent_at = Instant::now();
                    match session.me().unwrap().state {
                        HeroState::Away => _ = session.send(&ClientMessage::Resume),
                        _ => _ = session.send_act(Action::step(dir_after(checker.steps))),
                    }
                }
            }
        }
    }
}

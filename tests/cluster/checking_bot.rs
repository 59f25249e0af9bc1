//! A bot on the client's own link and socket, which walks a ring and checks every view against its steps.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use client::{Address, Connector, GameSession, SessionCommand, SessionEvent};
use protocol::{Action, ClientMessage, HeroState, Pos};
use tokio::sync::watch;
use tokio::time::sleep_until;
use transport::Pipe;

use crate::rig::square_walk::{place_after, step_after};
use crate::rig::ws_client::hello;

const STEP_EVERY: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub steps: u64,
    /// When the latest step that is known to have happened was asked for.
    pub asked_at: Option<Instant>,
}

#[derive(Default)]
struct Ledger {
    start: Option<Pos>,
    rev: u64,
    last_seq: u64,
    steps: u64,
    refused: BTreeSet<u64>,
}

impl Ledger {
    /// Only one act is ever on its way, so a higher `last_seq` is exactly one more step.
    fn check(&mut self, link: &GameSession) -> bool {
        let (rev, me) = (link.view().unwrap().rev, link.me().unwrap());
        assert!(
            rev >= self.rev && me.last_seq >= self.last_seq,
            "{} has lost an acknowledged action",
            me.name
        );
        assert!(!self.refused.contains(&me.last_seq), "a refused act of {} has happened", me.name);
        let stepped = me.last_seq > self.last_seq;
        (self.rev, self.last_seq, self.steps) = (rev, me.last_seq, self.steps + u64::from(stepped));
        let place = place_after(*self.start.get_or_insert(me.pos()), self.steps);
        assert_eq!(me.pos(), place, "{} is off the ring after {} steps", me.name, self.steps);
        stepped
    }
}

pub(super) async fn walk(address: String, nth: u64, progress: watch::Sender<Progress>) {
    let mut link = GameSession::waiting_for_game(hello(&format!("bot {nth}"), &format!("game {}", nth / 4)));
    let (connector, endpoint) =
        (Connector::new(None), format!("wss://{address}").parse::<Address>().unwrap().endpoint);
    let (mut ledger, mut pipe, mut asked_at) = (Ledger::default(), None::<Pipe>, Instant::now());
    loop {
        while let Some(command) = link.poll_command() {
            match command {
                SessionCommand::Connect => match connector.connect(&endpoint).await {
                    Ok((open, _)) => {
                        pipe = Some(open);
                        link.handle_connected();
                    }
                    Err(why) => link.handle_disconnected(why, Instant::now()),
                },
                SessionCommand::Send(frame) => {
                    pipe.iter().for_each(|pipe| drop(pipe.outgoing.try_send(frame.clone())))
                }
                SessionCommand::Disconnect => pipe = None,
            }
        }
        assert_eq!(link.failure(), None, "bot {nth} has given up");
        let may_step = link.is_live() && link.pending_acts().next().is_none();
        let due = link.deadline().or(may_step.then(|| asked_at + STEP_EVERY));
        tokio::select! {
            Some(heard) = async { Some(pipe.as_mut()?.incoming.recv().await) } => match heard {
                None => link.handle_disconnected("closed".into(), Instant::now()),
                Some(frame) => for news in link.handle_frame(&frame, Instant::now()) {
                    match news {
                        SessionEvent::Refused(refused) => _ = ledger.refused.insert(refused.seq),
                        SessionEvent::ViewChanged { .. } if ledger.check(&link) => {
                            progress.send_replace(Progress { steps: ledger.steps, asked_at: Some(asked_at) });
                        }
                        _ => {}
                    }
                },
            },
            () = sleep_until(due.unwrap_or(asked_at).into()), if due.is_some() => {
                link.tick(Instant::now());
                if may_step {
                    asked_at = Instant::now();
                    match link.me().unwrap().state {
                        HeroState::Away => _ = link.send(&ClientMessage::Resume),
                        _ => _ = link.send_act(Action::step(step_after(ledger.steps))),
                    }
                }
            }
        }
    }
}

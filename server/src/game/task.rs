//! Runs one host on a task, and carries things between it and the world.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use protocol::{ClientMessage, Failure};
use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::{mpsc, oneshot};
use tokio::task;

use super::host::{CommitState, ConnectionId, Host, JoinRequest, Mail, Outgoing, Output};
use super::registry::Listing;
use crate::limits::address::Source;
use crate::limits::moving_average::Usual;
use crate::server::Shared;
use crate::store::{Reply, Request};

/// When a host with no deadline is woken.
const SOME_DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// A game whose acts usually take longer is played on a thread of its own, so that it holds up no other.
const HEAVY_MS: u64 = 1;

/// Slow to rise, since a false alarm is dear: the other games move to a new thread, and glibc keeps the old
/// thread's memory.
type Effort = Usual<HEAVY_MS, 16>;
pub(crate) type Mailbox = mpsc::Sender<Post>;

pub(crate) enum Post {
    Arrival(ConnectionId, Box<JoinRequest>, Line),
    Mail(Mail),
    Errand(Box<dyn FnOnce(&mut Desk) + Send>),
}

/// The way back to a connection.
pub(crate) struct Line {
    pub queue: mpsc::Sender<Outgoing>,
    pub source: Source,
}

pub(crate) struct Desk {
    pub name: Arc<str>,
    pub host: Host,
    server: Arc<Shared>,
    lines: BTreeMap<ConnectionId, Line>,
    answer: Option<oneshot::Receiver<Reply>>,
    /// When each act came that is not yet committed.
    acts: Vec<Instant>,
    acts_under_way: usize,
    effort: Effort,
    /// Who waits to hear whether the journal was committed up to a position.
    commit_waiters: Vec<(u64, oneshot::Sender<Result<(), String>>)>,
}

pub(crate) async fn run(mut listing: Listing, mut mail: mpsc::Receiver<Post>) {
    let (server, name) = (listing.server.clone(), listing.name.clone());
    // A token of its own, so that hosts do not queue for one lock each time that they look at it.
    let mut stopped = std::pin::pin!(server.stopping.child_token().cancelled_owned());
    let mut alarm = std::pin::pin!(tokio::time::sleep(SOME_DAY));
    let mut stopping = false;

    // Without its first visitor, a host would find nothing to do and finish at once.
    let first = tokio::select! {
        first = mail.recv() => first,
        () = &mut stopped => return,
    };
    let host = Host::new(name.clone(), server.rules.clone(), Instant::now());
    let (lines, answer, acts, acts_under_way, effort, commit_waiters) = Default::default();
    let mut desk = Desk { name, host, server, lines, answer, acts, acts_under_way, effort, commit_waiters };
    first.into_iter().for_each(|post| desk.take(post));
    loop {
        desk.dispatch();
        desk.answer_commit_waiters();
        if desk.host.is_done() {
            return;
        }
        if desk.host.name_is_free() {
            listing.free_name();
        }
        // Most deadlines only ever move away, and an early wake is cheaper than a reset for each action.
        if let Some(deadline) =
            desk.host.deadline().filter(|&deadline| deadline < alarm.deadline().into_std())
        {
            alarm.as_mut().reset(deadline.into());
        }
        let wants_mail = desk.host.wants_mail();
        tokio::select! {
            biased;
            Some(reply) = desk.store_reply() => desk.hear_from_store(reply),
            () = &mut stopped, if !stopping => {
                stopping = true;
                // One who hosts stops the server straight after their last words, such as a pause for the night.
                (0..mail.len()).map_while(|_| mail.try_recv().ok()).for_each(|post| desk.take(post));
                desk.host.stop(Instant::now());
            }
            () = &mut alarm => {
                alarm.as_mut().reset((Instant::now() + SOME_DAY).into());
                desk.host.wake(Instant::now());
            }
            Some(post) = mail.recv(), if wants_mail => desk.take(post),
        }
    }
}

impl Desk {
    pub(crate) fn source_of(&self, link: ConnectionId) -> Option<Source> {
        self.lines.get(&link).map(|line| line.source)
    }

    /// Returns how many connections there were from this address.
    pub(crate) fn expel(&mut self, source: Source, farewell: &Failure) -> usize {
        let theirs = self.lines.iter().filter(|(_, line)| line.source == source);
        theirs.map(|(&link, _)| self.host.expel(link, farewell.clone(), Instant::now())).count()
    }

    pub(crate) fn doubt(&mut self, cause: &str) {
        self.host.doubt(cause, Instant::now());
    }

    /// Tells whether all that the game has done so far was committed, or why it may not have been.
    pub(crate) fn await_commit(&mut self) -> oneshot::Receiver<Result<(), String>> {
        let (waiter, outcome) = oneshot::channel();
        self.commit_waiters.push((self.host.uncommitted_position(), waiter));
        outcome
    }

    fn answer_commit_waiters(&mut self) {
        for (position, waiter) in std::mem::take(&mut self.commit_waiters) {
            match self.host.commit_state(position) {
                CommitState::Pending => self.commit_waiters.push((position, waiter)),
                CommitState::Committed => drop(waiter.send(Ok(()))),
                CommitState::InDoubt(cause) => drop(waiter.send(Err(cause))),
            }
        }
    }

    fn take(&mut self, post: Post) {
        let now = Instant::now();
        match post {
            Post::Arrival(link, visitor, line) => {
                self.server.metrics.players.inc_by(self.lines.insert(link, line).is_none().into());
                self.host.receive(Mail::Arrive(link, visitor), now);
            }
            Post::Mail(Mail::Depart(link)) => {
                self.server.metrics.players.dec_by(self.lines.remove(&link).is_some().into());
                self.host.receive(Mail::Depart(link), now);
            }
            Post::Mail(act @ Mail::Message(_, Ok(ClientMessage::Act(_)))) => self.play(act, now),
            Post::Mail(mail) => self.host.receive(mail, now),
            Post::Errand(errand) => errand(self),
        }
    }

    fn play(&mut self, act: Mail, now: Instant) {
        self.acts.push(now);
        if self.effort.is_too_long() && Handle::current().runtime_flavor() == RuntimeFlavor::MultiThread {
            task::block_in_place(|| self.host.receive(act, now));
        } else {
            self.host.receive(act, now);
        }
        self.effort.note(now.elapsed());
    }

    fn hear_from_store(&mut self, reply: Reply) {
        let (now, landed) = (Instant::now(), matches!(reply, Reply::Committed(Ok(()))));
        for came in self.acts.drain(..std::mem::take(&mut self.acts_under_way)).filter(|_| landed) {
            self.server.metrics.action_seconds.observe((now - came).as_secs_f64());
        }
        self.host.hear_from_store(reply, now);
    }

    fn dispatch(&mut self) {
        while let Some(output) = self.host.poll() {
            match output {
                Output::Store(release @ Request::Release(_)) => {
                    drop(self.server.store_worker.request(release))
                }
                Output::Store(request) => {
                    (self.answer, self.acts_under_way) =
                        (Some(self.server.store_worker.request(request)), self.acts.len());
                }
                Output::Summon(summons) => self.server.clone().summon(*summons),
                Output::Send(link, outgoing) => self.send(link, outgoing),
            }
        }
        if self.answer.is_none() {
            self.acts_under_way = 0;
            self.acts.clear();
        }
        self.host.take_refusals().into_iter().for_each(|code| self.server.metrics.note_refusal(code));
    }

    /// A reader whose queue is full is dropped, so that it never slows a friend.
    fn send(&mut self, link: ConnectionId, outgoing: Outgoing) {
        if let Some(Err(error)) = self.lines.get(&link).map(|line| line.queue.try_send(outgoing)) {
            self.server.metrics.drops.inc_by(matches!(error, mpsc::error::TrySendError::Full(_)).into());
            self.take(Post::Mail(Mail::Depart(link)));
        }
    }

    async fn store_reply(&mut self) -> Option<Reply> {
        let reply = self.answer.as_mut()?.await.ok();
        self.answer = None;
        reply
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.server.metrics.players.dec_by(self.lines.len() as i64);
    }
}

#[cfg(test)]
mod tests {
    use engine::Content;
    use protocol::Hello;

    use super::*;
    use crate::store::MemoryStore;
    use crate::{Server, Settings};

    #[test]
    fn a_game_is_heavy_after_many_slow_acts_and_not_after_a_few() {
        for (slow_acts, heavy) in [(5, false), (10, true)] {
            let mut effort = Effort::default();
            (0..slow_acts).for_each(|_| effort.note(Duration::from_secs(1)));
            assert_eq!(effort.is_too_long(), heavy, "after {slow_acts}");
        }
    }

    #[tokio::test]
    async fn what_was_posted_before_a_stop_is_played_and_saved() {
        let settings = Settings::new(Content::built_in());
        let server = Server::start(settings, Box::new(MemoryStore::default()), |_, _| {});
        let mut pipe = server.connect();
        pipe.outgoing
            .send(ClientMessage::Hello(Box::new(Hello::new("Ada", "crypt"))).encode())
            .await
            .unwrap();
        pipe.incoming.recv().await.unwrap();

        // On this one thread, the desk finds the pause and the stop waiting together.
        let mailbox = server.0.lobby.find(&server.0, "crypt", || Ok(())).unwrap();
        assert!(
            mailbox.try_send(Post::Mail(Mail::Message(ConnectionId(0), Ok(ClientMessage::Pause)))).is_ok()
        );
        server.stop().await;

        let mut frames = std::iter::from_fn(|| pipe.incoming.try_recv().ok());
        assert!(frames.any(|frame| frame.contains(r#""kind":"paused""#)));
    }
}

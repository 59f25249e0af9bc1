//! Finds the host for a game's name, starting one if need be, and runs each host on a task.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use protocol::{ErrorCode, Failure};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::HouseRules;
use crate::clerk::Clerk;
use crate::host::{self, Host, LinkId, Mail, Outgoing, Output};
use crate::service::Shared;
use crate::store::{Reply, Request};

const MAILBOX: usize = 64;
/// When a host with no deadline is woken.
const SOME_DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Mail, and with an arrival the queue of its connection.
pub(crate) type Post = (Mail, Option<mpsc::Sender<Outgoing>>);
pub(crate) type Mailbox = mpsc::Sender<Post>;

pub(crate) struct Lobby {
    /// Starts the companions that hosts summon.
    server: Weak<Shared>,
    rules: Arc<HouseRules>,
    most_games: u32,
    clerk: Clerk,
    hosts: Mutex<HashMap<Arc<str>, Mailbox>>,
    tasks: TaskTracker,
    stopping: CancellationToken,
}

impl Lobby {
    pub(crate) fn new(
        server: Weak<Shared>,
        rules: HouseRules,
        most_games: u32,
        clerk: Clerk,
        stopping: CancellationToken,
    ) -> Arc<Self> {
        Arc::new(Self {
            server,
            rules: Arc::new(rules),
            most_games,
            clerk,
            hosts: Mutex::default(),
            tasks: TaskTracker::new(),
            stopping,
        })
    }

    /// `may_open` is asked only if the game is not in memory.
    pub(crate) fn find(
        self: &Arc<Self>,
        name: &str,
        may_open: impl FnOnce() -> Result<(), Failure>,
    ) -> Result<Mailbox, Failure> {
        let mut hosts = self.hosts();
        if self.stopping.is_cancelled() {
            return Err(host::shutting_down());
        }
        if let Some(mailbox) = hosts.get(name) {
            return Ok(mailbox.clone());
        }
        if self.most_games != 0 && self.tasks.len() >= self.most_games as usize {
            let why =
                format!("This server is full: it hosts {} games at most. Try again later.", self.most_games);
            return Err(Failure::new(ErrorCode::RateLimited, why));
        }
        may_open()?;
        let (mailbox, mail) = mpsc::channel(MAILBOX);
        let name = Arc::<str>::from(name);
        hosts.insert(name.clone(), mailbox.clone());
        self.tasks.spawn(self.clone().run_host(name, mail));
        Ok(mailbox)
    }

    pub(crate) fn is_hosting(&self, name: &str) -> bool {
        self.hosts().contains_key(name)
    }

    /// Returns once every game is folded and the store is closed.
    pub(crate) async fn close(&self) {
        self.tasks.close();
        self.tasks.wait().await;
        self.clerk.dismiss().await;
    }

    async fn run_host(self: Arc<Self>, name: Arc<str>, mut mail: mpsc::Receiver<Post>) {
        let mut desk = Desk { queues: BTreeMap::new(), answer: None };
        let mut listing = Some(Listing { lobby: &self, name: &name });
        let mut stopped = std::pin::pin!(self.stopping.cancelled());
        let mut alarm = std::pin::pin!(tokio::time::sleep(SOME_DAY));
        let mut stopping = false;

        // Without its first visitor, a host would find nothing to do and finish at once.
        let first = tokio::select! {
            first = mail.recv() => first,
            () = &mut stopped => return,
        };
        let mut host = Host::new(name.clone(), self.rules.clone(), Instant::now());
        first.into_iter().for_each(|post| desk.hand_over(&mut host, post));
        loop {
            desk.dispatch(&mut host, &self);
            if host.is_done() {
                return;
            }
            listing.take_if(|_| host.name_is_free());
            // Most deadlines only ever move away, and an early wake is cheaper than a reset for each action.
            if let Some(deadline) = host.deadline().filter(|&deadline| deadline < alarm.deadline().into_std())
            {
                alarm.as_mut().reset(deadline.into());
            }
            tokio::select! {
                biased;
                Some(reply) = desk.store_reply() => host.hear_from_store(reply, Instant::now()),
                () = &mut stopped, if !stopping => {
                    stopping = true;
                    host.stop(Instant::now());
                }
                () = &mut alarm => {
                    alarm.as_mut().reset((Instant::now() + SOME_DAY).into());
                    host.wake(Instant::now());
                }
                Some(post) = mail.recv(), if host.wants_mail() => desk.hand_over(&mut host, post),
            }
        }
    }

    fn hosts(&self) -> MutexGuard<'_, HashMap<Arc<str>, Mailbox>> {
        self.hosts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A name leads to its host until this is dropped.
struct Listing<'a> {
    lobby: &'a Lobby,
    name: &'a str,
}

impl Drop for Listing<'_> {
    fn drop(&mut self) {
        self.lobby.hosts().remove(self.name);
    }
}

/// Carries things between a host and the world.
struct Desk {
    queues: BTreeMap<LinkId, mpsc::Sender<Outgoing>>,
    answer: Option<oneshot::Receiver<Reply>>,
}

impl Desk {
    fn hand_over(&mut self, host: &mut Host, (mail, queue): Post) {
        match (&mail, queue) {
            (Mail::Arrive(link, _), Some(queue)) => _ = self.queues.insert(*link, queue),
            (Mail::Depart(link), _) => _ = self.queues.remove(link),
            _ => {}
        }
        host.receive(mail, Instant::now());
    }

    fn dispatch(&mut self, host: &mut Host, lobby: &Lobby) {
        while let Some(output) = host.poll() {
            match output {
                Output::Store(release @ Request::Release(_)) => drop(lobby.clerk.ask(release)),
                Output::Store(request) => self.answer = Some(lobby.clerk.ask(request)),
                Output::Summon(summons) => {
                    if let Some(server) = lobby.server.upgrade() {
                        server.summon(*summons);
                    }
                }
                // A reader whose queue is full is dropped, so that it never slows a friend.
                Output::Send(link, outgoing) => {
                    if self.queues.get(&link).is_some_and(|queue| queue.try_send(outgoing).is_err()) {
                        self.hand_over(host, (Mail::Depart(link), None));
                    }
                }
            }
        }
    }

    async fn store_reply(&mut self) -> Option<Reply> {
        let reply = self.answer.as_mut()?.await.ok();
        self.answer = None;
        reply
    }
}

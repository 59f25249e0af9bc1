//! Finds the host for a game's name, and starts one if need be.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures_util::future::join_all;
use protocol::{ErrorCode, Failure};
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::TaskTracker;

use super::host;
use super::task;
use super::task::{Desk, Mailbox, Post};
use crate::server::Shared;

pub(crate) const MAILBOX: usize = 64;

pub(crate) struct Lobby {
    most_games: u32,
    hosts: Mutex<Hosts>,
    tasks: TaskTracker,
}

#[derive(Default)]
struct Hosts {
    named: HashMap<Arc<str>, Mailbox>,
    /// Those whose runs have ended, and whose players have yet to leave. A new game may have the same name.
    ended: Vec<(Arc<str>, Mailbox)>,
}

impl Lobby {
    pub(crate) fn new(most_games: u32) -> Self {
        Self { most_games, hosts: Mutex::default(), tasks: TaskTracker::new() }
    }

    /// `may_open` is asked only if the game is not in memory.
    pub(crate) fn find(
        &self,
        server: &Arc<Shared>,
        name: &str,
        may_open: impl FnOnce() -> Result<(), Failure>,
    ) -> Result<Mailbox, Failure> {
        let mut hosts = self.hosts();
        if server.stopping.is_cancelled() {
            return Err(host::shutting_down());
        }
        if let Some(mailbox) = hosts.named.get(name) {
            return Ok(mailbox.clone());
        }
        if self.most_games != 0 && self.games() >= self.most_games as usize {
            let why =
                format!("This server is full: it hosts {} games at most. Try again later.", self.most_games);
            return Err(Failure::new(ErrorCode::RateLimited, why));
        }
        may_open()?;
        let (mailbox, mail) = mpsc::channel(MAILBOX);
        let name = Arc::<str>::from(name);
        hosts.named.insert(name.clone(), mailbox.clone());
        self.tasks.spawn(task::run(
            Listing { server: server.clone(), name, mailbox: mailbox.clone(), has_name: true },
            mail,
        ));
        Ok(mailbox)
    }

    pub(crate) fn is_hosting(&self, name: &str) -> bool {
        self.hosts().named.contains_key(name)
    }

    pub(crate) fn games(&self) -> usize {
        self.tasks.len()
    }

    /// Does something at the desk of each game of this name, or of every game, ended ones too, and gathers
    /// what came of it.
    pub(crate) async fn call_on<T: Send + 'static>(
        &self,
        only: Option<&str>,
        errand: impl Fn(&mut Desk) -> T + Clone + Send + 'static,
    ) -> Vec<T> {
        let call = |mailbox: Mailbox| {
            let ((reply, answer), errand) = (oneshot::channel(), errand.clone());
            async move {
                mailbox
                    .send(Post::Errand(Box::new(move |desk| drop(reply.send(errand(desk))))))
                    .await
                    .ok()?;
                answer.await.ok()
            }
        };
        let calls: Vec<_> = self.mailboxes(only).into_iter().map(call).collect();
        join_all(calls).await.into_iter().flatten().collect()
    }

    /// Has every game loaded again. A host with no room for that is committing, and finds out by itself.
    pub(crate) fn doubt_all(&self, cause: &'static str) {
        for mailbox in self.mailboxes(None) {
            mailbox.try_send(Post::Errand(Box::new(move |desk| desk.doubt(cause)))).ok();
        }
    }

    /// Returns once every game is folded.
    pub(crate) async fn close(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }

    fn mailboxes(&self, only: Option<&str>) -> Vec<Mailbox> {
        let hosts = self.hosts();
        hosts
            .named
            .iter()
            .chain(hosts.ended.iter().map(|(name, mailbox)| (name, mailbox)))
            .filter(|(name, _)| only.is_none_or(|only| only == &***name))
            .map(|it| it.1.clone())
            .collect()
    }

    fn hosts(&self) -> MutexGuard<'_, Hosts> {
        self.hosts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The lobby knows of a host until this is dropped.
pub(crate) struct Listing {
    pub server: Arc<Shared>,
    pub name: Arc<str>,
    mailbox: Mailbox,
    has_name: bool,
}

impl Listing {
    /// From now on the name leads to a new host. An operator's orders still reach this one.
    pub(crate) fn free_name(&mut self) {
        if std::mem::take(&mut self.has_name) {
            let mut hosts = self.server.lobby.hosts();
            let entry = hosts.named.remove_entry(&self.name);
            hosts.ended.extend(entry);
        }
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        let mut hosts = self.server.lobby.hosts();
        if self.has_name {
            hosts.named.remove(&self.name);
        } else {
            hosts.ended.retain(|(_, mailbox)| !mailbox.same_channel(&self.mailbox));
        }
    }
}

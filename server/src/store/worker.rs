//! The thread that owns the store. Whatever queued up during one transaction goes into the next, so
//! commits are batched across games exactly when that is needed.

use std::thread;
use std::time::{Duration, Instant};

use prometheus_client::metrics::histogram::Histogram;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use crate::store::{Reply, Request, Store, StoreError};

const QUEUE: usize = 16 * 1024;
const LARGEST_BATCH: usize = 256;
/// While games are committing together, transactions begin no closer than this. One costs far more than a row in it.
const GATHER: Duration = Duration::from_millis(2);
const LOOK_UP_WAIT: Duration = Duration::from_secs(10);

type LookUp = Box<dyn FnOnce(&mut dyn Store) + Send>;

enum Errand {
    ForHost(Request, oneshot::Sender<Reply>),
    LookUp(LookUp),
}

#[derive(Clone)]
pub(crate) struct StoreWorker {
    errands: mpsc::Sender<Option<Errand>>,
}

impl StoreWorker {
    pub(crate) fn start(store: Box<dyn Store>, commit_seconds: Histogram) -> Self {
        let (errands, queue) = mpsc::channel(QUEUE);
        let runtime = Handle::current();
        thread::spawn(move || work(store, queue, &runtime, &commit_seconds));
        Self { errands }
    }

    /// With a full queue no answer comes, and the host deals with it as with any other silence.
    pub(crate) fn request(&self, request: Request) -> oneshot::Receiver<Reply> {
        let (reply, answer) = oneshot::channel();
        self.errands.try_send(Some(Errand::ForHost(request, reply))).ok();
        answer
    }

    /// Does some work that belongs to no game, after the commits that are waiting.
    pub(crate) async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Store) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let answer = tokio::time::timeout(LOOK_UP_WAIT, self.submit(work)).await.ok().and_then(Result::ok);
        answer.unwrap_or_else(|| Err(StoreError::Failed("the store does not answer".into())))
    }

    /// Queues the work before it returns. With a full queue, the receiver fails.
    pub(crate) fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Store) -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (reply, answer) = oneshot::channel();
        self.errands.try_send(Some(Errand::LookUp(Box::new(|store| drop(reply.send(work(store))))))).ok();
        answer
    }

    /// Returns once all that was asked is done and the store is closed.
    pub(crate) async fn shutdown(&self) {
        self.errands.send(None).await.ok();
        self.errands.closed().await;
    }
}

fn work(
    mut store: Box<dyn Store>,
    mut queue: mpsc::Receiver<Option<Errand>>,
    runtime: &Handle,
    commit_seconds: &Histogram,
) {
    let mut errands = Vec::new();
    let mut dismissed = false;
    while !dismissed && queue.blocking_recv_many(&mut errands, LARGEST_BATCH) > 0 {
        dismissed = errands.iter().any(Option::is_none);
        let (mut commits, mut waiting, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for errand in errands.drain(..).flatten() {
            match errand {
                Errand::ForHost(Request::Commit(ticket, commit), reply) => {
                    commits.push(commit);
                    waiting.push((ticket, reply));
                }
                other => others.push(other),
            }
        }
        // A host commits only after its claim is answered, so no commit can overtake its own claim.
        let began = Instant::now();
        if !commits.is_empty() {
            let results = store.commit(&commits);
            commit_seconds.observe(began.elapsed().as_secs_f64());
            // From here, each reply would wake the runtime by itself.
            runtime.spawn(async {
                for ((ticket, reply), result) in waiting.into_iter().zip(results) {
                    reply.send(Reply::Committed(ticket, result)).ok();
                }
            });
        }
        for errand in others {
            match errand {
                Errand::ForHost(request, reply) => _ = request.execute(&mut *store).map(|it| reply.send(it)),
                Errand::LookUp(work) => work(&mut *store),
            }
        }
        if commits.len() > 1 {
            thread::sleep(GATHER.saturating_sub(began.elapsed()));
        }
    }
    drop(store);
}

//! The thread that owns the store. Commits that queue up during one transaction are batched into the next.

use std::thread;
use std::time::{Duration, Instant};

use prometheus_client::metrics::histogram::Histogram;
use protocol::{ErrorCode, Failure};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use super::{Commit, Reply, Request, Result, Store, StoreError};

const QUEUE_CAPACITY: usize = 16 * 1024;
const MAX_BATCH: usize = 256;
/// How long to collect commits into one batch when several games are active. Fewer transactions are faster.
const MIN_BATCH_INTERVAL: Duration = Duration::from_millis(2);
const CALL_TIMEOUT: Duration = Duration::from_secs(10);

type Call = Box<dyn FnOnce(&mut dyn Store) + Send>;

enum Job {
    Commit(Commit, oneshot::Sender<Reply>),
    Call(Call),
    Stop,
}

#[derive(Clone)]
pub(crate) struct StoreWorker {
    jobs: mpsc::Sender<Job>,
}

impl StoreWorker {
    pub(crate) fn start(store: Box<dyn Store>, commit_seconds: Histogram) -> Self {
        let (jobs, queue) = mpsc::channel(QUEUE_CAPACITY);
        let runtime = Handle::current();
        thread::spawn(move || run(store, queue, &runtime, &commit_seconds));
        Self { jobs }
    }

    /// If the queue is full, drops the request. The game that sent it then times out waiting for the reply.
    pub(crate) fn request(&self, request: Request) -> oneshot::Receiver<Reply> {
        let (sender, receiver) = oneshot::channel();
        let job = match request {
            Request::Commit(commit) => Job::Commit(commit, sender),
            other => Job::Call(Box::new(|store| _ = other.execute(store).map(|reply| sender.send(reply)))),
        };
        self.jobs.try_send(job).ok();
        receiver
    }

    pub(crate) async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let result = tokio::time::timeout(CALL_TIMEOUT, self.submit(work)).await.ok().and_then(Result::ok);
        result.unwrap_or_else(|| Err(StoreError::Failed("the store does not answer".into())))
    }

    pub(crate) async fn call_for_client<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Store) -> Result<T> + Send + 'static,
    ) -> Result<T, Failure> {
        self.call(work).await.map_err(|error| {
            tracing::warn!(%error, "the records cannot be read");
            Failure::new(ErrorCode::Unavailable, format!("The server cannot read its records: {error}."))
        })
    }

    pub(crate) async fn secret(&self) -> Result<String, Failure> {
        self.call_for_client(|store| store.secret(&crate::secret::random())).await
    }

    /// Queues `work` without waiting. If the queue is full, the receiver returns an error.
    pub(crate) fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Store) -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (sender, receiver) = oneshot::channel();
        self.jobs.try_send(Job::Call(Box::new(|store| drop(sender.send(work(store)))))).ok();
        receiver
    }

    pub(crate) async fn shutdown(&self) {
        self.jobs.send(Job::Stop).await.ok();
        self.jobs.closed().await;
    }
}

fn run(mut store: Box<dyn Store>, mut queue: mpsc::Receiver<Job>, runtime: &Handle, seconds: &Histogram) {
    let (mut jobs, mut stopping) = (Vec::new(), false);
    while !stopping && queue.blocking_recv_many(&mut jobs, MAX_BATCH) > 0 {
        let (mut commits, mut senders, mut calls) = (Vec::new(), Vec::new(), Vec::new());
        for job in jobs.drain(..) {
            match job {
                Job::Commit(commit, sender) => {
                    commits.push(commit);
                    senders.push(sender);
                }
                Job::Call(call) => calls.push(call),
                Job::Stop => stopping = true,
            }
        }
        // Commits run before `calls`.
        // A commit cannot overtake its game's load, since the game awaits the load.
        let started = Instant::now();
        if !commits.is_empty() {
            let results = store.commit(&commits);
            seconds.observe(started.elapsed().as_secs_f64());
            // Send all replies from one async task, which wakes the runtime once instead of once per reply.
            runtime.spawn(async {
                for (sender, result) in senders.into_iter().zip(results) {
                    sender.send(Reply::Committed(result)).ok();
                }
            });
        }
        calls.into_iter().for_each(|call| call(&mut *store));
        if commits.len() > 1 {
            thread::sleep(MIN_BATCH_INTERVAL.saturating_sub(started.elapsed()));
        }
    }
    // Close the store before `queue` is dropped, because that drop lets `shutdown` return.
    drop(store);
}

//! The thread that owns the store. Whatever queued up during one transaction goes into the next, so
//! commits are batched across games exactly when that is needed.

use std::thread;

use tokio::sync::{mpsc, oneshot};

use crate::store::{Reply, Request, Store};

const QUEUE: usize = 16 * 1024;
const LARGEST_BATCH: usize = 256;

struct Errand {
    request: Request,
    reply: oneshot::Sender<Reply>,
}

#[derive(Clone)]
pub(crate) struct Clerk {
    errands: mpsc::Sender<Option<Errand>>,
}

impl Clerk {
    pub(crate) fn start(store: Box<dyn Store>) -> Self {
        let (errands, queue) = mpsc::channel(QUEUE);
        thread::spawn(move || work(store, queue));
        Self { errands }
    }

    /// With a full queue no answer comes, and the host deals with it as with any other silence.
    pub(crate) fn ask(&self, request: Request) -> oneshot::Receiver<Reply> {
        let (reply, answer) = oneshot::channel();
        self.errands.try_send(Some(Errand { request, reply })).ok();
        answer
    }

    /// Returns once all that was asked is done and the store is closed.
    pub(crate) async fn dismiss(&self) {
        self.errands.send(None).await.ok();
        self.errands.closed().await;
    }
}

fn work(mut store: Box<dyn Store>, mut queue: mpsc::Receiver<Option<Errand>>) {
    let mut errands = Vec::new();
    let mut dismissed = false;
    while !dismissed && queue.blocking_recv_many(&mut errands, LARGEST_BATCH) > 0 {
        dismissed = errands.iter().any(Option::is_none);
        let (mut commits, mut waiting, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for Errand { request, reply } in errands.drain(..).flatten() {
            match request {
                Request::Commit(ticket, commit) => {
                    commits.push(commit);
                    waiting.push((ticket, reply));
                }
                other => others.push((other, reply)),
            }
        }
        // A host commits only after its claim is answered, so no commit can overtake its own claim.
        if !commits.is_empty() {
            for ((ticket, reply), result) in waiting.into_iter().zip(store.commit(&commits)) {
                reply.send(Reply::Committed(ticket, result)).ok();
            }
        }
        for (request, reply) in others {
            request.serve(&mut *store).map(|answer| reply.send(answer));
        }
    }
    drop(store);
}

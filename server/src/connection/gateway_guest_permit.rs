use std::sync::Arc;

use tokio_util::task::task_tracker::TaskTrackerToken;
use transport::Pipe;

use super::{ConnectionService, PeerKind};
use crate::client_errors::Result;
use crate::limits::{ConnectionKind, ConnectionPermit, Source};

/// Permission for one browser or ssh player to connect. Until its last clone is dropped, the permit counts
/// as one connection from that player's address, and a stopping server waits for it.
#[derive(Clone)]
pub struct GuestPermit {
    connections: Arc<ConnectionService>,
    source: Source,
    _guards: Arc<(ConnectionPermit, TaskTrackerToken)>,
}

impl GuestPermit {
    pub(crate) fn acquire(connections: Arc<ConnectionService>, source: Source) -> Result<Self> {
        let guards = (
            connections.access.limiter.acquire(source, ConnectionKind::WebSocket)?,
            connections.tasks.token(),
        );
        Ok(Self { connections, source, _guards: Arc::new(guards) })
    }

    pub fn connect(&self) -> Pipe {
        self.connections.open_pipe(PeerKind::Guest(self.source))
    }
}

//! The virtual clock and its scheduled events.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use server::host::ConnectionId;
use server::store::Reply;

use super::faulty_store::{Fault, StoreCall};

pub(super) enum Event {
    /// The player with this index may press a key.
    PlayerTurn(usize),
    Connected(ConnectionId),
    /// A frame arrives at the server. `None` means that the server sees the connection close.
    AtServer(ConnectionId, Option<String>),
    AtClient(ConnectionId, Option<String>),
    AtStore(Box<StoreCall>, Fault),
    /// The store's reply reaches the server. The number identifies the request that it answers.
    StoreReply(u64, Reply),
    InjectFault,
}

pub(super) struct EventQueue {
    pub now: Instant,
    /// The counter in the key keeps simultaneous events in the order they were scheduled.
    events: BTreeMap<(Instant, u64), Event>,
    next_id: u64,
}

impl EventQueue {
    pub(super) fn new() -> Self {
        Self { now: Instant::now(), events: BTreeMap::new(), next_id: 0 }
    }

    pub(super) fn at(&mut self, when: Instant, event: Event) {
        self.next_id += 1;
        self.events.insert((when, self.next_id), event);
    }

    pub(super) fn after(&mut self, delay: Duration, event: Event) {
        self.at(self.now + delay, event);
    }

    /// Advances the clock to the next event, but not past `limit`. Returns the event if it was reached.
    pub(super) fn advance(&mut self, limit: Instant) -> Option<Event> {
        let next = self.events.first_entry().filter(|entry| entry.key().0 <= limit);
        self.now = self.now.max(next.as_ref().map_or(limit, |entry| entry.key().0));
        next.map(|entry| entry.remove())
    }
}

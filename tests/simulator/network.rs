//! Simulated connections, which keep frames in order but lag, stall and break.

use std::collections::BTreeMap;
use std::time::Instant;

use server::host::ConnectionId;

use super::event_queue::{Event, EventQueue};
use super::rng::SimRng;

pub(super) struct Connection {
    /// An index into the world's players.
    pub player: usize,
    /// Whether the connection has been broken. Frames still in flight are then lost.
    pub cut: bool,
    /// When the last frame sent to the server will arrive. Later frames must not overtake it.
    to_server_at: Instant,
    to_client_at: Instant,
}

pub(super) struct Network {
    pub conns: BTreeMap<ConnectionId, Connection>,
    max_lag_ms: u32,
}

impl Network {
    pub(super) fn new(max_lag_ms: u32) -> Self {
        Self { conns: BTreeMap::new(), max_lag_ms }
    }

    pub(super) fn connect(
        &mut self,
        player: usize,
        queue: &mut EventQueue,
        rng: &mut SimRng,
    ) -> ConnectionId {
        let id = ConnectionId(self.conns.len() as u64);
        let open = queue.now + rng.millis(0..self.max_lag_ms);
        self.conns.insert(id, Connection { player, cut: false, to_server_at: open, to_client_at: open });
        queue.at(open, Event::Connected(id));
        id
    }

    pub(super) fn send_to_server(
        &mut self,
        id: ConnectionId,
        frame: Option<String>,
        queue: &mut EventQueue,
        rng: &mut SimRng,
    ) {
        let conn = self.conns.get_mut(&id).unwrap();
        conn.to_server_at = conn.to_server_at.max(queue.now + rng.millis(0..self.max_lag_ms));
        if !conn.cut {
            queue.at(conn.to_server_at, Event::AtServer(id, frame));
        }
    }

    pub(super) fn send_to_client(
        &mut self,
        id: ConnectionId,
        frame: Option<String>,
        queue: &mut EventQueue,
        rng: &mut SimRng,
    ) {
        let conn = self.conns.get_mut(&id).unwrap();
        conn.to_client_at = conn.to_client_at.max(queue.now + rng.millis(0..self.max_lag_ms));
        if !conn.cut {
            queue.at(conn.to_client_at, Event::AtClient(id, frame));
        }
    }

    /// Each end notices the cut separately: at once, or only when its pings time out.
    pub(super) fn cut(&mut self, id: ConnectionId, queue: &mut EventQueue, rng: &mut SimRng) {
        self.conns.get_mut(&id).unwrap().cut = true;
        for end in [Event::AtServer(id, None), Event::AtClient(id, None)] {
            let max_ms = if rng.percent(70) { 100 } else { 20_000 };
            queue.after(rng.millis(0..max_ms), end);
        }
    }

    /// Delays one direction of the connection.
    pub(super) fn stall(&mut self, id: ConnectionId, now: Instant, rng: &mut SimRng) {
        let conn = self.conns.get_mut(&id).unwrap();
        let arrival = if rng.percent(50) { &mut conn.to_server_at } else { &mut conn.to_client_at };
        *arrival = (*arrival).max(now + rng.millis(500..15_000));
    }
}

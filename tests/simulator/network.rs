//! Connections keep their order, as TCP does, but lag, stall and break.

use std::collections::BTreeMap;
use std::time::Instant;

use server::host::ConnectionId;

use super::event_queue::{Agenda, Event};
use super::rng::Dice;

pub(super) struct Line {
    /// The index of the player who dialled.
    pub player: usize,
    /// Whatever is on its way is lost.
    pub cut: bool,
    /// When the last frame to the server, and the last to the client, will have arrived.
    up_free: Instant,
    down_free: Instant,
}

pub(super) struct Network {
    pub lines: BTreeMap<ConnectionId, Line>,
    most_lag_ms: u32,
}

impl Network {
    pub(super) fn new(most_lag_ms: u32) -> Self {
        Self { lines: BTreeMap::new(), most_lag_ms }
    }

    pub(super) fn dial(&mut self, player: usize, agenda: &mut Agenda, dice: &mut Dice) -> ConnectionId {
        let id = ConnectionId(self.lines.len() as u64);
        let open = agenda.now + dice.millis(0..self.most_lag_ms);
        self.lines.insert(id, Line { player, cut: false, up_free: open, down_free: open });
        agenda.at(open, Event::Dialled(id));
        id
    }

    pub(super) fn send_up(
        &mut self,
        id: ConnectionId,
        frame: Option<String>,
        agenda: &mut Agenda,
        dice: &mut Dice,
    ) {
        let line = self.lines.get_mut(&id).unwrap();
        line.up_free = line.up_free.max(agenda.now + dice.millis(0..self.most_lag_ms));
        if !line.cut {
            agenda.at(line.up_free, Event::AtServer(id, frame));
        }
    }

    pub(super) fn send_down(
        &mut self,
        id: ConnectionId,
        frame: Option<String>,
        agenda: &mut Agenda,
        dice: &mut Dice,
    ) {
        let line = self.lines.get_mut(&id).unwrap();
        line.down_free = line.down_free.max(agenda.now + dice.millis(0..self.most_lag_ms));
        if !line.cut {
            agenda.at(line.down_free, Event::AtClient(id, frame));
        }
    }

    /// Each end finds out in its own time: at once, or only when its pings go unanswered.
    pub(super) fn cut(&mut self, id: ConnectionId, agenda: &mut Agenda, dice: &mut Dice) {
        self.lines.get_mut(&id).unwrap().cut = true;
        for end in [Event::AtServer(id, None), Event::AtClient(id, None)] {
            let most = if dice.percent(70) { 100 } else { 20_000 };
            agenda.after(dice.millis(0..most), end);
        }
    }

    /// Holds up one direction.
    pub(super) fn stall(&mut self, id: ConnectionId, now: Instant, dice: &mut Dice) {
        let line = self.lines.get_mut(&id).unwrap();
        let free = if dice.percent(50) { &mut line.up_free } else { &mut line.down_free };
        *free = (*free).max(now + dice.millis(500..15_000));
    }
}

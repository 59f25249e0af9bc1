//! Broadcasts the `Table` message: who is connected, whom the party waits for, and how much time is left.

use std::time::Instant;

use protocol::{ServerMessage, Table};

use super::join::offline_heroes;
use super::{Connections, LiveRun, Timers};

pub(super) fn broadcast_if_changed(run: &LiveRun, timers: &Timers, conns: &mut Connections, now: Instant) {
    if !is_current(run, timers, conns) {
        let table = build(run, timers, conns, now);
        conns.broadcast_state(&ServerMessage::Table(table.clone()).encode().into());
        conns.last_table = Some((table, now));
    }
}

pub(super) fn is_current(run: &LiveRun, timers: &Timers, conns: &Connections) -> bool {
    // Compare using the time of the last broadcast, so that a running countdown does not count as a change.
    conns.last_table.as_ref().is_some_and(|(last, sent_at)| build(run, timers, conns, *sent_at) == *last)
}

fn build(run: &LiveRun, timers: &Timers, conns: &Connections, at: Instant) -> Table {
    let (mut table, roster) = (Table::default(), run.roster());
    (table.owner, table.locked, table.ranking) = (roster.owner, roster.locked, run.state.score.ranking);
    table.top_rung = roster.top_rung();
    table.spectators = conns.spectators.len() as u32;
    table.offline = offline_heroes(run, conns).collect();
    table.companions = roster.played_by_companions().into_iter().collect();
    table.lent = roster.stand_ins.iter().copied().collect();
    table.holding = conns.players_holding_acts().map(|player| player.hero).collect();
    timers.fill_table(&mut table, at);
    table
}

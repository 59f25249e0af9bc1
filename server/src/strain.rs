//! Notices when the server has all that it can do, so that it takes on no more games.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use protocol::{ErrorCode, Failure};
use tokio::time::{Instant, sleep_until};

use crate::service::Shared;

/// With fewer games than this, it is the machine that is slow, and turning people away would not help.
const FEW_GAMES: usize = 100;
const LOOK_EVERY: Duration = Duration::from_millis(50);
const IDLE_LOOK_EVERY: Duration = Duration::from_secs(1);
/// How long a task that is due may usually wait for its turn.
const LONGEST_WAIT: Duration = Duration::from_millis(4);

pub(crate) async fn watch(server: Arc<Shared>) {
    let mut usual_wait = Duration::ZERO;
    while !server.stopping.is_cancelled() {
        let busy = server.lobby.games() >= FEW_GAMES;
        let due = Instant::now() + if busy { LOOK_EVERY } else { IDLE_LOOK_EVERY };
        sleep_until(due).await;
        // Capped, so that one hiccup of the machine turns no one away.
        usual_wait = (7 * usual_wait + due.elapsed().min(3 * LONGEST_WAIT)) / 8;
        server.strained.store(busy && usual_wait > LONGEST_WAIT, Ordering::Relaxed);
    }
}

impl Shared {
    pub(crate) fn has_strength_for_a_game(&self) -> Result<(), Failure> {
        let why = "This server has all the games that it can play just now. Try again later.";
        if self.strained.load(Ordering::Relaxed) {
            Err(Failure::new(ErrorCode::RateLimited, why))
        } else {
            Ok(())
        }
    }
}

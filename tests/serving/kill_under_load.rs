//! `kill -9` under load.

use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use protocol::{Action, Pos, ServerMessage};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;

use super::NO_LIMITS;
use crate::rig::prerequisites::number_from;
use crate::rig::server::Served;
use crate::rig::square_walk::{field, place_after, step_after};
use crate::rig::ws_client::{Player, Socket, hello};

const GAMES: usize = 4;
/// Acts that one walker has under way.
const WINDOW: u64 = 8;

struct Walker {
    name: &'static str,
    game: String,
    start: Pos,
    sent: u64,
    acknowledged: u64,
    /// Acts that a kill left unanswered, and how many of those had landed.
    in_doubt: u64,
    landed_untold: u64,
}

impl Walker {
    fn new(address: &str, name: &'static str, game: String) -> Self {
        let start = Player::join(address, name, &game).hero().pos();
        Self { name, game, start, sent: 0, acknowledged: 0, in_doubt: 0, landed_untold: 0 }
    }

    fn check(&mut self, player: &Player) {
        let (steps, who) = (player.hero().last_seq, (self.name, &self.game));
        assert!(steps >= self.acknowledged, "{who:?} is back at {steps} from {}", self.acknowledged);
        assert!(steps <= self.sent, "{who:?} is at {steps}, having sent {}", self.sent);
        assert_eq!(player.hero().pos(), place_after(self.start, steps), "{who:?} after {steps} steps");
        self.acknowledged = steps;
    }

    /// None if the kill came first.
    fn come_back(&mut self, address: &str) -> Option<Player> {
        let greeted = Socket::dial(address, &[]).ok()?.greet(hello(self.name, &self.game));
        let player = greeted.map_err(|failure| assert_eq!(failure, None)).ok()?;
        self.in_doubt += self.sent - self.acknowledged;
        self.landed_untold += player.seq.saturating_sub(self.acknowledged);
        self.check(&player);
        self.sent = player.seq;
        Some(player)
    }

    fn walk_until_killed(&mut self, address: &str, moving: Sender<()>) {
        let Some(mut player) = self.come_back(address) else { return };
        let resumed_at = self.acknowledged;
        loop {
            while player.seq < self.acknowledged + WINDOW {
                player.ask(Action::step(step_after(player.seq)));
            }
            self.sent = player.seq;
            match player.hear() {
                None => return,
                Some(bad @ (ServerMessage::Refused(_) | ServerMessage::Error(_))) => panic!("{bad:?}"),
                Some(_) => self.check(&player),
            }
            if self.acknowledged == resumed_at + 1 {
                moving.send(()).ok();
            }
        }
    }
}

#[test]
fn a_kill_under_load_loses_and_repeats_no_acknowledged_action() {
    let (kills, seed) = (number_from("KILLS", 5), number_from("KILL_SEED", 1));
    let mut rng = Pcg64::seed_from_u64(seed);
    let mut server = Served::start(Some(&field()), NO_LIMITS);
    let address = &server.address.clone();
    let party = |game| ["Ada", "Bo"].map(|name| Walker::new(address, name, format!("game {game}")));
    let mut walkers: Vec<_> = (0..GAMES).flat_map(party).collect();
    for _ in 0..kills {
        thread::scope(|scope| {
            let (moving, first_step) = mpsc::channel();
            for (walker, moving) in walkers.iter_mut().zip(std::iter::repeat(moving)) {
                scope.spawn(move || walker.walk_until_killed(address, moving));
            }
            let under_load = first_step.recv_timeout(Duration::from_secs(60));
            thread::sleep(Duration::from_micros(rng.next_u64() % 250_000));
            server.kill();
            under_load.unwrap();
        });
        server.restart();
    }
    assert!(walkers.iter_mut().all(|walker| walker.come_back(address).is_some()));
    let sum = |count: fn(&Walker) -> u64| walkers.iter().map(count).sum::<u64>();
    let (done, in_doubt, landed) = (sum(|w| w.acknowledged), sum(|w| w.in_doubt), sum(|w| w.landed_untold));
    println!(
        "{kills} kills, seed {seed}: {done} actions; {in_doubt} unanswered at a kill, of which {landed} had landed"
    );
}

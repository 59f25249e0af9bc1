use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use protocol::{Action, Pos, ServerMessage};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;

use super::*;

const GAMES: usize = 4;
const MAX_IN_FLIGHT: u64 = 8;

struct LoadPlayer {
    name: &'static str,
    game: String,
    start: Pos,
    sent: u64,
    acknowledged: u64,
    /// The number of acts that were sent but not answered when the server was killed.
    in_doubt: u64,
    stored_unanswered: u64,
}

impl LoadPlayer {
    fn new(address: &str, name: &'static str, game: String) -> Self {
        let start = Player::join(address, name, &game).hero().pos();
        Self { name, game, start, sent: 0, acknowledged: 0, in_doubt: 0, stored_unanswered: 0 }
    }

    fn check(&mut self, player: &Player) {
        let (steps, who) = (player.hero().last_seq, (self.name, &self.game));
        assert!(steps >= self.acknowledged, "{who:?} is back at {steps} from {}", self.acknowledged);
        assert!(steps <= self.sent, "{who:?} is at {steps}, having sent {}", self.sent);
        assert_eq!(player.hero().pos(), pos_after(self.start, steps), "{who:?} after {steps} steps");
        self.acknowledged = steps;
    }

    /// `None` if the server was killed before the join finished.
    fn rejoin(&mut self, address: &str) -> Option<Player> {
        let greeted = Socket::connect(address, &[]).ok()?.join(hello(self.name, &self.game));
        let player = greeted.map_err(|failure| assert_eq!(failure, None)).ok()?;
        self.in_doubt += self.sent - self.acknowledged;
        self.stored_unanswered += player.seq.saturating_sub(self.acknowledged);
        self.check(&player);
        self.sent = player.seq;
        Some(player)
    }

    fn walk_until_killed(&mut self, address: &str, moving: Sender<()>) {
        let Some(mut player) = self.rejoin(address) else { return };
        let resumed_at = self.acknowledged;
        loop {
            while player.seq < self.acknowledged + MAX_IN_FLIGHT {
                player.send_act(Action::step(dir_after(player.seq)));
            }
            self.sent = player.seq;
            match player.recv() {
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
    let (kills, seed) = (env_number("KILLS", 5), env_number("KILL_SEED", 1));
    let mut rng = Pcg64::seed_from_u64(seed);
    let mut server = Server::start(Some(&open_field()), NO_LIMITS);
    let address = &server.address.clone();
    let party = |game| ["Ada", "Bo"].map(|name| LoadPlayer::new(address, name, format!("game {game}")));
    let mut players: Vec<_> = (0..GAMES).flat_map(party).collect();
    for _ in 0..kills {
        thread::scope(|scope| {
            let (moving, first_step) = mpsc::channel();
            for (player, moving) in players.iter_mut().zip(std::iter::repeat(moving)) {
                scope.spawn(move || player.walk_until_killed(address, moving));
            }
            let under_load = first_step.recv_timeout(Duration::from_secs(60));
            thread::sleep(Duration::from_micros(rng.next_u64() % 250_000));
            server.kill();
            under_load.unwrap();
        });
        server.restart();
    }
    assert!(players.iter_mut().all(|player| player.rejoin(address).is_some()));
    let sum = |count: fn(&LoadPlayer) -> u64| players.iter().map(count).sum::<u64>();
    let (done, in_doubt, stored) =
        (sum(|w| w.acknowledged), sum(|w| w.in_doubt), sum(|w| w.stored_unanswered));
    println!(
        "{kills} kills, seed {seed}: {done} actions; {in_doubt} unanswered at a kill, of which {stored} were stored"
    );
}

//! Bots play through HAProxy while nodes and the database fail. The environment variables `FAULTS` and
//! `BOTS` set how many faults and bots there are.

use std::collections::BTreeMap;
use std::time::Instant;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;
use rustix::process::Signal;
use tokio::runtime::Runtime;
use tokio::sync::watch;

use super::checking_bot::{Progress, run_bot};
use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Kill,
    Freeze,
    Partition,
    DatabaseCrash,
    Drain,
}

struct Bots(Vec<watch::Receiver<Progress>>);

impl Bots {
    /// Waits until each bot gets an acknowledgement for a step sent after `since`. Returns the time elapsed.
    #[track_caller]
    fn wait_for_progress(&self, since: Instant) -> Duration {
        poll_until("every bot plays on", || {
            assert!(self.0.iter().all(|bot| bot.has_changed().is_ok()), "a bot's check failed");
            self.0.iter().all(|bot| bot.borrow().sent_at > Some(since))
        });
        since.elapsed()
    }
}

#[test]
fn no_fault_of_a_node_or_the_database_loses_or_repeats_an_acknowledged_action() {
    let Some(postgres) = HaProxy::is_installed().then(Postgres::start).flatten() else { return };
    let mut nodes = [(); 3].map(|()| Node::start(&postgres));
    let (balancer, runtime) =
        (HaProxy::with_example_config(nodes.each_ref().map(Node::address)), Runtime::new().unwrap());
    let start_bot = |nth| {
        let (progress, watched) = watch::channel(Progress::default());
        runtime.spawn(run_bot(balancer.address.clone(), nth, progress));
        watched
    };
    let bots = Bots((0..env_number("BOTS", 12)).map(start_bot).collect());
    let (mut rng, mut waits) = (Pcg64::seed_from_u64(1), BTreeMap::<_, Vec<_>>::new());

    let cycle = [Fault::Kill, Fault::Freeze, Fault::Partition, Fault::DatabaseCrash].into_iter().cycle();
    let faults = cycle.take(env_number("FAULTS", 4) as usize).chain([Fault::Drain; 3]);
    for (nth, fault) in faults.enumerate() {
        bots.wait_for_progress(Instant::now());
        thread::sleep(Duration::from_micros(rng.next_u64() % 400_000));
        let (node, started) = (&mut nodes[nth % 3], Instant::now());
        match fault {
            Fault::Kill => node.server.kill(),
            Fault::Freeze => node.server.signal(Signal::STOP),
            Fault::Partition => node.database_proxy.set(ProxyMode::Blackhole),
            Fault::DatabaseCrash => {
                ["stop", "start"].iter().for_each(|subcommand| drop(postgres.control(subcommand)))
            }
            Fault::Drain => assert!(node.server.stop_with(Signal::TERM).success()),
        }
        // Records how long the bots stalled. They must resume before a failed node is brought back.
        waits.entry(fault).or_default().push(started.elapsed() + bots.wait_for_progress(Instant::now()));
        match fault {
            Fault::Kill | Fault::Drain => node.server.restart(),
            Fault::Freeze => node.server.signal(Signal::CONT),
            Fault::Partition => node.database_proxy.set(ProxyMode::Open),
            Fault::DatabaseCrash => {}
        }
        nodes.iter().for_each(Node::wait_until_ready);
        poll_until("the balancer uses all three", || balancer.nodes_up() == 3);
    }
    bots.wait_for_progress(Instant::now());
    println!("{} bots took {} steps", bots.0.len(), bots.0.iter().map(|bot| bot.borrow().steps).sum::<u64>());
    for (fault, mut waits) in waits {
        waits.sort();
        let (count, median, longest) = (waits.len(), waits[waits.len() / 2], waits[waits.len() - 1]);
        println!(
            "{fault:?}, {count} times: every bot played on within {median:.1?} (median), {longest:.1?} at worst"
        );
    }
}

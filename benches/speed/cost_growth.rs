//! How cost grows with ten times the load, and whether one heavy game slows the others.

use std::time::{Duration, Instant};

use engine::toml_file::TomlFile;
use engine::{Game, Input, Scenario, Setup, ViewCache};
use futures_util::{SinkExt, StreamExt};
use protocol::{Action, Hello};
use tokio::task::{JoinSet, spawn_local};
use tokio::time::{interval, sleep};
use tokio_tungstenite::tungstenite::Message;

use crate::action_cost::SCRIPT_LEN;
use crate::load_generator::{Load, idle, join};
use crate::prepared_actions::{CONTENT, Script, frame};
use crate::server_process::Server;
use crate::{median, row};

pub(crate) async fn run() {
    row("CPU of 250 games, beside 25", games(250).await, games(25).await, "ms/s");
    row("CPU with 200 spectators, beside 20", spectators(200).await, spectators(20).await, "ms/s");
    row("a round of 200 hunting monsters, beside 20", round_us(200), round_us(20), "us");
    let (short, long) = (time_long_run(2_100).await, time_long_run(20_100).await);
    row("CPU per action after 20,100, beside 2,100", long.0, short.0, "us");
    row("loading after 20,100 actions, beside 2,100", long.1, short.1, "ms");
    latency_beside_heavy_games().await;
}

async fn games(count: usize) -> f64 {
    let server = Server::hall();
    let sample =
        Load::start(&server, 4 * count, &[Script::walking(SCRIPT_LEN)]).await.sample(&server, 4).await;
    sample.cpu_us * sample.actions_per_second / 1000.0
}

async fn spectators(count: usize) -> f64 {
    let (server, mut watchers) = (Server::hall(), JoinSet::new());
    let load = Load::start(&server, 4, &[Script::walking(SCRIPT_LEN)]).await;
    for _ in 0..count {
        let mut hello = Hello::new("someone", "game 0");
        hello.spectate = true;
        watchers.spawn_local(idle(join(&server.address, hello).await.unwrap()));
    }
    let sample = load.sample(&server, 4).await;
    sample.cpu_us * sample.actions_per_second / 1000.0
}

/// A scenario in which one hero stands among `orcs` orcs, while four others are safe in corridors.
fn horde_scenario(orcs: usize, awake: bool) -> String {
    let mut cells: Vec<(i32, i32)> = (-10..=10).flat_map(|y| (-10..=10).map(move |x| (x, y))).collect();
    cells.sort_by_key(|(x, y)| x * x + y * y);
    let glyph = |cell| match cells.iter().position(|&it| it == cell) {
        Some(0) => '5',
        Some(nth) if nth <= orcs => 'o',
        _ => '.',
    };
    let row = |y: i32| {
        let lane = if (1..=4).contains(&y) { format!("{y}.....") } else { "######".into() };
        format!("#{lane}#{}#\n", (-10..=10).map(|x| glyph((x, y))).collect::<String>())
    };
    let map: String = (-10..=10).map(row).collect();
    format!("map = \"\"\"\n{map}\"\"\"\nhero_hp = 100000\nlegend.o = {{ monster = 'orc', awake = {awake} }}")
}

fn round_us(orcs: usize) -> f64 {
    let scenario = Scenario::parse(&TomlFile::new("horde", &horde_scenario(orcs, true)), &CONTENT).unwrap();
    let mut game = Game::new(CONTENT.clone(), &Setup { scenario: Some(scenario.into()), ..Setup::default() });
    (0..5).for_each(|seat| drop(game.step(&Input::Join { name: seat.to_string().into(), class: None })));
    let (mut cache, hero) = (ViewCache::new(&game), game.view().heroes().last().unwrap().id);
    median((1..=51).map(|seq| {
        let start = Instant::now();
        game.step(&Input::Act(game.request(hero, seq, None, Action::Wait))).unwrap();
        cache.update(&game);
        start.elapsed().as_secs_f64() * 1e6
    }))
}

/// Returns CPU per action over a run's last 2,000 actions, and the time to load the run after a crash.
async fn time_long_run(actions: usize) -> (f64, f64) {
    let mut server = Server::hall();
    let mut party = Load::default().add_party(&server, &Script::walking(actions)).await.unwrap();
    party.play_fast(actions - 2000).await;
    let before = server.cpu_us();
    party.play_fast(2000).await;
    let (cpu, mut loads) = ((server.cpu_us() - before) / 2000.0, Vec::new());
    for _ in 0..5 {
        server.crash_and_restart();
        let (start, mut hello) = (Instant::now(), Hello::new("someone", "game 0"));
        hello.spectate = true;
        let _watching = join(&server.address, hello).await.unwrap();
        loads.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    (cpu, median(loads))
}

/// Measures the latency of ordinary games while other games generate floors or fight many monsters.
async fn latency_beside_heavy_games() {
    let server = Server::real(None, &[]);
    let load = Load::start(&server, 200, &Script::dungeon(12, SCRIPT_LEN)).await;
    let (quiet, address) = (load.sample(&server, 4).await, server.address.clone());
    let creator = spawn_local(async move {
        for nth in 0.. {
            let mut hello = Hello::new("founder", format!("new {nth}"));
            hello.start_depth = Some(1 + nth % 12);
            join(&address, hello).await;
            sleep(Duration::from_millis(100)).await;
        }
    });
    row("p99 while ten floors a second are made", load.sample(&server, 4).await.p99_ms, quiet.p99_ms, "ms");
    creator.abort();
    drop((load, server));

    let server = Server::real(Some(&horde_scenario(300, false)), &[]);
    let load = Load::start(&server, 200, &[Script::walking(SCRIPT_LEN)]).await;
    let (quiet, mut heavy) = (load.sample(&server, 4).await, JoinSet::new());
    for seat in 0..4 {
        heavy.spawn_local(idle(join(&server.address, Hello::new(seat.to_string(), "heavy")).await.unwrap()));
    }
    let (mut sink, stream) = join(&server.address, Hello::new("4", "heavy")).await.unwrap().split();
    heavy.spawn_local(stream.for_each(async |_| {}));
    heavy.spawn_local(async move {
        let mut tick = interval(Duration::from_millis(10));
        for nth in 0.. {
            tick.tick().await;
            sink.send(Message::text(frame(nth, Action::Wait))).await.unwrap();
        }
    });
    sleep(Duration::from_secs(1)).await;
    let busy = load.sample(&server, 4).await;
    row("p99 beside 300 orcs' 100 rounds a second", busy.p99_ms, quiet.p99_ms, "ms");
}

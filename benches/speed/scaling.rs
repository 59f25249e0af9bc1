//! What ten times as much of each thing costs in all, and whether one game can hold up the others.

use std::time::{Duration, Instant};

use engine::toml_file::TomlFile;
use engine::{Game, Input, Scenario, Setup, ViewDiffer};
use futures_util::{SinkExt, StreamExt};
use protocol::{Action, Hello};
use tokio::task::{JoinSet, spawn_local};
use tokio::time::{interval, sleep};
use tokio_tungstenite::tungstenite::Message;

use crate::action_cost::LENGTH;
use crate::load::{Crowd, idle, join};
use crate::script::{CONTENT, Script, frame};
use crate::server_process::{HALL, Subject};
use crate::{median, row};

pub(crate) async fn run() {
    row("CPU of 250 games, beside 25", games(250).await, games(25).await, "ms/s");
    row("CPU with 200 spectators, beside 20", spectators(200).await, spectators(20).await, "ms/s");
    row("a round of 200 hunting monsters, beside 20", round_us(200), round_us(20), "us");
    let (short, long) = (after(2_100).await, after(20_100).await);
    row("CPU per action after 20,100, beside 2,100", long.0, short.0, "us");
    row("loading after 20,100 actions, beside 2,100", long.1, short.1, "ms");
    neighbours().await;
}

async fn games(count: usize) -> f64 {
    let subject = Subject::game(Some(HALL), &[]);
    let sample = Crowd::of(&subject, 4 * count, &[Script::pacing(LENGTH)]).await.sample(&subject, 4).await;
    sample.cpu_us * sample.actions_per_second / 1000.0
}

async fn spectators(count: usize) -> f64 {
    let (subject, mut gallery) = (Subject::game(Some(HALL), &[]), JoinSet::new());
    let crowd = Crowd::of(&subject, 4, &[Script::pacing(LENGTH)]).await;
    for _ in 0..count {
        let mut hello = Hello::new("someone", "game 0");
        hello.spectate = true;
        gallery.spawn_local(idle(join(&subject.address, hello).await.unwrap()));
    }
    let sample = crowd.sample(&subject, 4).await;
    sample.cpu_us * sample.actions_per_second / 1000.0
}

/// A hall for four heroes, and one where a fifth stands among so many orcs.
fn horde(orcs: usize, awake: bool) -> String {
    let mut cells: Vec<(i32, i32)> = (-10..=10).flat_map(|y| (-10..=10).map(move |x| (x, y))).collect();
    cells.sort_by_key(|(x, y)| x * x + y * y);
    let sign = |cell| match cells.iter().position(|&it| it == cell) {
        Some(0) => '5',
        Some(nth) if nth <= orcs => 'o',
        _ => '.',
    };
    let row = |y: i32| {
        let lane = if (1..=4).contains(&y) { format!("{y}.....") } else { "######".into() };
        format!("#{lane}#{}#\n", (-10..=10).map(|x| sign((x, y))).collect::<String>())
    };
    let map: String = (-10..=10).map(row).collect();
    format!("map = \"\"\"\n{map}\"\"\"\nhero_hp = 100000\nlegend.o = {{ monster = 'orc', awake = {awake} }}")
}

fn round_us(orcs: usize) -> f64 {
    let scenario = Scenario::parse(&TomlFile::new("horde", &horde(orcs, true)), &CONTENT).unwrap();
    let mut game = Game::new(CONTENT.clone(), &Setup { scenario: Some(scenario.into()), ..Setup::default() });
    (0..5).for_each(|seat| drop(game.step(&Input::Join { name: seat.to_string().into(), class: None })));
    let (mut differ, hero) = (ViewDiffer::new(&game), game.view().heroes().last().unwrap().id);
    median((1..=51).map(|seq| {
        let start = Instant::now();
        game.step(&Input::Act(game.order(hero, seq, None, Action::Wait))).unwrap();
        differ.next_diff(&game);
        start.elapsed().as_secs_f64() * 1e6
    }))
}

/// The CPU of a run's last 2,000 actions, and the time to load it after a crash.
async fn after(actions: usize) -> (f64, f64) {
    let mut subject = Subject::game(Some(HALL), &[]);
    let mut party = Crowd::default().gather(&subject, &Script::pacing(actions)).await.unwrap();
    party.rush(actions - 2000).await;
    let before = subject.cpu_us();
    party.rush(2000).await;
    let (cpu, mut loads) = ((subject.cpu_us() - before) / 2000.0, Vec::new());
    for _ in 0..5 {
        subject.crash_and_restart();
        let (start, mut hello) = (Instant::now(), Hello::new("someone", "game 0"));
        hello.spectate = true;
        let _watching = join(&subject.address, hello).await.unwrap();
        loads.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    (cpu, median(loads))
}

/// Each sample has its own share of folds: five a second.
async fn neighbours() {
    let subject = Subject::game(None, &[]);
    let crowd = Crowd::of(&subject, 200, &Script::dungeon(12, LENGTH)).await;
    let (quiet, address) = (crowd.sample(&subject, 4).await, subject.address.clone());
    let founder = spawn_local(async move {
        for nth in 0.. {
            let mut hello = Hello::new("founder", format!("new {nth}"));
            hello.start_depth = Some(1 + nth % 12);
            join(&address, hello).await;
            sleep(Duration::from_millis(100)).await;
        }
    });
    row("p99 while ten floors a second are made", crowd.sample(&subject, 4).await.p99_ms, quiet.p99_ms, "ms");
    founder.abort();
    drop((crowd, subject));

    let subject = Subject::game(Some(&horde(300, false)), &[]);
    let crowd = Crowd::of(&subject, 200, &[Script::pacing(LENGTH)]).await;
    let (quiet, mut heavy) = (crowd.sample(&subject, 4).await, JoinSet::new());
    for seat in 0..4 {
        heavy.spawn_local(idle(join(&subject.address, Hello::new(seat.to_string(), "heavy")).await.unwrap()));
    }
    let (mut mouth, ear) = join(&subject.address, Hello::new("4", "heavy")).await.unwrap().split();
    heavy.spawn_local(ear.for_each(async |_| {}));
    heavy.spawn_local(async move {
        let mut beat = interval(Duration::from_millis(10));
        for nth in 0.. {
            beat.tick().await;
            mouth.send(Message::text(frame(nth, Action::Wait))).await.unwrap();
        }
    });
    sleep(Duration::from_secs(1)).await;
    row(
        "p99 beside 300 orcs' 100 rounds a second",
        crowd.sample(&subject, 4).await.p99_ms,
        quiet.p99_ms,
        "ms",
    );
}

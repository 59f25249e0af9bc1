use std::sync::{Arc, LazyLock};
use std::time::Instant;
use std::{env, fs, path::Path};

use engine::toml_file::TomlFile;
use engine::{Content, Game, Input, Scenario, Setup};
use protocol::{ClientMessage, Event, Hello, Id, View};
use server::GameSettings;
use server::host::{ConnectionId, Host, JoinRequest, Outgoing};
use server::store::{MemoryStore, RunId, SavedRun, Store};

pub static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(Content::built_in);

pub const SCENARIO: &str = r#"name = "The Cellar"
hero_hp = 6
embers = 1
map = """
#########
#1!o..T.#
#2>.##+##
#3'.#o!.#
#########
"""

[legend]
o = { monster = "orc", awake = true, hp = 4 }
T = { monster = "troll" }
"!" = { item = "healing" }
"'" = { tile = "open_door" }
"#;

/// One of each message and action that a client can send after its `hello`.
pub const SCRIPT: &[&str] = &[
    r#"{"type":"act","seq":1,"action":{"kind":"move","dir":"e","from":[1,1]}}"#,
    r#"{"type":"act","seq":2,"action":{"kind":"move","dir":"e"}}"#,
    r#"{"type":"act","seq":3,"action":{"kind":"drop","item":1}}"#,
    r#"{"type":"act","seq":4,"action":{"kind":"wait"}}"#,
    r#"{"type":"act","seq":5,"action":{"kind":"pick_up","item":1}}"#,
    r#"{"type":"act","seq":6,"seen":99,"action":{"kind":"move","dir":"ne","target":3}}"#,
    r#"{"type":"act","seq":7,"action":{"kind":"give","item":1,"to":7}}"#,
    r#"{"type":"act","seq":8,"action":{"kind":"use","item":1}}"#,
    r#"{"type":"act","seq":9,"action":{"kind":"lift","target":7}}"#,
    r#"{"type":"cancel"}"#,
    r#"{"type":"chat","text":"behind you"}"#,
    r#"{"type":"sync"}"#,
    r#"{"type":"leave"}"#,
    r#"{"type":"alive"}"#,
    r#"{"type":"resume"}"#,
    r#"{"type":"regroup"}"#,
    r#"{"type":"lock","locked":true}"#,
    r#"{"type":"pause"}"#,
    r#"{"type":"unpause"}"#,
    r#"{"type":"vouch","hero":7,"yes":true}"#,
    r#"{"type":"remove","hero":7}"#,
    r#"{"type":"act","seq":10,"action":{"kind":"stay"}}"#,
    r#"{"type":"act","seq":11,"action":{"kind":"give_up"}}"#,
    r#"{"type":"act","seq":12,"action":{"kind":"descend"}}"#,
];

/// Writes the seed corpus to the folder that `fuzz/run` names. libFuzzer reads it just afterwards.
pub fn write_seeds(seeds: Vec<Vec<u8>>) {
    let Some(folder) = env::var_os("FUZZ_SEEDS") else { return };
    for (nth, seed) in seeds.iter().enumerate() {
        fs::write(Path::new(&folder).join(format!("seed-{nth}")), seed).expect("the corpus is writable");
    }
}

pub fn cellar() -> Arc<Scenario> {
    Arc::new(Scenario::parse(&TomlFile::new("cellar.toml", SCENARIO), &CONTENT).expect("it is valid"))
}

/// A game, with a client's view that is checked against the game after each step.
#[derive(Clone)]
pub struct CheckedGame {
    pub game: Game,
    pub heroes: Vec<Id>,
    view: View,
}

impl CheckedGame {
    pub fn new(scenario: Arc<Scenario>, heroes: usize) -> Self {
        let mut setup = Setup::default();
        setup.scenario = Some(scenario);
        let game = Game::new(CONTENT.clone(), &setup);
        let mut checked = Self { view: game.view(), game, heroes: Vec::new() };
        (0..heroes).for_each(|_| checked.join("Ada"));
        checked
    }

    pub fn join(&mut self, name: &str) {
        self.step(&Input::Join { name: name.into(), class: None });
    }

    pub fn step(&mut self, input: &Input) {
        let Ok(events) = self.game.step(input) else { return };
        for event in events {
            if let Event::Joined { hero } = event {
                self.heroes.push(hero);
            }
        }
        let next = self.game.view();
        self.view.apply(&next.diff_since(&self.view)).expect("a game's own diff fits");
        assert!(self.view == next, "the diffs do not add up to the view");
    }
}

/// What a real `Host` sent and stored while two players took turns to send the messages in `SCRIPT`.
pub struct Recording {
    pub frames: Vec<String>,
    /// The stored run in mid-play, when its latest inputs are still in the journal.
    pub saved: SavedRun,
    pub stopped: SavedRun,
    pub replay: Vec<Vec<u8>>,
}

pub fn record(scenario: Option<Arc<Scenario>>) -> Recording {
    let (now, run) = (Instant::now(), RunId("run".into()));
    let mut settings = GameSettings::new(CONTENT.clone());
    settings.scenario = scenario;
    let mut host = Host::new("crypt".into(), Arc::new(settings), now);
    let (mut store, mut frames) = (MemoryStore::default(), Vec::new());

    for (conn, name) in (0..).map(ConnectionId).zip(["Ada", "Bo"]) {
        let (hello, token) = (Hello::new(name, "crypt"), name.repeat(11));
        host.join(JoinRequest::new(conn, hello, token, run.clone(), "1".into(), Default::default()), now);
        frames.extend(drain(&mut host, &mut store, now));
    }
    for (nth, frame) in (0..).zip(SCRIPT) {
        let message = ClientMessage::parse(frame).map_err(|error| error.to_string());
        host.handle_message(ConnectionId(nth % 2), message, now);
        frames.extend(drain(&mut host, &mut store, now));
    }
    let saved = store.saved(&run).expect("the run was made");
    host.stop(now);
    frames.extend(drain(&mut host, &mut store, now));
    let stopped = store.saved(&run).expect("the run was made");
    Recording { frames, saved, stopped, replay: store.replay(&run).expect("memory does not fail") }
}

/// Runs the host's store requests until it is idle. Returns the frames sent to the first player.
fn drain(host: &mut Host, store: &mut MemoryStore, now: Instant) -> Vec<String> {
    while let Some(request) = host.poll_store_request() {
        request.execute(store).into_iter().for_each(|reply| host.handle_store_reply(reply, now));
    }
    let frames = std::iter::from_fn(|| host.poll_outgoing()).filter_map(|sent| match sent {
        (ConnectionId(0), Outgoing::Frame(frame)) => Some(frame.to_string()),
        _ => None,
    });
    frames.collect()
}

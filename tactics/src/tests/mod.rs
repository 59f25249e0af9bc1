//! Each test writes a small map, plays it in the real engine, and checks what happened.

mod auto_move;
mod bosses;
mod bot_alone;
mod bot_roles;
mod bot_with_friends;
mod combinations;
mod companion_bots;
mod distances;
mod forecast;
mod known_map;
mod lesson;
mod puzzles;
mod relics_and_curses;
mod routes_and_events;

use std::sync::{Arc, LazyLock};

use engine::toml_file::TomlFile;
use engine::{Content, Game, Input, Scenario, Setup, ViewCache};
use protocol::{Action, Dir, Event, Hero, Id, Status, View};

use crate::{Bot, PlayStyle};

static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| {
    Content::with_pack(&[TomlFile::new("content.toml", include_str!("content.toml"))]).unwrap()
});

/// Test map symbols. Capital letters are awake monsters. The tile `x` downs a hero, and `t` deals 60 damage.
const LEGEND: &str = r#"
B = { monster = "brute", awake = true }
S = { monster = "stamper", awake = true }
W = { monster = "weakling", awake = true }
s = { monster = "statue" }
w = { monster = "weakling" }
x = { item = "bane" }
t = { item = "thorn" }
"!" = { item = "healing" }
"/" = { item = "great_blade" }
"-" = { item = "twig" }
"^" = { tile = "net_trap" }
"=" = { tile = "flight_railing" }
L = { tile = "molten_slag" }
":" = { tile = "chasm" }
U = { monster = "bronze_verger", awake = true }
i = { tile = "black_ice" }
G = { monster = "harbour_gunner", awake = true }
V = { monster = "strangler_vine", awake = true, hp = 900 }
H = { monster = "goblin_hexer", awake = true, hp = 900 }
D = { monster = "orc_doorward", awake = true, hp = 900 }
E = { event = "leech_jar" }
F = { event = "hungry_forge" }
"&" = { item = "lucky_stone" }
"?" = { item = "mapping_scroll" }
"*" = { item = "toll_weight" }
P = { monster = "old_porter" }
M = { monster = "mother_of_mould", awake = true }
b = { curse = "bargain" }
c = { curse = "swindle" }
"%" = { tile = "secret_cracked_wall" }
"#;

const MAX_ROUNDS: u32 = 300;

struct TestGame {
    engine: Game,
    view_cache: ViewCache,
    bots: Vec<(Id, Bot)>,
    actions: Vec<(Id, Action)>,
    events: Vec<Event>,
}

impl TestGame {
    /// Starts a game on `map`, with a hero of each class on the cells `1`, `2`, etc. No hero has a bot yet.
    fn from_map<const HEROES: usize>(classes: [&str; HEROES], map: &str) -> (Self, [Id; HEROES]) {
        Self::with_embers(2, classes, map)
    }

    fn with_embers<const HEROES: usize>(
        embers: u32,
        classes: [&str; HEROES],
        map: &str,
    ) -> (Self, [Id; HEROES]) {
        let map = map.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n");
        let file = format!("hero_hp = 100\nembers = {embers}\nmap = '''\n{map}'''\n[legend]{LEGEND}");
        let scenario = Scenario::parse(&TomlFile::new("test", &file), &CONTENT).unwrap();
        let setup = Setup { scenario: Some(Arc::new(scenario)), ..Setup::default() };
        Self::start(Game::new(CONTENT.clone(), &setup), classes)
    }

    fn start<const HEROES: usize>(mut game: Game, classes: [&str; HEROES]) -> (Self, [Id; HEROES]) {
        let heroes = std::array::from_fn(|nth| {
            let join = Input::Join { name: format!("hero {nth}").into(), class: Some(classes[nth].into()) };
            game.step(&join).unwrap();
            game.view().heroes().last().unwrap().id
        });
        let view_cache = ViewCache::new(&game);
        (Self { engine: game, view_cache, bots: Vec::new(), actions: Vec::new(), events: Vec::new() }, heroes)
    }

    fn add_bot(&mut self, hero: Id, style: PlayStyle) -> &mut Self {
        self.bots.push((hero, Bot::new(hero, style)));
        self
    }

    fn view(&self) -> &View {
        self.view_cache.view()
    }

    fn hero(&self, hero: Id) -> &Hero {
        self.view().hero(hero).unwrap()
    }

    /// Returns whether the engine accepted the action.
    fn try_act(&mut self, hero: Id, action: Action) -> bool {
        let order = self.engine.request(hero, self.hero(hero).last_seq + 1, None, action);
        let Ok(events) = self.engine.step(&Input::Act(order)) else { return false };
        self.events.extend(events);
        self.view_cache.update(&self.engine);
        true
    }

    #[track_caller]
    fn walk(&mut self, hero: Id, dir: Dir) {
        assert!(self.try_act(hero, Action::Move { dir, from: None, target: None }));
    }

    /// Lets each bot act once. Asserts that no bot keeps a friend waiting, or takes a turn before its hero
    /// is ready.
    fn play_round(&mut self) {
        for nth in 0..self.bots.len() {
            let (id, bot) = &mut self.bots[nth];
            let (id, view) = (*id, self.view_cache.view());
            let (me, choice) = (view.hero(id).unwrap(), bot.choose(view));
            let Some(action) = choice else {
                let awaited = view.status == Status::Playing && me.ready && me.fight.is_some();
                assert!(!awaited, "{} keeps a friend waiting", me.name);
                continue;
            };
            assert!(me.ready || !action.takes_time(), "{action:?} would be held");
            if self.try_act(id, action.clone()) {
                self.actions.push((id, action));
            } else {
                self.bots[nth].1.handle_refusal();
            }
        }
    }

    fn play(&mut self, rounds: u32) {
        (0..rounds).for_each(|_| self.play_round());
    }

    #[track_caller]
    fn play_until(&mut self, done: impl Fn(&Self) -> bool) {
        for _ in 0..MAX_ROUNDS {
            if done(self) {
                return;
            }
            self.play_round();
        }
        panic!("it never came to that: {:?}", self.actions);
    }

    fn is_won(&self) -> bool {
        self.view().status == Status::Victory
    }

    fn is_cleared(&self) -> bool {
        self.view().monsters().next().is_none()
    }

    fn did(&self, wanted: impl Fn(&Action) -> bool) -> bool {
        self.actions.iter().any(|(_, action)| wanted(action))
    }

    fn count(&self, wanted: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| wanted(event)).count()
    }

    fn carries(&self, hero: Id, look: &str) -> bool {
        self.view().pack(hero).any(|item| item.look == look.into())
    }
}

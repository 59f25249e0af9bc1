//! The engine's tests. Most draw a small map, play some actions on a [`TestGame`], and check the result.

mod bands;
mod behaviours;
mod bosses;
mod cheat_prevention;
mod classes;
mod combat;
mod content;
mod damaged_saves;
mod decks;
mod events_and_secrets;
mod fair_start;
mod fire_and_terrain;
mod flight_home;
mod generated_floors;
mod invariants;
mod items;
mod ladder;
mod lesson;
mod lifts_stairs_and_joining;
mod mapgen_snapshots;
mod monster_ai;
mod moods;
mod no_trick_pays;
mod party_size_scaling;
mod pre_run_hearth;
mod puzzles;
mod random_game_generator;
mod routes;
mod scenario_parsing;
mod shared_turns;
mod shops;
mod traps_and_props;

use std::sync::{Arc, LazyLock};

use protocol::{Action, Dir, Event, Hero, Id, Kind, Monster, Pos, View};

use crate::mapgen::decks::{Hand, deal};
use crate::rules::{
    effects, health, identification, levelling, marked_attacks, sight, spawning, statuses, teams, time,
};
use crate::toml_file::TomlFile;
use crate::world::{Floor, Location, RouteChoices, Spawn, Turn};
use crate::{Content, Game, Input, Refusal, Scenario, Setup, mapgen};

static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(Content::built_in);

/// Symbols for every test map. `O` is an awake orc that outlasts any test, `W` an awake orc that dies in one
/// hit, and `o` a sleeping orc.
const LEGEND: &str = r#"
O = { monster = "orc", awake = true, hp = 9000 }
W = { monster = "orc", awake = true, hp = 1 }
o = { monster = "orc", hp = 9000 }
"!" = { item = "healing" }
"#;

/// Builds a scenario from `map` and the TOML in `settings`, whose `legend` extends or overrides [`LEGEND`].
fn scenario(map: &str, settings: &str) -> Arc<Scenario> {
    let rows: Vec<&str> = map.trim().lines().map(str::trim).collect();
    let mut file: toml::Table = settings.parse().unwrap();
    let mut legend: toml::Table = LEGEND.parse().unwrap();
    legend.extend(file.get("legend").and_then(toml::Value::as_table).cloned().unwrap_or_default());
    file.extend([("legend".into(), legend.into()), ("map".into(), rows.join("\n").into())]);
    Arc::new(Scenario::parse(&TomlFile::new("test", &file.to_string()), &CONTENT).unwrap())
}

/// What a stage is dealt in a full run that goes through the stage's region. `stage` is an id, which a colon
/// and the index of a drawing may follow. The first drawing is the default.
fn hand<'a>(content: &'a Content, seed: &str, stage: &str) -> Hand<'a> {
    let (id, drawing) = stage.split_once(':').map_or((stage, 0), |(id, nth)| (id, nth.parse().unwrap()));
    let (id, mut choices) = (Kind::from(id), RouteChoices::default());
    for (fork_id, fork) in &content.forks {
        let region = fork.regions.iter().find(|region| Some(region.id()) == content.region_of(&id));
        choices.ways.extend(region.map(|region| (fork_id.clone(), region.id().clone())));
    }
    Hand { drawing, ..deal(content, seed, &choices, &id).unwrap() }
}

/// See [`hand`] for `stage`.
fn floor_of(stage: &str, seed: &str) -> Floor {
    mapgen::make_floor_from(&CONTENT, seed, &hand(&CONTENT, seed, stage)).unwrap()
}

/// Each drawing of each stage, named as [`hand`] takes it.
fn drawings_of(stages: &[&str]) -> Vec<String> {
    let drawings = |id: &str| CONTENT.stages[id].drawings().count().max(1);
    stages.iter().flat_map(|id| (0..drawings(id)).map(move |nth| format!("{id}:{nth}"))).collect()
}

fn load_pack(pack: &str) -> Result<Arc<Content>, Vec<String>> {
    let to_strings = |errors: Vec<_>| errors.iter().map(ToString::to_string).collect();
    Content::with_pack(&[TomlFile::new("pack.toml", pack)]).map_err(to_strings)
}

struct TestGame {
    game: Game,
    /// All events since the heroes joined.
    events: Vec<Event>,
}

impl TestGame {
    /// Starts a game on `map`. The first hero stands on the cell `1`, the second on `2`, and so on.
    fn new<const HEROES: usize>(map: &str) -> (Self, [Id; HEROES]) {
        Self::with_settings(map, "hero_hp = 900")
    }

    fn with_settings<const HEROES: usize>(map: &str, settings: &str) -> (Self, [Id; HEROES]) {
        Self::start(&Setup { scenario: Some(scenario(map, settings)), ..Setup::default() })
    }

    fn start<const HEROES: usize>(setup: &Setup) -> (Self, [Id; HEROES]) {
        Self::start_with_content(CONTENT.clone(), setup)
    }

    fn with_pack<const HEROES: usize>(pack: &str, scenario: &str) -> (Self, [Id; HEROES]) {
        let content = load_pack(pack).unwrap();
        let scenario = Arc::new(Scenario::parse(&TomlFile::new("test", scenario), &content).unwrap());
        Self::start_with_content(content, &Setup { scenario: Some(scenario), ..Setup::default() })
    }

    fn start_with_content<const HEROES: usize>(content: Arc<Content>, setup: &Setup) -> (Self, [Id; HEROES]) {
        let mut play = Self { game: Game::new(content, setup), events: Vec::new() };
        let heroes = std::array::from_fn(|_| play.join().unwrap());
        play.events.clear();
        (play, heroes)
    }

    fn with_classes<const HEROES: usize>(
        classes: [&str; HEROES],
        map: &str,
        settings: &str,
        seed: u32,
    ) -> (Self, [Id; HEROES]) {
        let setup =
            Setup { scenario: Some(scenario(map, settings)), seed: seed.to_string(), ..Setup::default() };
        let (mut play, heroes) = Self::start(&setup);
        for (hero, class) in heroes.into_iter().zip(classes) {
            play.act(hero, Action::Become { class: class.into() });
        }
        (play, heroes)
    }

    fn give_item(&mut self, hero: Id, kind: &str) -> Id {
        assert!(CONTENT.items.contains_key(kind), "there is no item {kind}");
        let item = spawning::spawn(&mut self.game, &Spawn::new(kind.into(), Pos::default()));
        self.game.world.locations.set(item, Location::Pack(hero));
        sight::spot(&mut self.game, item);
        item
    }

    fn join(&mut self) -> Result<Id, Refusal> {
        self.input(Input::Join { name: format!("hero {}", self.game.party.joined).into(), class: None })?;
        Ok(self.view().heroes().last().unwrap().id)
    }

    fn input(&mut self, input: Input) -> Result<(), Refusal> {
        self.events.extend(self.game.step(&input)?);
        Ok(())
    }

    fn request(&self, hero: Id, action: Action) -> Input {
        Input::Act(self.game.request(hero, self.hero(hero).last_seq + 1, None, action))
    }

    fn try_act(&mut self, hero: Id, action: Action) -> Result<(), Refusal> {
        self.input(self.request(hero, action))
    }

    #[track_caller]
    fn act(&mut self, hero: Id, action: Action) {
        self.try_act(hero, action).unwrap();
    }

    #[track_caller]
    fn walk(&mut self, hero: Id, dir: Dir, steps: usize) {
        for _ in 0..steps {
            self.act(hero, Action::step(dir));
        }
    }

    #[track_caller]
    fn wait(&mut self, hero: Id, rounds: usize) {
        for _ in 0..rounds {
            self.act(hero, Action::Wait);
        }
    }

    fn view(&self) -> View {
        self.game.view()
    }

    fn hero(&self, id: Id) -> Hero {
        self.view().hero(id).unwrap().clone()
    }

    fn pos(&self, id: Id) -> (i16, i16) {
        self.game.world.positions.get(id).unwrap().into()
    }

    /// Unlike [`Self::visible_monster`], also finds a monster that no hero can see.
    fn first_monster(&self) -> Id {
        self.game.world.monsters.ids()[0]
    }

    fn visible_monster(&self) -> Monster {
        self.view().monsters().next().unwrap().clone()
    }

    fn attacks_on(&self, victim: Id) -> usize {
        self.events
            .iter()
            .filter(|event| matches!(event, Event::Attack { target, .. } if *target == victim))
            .count()
    }

    fn set_hp(&mut self, actor: Id, hp: u32) {
        self.game.world.health.edit(actor, |health| health.hp = hp);
    }

    /// Returns 0 for a dead monster.
    fn hp(&self, actor: Id) -> u32 {
        health::hp(&self.game, actor)
    }

    fn has_status(&self, actor: Id, status: &str) -> bool {
        statuses::has(&self.game, actor, &status.into())
    }

    fn add_status(&mut self, actor: Id, status: &str, rounds: u32) {
        statuses::add(&mut self.game, actor, &status.into(), rounds, None);
    }

    fn remove_all_monsters(&mut self) {
        self.game.world.monsters.ids().into_iter().for_each(|monster| self.game.world.despawn(monster));
    }

    fn knock_down(&mut self, hero: Id) {
        self.set_hp(hero, 0);
        crate::rules::downed::fall(&mut self.game, hero);
    }

    /// Kills every monster, and takes the whole party down the stairs.
    fn descend(&mut self) {
        self.remove_all_monsters();
        let heroes = self.game.world.heroes.ids();
        if self.game.floor.role == protocol::Role::Flight {
            let stairs = self.game.floor.terrain.cells_where(|tile| tile.stairs)[0];
            for &hero in &heroes[1..] {
                let beside = stairs.neighbours().find(|&pos| crate::rules::ground::is_free(&self.game, pos));
                self.game.world.positions.set(hero, beside.unwrap());
            }
        }
        self.put_on_stairs(heroes[0]);
        heroes.into_iter().for_each(|hero| self.act(hero, Action::Descend));
    }

    fn put_on_stairs(&mut self, hero: Id) {
        let terrain = &self.game.floor.terrain;
        let stairs: Pos = terrain.size().cells().find(|&pos| terrain.tile(pos).stairs).unwrap();
        self.game.world.positions.set(hero, stairs);
    }
}

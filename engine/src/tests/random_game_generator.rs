//! Generates random games and inputs from all of the built-in content, for property tests.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use protocol::Kind;

use super::*;
use crate::Hardness;
use crate::rng::Rng;

/// The recipe for one random game. Each number in `input_seeds` generates one plausible input.
#[derive(Clone, Debug)]
pub(super) struct Script {
    seed: u32,
    heroes: usize,
    input_seeds: Vec<u32>,
    plays_lesson: bool,
}

/// Runs `check` on `cases` random games, and on a fifth as many lessons. The environment variable
/// `PROMISE_EFFORT` multiplies that count.
pub(super) fn for_all_scripts(heroes: impl Strategy<Value = usize>, cases: u32, check: impl Fn(&Script)) {
    let effort = std::env::var("PROMISE_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    let config = ProptestConfig {
        cases: cases * effort,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..ProptestConfig::default()
    };
    let scripts = (any::<u32>(), heroes, prop::collection::vec(any::<u32>(), 0..400));
    let outcome = TestRunner::new(config).run(&scripts, |(seed, heroes, input_seeds)| {
        let script = Script { seed, heroes, input_seeds, plays_lesson: false };
        check(&script);
        if seed.is_multiple_of(5) {
            check(&Script { plays_lesson: true, ..script });
        }
        Ok(())
    });
    outcome.unwrap();
}

fn random_id<T>(table: &crate::content::Table<T>, rng: &mut Rng) -> Kind {
    (*rng.pick(&table.keys().collect::<Vec<_>>()).unwrap()).clone()
}

impl Script {
    /// 75% of games use a small random map, where fights often merge and split. The rest use a real floor.
    pub(super) fn new_game(&self) -> Game {
        let (seed, mut rng) = (self.seed.to_string(), Rng::new("game", self.seed));
        if self.plays_lesson {
            let mut game = Game::new(CONTENT.clone(), &Setup { seed, hearth: true, ..Setup::default() });
            game.party.next_lesson = Some(protocol::Lesson::BASICS.into());
            return game;
        }
        if !self.seed.is_multiple_of(4) {
            return Game::new(
                CONTENT.clone(),
                &Setup {
                    seed,
                    scenario: Some(random_scenario(&mut rng)),
                    difficulty: Hardness::Rung(rng.below(11)),
                    ..Setup::default()
                },
            );
        }
        let stage = random_id(&CONTENT.stages, &mut rng);
        let start_depth = Some(CONTENT.stages[&stage].depth);
        let mut game = Game::new(CONTENT.clone(), &Setup { seed, start_depth, ..Setup::default() });
        (game.world, game.floor) = (
            Default::default(),
            mapgen::make_floor(&CONTENT, &game.seed, &game.party.route, &stage).unwrap(),
        );
        sight::rebuild(&mut game);
        spawning::spawn_pending(&mut game);
        game
    }

    /// Passes each input to `step`, which must apply it and return the resulting game.
    pub(super) fn play(&self, mut step: impl FnMut(&Input) -> Game) {
        let join = |rng: &mut Rng| Input::Join {
            name: "hero".into(),
            class: Some(random_id(&CONTENT.classes, rng)),
        };
        let mut game = step(&join(&mut Rng::new("first", self.seed)));
        for (nth, seed) in self.input_seeds.iter().enumerate() {
            let mut rng = Rng::new("urge", *seed);
            let should_join = game.party.joined < self.heroes && (nth < 2 || rng.chance(10));
            game = step(&if should_join { join(&mut rng) } else { random_input(&game, &mut rng) });
        }
    }
}

fn random_scenario(rng: &mut Rng) -> Arc<Scenario> {
    let (monsters, items, tiles) = ("ABCDEF", "ghijklmnpqrs", "tuvw");
    let mut settings =
        format!("hero_hp = {}\nembers = 4\nlevel = {}\n[legend]\n", rng.roll((10, 160)), rng.roll((1, 9)));
    for glyph in monsters.chars() {
        settings += &format!(
            "{glyph} = {{ monster = '{}', awake = {} }}\n",
            random_id(&CONTENT.breeds, rng),
            rng.chance(60)
        );
    }
    items.chars().for_each(|glyph| {
        settings += &format!("{glyph} = {{ item = '{}' }}\n", random_id(&CONTENT.items, rng))
    });
    tiles.chars().for_each(|glyph| {
        settings += &format!("{glyph} = {{ tile = '{}' }}\n", random_id(&CONTENT.tiles, rng))
    });
    let ground = [('.', 130), ('#', 50), ('+', 8), ('O', 2), ('W', 2), ('>', 1)].into_iter();
    let ground = ground
        .chain(monsters.chars().map(|c| (c, 2)))
        .chain(items.chars().chain(tiles.chars()).map(|c| (c, 4)));
    let mut cells: Vec<char> = (0..24 * 9).filter_map(|_| rng.weighted(ground.clone())).collect();
    cells[..4].copy_from_slice(&['1', '2', '3', '4']);
    rng.shuffle(&mut cells);
    scenario(&cells.chunks(24).map(String::from_iter).collect::<Vec<_>>().join("\n"), &settings)
}

fn random_input(game: &Game, rng: &mut Rng) -> Input {
    let view = game.view();
    let heroes: Vec<&Hero> = view.heroes().collect();
    let (hero, friend) = (*rng.pick(&heroes).unwrap(), *rng.pick(&heroes).unwrap());
    let sheet = view.sheet(hero.id).unwrap();
    let carried: Vec<Id> = view.pack(hero.id).filter(|item| !item.keepsake).map(|item| item.id).collect();
    let item = rng.pick(&carried).copied().unwrap_or_default();
    let nearest_monster =
        view.monsters().map(Monster::pos).min_by_key(|&pos| hero.pos().distance_squared(pos));
    let random_dir = *rng.pick(&Dir::ALL).unwrap();
    let at = nearest_monster.filter(|_| rng.chance(70)).unwrap_or(if rng.chance(50) {
        friend.pos()
    } else {
        hero.pos().step(random_dir)
    });
    let action = match rng.below(130) {
        _ if game.party.next_lesson.is_some() && rng.chance(50) => Action::Descend,
        _ if game.is_in_lesson() && rng.chance(4) => Action::SkipStep,
        0..3 => return Input::Leave { hero: hero.id },
        3..10 => return Input::Resume { hero: hero.id },
        10..12 => return Input::Regroup { hero: hero.id },
        12 => return Input::Pause { by: hero.id },
        13..20 => return Input::Unpause { by: hero.id },
        20 => return Input::Depart,
        21..23 => Action::Descend,
        23..28 => Action::Lift { target: friend.id },
        28..34 => Action::UseAt { item, at, target: None },
        34..38 => Action::Throw { item, at, target: None },
        38..40 => Action::Give { item, to: friend.id },
        40 => Action::Drop { item },
        41..44 => Action::PickUp { item: None },
        44..46 => Action::PassFire { to: friend.id },
        46..52 => Action::Learn { perk: rng.pick(&sheet.offer).cloned().unwrap_or_default() },
        52..64 => Action::Ability {
            ability: rng.pick(&sheet.abilities).cloned().unwrap_or_default(),
            at: Some(at),
            target: None,
        },
        64..70 => Action::Shoot { at, target: None },
        70..75 => Action::Wait,
        75..102 => Action::step(random_dir),
        _ => Action::step(
            nearest_monster
                .and_then(|nearest_monster| hero.pos().dir_to(nearest_monster))
                .unwrap_or(random_dir),
        ),
    };
    Input::Act(game.request(hero.id, hero.last_seq + 1, None, action))
}

//! Random parties, maps and orders of input, drawn from all of the content.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use protocol::Kind;

use super::*;
use crate::mapgen;
use crate::rng::Rng;
use crate::rules::sight;
use crate::rules::spawning;

/// Each urge becomes an input that is likely to make sense in the game as it then is.
#[derive(Clone, Debug)]
pub(super) struct Script {
    seed: u32,
    heroes: usize,
    urges: Vec<u32>,
}

/// `PROMISE_EFFORT` multiplies the number of cases, for a soak.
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
    let outcome = TestRunner::new(config).run(&scripts, |(seed, heroes, urges)| {
        check(&Script { seed, heroes, urges });
        Ok(())
    });
    outcome.unwrap();
}

fn any_of<T>(table: &crate::content::Table<T>, rng: &mut Rng) -> Kind {
    (*rng.pick(&table.keys().collect::<Vec<_>>()).unwrap()).clone()
}

impl Script {
    /// Most are cramped arenas, where fights merge and split all the time; the rest are real stages.
    pub(super) fn new_game(&self) -> Game {
        let (seed, mut rng) = (self.seed.to_string(), Rng::new("game", self.seed));
        if !self.seed.is_multiple_of(4) {
            return Game::new(
                CONTENT.clone(),
                &Setup { seed, scenario: Some(arena(&mut rng)), ..Setup::default() },
            );
        }
        let stage = any_of(&CONTENT.stages, &mut rng);
        let start_depth = Some(CONTENT.stages[&stage].depth);
        let mut game = Game::new(CONTENT.clone(), &Setup { seed, start_depth, ..Setup::default() });
        (game.world, game.floor) =
            (Default::default(), mapgen::make_floor(&CONTENT, &game.seed, &stage).unwrap());
        sight::rebuild(&mut game);
        spawning::call_up_reserves(&mut game);
        game
    }

    /// `step` applies each input in its own way, and returns the game that it leads to.
    pub(super) fn play(&self, mut step: impl FnMut(&Input) -> Game) {
        let join =
            |rng: &mut Rng| Input::Join { name: "hero".into(), class: Some(any_of(&CONTENT.classes, rng)) };
        let mut game = step(&join(&mut Rng::new("first", self.seed)));
        for (nth, urge) in self.urges.iter().enumerate() {
            let mut rng = Rng::new("urge", *urge);
            let wants_company = game.party.joined < self.heroes && (nth < 2 || rng.percent(10));
            game = step(&if wants_company { join(&mut rng) } else { choose(&game, &mut rng) });
        }
    }
}

fn arena(rng: &mut Rng) -> Arc<Scenario> {
    let (monsters, items, tiles) = ("ABCDEF", "ghijklmnpqrs", "tuvw");
    let mut settings =
        format!("hero_hp = {}\nembers = 4\nlevel = {}\n[legend]\n", rng.roll((10, 160)), rng.roll((1, 9)));
    for glyph in monsters.chars() {
        settings += &format!(
            "{glyph} = {{ monster = '{}', awake = {} }}\n",
            any_of(&CONTENT.breeds, rng),
            rng.percent(60)
        );
    }
    items
        .chars()
        .for_each(|glyph| settings += &format!("{glyph} = {{ item = '{}' }}\n", any_of(&CONTENT.items, rng)));
    tiles
        .chars()
        .for_each(|glyph| settings += &format!("{glyph} = {{ tile = '{}' }}\n", any_of(&CONTENT.tiles, rng)));
    let ground = [('.', 130), ('#', 50), ('+', 8), ('O', 2), ('W', 2), ('>', 1)].into_iter();
    let ground = ground
        .chain(monsters.chars().map(|c| (c, 2)))
        .chain(items.chars().chain(tiles.chars()).map(|c| (c, 4)));
    let mut cells: Vec<char> = (0..24 * 9).filter_map(|_| rng.weighted(ground.clone())).collect();
    cells[..4].copy_from_slice(&['1', '2', '3', '4']);
    rng.shuffle(&mut cells);
    scenario(&cells.chunks(24).map(String::from_iter).collect::<Vec<_>>().join("\n"), &settings)
}

fn choose(game: &Game, rng: &mut Rng) -> Input {
    let view = game.view();
    let heroes: Vec<&Hero> = view.heroes().collect();
    let (hero, friend) = (*rng.pick(&heroes).unwrap(), *rng.pick(&heroes).unwrap());
    let sheet = view.sheet(hero.id).unwrap();
    let carried: Vec<Id> = view.pack(hero.id).filter(|item| !item.keepsake).map(|item| item.id).collect();
    let item = rng.pick(&carried).copied().unwrap_or_default();
    let prey = view.monsters().map(Monster::pos).min_by_key(|&pos| hero.pos().distance_squared(pos));
    let any_way = *rng.pick(&Dir::ALL).unwrap();
    let at = prey.filter(|_| rng.percent(70)).unwrap_or(if rng.percent(50) {
        friend.pos()
    } else {
        hero.pos().step(any_way)
    });
    let action = match rng.below(130) {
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
        75..102 => Action::step(any_way),
        _ => Action::step(prey.and_then(|prey| hero.pos().dir_to(prey)).unwrap_or(any_way)),
    };
    Input::Act(game.order(hero.id, hero.last_seq + 1, None, action))
}

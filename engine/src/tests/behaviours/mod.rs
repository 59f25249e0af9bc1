//! Monster behaviours. Each must have a counter: a way of playing that does better than just attacking.

mod all_monsters;
mod counterplay;
mod elites;
mod hero_strategies;
mod limits_on_monster_tricks;
mod party_roles;
mod second_regions;
mod unkillable_monsters;

use protocol::Team;

use super::*;
use crate::ai::sleep;
use hero_strategies::Strategy;

const SEEDS: u32 = 10;
/// A fight that is not won within this many rounds counts as lost.
const ROUNDS: u32 = 80;

const GROUND: &str = r#"
"~" = { tile = "water" }
'"' = { tile = "grass" }
":" = { tile = "chasm" }
"^" = { tile = "spike_trap" }
Y = { tile = "lit_brazier" }
I = { tile = "mine_prop" }
X = { tile = "ice_fretwork" }
"#;

/// A test fight. On `map`, the letters `A` to `C` place the `monsters` awake, and `a` to `c` asleep.
#[derive(Clone, Copy)]
struct Encounter<'a> {
    monsters: &'a [&'a str],
    map: &'a str,
    /// The kind of tile that the first monster stands on.
    ground: &'a str,
    /// The first hero's class, and that of the others.
    class: &'a str,
    friend: &'a str,
    /// The elite trait of the first monster.
    elite: Option<&'a str>,
}

fn encounter<'a>(monsters: &'a [&'a str], map: &'a str) -> Encounter<'a> {
    Encounter { monsters, map, ground: "floor", class: "warden", friend: "warden", elite: None }
}

impl Encounter<'_> {
    /// Gives the heroes ample health, and a level equal to the first monster's shallowest spawn depth.
    fn scenario(&self) -> Arc<Scenario> {
        let level = CONTENT.breeds[self.monsters[0]].found.depths.0.max(1);
        let mut settings = format!("hero_hp = 900\nlevel = {level}\n[legend]{GROUND}");
        for (letter, kind) in ('A'..).zip(self.monsters) {
            let tile = if letter == 'A' { self.ground } else { "floor" };
            let elite = self
                .elite
                .filter(|_| letter == 'A')
                .map(|id| format!(", elite = '{id}'"))
                .unwrap_or_default();
            settings +=
                &format!("{letter} = {{ monster = '{kind}', tile = '{tile}', awake = true{elite} }}\n");
            settings += &format!("{} = {{ monster = '{kind}' }}\n", letter.to_ascii_lowercase());
        }
        scenario(self.map, &settings)
    }

    fn start(&self, seed: u32) -> TestGame {
        let setup = Setup { scenario: Some(self.scenario()), seed: seed.to_string(), ..Setup::default() };
        let (mut play, []) = TestGame::start(&setup);
        for (nth, _) in self.map.matches(char::is_numeric).enumerate() {
            let class = Some(if nth == 0 { self.class } else { self.friend }.into());
            play.input(Input::Join { name: format!("hero {}", play.game.party.joined).into(), class })
                .unwrap();
        }
        play
    }

    /// The totals over all seeds: `(fights lost, damage taken)`.
    fn cost(&self, strategy: &Strategy) -> (u32, u32) {
        (0..SEEDS).fold((0, 0), |(lost, taken), seed| {
            let mut play = self.start(seed);
            let won = play.fight(strategy);
            (lost + u32::from(!won), taken + play.damage_taken())
        })
    }
}

impl TestGame {
    /// Plays until no foe is awake. Returns false if that takes more than [`ROUNDS`].
    fn fight(&mut self, strategy: &Strategy) -> bool {
        (0..ROUNDS).any(|_| {
            self.round(strategy);
            self.awake_foes().is_empty()
        })
    }

    fn round(&mut self, strategy: &Strategy) {
        for hero in self.game.world.heroes.ids() {
            let action = strategy(self, hero).unwrap_or_else(|| hero_strategies::attack_nearest(self, hero));
            if self.try_act(hero, action).is_err() && time::is_ready(&self.game, hero) {
                self.act(hero, Action::Wait);
            }
        }
    }

    fn awake_foes(&self) -> Vec<Id> {
        let is_foe = |&id: &Id| sleep::is_awake(&self.game, id) && teams::team(&self.game, id) == Team::Foe;
        self.game.world.monsters.ids().into_iter().filter(is_foe).collect()
    }

    fn damage_taken(&self) -> u32 {
        self.game.world.heroes.iter().map(|(_, hero)| hero.tally.taken).sum()
    }
}

#[track_caller]
fn assert_counter_works(behaviour: &str, encounter: Encounter, strategy: Strategy) {
    let has_it = CONTENT.breeds[encounter.monsters[0]].behaviours.iter().any(|has| has.name() == behaviour);
    assert!(has_it, "{} has no `{behaviour}`", encounter.monsters[0]);
    assert_strategy_pays(encounter, strategy);
}

/// Asserts that `strategy` wins every fight. If just attacking also wins every fight, `strategy` must take
/// at least 10% less damage.
#[track_caller]
fn assert_strategy_pays(encounter: Encounter, strategy: Strategy) {
    let (plain, (lost, taken)) = (encounter.cost(&hero_strategies::just_attack()), encounter.cost(&strategy));
    let costs = format!("(lost, taken) is {plain:?} plainly, and {:?} with the counter", (lost, taken));
    assert!(lost == 0 && (plain.0 > 0 || taken * 10 < plain.1 * 9), "{costs}");
}

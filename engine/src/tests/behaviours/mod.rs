//! Every behaviour has a counter, and the counter is worth knowing.

mod all_monsters;
mod counters;
mod fairness;
mod strategies;
mod unkillable;

use protocol::Team;

use super::*;
use crate::ai::sleep;
use crate::rules::teams;
use strategies::Tactic;

const SEEDS: u32 = 10;
/// A fight that is not won by then is lost.
const ROUNDS: u32 = 80;

const GROUND: &str = r#"
"~" = { tile = "water" }
'"' = { tile = "grass" }
":" = { tile = "chasm" }
Y = { tile = "lit_brazier" }
"#;

/// A drawn fight. `A`, `B` and `C` on the map are the monsters in that order, awake; in lower case they sleep.
#[derive(Clone, Copy)]
struct Bout<'a> {
    monsters: &'a [&'a str],
    map: &'a str,
    /// What `A` stands on.
    ground: &'a str,
    class: &'a str,
}

fn bout<'a>(monsters: &'a [&'a str], map: &'a str) -> Bout<'a> {
    Bout { monsters, map, ground: "floor", class: "warden" }
}

impl Bout<'_> {
    /// The heroes are of the level at which `A` is first met, and outlast any fight.
    fn scenario(&self) -> Arc<Scenario> {
        let level = CONTENT.breeds[self.monsters[0]].found.depths.0.max(1);
        let mut settings = format!("hero_hp = 900\nlevel = {level}\n[legend]{GROUND}");
        for (letter, kind) in ('A'..).zip(self.monsters) {
            let tile = if letter == 'A' { self.ground } else { "floor" };
            settings += &format!("{letter} = {{ monster = '{kind}', tile = '{tile}', awake = true }}\n");
            settings += &format!("{} = {{ monster = '{kind}' }}\n", letter.to_ascii_lowercase());
        }
        scenario(self.map, &settings)
    }

    fn begin(&self, seed: u32) -> Play {
        let setup = Setup { scenario: Some(self.scenario()), seed: seed.to_string(), ..Setup::default() };
        let (mut play, []) = Play::start(&setup);
        for _ in self.map.matches(char::is_numeric) {
            let class = Some(self.class.into());
            play.input(Input::Join { name: format!("hero {}", play.game.party.joined).into(), class })
                .unwrap();
        }
        play
    }

    /// Fights lost, and then damage taken, over all the seeds.
    fn cost(&self, tactic: &Tactic) -> (u32, u32) {
        (0..SEEDS).fold((0, 0), |(lost, taken), seed| {
            let mut play = self.begin(seed);
            let won = play.fight(tactic);
            (lost + u32::from(!won), taken + play.damage_taken())
        })
    }
}

impl Play {
    /// Plays until no monster is left awake. Wherever the tactic has nothing to say, the heroes just attack.
    fn fight(&mut self, tactic: &Tactic) -> bool {
        (0..ROUNDS).any(|_| {
            self.round(tactic);
            self.waking_foes().is_empty()
        })
    }

    fn round(&mut self, tactic: &Tactic) {
        for hero in self.game.world.heroes.ids() {
            let action = tactic(self, hero).unwrap_or_else(|| strategies::attack_nearest(self, hero));
            if self.attempt(hero, action).is_err() && crate::rules::time::is_ready(&self.game, hero) {
                self.act(hero, Action::Wait);
            }
        }
    }

    fn waking_foes(&self) -> Vec<Id> {
        let is_foe = |&id: &Id| sleep::is_awake(&self.game, id) && teams::team(&self.game, id) == Team::Foe;
        self.game.world.minds.ids().into_iter().filter(is_foe).collect()
    }

    fn damage_taken(&self) -> u32 {
        self.game.world.heroes.iter().map(|(_, hero)| hero.tally.taken).sum()
    }
}

/// The tactic must win every time, and cost a tenth less than plain attacking does unless that loses.
#[track_caller]
fn check(behaviour: &str, bout: Bout, tactic: Tactic) {
    let has_it = CONTENT.breeds[bout.monsters[0]].behaviours.iter().any(|has| has.name() == behaviour);
    assert!(has_it, "{} has no `{behaviour}`", bout.monsters[0]);
    let (plain, (lost, taken)) = (bout.cost(&strategies::plain()), bout.cost(&tactic));
    println!("{behaviour}: (lost, taken) is {plain:?} plainly, and {:?} with the counter", (lost, taken));
    assert!(lost == 0 && (plain.0 > 0 || taken * 10 < plain.1 * 9));
}

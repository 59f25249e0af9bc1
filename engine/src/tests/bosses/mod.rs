//! Boss fights, and the helpers that set them up.

mod all_bosses;
pub(super) mod counterplay;
mod mechanics_per_boss;
mod scripted_hero;

use std::collections::BTreeSet;

use protocol::Role;

use super::*;
use crate::party::arrival;
use crate::rules::combat;
use crate::turn_order_checker::TurnOrderChecker;
use scripted_hero::Skills;

const ARENAS: [&str; 8] = [
    "toll_hall",
    "mothers_bed",
    "belfry",
    "hollow_throne",
    "delvers_breach",
    "royal_cell",
    "great_crucible",
    "great_lens",
];
/// Added to a hero's health, so that the hero survives the whole fight and all its damage can be counted.
const EXTRA_HP: u32 = 20_000;

impl TestGame {
    /// Starts a party on `stage`. The heroes are at `level`, and have gear that suits that level.
    pub(super) fn on_stage<const HEROES: usize>(
        stage: &str,
        classes: [&str; HEROES],
        level: u32,
        seed: u32,
    ) -> (Self, [Id; HEROES]) {
        let (mut play, heroes) =
            Self::start(&Setup { seed: seed.to_string(), hearth: true, ..Setup::default() });
        play.game.party.level = level;
        for (hero, class) in heroes.into_iter().zip(classes) {
            play.act(hero, Action::Become { class: class.into() });
        }
        arrival::arrive(&mut play.game, floor_of(stage, ""));
        crate::rules::monster_scaling::rescale_monsters(&mut play.game);
        sight::end_step(&mut play.game);
        play.game.rev += 1;
        play.game.events.clear();
        play.events.clear();
        (play, heroes)
    }

    pub(super) fn learn_first_offered_perks(&mut self, hero: Id) {
        while let Some(perk) = self.game.world.heroes.get(hero).unwrap().offer.first().cloned() {
            self.act(hero, Action::Learn { perk });
        }
    }

    /// Adds [`EXTRA_HP`] to the hero's health. Returns the health that the hero had before.
    pub(super) fn add_extra_hp(&mut self, hero: Id) -> u32 {
        self.game
            .world
            .health
            .edit(hero, |health| (health.hp, health.max) = (health.hp + EXTRA_HP, health.max + EXTRA_HP));
        self.hp(hero) - EXTRA_HP
    }

    pub(super) fn damage_taken_by(&self, hero: Id) -> u32 {
        self.game.world.heroes.get(hero).unwrap().tally.taken
    }
}

/// How many seeds a test plays: the environment variable `BOSS_SEEDS` if set, or else `default`.
pub(super) fn seeds(default: u32) -> u32 {
    std::env::var("BOSS_SEEDS").map_or(default, |count| count.parse().unwrap())
}

/// Starts heroes of the warden class in `arena`, with [`EXTRA_HP`]. Returns `(game, heroes, boss)`.
fn enter_arena<const HEROES: usize>(arena: &str) -> (TestGame, [Id; HEROES], Id) {
    let (mut play, heroes) =
        TestGame::on_stage(arena, ["warden"; HEROES], hand(&CONTENT, "", arena).stop.stage.depth, 0);
    heroes.into_iter().for_each(|hero| _ = play.add_extra_hp(hero));
    let boss = play.game.world.bosses.ids()[0];
    (play, heroes, boss)
}

fn phase(play: &TestGame, boss: Id) -> Option<usize> {
    play.game.world.bosses.get(boss).unwrap().phase
}

/// Lowers the boss's health to the start of phase `nth`, and waits until that phase begins.
fn bring_to_phase(play: &mut TestGame, boss: Id, nth: usize) {
    let at = play.game.breed(boss).unwrap().phases[nth].at;
    play.set_hp(boss, health::max(&play.game, boss) * at / 100);
    while phase(play, boss) < Some(nth) {
        play.game.world.heroes.ids().into_iter().for_each(|hero| play.wait(hero, 1));
    }
}

fn teleport(play: &mut TestGame, actor: Id, (x, y): (i16, i16)) {
    play.game.world.positions.set(actor, Pos::new(x, y));
    time::update_opponents(&mut play.game);
}

fn deal_huge_damage(play: &mut TestGame, boss: Id) {
    let source = effects::Source::passive(None, "test".into());
    combat::effect_damage(&mut play.game, boss, &source, 9_000);
}

fn ids_of_kind(play: &TestGame, kind: &str) -> Vec<Id> {
    play.game.world.kinds.iter().filter(|(_, known)| known.as_str() == kind).map(|(id, _)| id).collect()
}

//! Forecasts, compared with fights in the real engine.

use std::collections::BTreeSet;

use super::*;
use crate::{AttackForecast, Caveat, Forecast, Verdict};

const DUELS: u32 = 150;

static DUELLISTS: LazyLock<Arc<Content>> = LazyLock::new(|| {
    let content = r##"
        [monster.bruiser]
        look = { name = "bruiser", glyph = "B", color = "#ffffff" }
        hp = 30
        damage = [3, 9]
        accuracy = 80
        alertness = 0
        traits = { armour = 2, evasion = 10, frailty = 25 }

        [monster.chief]
        look = { name = "chief", glyph = "C", color = "#ffffff" }
        hp = 40
        damage = [3, 9]
        accuracy = 60
        traits = { armour = 1 }
        phases = [
            { at = 100, traits = { frailty = 100 } },
            { at = 75, traits = { armour = 1, evasion = 20, frailty = 25, damage = 6, accuracy = 30 } },
        ]

        [item.stick]
        look = { name = "stick", glyph = "/", color = "#ffffff" }
        group = "weapon"
        damage = [3, 8]

        [item.sling]
        look = { name = "sling", glyph = "/", color = "#ffffff" }
        group = "weapon"
        damage = [5, 12]
        range = 6

        [class.fencer]
        look = { name = "Fencer", glyph = "@", color = "#ffffff" }
        order = 90
        hp = 100
        hp_per_level = 1
        kit = ["stick"]
        traits = { armour = 3, evasion = 15, frailty = -30 }

        [class.slinger]
        look = { name = "Slinger", glyph = "@", color = "#ffffff" }
        order = 91
        hp = 100
        hp_per_level = 1
        kit = ["sling"]

        [class.cutthroat]
        look = { name = "Cutthroat", glyph = "@", color = "#ffffff" }
        order = 92
        hp = 100
        hp_per_level = 1
        kit = ["stick"]
        traits = { might = 50, flags = ["ambusher", "stalwart"] }
    "##;
    Content::with_pack(&[TomlFile::new("content.toml", content)]).unwrap()
});

/// Starts a hero on the one-row map `row`, where `B` is an awake monster, `b` a sleeping one and `C` a boss.
fn duel(class: &str, hp: u32, row: &str, seed: u32) -> (TestGame, Id) {
    let walls = "#".repeat(row.len() + 3);
    let file = format!(
        "hero_hp = {hp}\nembers = 0\nmap = '''\n{walls}\n#{row}>#\n{walls}'''\n[legend]\n\
         B = {{ monster = 'bruiser', awake = true }}\nb = {{ monster = 'bruiser' }}\n\
         C = {{ monster = 'chief', awake = true }}"
    );
    let scenario = Scenario::parse(&TomlFile::new("test", &file), &DUELLISTS).unwrap();
    let setup = Setup { scenario: Some(Arc::new(scenario)), seed: seed.to_string(), ..Setup::default() };
    let (game, [hero]) = TestGame::start(Game::new(DUELLISTS.clone(), &setup), [class]);
    (game, hero)
}

fn forecast((game, hero): &(TestGame, Id)) -> Forecast {
    Forecast::of(game.view(), game.hero(*hero), game.view().monsters().next().unwrap()).unwrap()
}

fn fight((game, hero): &mut (TestGame, Id)) {
    while !game.is_cleared() && game.hero(*hero).hp > 0 {
        game.walk(*hero, Dir::E);
    }
}

/// The damage of each attack so far: those on the hero if `at_hero`, or else those by the hero.
fn attack_damages((game, hero): &(TestGame, Id), at_hero: bool) -> Vec<u32> {
    let damage = |event: &Event| match *event {
        Event::Attack { target, damage, .. } if (target == *hero) == at_hero => Some(damage),
        _ => None,
    };
    game.events.iter().filter_map(damage).collect()
}

#[track_caller]
fn check_count(attacks: AttackForecast, fights: &[Vec<u32>]) {
    let needed = attacks.to_kill.unwrap();
    let mean = fights.iter().map(Vec::len).sum::<usize>() as f32 / fights.len() as f32;
    assert!((mean - needed.mean as f32).abs() < 0.9, "{mean} for {attacks:?}");
    assert!(fights.iter().all(|fight| fight.len() >= needed.fewest as usize), "{attacks:?}");
}

#[track_caller]
fn check(attacks: AttackForecast, fights: &[Vec<u32>]) {
    check_count(attacks, fights);
    check_hits(attacks, fights);
}

#[track_caller]
fn check_hits(attacks: AttackForecast, fights: &[Vec<u32>]) {
    let all = fights.concat();
    let hits: Vec<u32> = all.iter().copied().filter(|&damage| damage > 0).collect();
    assert!(((hits.len() * 100 / all.len()) as u32).abs_diff(attacks.chance) <= 4, "{attacks:?}");
    let seen = BTreeSet::from_iter(hits);
    assert_eq!((*seen.first().unwrap(), *seen.last().unwrap()), attacks.damage);
}

fn hero_attacks(class: &str, row: &str) -> Vec<Vec<u32>> {
    let attacks_in = |seed| {
        let mut duel = duel(class, 900, row, seed);
        fight(&mut duel);
        attack_damages(&duel, false)
    };
    (0..DUELS).map(attacks_in).collect()
}

#[test]
fn melee_and_point_blank_attacks_match_the_forecast() {
    for (class, too_close) in [("fencer", false), ("slinger", true)] {
        let forecast = forecast(&duel(class, 900, "1B", 0));
        assert_eq!(forecast.is_too_close, too_close);
        check(forecast.yours, &hero_attacks(class, "1B"));
    }
}

#[test]
fn the_forecast_counts_a_sneak_attack() {
    let [awake, asleep] = ["1B", "1b"].map(|row| forecast(&duel("fencer", 900, row, 0)).yours);
    assert!(asleep.to_kill.unwrap().mean < awake.to_kill.unwrap().mean);
    check_count(asleep, &hero_attacks("fencer", "1b"));
}

#[test]
fn the_forecast_counts_might_and_an_ambush() {
    check_count(forecast(&duel("cutthroat", 900, "1B", 0)).yours, &hero_attacks("cutthroat", "1B"));
}

#[test]
fn the_monsters_attacks_match_the_forecast() {
    for (class, hp) in [("fencer", 12), ("cutthroat", 40)] {
        let attacks_in = |seed| {
            let (mut game, hero) = duel(class, hp, "1B", seed);
            while game.hero(hero).hp > 0 {
                assert!(game.try_act(hero, Action::Wait));
            }
            attack_damages(&(game, hero), true)
        };
        check(forecast(&duel(class, hp, "1B", 0)).theirs, &Vec::from_iter((0..DUELS).map(attacks_in)));
    }
}

#[test]
fn the_forecast_against_a_boss_counts_the_traits_of_its_current_phase() {
    let in_last_phase = |seed| {
        let (mut game, hero) = duel("fencer", 900, "1C", seed);
        while game.view().monsters().next().unwrap().phase != Some(1) {
            game.walk(hero, Dir::E);
        }
        game.events.clear();
        (game, hero)
    };
    let forecast = forecast(&in_last_phase(0));
    let mut duels = Vec::from_iter((0..DUELS).map(in_last_phase));
    duels.iter_mut().for_each(fight);
    let damages = |at_hero| Vec::from_iter(duels.iter().map(|duel| attack_damages(duel, at_hero)));
    check(forecast.yours, &damages(false));
    check_hits(forecast.theirs, &damages(true));
}

#[test]
fn the_verdict_matches_how_often_the_hero_wins() {
    for (hp, verdict, wins) in [
        (90, Verdict::Easy, 100..=100),
        (40, Verdict::Costly, 97..=100),
        (16, Verdict::Risky, 50..=95),
        (7, Verdict::Deadly, 0..=40),
    ] {
        assert_eq!(forecast(&duel("fencer", hp, "1B", 0)).verdict, verdict, "at {hp}");
        let wins_in = |&seed: &u32| {
            let mut duel = duel("fencer", hp, "1B", seed);
            fight(&mut duel);
            duel.0.is_cleared()
        };
        let won = (0..100).filter(wins_in).count();
        assert!(wins.contains(&won), "{won} at {hp}");
    }
}

#[test]
fn shots_at_an_approaching_foe_make_a_fight_easier() {
    let verdicts = ["1B", "1.....B"].map(|row| forecast(&duel("slinger", 40, row, 0)).verdict);
    assert_eq!(verdicts, [Verdict::Deadly, Verdict::Easy]);
}

#[test]
fn other_foes_are_listed_as_a_caveat() {
    let (mut game, hero) = duel("fencer", 90, "1B.B", 0);
    assert!(game.try_act(hero, Action::Wait));
    assert_eq!(forecast(&(game, hero)).caveats, [Caveat::OtherFoes(1)]);
}

#[test]
fn ferocity_multiplies_damage_after_armour() {
    let (game, hero) = duel("fencer", 90, "1B", 0);
    let mut view = game.view().clone();
    view.party.ferocity = 100;
    let forecast = Forecast::of(&view, game.hero(hero), view.monsters().next().unwrap()).unwrap();
    assert_eq!(forecast.theirs.damage, (3, 8));
}

//! A forecast is held to what the engine really does.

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
    "##;
    Content::with_pack(&[TomlFile::new("content.toml", content)]).unwrap()
});

/// A hero with this much health, and east of them a bruiser: `B` is awake and `b` asleep.
fn duel(class: &str, hp: u32, row: &str, seed: u32) -> (Table, Id) {
    let walls = "#".repeat(row.len() + 3);
    let file = format!(
        "hero_hp = {hp}\nembers = 0\nmap = '''\n{walls}\n#{row}>#\n{walls}'''\n[legend]\n\
         B = {{ monster = 'bruiser', awake = true }}\nb = {{ monster = 'bruiser' }}"
    );
    let scenario = Scenario::parse(&TomlFile::new("test", &file), &DUELLISTS).unwrap();
    let setup = Setup { scenario: Some(Arc::new(scenario)), seed: seed.to_string(), ..Setup::default() };
    let (table, [hero]) = Table::start(Game::new(DUELLISTS.clone(), &setup), [class]);
    (table, hero)
}

fn forecast((table, hero): &(Table, Id)) -> Forecast {
    Forecast::of(table.view(), table.hero(*hero), table.view().monsters().next().unwrap()).unwrap()
}

/// Trades blows until one is down.
fn fight((table, hero): &mut (Table, Id)) {
    while !table.is_cleared() && table.hero(*hero).hp > 0 {
        table.walk(*hero, Dir::E);
    }
}

/// The damage of each swing at the hero, or else by them.
fn swings((table, hero): &(Table, Id), at_hero: bool) -> Vec<u32> {
    let damage = |event: &Event| match *event {
        Event::Attack { target, damage, .. } if (target == *hero) == at_hero => Some(damage),
        _ => None,
    };
    table.events.iter().filter_map(damage).collect()
}

#[track_caller]
fn check_count(blows: AttackForecast, fights: &[Vec<u32>]) {
    let needed = blows.to_kill.unwrap();
    let mean = fights.iter().map(Vec::len).sum::<usize>() as f32 / fights.len() as f32;
    assert!((mean - needed.mean as f32).abs() < 0.9, "{mean} for {blows:?}");
    assert!(fights.iter().all(|fight| fight.len() >= needed.fewest as usize), "{blows:?}");
}

#[track_caller]
fn check(blows: AttackForecast, fights: &[Vec<u32>]) {
    check_count(blows, fights);
    let all = fights.concat();
    let hits: Vec<u32> = all.iter().copied().filter(|&damage| damage > 0).collect();
    assert!(((hits.len() * 100 / all.len()) as u32).abs_diff(blows.chance) <= 4, "{blows:?}");
    let seen = BTreeSet::from_iter(hits);
    assert_eq!((*seen.first().unwrap(), *seen.last().unwrap()), blows.damage);
}

fn your_swings(class: &str, row: &str) -> Vec<Vec<u32>> {
    let swings_in = |seed| {
        let mut duel = duel(class, 900, row, seed);
        fight(&mut duel);
        swings(&duel, false)
    };
    (0..DUELS).map(swings_in).collect()
}

#[test]
fn the_heros_blows_are_as_forecast_with_a_blade_and_with_a_sling_that_is_too_close() {
    for (class, cramped) in [("fencer", false), ("slinger", true)] {
        let forecast = forecast(&duel(class, 900, "1B", 0));
        assert_eq!(forecast.is_too_close, cramped);
        check(forecast.yours, &your_swings(class, "1B"));
    }
}

#[test]
fn the_first_blow_on_a_sleeper_is_counted() {
    let [awake, asleep] = ["1B", "1b"].map(|row| forecast(&duel("fencer", 900, row, 0)).yours);
    assert!(asleep.to_kill.unwrap().mean < awake.to_kill.unwrap().mean);
    check_count(asleep, &your_swings("fencer", "1b"));
}

#[test]
fn the_monsters_blows_are_as_forecast_and_never_worse_than_the_worst() {
    let swings_in = |seed| {
        let (mut table, hero) = duel("fencer", 12, "1B", seed);
        while table.hero(hero).hp > 0 {
            assert!(table.attempt(hero, Action::Wait));
        }
        swings(&(table, hero), true)
    };
    let (theirs, fights) =
        (forecast(&duel("fencer", 12, "1B", 0)).theirs, Vec::from_iter((0..DUELS).map(swings_in)));
    check(theirs, &fights);
}

#[test]
fn the_verdict_tells_how_often_the_hero_wins() {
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
fn shots_while_a_foe_comes_up_make_a_fight_easier() {
    let verdicts = ["1B", "1.....B"].map(|row| forecast(&duel("slinger", 40, row, 0)).verdict);
    assert_eq!(verdicts, [Verdict::Deadly, Verdict::Easy]);
}

#[test]
fn other_foes_are_owned_up_to() {
    let (mut table, hero) = duel("fencer", 90, "1B.B", 0);
    assert!(table.attempt(hero, Action::Wait));
    assert_eq!(forecast(&(table, hero)).caveats, [Caveat::OtherFoes(1)]);
}

#[test]
fn ferocity_multiplies_a_blow_after_armour() {
    let (table, hero) = duel("fencer", 90, "1B", 0);
    let mut view = table.view().clone();
    view.party.ferocity = 100;
    let forecast = Forecast::of(&view, table.hero(hero), view.monsters().next().unwrap()).unwrap();
    assert_eq!(forecast.theirs.damage, (3, 8));
}

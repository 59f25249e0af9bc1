use protocol::{Difficulty, Role, Status};

use super::*;
use crate::content::playability::floor_crossing::Reachability;

const ROLES: [&str; 4] = ["hearth", "floor", "arena", "flight"];
/// A map on which every cell is within two steps of the stairs.
const LANDING: &str = "map = '''\n.2345\n.1>6.\n..78.\n'''";

fn stage(id: &str, order: usize, role: &str, more: &str) -> String {
    format!("[stage.{id}]\norder = {order}\ndepth = 1\nname = '{id}'\nrole = '{role}'\n{more}\n")
}

/// Content with one stage for each role, named `s0`, `s1` and so on, and no built-in stages.
fn content_with_roles(roles: &[&str], more: &str, entries: &str) -> Arc<Content> {
    let stages = (0..).zip(roles).map(|(nth, role)| stage(&format!("s{nth}"), 200 + nth, role, more));
    let mut content = Arc::into_inner(load_pack(&(stages.collect::<String>() + entries)).unwrap()).unwrap();
    content.stages.retain(|_, stage| stage.order >= 200);
    content.into()
}

/// Returns the hero who is on the stairs, first moving the hero `fallback` there if no one is.
fn hero_on_the_stairs(play: &mut TestGame, fallback: Id) -> Id {
    let hero = play.game.world.positions.occupant(Pos::new(2, 1)).unwrap_or(fallback);
    play.put_on_stairs(hero);
    hero
}

fn take_the_stairs(play: &mut TestGame, heroes: &[Id]) {
    let caller = hero_on_the_stairs(play, heroes[0]);
    play.act(caller, Action::Descend);
    heroes.iter().filter(|&&hero| hero != caller).for_each(|&hero| play.act(hero, Action::Descend));
}

#[test]
fn eight_heroes_play_each_stage_once_whatever_the_order_of_roles() {
    let all: String = (0..16).map(|n| stage(&format!("s{n}"), 200 + n, ROLES[n % 4], LANDING)).collect();
    let all = load_pack(&all).unwrap();
    for choice in 0..4_usize.pow(4) {
        // Decode `choice` into a list of four stages: each base-4 digit picks one stage's role.
        let mut route: Vec<String> =
            (0..4).map(|at| format!("s{}", at * 4 + (choice >> (2 * at) & 3))).collect();
        let is_hearth = |id: &String| all.stages[id.as_str()].role == Role::Hearth;
        let Some(first_floor) = route.iter().position(|id| !is_hearth(id)) else { continue };
        let mut content = Content::default();
        content.stages =
            route.iter().map(|id| (id.as_str().into(), all.stages[id.as_str()].clone())).collect();
        (content.tiles, content.classes) = (all.tiles.clone(), all.classes.clone());
        (content.difficulties, content.scalings) = (all.difficulties.clone(), all.scalings.clone());

        let (mut play, heroes) =
            TestGame::start_with_content::<8>(content.into(), &Setup { hearth: true, ..Setup::default() });
        let mut played = Vec::new();
        while play.game.status == Status::Playing && played.len() < 9 {
            played.push(play.view().party.place.to_string());
            assert_eq!(play.game.party.bearer.is_some(), play.game.floor.role == Role::Flight, "{route:?}");
            take_the_stairs(&mut play, &heroes);
        }
        // Expect the run to start at the first hearth, even if other stages are ordered before it.
        let first_hearth = route.iter().find(|id| is_hearth(id)).cloned();
        route.splice(..first_floor, first_hearth);
        assert_eq!(played, route);
    }
}

#[test]
fn a_hearth_on_the_way_keeps_the_runs_embers_tally_and_difficulty() {
    let content = content_with_roles(&["floor", "hearth", "floor"], LANDING, "");
    let (mut play, [ada]) = TestGame::start_with_content(content, &Setup::default());
    play.game.party.embers = 0;
    play.game.world.heroes.edit(ada, |hero| hero.tally.kills = 7);
    take_the_stairs(&mut play, &[ada]);
    assert!(play.try_act(ada, Action::SetDifficulty { difficulty: Difficulty::Easy }).is_err());
    play.act(ada, Action::Descend);
    let kills = play.game.world.heroes.get(ada).unwrap().tally.kills;
    assert_eq!((&*play.view().party.place, play.game.party.embers, kills), ("s2", 0, 7));
}

fn can_leave<const HEROES: usize>(role: &str, legend: &str, boss: &str) -> bool {
    let map = format!("{}\nlegend.K = {{ monster = 'king'{legend} }}", LANDING.replace("..78.", "..78K"));
    let content =
        content_with_roles(&[role], &map, &monster("king", &format!("phases = [{{ at = 100 }}]\n{boss}")));
    let (mut play, heroes) = TestGame::start_with_content::<HEROES>(content, &Setup::default());
    let caller = hero_on_the_stairs(&mut play, heroes[0]);
    play.try_act(caller, Action::Descend).is_ok()
}

#[test]
fn only_a_boss_whom_the_party_can_fight_seals_the_stairs() {
    assert!(!can_leave::<1>("arena", "", ""));
    assert!(can_leave::<1>("arena", "", "team = 'neutral'"));
    assert!(can_leave::<1>("arena", ", captive = true", ""));
    assert!(can_leave::<1>("flight", "", ""), "the bearer of the fire cannot attack");
    assert!(!can_leave::<2>("flight", "", ""));
}

fn drawn_stage(role: &str, map: &str) -> String {
    let legend = "legend.K.monster = 'grund'\nlegend.p.monster = 'wren'\nlegend.m.random = 'monster'\n\
                  legend.L.tile = 'gate'\nlegend.'='.tile = 'flight_railing'";
    stage("cellar", 11, role, &format!("map = '''\n{map}\n'''\n{legend}"))
}

#[test]
fn a_drawn_floor_that_eight_heroes_cannot_leave_is_rejected() {
    let gate = solid_tile("gate", "shifts = [{ after = 1, tile = 'wall' }]");
    for (role, map, expected) in [
        ("floor", "1.....>", "the map has room for 7 of 8 heroes"),
        ("hearth", "1..", "the map has room for 3 of 8 heroes"),
        ("floor", "1.....m>", "the map has room for 7 of 8 heroes"),
        ("floor", "1.......#>", "no way leads to the stairs from the start in row 1, column 1"),
        ("floor", "1.......L>", "no way leads to the stairs"),
        ("floor", "1.......p>", "no way leads to the stairs"),
        ("flight", "1..>.#2\n.....", "no way leads to the stairs from the start in row 1, column 7"),
        ("flight", "1.......>", "a flight ends with all 8 heroes within 2 steps"),
        ("arena", "1......>#K", "the boss in row 1, column 10 is walled in"),
        ("hearth", "1.......#K", "the boss in row 1, column 10 is walled in"),
    ] {
        assert_rejected(&(drawn_stage(role, map) + &gate), &format!("line 1: {expected}"));
    }
    assert_rejected(
        "[vault.tomb]\nmap = '1#K'\nlegend.K.monster = 'grund'",
        "line 1: the boss in row 1, column 3",
    );
}

#[test]
fn a_floor_that_can_be_opened_is_accepted() {
    for (map, gate) in [
        ("1.......L>", "unlocks = 'floor'"),
        ("1.......L>", "shifts = [{ bumped = true, tile = 'door' }]"),
        ("1.......L>", "reacts.fire = [{ tile = 'floor' }]"),
        ("1.......L>", "rolls_on = 'floor'"),
        ("1......L#>", "on_bump = [{ tile = 'stairs' }]"),
        ("1......>=K", ""),
        ("1......>#2", ""),
    ] {
        assert_eq!(
            load_pack(&(drawn_stage("arena", map) + &solid_tile("gate", gate))).err(),
            None,
            "{map} {gate}"
        );
    }
}

#[test]
fn a_replaced_tile_that_breaks_built_in_floors_is_reported_once() {
    assert_rejected(
        &format!("\n{}", solid_tile("door", "")),
        "line 2: the ways across made floors lead over `door`",
    );
    assert_rejected(&solid_tile("stairs", "stairs = true"), "line 1: made floors end at `stairs`");
    assert_rejected(
        &solid_tile("flight_stairs", "stairs = true"),
        "line 1: this spoils the built-in stage `flight_causeway`: no way leads to the stairs",
    );
    assert_eq!(load_pack(&solid_tile("door", "on_bump = [{ tile = 'open_door' }]")).err(), None);
}

#[test]
fn a_boss_who_cannot_die_and_a_hero_who_cannot_move_are_rejected() {
    let shielded = "phases = [{ at = 100 }, { at = 50, traits.flags = ['invulnerable'] }]";
    assert_rejected(&monster("king", shielded), "line 1: this boss is `invulnerable`");
    assert_eq!(load_pack(&monster("statue", "traits.flags = ['invulnerable']")).err(), None);
    let class =
        format!("[class.tree]\n{LOOK}\norder = 9\nhp = 9\nhp_per_level = 1\ntraits.flags = ['rooted']");
    assert_rejected(&class, "line 1: its heroes could never move");
    let sword =
        format!("[item.sword]\n{LOOK}\ngroup = 'weapon'\ndamage = [1, 2]\ntraits.flags = ['stunned']");
    assert_rejected(&sword, "line 1: this spoils the built-in class `warden`");
}

#[test]
fn a_map_that_random_spawns_could_overfill_is_rejected() {
    let map = square(46, |x, y| if y > 0 { 'c' } else { ['1', '>'].get(x).copied().unwrap_or('.') });
    assert_rejected(
        &stage("gaol", 11, "floor", &format!("{map}legend.c.random = 'captive'")),
        "line 1: a map holds 2000",
    );
}

#[test]
fn every_built_in_floor_passes_the_same_checks() {
    let reachability = Reachability::new(&CONTENT);
    for id in drawings_of(&CONTENT.stages.keys().map(Kind::as_str).collect::<Vec<_>>()) {
        let hand = hand(&CONTENT, "", &id);
        let ((plan, _), stage) = (mapgen::make_plan(&CONTENT, "", &hand).unwrap(), hand.stop.stage);
        assert_eq!(
            reachability.space_error(&plan, 0).or(reachability.exit_error(&plan, stage.role)),
            None,
            "{id}"
        );
    }
}

#[test]
fn a_scenario_that_cannot_be_won_is_served_but_fails_its_check() {
    let check = |map: &str| {
        let file = TomlFile::new("a.toml", &format!("name = 'x'\nmap = '{map}'"));
        Scenario::parse(&file, &CONTENT).unwrap();
        Scenario::check(&file, &CONTENT).map_err(|error| error.to_string())
    };
    assert_eq!(check("1......>"), Ok(()));
    assert!(check("1.......").unwrap_err().starts_with("a.toml, line 2: no way leads to the stairs"));
    assert!(check("1>").unwrap_err().starts_with("a.toml, line 2: the map has room for 2 of 8"));
}

use protocol::{Difficulty, Grid, Role, Status};

use super::bosses::seeds;
use super::*;
use crate::rules::ground;

const STAGES: [&str; 3] = ["flight_causeway", "flight_rift", "flight_gate"];
const LEVEL: u32 = 12;

fn start_flight<const HEROES: usize>() -> (TestGame, [Id; HEROES]) {
    TestGame::on_stage(STAGES[0], ["warden"; HEROES], LEVEL, 0)
}

fn spawn_awake(play: &mut TestGame, kind: &str, pos: Pos) -> Id {
    let monster = spawning::spawn(&mut play.game, &Spawn { awake: true, ..Spawn::new(kind.into(), pos) });
    time::update_opponents(&mut play.game);
    monster
}

fn steps_to_stairs(play: &TestGame) -> Grid<u8> {
    let terrain = &play.game.floor.terrain;
    let stairs = terrain.size().cells().find(|&pos| terrain.tile(pos).stairs).unwrap();
    let mut steps = Grid::filled(terrain.size(), u8::MAX);
    let is_gate = |pos| terrain.kind(pos).as_str().starts_with("flight_gate");
    for pos in
        terrain.flood(stairs, |pos| is_gate(pos) || terrain.walkable(pos) && !terrain.tile(pos).harmful)
    {
        let best = pos.neighbours().filter_map(|next| steps.get(next)).min().unwrap();
        steps.set(pos, if pos == stairs { 0 } else { best + 1 });
    }
    steps
}

/// The safest adjacent cell that is nearer to the stairs.
fn next_cell(play: &TestGame, steps: &Grid<u8>, from: Pos) -> Option<Pos> {
    let (game, terrain) = (&play.game, &play.game.floor.terrain);
    let nearer = from.neighbours().filter(|&pos| terrain.walkable(pos) && steps.get(pos) < steps.get(from));
    let is_foe =
        |pos: &Pos| game.world.positions.occupant(*pos).is_some_and(|id| game.world.monsters.has(id));
    let foes_beside = |pos: Pos| pos.neighbours().filter(is_foe).count();
    nearer.min_by_key(|&pos| (ground::is_harmful(game, pos), !ground::is_free(game, pos), foes_beside(pos)))
}

fn run_home(play: &mut TestGame) {
    let mut steps = steps_to_stairs(play);
    for _ in 0..1_000 {
        let ready = play.game.world.standing().find(|&hero| time::is_ready(&play.game, hero));
        let Some(hero) = ready.filter(|_| play.game.status == Status::Playing) else { return };
        if play.try_act(hero, Action::Descend).is_ok() {
            _ = play.input(Input::Depart);
            steps = steps_to_stairs(play);
            continue;
        }
        let from: Pos = play.pos(hero).into();
        let step = next_cell(play, &steps, from).and_then(|to| from.dir_to(to));
        if step.is_none_or(|dir| play.try_act(hero, Action::step(dir)).is_err()) {
            play.wait(hero, 1);
        }
    }
}

#[test]
fn the_flight_follows_the_king_and_is_three_short_stages() {
    let ahead = TestGame::on_stage("hollow_throne", ["warden"], LEVEL, 0).0.view().route.ahead;
    let stop = |leg| if let protocol::Leg::Stop(stop) = leg { Some((stop.stage, stop.depth)) } else { None };
    let expected = [0, 1, 2].map(|nth| Some((STAGES[nth].into(), [9, 5, 1][nth])));
    assert_eq!(ahead.into_iter().map(stop).collect::<Vec<_>>(), expected);
    for stage in &drawings_of(&STAGES) {
        let (play, [ada]) = TestGame::on_stage(stage, ["warden"], LEVEL, 0);
        let steps = steps_to_stairs(&play).get(play.pos(ada).into()).unwrap();
        assert!((40..=60).contains(&steps), "{stage} takes {steps} steps");
        assert_eq!((play.game.floor.role, play.game.floor.starts.len()), (Role::Flight, 8));
    }
}

#[test]
fn the_stairs_are_mapped_on_arrival() {
    for stage in &drawings_of(&STAGES) {
        let view = TestGame::on_stage(stage, ["warden"], LEVEL, 0).0.view();
        assert!(view.size().cells().any(|pos| view.tile(pos).is_some_and(|tile| tile.stairs)), "{stage}");
    }
}

#[test]
fn no_flight_stage_has_a_long_one_cell_corridor() {
    for stage in &drawings_of(&STAGES) {
        let (play, _) = TestGame::on_stage(stage, ["warden"], LEVEL, 0);
        let terrain = &play.game.floor.terrain;
        let is_tunnel = |&pos: &Pos| {
            terrain.walkable(pos) && [Dir::N, Dir::S].iter().all(|&dir| !terrain.walkable(pos.step(dir)))
        };
        let long = |pos: &Pos| (0..3).all(|dx| is_tunnel(&pos.offset(dx, 0)));
        assert_eq!(terrain.size().cells().find(long), None, "{stage}");
    }
}

#[test]
fn the_bearer_cannot_attack_but_barges_past() {
    let (mut play, [ada]) = start_flight();
    let ahead = Pos::from(play.pos(ada)).step(Dir::E);
    let huntsman = spawn_awake(&mut play, "rime_huntsman", ahead);
    assert!(play.try_act(ada, Action::Shoot { at: ahead, target: None }).is_err());
    play.walk(ada, Dir::E, 1);
    assert_eq!((play.pos(ada), play.attacks_on(huntsman)), (ahead.into(), 0));
}

#[test]
fn only_the_bearer_throws_the_fire_and_only_to_a_standing_friend_in_sight() {
    let (mut play, [ada, bo, far, down]) = start_flight();
    play.game.world.positions.set(far, Pos::new(40, 2));
    play.knock_down(down);
    assert!(play.try_act(bo, Action::PassFire { to: ada }).is_err());
    for to in [ada, far, down] {
        assert!(play.try_act(ada, Action::PassFire { to }).is_err());
    }
    play.act(ada, Action::PassFire { to: bo });
    assert_eq!(play.view().party.bearer, Some(bo));
}

#[test]
fn the_fire_leaps_from_a_bearer_who_falls_or_goes_away() {
    let (mut play, [ada, bo]) = start_flight();
    play.input(Input::Leave { hero: ada }).unwrap();
    assert_eq!(play.view().party.bearer, Some(bo));
    play.input(Input::Resume { hero: ada }).unwrap();
    play.knock_down(bo);
    play.wait(ada, 1);
    assert_eq!(play.view().party.bearer, Some(ada));
}

#[test]
fn throwing_the_fire_over_the_railing_turns_the_hounds_away() {
    let bites = |throw: bool| {
        let (mut play, [ada, bo]) = start_flight();
        play.remove_all_monsters();
        play.game.world.positions.set(ada, Pos::new(27, 3));
        play.game.world.positions.set(bo, Pos::new(27, 5));
        spawn_awake(&mut play, "rime_hound", Pos::new(25, 3));
        for round in 0..6 {
            play.act(
                ada,
                if throw && round == 0 { Action::PassFire { to: bo } } else { Action::step(Dir::E) },
            );
            play.walk(bo, Dir::E, 1);
        }
        play.attacks_on(ada) + play.attacks_on(bo)
    };
    assert!(bites(true) == 0 && bites(false) > 0, "{} and {}", bites(true), bites(false));
}

#[test]
fn waves_come_on_the_bearers_time_and_grow_with_the_party() {
    let (mut play, heroes) = start_flight::<4>();
    heroes.into_iter().for_each(|hero| _ = play.add_extra_hp(hero));
    let every = play.game.stage().unwrap().pursuit.as_ref().unwrap().every;
    for round in 1..=2 * every {
        heroes.into_iter().for_each(|hero| play.wait(hero, 1));
        let pursuers = play.game.world.monsters.iter().filter(|(_, state)| state.summoned);
        assert_eq!(pursuers.count() as u32, round / every * CONTENT.scaling(4).pursuers);
    }
}

#[test]
fn the_stairs_wait_for_everyone_who_stands() {
    let (mut play, [ada, bo]) = start_flight();
    play.put_on_stairs(ada);
    assert!(play.try_act(ada, Action::Descend).is_err());
    play.knock_down(bo);
    play.act(ada, Action::Descend);
    assert!(play.view().depth == 5 && play.game.world.is_standing(bo));
}

#[test]
fn on_easy_a_lone_bearer_of_any_class_who_keeps_running_gets_home() {
    for (class, seed) in CONTENT.classes.keys().flat_map(|class| (0..seeds(1)).map(move |seed| (class, seed)))
    {
        let (mut play, [ada]) = TestGame::on_stage(STAGES[0], [class.as_str()], LEVEL, seed);
        play.learn_first_offered_perks(ada);
        (play.game.party.embers, play.game.party.difficulty) =
            (CONTENT.difficulty(Difficulty::Easy).embers, Difficulty::Easy);
        let health = play.hp(ada);
        run_home(&mut play);
        println!("{class} lost {} of {health}", play.damage_taken_by(ada));
        assert_eq!(play.game.status, Status::Victory, "{class} on seed {seed}");
        assert!(play.damage_taken_by(ada) > 0);
    }
}

#[test]
fn on_easy_two_heroes_get_home_together() {
    for seed in 0..seeds(1) {
        let (mut play, heroes) = TestGame::on_stage(STAGES[0], ["warden"; 2], LEVEL, seed);
        play.game.party.difficulty = Difficulty::Easy;
        run_home(&mut play);
        println!("two lost {:?}", heroes.map(|hero| play.damage_taken_by(hero)));
        assert_eq!((play.game.status, play.view().depth), (Status::Victory, 1));
    }
}

#[test]
fn on_normal_a_bearer_who_only_runs_loses_more_than_all_their_health() {
    let (mut play, [ada]) = TestGame::on_stage(STAGES[0], ["ranger"], LEVEL, 0);
    let health = play.hp(ada);
    play.add_extra_hp(ada);
    run_home(&mut play);
    assert!(play.game.status == Status::Victory && play.damage_taken_by(ada) > health);
}

#[test]
fn the_last_gate_must_be_held_for_eight_rounds() {
    let (mut play, [ada]) = TestGame::on_stage(STAGES[2], ["warden"], LEVEL, 0);
    play.add_extra_hp(ada);
    let gate = play.game.floor.terrain.cells_of(&"flight_gate_shut".into()).next().unwrap();
    play.wait(ada, 10);
    play.game.world.positions.set(ada, gate.step(Dir::W));
    let rounds = (1..20).find(|_| {
        play.wait(ada, 1);
        play.game.floor.terrain.walkable(gate)
    });
    assert_eq!(rounds, Some(8));
}

#[test]
fn a_bearer_who_only_waits_is_defeated() {
    let (mut play, [ada]) = start_flight();
    (0..150).for_each(|_| _ = play.try_act(ada, Action::Wait));
    assert_eq!(play.game.status, Status::Defeat);
}

//! Bands of monsters: every floor has one that asks for two jobs, and each wakes together.

use protocol::rules::is_in_front;
use protocol::{Kind, Role};

use super::party_size_scaling::with_a_troll;
use super::*;
use crate::rules::{combat, ground};

#[test]
fn every_floor_from_the_second_has_one_of_its_bands_even_for_a_lone_hero() {
    for (id, stage) in CONTENT.stages.iter().filter(|(_, stage)| stage.role == Role::Floor && stage.depth > 1)
    {
        for seed in 0..4 {
            let floor = floor_of(id.as_str(), &seed.to_string());
            let is_listed = |spawn: &&Spawn| stage.bands.iter().any(|band| *band.id() == spawn.kind);
            let mut listed = floor.pending_spawns.iter().filter(is_listed);
            assert!(listed.any(|spawn| spawn.party_size == 1), "{id} on seed {seed}");
        }
    }
}

#[test]
fn each_act_has_at_least_three_bands_of_its_own() {
    for act in 0..4 {
        let stages = CONTENT.stages.values().filter(|stage| stage.depth.saturating_sub(1) / 3 == act);
        let bands: std::collections::BTreeSet<&Kind> =
            stages.flat_map(|it| &it.bands).map(|it| it.id()).collect();
        assert!(bands.len() >= 3, "act {act} has {bands:?}");
    }
}

/// Two heroes on an empty first floor, with two sleeping orcs of one band. The first is next to the first
/// hero.
fn with_a_band(hp: u32) -> (TestGame, [Id; 2], [Id; 2]) {
    let (mut play, heroes, far_troll) = with_a_troll();
    let near = ground::nearest_free_cell(&play.game, play.pos(heroes[0]).into()).unwrap();
    let far = ground::nearest_free_cell(&play.game, play.pos(far_troll).into()).unwrap();
    play.game.floor.pending_spawns.clear();
    let orc = |pos| Spawn { band: Some(99), hp: Some(hp), ..Spawn::new("orc".into(), pos) };
    let orcs = [near, far].map(|pos| spawning::spawn(&mut play.game, &orc(pos)));
    (play, heroes, orcs)
}

fn strike(play: &mut TestGame, hero: Id, foe: Id) {
    play.act(hero, Action::Shoot { at: play.pos(foe).into(), target: None });
}

#[test]
fn a_band_wakes_together_unless_the_sleeper_dies_of_one_blow() {
    for (hp, wakes) in [(900, true), (1, false)] {
        let (mut play, [ada, _], [near, far]) = with_a_band(hp);
        strike(&mut play, ada, near);
        assert_eq!(crate::ai::sleep::is_awake(&play.game, far), wakes);
    }
}

#[test]
fn part_of_a_band_comes_from_behind_but_only_as_much_as_the_party_has_brought() {
    let (mut play, [ada, _], [near, _]) = with_a_band(900);
    let hidden = |kind: &str, party_size| Spawn {
        band: Some(99),
        from_behind: true,
        party_size,
        ..Spawn::new(kind.into(), Pos::default())
    };
    play.game.floor.pending_spawns = vec![hidden("war_hound", 2), hidden("goblin_archer", 3)];
    spawning::spawn_pending(&mut play.game);
    let find = |play: &TestGame, kind: &str| play.game.world.kinds.ids_where(|_, it| it.as_str() == kind);
    assert_eq!(find(&play, "war_hound"), []);
    strike(&mut play, ada, near);
    let [hound] = find(&play, "war_hound")[..] else { panic!("no hound came") };
    let [hero, foe, hound_at] = [ada, near, hound].map(|actor| Pos::from(play.pos(actor)));
    assert!(!is_in_front(hero, foe, hound_at) && !combat::is_flanked(&play.game, hound, None));
    assert_eq!(find(&play, "goblin_archer"), []);
}

//! Each class fights the hardest room of floor 1 alone. It must usually win, and must get hurt.

use super::*;

const ROOM: &str = "........a\n1.......T\n........a";
const BAND: &str = r#"
embers = 0
[legend]
a = { monster = "orc", awake = true }
T = { monster = "troll", awake = true }
"#;
const FIGHTS: u32 = 20;

/// `(class, ability, status)`: a hero of `class` uses `ability` whenever the enemy troll lacks `status`.
type Plan = (&'static str, &'static str, &'static str);

const PLANS: [Plan; 6] = [
    ("warden", "shove", "weakened"),
    ("ranger", "pinning_shot", "rooted"),
    ("kindler", "fireburst", "burning"),
    ("tidecaller", "forked_bolt", "stunned"),
    ("reaper", "scythe_reap", "open_wound"),
    ("tinker", "set_springald", "stunned"),
];

/// A step to a free cell that is beside two foes or more.
fn reaping_step(play: &TestGame, hero: Id) -> Option<Action> {
    let (world, here) = (&play.game.world, play.hero(hero).pos());
    let foes: Vec<Pos> =
        world.monsters.ids().into_iter().filter_map(|foe| world.positions.get(foe)).collect();
    let is_good =
        |to: Pos| !foes.contains(&to) && foes.iter().filter(|foe| foe.steps_to(to) == 1).count() > 1;
    Dir::ALL
        .into_iter()
        .find(|&dir| play.game.tile(here.step(dir)).walkable && is_good(here.step(dir)))
        .map(Action::step)
}

/// Plays one fight by the given plan. Returns the hero's remaining health, in percent.
fn duel((class, ability, status): Plan, seed: u32) -> u32 {
    let (mut play, [hero]) = TestGame::with_classes([class], ROOM, BAND, seed);
    let troll = play.game.world.monsters.ids()[1];
    while play.game.world.is_standing(hero) {
        let world = &play.game.world;
        let foes = world.monsters.ids().into_iter();
        let nearest = foes.min_by_key(|&foe| (world.steps_between(hero, foe), play.hp(foe)));
        let Some(at) = nearest.and_then(|foe| world.positions.get(foe)) else { break };
        let mark = world.positions.get(troll).filter(|_| !play.has_status(troll, status));
        let cast = Action::Ability { ability: ability.into(), at: mark, target: None };
        let step = (class == "reaper").then(|| reaping_step(&play, hero)).flatten();
        let mut choices = step.into_iter().chain([cast, Action::Shoot { at, target: None }, Action::Wait]);
        assert!(choices.any(|action| play.try_act(hero, action).is_ok()));
    }
    play.hp(hero) * 100 / play.hero(hero).max_hp
}

#[test]
fn every_class_alone_wins_most_fights_with_a_troll_and_two_orcs_and_is_hurt_by_them() {
    assert_eq!(BTreeSet::from(PLANS.map(|plan| plan.0)), class_names().collect());
    let results = PLANS.map(|plan| {
        let left = Vec::from_iter((0..FIGHTS).map(|seed| duel(plan, seed)));
        (plan.0, left.iter().filter(|&&hp| hp > 0).count() as u32, left.iter().sum::<u32>() / FIGHTS)
    });
    assert!(results.iter().all(|&(_, wins, left)| wins * 2 > FIGHTS && left < 90), "{results:?}");
}

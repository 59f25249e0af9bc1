use protocol::Kind;

use super::*;
use crate::{AimedAction, Partnership};

fn at_the_foe(game: &TestGame, ability: Option<&str>) -> Action {
    let at = game.view().monsters().next().unwrap().pos();
    match ability {
        Some(ability) => Action::Ability { ability: ability.into(), at: Some(at), target: None },
        None => Action::Shoot { at, target: None },
    }
}

fn set_up(view: &View, hero: Id, action: &Action) -> Vec<(String, Id)> {
    let aimed = AimedAction::new(view, view.hero(hero).unwrap(), action).unwrap();
    aimed.sets_up().iter().map(|it| (it.combination.name.unwrap().to_owned(), it.friend)).collect()
}

#[test]
fn an_ability_sets_up_what_a_friends_ability_then_finishes() {
    let (mut game, [tidecaller, kindler]) = TestGame::from_map(["tidecaller", "kindler"], "21..B");
    let (undertow, fireburst) = (at_the_foe(&game, Some("undertow")), at_the_foe(&game, Some("fireburst")));
    assert!(set_up(game.view(), tidecaller, &undertow).contains(&("Scald".into(), kindler)));
    assert_eq!(AimedAction::new(game.view(), game.hero(kindler), &fireburst).unwrap().finishes(), []);

    assert!(game.try_act(tidecaller, undertow));
    let fireburst = at_the_foe(&game, Some("fireburst"));
    let finishes = AimedAction::new(game.view(), game.hero(kindler), &fireburst).unwrap().finishes();
    assert!(finishes.iter().any(|it| it.combination.name == Some("Scald")));
}

#[test]
fn a_weapon_hit_sets_up_a_combination_even_as_part_of_an_ability() {
    let (game, [ranger, tidecaller]) = TestGame::from_map(["ranger", "tidecaller"], "21..B");
    for ability in [None, Some("pinning_shot")] {
        assert!(
            set_up(game.view(), ranger, &at_the_foe(&game, ability)).contains(&("Fork".into(), tidecaller))
        );
    }
}

#[test]
fn nothing_is_set_up_on_an_immune_foe_on_a_friend_or_for_a_fallen_friend() {
    let (mut game, [tidecaller, kindler]) = TestGame::from_map(["tidecaller", "kindler"], "x21..B");
    let undertow = at_the_foe(&game, Some("undertow"));

    let mut view = game.view().clone();
    let brute = Arc::make_mut(Arc::make_mut(&mut view.legend).get_mut("brute").unwrap());
    brute.traits.immune = vec!["wet".into(), "slowed".into()];
    assert_eq!(set_up(&view, tidecaller, &undertow), []);

    let at = Some(game.hero(kindler).pos());
    let on_friend = Action::Ability { ability: "undertow".into(), at, target: None };
    assert_eq!(set_up(game.view(), tidecaller, &on_friend), []);

    game.walk(kindler, Dir::W);
    assert_eq!(set_up(game.view(), tidecaller, &undertow), []);
}

#[test]
fn both_heroes_of_a_combination_know_the_others_part() {
    let (game, [ranger, tidecaller]) = TestGame::from_map(["ranger", "tidecaller"], "12");
    let (pin, bolt) = (Kind::from("pinning_shot"), Kind::from("forked_bolt"));
    let fork = |all: Vec<Partnership<'_>>| {
        let fork = all.into_iter().find(|it| it.combination.name == Some("Fork")).unwrap();
        (fork.friend, fork.ability.cloned())
    };
    let started = fork(Partnership::started_by(game.view(), game.hero(ranger), &pin));
    assert_eq!(started, (tidecaller, Some(bolt.clone())));
    assert_eq!(fork(Partnership::finished_by(game.view(), game.hero(tidecaller), &bolt)), (ranger, None));
}

#[test]
fn a_shot_at_the_front_of_a_shield_finishes_nothing() {
    for (map, finishes) in [("2.1D...", false), ("..1D..2", true)] {
        let (mut game, [warden, ranger]) = TestGame::from_map(["warden", "ranger"], map);
        assert!(game.try_act(warden, at_the_foe(&game, Some("challenge"))));
        let shot = at_the_foe(&game, Some("pinning_shot"));
        let finished = AimedAction::new(game.view(), game.hero(ranger), &shot).unwrap().finishes();
        assert_eq!(!finished.is_empty(), finishes, "{map}");
    }
}

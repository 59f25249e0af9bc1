use super::*;

#[test]
fn a_potion_is_picked_up_in_passing_and_heals_when_drunk() {
    let (mut play, [ada]) = TestGame::with_settings("1!", "hero_hp = 30");
    play.walk(ada, Dir::E, 1);
    let item = carried(&play, ada)[0];
    assert_eq!(play.try_act(ada, Action::Use { item }), Err(Refusal::Impossible("You are not hurt.")));
    play.set_hp(ada, 5);
    play.act(ada, Action::Use { item });
    assert_eq!((play.hero(ada).hp, carried(&play, ada)), (25, vec![]));
}

#[test]
fn what_was_dropped_stays_until_it_is_picked_up_on_purpose() {
    let (mut play, [ada]) = TestGame::new("1!");
    play.walk(ada, Dir::E, 1);
    let item = carried(&play, ada)[0];
    play.act(ada, Action::Drop { item });
    play.walk(ada, Dir::W, 1);
    play.walk(ada, Dir::E, 1);
    assert_eq!(carried(&play, ada), []);
    play.act(ada, Action::PickUp { item: None });
    assert_eq!(carried(&play, ada), [item]);
}

#[test]
fn a_down_hero_can_hand_things_to_a_friend_in_sight() {
    let (mut play, [ada, bo, cy]) = TestGame::new("1!..2#3");
    play.walk(ada, Dir::E, 1);
    let item = carried(&play, ada)[0];
    play.knock_down(ada);
    assert!(play.try_act(ada, Action::Give { item, to: cy }).is_err());
    assert!(play.try_act(bo, Action::Give { item, to: bo }).is_err());
    play.act(ada, Action::Give { item, to: bo });
    assert_eq!(carried(&play, bo), [item]);
}

#[test]
fn a_full_pack_and_a_heap_on_the_floor_lose_nothing() {
    let (mut play, [ada, bo]) = TestGame::new(&format!("1{}2", "!".repeat(22)));
    play.walk(ada, Dir::E, 21);
    assert_eq!(play.try_act(ada, Action::PickUp { item: None }), Err(Refusal::PackFull("hero 0".into())));
    play.walk(bo, Dir::W, 1);
    assert!(play.try_act(bo, Action::Give { item: carried(&play, bo)[0], to: ada }).is_err());
    for item in carried(&play, ada) {
        play.act(ada, Action::Drop { item });
    }
    assert_eq!(play.view().items().filter(|item| item.pos() == Some(Pos::new(21, 0))).count(), 21);
}

#[test]
fn gear_relics_and_puzzle_pieces_are_never_picked_up_in_passing_and_everything_else_is() {
    for (kind, def) in &CONTENT.items {
        let (mut play, [ada]) = TestGame::with_settings("1x", &format!("legend.x = {{ item = '{kind}' }}"));
        play.walk(ada, Dir::E, 1);
        let stays =
            def.group.is_gear() || def.group == protocol::ItemGroup::Relic || kind.as_str() == "toll_weight";
        assert_eq!(on_the_ground(&play).len(), usize::from(stays), "{kind}");
    }
}

#[test]
fn swapping_gear_back_and_forth_gives_no_health_and_no_sparks() {
    for hp in [10, 30] {
        let (mut play, [ada]) = TestGame::with_settings("1", "hero_hp = 30");
        let [stone, locket] = ["oxblood_stone", "tinder_locket"].map(|kind| play.give_item(ada, kind));
        play.set_hp(ada, hp);
        let sparks = play.hero(ada).sparks;
        for item in [stone, stone, stone, locket, stone, locket, locket, locket] {
            play.act(ada, Action::Use { item });
            assert_eq!((play.hero(ada).hp, play.hero(ada).sparks), (hp, sparks));
        }
    }
}

#[test]
fn extra_sparks_and_flight_end_when_the_gear_comes_off() {
    let (mut play, [ada]) = TestGame::with_settings("1:", "legend.':' = { tile = 'chasm' }");
    let [locket, brooch] = ["tinder_locket", "thistledown"].map(|kind| play.give_item(ada, kind));
    let sparks = play.hero(ada).max_sparks;
    play.act(ada, Action::Use { item: locket });
    levelling::change_sparks(&mut play.game, ada, 99);
    play.act(ada, Action::Use { item: brooch });
    assert_eq!(play.hero(ada).sparks, sparks);
    play.walk(ada, Dir::E, 1);
    play.act(ada, Action::Drop { item: brooch });
    assert_eq!((play.pos(ada), on_the_ground(&play)[0].pos()), ((0, 0), Some(Pos::new(0, 0))));
}

#[test]
fn a_wand_runs_out_and_waiting_does_not_fill_it() {
    let (mut play, [ada]) = TestGame::new("1.");
    let item = play.give_item(ada, "lightning_wand");
    assert!(play.try_act(ada, Action::Use { item }).is_err());
    (0..3).for_each(|_| play.act(ada, use_at(item, 1)));
    play.wait(ada, 50);
    assert_eq!(play.try_act(ada, use_at(item, 1)), Err(Refusal::Impossible("It has no charges left.")));
}

#[test]
fn a_missile_lands_where_it_can_be_picked_up_again() {
    let legend = "legend = { ':' = { tile = 'chasm' }, Y = { tile = 'brazier' } }";
    for (map, aim, lands) in [("1..W.", 4, 3), ("1..#", 3, 2), ("1..:.", 4, 2), ("1..Y.", 4, 2)] {
        let (mut play, [ada]) = TestGame::with_settings(map, legend);
        let item = play.give_item(ada, "balanced_knife");
        play.act(ada, throw(item, aim));
        play.walk(ada, Dir::E, lands - 1);
        assert_eq!(carried(&play, ada), [], "{map}");
        play.walk(ada, Dir::E, 1);
        assert_eq!(carried(&play, ada), [item], "{map}");
    }
}

use super::*;

fn pack(play: &Play, hero: Id) -> Vec<Id> {
    play.view().pack(hero).filter(|item| !item.keepsake).map(|item| item.id).collect()
}

#[test]
fn a_potion_is_picked_up_in_passing_and_heals_when_drunk() {
    let (mut play, [ada]) = Play::with("1!", "hero_hp = 30");
    play.walk(ada, Dir::E, 1);
    let item = pack(&play, ada)[0];
    assert_eq!(play.attempt(ada, Action::Use { item }), Err(Refusal::Impossible("You are not hurt.")));
    play.set_hp(ada, 5);
    play.act(ada, Action::Use { item });
    assert_eq!((play.hero(ada).hp, pack(&play, ada)), (25, vec![]));
}

#[test]
fn what_was_dropped_stays_until_it_is_picked_up_on_purpose() {
    let (mut play, [ada]) = Play::new("1!");
    play.walk(ada, Dir::E, 1);
    let item = pack(&play, ada)[0];
    play.act(ada, Action::Drop { item });
    play.walk(ada, Dir::W, 1);
    play.walk(ada, Dir::E, 1);
    assert_eq!(pack(&play, ada), []);
    play.act(ada, Action::PickUp { item: None });
    assert_eq!(pack(&play, ada), [item]);
}

#[test]
fn a_down_hero_can_hand_things_to_a_friend_in_sight() {
    let (mut play, [ada, bo, cy]) = Play::new("1!..2#3");
    play.walk(ada, Dir::E, 1);
    let item = pack(&play, ada)[0];
    play.knock_down(ada);
    assert!(play.attempt(ada, Action::Give { item, to: cy }).is_err());
    assert!(play.attempt(bo, Action::Give { item, to: bo }).is_err());
    play.act(ada, Action::Give { item, to: bo });
    assert_eq!(pack(&play, bo), [item]);
}

#[test]
fn a_full_pack_and_a_heap_on_the_floor_lose_nothing() {
    let (mut play, [ada, bo]) = Play::new(&format!("1{}2", "!".repeat(22)));
    play.walk(ada, Dir::E, 21);
    assert_eq!(play.attempt(ada, Action::PickUp { item: None }), Err(Refusal::PackFull("hero 0".into())));
    play.walk(bo, Dir::W, 1);
    assert!(play.attempt(bo, Action::Give { item: pack(&play, bo)[0], to: ada }).is_err());
    for item in pack(&play, ada) {
        play.act(ada, Action::Drop { item });
    }
    assert_eq!(play.view().items().filter(|item| item.pos() == Some(Pos::new(21, 0))).count(), 21);
}

use protocol::ItemGroup;

use super::*;

fn unidentified_items(group: ItemGroup) -> impl Iterator<Item = &'static str> {
    let items = CONTENT.items.iter().filter(move |(_, item)| item.group == group && !item.known);
    items.map(|(kind, _)| kind.as_str())
}

#[test]
fn using_an_item_identifies_it_for_the_whole_party() {
    for try_it in [|item| Action::Use { item }, |item| throw(item, 1)] {
        let (mut play, [ada, bo]) = TestGame::new("1.#2");
        disguise(&mut play, "haste_potion", "murky_potion");
        let [hers, _] = [ada, bo].map(|hero| play.give_item(hero, "haste_potion"));
        let his =
            |play: &TestGame| play.view().pack(bo).find(|item| !item.keepsake).unwrap().name.to_string();
        assert_eq!(his(&play), "murky potion");
        play.act(ada, try_it(hers));
        assert_eq!(his(&play), "potion of haste");
        assert!(
            play.events
                .contains(&Event::Identified { was: "murky_potion".into(), look: "haste_potion".into() })
        );
    }
}

/// Handles an item in every way that should not identify it. Returns all that the party could observe.
fn observe_handling(kind: &str, look: &str) -> (View, Vec<Event>, Vec<Result<(), Refusal>>) {
    let (mut play, [ada, bo]) = TestGame::new("21........#.");
    disguise(&mut play, kind, look);
    let item = play.give_item(ada, kind);
    let mut answers: Vec<_> = [1, 9, 11].map(|x| play.try_act(ada, throw(item, x))).into();
    play.game.party.bearer = Some(ada);
    answers.extend([throw(item, 3), Action::Use { item }].map(|action| play.try_act(ada, action)));
    play.game.party.bearer = None;
    assert!(answers.iter().all(Result::is_err), "{kind}: {answers:?}");
    play.act(ada, Action::Drop { item });
    play.act(ada, Action::PickUp { item: None });
    play.act(ada, Action::Give { item, to: bo });
    (play.view(), play.events, answers)
}

#[test]
fn no_view_event_or_refusal_tells_one_unknown_item_from_another() {
    for (group, look) in [(ItemGroup::Potion, "murky_potion"), (ItemGroup::Scroll, "damp_scroll")] {
        let first = observe_handling(unidentified_items(group).next().unwrap(), look);
        unidentified_items(group).for_each(|kind| assert!(observe_handling(kind, look) == first, "{kind}"));
    }
}

#[test]
fn an_unknown_potion_breaks_where_its_preview_showed() {
    let (mut play, [ada, bo]) = TestGame::new("1.O..2");
    disguise(&mut play, "haste_potion", "murky_potion");
    let item = play.give_item(ada, "haste_potion");
    play.act(ada, throw(item, 5));
    assert!(play.events.contains(&Event::Threw { by: ada, look: "murky_potion".into(), at: Pos::new(2, 0) }));
    assert!(!play.has_status(bo, "hasted"));
}

#[test]
fn no_unidentified_item_downs_its_user_or_leaves_a_lasting_bad_status() {
    for kind in unidentified_items(ItemGroup::Potion).chain(unidentified_items(ItemGroup::Scroll)) {
        for hp in [1, 22] {
            let (mut play, [ada]) =
                TestGame::with_settings("g1g", "hero_hp = 22\nlegend.g = { tile = 'grass' }");
            disguise(&mut play, kind, "murky_potion");
            let item = play.give_item(ada, kind);
            play.set_hp(ada, hp);
            play.act(ada, Action::Use { item });
            play.wait(ada, 4);
            assert!(
                play.hp(ada) * 5 >= hp * 4 && !play.events.contains(&Event::Fell { hero: ada }),
                "{kind}"
            );
            assert!(play.hero(ada).conditions.iter().all(|on| CONTENT.statuses[&on.look].good), "{kind}");
        }
    }
}

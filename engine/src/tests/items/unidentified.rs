//! Potions and scrolls that the party has not yet tried.

use protocol::ItemGroup;

use super::*;

fn unknowns(group: ItemGroup) -> impl Iterator<Item = &'static str> {
    let items = CONTENT.items.iter().filter(move |(_, item)| item.group == group && !item.known);
    items.map(|(kind, _)| kind.as_str())
}

#[test]
fn what_one_hero_tries_the_whole_party_knows() {
    for try_it in [|item| Action::Use { item }, |item| throw(item, 1)] {
        let (mut play, [ada, bo]) = Play::new("1.#2");
        disguise(&mut play, "haste_potion", "murky_potion");
        let [hers, _] = [ada, bo].map(|hero| play.grant(hero, "haste_potion"));
        let his = |play: &Play| play.view().pack(bo).find(|item| !item.keepsake).unwrap().name.to_string();
        assert_eq!(his(&play), "murky potion");
        play.act(ada, try_it(hers));
        assert_eq!(his(&play), "potion of haste");
        assert!(
            play.events
                .contains(&Event::Identified { was: "murky_potion".into(), look: "haste_potion".into() })
        );
    }
}

/// All that the party is told while it handles the item in every way short of trying it.
fn handling(kind: &str, look: &str) -> (View, Vec<Event>, Vec<Result<(), Refusal>>) {
    let (mut play, [ada, bo]) = Play::new("21........#.");
    disguise(&mut play, kind, look);
    let item = play.grant(ada, kind);
    let mut answers: Vec<_> = [1, 9, 11].map(|x| play.attempt(ada, throw(item, x))).into();
    play.game.party.bearer = Some(ada);
    answers.extend([throw(item, 3), Action::Use { item }].map(|action| play.attempt(ada, action)));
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
        let first = handling(unknowns(group).next().unwrap(), look);
        unknowns(group).for_each(|kind| assert!(handling(kind, look) == first, "{kind}"));
    }
}

#[test]
fn an_unknown_potion_breaks_where_its_preview_showed() {
    let (mut play, [ada, bo]) = Play::new("1.O..2");
    disguise(&mut play, "haste_potion", "murky_potion");
    let item = play.grant(ada, "haste_potion");
    play.act(ada, throw(item, 5));
    assert!(play.events.contains(&Event::Threw { by: ada, look: "murky_potion".into(), at: Pos::new(2, 0) }));
    assert!(!play.has(bo, "hasted"));
}

#[test]
fn nothing_drunk_or_read_blind_fells_a_hero_or_ails_them_for_long() {
    for kind in unknowns(ItemGroup::Potion).chain(unknowns(ItemGroup::Scroll)) {
        for hp in [1, 22] {
            let (mut play, [ada]) = Play::with("g1g", "hero_hp = 22\nlegend.g = { tile = 'grass' }");
            disguise(&mut play, kind, "murky_potion");
            let item = play.grant(ada, kind);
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

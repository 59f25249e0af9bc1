use super::*;

fn set_length(length: &str) -> Action {
    Action::SetLength { length: length.into() }
}

#[test]
fn the_card_has_the_length_from_the_hello_and_follows_the_hearth() {
    let mut rig = Rig::in_the_dungeon();
    let ada =
        rig.join(hello_with("Ada", |hello| (hello.hearth, hello.length) = (true, Some("short".into()))));
    assert_eq!((rig.view(ada).route.length.as_str(), rig.view(ada).route.lengths.len()), ("short", 2));
    assert_eq!(rig.card().length.as_deref(), Some("short"));
    rig.act(ada, set_length("full"));
    assert_eq!(rig.card().length, None);
}

#[test]
fn an_unknown_length_makes_no_game_and_the_error_lists_the_known_ones() {
    let mut rig = Rig::in_the_dungeon();
    let ada = rig.join(hello_with("Ada", |hello| hello.length = Some("brief".into())));
    let failure = rig.clients[&ada].close_error.as_ref().unwrap();
    assert!(failure.code == ErrorCode::BadMessage && failure.message.contains("full, short"), "{failure}");
}

#[test]
fn a_daily_run_offers_no_other_length_and_keeps_its_own() {
    let mut rig = Rig::in_the_dungeon();
    let ada = rig.join(hello_with("Ada", |hello| (hello.hearth, hello.daily) = (true, true)));
    let seq = rig.act(ada, set_length("short"));
    assert_eq!(rig.refusals(ada), [(seq, RefusalCode::BadAction)]);
    assert_eq!((rig.view(ada).route.length.as_str(), rig.view(ada).route.lengths.len()), ("full", 0));
}

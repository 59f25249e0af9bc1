use super::*;

#[test]
fn a_run_played_alone_continues_where_it_was_left() {
    let ada = Person::new("Ada");
    ada.starts_a_game(PLAY_ALONE).keys("P").sees("Paused by Ada").quits().sees("Your run is saved");
    ada.continues().sees("Paused by Ada");
}

#[test]
fn a_run_on_a_server_continues_where_it_was_left() {
    let (server, ada) = (Served::start(Some(EMPTY_ROOM), &[]), Person::new("Ada"));
    ada.joins(&server.address).keys("ll").sees("#··@···#").quits();
    ada.continues().sees("#··@···#");
}

#[test]
fn a_displaced_client_is_told_why_and_does_not_fight_back() {
    let (mut server, ada) = (Served::start(Some(EMPTY_ROOM), &[]), Person::new("Ada"));
    let mut older = ada.joins(&server.address);
    let mut newer = ada.joins(&server.address);
    older.sees("Disconnected").sees("played from another connection");
    // A client that meant to come back would have done so by the time the newer one has.
    server.restart();
    newer.sees("connected again").keys("l").sees("#·@····#");
    assert!(older.keys("Q").ends().success());
    older.sees("played from another connection");
    newer.keys("l").sees("#··@···#");
}

#[test]
fn a_lost_token_is_reclaimed_with_one_key_from_the_party() {
    let (server, friend) = (Served::start(Some(EMPTY_ROOM), &[]), Person::new("Ada"));
    let mut ada = friend.joins(&server.address);
    Person::new("Bo").joins(&server.address).keys("lll").sees("#···@··#").quits();
    ada.sees("offline");

    let new_laptop = Person::new("Bo");
    let mut bo = new_laptop.runs(&["join", &server.address, "--name", "Bo"]);
    bo.sees("I am Bo").keys("\r").sees("Asking the party");
    ada.sees("Someone asks to play Bo").keys("V");
    bo.sees("#···@··#").keys("l");
    ada.sees("#····2·#");
}

#[test]
fn a_newcomer_with_an_absent_heros_name_can_pick_another() {
    let (server, newcomer) = (Served::start(Some(EMPTY_ROOM), &[]), Person::new("Bo"));
    let friend = Person::new("Ada");
    let mut ada = friend.joins(&server.address);
    Person::new("Bo").joins(&server.address).quits();
    ada.sees("offline");
    let mut pty = newcomer.runs(&["join", &server.address, "--name", "Bo"]);
    pty.sees("under another name").keys("n").sees("Your name").keys("Cy\r").sees("@ Cy");
}

#[test]
fn a_companion_added_at_the_hearth_sets_out_at_once_and_comes_back_with_the_run() {
    let ada = Person::new("Ada");
    let mut pty = ada.starts_a_game(PLAY_ALONE);
    pty.keys("C").sees("I am ready").keys("+").sees("Add: ").keys("a").sees("Wick").keys(">");
    pty.until("the first floor's scene", |text| !text.contains("Wick")).keys("\x1b").sees("Floor 1").quits();
    let mut pty = ada.continues();
    pty.until("the run", |text| text.contains("Wick") && !text.contains("off this list"));
    pty.keys("\x1b").sees("companion");
}

use super::*;

#[test]
fn a_run_played_alone_continues_where_it_was_left() {
    let ada = Person::new("Ada");
    ada.start_game(PLAY_ALONE).send("P").wait_for("Paused by Ada").quit().wait_for("Your run is saved");
    ada.continue_run().wait_for("Paused by Ada");
}

#[test]
fn a_run_on_a_server_continues_where_it_was_left() {
    let (server, ada) = (Server::start(Some(EMPTY_ROOM), &[]), Person::new("Ada"));
    ada.join(&server.address).send("ll").wait_for("#··@···#").quit();
    ada.continue_run().wait_for("#··@···#");
}

#[test]
fn a_displaced_client_shows_why_and_does_not_reconnect() {
    let (mut server, ada) = (Server::start(Some(EMPTY_ROOM), &[]), Person::new("Ada"));
    let mut older = ada.join(&server.address);
    let mut newer = ada.join(&server.address);
    older.wait_for("Disconnected").wait_for("played from another connection");
    // A server restart makes clients reconnect. `older` must not, or it would take the hero from `newer`.
    server.restart();
    newer.wait_for("connected again").send("l").wait_for("#·@····#");
    assert!(older.send("Q").wait_for_exit().success());
    older.wait_for("played from another connection");
    newer.send("l").wait_for("#··@···#");
}

#[test]
fn a_lost_token_is_reclaimed_with_one_key_from_the_party() {
    let (server, friend) = (Server::start(Some(EMPTY_ROOM), &[]), Person::new("Ada"));
    let mut ada = friend.join(&server.address);
    Person::new("Bo").join(&server.address).walk_east(3).quit();
    ada.wait_for("offline");

    let new_laptop = Person::new("Bo");
    let mut bo = new_laptop.run(&["join", &server.address, "--name", "Bo"]);
    bo.wait_for("I am Bo").send("\r").wait_for("Asking the party");
    ada.wait_for("Someone asks to play Bo").send("V");
    bo.wait_for("#···@··#").send("l");
    ada.wait_for("#····2·#");
}

#[test]
fn a_newcomer_with_an_absent_heros_name_can_pick_another() {
    let (server, newcomer) = (Server::start(Some(EMPTY_ROOM), &[]), Person::new("Bo"));
    let friend = Person::new("Ada");
    let mut ada = friend.join(&server.address);
    Person::new("Bo").join(&server.address).quit();
    ada.wait_for("offline");
    let mut pty = newcomer.run(&["join", &server.address, "--name", "Bo"]);
    pty.wait_for("under another name").send("n").wait_for("Your name").send("Cy\r").wait_for("@ Cy");
}

#[test]
fn a_companion_added_at_the_hearth_sets_out_at_once_and_comes_back_with_the_run() {
    let ada = Person::new("Ada");
    let mut pty = ada.start_game(PLAY_ALONE);
    pty.send("C").wait_for("The Cellar first]").send("N").wait_for("[none]");
    pty.send("+").wait_for("Add: ").send("a").wait_for("Wick").send(">");
    pty.wait_until("the first floor's scene", |text| !text.contains("Wick"))
        .send("\x1b")
        .wait_for("Floor 1")
        .quit();
    let mut pty = ada.continue_run();
    pty.wait_until("the run", |text| text.contains("Wick") && !text.contains("off this list"));
    pty.send("\x1b").wait_for("companion");
}

#[test]
fn a_new_connection_has_the_chat_and_the_quick_slots() {
    let room = "map = '12!....'\nlegend.'!'.item = 'healing'";
    let (mut server, ada) = (Server::start(Some(room), &[]), Person::new("Ada"));
    let _keeps_the_game_loaded = server.join("Bo", "dungeon");
    let mut pty = ada.join(&server.address);
    pty.send("l").wait_for("You pick up").send("i").click("Potions").wait_for("quick slot").send("s@");
    pty.wait_for("[@] healing").chat("remember this").quit();
    ada.continue_run().wait_for("Ada: remember this").wait_for("[@] healing").quit();
    assert_eq!(server.join("Cy", "dungeon").welcome.recent_chat, []);
    server.restart();
    ada.continue_run().wait_for("[@] healing");
}

#[test]
fn a_player_who_missed_the_end_of_a_private_run_gets_its_summary_and_its_replay() {
    let (mut server, ada) = (Server::start(Some("map = '>12'"), &[]), Person::new("Ada"));
    let mut private = hello("Bo", "ours");
    private.invite = Some("a-code-for-friends".into());
    let mut bo = server.join_with(private);
    ada.join(&format!("ws://{}/join/ours/a-code-for-friends", server.address)).quit();
    bo.act(protocol::Action::step(protocol::Dir::W));
    bo.act(protocol::Action::Descend);
    bo.wait_until(|bo| bo.view.status == protocol::Status::Victory);
    server.restart();
    ada.continue_run().wait_for("Victory").wait_for("Bo and Ada").send("w").wait_for("e export");
}

use super::*;

const GUARDED_STAIRS: &str = r#"
map = """
#######
#1>.###
#2.o###
#######
"""
hero_hp = 500
[legend]
o = { monster = "orc", awake = true, hp = 500 }
"#;

#[test]
fn two_players_see_each_others_moves_and_chat() {
    let (server, people) = (Server::start(Some(EMPTY_ROOM), &[]), ["Ada", "Bo"].map(Person::new));
    let [mut ada, mut bo] = people.each_ref().map(|person| person.join(&server.address));
    ada.wait_for("#2·····#").send("l").wait_for("#·@····#");
    bo.wait_for("#·1····#").send("\x1b[C\x1b[C").wait_for("#··@···#");
    ada.wait_for("#··2···#").chat("this way");
    bo.wait_for("Ada: this way").chat("好的");
    ada.wait_for("Bo: 好的");
}

#[test]
fn two_players_share_a_fight_and_win_by_the_stairs() {
    let server = Server::start(Some(GUARDED_STAIRS), &["--patience", "600"]);
    let people = ["Ada", "Bo"].map(Person::new);
    let [mut ada, mut bo] = people.each_ref().map(|person| person.join(&server.address));
    ada.wait_for("2 Bo").send("l").wait_for("Waiting for Bo").send("n").wait_for("Held: attack");
    bo.wait_for("Ada waits for you").wait_for("holding").send("l");
    ada.wait_until("her held blow", |text| text.contains("You hit") || text.contains("You miss"));
    // A friend's misses are not logged, so only a hit can be checked on the other screen.
    if ada.text().contains("You hit") {
        bo.wait_for("Ada hits");
    }
    bo.wait_until("the end of her holding", |text| !text.contains("holding")).send(".");
    ada.wait_until("the next round", |text| text.contains("takes the stairs")).send(">");
    bo.wait_for("Ada calls you down").send(">");
    for player in [&mut ada, &mut bo] {
        assert!(player.wait_for("Victory").wait_for("Ada and Bo").send("Q").wait_for_exit().success());
        assert!(player.text().starts_with("Victory"), "{}", player.text());
    }
}

/// The arguments of the join command on the host's screen, with the address changed to loopback.
fn invitation(host: &mut Pty) -> Vec<String> {
    let drawn =
        |text: &str| text.split_once(INVITATION).is_some_and(|(_, below)| below.contains("Esc close"));
    let text = host.wait_until("the invitation", drawn).text();
    let mut words = text[text.find(INVITATION).unwrap()..].split_whitespace().skip(1);
    let (command, link) = (words.next().unwrap(), words.next().unwrap().trim_matches('"'));
    let (scheme, port_and_path) = (link.split_once("://").unwrap().0, link.rsplit_once(':').unwrap().1);
    vec![command.to_owned(), format!("{scheme}://127.0.0.1:{port_and_path}")]
}

#[test]
fn a_friend_joins_by_the_command_shown_and_comes_back_when_the_host_continues() {
    let (host, friend) = (Person::new("Ada"), Person::new("Bo"));
    let mut ada = host.start_game(HOST);
    let command = invitation(&mut ada);
    let mut bo = friend.run(&[&command[0], &command[1]]);
    bo.accept_class().wait_for("Ada").chat("made it");
    ada.send("\r").accept_class().wait_for(": made it").quit().wait_for("run this again");

    bo.wait_for("Reconnecting").wait_for("The host has stopped. The run is saved, and goes on");

    let mut ada = host.continue_run();
    ada.wait_for("Send friends this link").send("I");
    assert_eq!(invitation(&mut ada), command);
    bo.wait_for("connected again").chat("still here");
    ada.send("\r").accept_class().wait_for(": still here");
}

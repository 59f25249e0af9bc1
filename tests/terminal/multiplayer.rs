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
    let (server, people) = (Served::start(Some(EMPTY_ROOM), &[]), ["Ada", "Bo"].map(Person::new));
    let [mut ada, mut bo] = people.each_ref().map(|person| person.joins(&server.address));
    ada.sees("#2·····#").keys("l").sees("#·@····#");
    bo.sees("#·1····#").keys("\x1b[C\x1b[C").sees("#··@···#");
    ada.sees("#··2···#").says("this way");
    bo.sees("Ada: this way").says("好的");
    ada.sees("Bo: 好的");
}

#[test]
fn two_players_share_a_fight_and_win_by_the_stairs() {
    let server = Served::start(Some(GUARDED_STAIRS), &["--patience", "600"]);
    let people = ["Ada", "Bo"].map(Person::new);
    let [mut ada, mut bo] = people.each_ref().map(|person| person.joins(&server.address));
    ada.sees("2 Bo").keys("l").sees("Waiting for Bo").keys("n").sees("Held: attack");
    bo.sees("Ada waits for you").sees("holding").keys("l");
    ada.until("her held blow", |text| text.contains("You hit") || text.contains("You miss"));
    // A friend's miss is not logged.
    if ada.text().contains("You hit") {
        bo.sees("Ada hits");
    }
    bo.until("the end of her holding", |text| !text.contains("holding")).keys(".");
    ada.until("the next round", |text| text.contains("takes the stairs")).keys(">");
    bo.sees("Ada calls you down").keys(">");
    for player in [&mut ada, &mut bo] {
        assert!(player.sees("Victory").sees("Ada and Bo").keys("Q").ends().success());
        assert!(player.text().starts_with("Victory"), "{}", player.text());
    }
}

/// The command on the host's screen, with loopback for the machine's address.
fn invitation(host: &mut Pty) -> Vec<String> {
    let drawn =
        |text: &str| text.split_once(INVITATION).is_some_and(|(_, below)| below.contains("Esc close"));
    let text = host.until("the invitation", drawn).text();
    let mut words = text[text.find(INVITATION).unwrap()..].split_whitespace().skip(1);
    let (command, link) = (words.next().unwrap(), words.next().unwrap().trim_matches('"'));
    let (scheme, port_and_path) = (link.split_once("://").unwrap().0, link.rsplit_once(':').unwrap().1);
    vec![command.to_owned(), format!("{scheme}://127.0.0.1:{port_and_path}")]
}

#[test]
fn a_friend_joins_by_the_command_shown_and_comes_back_when_the_host_continues() {
    let (host, friend) = (Person::new("Ada"), Person::new("Bo"));
    let mut ada = host.starts_a_game(HOST);
    let command = invitation(&mut ada);
    let mut bo = friend.runs(&[&command[0], &command[1]]);
    bo.keeps_the_class().sees("Ada").says("made it");
    ada.keys("\r").keeps_the_class().sees(": made it").quits().sees("run the same command");

    bo.sees("Reconnecting").until("how the run resumes", |text| {
        let log: Vec<&str> = text.lines().filter_map(|line| line.rsplit('│').next()).map(str::trim).collect();
        log.join(" ").contains("The run is saved, and goes on when they start it again.")
    });

    let mut ada = host.continues();
    assert_eq!(invitation(&mut ada), command);
    bo.sees("connected again").says("still here");
    ada.keys("\r").keeps_the_class().sees(": still here");
}

//! Real Chromiums, each with a fresh profile.

use serde_json::json;

use super::*;
use crate::rig::browser::Browser;

/// From the lobby, makes a private game with the offered name, and takes this many steps.
fn make_a_private_game(browser: &mut Browser, name: &str, steps: usize) {
    browser.shows("New game");
    browser.types("n");
    browser.shows("Its name");
    browser.types(&format!("{name}\t\t \r"));
    browser.shows(ON_THE_MAP);
    browser.steps_east(steps);
}

fn hero_after(steps: usize) -> String {
    format!("#{}@{}#", "·".repeat(steps), "·".repeat(4 - steps))
}

/// Picks a row of Continue, from a fresh load of the front page.
fn continue_with(browser: &mut Browser, front_page: &str, row: char) {
    browser.go_to(front_page).shows("New game");
    browser.types("\x1b");
    browser.shows("Continue");
    browser.types("c");
    browser.shows("off this list");
    browser.types(&row.to_string());
}

#[test]
fn newcomers_who_take_the_offered_name_each_get_a_game_of_their_own() {
    if !Browser::is_installed() {
        return;
    }
    let server = Served::start(Some(ROOM), &[]);
    let [mut ada, mut bo, mut cy] = [(); 3].map(|()| Browser::open(&format!("http://{}", server.address)));
    for browser in [&mut ada, &mut bo] {
        browser.shows("New game");
    }
    ada.types("nAda\r");
    ada.shows(ON_THE_MAP);
    make_a_private_game(&mut bo, "Bo", 1);
    make_a_private_game(&mut cy, "Cy", 2);
    assert_eq!(open_games(&server), ["Our game"]);
    assert_eq!(enter(&server, hello("Di", "Our game")).view.heroes().count(), 2);
    // A reload goes back to the game under the name that it was given.
    let address = bo.evaluate("location.href").as_str().unwrap().to_owned();
    bo.go_to("about:blank").go_to(&address).shows(&hero_after(1));
}

#[test]
fn two_tabs_each_keep_their_game_and_their_options() {
    if !Browser::is_installed() {
        return;
    }
    let server = Served::start(Some(ROOM), &[]);
    let front_page = format!("http://{}/", server.address);
    let mut browser = Browser::open(&front_page);
    browser.shows("New game");
    let first = browser.new_tab(&front_page);
    for (steps, option) in [(1, "Motion"), (2, "Bell")] {
        make_a_private_game(&mut browser, "Ada", steps);
        browser.types("O");
        browser.shows(option);
        let before = browser.last_screen().to_owned();
        browser.tap(option).comes_to("the change", &|text| text != before);
        browser.switch_to(first.clone());
    }
    let options = "Object.keys(localStorage).filter((key) => key.includes(' option ')).length";
    crate::rig::prerequisites::until("both options are kept", || browser.evaluate(options) == 2);
    for (row, steps) in [('b', 1), ('b', 2)] {
        continue_with(&mut browser, &front_page, row);
        browser.shows(&hero_after(steps));
    }
    assert_eq!(browser.faults, [""; 0]);
}

#[test]
fn a_personal_link_is_offered_at_once_and_outlasts_the_browsers_storage() {
    if !Browser::is_installed() {
        return;
    }
    let (server, home) = (Served::start(Some(ROOM), &[]), tempdir().unwrap());
    let mut first = Browser::open(&format!("http://{}", server.address));
    make_a_private_game(&mut first, "Ada", 1);
    first.shows("personal link");
    crate::rig::prerequisites::until("the button is offered", || {
        first.evaluate("document.getElementById('personal').hidden") == false
    });
    let link = personal_link_in(&mut first);
    drop(first);

    let mut second = Browser::open(&link);
    second.shows("This is not an invitation");
    assert_eq!(second.evaluate("location.hash"), "");
    second.types("y");
    second.shows("Welcome back, Ada");
    second.types("\r");
    second.shows(ONE_STEP_ON);
    continue_with(&mut second, &format!("http://{}/", server.address), 'a');
    second.shows(ONE_STEP_ON);

    let mut terminal = Pty::run(home.path(), &["join", &link]);
    terminal.sees("not an invitation").keys("y").sees("Welcome back").keys("\r").sees(ONE_STEP_ON);
    terminal
        .keys("\x1b")
        .sees("Your personal link")
        .keys("L")
        .sees("Revoke it")
        .keys("x")
        .sees("Yes, revoke")
        .keys("y");
    assert_ne!(link_on(&terminal.sees("Revoke it").text()), link);
    second.go_to("about:blank").go_to(&link).shows("not an invitation");
    second.types("y");
    second.shows("has been revoked");
}

#[test]
fn a_link_finds_a_game_whatever_its_name_and_never_makes_one() {
    if !Browser::is_installed() {
        return;
    }
    let (server, home) = (Served::start(Some(ROOM), &[]), tempdir().unwrap());
    let mut browser = Browser::open(&format!("http://{}/join/gone", server.address));
    browser.shows("Your name");
    browser.types("Bo\r");
    browser.shows("no game named");
    assert_eq!(open_games(&server), [""; 0]);
    for (game, end) in [("..", ""), (".", ""), ("Mr.", "."), ("crypt", ".")] {
        let mut ada = join(home.path(), &[&format!("ws://{}", server.address), "--game", game]);
        let link = link_on(
            &ada.sees(ON_THE_MAP)
                .keys("\x1b")
                .sees("Invite a friend")
                .keys("i")
                .sees("Send this link")
                .text(),
        );
        browser.go_to(&format!("{link}{end}")).shows(&format!("Join {game}"));
        browser.types("Bo\r");
        browser.shows("Ada");
    }
    assert_eq!(open_games(&server).len(), 4);
}

/// What release 0.1.0 left in a browser, first where it is and then as the plain page hands it on.
#[test]
fn an_old_browsers_heroes_are_kept_and_can_move_in_beside_others() {
    if !Browser::is_installed() {
        return;
    }
    let server = Served::start(Some(ROOM), &[]);
    let front_page = format!("http://{}/", server.address);
    let stored = |secret: &str, game: &str, steps| {
        let token = hex::encode(<sha2::Sha256 as sha2::Digest>::digest(format!("{secret} ada")));
        let mut ada = enter(
            &server,
            hello_with("Ada", game, |it| (it.token, it.invite) = (Some(token), Some("c0de".into()))),
        );
        (0..steps).for_each(|_| ada.act(protocol::Action::step(protocol::Dir::E)));
        let run = json!({"run": ada.welcome.run, "place": {"remote": "ws://example.org/ws"}, "game": game, "name": "Ada",
            "invite": "c0de", "port": null, "depth": 1, "party": ["Ada"]});
        json!({"name": "Ada", "password": null, "runs": [run], "tips_seen": [], "options": {}}).to_string()
    };
    let [own, moved] = ["a", "b"].map(|letter| letter.repeat(32));
    let mut browser = Browser::open(&format!("{front_page}healthz"));
    let store = format!(
        "location.pathname === '/healthz' && !!Object.assign(localStorage, {})",
        json!({"torchbound  secret": own, "torchbound  keepsake": stored(&own, "crypt", 1)})
    );
    crate::rig::prerequisites::until("the old entries are stored", || browser.evaluate(&store) == true);
    let keepsake = json!({"keepsake": stored(&moved, "cellar", 2)});
    let fragment = json!({"proof": "0f", "secret": moved, "keepsake": keepsake, "hash": ""});
    let fragment = browser.evaluate(&format!("encodeURIComponent(JSON.stringify({fragment}))"));
    let link = format!("{front_page}#moved={}", fragment.as_str().unwrap());
    // Without the plain page's cookie, it is a stranger's link.
    browser.go_to(&link).shows("New game");
    assert_eq!(browser.evaluate("JSON.stringify(localStorage).includes('cellar')"), false);
    browser.evaluate("document.cookie = 'torchbound-move=0f; path=/'");
    browser.go_to("about:blank").go_to(&link).shows("New game");
    assert_eq!(browser.evaluate("location.hash"), "");
    for steps in [2, 1] {
        continue_with(&mut browser, &front_page, 'b');
        browser.shows(&hero_after(steps));
    }
}

use serde_json::json;

use super::*;

/// A server, the URL of its front page, and a browser there. `None` if no browser is installed.
fn open_lobby() -> Option<(Server, String, Browser)> {
    if !Browser::is_installed() {
        return None;
    }
    let server = Server::start(Some(ROOM), &[]);
    let front_page = format!("http://{}/", server.address);
    let mut browser = Browser::open(&front_page);
    browser.wait_for("New game");
    Some((server, front_page, browser))
}

/// From the lobby, creates a private game as the player `name`, and walks `steps` cells east.
fn create_private_game(browser: &mut Browser, name: &str, steps: usize) {
    browser.wait_for("New game");
    browser.send_keys("n");
    browser.wait_for("Game name");
    browser.send_keys(&format!("{name}\t\t \r"));
    browser.wait_for(ON_THE_MAP);
    browser.walk_east(steps);
}

fn row_after(steps: usize) -> String {
    format!("#{}@{}#", "·".repeat(steps), "·".repeat(4 - steps))
}

/// Reloads the front page, and resumes the saved run in row `row` of the "Continue" menu.
fn continue_with(browser: &mut Browser, front_page: &str, row: char) {
    browser.go_to(front_page).wait_for("off this list");
    browser.send_keys(&row.to_string());
}

#[test]
fn newcomers_who_take_the_offered_name_each_get_a_game_of_their_own() {
    if !Browser::is_installed() {
        return;
    }
    let server = Server::start(Some(ROOM), &[]);
    let [mut ada, mut bo, mut cy] = [(); 3].map(|()| Browser::open(&format!("http://{}", server.address)));
    for browser in [&mut ada, &mut bo] {
        browser.wait_for("New game");
    }
    ada.send_keys("nAda\r");
    ada.wait_for(ON_THE_MAP);
    create_private_game(&mut bo, "Bo", 1);
    create_private_game(&mut cy, "Cy", 2);
    assert_eq!(open_games(&server.address), ["Our game"]);
    assert_eq!(server.join_with(hello("Di", "Our game")).view.heroes().count(), 2);
    // Reloading must bring Bo back to his own game, although the server gave that game a different name.
    let address = bo.evaluate("location.href").as_str().unwrap().to_owned();
    bo.go_to("about:blank").go_to(&address).wait_for(&row_after(1));
}

#[test]
fn two_tabs_each_keep_their_game_and_their_options() {
    let Some((_server, front_page, mut browser)) = open_lobby() else { return };
    let first = browser.new_tab(&front_page);
    for (steps, option) in [(1, "Motion"), (2, "Bell")] {
        create_private_game(&mut browser, "Ada", steps);
        browser.send_keys("O");
        browser.wait_for(option);
        browser.click(option).settle();
        browser.switch_to(first.clone());
    }
    let options = "Object.keys(localStorage).filter((key) => key.includes(' option ')).length";
    poll_until("both options are kept", || browser.evaluate(options) == 2);
    for (row, steps) in [('b', 1), ('b', 2)] {
        continue_with(&mut browser, &front_page, row);
        browser.wait_for(&row_after(steps));
    }
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn a_personal_link_is_offered_at_once_and_outlasts_the_browsers_storage() {
    if !Browser::is_installed() {
        return;
    }
    let (server, home) = (Server::start(Some(ROOM), &[]), tempdir().unwrap());
    let mut first = Browser::open(&format!("http://{}", server.address));
    create_private_game(&mut first, "Ada", 1);
    first.wait_for("personal link");
    let link = read_personal_link(&mut first);
    drop(first);

    let mut second = Browser::open(&link);
    second.wait_for("This is not an invitation");
    assert_eq!(second.evaluate("location.hash"), "");
    second.send_keys("y");
    second.wait_for("Welcome back, Ada");
    second.send_keys("\r");
    second.wait_for(ONE_STEP_EAST);
    continue_with(&mut second, &format!("http://{}/", server.address), 'a');
    second.wait_for(ONE_STEP_EAST);

    let mut terminal = Pty::run(home.path(), &["join", &link]);
    terminal
        .wait_for("not an invitation")
        .send("y")
        .wait_for("Welcome back")
        .send("\r")
        .wait_for(ONE_STEP_EAST);
    terminal
        .send("\x1b")
        .wait_for("Your personal link")
        .send("L")
        .wait_for("Revoke it")
        .send("x")
        .wait_for("Yes, revoke")
        .send("y");
    assert_ne!(first_link(&terminal.wait_for("Revoke it").text()), link);
    second.go_to("about:blank").go_to(&link).wait_for("not an invitation");
    second.send_keys("y");
    second.wait_for("has been revoked");
}

#[test]
fn a_link_finds_a_game_whatever_its_name_and_never_makes_one() {
    if !Browser::is_installed() {
        return;
    }
    let (server, home) = (Server::start(Some(ROOM), &[]), tempdir().unwrap());
    let mut browser = Browser::open(&format!("http://{}/join/gone", server.address));
    browser.wait_for("Your name");
    browser.send_keys("Bo\r");
    browser.wait_for("no game named");
    assert_eq!(open_games(&server.address), [""; 0]);
    for (game, end) in [("..", ""), (".", ""), ("Mr.", "."), ("crypt", ".")] {
        let mut ada = join(home.path(), &[&format!("ws://{}", server.address), "--game", game]);
        let link = first_link(&ada.wait_for(ON_THE_MAP).open_invitation().wait_for("Send this link").text());
        browser.go_to(&format!("{link}{end}")).wait_for(&format!("Join {game}"));
        browser.send_keys("Bo\r");
        browser.wait_for("Ada");
    }
    assert_eq!(open_games(&server.address).len(), 4);
}

/// The page must keep heroes that release 0.1.0 saved, and add those carried over from the site's HTTP URL.
#[test]
fn heroes_in_old_browser_storage_are_kept_and_can_be_merged() {
    if !Browser::is_installed() {
        return;
    }
    let server = Server::start(Some(ROOM), &[]);
    let front_page = format!("http://{}/", server.address);
    let stored = |secret: &str, game: &str, steps| {
        let token = hex::encode(<sha2::Sha256 as sha2::Digest>::digest(format!("{secret} ada")));
        let mut ada = server.join_with(hello_with("Ada", game, |it| {
            (it.token, it.invite) = (Some(token), Some("c0de".into()))
        }));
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
    poll_until("the old entries are stored", || browser.evaluate(&store) == true);
    let keepsake = json!({"keepsake": stored(&moved, "cellar", 2)});
    let fragment = json!({"proof": "0f", "secret": moved, "keepsake": keepsake, "hash": ""});
    let fragment = browser.evaluate(&format!("encodeURIComponent(JSON.stringify({fragment}))"));
    let link = format!("{front_page}#moved={}", fragment.as_str().unwrap());
    // The page must ignore the saved runs in the link, until a cookie proves that this site sent them.
    browser.go_to(&link).wait_for("off this list");
    assert_eq!(browser.evaluate("JSON.stringify(localStorage).includes('cellar')"), false);
    browser.evaluate("document.cookie = 'torchbound-move=0f; path=/'");
    browser.go_to("about:blank").go_to(&link).wait_for("off this list");
    assert_eq!(browser.evaluate("location.hash"), "");
    for steps in [2, 1] {
        continue_with(&mut browser, &front_page, 'b');
        browser.wait_for(&row_after(steps));
    }
}

#[test]
fn a_returning_players_games_come_first_on_the_front_page_with_their_names() {
    let Some((_server, front_page, mut browser)) = open_lobby() else { return };
    browser.send_keys("nAda\tFriday club\r");
    browser.wait_for(ON_THE_MAP);
    browser.walk_east(1).go_to(&front_page).wait_for("Friday club · Ada");
    browser.click("Other games").wait_for("New game");
}

use protocol::{Ask, Hello, Question};

use super::*;
use crate::address::ServerLocation;

pub(super) fn card(run: &str, names: &[&str], rest: Value) -> Value {
    let hero = |name: &&str| json!({"name": name, "class": "warden", "companion": *name == "Wick"});
    let mut card = json!({
        "run": run, "game": run, "heroes": names.iter().map(hero).collect::<Vec<_>>(), "depth": 3, "level": 2,
        "place": "The Cistern", "ranking": "ranked", "day": "2026-03-14", "room": 8 - names.len(),
    });
    card.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    card
}

pub(super) fn listing(runs: Vec<Value>) -> Value {
    json!({"type": "listing", "runs": runs, "today": "2026-03-15", "may_create": true, "has_daily": true})
}

fn games() -> Value {
    listing(vec![
        card("crypt", &["Bo", "Cy"], json!({"active": true})),
        card("Ada's game", &["李小龍"], json!({"role": "hearth", "difficulty": "hard", "active": true})),
        card("a long \u{1b}[2Jevening in the cellars", &["Di"], json!({"room": 0, "ranking": "daily"})),
    ])
}

pub(super) fn scores() -> Value {
    let won = json!({"status": "victory", "role": "flight", "points": 2175, "assisted": true});
    listing(vec![
        card("5f0c11aa90", &["Ada", "Bo", "Wick"], won),
        card("77b2e40d13", &["Cy"], json!({"status": "defeat", "role": "flight", "points": 1800})),
        card("c01dbeef42", &["Di"], json!({"status": "defeat", "points": 320, "difficulty": "easy"})),
    ])
}

impl Client {
    fn loading_lobby(environment: &str) -> Self {
        let mut client = Self::at_title(environment);
        client.keys("j").press(Key::Tab).keys("example.org").press(Key::Enter);
        client
    }

    fn in_lobby(environment: &str) -> Self {
        let mut client = Self::loading_lobby(environment);
        client.answer(games());
        client
    }

    pub(super) fn answer(&mut self, frame: Value) -> &mut Self {
        self.handle(Event::Connected(None)).receive(frame).sent();
        self
    }

    /// Completes the connection, and returns the query that the client sends.
    #[track_caller]
    pub(super) fn asks(&mut self) -> Ask {
        let Some(ClientMessage::Ask(ask)) = self.handle(Event::Connected(None)).sent().pop() else {
            panic!("no ask")
        };
        ask
    }

    #[track_caller]
    pub(super) fn sent_hello(&mut self) -> Hello {
        let Some(ClientMessage::Hello(hello)) = self.handle(Event::Connected(None)).sent().pop() else {
            panic!("no hello")
        };
        *hello
    }

    pub(super) fn requests(&mut self) -> Vec<IoRequest> {
        std::iter::from_fn(|| self.app.poll_request()).collect()
    }
}

pub(super) fn screens(environment: &str) -> Vec<(&'static str, Client)> {
    let (title, lobby) = (|| Client::at_title(environment), || Client::in_lobby(environment));
    vec![
        after("lobby", lobby(), |client| client.keys("jj")),
        after("new_game", lobby(), |client| client.keys("n").press(Key::Tab)),
        after("daily", title(), |client| client.keys("d")),
        after("scores", title(), |client| client.keys("s").answer(scores())),
        after("no_scores", title(), |client| client.keys("s").answer(listing(Vec::new()))),
        after("daily_scores", lobby(), |client| {
            let run = |name, points, retry| {
                card(
                    "r",
                    &[name],
                    json!({"status": "defeat", "ranking": "daily", "points": points, "retry": retry}),
                )
            };
            client
                .press(Key::Tab)
                .press(Key::Tab)
                .answer(listing(vec![run("Bo", 320, false), run("Bo", 650, true)]))
                .keys("j")
        }),
    ]
}

#[test]
fn a_bare_address_queries_the_games_and_then_disconnects() {
    let mut client = Client::loading_lobby(TRUE_COLOUR);
    assert_eq!(
        client.requests(),
        [IoRequest::Connect(ServerLocation::Remote(
            "wss://example.org:4747".parse::<crate::Address>().unwrap().endpoint
        ))]
    );
    assert_eq!(client.asks().question, Question::Games);
    assert_eq!(
        (client.receive(games()).requests(), client.app.deadline()),
        (vec![IoRequest::Disconnect], None)
    );
}

#[test]
fn an_invite_link_skips_the_lobby() {
    let mut client = Client::at_title(TRUE_COLOUR);
    client.keys("j").press(Key::Tab).paste("http://example.org/join/crypt/a1").press(Key::Enter);
    assert_eq!(client.sent_hello().game, "crypt");
}

#[test]
fn a_click_on_a_game_joins_it_and_never_makes_it() {
    let hello = Client::in_lobby(TRUE_COLOUR).click_on("crypt").sent_hello();
    assert_eq!((&*hello.name, &*hello.game, hello.create), ("Ada", "crypt", Some(false)));
}

#[test]
fn a_new_game_gets_a_free_name_and_can_be_private() {
    let mut client = Client::in_lobby(TRUE_COLOUR);
    let hello = client.keys("n").click_on("those I invite").click_on("Enter").sent_hello();
    assert!(hello.game == "Ada's game 2" && hello.new && hello.invite.is_some() && !hello.daily, "{hello:?}");
}

#[test]
fn a_new_game_is_new_even_with_the_name_of_a_listed_one() {
    let hello = Client::in_lobby(TRUE_COLOUR).keys("ncrypt").press(Key::Enter).sent_hello();
    assert!(hello.game == "crypt" && hello.new);
}

#[test]
fn the_daily_run_can_start_locally_or_in_a_lobby_and_is_never_practice() {
    let mut local = Client::at_title(TRUE_COLOUR);
    local.app.set_practice(Some(5), None);
    let hello = local.keys("dp").press(Key::Enter).sent_hello();
    assert!(hello.daily && hello.start_depth.is_none());
    let hello = Client::in_lobby(TRUE_COLOUR).keys("d").press(Key::Enter).sent_hello();
    assert!(hello.daily && hello.invite.is_none());
}

#[test]
fn a_server_that_makes_no_games_offers_none() {
    let mut client = Client::loading_lobby(TRUE_COLOUR);
    let screen = client.answer(json!({"type": "listing"})).keys("nd").press(Key::Enter).screen();
    assert!(screen.contains("No game is open here") && !screen.contains("New game"), "{screen}");
}

#[test]
fn a_missing_password_leads_back_to_its_field_and_the_right_one_goes_with_the_hello() {
    let mut client = Client::loading_lobby(TRUE_COLOUR);
    client
        .answer(json!({"type": "error", "code": "bad_password", "message": "This server needs a password."}));
    assert!(client.screen().contains("▸ Password") && client.screen().contains("needs a password"));
    assert_eq!(client.keys("sesame").press(Key::Enter).asks().password.as_deref(), Some("sesame"));
    assert_eq!(client.receive(games()).click_on("crypt").sent_hello().password.as_deref(), Some("sesame"));
}

#[test]
fn a_pasted_password_that_looks_like_a_link_stays_hidden() {
    let mut client = Client::loading_lobby(TRUE_COLOUR);
    client.answer(json!({"type": "error", "code": "bad_password", "message": "It needs a password."}));
    client.paste("open://sesame").assert_hides("sesame");
    assert_eq!(client.press(Key::Enter).asks().password.as_deref(), Some("open://sesame"));
}

#[test]
fn the_daily_board_goes_back_through_the_days_and_no_further_on_than_today() {
    let mut client = Client::at_title(TRUE_COLOUR);
    client.keys("s").answer(scores()).click_on("Daily").answer(scores());
    assert_eq!(client.press(Key::Left).asks().question, Question::Daily { day: "2026-03-14".parse().ok() });
    assert_eq!(client.press(Key::Right).asks().question, Question::Daily { day: None });
    assert_eq!(client.press(Key::Right).requests(), []);
}

fn with_lengths(mut listing: Value) -> Value {
    listing["lengths"] = json!(["full", "short"]);
    listing
}

#[test]
fn only_a_daily_runs_form_asks_for_the_length_and_other_runs_take_the_command_lines() {
    let hello = Client::at_title(TRUE_COLOUR).keys("dp").click_on("short").press(Key::Enter).sent_hello();
    assert_eq!((hello.length.as_deref(), hello.daily), (Some("short"), true));
    Client::at_title(TRUE_COLOUR).keys("h").assert_hides("Length");
    let mut client = Client::at_title(TRUE_COLOUR);
    client.app.set_default_length(Some("epic".into()));
    assert_eq!(client.keys("p").press(Key::Enter).sent_hello().length.as_deref(), Some("epic"));
}

#[test]
fn a_lobby_offers_lengths_only_if_its_server_lists_them() {
    Client::in_lobby(TRUE_COLOUR).keys("d").assert_hides("Length");
    let mut client = Client::loading_lobby(TRUE_COLOUR);
    let hello =
        client.answer(with_lengths(games())).keys("d").click_on("short").press(Key::Enter).sent_hello();
    assert_eq!(hello.length.as_deref(), Some("short"));
}

#[test]
fn the_boards_switch_length_only_if_the_server_lists_several() {
    assert_eq!(Client::at_title(TRUE_COLOUR).keys("s").answer(scores()).keys("s").requests(), []);
    let mut client = Client::at_title(TRUE_COLOUR);
    client.keys("s").answer(with_lengths(scores()));
    assert_eq!(client.keys("s").asks().length.as_deref(), Some("short"));
    client.receive(with_lengths(scores())).assert_shows("● short runs");
    let ask = client.press(Key::Tab).asks();
    assert_eq!((ask.question, ask.length.as_deref()), (Question::Daily { day: None }, Some("short")));
}

#[test]
fn a_long_board_scrolls_with_the_cursor() {
    let runs = (1..=100).map(|nth| card("r", &[&format!("Hero {nth}")], json!({"status": "defeat"})));
    let mut client = Client::at_title(TRUE_COLOUR);
    let screen = client.keys("s").answer(listing(runs.collect())).press(Key::End).screen();
    assert!(
        screen.contains("100 of 100") && screen.contains("Hero 99") && !screen.contains("Hero 2"),
        "{screen}"
    );
}

#[test]
fn options_change_the_settings_from_the_title_screen() {
    let mut client = Client::at_title(TRUE_COLOUR);
    let before = client.app.settings().clone();
    client.click_on("Options").click_on("Motion");
    assert!(*client.app.settings() != before);
    client.press(Key::Esc).assert_shows("Play alone");
}

#[test]
fn a_link_that_is_pasted_on_the_name_goes_to_the_address() {
    let mut client = Client::at_title(TRUE_COLOUR);
    let hello = client.keys("j").paste("http://example.org/join/crypt/a1").press(Key::Enter).sent_hello();
    assert_eq!((&*hello.name, &*hello.game), ("Ada", "crypt"));
}

#[test]
fn after_a_wrong_password_on_a_link_the_next_one_is_typed_into_the_password_and_not_shown() {
    let mut client = Client::at_title(TRUE_COLOUR);
    client.keys("j").paste("http://example.org/join/crypt").press(Key::Tab).keys("wrong").press(Key::Enter);
    client.answer(json!({"type": "error", "code": "bad_password", "message": "The password is wrong."}));
    client.keys("sesame").assert_hides("sesame");
    let hello = client.press(Key::Enter).sent_hello();
    assert_eq!((&*hello.name, hello.password.as_deref()), ("Ada", Some("sesame")));
}

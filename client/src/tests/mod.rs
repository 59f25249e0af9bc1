//! Tests of the whole client without I/O: keys and server frames go in, and I/O requests and screens come out.

mod advice_banner;
mod aiming;
mod animations;
mod arena_and_flight_home;
mod auto_move;
mod bot_client;
mod chat;
mod client_on_each_screen;
mod combinations;
mod companions;
mod creature_descriptions;
mod cutscenes;
mod elites_and_moods;
mod events_and_secrets;
mod games_scores_replays;
mod hazards_and_predicted_steps;
mod hearth;
mod help_and_settings;
mod hero_menus;
mod hosting;
mod hurrying;
mod intentions;
mod key_handling;
mod layout;
mod lesson;
mod map_drawing;
mod message_fixtures;
mod message_log;
mod mouse;
mod obvious_action;
mod player_record;
mod replays;
mod routes_and_forks;
mod screen_snapshots;
mod sidebar;
mod spectators;
mod stale_guest_input;
mod subclasses_relics_and_rungs;
mod terminal_compatibility;
mod themes;
mod tips;
mod waiting_alerts;
mod web_screens;

use std::time::{Duration, Instant};

use client_on_each_screen::{after, every_screen};
use message_fixtures::*;
use protocol::{Action, ClientMessage};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::app::App;
use crate::event::Event;
use crate::input::{Gesture, Key, UserInput};
use crate::io_request::IoRequest;
use crate::profile::Profile;
use crate::session::JoinTarget;
use crate::settings::Settings;
use crate::ui::Theme;

const TRUE_COLOUR: &str = "COLORTERM=truecolor LANG=C.UTF-8";

/// The client under test, which plays the hero Ada. Its clock advances only in `after` and `run_for`.
struct Client {
    app: App,
    now: Instant,
    rev: u64,
}

impl Client {
    fn at_title(environment: &str) -> Self {
        Self::with_settings(environment, |_| {})
    }

    fn with_tips(environment: &str) -> Self {
        Self::with_settings(environment, |settings| settings.tips = true)
    }

    /// `environment` lists variables, as in "TERM=xterm LANG=C".  Tips are disabled, since they move the map.
    fn with_settings(environment: &str, change: fn(&mut Settings)) -> Self {
        let variable = |name: &str| {
            environment.split(' ').find_map(|pair| pair.strip_prefix(&format!("{name}="))).map(Into::into)
        };
        let mut settings = Settings::new(Theme::detect(variable));
        settings.tips = false;
        change(&mut settings);
        let app = App::with_store(Box::new(Profile::default()), settings, "Ada").unwrap();
        Self { app, now: Instant::now(), rev: 1 }
    }

    fn joining(mut self) -> Self {
        self.app.join_directly(JoinTarget::remote("example.org".parse().unwrap(), "Ada", None, None));
        self.handle(Event::Connected(None));
        self
    }

    fn joined(self, snapshot: Value) -> Self {
        let mut client = self.joining();
        client.welcome(snapshot);
        client
    }

    fn playing(environment: &str, snapshot: Value) -> Self {
        Self::at_title(environment).joined(snapshot)
    }

    /// Plays on a server that accepts the messages added since release 0.1.0.
    fn on_current_server(environment: &str, snapshot: Value) -> Self {
        let (mut client, mut welcome) = (Self::at_title(environment).joining(), welcome("r", ADA));
        welcome["accepts"] = json!(["intend", "hurry", "record", "quick_slots"]);
        client.receive(welcome).receive(snapshot).sent();
        client
    }

    fn spectating(environment: &str) -> Self {
        let mut client = Self::at_title(environment);
        let target = JoinTarget::remote("example.org".parse().unwrap(), "Cy", None, None);
        client.app.join_directly(target.spectating(true));
        client.handle(Event::Connected(None)).receive(welcome("r", 0)).receive(room()).sent();
        client
    }

    fn welcome(&mut self, snapshot: Value) {
        self.receive(welcome("r", ADA)).receive(snapshot).sent();
    }

    fn in_room() -> Self {
        Self::playing(TRUE_COLOUR, room())
    }

    fn in_hall(change: impl FnOnce(&mut Value)) -> Self {
        Self::playing(TRUE_COLOUR, changed_hall(change))
    }

    fn in_long_hall() -> Self {
        Self::playing(TRUE_COLOUR, long_hall())
    }

    fn handle(&mut self, event: Event) -> &mut Self {
        self.app.handle_event(event, self.now);
        self
    }

    fn input(&mut self, input: UserInput) -> &mut Self {
        self.app.handle_input(input, None, self.now);
        self
    }

    fn receive(&mut self, frame: Value) -> &mut Self {
        self.handle(Event::Received(frame.to_string()))
    }

    fn receive_diff(&mut self, mut diff: Value) -> &mut Self {
        self.rev += 1;
        (diff["type"], diff["rev"]) = ("diff".into(), self.rev.into());
        self.receive(diff)
    }

    fn receive_events(&mut self, events: Value) -> &mut Self {
        self.receive_diff(json!({"events": events}))
    }

    fn receive_entities(&mut self, entities: Value) -> &mut Self {
        self.receive_diff(json!({"entities": entities}))
    }

    fn press(&mut self, key: Key) -> &mut Self {
        self.input(UserInput::Key(key))
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        keys.chars().fold(self, |client, key| client.press(Key::Char(key)))
    }

    fn mouse(&mut self, gesture: Gesture, x: u16, y: u16) -> &mut Self {
        self.render(80, 24);
        self.input(UserInput::Mouse(gesture, (x, y).into()))
    }

    #[track_caller]
    fn position_of(&self, words: &str) -> (u16, u16) {
        let screen = self.screen();
        let found =
            screen.lines().zip(0..).find_map(|(line, y)| Some((line[..line.find(words)?].width() as u16, y)));
        found.unwrap_or_else(|| panic!("no {words:?} on\n{screen}"))
    }

    /// Clicks, long enough after any earlier click not to make a double click.
    #[track_caller]
    fn click_on(&mut self, words: &str) -> &mut Self {
        let (x, y) = self.position_of(words);
        self.now += Duration::from_millis(400);
        self.mouse(Gesture::Click, x, y)
    }

    fn paste(&mut self, text: &str) -> &mut Self {
        self.input(UserInput::Paste(text.into()))
    }

    fn after(&mut self, milliseconds: u64) -> &mut Self {
        self.now += Duration::from_millis(milliseconds);
        self.handle(Event::Tick)
    }

    /// The messages sent to the server since the last call.
    fn sent(&mut self) -> Vec<ClientMessage> {
        let message = |effect| match effect {
            IoRequest::Send(frame) => Some(ClientMessage::parse(&frame).unwrap()),
            _ => None,
        };
        std::iter::from_fn(|| self.app.poll_request()).filter_map(message).collect()
    }

    fn acts(&mut self) -> Vec<Action> {
        let action = |message| if let ClientMessage::Act(act) = message { Some(act.action) } else { None };
        self.sent().into_iter().filter_map(action).collect()
    }

    fn render(&self, width: u16, height: u16) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| self.app.draw(frame)).unwrap().buffer.clone()
    }

    /// Advances the clock, with a tick at each deadline that the app asks for.
    fn run_for(&mut self, milliseconds: u64) -> &mut Self {
        let end = self.now + Duration::from_millis(milliseconds);
        while let Some(due) = self.app.deadline().filter(|&due| due <= end) {
            self.now = self.now.max(due);
            self.handle(Event::Tick);
        }
        self.now = end;
        self
    }

    fn acts_json(&mut self) -> Value {
        json!(self.acts())
    }

    fn banner(&self) -> String {
        self.screen().lines().next().unwrap().to_owned()
    }

    /// The sidebar of a window that is wide enough for it to hold descriptions, as one line.
    fn sidebar(&self) -> String {
        let screen = text_of(&self.render(100, 40));
        screen.lines().filter_map(|line| Some(line.rsplit_once('│')?.1.trim())).collect::<Vec<_>>().join(" ")
    }

    /// The end of the log, as one line.
    fn log(&self) -> String {
        let screen = text_of(&self.render(99, 60));
        let lines = screen.lines().skip_while(|line| !line.starts_with("Log ─")).skip(1).take(7);
        lines.map(str::trim).collect::<Vec<_>>().join(" ").trim().into()
    }

    #[track_caller]
    fn assert_logged(&self, words: &str) {
        assert!(self.log().contains(words), "{words:?} in\n{}", self.log());
    }

    #[track_caller]
    fn assert_shows(&self, words: &str) {
        assert!(self.screen().contains(words), "{words:?} in\n{}", self.screen());
    }

    #[track_caller]
    fn assert_hides(&self, words: &str) {
        assert!(!self.screen().contains(words), "{words:?} in\n{}", self.screen());
    }

    #[track_caller]
    fn assert_banner(&self, words: &str) {
        assert!(self.banner().contains(words), "{words:?} in\n{}", self.banner());
    }

    #[track_caller]
    fn assert_sidebar(&self, words: &str) {
        assert!(self.sidebar().contains(words), "{words:?} in\n{}", self.sidebar());
    }

    fn screen(&self) -> String {
        text_of(&self.render(80, 24))
    }
}

/// The buffer's text as a terminal shows it: a wide character hides the cell after it.
fn text_of(buffer: &Buffer) -> String {
    let mut text = String::new();
    for row in buffer.area.rows() {
        let mut x = 0;
        while x < row.width {
            let symbol = buffer[(x, row.y)].symbol();
            text += symbol;
            x += symbol.width().max(1) as u16;
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

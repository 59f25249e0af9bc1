//! Tests of the whole app with no I/O: keys and canned frames go in, and effects and screens come out.

mod aiming;
mod bot_client;
mod climax;
mod companions;
mod cutscenes;
mod feel;
mod keys;
mod lobby;
mod mouse;
mod outfit;
mod outings;
mod party;
mod replays;
mod screens;
mod seeing;
mod settings;
mod steps;
mod terminals;
mod themes;
mod watching;
mod worlds;

use std::time::{Duration, Instant};

use protocol::{Action, ClientMessage};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::app::App;
use crate::event::{Effect, Event};
use crate::input::{Gesture, Key, UserInput};
use crate::profile::Profile;
use crate::session::JoinTarget;
use crate::settings::Settings;
use crate::ui::Theme;

const ADA: u32 = 1;
const BO: u32 = 2;
const ORC: u32 = 3;
const TRUE_COLOUR: &str = "COLORTERM=truecolor LANG=C.UTF-8";

/// Ada's client. Its clock advances only in `after`.
struct Client {
    app: App,
    now: Instant,
    rev: u64,
}

impl Client {
    /// Tips are off, because they would cover the text that tests look for.
    fn at_title(environment: &str) -> Self {
        Self::with_tips(false, environment)
    }

    fn with_tips(tips: bool, environment: &str) -> Self {
        let variable = |name: &str| {
            environment.split(' ').find_map(|pair| pair.strip_prefix(&format!("{name}="))).map(Into::into)
        };
        let mut settings = Settings::new(Theme::detect(variable));
        settings.tips = tips;
        let app = App::with_store(Box::new(Profile::default()), settings, "Ada").unwrap();
        Self { app, now: Instant::now(), rev: 1 }
    }

    fn joining(environment: &str) -> Self {
        Self::at_title(environment).connected()
    }

    fn connected(mut self) -> Self {
        self.app.join_directly(JoinTarget::remote("example.org".parse().unwrap(), "Ada", None, None));
        self.handle(Event::Connected(None));
        self
    }

    fn playing(environment: &str, snapshot: Value) -> Self {
        let mut client = Self::joining(environment);
        client.welcome(snapshot);
        client
    }

    fn newcomer(environment: &str, snapshot: Value) -> Self {
        let mut client = Self::with_tips(true, environment).connected();
        client.welcome(snapshot);
        client
    }

    fn welcome(&mut self, snapshot: Value) {
        self.receive(
            json!({"type": "welcome", "protocol": 1, "game": "dungeon", "run": "r", "you": ADA, "token": "t"}),
        );
        self.receive(snapshot).sent();
    }

    fn in_room() -> Self {
        Self::playing(TRUE_COLOUR, room())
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

    /// Clicks on the first occurrence of `words` on the screen.
    #[track_caller]
    fn click_on(&mut self, words: &str) -> &mut Self {
        let screen = self.screen();
        let found =
            screen.lines().zip(0..).find_map(|(line, y)| Some((line[..line.find(words)?].width(), y)));
        let (x, y) = found.unwrap_or_else(|| panic!("no {words:?} on\n{screen}"));
        self.mouse(Gesture::Click, x as u16, y)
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
            Effect::Send(frame) => Some(ClientMessage::parse(&frame).unwrap()),
            _ => None,
        };
        std::iter::from_fn(|| self.app.poll_effect()).filter_map(message).collect()
    }

    fn acts(&mut self) -> Vec<Action> {
        let action = |message| if let ClientMessage::Act(act) = message { Some(act.action) } else { None };
        self.sent().into_iter().filter_map(action).collect()
    }

    fn render(&self, width: u16, height: u16) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| self.app.draw(frame)).unwrap().buffer.clone()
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

fn key() -> transport::tls::ServerKey {
    transport::tls::SelfSignedCertificate::from_seed([1; 32]).key
}

fn hero(id: u32, name: &str) -> Value {
    json!({"kind": "hero", "id": id, "name": name, "x": 4, "y": id + 1, "hp": 30 - 7 * id, "max_hp": 30,
           "ready": true, "seat": id - 1, "danger": true, "fight": ADA})
}

/// Ada and Bo face an orc. Ada has two potions.
fn room() -> Value {
    let floor = json!({"walkable": true, "transparent": true, "background": "#1e1912"});
    let walls = (0..7).map(|y| json!([0, y, 13, "wall"]));
    let floors = (1..6).map(|y| json!([1, y, 11, "floor"]));
    let potion =
        |id| json!({"kind": "item", "id": id, "name": "healing potion", "look": "healing", "holder": ADA});
    json!({
        "type": "snapshot", "rev": 1, "depth": 1, "width": 13, "height": 7,
        "party": {"place": "The Gatehouse", "embers": 2, "level": 1},
        "legend": {
            "wall": {"name": "wall", "glyph": "#", "color": "#a08c70", "tile": {"background": "#4a3e30"}},
            "floor": {"name": "floor", "glyph": "·", "ascii": ".", "color": "#a89878", "tile": floor},
            "orc": {"name": "orc", "glyph": "o", "color": "#78c850"},
            "healing": {"name": "healing potion", "glyph": "!", "about": "It heals.", "item": {"heals": 66, "group": "potion"}},
        },
        "tiles": walls.chain(floors).collect::<Vec<_>>(),
        "shown": (0..7).map(|y| [0, y, 13]).collect::<Vec<_>>(),
        "entities": [
            hero(ADA, "Ada"),
            hero(BO, "Bo"),
            {"kind": "monster", "id": ORC, "name": "orc", "look": "orc", "x": 5, "y": 2, "hp": 5, "max_hp": 9,
             "mood": "hunting", "after": ADA},
            potion(4),
            potion(5),
        ],
    })
}

/// One named client for each screen, in a game that starts from `snapshot`.
fn every_screen(environment: &str, snapshot: &Value) -> Vec<(&'static str, Client)> {
    let title = || Client::at_title(environment);
    let play = || Client::playing(environment, snapshot.clone());
    let reach = |name, mut client: Client, steps: fn(&mut Client) -> &mut Client| {
        steps(&mut client);
        (name, client)
    };
    let mut screens = vec![
        ("title", title()),
        reach("name form", title(), |client| client.keys("p")),
        reach("join form", title(), |client| client.keys("j").press(Key::Tab).keys("example.org:4747")),
        reach("continue", play(), |client| client.keys("Qtc")),
        reach("forget", play(), |client| client.keys("Qtc").press(Key::Delete)),
        ("joining", Client::joining(environment)),
        ("play", play()),
        reach("chat", play(), |client| client.keys("tbehind you")),
        reach("help", play(), |client| client.keys("?")),
        reach("options", play(), |client| client.keys("O")),
        reach("pack", play(), |client| client.keys("i")),
        reach("item", play(), |client| client.keys("ia")),
        reach("menu", play(), |client| client.press(Key::Esc)),
        reach("invite", play(), |client| client.press(Key::Esc).keys("i")),
        reach("quit", play(), |client| client.keys("Q")),
        reach("reconnecting", play(), |client| {
            client.handle(Event::Disconnected("The connection was lost.".into()))
        }),
        reach("victory", play(), |client| client.receive_diff(json!({"status": "victory"}))),
        reach("game over", play(), |client| client.receive_diff(json!({"status": "defeat"}))),
    ];
    screens.extend(worlds::screens_of_the_hall(environment));
    for more in [party::screens, seeing::screens, lobby::screens, replays::screens, watching::screens] {
        screens.extend(more(environment));
    }
    screens
}

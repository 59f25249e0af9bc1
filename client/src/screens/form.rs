//! Asks for a name, and for where to go.

use protocol::{ErrorCode, Failure, limits, text};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use crate::address::invite_link;
use crate::enquiry::Venue;
use crate::key::{Gesture, Key, Typed};
use crate::ui::{self, FAINT, FLAME, Field, HARM, Hint, Pick, Spots};
use crate::visit::{Door, Dungeon};
use crate::{Address, Place, Visit};

const WIDTH: u16 = 56;
const LONGEST_ADDRESS: usize = 1024;
/// The rows of the form for joining, after the name.
const ADDRESS: usize = 1;
const PASSWORD: usize = 2;

#[derive(Clone)]
pub(super) enum Purpose {
    Alone(Dungeon),
    Host(Dungeon),
    Join,
    /// A new game on someone's server, where these names are in use.
    Found {
        venue: Venue,
        dungeon: Dungeon,
        taken: Vec<String>,
    },
}

pub(super) enum Destination {
    Game(Box<Visit>),
    Lobby(Venue),
}

#[derive(Clone, Copy)]
enum Spot {
    Key(Key),
    Row(usize),
}

impl From<Key> for Spot {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

pub(super) struct Form {
    purpose: Purpose,
    fields: Vec<(&'static str, Field)>,
    /// A switch in the row below the fields, if there is that choice.
    door: Option<Door>,
    focus: usize,
    error: Option<String>,
    spots: Spots<Spot>,
}

impl Form {
    pub(super) fn new(purpose: Purpose, name: &str) -> Self {
        let own_name = ("Your name", Field::new(name, limits::NAME_CHARS));
        let (fields, door) = match &purpose {
            Purpose::Alone(_) | Purpose::Host(_) => (vec![own_name], None),
            Purpose::Join => {
                let address = ("Address", Field::new("", LONGEST_ADDRESS));
                (vec![own_name, address, ("Password", Field::secret(limits::SECRET_CHARS))], None)
            }
            Purpose::Found { dungeon, taken, .. } => {
                let game = Field::new(&free_name(name, *dungeon, taken), limits::GAME_CHARS);
                (vec![("Its name", game)], Some(Door::Open))
            }
        };
        Self { purpose, fields, door, focus: 0, error: None, spots: Spots::default() }
    }

    pub(super) fn to_retry(visit: &Visit, error: &str) -> Self {
        let mut form = Self { error: Some(error.to_owned()), ..Self::new(Purpose::Join, &visit.hello.name) };
        if let Place::Remote(url) = &visit.place {
            let link = invite_link(url, &visit.hello.game, visit.hello.invite.as_deref());
            form.fields[ADDRESS].1 = Field::new(&link, LONGEST_ADDRESS);
        }
        form
    }

    /// The lobby that it led to could not be reached.
    pub(super) fn turned_away(&mut self, failure: Failure) {
        let culprit = if failure.code == ErrorCode::BadPassword { PASSWORD } else { ADDRESS };
        (self.focus, self.error) = (culprit.min(self.rows() - 1), Some(failure.message));
    }

    pub(super) fn update(&mut self, typed: &Typed) -> Pick<Destination> {
        let (rows, on_the_switch) = (self.rows(), self.focus == self.fields.len());
        match *typed {
            Typed::Key(Key::Esc) | Typed::Mouse(Gesture::RightClick, _) => return Pick::Closed,
            Typed::Key(Key::Tab | Key::Down) => self.focus = (self.focus + 1) % rows,
            Typed::Key(Key::Up) => self.focus = (self.focus + rows - 1) % rows,
            Typed::Key(Key::Enter)
                if self.focus == 0 && self.fields.get(ADDRESS).is_some_and(|it| it.1.text().is_empty()) =>
            {
                self.focus = ADDRESS
            }
            Typed::Key(Key::Enter) => match self.destination() {
                Ok(destination) => {
                    self.error = None;
                    return Pick::Chosen(destination);
                }
                Err(error) => self.error = Some(error),
            },
            Typed::Mouse(Gesture::Click, place) => match self.spots.at(place) {
                Some(Spot::Key(key)) => return self.update(&Typed::Key(key)),
                Some(Spot::Row(row)) if row == self.fields.len() => {
                    (self.focus, self.door) = (row, self.door.map(Door::other))
                }
                Some(Spot::Row(row)) => self.focus = row,
                None => {}
            },
            Typed::Key(Key::Char(' ') | Key::Left | Key::Right) if on_the_switch => {
                self.door = self.door.map(Door::other)
            }
            _ => self.fields.get_mut(self.focus).into_iter().for_each(|(_, field)| field.edit(typed)),
        }
        Pick::Undecided
    }

    fn rows(&self) -> usize {
        self.fields.len() + usize::from(self.door.is_some())
    }

    fn destination(&self) -> Result<Destination, String> {
        let typed = |row: usize| self.fields[row].1.text();
        let bad_name = |problem| format!("The name {problem}.");
        let name = || text::player_name(typed(0)).map_err(bad_name);
        let visit = match &self.purpose {
            Purpose::Alone(dungeon) => Visit::at_home(name()?, false).into_the(*dungeon),
            Purpose::Host(dungeon) => Visit::at_home(name()?, true).into_the(*dungeon),
            Purpose::Found { venue, dungeon, taken } => {
                let game = text::game_name(typed(0)).map_err(bad_name)?;
                if taken.iter().any(|name| name == game) {
                    return Err("A game here has that name already.".into());
                }
                Visit::founding(venue, game, self.door.unwrap_or(Door::Open)).into_the(*dungeon)
            }
            Purpose::Join => {
                let (name, address) =
                    (name()?, typed(ADDRESS).parse::<Address>().map_err(|it| it.to_string())?);
                let password = Some(typed(PASSWORD).to_owned()).filter(|password| !password.is_empty());
                if address.game.is_none() {
                    let place = Place::Remote(address.url);
                    return Ok(Destination::Lobby(Venue { place, name: name.to_owned(), password }));
                }
                Visit::remote(address, name, None, password)
            }
        };
        Ok(Destination::Game(Box::new(visit)))
    }

    fn title_and_advice(&self) -> (&'static str, &'static str) {
        let title = match self.purpose {
            Purpose::Alone(Dungeon::Daily) | Purpose::Found { dungeon: Dungeon::Daily, .. } => "Daily run",
            Purpose::Alone(_) => "Play alone",
            Purpose::Host(Dungeon::Daily) => "Host the daily run",
            Purpose::Host(_) => "Host a game",
            Purpose::Join => "Join a game",
            Purpose::Found { .. } => "New game",
        };
        let advice = match (&self.purpose, self.door) {
            (Purpose::Alone(_), _) => "Every step is saved. Stop whenever you like.",
            (Purpose::Host(_), _) => "The game is private. Next you get a command to send to friends.",
            (Purpose::Join, _) => {
                "Paste what the host sent you, or type host:port to see its games. Most servers need no password."
            }
            (_, Some(Door::Private)) => "It shows in no list, and on no scoreboard.",
            _ => "It shows in the lobby, and its score on the board.",
        };
        (title, advice)
    }

    pub(super) fn draw(&self, frame: &mut Frame<'_>, within: Rect) {
        let (title, advice) = self.title_and_advice();
        let (note, color) = self.error.as_deref().map_or((advice, FAINT), |error| (error, HARM));
        let mut lines: Vec<Line<'_>> = vec![Line::default(); self.rows() + 1];
        lines.extend(ui::wrap(note, WIDTH).into_iter().map(|line| Line::from(line).fg(color)));
        lines.truncate(within.height.saturating_sub(4).into());
        let inner = ui::popup(frame.buffer_mut(), within, title, (WIDTH, lines.len() as u16 + 2));
        frame.render_widget(Paragraph::new(lines), inner);

        self.spots.clear();
        for (nth, row) in inner.rows().take(self.rows()).enumerate() {
            let [left, right] = Layout::horizontal([Constraint::Length(13), Constraint::Fill(1)]).areas(row);
            let (focused, field) = (nth == self.focus, self.fields.get(nth));
            let label = field.map_or("Open to", |(label, _)| label);
            let label =
                if focused { format!("▸ {label}").fg(FLAME) } else { format!("  {label}").fg(FAINT) };
            frame.render_widget(label, left);
            match (field, self.door) {
                (Some((_, field)), _) => field.draw(frame, right, focused),
                (None, Some(Door::Private)) => frame.render_widget("○ anyone here   ● those I invite", right),
                (None, _) => frame.render_widget("● anyone here   ○ those I invite", right),
            }
            self.spots.add(row, Spot::Row(nth));
        }
        let hints = [Hint::new(Key::Enter, "go"), Hint::new(Key::Esc, "back")].into_iter();
        let hints = hints.chain((self.rows() > 1).then(|| Hint::new(Key::Tab, "next field")));
        let hints =
            hints.chain((self.focus == self.fields.len()).then(|| Hint::new(Key::Char(' '), "switch")));
        if let Some(row) = inner.rows().next_back() {
            self.spots.hint(frame.buffer_mut(), row, hints);
        }
    }
}

fn free_name(player: &str, dungeon: Dungeon, taken: &[String]) -> String {
    let plain = format!("{player}'s {}", if dungeon == Dungeon::Daily { "daily run" } else { "game" });
    let numbered = (2..).map(|nth: u32| format!("{plain} {nth}"));
    [plain.clone()].into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}

//! Asks for a name, and for where to go.

use protocol::{ErrorCode, Failure, limits, text};
use ratatui::Frame;
use ratatui::layout::Rect;

use super::FrontEnd;
use super::{Known, PersonalLink};
use crate::address::{Address, MAX_ADDRESS_LEN, Security, ServerLocation, invite_link};
use crate::input::UserInput;
use crate::session::{Door, Dungeon, JoinTarget, ServerLogin};
use crate::ui::{self, FormWidget, Pick, TextField};

const NAME: &str = "Your name";
const ADDRESS: &str = "Address";
const PASSWORD: &str = "Password";
const GAME: &str = "Its name";
const DOOR: &str = "Open to";
const SERVER: &str = "Host on";
const PART: &str = "You will";

#[derive(Clone)]
pub(super) enum Purpose {
    Alone(Dungeon),
    Host(Dungeon),
    Join,
    /// A new game on someone's server, where these names are in use.
    Found {
        venue: ServerLogin,
        dungeon: Dungeon,
        taken: Vec<String>,
    },
    /// A guest's way into a game, or anyone's second try at a game that no link leads to.
    Enter(Box<JoinTarget>),
    /// A guest's way into a lobby that needs a password.
    Unlock(ServerLogin),
    /// The password of the server that a personal link is for.
    SignIn(PersonalLink),
}

pub(super) enum Destination {
    Game(Box<JoinTarget>),
    Lobby(ServerLogin),
    /// The player has yet to say that it is theirs.
    PersonalLink(PersonalLink),
    SignIn(PersonalLink),
}

pub(super) struct Form {
    purpose: Purpose,
    rows: FormWidget,
    /// The choices of where to host, after this machine.
    servers: Vec<ServerLocation>,
    is_anonymous: bool,
}

impl Form {
    pub(super) fn new(purpose: Purpose, known: &Known) -> Self {
        let named = |name: &str| FormWidget::default().field(NAME, TextField::new(name, limits::NAME_CHARS));
        let password = |given: &Option<String>| {
            TextField::password(given.as_deref().unwrap_or(""), limits::SECRET_CHARS)
        };
        let choices = |words: [&str; 2]| words.map(String::from).into();
        let rows = match &purpose {
            Purpose::Alone(_) => named(&known.name),
            Purpose::Host(_) => {
                let places =
                    [&ServerLocation::Local].into_iter().chain(&known.servers).map(|place| match place {
                        ServerLocation::Local => "this machine".into(),
                        ServerLocation::Remote(endpoint) => endpoint.to_string(),
                    });
                named(&known.name).switch(SERVER, places.collect(), 0)
            }
            Purpose::Join => joining(&known.name, ""),
            Purpose::Found { venue, dungeon, taken } => {
                let game = TextField::new(&free_name(&venue.name, *dungeon, taken), limits::GAME_CHARS);
                let rows = if known.lodging.is_some() { named(&venue.name) } else { FormWidget::default() };
                rows.field(GAME, game).switch(DOOR, choices(["anyone here", "those I invite"]), 0)
            }
            Purpose::Enter(visit) => named(&visit.hello.name)
                .field_if(
                    known.needs_password() || known.lodging.is_none(),
                    PASSWORD,
                    password(&visit.hello.password),
                )
                .switch(PART, choices(["play", "watch"]), visit.hello.spectate.into()),
            Purpose::Unlock(venue) | Purpose::SignIn(PersonalLink { venue, .. }) => {
                FormWidget::default().field(PASSWORD, password(&venue.password))
            }
        };
        let is_anonymous = known.lodging.as_ref().is_some_and(|it| it.front == FrontEnd::SshWithoutKey);
        Self { purpose, rows, servers: known.servers.clone(), is_anonymous }
    }

    pub(super) fn to_retry(visit: &JoinTarget, error: &str, known: &Known) -> Self {
        let is_by_link = known.lodging.is_none() && !visit.hello.new && visit.hello.run.is_none();
        let form = match &visit.server {
            ServerLocation::Local => Self::new(Purpose::Join, known),
            ServerLocation::Remote(endpoint) if is_by_link => {
                let link = invite_link(endpoint, &visit.hello.game, visit.hello.invite.as_deref());
                // With `http://` it would be plain text for certain.
                let link = if endpoint.security == Security::Opportunistic {
                    link.trim_start_matches("http://")
                } else {
                    &link
                };
                Self { rows: joining(&visit.hello.name, link), ..Self::new(Purpose::Join, known) }
            }
            ServerLocation::Remote(_) => Self::new(Purpose::Enter(Box::new(visit.clone())), known),
        };
        form.saying(error)
    }

    pub(super) fn saying(mut self, error: &str) -> Self {
        self.rows.error = Some(error.to_owned());
        self
    }

    /// The lobby that it led to could not be reached.
    pub(super) fn turned_away(&mut self, failure: Failure) {
        self.rows.focus_on(if failure.code == ErrorCode::BadPassword { PASSWORD } else { ADDRESS });
        self.rows.error = Some(failure.message);
    }

    pub(super) fn update(&mut self, typed: &UserInput) -> Pick<Destination> {
        match self.rows.handle_input(typed) {
            Pick::Undecided => return Pick::Undecided,
            Pick::Closed => return Pick::Closed,
            Pick::Chosen(()) => {}
        }
        // Enter after the name goes on to what is still missing.
        let needed = if matches!(self.purpose, Purpose::Join) { ADDRESS } else { PASSWORD };
        if self.rows.text(needed) == Some("") && self.rows.focus_on(needed) {
            return Pick::Undecided;
        }
        let destination = self.destination();
        self.rows.error = destination.as_ref().err().cloned();
        destination.map_or(Pick::Undecided, Pick::Chosen)
    }

    fn destination(&self) -> Result<Destination, String> {
        let typed = |label| self.rows.text(label).unwrap_or_default();
        let bad_name = |problem| format!("The name {problem}.");
        let name = || text::player_name(typed(NAME)).map(str::to_owned).map_err(bad_name);
        let password = Some(typed(PASSWORD).to_owned()).filter(|password| !password.is_empty());
        let visit = match &self.purpose {
            Purpose::Alone(dungeon) => JoinTarget::at_home(&name()?, false).into_the(*dungeon),
            Purpose::Host(dungeon) => match self.server() {
                None => JoinTarget::at_home(&name()?, true).into_the(*dungeon),
                Some(place) => {
                    let venue = ServerLogin { server: place.clone(), name: name()?, password };
                    JoinTarget::founding(&venue, &free_name(&venue.name, *dungeon, &[]), Door::Private)
                        .into_the(*dungeon)
                }
            },
            Purpose::Found { venue, dungeon, .. } => {
                let name = if self.rows.text(NAME).is_some() { name()? } else { venue.name.clone() };
                let game = text::game_name(typed(GAME)).map_err(bad_name)?;
                JoinTarget::founding(&ServerLogin { name, ..venue.clone() }, game, self.door())
                    .into_the(*dungeon)
            }
            Purpose::Join => {
                let (name, address) =
                    (name()?, typed(ADDRESS).parse::<Address>().map_err(|it| it.to_string())?);
                if address.game.is_none() {
                    let venue =
                        ServerLogin { server: ServerLocation::Remote(address.endpoint), name, password };
                    return Ok(match address.personal_code {
                        Some(code) => Destination::PersonalLink(PersonalLink { venue, code }),
                        None => Destination::Lobby(venue),
                    });
                }
                JoinTarget::remote(address, &name, None, password)
            }
            Purpose::Enter(visit) => {
                let mut visit = visit.clone().spectating(self.spectates());
                (visit.hello.name, visit.hello.password, visit.hello.claim) = (name()?, password, false);
                visit
            }
            Purpose::Unlock(venue) => {
                return Ok(Destination::Lobby(ServerLogin { password, ..venue.clone() }));
            }
            Purpose::SignIn(link) => {
                let venue = ServerLogin { password, ..link.venue.clone() };
                return Ok(Destination::SignIn(PersonalLink { venue, ..link.clone() }));
            }
        };
        Ok(Destination::Game(Box::new(visit)))
    }

    fn server(&self) -> Option<&ServerLocation> {
        self.servers.get(self.rows.chosen(SERVER).checked_sub(1)?)
    }

    fn door(&self) -> Door {
        if self.rows.chosen(DOOR) == 0 { Door::Open } else { Door::Private }
    }

    fn spectates(&self) -> bool {
        self.rows.chosen(PART) == 1
    }

    pub(super) fn draw(&self, frame: &mut Frame<'_>, within: Rect) {
        let title = match &self.purpose {
            Purpose::Alone(Dungeon::Daily) | Purpose::Found { dungeon: Dungeon::Daily, .. } => "Daily run",
            Purpose::Alone(_) => "Play alone",
            Purpose::Host(Dungeon::Daily) => "Host the daily run",
            Purpose::Host(_) => "Host a game",
            Purpose::Join => "Join a game",
            Purpose::Found { .. } => "New game",
            Purpose::Enter(visit) => &format!("Join {}", ui::clip(&visit.hello.game, 40)),
            Purpose::Unlock(_) | Purpose::SignIn(_) => "Welcome",
        };
        self.rows.draw(frame, within, title, self.advice());
    }

    fn advice(&self) -> &'static str {
        match self.purpose {
            Purpose::Alone(_) => "Every step is saved. Stop whenever you like.",
            Purpose::Host(_) if self.server().is_some() => {
                "The game is private, and goes on there when you quit."
            }
            Purpose::Host(_) => "The game is private. Next you get a link to send to friends.",
            Purpose::Join => {
                "Paste what the host sent you, or type host:port to see its games. Most servers need no password."
            }
            Purpose::Found { .. } if self.door() == Door::Private => {
                "It shows in no list, and on no scoreboard."
            }
            Purpose::Found { .. } => "It shows in the lobby, and its score on the board.",
            Purpose::Enter(_) if self.spectates() => "You see all that the party sees, and can talk.",
            Purpose::Enter(_) if self.is_anonymous => {
                "You came without an ssh key (Ed25519 or ECDSA), so only your personal link or a friend can give your hero back next time."
            }
            Purpose::Enter(_) => {
                "Every step is saved. Come back under the same name, and your hero is there."
            }
            Purpose::Unlock(_) | Purpose::SignIn(_) => "This server needs its password.",
        }
    }
}

fn joining(name: &str, address: &str) -> FormWidget {
    FormWidget::default()
        .field(NAME, TextField::new(name, limits::NAME_CHARS))
        .field(ADDRESS, TextField::new(address, MAX_ADDRESS_LEN))
        .field(PASSWORD, TextField::password("", limits::SECRET_CHARS))
}

fn free_name(player: &str, dungeon: Dungeon, taken: &[String]) -> String {
    let whose = if player.is_empty() { "Our".into() } else { format!("{player}'s") };
    let plain = format!("{whose} {}", if dungeon == Dungeon::Daily { "daily run" } else { "game" });
    let numbered = (2..).map(|nth: u32| format!("{plain} {nth}"));
    [plain.clone()].into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}

//! Asks for a name, and for where to go.

use protocol::{ErrorCode, Failure, limits, text};
use ratatui::Frame;
use ratatui::layout::Rect;

use super::FrontEnd;
use super::{PersonalLink, TitleContext};
use crate::address::{Address, MAX_ADDRESS_LEN, Security, ServerLocation, invite_link};
use crate::input::UserInput;
use crate::session::{Dungeon, JoinTarget, ServerLogin, Visibility};
use crate::ui::{self, FormWidget, Pick, TextField};

const NAME: &str = "Your name";
const ADDRESS: &str = "Address";
const PASSWORD: &str = "Password";
const GAME: &str = "Its name";
const VISIBILITY: &str = "Open to";
const SERVER: &str = "Host on";
const ROLE: &str = "You will";

#[derive(Clone)]
pub(super) enum FormKind {
    Solo(Dungeon),
    Host(Dungeon),
    Join,
    /// A new game on someone's server, where these names are in use.
    NewGame {
        login: ServerLogin,
        dungeon: Dungeon,
        used: Vec<String>,
    },
    /// A guest's way into a game, or anyone's second try at a game that no link leads to.
    JoinKnownGame(Box<JoinTarget>),
    /// A guest's way into a lobby that needs a password.
    LobbyPassword(ServerLogin),
    /// The password of the server that a personal link is for.
    SignIn(PersonalLink),
}

pub(super) enum Submission {
    Game(Box<JoinTarget>),
    Lobby(ServerLogin),
    /// The player has yet to say that it is theirs.
    PersonalLink(PersonalLink),
    SignIn(PersonalLink),
}

pub(super) struct Form {
    kind: FormKind,
    rows: FormWidget,
    /// The choices of where to host, after this machine.
    servers: Vec<ServerLocation>,
    lacks_ssh_key: bool,
}

impl Form {
    pub(super) fn new(kind: FormKind, context: &TitleContext) -> Self {
        let named = |name: &str| FormWidget::default().field(NAME, TextField::new(name, limits::NAME_CHARS));
        let password = |given: &Option<String>| {
            TextField::password(given.as_deref().unwrap_or(""), limits::SECRET_CHARS)
        };
        let choices = |words: [&str; 2]| words.map(String::from).into();
        let rows = match &kind {
            FormKind::Solo(_) => named(&context.name),
            FormKind::Host(_) => {
                let servers =
                    [&ServerLocation::Local].into_iter().chain(&context.servers).map(|server| match server {
                        ServerLocation::Local => "this machine".into(),
                        ServerLocation::Remote(endpoint) => endpoint.to_string(),
                    });
                named(&context.name).switch(SERVER, servers.collect(), 0)
            }
            FormKind::Join => join_fields(&context.name, ""),
            FormKind::NewGame { login, dungeon, used } => {
                let game = TextField::new(&unused_game_name(&login.name, *dungeon, used), limits::GAME_CHARS);
                let rows =
                    if context.guest_server.is_some() { named(&login.name) } else { FormWidget::default() };
                rows.field(GAME, game).switch(VISIBILITY, choices(["anyone here", "those I invite"]), 0)
            }
            FormKind::JoinKnownGame(target) => named(&target.hello.name)
                .field_if(
                    context.needs_password() || context.guest_server.is_none(),
                    PASSWORD,
                    password(&target.hello.password),
                )
                .switch(ROLE, choices(["play", "watch"]), target.hello.spectate.into()),
            FormKind::LobbyPassword(login) | FormKind::SignIn(PersonalLink { login, .. }) => {
                FormWidget::default().field(PASSWORD, password(&login.password))
            }
        };
        let lacks_ssh_key =
            context.guest_server.as_ref().is_some_and(|it| it.front_end == FrontEnd::SshWithoutKey);
        Self { kind, rows, servers: context.servers.clone(), lacks_ssh_key }
    }

    pub(super) fn for_retry(target: &JoinTarget, error: &str, context: &TitleContext) -> Self {
        let is_by_link = context.guest_server.is_none() && !target.hello.new && target.hello.run.is_none();
        let form = match &target.server {
            ServerLocation::Local => Self::new(FormKind::Join, context),
            ServerLocation::Remote(endpoint) if is_by_link => {
                let link = invite_link(endpoint, &target.hello.game, target.hello.invite.as_deref());
                // With `http://` it would be plain text for certain.
                let link = if endpoint.security == Security::Opportunistic {
                    link.trim_start_matches("http://")
                } else {
                    &link
                };
                Self { rows: join_fields(&target.hello.name, link), ..Self::new(FormKind::Join, context) }
            }
            ServerLocation::Remote(_) => {
                Self::new(FormKind::JoinKnownGame(Box::new(target.clone())), context)
            }
        };
        form.with_error(error)
    }

    pub(super) fn with_error(mut self, error: &str) -> Self {
        self.rows.error = Some(error.to_owned());
        self
    }

    /// The lobby that it led to could not be reached.
    pub(super) fn show_failure(&mut self, failure: Failure) {
        self.rows.focus_on(if failure.code == ErrorCode::BadPassword { PASSWORD } else { ADDRESS });
        self.rows.error = Some(failure.message);
    }

    pub(super) fn update(&mut self, input: &UserInput) -> Pick<Submission> {
        match self.rows.handle_input(input) {
            Pick::Undecided => return Pick::Undecided,
            Pick::Closed => return Pick::Closed,
            Pick::Chosen(()) => {}
        }
        // Enter after the name goes on to what is still missing.
        let needed = if matches!(self.kind, FormKind::Join) { ADDRESS } else { PASSWORD };
        if self.rows.text(needed) == Some("") && self.rows.focus_on(needed) {
            return Pick::Undecided;
        }
        let submission = self.submission();
        self.rows.error = submission.as_ref().err().cloned();
        submission.map_or(Pick::Undecided, Pick::Chosen)
    }

    fn submission(&self) -> Result<Submission, String> {
        let field = |label| self.rows.text(label).unwrap_or_default();
        let bad_name = |problem| format!("The name {problem}.");
        let name = || text::player_name(field(NAME)).map(str::to_owned).map_err(bad_name);
        let password = Some(field(PASSWORD).to_owned()).filter(|password| !password.is_empty());
        let target = match &self.kind {
            FormKind::Solo(dungeon) => JoinTarget::new_local_game(&name()?, false).in_dungeon(*dungeon),
            FormKind::Host(dungeon) => match self.server() {
                None => JoinTarget::new_local_game(&name()?, true).in_dungeon(*dungeon),
                Some(server) => {
                    let login = ServerLogin { server: server.clone(), name: name()?, password };
                    JoinTarget::new_game(
                        &login,
                        &unused_game_name(&login.name, *dungeon, &[]),
                        Visibility::Private,
                    )
                    .in_dungeon(*dungeon)
                }
            },
            FormKind::NewGame { login, dungeon, .. } => {
                let name = if self.rows.text(NAME).is_some() { name()? } else { login.name.clone() };
                let game = text::game_name(field(GAME)).map_err(bad_name)?;
                JoinTarget::new_game(&ServerLogin { name, ..login.clone() }, game, self.visibility())
                    .in_dungeon(*dungeon)
            }
            FormKind::Join => {
                let (name, address) =
                    (name()?, field(ADDRESS).parse::<Address>().map_err(|it| it.to_string())?);
                if address.game.is_none() {
                    let login = ServerLogin::remote(address.endpoint, name, password);
                    return Ok(match address.personal_code {
                        Some(code) => Submission::PersonalLink(PersonalLink { login, code }),
                        None => Submission::Lobby(login),
                    });
                }
                JoinTarget::remote(address, &name, None, password)
            }
            FormKind::JoinKnownGame(target) => {
                let mut target = target.clone().spectating(self.spectates());
                (target.hello.name, target.hello.password, target.hello.claim) = (name()?, password, false);
                target
            }
            FormKind::LobbyPassword(login) => {
                return Ok(Submission::Lobby(ServerLogin { password, ..login.clone() }));
            }
            FormKind::SignIn(link) => {
                let login = ServerLogin { password, ..link.login.clone() };
                return Ok(Submission::SignIn(PersonalLink { login, ..link.clone() }));
            }
        };
        Ok(Submission::Game(Box::new(target)))
    }

    fn server(&self) -> Option<&ServerLocation> {
        self.servers.get(self.rows.chosen(SERVER).checked_sub(1)?)
    }

    fn visibility(&self) -> Visibility {
        if self.rows.chosen(VISIBILITY) == 0 { Visibility::Public } else { Visibility::Private }
    }

    fn spectates(&self) -> bool {
        self.rows.chosen(ROLE) == 1
    }

    pub(super) fn draw(&self, frame: &mut Frame<'_>, within: Rect) {
        let title = match &self.kind {
            FormKind::Solo(Dungeon::Daily) | FormKind::NewGame { dungeon: Dungeon::Daily, .. } => "Daily run",
            FormKind::Solo(_) => "Play alone",
            FormKind::Host(Dungeon::Daily) => "Host the daily run",
            FormKind::Host(_) => "Host a game",
            FormKind::Join => "Join a game",
            FormKind::NewGame { .. } => "New game",
            FormKind::JoinKnownGame(target) => &format!("Join {}", ui::clip(&target.hello.game, 40)),
            FormKind::LobbyPassword(_) | FormKind::SignIn(_) => "Welcome",
        };
        self.rows.draw(frame, within, title, self.advice());
    }

    fn advice(&self) -> &'static str {
        match self.kind {
            FormKind::Solo(_) => "Every step is saved. Stop whenever you like.",
            FormKind::Host(_) if self.server().is_some() => {
                "The game is private, and goes on there when you quit."
            }
            FormKind::Host(_) => "The game is private. Next you get a link to send to friends.",
            FormKind::Join => {
                "Paste what the host sent you, or type host:port to see its games. Most servers need no password."
            }
            FormKind::NewGame { .. } if self.visibility() == Visibility::Private => {
                "It shows in no list, and on no scoreboard."
            }
            FormKind::NewGame { .. } => "It shows in the lobby, and its score on the board.",
            FormKind::JoinKnownGame(_) if self.spectates() => {
                "You see all that the party sees, and can talk."
            }
            FormKind::JoinKnownGame(_) if self.lacks_ssh_key => {
                "You came without an ssh key (Ed25519 or ECDSA), so only your personal link or a friend can give your hero back next time."
            }
            FormKind::JoinKnownGame(_) => {
                "Every step is saved. Come back under the same name, and your hero is there."
            }
            FormKind::LobbyPassword(_) | FormKind::SignIn(_) => "This server needs its password.",
        }
    }
}

fn join_fields(name: &str, address: &str) -> FormWidget {
    FormWidget::default()
        .field(NAME, TextField::new(name, limits::NAME_CHARS))
        .field(ADDRESS, TextField::new(address, MAX_ADDRESS_LEN))
        .field(PASSWORD, TextField::password("", limits::SECRET_CHARS))
}

fn unused_game_name(player: &str, dungeon: Dungeon, used: &[String]) -> String {
    let whose = if player.is_empty() { "Our".into() } else { format!("{player}'s") };
    let plain = format!("{whose} {}", if dungeon == Dungeon::Daily { "daily run" } else { "game" });
    let numbered = (2..).map(|index: u32| format!("{plain} {index}"));
    [plain.clone()].into_iter().chain(numbered).find(|name| !used.contains(name)).unwrap_or_default()
}

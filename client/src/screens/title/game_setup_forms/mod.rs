mod draw;

use protocol::{ErrorCode, Failure, Length, limits, text};

use super::{Choice, FrontEnd, PersonalLink, TitleContext};
use crate::address::{Address, MAX_ADDRESS_LEN, Security, ServerLocation, invite_link, parse_personal_code};
use crate::event::NearbyGame;
use crate::input::UserInput;
use crate::io_request::PlatformRequest;
use crate::session::{JoinTarget, SeedChoice, ServerLogin, Visibility};
use crate::ui::{self, FormWidget, Pick, TextField};

const NAME: &str = "Your name";
const ADDRESS: &str = "Address";
const PASSWORD: &str = "Password";
const GAME: &str = "Game name";
const VISIBILITY: &str = "Open to";
const SERVER: &str = "Host on";
const LENGTH: &str = "Length";
const ROLE: &str = "You will";
const FILE: &str = "File";
const NEARBY: &str = "Nearby";
const MAX_NEARBY_GAMES: usize = 6;
const MAX_PATH_CHARS: usize = 4096;

#[derive(Clone)]
pub(super) enum FormKind {
    Solo(SeedChoice),
    Host(SeedChoice),
    Address,
    NewGame {
        login: ServerLogin,
        seed: SeedChoice,
        taken_names: Vec<String>,
        /// The ids of the lengths that the server offers.
        lengths: Vec<String>,
    },
    /// Asks for the player's name when the game is already chosen: for a guest, or after a rejected join.
    JoinGame(Box<JoinTarget>),
    LobbyPassword(ServerLogin),
    RecordPassword(ServerLogin),
    SignInPassword(PersonalLink),
    Import,
}

pub(super) struct Form {
    kind: FormKind,
    widget: FormWidget,
    servers: Vec<ServerLocation>,
    lengths: Vec<String>,
    lacks_ssh_key: bool,
    came_by_tunnel: bool,
    nearby_games: Vec<NearbyGame>,
}

impl Form {
    pub(super) fn new(kind: FormKind, context: &TitleContext) -> Self {
        let password = |given: &Option<String>| {
            TextField::password(given.as_deref().unwrap_or(""), limits::SECRET_CHARS)
        };
        let choices = |words: [&str; 2]| words.map(String::from).into();
        let widget = match &kind {
            FormKind::Solo(_) => name_field(&context.name),
            FormKind::Host(_) => {
                let servers =
                    [&ServerLocation::Local].into_iter().chain(&context.servers).map(|server| match server {
                        ServerLocation::Local => "this machine".into(),
                        ServerLocation::Remote(endpoint) => endpoint.to_string(),
                    });
                name_field(&context.name).switch(SERVER, servers.collect(), 0)
            }
            FormKind::Address => join_fields(&context.name, ""),
            FormKind::Import => FormWidget::default()
                .field(FILE, TextField::new("", MAX_PATH_CHARS))
                .field(NAME, TextField::player_name(&context.name)),
            FormKind::NewGame { login, seed, taken_names, .. } => {
                let game =
                    TextField::new(&unused_game_name(&login.name, *seed, taken_names), limits::GAME_CHARS);
                let widget = if context.guest_server.is_some() {
                    name_field(&login.name)
                } else {
                    FormWidget::default()
                };
                widget.field(GAME, game).switch(VISIBILITY, choices(["anyone here", "those I invite"]), 0)
            }
            FormKind::JoinGame(target) => name_field(&target.hello.name)
                .field_if(
                    context.needs_password() || context.guest_server.is_none(),
                    PASSWORD,
                    password(&target.hello.password),
                )
                .switch(ROLE, choices(["play", "watch"]), target.hello.spectate.into()),
            FormKind::LobbyPassword(login)
            | FormKind::RecordPassword(login)
            | FormKind::SignInPassword(PersonalLink { login, .. }) => {
                FormWidget::default().field(PASSWORD, password(&login.password))
            }
        };
        let lengths = lengths_on_offer(&kind, context);
        let wanted = context.default_length.as_deref().unwrap_or(Length::FULL);
        let widget =
            widget.switch(LENGTH, lengths.clone(), lengths.iter().position(|id| id == wanted).unwrap_or(0));
        let lacks_ssh_key =
            context.guest_server.as_ref().is_some_and(|it| it.front_end == FrontEnd::SshWithoutKey);
        Self {
            kind,
            widget,
            servers: context.servers.clone(),
            lengths,
            lacks_ssh_key,
            came_by_tunnel: context.came_by_tunnel(),
            nearby_games: Vec::new(),
        }
    }

    pub(super) fn for_retry(target: &JoinTarget, context: &TitleContext) -> Self {
        let is_by_link = context.guest_server.is_none() && !target.hello.new && target.hello.run.is_none();
        match &target.server {
            ServerLocation::Local => Self::new(FormKind::Address, context),
            _ if target.hello.apply => {
                Self { widget: join_fields(&target.hello.name, ""), ..Self::new(FormKind::Address, context) }
            }
            ServerLocation::Remote(endpoint) if is_by_link => {
                let link = invite_link(endpoint, &target.hello.game, target.hello.invite.as_deref());
                // Show the link without `http://`, because submitting it with that scheme would rule out TLS.
                let link = if endpoint.security == Security::Opportunistic {
                    link.trim_start_matches("http://")
                } else {
                    &link
                };
                Self {
                    widget: join_fields(&target.hello.name, link),
                    ..Self::new(FormKind::Address, context)
                }
            }
            ServerLocation::Remote(_) => Self::new(FormKind::JoinGame(target.clone().into()), context),
        }
    }

    /// The cursor goes to a wrong password, so that typing it again does not show it in another field.
    pub(super) fn with_failure(mut self, failure: &Failure) -> Self {
        if failure.code == ErrorCode::BadPassword && self.widget.text(ADDRESS) != Some("") {
            self.widget.focus_on(PASSWORD);
        }
        self.with_error(&failure.message)
    }

    pub(super) fn with_error(mut self, error: &str) -> Self {
        self.widget.error = Some(error.to_owned());
        self
    }

    pub(super) fn show_failure(&mut self, failure: Failure) {
        self.widget.focus_on(if failure.code == ErrorCode::BadPassword { PASSWORD } else { ADDRESS });
        self.widget.error = Some(failure.message);
    }

    pub(super) fn lists_nearby_games(&self) -> bool {
        matches!(self.kind, FormKind::Address)
    }

    pub(super) fn set_nearby_games(&mut self, mut games: Vec<NearbyGame>) {
        if self.lists_nearby_games() {
            games.truncate(MAX_NEARBY_GAMES);
            let describe = |game: &NearbyGame| format!("{} · {}", ui::clip(&game.title, 20), game.endpoint);
            self.widget.set_items(NEARBY, games.iter().map(describe).collect());
            self.nearby_games = games;
        }
    }

    fn nearby_game(&self) -> Option<&NearbyGame> {
        self.nearby_games.get(self.widget.focused_item()?)
    }

    pub(super) fn handle_input(&mut self, input: &UserInput) -> Option<Choice> {
        // A pasted link is an address, unless it goes into the password, which must stay hidden.
        if input.is_pasted_link() && !self.widget.has_focus(PASSWORD) {
            self.widget.focus_on(ADDRESS);
        }
        match self.widget.handle_input(input) {
            Pick::Undecided => return None,
            Pick::Closed => return Some(Choice::Back),
            Pick::Chosen(()) => {}
        }
        // If the required address or password is empty, move the focus to it, or to the games that are nearby.
        let needed = if matches!(self.kind, FormKind::Address) { ADDRESS } else { PASSWORD };
        let is_missing = self.widget.text(needed) == Some("") && self.nearby_game().is_none();
        if is_missing && (self.widget.focus_on(NEARBY) || self.widget.focus_on(needed)) {
            return None;
        }
        let result = self.submit();
        self.widget.error = result.as_ref().err().cloned();
        result.ok()
    }

    fn submit(&self) -> Result<Choice, String> {
        let field = |label| self.widget.text(label).unwrap_or_default();
        let bad_name = |problem| format!("The name {problem}.");
        let name = || text::player_name(field(NAME)).map(str::to_owned).map_err(bad_name);
        let password = Some(field(PASSWORD).to_owned()).filter(|password| !password.is_empty());
        // These forms make a game's or a hero's name of the field, which would publish the code.
        let is_only_a_name = matches!(self.kind, FormKind::Solo(_) | FormKind::Host(_) | FormKind::Import);
        if is_only_a_name && parse_personal_code(field(NAME)).is_some() {
            return Err("That is a personal code. Paste it under Join, to sign in.".into());
        }
        let target = match &self.kind {
            FormKind::Solo(seed) => JoinTarget::new_local_game(&name()?, false).with_seed_choice(*seed),
            FormKind::Host(seed) => match self.server() {
                None => JoinTarget::new_local_game(&name()?, true).with_seed_choice(*seed),
                Some(server) => {
                    let login = ServerLogin { server: server.clone(), name: name()?, password };
                    let game = unused_game_name(&login.name, *seed, &[]);
                    JoinTarget::new_game(&login, &game, Visibility::Private).with_seed_choice(*seed)
                }
            },
            FormKind::NewGame { login, seed, .. } => {
                let name = if self.widget.text(NAME).is_some() { name()? } else { login.name.clone() };
                let game = text::game_name(field(GAME)).map_err(bad_name)?;
                JoinTarget::new_game(&ServerLogin { name, ..login.clone() }, game, self.visibility())
                    .with_seed_choice(*seed)
            }
            FormKind::Import => {
                let path = Some(field(FILE).to_owned())
                    .filter(|path| !path.trim().is_empty())
                    .ok_or("Give the file's path.")?;
                return Ok(Choice::Request(PlatformRequest::ImportRun { path, name: name()? }));
            }
            FormKind::Address => return self.submit_address(name()?, password),
            FormKind::JoinGame(target) => {
                let mut target = target.clone().spectating(self.spectates());
                (target.hello.name, target.hello.password, target.hello.claim) = (name()?, password, false);
                target
            }
            FormKind::LobbyPassword(login) => {
                return Ok(Choice::OpenLobby(ServerLogin { password, ..login.clone() }));
            }
            FormKind::RecordPassword(login) => {
                return Ok(Choice::Record(ServerLogin { password, ..login.clone() }));
            }
            FormKind::SignInPassword(link) => {
                let login = ServerLogin { password, ..link.login.clone() };
                return Ok(Choice::SignIn(PersonalLink { login, ..link.clone() }));
            }
        };
        Ok(Choice::Join(match self.lengths.get(self.widget.chosen(LENGTH)) {
            Some(length) => target.with_length(Some(length.clone())),
            None => target,
        }))
    }

    fn submit_address(&self, name: String, password: Option<String>) -> Result<Choice, String> {
        let address = match self.nearby_game().cloned() {
            Some(NearbyGame { endpoint, game, .. }) => {
                Address { endpoint, game, invite: None, personal_code: None }
            }
            None => self
                .widget
                .text(ADDRESS)
                .unwrap_or_default()
                .parse::<Address>()
                .map_err(|it| it.to_string())?,
        };
        if address.game.is_some() {
            let target = JoinTarget::remote(address, &name, None, password);
            return Ok(Choice::Join(if self.nearby_game().is_some() { target.applying() } else { target }));
        }
        let (typed_code, login) =
            (parse_personal_code(&name), ServerLogin::remote(address.endpoint, name, password));
        Ok(match (address.personal_code, typed_code) {
            (Some(code), _) => Choice::ConfirmSignIn(PersonalLink { login, code, then: None }),
            (None, Some(code)) => Choice::SignIn(PersonalLink { login, code, then: None }),
            (None, None) => Choice::OpenLobby(login),
        })
    }

    fn server(&self) -> Option<&ServerLocation> {
        self.servers.get(self.widget.chosen(SERVER).checked_sub(1)?)
    }

    fn visibility(&self) -> Visibility {
        if self.widget.chosen(VISIBILITY) == 0 { Visibility::Public } else { Visibility::Private }
    }

    fn spectates(&self) -> bool {
        self.widget.chosen(ROLE) == 1
    }
}

/// Only a daily run's form asks, since each length has a dungeon of its own. Other runs choose at the hearth.
/// Before it has asked a server, the client knows only the built-in lengths and the command line's.
fn lengths_on_offer(kind: &FormKind, context: &TitleContext) -> Vec<String> {
    match kind {
        FormKind::NewGame { seed: SeedChoice::Daily, lengths, .. } => lengths.clone(),
        FormKind::Solo(SeedChoice::Daily) | FormKind::Host(SeedChoice::Daily) => {
            let built_in = [Length::FULL, Length::SHORT];
            let other = context.default_length.as_deref().filter(|id| !built_in.contains(id));
            built_in.into_iter().chain(other).map(String::from).collect()
        }
        _ => Vec::new(),
    }
}

fn name_field(name: &str) -> FormWidget {
    FormWidget::default().field(NAME, TextField::player_name(name))
}

fn join_fields(name: &str, address: &str) -> FormWidget {
    name_field(name)
        .field(ADDRESS, TextField::new(address, MAX_ADDRESS_LEN))
        .field(PASSWORD, TextField::password("", limits::SECRET_CHARS))
}

fn unused_game_name(player: &str, seed: SeedChoice, taken_names: &[String]) -> String {
    let owner = if player.is_empty() { "Our".into() } else { format!("{player}'s") };
    let base = format!("{owner} {}", if seed == SeedChoice::Daily { "daily run" } else { "game" });
    let numbered = (2..).map(|index: u32| format!("{base} {index}"));
    [base.clone()].into_iter().chain(numbered).find(|name| !taken_names.contains(name)).unwrap_or_default()
}

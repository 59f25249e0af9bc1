use protocol::{DEFAULT_PORT, Hello};

use super::ServerLogin;
use crate::address::{Address, ServerLocation};
use crate::profile::{LOCAL_GAME_NAME_BYTES, SavedRun, random_hex};

/// The game that `join` means when it names none.
const DEFAULT_GAME: &str = "dungeon";

/// What a new game is played in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dungeon {
    Random,
    Daily,
}

/// Who can come into a new game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visibility {
    Public,
    Private,
}

/// One game to go to, and as whom.
#[derive(Clone)]
pub struct JoinTarget {
    pub(crate) server: ServerLocation,
    pub(crate) hello: Hello,
    /// The port on which to let friends in.
    pub(crate) port: Option<u16>,
    /// Which of the identities of this name is meant, if that is known.
    pub(crate) player_id: Option<String>,
}

impl JoinTarget {
    pub fn remote(address: Address, name: &str, game: Option<String>, password: Option<String>) -> Self {
        // A link is to a game that exists. Only a name that the player has typed may make one.
        let create = (game.is_none() && address.game.is_some()).then_some(false);
        let mut hello =
            Hello::new(name.trim(), game.or(address.game).as_deref().unwrap_or(DEFAULT_GAME).trim());
        hello.create = create;
        (hello.invite, hello.password) = (address.invite, password);
        Self { server: ServerLocation::Remote(address.endpoint), hello, port: None, player_id: None }
    }

    /// An invite code that is given by itself may also make the game.
    pub fn with_invite(mut self, invite: Option<String>) -> Self {
        self.hello.invite = invite.or(self.hello.invite);
        self
    }

    pub fn spectating(mut self, spectate: bool) -> Self {
        self.hello.spectate = spectate;
        self
    }

    /// Whether it makes a game that no one else can find without being invited.
    pub(crate) fn creates_private_game(&self) -> bool {
        let Hello { invite, create, run, again, spectate, .. } = &self.hello;
        invite.is_some() && *create != Some(false) && run.is_none() && again.is_none() && !spectate
    }

    /// A name for a bot that was given none. Several can join one game with no clash.
    pub fn random_bot_name() -> String {
        format!("Bot-{}", random_hex(2))
    }

    /// With no token it makes one up, so that dialling again never makes a second hero.
    pub fn with_hero(mut self, class: Option<String>, token: Option<String>) -> Self {
        (self.hello.class, self.hello.token) = (class, token.or_else(|| Some(random_hex(16))));
        self
    }

    /// It counts only if the visit makes the game.
    pub fn with_seed(mut self, seed: Option<String>) -> Self {
        self.hello.seed = seed;
        self
    }

    /// A new, private game on the player's own machine.
    pub(crate) fn new_local_game(name: &str, with_friends: bool) -> Self {
        let mut hello = Hello::new(name.trim(), random_hex(LOCAL_GAME_NAME_BYTES));
        (hello.new, hello.invite) = (true, Some(new_invite_code()));
        Self {
            server: ServerLocation::Local,
            hello,
            port: with_friends.then_some(DEFAULT_PORT),
            player_id: None,
        }
    }

    /// A game from a lobby. If it has ended meanwhile, no empty one is made in its place.
    pub(crate) fn from_lobby(login: &ServerLogin, game: &str) -> Self {
        Self::new_game(login, game, Visibility::Public).by_name()
    }

    pub(crate) fn new_game(login: &ServerLogin, game: &str, visibility: Visibility) -> Self {
        let mut hello = Hello::new(&login.name, game);
        (hello.password, hello.invite) =
            (login.password.clone(), (visibility == Visibility::Private).then(new_invite_code));
        hello.new = true;
        Self { server: login.server.clone(), hello, port: None, player_id: None }
    }

    pub(crate) fn in_dungeon(mut self, dungeon: Dungeon) -> Self {
        self.hello.daily = dungeon == Dungeon::Daily;
        self
    }

    pub(crate) fn resumed(saved: &SavedRun) -> Self {
        let mut hello = Hello::new(&saved.name, &saved.game);
        (hello.run, hello.invite) = (Some(saved.run.clone()), saved.invite.clone());
        // A player's own server hands the hero over at once, which it must after a restore without the profile.
        hello.claim = saved.server == ServerLocation::Local;
        Self { server: saved.server.clone(), hello, port: saved.port, player_id: saved.player_id.clone() }
    }

    /// To the same game by its name, whichever run has that now. It never makes one.
    pub(crate) fn by_name(mut self) -> Self {
        let hello = &mut self.hello;
        (hello.create, hello.new, hello.run, hello.again) = (Some(false), false, None, None);
        (hello.claim, hello.stay_away, hello.rewind) = (false, false, false);
        self
    }

    /// To a new game in place of one that was not found. It is private if that one was, with a code of its own.
    pub(crate) fn recreated(mut self) -> Self {
        (self.hello.new, self.hello.create) = (true, None);
        self.hello.invite = self.hello.invite.map(|_| new_invite_code());
        self
    }

    /// To the party's next run. It is never the daily one, since a second try would have no rank.
    pub(crate) fn next_run(self, last_run: &str) -> Self {
        let mut target = self.by_name().in_dungeon(Dungeon::Random);
        (target.hello.create, target.hello.again) = (None, Some(last_run.into()));
        target
    }
}

fn new_invite_code() -> String {
    random_hex(5)
}

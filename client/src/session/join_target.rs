use protocol::{DEFAULT_PORT, Hello};

use super::ServerLogin;
use crate::address::{Address, ServerLocation};
use crate::profile::{LOCAL_GAME_NAME_BYTES, SavedRun, random_hex};

const DEFAULT_GAME: &str = "dungeon";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SeedChoice {
    Random,
    Daily,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visibility {
    Public,
    Private,
}

/// Which game to join, on which server, and as whom.
#[derive(Clone, PartialEq)]
pub struct JoinTarget {
    pub(crate) server: ServerLocation,
    pub(crate) hello: Hello,
    /// The port on which to host the game for friends. `None` if this machine does not host it.
    pub(crate) port: Option<u16>,
    /// Which of the profile's identities to join with, if several have the same name. `None` until chosen.
    pub(crate) player_id: Option<String>,
}

impl JoinTarget {
    fn new(server: ServerLocation, hello: Hello) -> Self {
        Self { server, hello, port: None, player_id: None }
    }

    pub fn remote(address: Address, name: &str, game: Option<String>, password: Option<String>) -> Self {
        // Forbid creating the game if its name came from a link. A name that the player typed may create one.
        let create = (game.is_none() && address.game.is_some()).then_some(false);
        let mut hello =
            Hello::new(name.trim(), game.or(address.game).as_deref().unwrap_or(DEFAULT_GAME).trim());
        hello.create = create;
        (hello.invite, hello.password) = (address.invite, password);
        Self::new(ServerLocation::Remote(address.endpoint), hello)
    }

    /// Sets an invite code that the player typed. If this join creates the game, the game is private.
    pub fn with_invite(mut self, invite: Option<String>) -> Self {
        self.hello.invite = invite.or(self.hello.invite);
        self
    }

    pub fn spectating(mut self, spectate: bool) -> Self {
        self.hello.spectate = spectate;
        self
    }

    /// Asks the party for the absent hero of this name.
    pub(crate) fn claiming(mut self, name: &str) -> Self {
        (self.hello.name, self.hello.claim) = (name.into(), true);
        self
    }

    /// Asks the party to let the player in, if the game is private.
    pub(crate) fn applying(mut self) -> Self {
        self.hello.apply = true;
        self
    }

    pub(crate) fn creates_private_game(&self) -> bool {
        let Hello { invite, create, run, again, spectate, .. } = &self.hello;
        invite.is_some() && *create != Some(false) && run.is_none() && again.is_none() && !spectate
    }

    /// Sets the hero's class and token. If `token` is `None`, makes a random one to reconnect with.
    pub fn with_hero(mut self, class: Option<String>, token: Option<String>) -> Self {
        (self.hello.class, self.hello.token) = (class, token.or_else(|| Some(random_hex(16))));
        self
    }

    /// The server ignores the seed if the game already exists.
    pub fn with_seed(mut self, seed: Option<String>) -> Self {
        self.hello.seed = seed;
        self
    }

    /// The server ignores the length if the game already exists. With `None`, the player's default applies.
    pub fn with_length(mut self, length: Option<String>) -> Self {
        self.hello.length = length;
        self
    }

    pub(crate) fn new_local_game(name: &str, with_friends: bool) -> Self {
        let mut hello = Hello::new(name.trim(), random_hex(LOCAL_GAME_NAME_BYTES));
        (hello.new, hello.invite) = (true, Some(new_invite_code()));
        Self { port: with_friends.then_some(DEFAULT_PORT), ..Self::new(ServerLocation::Local, hello) }
    }

    pub(crate) fn new_game(login: &ServerLogin, game: &str, visibility: Visibility) -> Self {
        let mut hello = Hello::new(&login.name, game);
        (hello.password, hello.invite) =
            (login.password.clone(), (visibility == Visibility::Private).then(new_invite_code));
        hello.new = true;
        Self::new(login.server.clone(), hello)
    }

    pub(crate) fn with_seed_choice(mut self, seed: SeedChoice) -> Self {
        self.hello.daily = seed == SeedChoice::Daily;
        self
    }

    pub(crate) fn resumed(saved: &SavedRun) -> Self {
        let mut hello = Hello::new(&saved.name, &saved.game);
        (hello.run, hello.invite) = (Some(saved.run.clone()), saved.invite.clone());
        // On the local server, ask for the hero by name, which works even if the profile's token was lost.
        hello.claim = saved.server == ServerLocation::Local;
        Self { server: saved.server.clone(), hello, port: saved.port, player_id: saved.player_id.clone() }
    }

    /// Targets whichever run now has this game's name, and never creates a game.
    pub(crate) fn by_name(mut self) -> Self {
        let hello = &mut self.hello;
        (hello.create, hello.new, hello.run, hello.again) = (Some(false), false, None, None);
        (hello.claim, hello.apply, hello.stay_away, hello.rewind) = (false, false, false, false);
        self
    }

    /// Targets a new game under the same name, after a game was not found. Any invite code is replaced.
    pub(crate) fn recreated(mut self) -> Self {
        (self.hello.new, self.hello.create) = (true, None);
        self.hello.invite = self.hello.invite.map(|_| new_invite_code());
        self
    }

    /// Targets the party's next run. Its seed is random, as a repeat of the daily dungeon is not ranked.
    pub(crate) fn next_run(self, last_run: &str) -> Self {
        let mut target = self.by_name().with_seed_choice(SeedChoice::Random);
        (target.hello.create, target.hello.again) = (None, Some(last_run.into()));
        target
    }
}

fn new_invite_code() -> String {
    random_hex(5)
}

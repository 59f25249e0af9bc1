//! What the client stores between launches: the player's tokens for each server, and their runs.

mod file;
mod identity;

use std::collections::BTreeSet;

pub use file::{ProfileError, ProfileFile};
pub(crate) use identity::{Identity, LinkOrigin, derived_token, hash};
use protocol::{DEFAULT_PORT, RunCard};
use serde::{Deserialize, Serialize};

use crate::address::ServerLocation;

const MAX_RECENT_SERVERS: usize = 5;
pub(crate) const LOCAL_GAME_NAME_BYTES: usize = 3;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    pub name: Option<String>,
    /// If several identities share a server and a name, new games use the last one.
    pub identities: Vec<Identity>,
    /// Most recent first.
    pub runs: Vec<SavedRun>,
    /// Ids of local runs that the player removed from the Continue list.
    pub hidden_runs: BTreeSet<String>,
    pub tips_seen: BTreeSet<String>,
    /// Servers on which the player can create games, most recent first.
    pub servers: Vec<ServerLocation>,
    /// The URL at which friends outside the local network reach this machine.
    pub public_url: Option<String>,
    /// The tunnel service that the player has agreed to use.
    pub accepted_tunnel: Option<String>,
    /// A guest's tokens are derived from this secret, and so need not be stored.
    #[serde(skip)]
    secret: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedRun {
    pub run: String,
    #[serde(rename = "place")]
    pub server: ServerLocation,
    pub game: String,
    pub name: String,
    pub invite: Option<String>,
    /// The port that friends joined on. `None` unless the player hosted the run.
    pub port: Option<u16>,
    pub depth: u32,
    pub party: Vec<String>,
    #[serde(default, rename = "player")]
    pub player_id: Option<String>,
    /// Whether the run has been exported since it was last played here.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_exported: bool,
}

impl SavedRun {
    pub(crate) fn from_card(card: &RunCard, server: &ServerLocation, name: &str) -> Self {
        Self {
            run: card.run.clone(),
            server: server.clone(),
            game: card.game.clone(),
            name: name.into(),
            invite: None,
            port: None,
            depth: card.depth,
            party: card.heroes.iter().map(|hero| hero.name.clone()).collect(),
            player_id: None,
            is_exported: false,
        }
    }

    pub(crate) fn hosted_here(card: &RunCard, name: &str) -> Self {
        Self { port: Some(DEFAULT_PORT), ..Self::from_card(card, &ServerLocation::Local, name) }
    }

    /// Whether a player named the game. A generated name is not worth showing.
    pub(crate) fn has_chosen_name(&self) -> bool {
        !is_generated_name(&self.game)
    }

    /// `None` unless the game has the random hex name that this client gives to local games. Any other
    /// game in the local database was created by a server that shares the database.
    pub(crate) fn from_local_store(card: &RunCard) -> Option<Self> {
        let has_local_name = is_generated_name(&card.game);
        let mut humans = card.heroes.iter().filter(|hero| has_local_name && !hero.companion);
        let run = Self::from_card(card, &ServerLocation::Local, &humans.next()?.name);
        Some(Self { port: humans.next().map(|_| DEFAULT_PORT), ..run })
    }
}

fn is_generated_name(game: &str) -> bool {
    game.len() == 2 * LOCAL_GAME_NAME_BYTES && game.bytes().all(|it| it.is_ascii_hexdigit())
}

pub(crate) trait ProfileStore: Send {
    fn load(&self) -> Result<Profile, ProfileError>;

    /// Reloads the profile before applying `change`, because another client may have written it.
    fn update(&mut self, change: &mut dyn FnMut(&mut Profile)) -> Result<(), ProfileError>;
}

/// An in-memory store, for guests and tests.
impl ProfileStore for Profile {
    fn load(&self) -> Result<Profile, ProfileError> {
        Ok(self.clone())
    }

    fn update(&mut self, change: &mut dyn FnMut(&mut Profile)) -> Result<(), ProfileError> {
        change(self);
        Ok(())
    }
}

impl Profile {
    pub(crate) fn with_secret(secret: String) -> Self {
        Self { secret: Some(secret), ..Self::default() }
    }

    pub(crate) fn underived_identities(&self) -> impl Iterator<Item = &Identity> {
        let is_derived = |it: &Identity| {
            self.secret.as_ref().is_some_and(|secret| derived_token(secret, &it.name) == it.token)
        };
        self.identities.iter().filter(move |it| !is_derived(it))
    }

    /// Gives a `player_id` to runs saved by release 0.1.0, from the identity with the same server and name.
    fn fill_missing_player_ids(mut self) -> Self {
        for run in self.runs.iter_mut().filter(|run| run.player_id.is_none()) {
            let own = self.identities.iter().find(|it| it.server == run.server && it.is_named(&run.name));
            run.player_id = own.map(Identity::player_id);
        }
        self
    }

    pub(crate) fn player_id_in(&self, game: &str, name: &str) -> Option<String> {
        let matches =
            |run: &&SavedRun| run.game == game.trim() && run.name.to_lowercase() == name.to_lowercase();
        self.runs.iter().find(matches)?.player_id.clone()
    }

    pub(crate) fn remember_server(&mut self, server: &ServerLocation) {
        self.servers.retain(|known| !known.is_same_server(server));
        self.servers.insert(0, server.clone());
        self.servers.truncate(MAX_RECENT_SERVERS);
    }

    pub(crate) fn remember_run(&mut self, run: SavedRun) {
        let known =
            self.runs.iter().find(|known| known.run == run.run).and_then(|known| known.invite.clone());
        self.forget_run(&run.run, &run.name);
        self.name = Some(run.name.clone());
        self.runs.insert(0, SavedRun { invite: known.or(run.invite), ..run });
    }

    pub(crate) fn forget_run(&mut self, run: &str, name: &str) {
        self.runs.retain(|saved| saved.run != run || saved.name != name);
    }
}

pub fn random_hex(bytes: usize) -> String {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).expect("the operating system gives random bytes");
    hex::encode(random)
}

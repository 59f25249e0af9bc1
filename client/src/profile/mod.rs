//! What the client remembers between evenings: who you are on each server, and your runs.

mod file;
mod identity;

use std::collections::BTreeSet;

pub use file::{ProfileError, ProfileFile};
pub(crate) use identity::{Identity, LinkOrigin, derived_token, hash};
use protocol::{DEFAULT_PORT, RunCard};
use serde::{Deserialize, Serialize};

use crate::address::ServerLocation;

const MAX_RECENT_SERVERS: usize = 5;
/// A game on the player's own machine is named with this many random bytes, in hex.
pub(crate) const LOCAL_GAME_NAME_BYTES: usize = 3;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    /// The name that was used last.
    pub name: Option<String>,
    /// Of several for one server and name, the last is for new games.
    pub identities: Vec<Identity>,
    /// The latest first.
    pub runs: Vec<SavedRun>,
    /// Runs on this machine that the player has taken off the list. The store would offer them again.
    pub hidden_runs: BTreeSet<String>,
    pub tips_seen: BTreeSet<String>,
    /// Servers on which the player can make a game, the latest first.
    pub servers: Vec<ServerLocation>,
    /// Where friends reach this machine from outside.
    pub public_url: Option<String>,
    /// With one, tokens are made from it and the name, and so need not be kept.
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
    /// The port that friends joined on, if the player hosted it.
    pub port: Option<u16>,
    pub depth: u32,
    pub party: Vec<String>,
    /// Which [`Identity::player`] has the hero.
    #[serde(default, rename = "player")]
    pub player_id: Option<String>,
}

impl SavedRun {
    pub(crate) fn from_card(card: &RunCard, place: &ServerLocation, name: &str) -> Self {
        Self {
            run: card.run.clone(),
            server: place.clone(),
            game: card.game.clone(),
            name: name.into(),
            invite: None,
            port: None,
            depth: card.depth,
            party: card.heroes.iter().map(|hero| hero.name.clone()).collect(),
            player_id: None,
        }
    }

    /// A run in this machine's own store, for whoever made it. `None` unless it was made from the title
    /// screen: a dedicated server may have kept other people's games in the same folder.
    pub(crate) fn from_local_store(card: &RunCard) -> Option<Self> {
        let is_made_here = card.game.len() == 2 * LOCAL_GAME_NAME_BYTES
            && card.game.bytes().all(|it| it.is_ascii_hexdigit());
        let mut people = card.heroes.iter().filter(|hero| is_made_here && !hero.companion);
        let run = Self::from_card(card, &ServerLocation::Local, &people.next()?.name);
        Some(Self { port: people.next().map(|_| DEFAULT_PORT), ..run })
    }
}

/// Supplied by the front end.
pub(crate) trait ProfileStore: Send {
    fn load(&self) -> Result<Profile, ProfileError>;

    /// Changes the latest stored profile, which another client may have written meanwhile.
    fn update(&mut self, change: &mut dyn FnMut(&mut Profile)) -> Result<(), ProfileError>;
}

/// In memory, for whoever keeps it in their own way.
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

    /// The identities whose tokens cannot be made again from the secret.
    pub(crate) fn underived(&self) -> impl Iterator<Item = &Identity> {
        let is_derived = |it: &Identity| {
            self.secret.as_ref().is_some_and(|secret| derived_token(secret, &it.name) == it.token)
        };
        self.identities.iter().filter(move |it| !is_derived(it))
    }

    /// Release 0.1.0 had one identity for each address and name, so its runs do not say which is theirs.
    fn assign_players(mut self) -> Self {
        for run in self.runs.iter_mut().filter(|run| run.player_id.is_none()) {
            let own = self.identities.iter().find(|it| it.server == run.server && it.is_named(&run.name));
            run.player_id = own.map(Identity::player_id);
        }
        self
    }

    /// Who has the hero of this name in the latest remembered game of this name.
    pub(crate) fn player_id_in(&self, game: &str, name: &str) -> Option<String> {
        let is_it =
            |run: &&SavedRun| run.game == game.trim() && run.name.to_lowercase() == name.to_lowercase();
        self.runs.iter().find(is_it)?.player_id.clone()
    }

    pub(crate) fn remember_server(&mut self, place: &ServerLocation) {
        self.servers.retain(|known| !known.is_same_server(place));
        self.servers.insert(0, place.clone());
        self.servers.truncate(MAX_RECENT_SERVERS);
    }

    /// An invite code that is remembered for the run stays.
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

pub(crate) fn random_hex(bytes: usize) -> String {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).expect("the operating system gives random bytes");
    hex::encode(random)
}

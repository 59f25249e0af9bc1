//! What the client remembers between evenings: who you are on each server, and your runs.

mod file;

use std::collections::BTreeSet;

pub use file::{ProfileError, ProfileFile};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const REMEMBERED_SERVERS: usize = 5;

/// Where a game is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// On the server in the player's own process.
    Home,
    /// At the socket with this URL.
    Remote(String),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    /// The name that was used last.
    pub name: Option<String>,
    identities: Vec<Identity>,
    /// The latest first.
    pub runs: Vec<SavedRun>,
    pub tips_seen: BTreeSet<String>,
    /// Servers on which the player can make a game, the latest first.
    pub servers: Vec<Place>,
    /// Where friends reach this machine from outside.
    pub public_url: Option<String>,
    /// With one, tokens are made from it and the name, and so need not be kept.
    #[serde(skip)]
    secret: Option<String>,
}

/// One for each server and player name, so that two people can share a machine.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    place: Place,
    name: String,
    pub token: String,
    pub password: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedRun {
    pub run: String,
    pub place: Place,
    pub game: String,
    pub name: String,
    pub invite: Option<String>,
    /// The port that friends joined on, if the player hosted it.
    pub port: Option<u16>,
    pub depth: u32,
    pub party: Vec<String>,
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

    /// The server's password, under whichever name it was given.
    pub(crate) fn password_at(&self, place: &Place) -> Option<String> {
        self.identities
            .iter()
            .rev()
            .filter(|known| known.place == *place)
            .find_map(|known| known.password.clone())
    }

    pub(crate) fn remember_server(&mut self, place: &Place) {
        self.servers.retain(|known| known != place);
        self.servers.insert(0, place.clone());
        self.servers.truncate(REMEMBERED_SERVERS);
    }

    /// Makes one up if there is none.
    pub(crate) fn identity(&mut self, place: &Place, name: &str) -> &mut Identity {
        let same =
            |known: &Identity| known.place == *place && known.name.to_lowercase() == name.to_lowercase();
        let slot = self.identities.iter().position(same).unwrap_or_else(|| {
            let derived = |secret| hex::encode(Sha256::digest(format!("{secret} {}", name.to_lowercase())));
            let token = self.secret.as_ref().map_or_else(|| random_hex(16), derived);
            let password = self.password_at(place);
            self.identities.push(Identity { place: place.clone(), name: name.into(), token, password });
            self.identities.len() - 1
        });
        &mut self.identities[slot]
    }

    pub(crate) fn remember(&mut self, run: SavedRun) {
        self.forget(&run.run, &run.name);
        self.name = Some(run.name.clone());
        self.runs.insert(0, run);
    }

    pub(crate) fn forget(&mut self, run: &str, name: &str) {
        self.runs.retain(|saved| saved.run != run || saved.name != name);
    }
}

pub(crate) fn random_hex(bytes: usize) -> String {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).expect("the operating system gives random bytes");
    hex::encode(random)
}

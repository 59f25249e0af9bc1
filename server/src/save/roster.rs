//! Who may play in a run, which is none of the rules' business.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use protocol::Id;
use serde::{Deserialize, Serialize};

use crate::secret::Fingerprint;

/// As long as the codes that clients make.
const SPARE_CODE_CHARS: usize = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Roster {
    pub seats: BTreeMap<Id, Fingerprint>,
    /// The hero of whoever made the game, or the oldest once an operator has removed that one.
    pub owner: Option<Id>,
    /// The token that made the game. It never changes, so a snapshot agrees with the game in memory.
    pub founder: Option<Fingerprint>,
    pub invite: Option<Fingerprint>,
    pub locked: bool,
    pub removed: Vec<Fingerprint>,
    /// Heroes who have no seat, and whom companions play.
    pub companions: BTreeSet<Id>,
    /// Seated heroes whom companions play until their players come back.
    pub lent: BTreeSet<Id>,
    /// Whether a companion's hero has been dismissed on this floor.
    #[serde(rename = "dismissed_here")]
    pub dismissed_on_floor: bool,
    /// Once a player has set it, it comes before the server's.
    pub patience: Option<Patience>,
    /// Pairs of heroes, the older first, whose players have never been connected at the same time.
    strangers: BTreeSet<(Id, Id)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Patience {
    /// None is for ever.
    pub ms: Option<u64>,
}

impl Patience {
    pub(crate) fn duration(self) -> Option<Duration> {
        self.ms.map(Duration::from_millis)
    }
}

impl Roster {
    pub(crate) fn new(invite: Option<Fingerprint>) -> Self {
        Self { invite, ..Self::default() }
    }

    pub(crate) fn played_by_companions(&self) -> BTreeSet<Id> {
        &self.companions | &self.lent
    }

    /// The key under which the store indexes each seated player.
    pub(super) fn player_ids(&self) -> Vec<String> {
        self.seats.values().map(|token| token.to_hex()).collect()
    }

    pub(crate) fn hero_of(&self, token: Fingerprint) -> Option<Id> {
        self.seats.iter().find(|(_, seated)| **seated == token).map(|(&hero, _)| hero)
    }

    /// Whether this is a private game, and the code opens it.
    pub(crate) fn accepts_code(&self, code: &str) -> bool {
        let given = Some(Fingerprint::of(code));
        given == self.invite || given == self.spare_code().as_deref().map(Fingerprint::of)
    }

    /// A second code of a private game, for players who came in without the first. Only the first's hash is stored.
    pub(crate) fn spare_code(&self) -> Option<String> {
        let code = Fingerprint::derived("spare invite code", &self.invite?.to_hex()).to_hex();
        Some(code.chars().take(SPARE_CODE_CHARS).collect())
    }

    pub(crate) fn have_met(&self, one: Id, other: Id) -> bool {
        !self.strangers.contains(&pair(one, other))
    }

    pub(crate) fn set_met(&mut self, hero: Id, others: &[Id], met: bool) {
        for &other in others {
            _ = if met {
                self.strangers.remove(&pair(hero, other))
            } else {
                self.strangers.insert(pair(hero, other))
            };
        }
    }

    pub(crate) fn remove(&mut self, hero: Id) {
        self.removed.extend(self.seats.remove(&hero));
        if self.owner == Some(hero) {
            self.owner = self.seats.keys().next().copied();
        }
        self.lent.remove(&hero);
        self.strangers.retain(|&(one, other)| one != hero && other != hero);
        self.dismissed_on_floor |= self.companions.remove(&hero);
    }

    /// Whether this run goes on from `last`: it is just as private, and was made by one of its players.
    pub(crate) fn is_sequel_to(&self, last: &Self) -> bool {
        self.invite == last.invite && self.founder.is_some_and(|founder| last.hero_of(founder).is_some())
    }
}

fn pair(one: Id, other: Id) -> (Id, Id) {
    (one.min(other), one.max(other))
}

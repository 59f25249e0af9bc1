//! Who may play in a run, and which hero is whose. The engine knows nothing of players.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use protocol::{Id, Kind};
use serde::{Deserialize, Serialize};

use crate::secret::SecretHash;

/// The same length as the invite codes that clients generate.
const SPARE_CODE_CHARS: usize = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Roster {
    /// Each human's hero, with the hash of that player's token.
    #[serde(rename = "seats")]
    pub players: BTreeMap<Id, SecretHash>,
    /// The hero whose player may lock the game and remove heroes. At first this is the creator's hero.
    pub owner: Option<Id>,
    /// The hash of the run creator's token. It never changes once set, so even an old snapshot has it right.
    #[serde(rename = "founder")]
    pub creator: Option<SecretHash>,
    pub invite: Option<SecretHash>,
    pub locked: bool,
    pub removed: Vec<SecretHash>,
    /// Heroes that only bots play.
    pub companions: BTreeSet<Id>,
    /// Humans' heroes that bots play until the humans return.
    #[serde(rename = "lent")]
    pub stand_ins: BTreeSet<Id>,
    #[serde(rename = "dismissed_here")]
    pub dismissed_on_floor: bool,
    /// The turn time limit that a player chose for this run, which overrides the server's default.
    pub patience: Option<Patience>,
    /// The highest rung that each hero's player had opened when they last joined.
    pub top_rungs: BTreeMap<Id, u32>,
    /// Each hero's quick slots. They are saved so that the player has them on any device.
    pub quick_slots: BTreeMap<Id, Vec<Option<Kind>>>,
    /// Pairs of heroes (lower id first) whose players have never been online together.
    strangers: BTreeSet<(Id, Id)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Patience {
    /// `None` means no time limit.
    pub ms: Option<u64>,
}

impl Patience {
    pub(crate) fn duration(self) -> Option<Duration> {
        self.ms.map(Duration::from_millis)
    }
}

impl Roster {
    pub(crate) fn new(invite: Option<SecretHash>) -> Self {
        Self { invite, ..Self::default() }
    }

    pub(crate) fn played_by_companions(&self) -> BTreeSet<Id> {
        &self.companions | &self.stand_ins
    }

    pub(super) fn player_ids(&self) -> Vec<String> {
        self.players.values().map(|token| token.to_hex()).collect()
    }

    /// The highest rung that the party may play.
    pub(crate) fn top_rung(&self) -> u32 {
        self.top_rungs.values().copied().max().unwrap_or(0)
    }

    pub(crate) fn hero_of(&self, token: SecretHash) -> Option<Id> {
        self.players.iter().find(|(_, player)| **player == token).map(|(&hero, _)| hero)
    }

    pub(crate) fn accepts_code(&self, code: &str) -> bool {
        let given = Some(SecretHash::of(code));
        given == self.invite || given == self.spare_code().as_deref().map(SecretHash::of)
    }

    /// A second invite code for a private game, for players who joined without the original. The original
    /// cannot be shown to them, because only its hash is stored.
    pub(crate) fn spare_code(&self) -> Option<String> {
        let code = SecretHash::derived("spare invite code", &self.invite?.to_hex()).to_hex();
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
        self.removed.extend(self.players.remove(&hero));
        if self.owner == Some(hero) {
            self.owner = self.players.keys().next().copied();
        }
        self.stand_ins.remove(&hero);
        self.top_rungs.remove(&hero);
        self.quick_slots.remove(&hero);
        self.strangers.retain(|&(one, other)| one != hero && other != hero);
        self.dismissed_on_floor |= self.companions.remove(&hero);
    }

    pub(crate) fn is_rematch_of(&self, previous: &Self) -> bool {
        self.invite == previous.invite
            && self.creator.is_some_and(|creator| previous.hero_of(creator).is_some())
    }
}

fn pair(one: Id, other: Id) -> (Id, Id) {
    (one.min(other), one.max(other))
}

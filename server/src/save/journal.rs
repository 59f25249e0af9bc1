use engine::Input;
use protocol::Id;
use serde::{Deserialize, Serialize};

use super::roster::Patience;
use crate::secret::Fingerprint;

/// One line of the journal.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    Play(Input),
    /// An input that adds a hero, and whose hero it is.
    Seat(Input, Fingerprint),
    /// The party gave a hero to a new token.
    Reseat(Id, Fingerprint),
    Lock(bool),
    /// An input that adds a companion's hero.
    Recruit(Input),
    /// Whether a companion stands in for a hero's player.
    Lend(Id, bool),
    Patience(Patience),
    /// Whether a hero's player has been connected at the same time as those of these others.
    Met(Id, Vec<Id>, bool),
}

impl Entry {
    pub(super) fn input(&self) -> Option<&Input> {
        match self {
            Self::Play(input) | Self::Seat(input, _) | Self::Recruit(input) => Some(input),
            Self::Reseat(..) | Self::Lock(_) | Self::Lend(..) | Self::Patience(_) | Self::Met(..) => None,
        }
    }
}

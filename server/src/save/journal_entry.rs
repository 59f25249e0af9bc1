use engine::Input;
use protocol::{Id, Kind};
use serde::{Deserialize, Serialize};

use super::error::OpenRunError;
use super::roster::Patience;
use crate::secret::SecretHash;
use crate::store::{JournalRow, envelope};

const USUAL_ROW_BYTES: usize = 96;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    Play(Input),
    #[serde(rename = "seat")]
    AddPlayer(Input, SecretHash),
    #[serde(rename = "reseat")]
    TransferHero(Id, SecretHash),
    Lock(bool),
    #[serde(rename = "recruit")]
    AddCompanion(Input),
    /// A bot takes over (`true`) or hands back (`false`) a human's hero.
    #[serde(rename = "lend")]
    StandIn(Id, bool),
    Patience(Patience),
    /// `(hero, others, met)`: whether the player of `hero` has ever been online with the players of `others`.
    Met(Id, Vec<Id>, bool),
    /// The highest rung of the ladder that this hero's player has opened.
    TopRung(Id, u32),
    QuickSlots(Id, Vec<Option<Kind>>),
}

impl Entry {
    pub(super) fn input(&self) -> Option<&Input> {
        match self {
            Self::Play(input) | Self::AddPlayer(input, _) | Self::AddCompanion(input) => Some(input),
            Self::TransferHero(..)
            | Self::Lock(_)
            | Self::StandIn(..)
            | Self::Patience(_)
            | Self::TopRung(..)
            | Self::QuickSlots(..)
            | Self::Met(..) => None,
        }
    }
}

/// Written as a pair. Release 0.1.0 wrote it with named fields.
#[derive(Deserialize)]
pub(super) struct CheckedEntry {
    pub entry: Entry,
    pub check: u32,
}

pub(super) fn encode(entry: &Entry, check: u32) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(USUAL_ROW_BYTES);
    rmp_serde::encode::write_named(&mut bytes, &(entry, check)).expect("an entry has no fallible fields");
    envelope::encode(&bytes)
}

/// Decodes the rows that follow position `after`. A row gives `None` if its checksum is right but it does not
/// parse, which means that a different release wrote it.
pub(super) fn decode(after: u64, rows: &[JournalRow]) -> Result<Vec<Option<CheckedEntry>>, OpenRunError> {
    let decode_row = |(offset, row): (u64, &JournalRow)| {
        let position = after.saturating_add(offset);
        if row.position != position {
            return Err(OpenRunError::Gap(position));
        }
        let bytes = envelope::decode(&row.blob).map_err(|error| OpenRunError::Journal(position, error))?;
        Ok(rmp_serde::from_slice(bytes).ok())
    };
    (1..).zip(rows).map(decode_row).collect()
}

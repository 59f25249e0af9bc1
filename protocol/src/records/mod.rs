//! What a server tells of its runs from the outside: in its lobby, on its scoreboards and in replays.

use serde::{Deserialize, Serialize};

/// Which scoreboard a run is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ranking {
    /// The board of all time.
    Ranked,
    /// The board of the day on which it began.
    Daily,
    /// None: it has a chosen seed, or is practice or a scenario.
    #[default]
    #[serde(other)]
    Unranked,
}

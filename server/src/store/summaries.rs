//! Run summaries (`RunCard`s), and the queries that list them for the lobby, scoreboards and replay list.

use protocol::{Day, Ranking, RunCard, Status};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredSummary {
    /// The store sets `summary.retry` if this is a player's second or later try at the same daily dungeon.
    pub summary: RunCard,
    pub private: bool,
    /// Everyone who has played in this daily run. Their later runs in the same dungeon count as retries.
    pub daily_entrants: Vec<String>,
    /// The hash of each player's token, in hex.
    pub players: Vec<String>,
}

impl StoredSummary {
    /// The key in the `day` column of the `tries` table.
    pub(super) fn daily_name(&self) -> String {
        daily_name(self.summary.day, self.summary.length.as_deref())
    }

    pub(super) fn current_players(&self) -> &[String] {
        if self.summary.status == Status::Playing { &self.players } else { &[] }
    }
}

/// Unless a variant says otherwise, the most recently played run comes first.
#[derive(Clone, Debug)]
pub enum RunQuery {
    Open,
    /// Finished, ranked runs of one length, by points. On a tie, the run that finished first wins. As on a
    /// card, the length is `None` for a full run.
    Best(Option<String>),
    /// One day's finished daily runs of one length, by points, with retries listed after all first tries.
    Daily(Day, Option<String>),
    /// Runs that have not been pruned, and so still have a replay.
    WithReplay,
    /// Runs that have a replay, and whose id starts with this text.
    IdPrefix(String),
    /// Unfinished runs in which this player has a hero.
    PlayedBy(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Public,
    /// Someone on the machine that holds the store. Unlike the public, they can list every private run.
    Local,
}

impl RunQuery {
    /// The parameter for this query's SQL: the name of a list of runs, a run id's prefix, or a player.
    pub(super) fn sql_param(&self) -> String {
        match self {
            Self::Open => "open".into(),
            Self::Best(length) => with_length("best", length.as_deref()),
            Self::Daily(day, length) => daily_name(*day, length.as_deref()),
            Self::WithReplay => String::new(),
            Self::IdPrefix(text) | Self::PlayedBy(text) => text.clone(),
        }
    }

    /// Whether the results include private runs: only for a local caller, or for a player's own runs.
    pub(super) fn shows_private(&self, audience: Audience) -> bool {
        audience == Audience::Local || matches!(self, Self::PlayedBy(_))
    }
}

/// The name of the list in which the run appears, such as the lobby or a scoreboard, as the store records it.
pub(super) fn board_of(card: &RunCard) -> Option<String> {
    let query = match (card.status, card.ranking) {
        (Status::Playing, _) => RunQuery::Open,
        (_, Ranking::Ranked) => RunQuery::Best(card.length.clone()),
        (_, Ranking::Daily) => RunQuery::Daily(card.day, card.length.clone()),
        _ => return None,
    };
    Some(query.sql_param())
}

/// Names one daily dungeon: its board, its first tries, and what its seed is derived from.
pub(crate) fn daily_name(day: Day, length: Option<&str>) -> String {
    with_length(&day.to_string(), length)
}

/// A full run adds nothing, so that its boards are the ones that release 0.1.0 wrote.
fn with_length(name: &str, length: Option<&str>) -> String {
    length.map_or_else(|| name.to_owned(), |length| format!("{name} {length}"))
}

pub(super) fn encode(card: &RunCard) -> String {
    serde_json::to_string(card).expect("a card has no fallible fields")
}

/// Parses a summary. A damaged one is logged and skipped, so that the rest of the list is still shown.
pub(super) fn decode(card: &str) -> Option<RunCard> {
    serde_json::from_str(card).inspect_err(|error| tracing::warn!(%error, "a run's card is damaged")).ok()
}

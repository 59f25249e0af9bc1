//! What a store keeps of each run for those outside it, and the ways in which they can look.

use protocol::{Day, Ranking, RunCard, Status};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredCard {
    /// The store works out `retry`.
    pub summary: RunCard,
    pub private: bool,
    /// In a daily run, a mark for each player. Their first run of a day is their only real try.
    pub daily_entrants: Vec<String>,
    /// The fingerprint of each seated player's token, in hex.
    pub players: Vec<String>,
}

impl StoredCard {
    /// Those who can continue the run, which is no one once it has ended.
    pub(super) fn current_players(&self) -> &[String] {
        if self.summary.status == Status::Playing { &self.players } else { &[] }
    }
}

/// Which cards, and in which order.
#[derive(Clone, Debug)]
pub enum RunQuery {
    /// Runs that go on, the latest played first.
    Open,
    /// Finished, ranked runs, by points. Of two with the same, the first to finish leads.
    Best,
    /// The same for one day's daily runs, with retries after all the first tries.
    Daily(Day),
    /// Runs whose replay is kept, the latest played first.
    WithReplay,
    /// Those of them whose id starts with this.
    IdPrefix(String),
    /// Runs that go on and in which this player has a seat, the latest played first.
    PlayedBy(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Is shown no private run.
    Public,
    /// Whose data folder it is.
    Local,
}

impl RunQuery {
    /// What the tables look its cards up by: their board, the start of their id, or a player.
    pub(super) fn key(&self) -> String {
        match self {
            Self::Open => "open".into(),
            Self::Best => "best".into(),
            Self::Daily(day) => day.to_string(),
            Self::WithReplay => String::new(),
            Self::IdPrefix(key) | Self::PlayedBy(key) => key.clone(),
        }
    }

    /// A player always sees their own private runs.
    pub(super) fn shows_private(&self, audience: Audience) -> bool {
        audience == Audience::Local || matches!(self, Self::PlayedBy(_))
    }
}

pub(super) fn board_of(summary: &RunCard) -> Option<String> {
    let shelf = match (summary.status, summary.ranking) {
        (Status::Playing, _) => RunQuery::Open,
        (_, Ranking::Ranked) => RunQuery::Best,
        (_, Ranking::Daily) => RunQuery::Daily(summary.day),
        _ => return None,
    };
    Some(shelf.key())
}

pub(super) fn encode(summary: &RunCard) -> String {
    serde_json::to_string(summary).expect("a card has no fallible fields")
}

/// One damaged card must not take a whole board with it.
pub(super) fn decode(summary: &str) -> Option<RunCard> {
    serde_json::from_str(summary).inspect_err(|error| tracing::warn!(%error, "a run's card is damaged")).ok()
}

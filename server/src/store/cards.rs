//! What a store keeps of each run for those outside it, and the ways in which they can look.

use protocol::{Day, RunCard};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    /// The store works out `retry`.
    pub face: RunCard,
    pub private: bool,
    /// In a daily run, a mark for each player. Their first run of a day is their only real try.
    pub tries: Vec<String>,
}

/// Which cards, and in which order.
#[derive(Clone, Debug)]
pub enum Shelf {
    /// Runs that go on, the latest played first.
    Open,
    /// Finished, ranked runs, by points. Of two with the same, the first to finish leads.
    Best,
    /// The same for one day's daily runs, with retries after all the first tries.
    Daily(Day),
    /// Runs whose replay is kept, the latest played first.
    Kept,
    /// Those of them whose id starts with this.
    StartingWith(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Is shown no private run.
    Anyone,
    /// Whose data folder it is.
    Owner,
}

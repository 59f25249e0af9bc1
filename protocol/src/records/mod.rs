//! What a server tells of its runs from the outside: in its lobby, on its scoreboards and in replays.

mod card;
mod day;
mod replay;

pub use card::{HeroCard, Ranking, RunCard};
pub use day::{Day, DayError};
pub use replay::{ReplayFile, ReplayFileError};

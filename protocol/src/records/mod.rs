//! Summaries and recordings of runs, for lobbies, scoreboards and replays.

mod day;
mod replay_file;
mod run_summary;

pub use day::{Day, DayError};
pub use replay_file::{ReplayFile, ReplayFileError};
pub use run_summary::{HeroCard, Ranking, RunCard};

//! Summaries and recordings of runs, for lobbies, scoreboards, replays and players' records.

mod day;
mod player_record;
mod replay_file;
mod run_summary;

pub use day::{Day, DayError};
pub use player_record::{Build, Collection, Find, FindKind, PastRun, PlayerRecord};
pub use replay_file::{ReplayFile, ReplayFileError};
pub use run_summary::{HeroCard, Ranking, RunCard};

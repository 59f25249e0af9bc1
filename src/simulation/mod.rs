mod game;
mod report;

pub(crate) use game::{GameResult, Plan, play};
pub(crate) use report::Report;

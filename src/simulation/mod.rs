mod game;
mod outcome;
mod report;
mod tricks;

pub(crate) use game::{Conduct, Plan, play};
pub(crate) use outcome::GameResult;
pub(crate) use report::Report;

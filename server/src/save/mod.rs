//! The saved form of a run: snapshot, journal, replay and score.

#[cfg(any(test, feature = "test-support"))]
pub(crate) mod audit;
pub(crate) mod card;
pub(crate) mod error;
pub(crate) mod journal;
pub(crate) mod maintenance;
pub(crate) mod recovery;
pub(crate) mod replay;
pub(crate) mod roster;
pub(crate) mod run;
pub(crate) mod score;

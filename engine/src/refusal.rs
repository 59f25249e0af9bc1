use std::sync::Arc;

use protocol::RefusalCode;

/// Why an input was refused. The messages are shown to the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// It is not the hero's turn yet. The server keeps the action, and retries it whenever the game changes.
    #[error("You must wait for your friends.")]
    NotReady,
    #[error("The {0} is in the way.")]
    Blocked(Arc<str>),
    #[error("Swapping places would put {0} in danger.")]
    UnsafeSwap(Arc<str>),
    #[error("Something has happened. Look before you go on.")]
    Alarmed,
    #[error("Things have moved since you chose that.")]
    Changed,
    #[error("You are away.")]
    Away,
    #[error("You are down. A friend must lift you.")]
    Down,
    #[error("The game is paused.")]
    Paused,
    #[error("The run is over.")]
    Over,
    #[error("The party is full.")]
    PartyFull,
    #[error("{0} is in danger, too far from the stairs.")]
    InDanger(Arc<str>),
    #[error("{0} cannot carry any more.")]
    PackFull(Arc<str>),
    #[error("{0}")]
    Impossible(&'static str),
}

impl Refusal {
    pub fn code(&self) -> RefusalCode {
        match self {
            Self::Blocked(_) | Self::UnsafeSwap(_) | Self::InDanger(_) | Self::PackFull(_) => {
                RefusalCode::Blocked
            }
            Self::Alarmed | Self::Changed => RefusalCode::Stale,
            Self::Away => RefusalCode::Away,
            Self::Down => RefusalCode::Down,
            Self::Paused => RefusalCode::Paused,
            Self::Over => RefusalCode::Over,
            Self::NotReady | Self::PartyFull | Self::Impossible(_) => RefusalCode::BadAction,
        }
    }
}

pub(crate) fn require(condition: bool, otherwise: &'static str) -> Result<(), Refusal> {
    condition.then_some(()).ok_or(Refusal::Impossible(otherwise))
}

use protocol::{Action, ClientMessage, Failure, Id};

use crate::settings::Settings;
use crate::sound::Sound;

/// What the game screen asks its owner to do.
pub(crate) enum Output {
    Act(Action),
    Send(ClientMessage),
    Spectate(Id),
    Sound(Sound),
    SetSettings(Box<Settings>),
    SetPublicUrl(Option<String>),
    Close(Ending),
}

#[derive(Clone)]
pub(crate) enum Ending {
    Rejected(Failure),
    Rematch,
    /// A spectator chose to play.
    JoinParty,
    Title,
    Quit,
}

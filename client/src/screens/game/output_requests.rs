use protocol::{Action, ClientMessage, Failure, Id};

use crate::io_request::PlatformRequest;
use crate::session::JoinTarget;
use crate::settings::Settings;
use crate::sound::Sound;

/// A request from the game screen to the code that drives it, such as to send a message or play a sound.
pub(crate) enum Output {
    Act(Action),
    Send(ClientMessage),
    Spectate(Id),
    RequestRecord { skip: u32 },
    Copy(String),
    Sound(Sound),
    SetSettings(Box<Settings>),
    SetPublicUrl(Option<String>),
    Platform(PlatformRequest),
    Close(Ending),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Ending {
    Rejected(Failure),
    Rematch,
    WatchReplay,
    /// A spectator chose to stop watching and join as a player.
    JoinParty,
    Join(Box<JoinTarget>),
    Title,
    Quit,
}

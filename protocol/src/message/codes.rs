use serde::{Deserialize, Serialize};

/// Why an act was refused. A refusal changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RefusalCode {
    /// Something is in the way.
    Blocked,
    /// An alarm came after the player last looked, or the act no longer means what they meant.
    Stale,
    /// It was held, and a newer act took its place.
    Replaced,
    /// It was held, and the player cancelled it.
    Cancelled,
    /// The hero is away.
    Away,
    /// The hero is down.
    Down,
    /// The game is paused.
    Paused,
    /// The run has ended.
    Over,
    /// Its `seq` is not above every earlier one. This is no answer to the original.
    Duplicate,
    /// The connection sends too fast.
    RateLimited,
    /// The server could not save it.
    Unavailable,
    /// It cannot be understood, or cannot be done with these things or from here.
    BadAction,
    /// A code from a later version.
    #[serde(other)]
    Unknown,
}

/// What went wrong with a message other than an act, or with the connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The message cannot be understood. The connection goes on.
    BadMessage,
    /// The message is understood, but this player may not do that now. The connection goes on.
    NotAllowed,
    /// The server speaks another version of the protocol.
    BadProtocol,
    /// The player's or the game's name is blank, too long, or has control characters.
    BadName,
    /// Another player in the game has that name.
    NameTaken,
    /// The token is too short or too long, or its player was removed from the game.
    BadToken,
    /// The server's password or the game's invite code is missing or wrong.
    BadPassword,
    /// There is no such game.
    NoGame,
    /// The game is full, or locked.
    GameFull,
    /// A newer connection took this hero. Do not reconnect.
    Displaced,
    /// Whoever made the game removed this player. Do not reconnect.
    Removed,
    /// A limit was met. Try again later.
    RateLimited,
    /// The server cannot serve this game just now. Try again later.
    Unavailable,
    /// The server is stopping. The run is saved.
    ShuttingDown,
    /// The saved game cannot be opened. It is left as it is.
    BadSave,
    /// The saved game opens only by going back some actions; `hello` with `rewind` accepts that.
    NeedsRewind,
    /// A code from a later version.
    #[serde(other)]
    Unknown,
}

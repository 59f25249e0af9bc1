use serde::{Deserialize, Serialize};

/// Why an act was refused. A refusal changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RefusalCode {
    /// Something is in the way.
    Blocked,
    /// The player acted on an outdated view of the game: they had not yet seen the latest `Alarm` event for
    /// their hero, or the act's `from` cell or `target` creature no longer matches the game.
    Stale,
    /// While the act was waiting for the hero's turn, a newer act replaced it.
    Replaced,
    /// While the act was waiting for the hero's turn, the player cancelled it.
    Cancelled,
    /// The hero has left the map.
    Away,
    /// The hero is down, at 0 hit points.
    Down,
    /// The game is paused.
    Paused,
    /// The run has ended.
    Over,
    /// The act's sequence number is not higher than all earlier ones. The earlier acts are unaffected.
    Duplicate,
    /// The client is sending acts too fast.
    RateLimited,
    /// The server could not save the act.
    Unavailable,
    /// The action could not be parsed, or is impossible with these arguments or from this cell.
    BadAction,
    /// A code from a later protocol version.
    #[serde(other)]
    Unknown,
}

/// What went wrong with a message other than an act, or with the connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The message could not be parsed. The connection stays open.
    BadMessage,
    /// This player may not do that now. The connection stays open.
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
    /// A newer connection now controls this hero. The client must not reconnect.
    Displaced,
    /// Whoever made the game removed this player. Do not reconnect.
    Removed,
    /// A rate limit was reached. Try again later.
    RateLimited,
    /// The server cannot serve this game just now. Try again later.
    Unavailable,
    /// The server is stopping. The run is saved.
    ShuttingDown,
    /// The saved game cannot be opened. The save is left untouched.
    BadSave,
    /// The save opens only if its latest actions are discarded. To agree, send `hello` with `rewind` set.
    NeedsRewind,
    /// A code from a later protocol version.
    #[serde(other)]
    Unknown,
}

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{ErrorCode, Identity, Listing, PersonalLink, RefusalCode, ReplayPart};
use crate::VERSION;
use crate::geometry::Pos;
use crate::id::Id;
use crate::records::Ranking;
use crate::serde_fields::is_default;
use crate::view::{Diff, Snapshot};

/// What a server sends, in the order in which things happen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// Answers a `hello`. A snapshot follows.
    Welcome(Welcome),
    /// The whole view.
    Snapshot(Box<Snapshot>),
    /// The next revision of the view.
    Diff(Box<Diff>),
    /// An act must wait for friends.
    Held(Held),
    /// An act did not happen, and never will.
    Refused(Refused),
    /// Someone said something.
    Chat(Chat),
    /// Someone points at a cell.
    Ping(Ping),
    /// Who is connected, who waits for whom, and for how long.
    Table(Table),
    /// Someone without a token asks for an absent hero.
    Claim(Claim),
    /// Answers an `ask` about games, scores or replays.
    Listing(Listing),
    /// One of the parts that answer an `ask` for a replay.
    Replay(ReplayPart),
    /// Answers a `personal_link`.
    PersonalLink(PersonalLink),
    /// Answers an `ask` to sign in.
    Identity(Identity),
    /// Something went wrong.
    Error(Failure),
    /// A message from a later version.
    #[serde(other)]
    Unknown,
}

impl ServerMessage {
    /// Parses a text frame.
    pub fn parse(frame: &str) -> Result<Self, serde_json::Error> {
        serde_json::from_str(frame)
    }

    /// Encodes a text frame.
    pub fn encode(&self) -> String {
        super::encode(self)
    }
}

/// Answers a `hello`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Welcome {
    /// The server's protocol version.
    pub protocol: u32,
    /// The game's name.
    pub game: String,
    /// The permanent id of this run.
    pub run: String,
    /// The player's hero, or 0 for a spectator.
    pub you: Id,
    /// The token to send in `hello` to get this hero back on another connection.
    pub token: String,
    /// The public URL of the server's web page, if one is configured.
    #[serde(default, skip_serializing_if = "is_default")]
    pub public_url: Option<String>,
    /// The server's ssh port, if it accepts ssh.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ssh_port: Option<u16>,
    /// An invite code to pass on to friends. Empty if the game is open to anyone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub invite: Option<String>,
}

impl Welcome {
    /// A welcome with this crate's protocol version.
    pub fn new(game: String, run: String, you: Id, token: String) -> Self {
        Self { protocol: VERSION, game, run, you, token, public_url: None, ssh_port: None, invite: None }
    }
}

/// Omits the token, to keep it out of logs.
impl fmt::Debug for Welcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Welcome").field("run", &self.run).field("you", &self.you).finish_non_exhaustive()
    }
}

/// An act waits until its hero is ready.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Held {
    /// The act's `seq`.
    pub seq: u64,
    /// The heroes in the same fight who have yet to act.
    pub waiting_for: Vec<Id>,
}

impl Held {
    /// Reports that the act `seq` waits for these heroes.
    pub fn new(seq: u64, waiting_for: Vec<Id>) -> Self {
        Self { seq, waiting_for }
    }
}

/// An act did not happen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Refused {
    /// The act's `seq`.
    pub seq: u64,
    /// The reason, for programs.
    pub code: RefusalCode,
    /// The reason, for people.
    pub message: String,
}

impl Refused {
    /// Reports that the act `seq` was refused.
    pub fn new(seq: u64, code: RefusalCode, message: impl Into<String>) -> Self {
        Self { seq, code, message: message.into() }
    }
}

/// A line of chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Chat {
    /// The speaker's name.
    pub from: String,
    /// The chat message.
    pub text: String,
    /// Whether the speaker is a spectator.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spectator: bool,
    /// Whether this is an announcement by the server's operator.
    #[serde(default, skip_serializing_if = "is_default")]
    pub operator: bool,
}

impl Chat {
    /// A chat message from a player.
    pub fn new(from: impl Into<String>, text: impl Into<String>) -> Self {
        Self { from: from.into(), text: text.into(), spectator: false, operator: false }
    }
}

/// Someone points at a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ping {
    /// The hero of the player who points.
    pub by: Id,
    /// The cell.
    pub at: Pos,
}

impl Ping {
    /// A ping of the cell `at` by this hero's player.
    pub fn new(by: Id, at: Pos) -> Self {
        Self { by, at }
    }
}

/// The state of a game's players and clocks, which is not part of the view. Each `table` replaces the last.
/// After a `welcome`, assume the default until one arrives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Table {
    /// The hero of the game's creator.
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<Id>,
    /// Whether the game is closed to newcomers.
    #[serde(skip_serializing_if = "is_default")]
    pub locked: bool,
    /// Heroes whose player is not connected.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub offline: Vec<Id>,
    /// Heroes that companions play.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub companions: Vec<Id>,
    /// The `companions` that are standing in for a player.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lent: Vec<Id>,
    /// Heroes whose act is held until friends have acted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub holding: Vec<Id>,
    /// Heroes that a held act waits for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub awaited: Vec<Countdown>,
    /// Milliseconds until the call to the stairs makes everyone descend.
    #[serde(skip_serializing_if = "is_default")]
    pub stairs_ms: Option<u64>,
    /// How many milliseconds friends wait for a hero. Omitted if they wait for ever.
    #[serde(skip_serializing_if = "is_default")]
    pub patience_ms: Option<u64>,
    /// The number of spectators.
    #[serde(skip_serializing_if = "is_default")]
    pub spectators: u32,
    /// Which scoreboard the run is for.
    #[serde(skip_serializing_if = "is_default")]
    pub ranking: Ranking,
}

/// How much longer friends will wait for a hero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Countdown {
    /// The hero that friends are waiting for.
    pub hero: Id,
    /// Milliseconds until the hero is sent away. Omitted if friends wait for ever.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ms: Option<u64>,
}

impl Countdown {
    /// A countdown with `ms` milliseconds left.
    pub fn new(hero: Id, ms: Option<u64>) -> Self {
        Self { hero, ms }
    }
}

/// A request to take over an absent hero. A player who has played with that hero answers with `vouch`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Claim {
    /// The hero asked for.
    pub hero: Id,
    /// False once the claim is answered or withdrawn.
    pub open: bool,
}

impl Claim {
    /// An open or closed claim on a hero.
    pub fn new(hero: Id, open: bool) -> Self {
        Self { hero, open }
    }
}

/// An `error` message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[error("{message}")]
#[non_exhaustive]
pub struct Failure {
    /// The error, for programs.
    pub code: ErrorCode,
    /// The error, for people.
    pub message: String,
    /// If a newcomer was rejected: the names of the absent heroes that a `hello` can `claim`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<String>,
}

impl Failure {
    /// An error with no absent heroes listed.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), absent: Vec::new() }
    }
}

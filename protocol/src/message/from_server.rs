use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    Diff, ErrorCode, Id, Identity, Listing, PersonalLink, Pos, Ranking, RefusalCode, ReplayPart, Snapshot,
    VERSION, is_default,
};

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
    /// Answers an `ask` for one replay, with as many more as it takes.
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
    /// Reads a text frame.
    pub fn parse(frame: &str) -> Result<Self, serde_json::Error> {
        serde_json::from_str(frame)
    }

    /// Writes a text frame.
    pub fn encode(&self) -> String {
        super::encode(self)
    }
}

/// Answers a `hello`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Welcome {
    /// The protocol that the server speaks.
    pub protocol: u32,
    /// The game's name.
    pub game: String,
    /// The permanent id of this run.
    pub run: String,
    /// The player's hero. For a spectator it is 0, which is no one's id.
    pub you: Id,
    /// Takes the hero back on another connection.
    pub token: String,
    /// Where the server's page is for everyone, if it has been told.
    #[serde(default, skip_serializing_if = "is_default")]
    pub public_url: Option<String>,
    /// The port on which the same host takes ssh, if it does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ssh_port: Option<u16>,
    /// An invite code that opens this game, for inviting friends. It is empty if the game is open to anyone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub invite: Option<String>,
}

impl Welcome {
    /// A welcome in this crate's protocol.
    pub fn new(game: String, run: String, you: Id, token: String) -> Self {
        Self { protocol: VERSION, game, run, you, token, public_url: None, ssh_port: None, invite: None }
    }
}

/// Leaves the token out, so that no log can hold it.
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
    /// The ready heroes of its fight.
    pub waiting_for: Vec<Id>,
}

impl Held {
    /// Says whom an act waits for.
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
    /// Why, for programs.
    pub code: RefusalCode,
    /// Why, for people.
    pub message: String,
}

impl Refused {
    /// Says why an act did not happen.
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
    /// What they said.
    pub text: String,
    /// The speaker only watches.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spectator: bool,
    /// It is an announcement by whoever runs the server.
    #[serde(default, skip_serializing_if = "is_default")]
    pub operator: bool,
}

impl Chat {
    /// A line from this speaker.
    pub fn new(from: impl Into<String>, text: impl Into<String>) -> Self {
        Self { from: from.into(), text: text.into(), spectator: false, operator: false }
    }
}

/// Someone points at a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ping {
    /// Their hero.
    pub by: Id,
    /// The cell.
    pub at: Pos,
}

impl Ping {
    /// This hero's player points there.
    pub fn new(by: Id, at: Pos) -> Self {
        Self { by, at }
    }
}

/// What goes on around the game, outside the view. Each replaces the last; until the first, and
/// after each `welcome`, it is the default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Table {
    /// The hero of whoever made the game.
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
    /// Those of them that belong to a player, who has asked for a stand-in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lent: Vec<Id>,
    /// Heroes with a held act.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub holding: Vec<Id>,
    /// Heroes that a held act waits for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub awaited: Vec<Countdown>,
    /// Milliseconds until the call to the stairs carries everyone down.
    #[serde(skip_serializing_if = "is_default")]
    pub stairs_ms: Option<u64>,
    /// How many milliseconds friends wait for a hero. Left out if patience is endless.
    #[serde(skip_serializing_if = "is_default")]
    pub patience_ms: Option<u64>,
    /// How many are watching.
    #[serde(skip_serializing_if = "is_default")]
    pub spectators: u32,
    /// Which scoreboard the run is for.
    #[serde(skip_serializing_if = "is_default")]
    pub ranking: Ranking,
}

/// A hero's running patience clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Countdown {
    /// Who is waited for.
    pub hero: Id,
    /// Milliseconds until they go away. Left out if patience is endless.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ms: Option<u64>,
}

impl Countdown {
    /// A clock with this much left.
    pub fn new(hero: Id, ms: Option<u64>) -> Self {
        Self { hero, ms }
    }
}

/// Someone asks for an absent hero. A player who has been in the game with them answers with `vouch`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Claim {
    /// The hero asked for.
    pub hero: Id,
    /// False once it is answered or withdrawn.
    pub open: bool,
}

impl Claim {
    /// Opens or closes the question.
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
    /// What, for programs.
    pub code: ErrorCode,
    /// What, for people.
    pub message: String,
    /// When a newcomer is turned away: the names of absent heroes, which `hello` can `claim`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<String>,
}

impl Failure {
    /// Says what went wrong.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), absent: Vec::new() }
    }
}

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Ask;
use crate::VERSION;
use crate::action::Action;
use crate::geometry::Pos;
use crate::id::Id;
use crate::serde_fields::is_default;
use crate::view::Difficulty;

/// What a client sends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// Asks about the server's runs. Allowed only before `hello`.
    Ask(Ask),
    /// Joins a game. Every message except `ask` must come after this one.
    Hello(Box<Hello>),
    /// Asks for an action.
    Act(Act),
    /// Cancels the act that the server is holding until the hero is ready.
    Cancel,
    /// Says something to everyone in the game.
    Chat {
        /// The chat message.
        text: String,
    },
    /// Points at a cell, for everyone in the game to see.
    Ping {
        /// The cell to point at.
        at: Pos,
    },
    /// Asks for a fresh snapshot.
    Sync,
    /// Takes the hero off the map, until `resume`.
    Leave,
    /// Brings the hero back to where they were.
    Resume,
    /// Like `resume`, but brings the hero back beside the party if no one is in danger.
    Regroup,
    /// Reports that the player is active, so that friends wait longer for the hero.
    Alive,
    /// Pauses the game for all.
    Pause,
    /// Ends the pause.
    Unpause,
    /// Answers a [`Claim`](crate::Claim).
    Vouch {
        /// The hero that is claimed.
        hero: Id,
        /// Whether to give the hero to the claimant.
        yes: bool,
    },
    /// Removes a player permanently. Only the game's creator may send this.
    Remove {
        /// The player's hero.
        hero: Id,
    },
    /// Closes the game to newcomers, or opens it. Only the game's creator may send this.
    Lock {
        /// Whether the game is closed to newcomers.
        locked: bool,
    },
    /// Adds a hero whom a companion plays.
    AddCompanion {
        /// If omitted or unknown, the server picks the class that the party has fewest of.
        #[serde(default, skip_serializing_if = "is_default")]
        class: Option<String>,
    },
    /// Dismisses a companion. An added hero is removed, and a player's hero goes away.
    DismissCompanion {
        /// The hero that the companion plays.
        hero: Id,
    },
    /// Has a companion play the player's hero until they come back.
    StandIn,
    /// Sets how long friends wait for a hero, for the rest of the run. Any player may send this.
    Patience {
        /// Within [`PATIENCE_MS`](crate::limits::PATIENCE_MS). If omitted, friends wait for ever.
        #[serde(default, skip_serializing_if = "is_default")]
        ms: Option<u64>,
    },
    /// Asks for the player's [`PersonalLink`](crate::PersonalLink).
    PersonalLink {
        /// Whether to first revoke the player's earlier links, and the other tokens signed in through them.
        #[serde(default, skip_serializing_if = "is_default")]
        revoke: bool,
    },
}

impl ClientMessage {
    /// Parses a text frame.
    ///
    /// Two kinds of invalid message still parse, so that the server can answer them properly. An act with a
    /// `seq` but an invalid action gets [`Action::Unknown`]. A `hello` of another protocol version keeps only
    /// that version.
    pub fn parse(frame: &str) -> Result<Self, serde_json::Error> {
        // Serde would also accept a JSON array as a message.
        if !frame.trim_start().starts_with('{') {
            return Err(serde::de::Error::custom("a message is a JSON object"));
        }
        serde_json::from_str(frame).or_else(|error| match serde_json::from_str(frame) {
            Ok(PartialMessage::Act { seq }) => Ok(Self::Act(Act::new(seq, Action::Unknown))),
            Ok(PartialMessage::Hello { protocol }) if protocol != VERSION => {
                Ok(Self::Hello(Box::new(Hello { protocol, ..Hello::default() })))
            }
            _ => Err(error),
        })
    }

    /// Encodes a text frame.
    pub fn encode(&self) -> String {
        super::encode(self)
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum PartialMessage {
    Act { seq: u64 },
    Hello { protocol: u32 },
}

/// Joins the named game, creating it if it does not exist.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Hello {
    /// Must be [`VERSION`].
    pub protocol: u32,
    /// The player's name.
    pub name: String,
    /// The game's name.
    pub game: String,
    /// The player's secret. Joining again with the same token gives the same hero.
    #[serde(skip_serializing_if = "is_default")]
    pub token: Option<String>,
    /// With `false`, fail instead of creating the game.
    #[serde(skip_serializing_if = "is_default")]
    pub create: Option<bool>,
    /// Always create a game. If the name is taken, the server appends a number.
    #[serde(skip_serializing_if = "is_default")]
    pub new: bool,
    /// The id of a finished run. Joins or creates that party's next run, with the same privacy.
    #[serde(skip_serializing_if = "is_default")]
    pub again: Option<String>,
    /// Fail unless the game's run has this id. A later run may reuse a game's name.
    #[serde(skip_serializing_if = "is_default")]
    pub run: Option<String>,
    /// The dungeon's seed, if this creates the game.
    #[serde(skip_serializing_if = "is_default")]
    pub seed: Option<String>,
    /// Start at the hearth, if this creates the game.
    #[serde(skip_serializing_if = "is_default")]
    pub hearth: bool,
    /// The difficulty, if this creates the game.
    #[serde(skip_serializing_if = "is_default")]
    pub difficulty: Option<Difficulty>,
    /// Start a practice run on this floor, if this creates the game.
    #[serde(skip_serializing_if = "is_default")]
    pub start_depth: Option<u32>,
    /// Play today's daily run, if this creates the game. Excludes `seed` and `start_depth`.
    #[serde(skip_serializing_if = "is_default")]
    pub daily: bool,
    /// A new hero's class. If omitted or unknown, the server picks the class that the party has fewest of.
    #[serde(skip_serializing_if = "is_default")]
    pub class: Option<String>,
    /// The server's password.
    #[serde(skip_serializing_if = "is_default")]
    pub password: Option<String>,
    /// The game's invite code. A game created without a code is open to anyone.
    #[serde(skip_serializing_if = "is_default")]
    pub invite: Option<String>,
    /// Watch the game without a hero. A spectator never creates the game.
    #[serde(skip_serializing_if = "is_default")]
    pub spectate: bool,
    /// Ask the party for the absent hero called `name`, whose token is lost.
    #[serde(skip_serializing_if = "is_default")]
    pub claim: bool,
    /// Do not bring back a hero who is away or has a stand-in. Set this when reconnecting automatically.
    #[serde(skip_serializing_if = "is_default")]
    pub stay_away: bool,
    /// Accept the loss of recent actions, after the error `needs_rewind`.
    #[serde(skip_serializing_if = "is_default")]
    pub rewind: bool,
}

impl Hello {
    /// A hello with every optional field unset.
    pub fn new(name: impl Into<String>, game: impl Into<String>) -> Self {
        Self { protocol: VERSION, name: name.into(), game: game.into(), ..Self::default() }
    }
}

/// Omits the secrets, to keep them out of logs.
impl fmt::Debug for Hello {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hello").field("name", &self.name).field("game", &self.game).finish_non_exhaustive()
    }
}

/// Asks for an action. Unless it is refused, the action is done once the hero's `last_seq` reaches `seq`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Act {
    /// Must be above the hero's `last_seq`, and above every earlier `seq` on the connection.
    pub seq: u64,
    /// The last revision on the player's screen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seen: Option<u64>,
    /// What to do.
    pub action: Action,
}

impl Act {
    /// An act with no `seen`, which the server treats as having seen every revision.
    pub fn new(seq: u64, action: Action) -> Self {
        Self { seq, seen: None, action }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dir;

    #[test]
    fn a_move_reads_and_writes_as_the_protocol_shows_it() {
        let frame =
            r#"{"type":"act","seq":1,"seen":7,"action":{"kind":"move","dir":"ne","from":[4,2],"target":9}}"#;
        let action = Action::Move { dir: Dir::NE, from: Some(Pos::new(4, 2)), target: Some(Id(9)) };
        let message = ClientMessage::Act(Act { seq: 1, seen: Some(7), action });
        assert_eq!(ClientMessage::parse(frame).unwrap(), message);
        assert_eq!(message.encode(), frame);
    }

    #[test]
    fn an_act_with_a_seq_can_always_be_answered() {
        for action in [r#"{"kind":"dance"}"#, r#"{"kind":"move","dir":"up"}"#, "7"] {
            let frame = format!(r#"{{"type":"act","seq":4,"action":{action}}}"#);
            assert_eq!(
                ClientMessage::parse(&frame).unwrap(),
                ClientMessage::Act(Act::new(4, Action::Unknown))
            );
        }
    }

    #[test]
    fn a_hello_of_another_protocol_keeps_its_version() {
        let parsed = ClientMessage::parse(r#"{"type":"hello","protocol":2,"name":{"first":"Ada"}}"#);
        assert!(matches!(parsed, Ok(ClientMessage::Hello(hello)) if hello.protocol == 2));
    }

    #[test]
    fn junk_is_an_error() {
        let deep = format!(r#"{{"type":"sync","x":{}{}}}"#, "[".repeat(5000), "]".repeat(5000));
        for junk in ["", "{", r#"["sync"]"#, r#"{"type":"act"}"#, r#"{"type":"nonsense"}"#, &deep] {
            assert!(ClientMessage::parse(junk).is_err(), "{junk}");
        }
    }
}

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Action, Ask, Difficulty, Id, Pos, VERSION, is_default};

/// What a client sends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// Asks about the server's runs. It can only come before `hello`.
    Ask(Ask),
    /// Joins a game. All that follows here must come after it.
    Hello(Box<Hello>),
    /// Asks for an action.
    Act(Act),
    /// Takes back the held act.
    Cancel,
    /// Says something to everyone in the game.
    Chat {
        /// What to say.
        text: String,
    },
    /// Points at a cell, for everyone in the game to see.
    Ping {
        /// Which.
        at: Pos,
    },
    /// Asks for a fresh snapshot.
    Sync,
    /// Sends the hero away.
    Leave,
    /// Brings the hero back to where they were.
    Resume,
    /// Brings the hero back beside the party if no one is in danger, and else as `resume` does.
    Regroup,
    /// A sign of life, which stretches the hero's patience clock.
    Alive,
    /// Pauses the game for all.
    Pause,
    /// Ends the pause.
    Unpause,
    /// Answers a [`Claim`](crate::Claim).
    Vouch {
        /// The hero that is claimed.
        hero: Id,
        /// Whether to hand it over.
        yes: bool,
    },
    /// Removes a player for good. Only for whoever made the game.
    Remove {
        /// The player's hero.
        hero: Id,
    },
    /// Closes the game to newcomers, or opens it. Only for whoever made the game.
    Lock {
        /// Whether it is closed.
        locked: bool,
    },
    /// Adds a hero whom a companion plays.
    AddCompanion {
        /// Left out or unknown, it is one that the party has least of.
        #[serde(default, skip_serializing_if = "is_default")]
        class: Option<String>,
    },
    /// Sends a companion off. Its own hero goes for good, and one that it stood in for steps away.
    DismissCompanion {
        /// The hero that it plays.
        hero: Id,
    },
    /// Has a companion play the player's hero until they come back.
    StandIn,
    /// Sets how long friends wait for a hero, for the rest of the run. Any player may.
    Patience {
        /// Within [`PATIENCE_MS`](crate::limits::PATIENCE_MS). Left out, it is for ever.
        #[serde(default, skip_serializing_if = "is_default")]
        ms: Option<u64>,
    },
    /// Asks for the player's [`PersonalLink`](crate::PersonalLink).
    PersonalLink {
        /// First end every earlier link of the player's, and every other token that came by one.
        #[serde(default, skip_serializing_if = "is_default")]
        revoke: bool,
    },
}

impl ClientMessage {
    /// Reads a text frame.
    ///
    /// Two faults still give a message, so that they get their proper answers: an act with a `seq`
    /// but no sound action reads as [`Action::Unknown`], and a `hello` of another protocol keeps
    /// only its version.
    pub fn parse(frame: &str) -> Result<Self, serde_json::Error> {
        // Serde would also take a list for a message.
        if !frame.trim_start().starts_with('{') {
            return Err(serde::de::Error::custom("a message is a JSON object"));
        }
        serde_json::from_str(frame).or_else(|error| match serde_json::from_str(frame) {
            Ok(Outline::Act { seq }) => Ok(Self::Act(Act::new(seq, Action::Unknown))),
            Ok(Outline::Hello { protocol }) if protocol != VERSION => {
                Ok(Self::Hello(Box::new(Hello { protocol, ..Hello::default() })))
            }
            _ => Err(error),
        })
    }

    /// Writes a text frame.
    pub fn encode(&self) -> String {
        super::encode(self)
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Outline {
    Act { seq: u64 },
    Hello { protocol: u32 },
}

/// Joins the named game, making it if need be.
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
    /// The player's secret. The same token takes the same hero back.
    #[serde(skip_serializing_if = "is_default")]
    pub token: Option<String>,
    /// With `false`, fail rather than make the game.
    #[serde(skip_serializing_if = "is_default")]
    pub create: Option<bool>,
    /// Make a new game, and never join one. If the name is taken, the game gets a number after it.
    #[serde(skip_serializing_if = "is_default")]
    pub new: bool,
    /// Go on from this run to its party's next, which is just as private. Its first player to ask makes it.
    #[serde(skip_serializing_if = "is_default")]
    pub again: Option<String>,
    /// Fail unless the game is this run, and not a later one of the same name.
    #[serde(skip_serializing_if = "is_default")]
    pub run: Option<String>,
    /// Decides the dungeon, if this makes the game.
    #[serde(skip_serializing_if = "is_default")]
    pub seed: Option<String>,
    /// Open at the hearth, if this makes the game.
    #[serde(skip_serializing_if = "is_default")]
    pub hearth: bool,
    /// How hard the run is, if this makes the game.
    #[serde(skip_serializing_if = "is_default")]
    pub difficulty: Option<Difficulty>,
    /// Start a practice run on this floor, if this makes the game.
    #[serde(skip_serializing_if = "is_default")]
    pub start_depth: Option<u32>,
    /// Play today's daily run, if this makes the game. It takes no `seed` or `start_depth`.
    #[serde(skip_serializing_if = "is_default")]
    pub daily: bool,
    /// The class of a new hero. Left out or unknown, it is one that the party has least of.
    #[serde(skip_serializing_if = "is_default")]
    pub class: Option<String>,
    /// The server's password.
    #[serde(skip_serializing_if = "is_default")]
    pub password: Option<String>,
    /// The game's invite code. A game made without one is open.
    #[serde(skip_serializing_if = "is_default")]
    pub invite: Option<String>,
    /// Watch the game, with no hero. It never makes the game.
    #[serde(skip_serializing_if = "is_default")]
    pub spectate: bool,
    /// Ask the party for the absent hero of this `name`, whose token is lost.
    #[serde(skip_serializing_if = "is_default")]
    pub claim: bool,
    /// Leave the hero away, or with a stand-in, if they are, as a client that reconnects by itself should.
    #[serde(skip_serializing_if = "is_default")]
    pub stay_away: bool,
    /// Accept going back, after the error `needs_rewind`.
    #[serde(skip_serializing_if = "is_default")]
    pub rewind: bool,
}

impl Hello {
    /// A hello with nothing optional.
    pub fn new(name: impl Into<String>, game: impl Into<String>) -> Self {
        Self { protocol: VERSION, name: name.into(), game: game.into(), ..Self::default() }
    }
}

/// Leaves the secrets out, so that no log can hold them.
impl fmt::Debug for Hello {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hello").field("name", &self.name).field("game", &self.game).finish_non_exhaustive()
    }
}

/// Asks for an action. It is refused, or else done when the hero's `last_seq` reaches `seq`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Act {
    /// Above the hero's `last_seq` and every earlier `seq` on the connection.
    pub seq: u64,
    /// The last revision on the player's screen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seen: Option<u64>,
    /// What to do.
    pub action: Action,
}

impl Act {
    /// An act by a player who has seen everything up to its arrival.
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

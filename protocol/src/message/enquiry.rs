//! What a client can ask a server before it says `hello`, and the answers.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Day, RunCard, SignIn, is_default};

/// A question, with the server's password if it has one.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ask {
    /// What is asked.
    #[serde(flatten)]
    pub question: Question,
    /// The server's password.
    #[serde(default, skip_serializing_if = "is_default")]
    pub password: Option<String>,
}

impl Ask {
    /// Asks this, with that password.
    pub fn new(question: Question, password: Option<String>) -> Self {
        Self { question, password }
    }
}

/// Leaves the password out, so that no log can hold it.
impl fmt::Debug for Ask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ask").field("question", &self.question).finish_non_exhaustive()
    }
}

/// A replay is answered with [`ReplayPart`]s, a sign-in with an [`Identity`](crate::Identity), and all else with a [`Listing`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "about", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Question {
    /// The games that go on, the active ones first.
    Games,
    /// The best ranked runs of all time.
    Scores,
    /// The best daily runs of one day, first tries first.
    Daily {
        /// Left out, it is today.
        #[serde(default, skip_serializing_if = "is_default")]
        day: Option<Day>,
    },
    /// The latest runs that can be watched, ranked or not.
    Replays,
    /// One run's [`ReplayFile`](crate::ReplayFile).
    Replay {
        /// Its id.
        run: String,
    },
    /// Who the owner of a personal link is. It also signs a token in as them.
    SignIn(SignIn),
}

/// A list of runs, and what a newcomer can do on this server.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Listing {
    /// At most [`LISTED_RUNS`](crate::limits::LISTED_RUNS).
    pub runs: Vec<RunCard>,
    /// The server's date.
    pub today: Day,
    /// Whether the asker can make a game here.
    pub may_create: bool,
    /// Whether there is a daily run here.
    pub has_daily: bool,
}

/// The next stretch of a replay file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ReplayPart {
    /// The size of the whole file. The part that brings it to this many bytes is the last.
    pub size: usize,
    /// Base64 on the wire.
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    #[cfg_attr(test, schemars(with = "String"))]
    pub bytes: Vec<u8>,
}

impl ReplayPart {
    /// These bytes of a file of this size.
    pub fn new(size: usize, bytes: Vec<u8>) -> Self {
        Self { size, bytes }
    }
}

fn to_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(de::Error::custom)
}

use serde::{Deserialize, Deserializer, Serialize};

use crate::{Kind, is_default};

/// What a class, a breed, a perk, a status or worn gear adds to its bearer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Traits {
    /// Full health.
    #[serde(skip_serializing_if = "is_default")]
    pub max_hp: i32,
    /// Each swing's damage.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: i32,
    /// Points of the chance to hit.
    #[serde(skip_serializing_if = "is_default")]
    pub accuracy: i32,
    /// Taken off each swing at them, down to half of it.
    #[serde(skip_serializing_if = "is_default")]
    pub armour: i32,
    /// Points off an attacker's chance to hit.
    #[serde(skip_serializing_if = "is_default")]
    pub evasion: i32,
    /// Energy in a round, on top of the normal 100.
    #[serde(skip_serializing_if = "is_default")]
    pub speed: i32,
    /// A weapon's reach.
    #[serde(skip_serializing_if = "is_default")]
    pub range: i32,
    /// Sparks that can be held.
    #[serde(skip_serializing_if = "is_default")]
    pub sparks: i32,
    /// Damage and mending by effects, in percent.
    #[serde(skip_serializing_if = "is_default")]
    pub potency: i32,
    /// Damage taken, in percent.
    #[serde(skip_serializing_if = "is_default")]
    pub frailty: i32,
    /// What else is true of them.
    #[serde(skip_serializing_if = "is_default")]
    pub flags: Vec<Flag>,
    /// The statuses that they cannot have.
    #[serde(skip_serializing_if = "is_default")]
    pub immune: Vec<Kind>,
    /// Keys in the legend.
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: Vec<Kind>,
}

/// Declares [`Flag`], and from the same list a parser that has no fallback for unknown names.
macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Something that is true of an actor.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Flag {
            $($(#[$doc])* $name,)*
            /// A flag from a later version.
            #[serde(other)]
            Unknown,
        }

        impl Flag {
            /// Reads a list of flags, and fails on an unknown name. Hidden because only the engine needs it,
            /// for content files.
            #[doc(hidden)]
            pub fn deserialize_known<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Self>, D::Error> {
                #[derive(Deserialize)]
                #[serde(rename = "Flag", rename_all = "snake_case")]
                enum Known { $($name,)* }

                let known = Vec::<Known>::deserialize(input)?.into_iter();
                Ok(known.map(|flag| match flag { $(Known::$name => Self::$name,)* }).collect())
            }
        }
    };
}

flags! {
    /// Cannot be pushed, pulled, teleported, charmed or put to sleep.
    Anchored,
    /// A monster runs from its enemies.
    Afraid,
    /// A monster attacks whoever is nearest, on any side.
    Berserk,
    /// Aims at nothing beyond the next cell.
    Blind,
    /// A monster staggers at random.
    Confused,
    /// The ground does nothing to it.
    Flying,
    /// A monster is shown only where it is lit; a hero is attacked only from the next cell.
    Invisible,
    /// Nothing hurts it.
    Invulnerable,
    /// Its missile weapon is at full strength against a foe next to it.
    PointBlank,
    /// Sleepers are less likely to wake.
    Quiet,
    /// Cannot leave its cell by itself.
    Rooted,
    /// Can use no ability or power.
    Silenced,
    /// Can only wait.
    Stunned,
    /// A monster goes for whoever did this to it.
    Taunted,
}

/// How a kind of monster differs from one that walks up and hits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Habit {
    /// It harms from up to `range` cells off, with no mark to step from.
    Shoots { range: u32 },
    /// It does not come to you.
    Aloof,
    /// It makes the others worse, or more.
    Supports,
    /// Only this `percent` of a blow reaches it while it is unlit.
    Shrouded { percent: u32 },
    /// While it has the status of this `look`, it stops and answers any blow from the next cell.
    Parries { look: Kind },
    /// It stops shots until an enemy is next to it.
    Deflects,
    /// It blocks most of a swing from the side that the last one came from.
    Blocks,
    /// It rolls at whoever is in line, and is hurt if a tile of this `look` is behind them.
    Rolls { look: Kind },
    /// A habit from a later version.
    #[serde(other)]
    Unknown,
}

use serde::{Deserialize, Deserializer, Serialize};

use crate::id::Kind;
use crate::serde_fields::is_default;

/// The bonuses and properties that a class, a breed, a perk, a status or worn gear gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Traits {
    /// Added to full health.
    #[serde(skip_serializing_if = "is_default")]
    pub max_hp: i32,
    /// Added to the damage of each weapon attack.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: i32,
    /// Added to the chance to hit, in percentage points.
    #[serde(skip_serializing_if = "is_default")]
    pub accuracy: i32,
    /// Subtracted from each weapon hit's damage, but never more than half of it.
    #[serde(skip_serializing_if = "is_default")]
    pub armour: i32,
    /// Subtracted from an attacker's chance to hit, in percentage points.
    #[serde(skip_serializing_if = "is_default")]
    pub evasion: i32,
    /// Added to the normal 100 energy per round.
    #[serde(skip_serializing_if = "is_default")]
    pub speed: i32,
    /// Added to a weapon's range.
    #[serde(skip_serializing_if = "is_default")]
    pub range: i32,
    /// Added to the most sparks that can be held.
    #[serde(skip_serializing_if = "is_default")]
    pub sparks: i32,
    /// Added to the damage and mending of effects, in percent.
    #[serde(skip_serializing_if = "is_default")]
    pub potency: i32,
    /// Added to all damage taken, in percent.
    #[serde(skip_serializing_if = "is_default")]
    pub frailty: i32,
    /// The flags that the creature gains.
    #[serde(skip_serializing_if = "is_default")]
    pub flags: Vec<Flag>,
    /// The statuses that the creature is immune to.
    #[serde(skip_serializing_if = "is_default")]
    pub immune: Vec<Kind>,
    /// The legend keys of the abilities that the creature gains.
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: Vec<Kind>,
}

/// Declares [`Flag`] and its strict parser from one list.
macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A property that a hero or a monster either has or lacks.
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
            /// For the engine's content files: reads a list of flags, and fails on an unknown name.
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
    /// Can aim only at adjacent cells.
    Blind,
    /// A monster staggers at random.
    Confused,
    /// Is unaffected by the tile underneath.
    Flying,
    /// A monster is shown only where it is lit. A hero is attacked only from adjacent cells.
    Invisible,
    /// Takes no damage.
    Invulnerable,
    /// Uses a missile weapon at full strength against an adjacent foe.
    PointBlank,
    /// Is less likely to wake sleeping monsters.
    Quiet,
    /// Cannot leave its cell by itself.
    Rooted,
    /// Can use no ability or power.
    Silenced,
    /// Can only wait.
    Stunned,
    /// A monster attacks the creature that taunted it.
    Taunted,
}

/// How a kind of monster differs from one that only approaches and attacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Habit {
    /// Attacks from up to `range` cells away, without marking the cell first.
    Shoots { range: u32 },
    /// Does not approach the heroes.
    Aloof,
    /// Strengthens or summons other monsters.
    Supports,
    /// Takes only `percent` of damage while it is unlit.
    Shrouded { percent: u32 },
    /// Blocks and counters attacks from adjacent cells while it has the status `look`.
    Parries { look: Kind },
    /// Blocks shots unless an enemy is adjacent.
    Deflects,
    /// Blocks most of an attack that comes from the same side as the previous one.
    Blocks,
    /// Rolls at a target in a straight line, and is hurt if the tile `look` is behind the target.
    Rolls { look: Kind },
    /// A habit from a later version.
    #[serde(other)]
    Unknown,
}

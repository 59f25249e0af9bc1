use serde::{Deserialize, Deserializer, Serialize};

use crate::id_and_kind::Kind;
use crate::serde_field_attrs::is_default;

/// The bonuses and properties that a class, a breed, a perk, a status or worn gear gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Traits {
    /// Added to maximum hit points.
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
    /// Added to the energy gained per round, which is normally 100: enough for one action.
    #[serde(skip_serializing_if = "is_default")]
    pub speed: i32,
    /// Added to a weapon's range.
    #[serde(skip_serializing_if = "is_default")]
    pub range: i32,
    /// Added to the hero's maximum number of sparks (the points spent on abilities).
    #[serde(skip_serializing_if = "is_default")]
    pub sparks: i32,
    /// A percentage added to the damage and healing of the creature's abilities and items.
    #[serde(skip_serializing_if = "is_default")]
    pub potency: i32,
    /// Added to all damage taken, in percent.
    #[serde(skip_serializing_if = "is_default")]
    pub frailty: i32,
    /// A percentage added to the damage of the creature's weapon.
    #[serde(skip_serializing_if = "is_default")]
    pub might: i32,
    /// The percentage of a foe's damage that the hero takes in place of a hero within two cells.
    #[serde(skip_serializing_if = "is_default")]
    pub guards: i32,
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

/// Declares the [`Flag`] enum, and a parser that rejects unknown flag names, from one list of variants.
macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A property that a hero or a monster either has or lacks.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Flag {
            $($(#[$doc])* $name,)*
            /// A flag from a later protocol version.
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
    /// A weapon attack on a foe at full health counts as an attack on a sleeper.
    Ambusher,
    /// Cannot be pushed, pulled, teleported, charmed or put to sleep.
    Anchored,
    /// A monster with this flag runs from its enemies.
    Afraid,
    /// A monster with this flag attacks whoever is nearest, even its own side.
    Berserk,
    /// Can aim only at adjacent cells.
    Blind,
    /// The stairs restore none of the hero's sparks, except after a boss.
    ColdStairs,
    /// A monster with this flag often moves at random.
    Confused,
    /// Is unaffected by the tile underneath.
    Flying,
    /// A status with this flag ends when a standing friend is next to the hero who has it.
    FreedByFriend,
    /// The hero lifts a friend during a fight as if there were no fight: with a wound, and for no ember.
    FreeLifts,
    /// An invisible monster is shown only on lit cells. Only adjacent monsters notice an invisible hero.
    Invisible,
    /// Takes no damage.
    Invulnerable,
    /// The stairs heal none of the hero's wounds, except after a boss.
    KeepsWounds,
    /// The hero's weapon deals more damage for the gold that the party holds.
    Miser,
    /// Uses a missile weapon at full strength against an adjacent foe.
    PointBlank,
    /// Is less likely to wake sleeping monsters.
    Quiet,
    /// Cannot leave its cell by itself.
    Rooted,
    /// What the hero drinks also acts on the standing heroes within three cells.
    SharesPotions,
    /// Can use no ability or power.
    Silenced,
    /// The stairs restore none of the hero's health, except after a boss.
    Sleepless,
    /// No one blow takes more than an eighth of full health.
    Stalwart,
    /// Can take no action other than waiting.
    Stunned,
    /// A monster with this flag attacks the creature that taunted it.
    Taunted,
}

/// A special way of fighting, beyond just approaching and attacking, that a kind of monster has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Habit {
    /// Attacks from up to `range` cells away, with no advance warning.
    Shoots { range: u32 },
    /// Does not approach the heroes.
    Aloof,
    /// Strengthens or summons other monsters.
    Supports,
    /// Takes only `percent` percent of normal damage while it stands in darkness.
    Shrouded { percent: u32 },
    /// Blocks melee attacks and strikes back, while it has the status whose legend key is `look`.
    Parries { look: Kind },
    /// Blocks ranged attacks, except while one of its enemies is next to it.
    Deflects,
    /// Blocks most of an attack's damage if it comes from the same direction as the previous attack.
    Blocks,
    /// Rolls at a target in a straight line, and is hurt if it crashes into a tile of kind `look`.
    Rolls { look: Kind },
    /// Faces the hero that it is after, and takes only `percent` percent of a weapon attack from that side.
    Faces { percent: u32 },
    /// Raises a dead twin after `turns` turns, unless it dies too.
    Twinned { turns: u32 },
    /// Deals up to `damage` to every enemy in sight when its status `look` runs out. Any damage stops that.
    Channels { look: Kind, damage: u32 },
    /// Drains a distant enemy who has the status `look`, until someone else hurts it.
    Drains { look: Kind },
    /// Goes only for the hero that it is after. In a shared fight, it takes `percent` percent of their damage.
    Fixates { percent: u32 },
    /// Deals up to `damage` to every enemy in sight every few turns, unless an enemy is next to it.
    Bombards { damage: u32 },
    /// Shields or strengthens its friends within `cells`, unless an enemy is next to it.
    Guards { cells: u32 },
    /// Swings at every enemy within `cells`, when one is next to it.
    Sweeps { cells: u32 },
    /// Takes only `percent` percent of a weapon attack by a hero who has the status `look`, which a hit gives.
    Studies { look: Kind, percent: u32 },
    /// A habit from a later protocol version.
    #[serde(other)]
    Unknown,
}

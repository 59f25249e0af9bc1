use std::sync::Arc;

use protocol::ItemGroup;
use serde::{Deserialize, Serialize};

use super::{Placed, Power};
use crate::content::{Breed, CloudDef, Ref, StatusDef, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Element {
    Fire,
    Water,
    Cold,
    Shock,
    /// A blast or a heavy blow, which springs traps and breaks brittle tiles.
    Force,
}

/// One thing that a power does. The variants are grouped by what they affect: an actor, a cell, the party.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Effect {
    /// Minimum and maximum damage. It never misses, and ignores armour.
    Damage(u32, u32),
    /// Damage as a percentage of maximum health, capped at a third of current health.
    Sting(u32),
    /// An attack with the user's weapon, for this percentage of its damage.
    Strike(u32),
    /// Heals this percentage of maximum health.
    Heal(u32),
    /// Heals a fixed number of hit points.
    Mend(u32),
    /// Adds a status for this many rounds.
    Status(Ref<StatusDef>, u32),
    End(Ref<StatusDef>),
    /// Ends every status that is not `good`.
    Cure,
    Sleep,
    Rouse,
    /// Makes a monster the user's ally for this many rounds.
    Charm(u32),
    /// Raises a hero who is down, with this percentage of their health.
    Lift(u32),
    /// Pushes the target this many cells away from the user. Hitting an obstacle hurts.
    Push(u32),
    Pull(u32),
    Swap,
    Teleport,
    /// A fall into a chasm, which kills a monster. A hero is hurt, and climbs out nearby.
    Fall,
    Sparks(i32),
    /// Permanently adds this much maximum health.
    Vigour(u32),
    Enchant(ItemGroup),
    /// Adds this many charges to every wand that the target carries.
    Recharge(u32),
    Say(Arc<str>),
    /// Takes a hero's summons out of the game, with no death.
    Vanish,

    /// The user jumps to the cell, or next to it if it is occupied.
    Leap,
    /// Changes the cell's tile to this one. Plain walls, stairs and mechanisms are never changed.
    Tile(Ref<Tile>),
    /// Changes the cell's tile to this one, but only if it is plain ground: not a door, trap or puzzle.
    Cover(Ref<Tile>),
    /// Places a cloud for this many rounds.
    Cloud(Ref<CloudDef>, u32),
    Clear,
    Element(Element),
    /// Summons a monster on the user's side. A hero's summon lasts for this many rounds.
    Summon(Ref<Breed>, u32),

    /// Brings something into the game, on or near the cell. A larger party gets more copies of a foe.
    Place(Placed),
    Reveal,
    Identify,
    Embers(u32),
    Gold(i32),
    Keys(u32),
    /// Logs this text if the party sees the cell.
    Note(Arc<str>),

    Chance {
        percent: u32,
        then: Vec<Effect>,
    },
    /// Applies `then` if all the given conditions hold for the target, and `otherwise` if not.
    If {
        has: Option<Ref<StatusDef>>,
        /// The target's health is below this percentage.
        below: Option<u32>,
        lit: Option<bool>,
        /// An enemy of the target, other than the user, is next to the target.
        flanked: Option<bool>,
        /// A friend of the target is within this many cells of it.
        friend_within: Option<u32>,
        #[serde(default)]
        then: Vec<Effect>,
        #[serde(default)]
        otherwise: Vec<Effect>,
        /// The name of the combination that `then` finishes, for a status that another hero gave.
        combination: Option<Arc<str>>,
    },
    /// Applies these effects to the user, if the power affected anyone.
    User(Vec<Effect>),
    /// Applies these effects to the target, unless the target is the user.
    Others(Vec<Effect>),
    /// Applies another power, centred on the cell.
    Around(Box<Power>),
    /// Applies another power around the cell, but not to the cell itself.
    Beside(Box<Power>),
    /// Applies another power to the nearest creature that it affects, other than the one on the cell.
    Nearest(Box<Power>),
    /// Applies `then`, unless an effect with this `name` has already been applied on this floor.
    Once {
        name: Arc<str>,
        then: Vec<Effect>,
    },
}

impl Effect {
    pub(crate) fn deals_damage(&self) -> bool {
        match self {
            Self::Damage(..) | Self::Strike(_) => true,
            Self::Chance { then, .. } | Self::Once { then, .. } | Self::Others(then) => {
                then.iter().any(Self::deals_damage)
            }
            // The hero who carries the fire may use nothing that deals damage. A combination's damage is left
            // out, or that hero could not use the ability at all.
            Self::If { combination: Some(_), otherwise, .. } => otherwise.iter().any(Self::deals_damage),
            Self::If { then, otherwise, .. } => then.iter().chain(otherwise).any(Self::deals_damage),
            Self::Around(power) | Self::Beside(power) | Self::Nearest(power) => power.is_attack(),
            _ => false,
        }
    }

    /// The approximate cost of copying or saving the effect: 1 per nested effect, and more for long text.
    pub(crate) fn size(&self) -> usize {
        let of = |effects: &[Self]| effects.iter().map(Self::size).sum::<usize>();
        1 + match self {
            Self::Say(text) | Self::Note(text) => text.len() / 64,
            Self::Chance { then: effects, .. }
            | Self::Once { then: effects, .. }
            | Self::User(effects)
            | Self::Others(effects) => of(effects),
            Self::If { then, otherwise, .. } => of(then) + of(otherwise),
            Self::Around(power) | Self::Beside(power) | Self::Nearest(power) => power.size(),
            _ => 0,
        }
    }
}

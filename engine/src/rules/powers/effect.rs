//! The things that a power can do.

use std::sync::Arc;

use protocol::ItemGroup;
use serde::{Deserialize, Serialize};

use super::Power;
use crate::content::{Breed, CloudDef, Ref, StatusDef, Tile};

/// What tiles, clouds and actors react to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Element {
    Fire,
    Water,
    Cold,
    Shock,
    /// A blast or a heavy blow: it springs traps and breaks what is brittle.
    Force,
}

/// Each is done either to a cell, or to the actor that the power affects there, or to the party.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Effect {
    /// From the least to the most. It never misses, and armour does not count.
    Damage(u32, u32),
    /// A share of full health, in percent, but a third of what is left at most.
    Sting(u32),
    /// A swing of the user's weapon, for this share of its damage in percent.
    Strike(u32),
    /// A share of full health, in percent.
    Heal(u32),
    /// So many hit points.
    Mend(u32),
    /// For so many rounds.
    Status(Ref<StatusDef>, u32),
    End(Ref<StatusDef>),
    /// Ends every status that is not good.
    Cure,
    Sleep,
    /// Wakes a sleeper, and sets it on the nearest hero.
    Rouse,
    /// It follows the user for so many rounds.
    Charm(u32),
    /// Raises a down hero, with this share of health in percent.
    Lift(u32),
    /// So many cells away from the user. What stops short is hurt.
    Push(u32),
    Pull(u32),
    /// Trades places with the user.
    Swap,
    /// To somewhere far off.
    Teleport,
    /// A monster is gone. A hero is hurt, and climbs back up somewhere near.
    Fall,
    Sparks(i32),
    /// More full health, for good.
    Vigour(u32),
    /// Adds one to the worn gear of this group.
    Enchant(ItemGroup),
    /// Adds charges to every wand carried.
    Recharge(u32),
    /// The actor speaks.
    Say(Arc<str>),

    /// The user jumps to the cell, or next to whoever is on it.
    Leap,
    /// Replaces open ground, or a tile that reacts to something.
    Tile(Ref<Tile>),
    /// Replaces only bare ground, and so spoils no door, trap or puzzle.
    Cover(Ref<Tile>),
    /// For so many rounds.
    Cloud(Ref<CloudDef>, u32),
    /// Takes the cloud away.
    Clear,
    Element(Element),
    /// On the user's side. A hero's lasts for so many rounds.
    Summon(Ref<Breed>, u32),

    /// Shows the lie of the floor.
    Reveal,
    /// Identifies all that the party carries.
    Identify,
    Embers(u32),
    Gold(i32),
    Keys(u32),
    /// A line in the log, if the cell is in sight.
    Note(Arc<str>),

    Chance {
        percent: u32,
        then: Vec<Effect>,
    },
    /// Every test that is given must hold.
    If {
        has: Option<Ref<StatusDef>>,
        /// Health is below this, in percent.
        below: Option<u32>,
        lit: Option<bool>,
        /// Another enemy of the actor, besides the user, is next to it.
        flanked: Option<bool>,
        #[serde(default)]
        then: Vec<Effect>,
        #[serde(default)]
        otherwise: Vec<Effect>,
    },
    /// Done to the user instead, if anyone was affected.
    User(Vec<Effect>),
    /// Another power, centred on the cell.
    Around(Box<Power>),
    /// The same, but it leaves out the cell itself.
    Beside(Box<Power>),
}

impl Effect {
    /// Whether it deals damage, which the fire's bearer may not.
    pub(super) fn deals_damage(&self) -> bool {
        match self {
            Self::Damage(..) | Self::Strike(_) => true,
            Self::Chance { then, .. } => then.iter().any(Self::deals_damage),
            Self::If { then, otherwise, .. } => then.iter().chain(otherwise).any(Self::deals_damage),
            Self::Around(power) | Self::Beside(power) => power.is_attack(),
            _ => false,
        }
    }

    /// About how much there is to copy or to save: 1 for each effect in it, and more for a text.
    pub(crate) fn size(&self) -> usize {
        let of = |effects: &[Self]| effects.iter().map(Self::size).sum::<usize>();
        1 + match self {
            Self::Say(text) | Self::Note(text) => text.len() / 64,
            Self::Chance { then: effects, .. } | Self::User(effects) => of(effects),
            Self::If { then, otherwise, .. } => of(then) + of(otherwise),
            Self::Around(power) | Self::Beside(power) => power.size(),
            _ => 0,
        }
    }
}

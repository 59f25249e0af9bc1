use std::collections::BTreeMap;

use protocol::{Kind, Look, Rgb, TileFacts};
use serde::Deserialize;

use super::{Appearance, Def};
use crate::powers::{Effect, Element};

/// What happens to a tile, a cloud or an actor that an element touches.
pub(crate) type Reactions = BTreeMap<Element, Vec<Effect>>;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tile {
    pub look: Appearance,
    pub background: Rgb,
    pub remembered: Rgb,
    #[serde(default)]
    pub walkable: bool,
    #[serde(default)]
    pub transparent: bool,
    #[serde(default)]
    pub stairs: bool,
    /// Monsters path round it, friends are not swapped onto it, and clients warn of it.
    #[serde(default)]
    pub harmful: bool,
    /// What it becomes when someone steps on it.
    pub trodden: Option<Kind>,
    /// What it becomes for one of the party's keys.
    pub unlocks: Option<Kind>,
    /// Touches whoever and whatever is on it.
    pub element: Option<Element>,
    /// Done to whoever comes onto it, unless they fly.
    #[serde(default)]
    pub on_enter: Vec<Effect>,
    /// Done to it when a hero walks into it, if it is not walkable.
    #[serde(default)]
    pub on_bump: Vec<Effect>,
    #[serde(default)]
    pub reacts: Reactions,
}

impl Def for Tile {
    fn look(&self) -> Option<Look> {
        let mut look = self.look.to_look();
        let facts = look.tile.insert(TileFacts::default());
        facts.walkable = self.walkable;
        facts.transparent = self.transparent;
        facts.stairs = self.stairs;
        facts.harmful = self.harmful;
        facts.usable = self.unlocks.is_some() || !self.on_bump.is_empty();
        facts.background = self.background;
        facts.remembered = self.remembered;
        Some(look)
    }
}

/// Fire or gas: something that lies over a tile for some rounds.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CloudDef {
    pub look: Appearance,
    pub background: Rgb,
    #[serde(default)]
    pub harmful: bool,
    /// It spreads through the air, thinning as it goes.
    #[serde(default)]
    pub drifts: bool,
    /// Touches the tiles and clouds around it each round, and whoever is in it.
    pub element: Option<Element>,
    /// Done to whoever is in it, in their own round.
    #[serde(default)]
    pub each_round: Vec<Effect>,
    #[serde(default)]
    pub reacts: Reactions,
}

impl Def for CloudDef {
    fn look(&self) -> Option<Look> {
        let mut look = self.look.to_look();
        let facts = look.tile.insert(TileFacts::default());
        (facts.walkable, facts.transparent) = (true, true);
        facts.harmful = self.harmful;
        facts.background = self.background;
        Some(look)
    }
}

/// A corpse, a shrine or a chest.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PropDef {
    pub look: Appearance,
    /// Done to each hero who uses it, once.
    #[serde(default)]
    pub on_use: Vec<Effect>,
    /// Using it turns it into a heap of loot, of which each hero picks one.
    #[serde(default)]
    pub chest: bool,
    /// With a weight, it turns up as a shrine.
    #[serde(default)]
    pub found: super::Habitat,
}

impl PropDef {
    pub(crate) fn is_usable(&self) -> bool {
        self.chest || !self.on_use.is_empty()
    }
}

impl Def for PropDef {
    fn look(&self) -> Option<Look> {
        Some(self.look.to_look())
    }
}

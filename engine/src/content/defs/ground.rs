use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{Look, Occasion, Rgb, TileFacts};
use serde::Deserialize;

use super::{Appearance, Content, Def, Diagnostic, Ref, TomlFile, legend};
use crate::rules::powers::{Effect, Element};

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
    pub trodden: Option<Ref<Tile>>,
    /// What it becomes for one of the party's keys.
    pub unlocks: Option<Ref<Tile>>,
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
    /// The first of these whose tests all hold is made.
    #[serde(default)]
    pub shifts: Vec<Arc<Shift>>,
    /// A hero can push it along tiles of this kind.
    pub rolls_on: Option<Ref<Tile>>,
    /// A hero who steps onto it slides on.
    #[serde(default)]
    pub slippery: bool,
    /// No power lays another tile over it. One with `shifts` is so anyway.
    #[serde(default)]
    pub fixed: bool,
}

/// A way in which a mechanism's tile turns into another.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Shift {
    /// What it turns into. With none, only the note is told.
    pub tile: Option<Ref<Tile>>,
    /// A line in the log, if the cell is in sight.
    pub note: Option<Arc<str>>,
    /// Only at the moment when a hero walks into it.
    pub bumped: bool,
    /// Only at the moment when this touches it.
    pub touched: Option<Element>,
    /// It has been as it is for so many rounds.
    pub after: u32,
    pub load: Option<Load>,
    /// A standing hero is on it or next to it.
    pub attended: Option<bool>,
    pub lit: Option<bool>,
    /// One of these tiles is next to it.
    pub next_to: Vec<Ref<Tile>>,
    /// One of these tiles is somewhere on the floor.
    pub with: Vec<Ref<Tile>>,
    /// None of these is.
    pub without: Vec<Ref<Tile>>,
}

/// What rests on a tile. Fliers do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Load {
    /// An actor or an item.
    Something,
    Nothing,
    Foe,
}

impl Tile {
    /// Whether walking into it does something.
    pub(crate) fn is_usable(&self) -> bool {
        self.unlocks.is_some()
            || self.rolls_on.is_some()
            || !self.on_bump.is_empty()
            || self.shifts.iter().any(|shift| shift.bumped)
    }

    /// Whether a power may lay another tile in its place, unless it is fixed. A plain wall is not.
    pub(crate) fn is_replaceable(&self) -> bool {
        self.walkable || !self.reacts.is_empty() || !self.on_bump.is_empty()
    }

    pub(crate) fn is_fixed(&self) -> bool {
        self.fixed || self.stairs || !self.shifts.is_empty()
    }
}

impl Def for Tile {
    fn look(&self) -> Option<Look> {
        let mut look = self.look.to_look();
        let facts = look.tile.insert(TileFacts::default());
        facts.walkable = self.walkable;
        facts.transparent = self.transparent;
        facts.stairs = self.stairs;
        facts.harmful = self.harmful;
        facts.usable = self.is_usable();
        facts.background = self.background;
        facts.remembered = self.remembered;
        (facts.locked, facts.slippery) = (self.unlocks.is_some(), self.slippery);
        legend::tell_effects(&mut look, Occasion::Entered, &self.on_enter);
        legend::tell_effects(&mut look, Occasion::Bumped, &self.on_bump);
        legend::tell_reactions(&mut look, &self.reacts);
        Some(look)
    }

    fn check(&self, _: &Content, document: &TomlFile, at: usize) -> Result<(), Diagnostic> {
        let endless = |shift: &Arc<Shift>| shift.tile.is_none() && !shift.bumped && shift.touched.is_none();
        if self.shifts.iter().any(endless) {
            return Err(document.error_at(at, "a shift needs a `tile`, unless it is `bumped` or `touched`"));
        }
        Ok(())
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
        legend::tell_effects(&mut look, Occasion::Round, &self.each_round);
        legend::tell_effects(&mut look, Occasion::Round, self.element.map(Effect::Element).as_slice());
        legend::tell_reactions(&mut look, &self.reacts);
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
    pub found: super::Rarity,
}

impl PropDef {
    pub(crate) fn is_usable(&self) -> bool {
        self.chest || !self.on_use.is_empty()
    }
}

impl Def for PropDef {
    fn look(&self) -> Option<Look> {
        let mut look = self.look.to_look();
        legend::tell_effects(&mut look, Occasion::Used, &self.on_use);
        Some(look)
    }
}

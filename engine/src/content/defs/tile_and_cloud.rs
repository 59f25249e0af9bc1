use std::collections::BTreeMap;

use protocol::{Occasion, TileFacts};

use super::*;
use crate::rules::effects::{Effect, Element};

/// For each element, such as fire, the effects that apply when it touches a tile, a cloud or an actor.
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
    #[serde(default)]
    pub harmful: bool,
    /// The tile that replaces this one when an actor steps on it.
    pub trodden: Option<Ref<Tile>>,
    /// The tile that replaces this one when a hero spends a key on it.
    pub unlocks: Option<Ref<Tile>>,
    /// The element, such as fire or water, that the tile applies to any actor or cloud on it.
    pub element: Option<Element>,
    /// Applied to an actor who steps on the tile, unless the actor flies.
    #[serde(default)]
    pub on_enter: Vec<Effect>,
    /// Applied to the cell when a hero walks into the tile, if the tile is not walkable.
    #[serde(default)]
    pub on_bump: Vec<Effect>,
    #[serde(default)]
    pub reacts: Reactions,
    /// Rules that change this tile, as when a gate opens. The first rule whose conditions hold is applied.
    #[serde(default)]
    pub shifts: Vec<Arc<TileShift>>,
    /// If set, heroes can push this tile like a cart. The value is the tile that it rolls on, such as rails.
    pub rolls_on: Option<Ref<Tile>>,
    #[serde(default)]
    pub slippery: bool,
    /// Whether the tile is protected from spells and other effects that replace terrain.
    #[serde(default)]
    pub fixed: bool,
    pub post: Option<Post>,
    /// Whether the tile hides a secret room. It tells bots to walk into the tile.
    #[serde(default)]
    pub secret: bool,
}

/// A place in a puzzle that one hero holds, by standing on it or, if it is solid, next to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Post {
    /// Does not count yet. It tells bots to walk into the tile, which should shift it to a ready post.
    Idle,
    Ready,
}

/// A rule by which a tile turns into another. `bumped` and the fields below it are the conditions.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TileShift {
    /// The tile to change into. With `None`, the tile stays and only the `note` text is logged.
    pub tile: Option<Ref<Tile>>,
    pub note: Option<Arc<str>>,
    /// Condition: a hero has just walked into the tile.
    pub bumped: bool,
    /// Condition: this element has just touched the tile.
    pub touched: Option<Element>,
    /// Condition: the tile has been unchanged for this many rounds.
    pub after: u32,
    pub load: Option<TileLoad>,
    /// Condition: whether a standing hero must (`true`) or must not (`false`) be on or beside the tile.
    pub attended: Option<bool>,
    pub lit: Option<bool>,
    /// Condition: the number of standing heroes is in this range.
    pub heroes: Option<(u32, u32)>,
    /// Condition: at least this many standing heroes each hold a different ready [`Post`].
    pub posts: u32,
    pub next_to: Vec<Ref<Tile>>,
    /// Condition: one of these tiles is somewhere on the floor.
    pub with: Vec<Ref<Tile>>,
    /// Condition: none of these tiles is on the floor.
    pub without: Vec<Ref<Tile>>,
}

/// What is on top of a tile such as a pressure plate. Flying actors do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TileLoad {
    Something,
    Nothing,
    Foe,
}

impl Tile {
    /// Whether anything happens when a hero walks into the tile.
    pub(crate) fn is_usable(&self) -> bool {
        self.unlocks.is_some()
            || self.rolls_on.is_some()
            || !self.on_bump.is_empty()
            || self.shifts.iter().any(|shift| shift.bumped)
    }

    /// Whether an effect may replace the tile. False for plain walls, stairs and mechanisms.
    pub(crate) fn is_replaceable(&self) -> bool {
        let fixed = self.fixed || self.stairs || !self.shifts.is_empty();
        !fixed && (self.walkable || !self.reacts.is_empty() || !self.on_bump.is_empty())
    }
}

impl Def for Tile {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look();
        let facts = look.tile.insert(TileFacts::default());
        facts.walkable = self.walkable;
        facts.transparent = self.transparent;
        facts.stairs = self.stairs;
        facts.harmful = self.harmful;
        (facts.usable, facts.secret) = (self.is_usable(), self.secret);
        facts.background = self.background;
        facts.remembered = self.remembered;
        (facts.locked, facts.slippery) = (self.unlocks.is_some(), self.slippery);
        (facts.post, facts.idle) = (self.post.is_some(), self.post == Some(Post::Idle));
        let wanted = self.shifts.iter().map(|shift| shift.posts).filter(|&posts| posts > 0 && !self.walkable);
        facts.posts_wanted = wanted.min().unwrap_or(0);
        effect_descriptions::add_effects(&mut look, Occasion::Entered, &self.on_enter);
        effect_descriptions::add_effects(&mut look, Occasion::Bumped, &self.on_bump);
        effect_descriptions::add_reactions(&mut look, &self.reacts);
        Some(look)
    }

    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let fires_forever =
            |shift: &Arc<TileShift>| shift.tile.is_none() && !shift.bumped && shift.touched.is_none();
        if self.shifts.iter().any(fires_forever) {
            return Err(context.error("a shift needs a `tile`, unless it is `bumped` or `touched`"));
        }
        let can_be_bumped = !self.walkable && self.is_usable();
        if self.secret && !can_be_bumped {
            return Err(context.error("a `secret` tile must be solid, and do something when it is bumped"));
        }
        if self.post == Some(Post::Idle) && !can_be_bumped {
            return Err(context.error("an `idle` post must be solid, and do something when it is bumped"));
        }
        Ok(())
    }
}

/// Fire or gas, which lies over a tile for some rounds.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CloudDef {
    pub look: Appearance,
    pub background: Rgb,
    #[serde(default)]
    pub harmful: bool,
    #[serde(default)]
    pub drifts: bool,
    /// Each round, this element touches any actor in the cloud, and the tiles and clouds around it.
    pub element: Option<Element>,
    #[serde(default)]
    pub each_round: Vec<Effect>,
    #[serde(default)]
    pub reacts: Reactions,
}

impl Def for CloudDef {
    fn legend_entry(&self) -> Option<Look> {
        let mut look = self.look.to_look();
        let facts = look.tile.insert(TileFacts::default());
        (facts.walkable, facts.transparent) = (true, true);
        facts.harmful = self.harmful;
        facts.background = self.background;
        effect_descriptions::add_effects(&mut look, Occasion::Round, &self.each_round);
        effect_descriptions::add_effects(
            &mut look,
            Occasion::Round,
            self.element.map(Effect::Element).as_slice(),
        );
        effect_descriptions::add_reactions(&mut look, &self.reacts);
        Some(look)
    }
}

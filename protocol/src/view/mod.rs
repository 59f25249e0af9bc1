//! What the party sees and remembers. Everyone in a game has the same [`View`].

mod creature_traits;
mod curses_and_rungs;
mod diff;
mod entity;
mod hazards;
mod legend;
mod lesson;
mod party;
mod route;
mod story_scene;
mod tile_looks;
mod tiles;
mod triggers_and_effects;

use std::sync::Arc;

pub use creature_traits::{Flag, Habit, Traits};
pub use curses_and_rungs::{CurseFacts, DifficultyFacts, RungFacts, RungSubject};
pub use diff::{Diff, Snapshot, ViewError};
pub use entity::{Condition, Entity, Hero, HeroState, Item, Monster, Mood, Prop, Team};
pub use hazards::{Hazards, Mark};
pub use legend::{
    AbilityFacts, ChoiceFacts, ClassFacts, EliteFacts, FloorMoodFacts, ItemFacts, ItemGroup, Legend, Look,
    MonsterFacts, PhaseFacts, Price, Rgb, TileFacts,
};
pub use lesson::{Lesson, LessonStep};
pub use party::{Call, Difficulty, Party, Role, Sheet, Status, Tally};
pub use route::{Fork, Leg, Length, Route, Stop, Way};
pub use story_scene::{Cue, Scene};
pub use tile_looks::TileLooks;
pub use tiles::{TileMap, TileRun};
pub use triggers_and_effects::{Effect, Occasion, Outcome};

use crate::geometry::{Aim, CellSet, Pos, Size};
use crate::id_and_kind::{Id, Kind};
use crate::limits::SIGHT_RADIUS;

/// Everything that the party knows at one revision. The server sends no other game state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The revision, which goes up by one with each change.
    pub rev: u64,
    /// Whether the run is in progress, won or lost.
    pub status: Status,
    /// The floor's number.
    pub depth: u32,
    /// What belongs to the party as a whole.
    pub party: Party,
    /// Where the party has been, and where it can go.
    pub route: Route,
    /// The appearance and behaviour of each kind of tile, monster and item that the party has met.
    pub legend: Arc<Legend>,
    /// The known cells, as they were last seen.
    pub tiles: TileMap,
    /// The cells in sight now.
    pub shown: CellSet,
    /// The fire, gas and announced attacks that are in sight.
    pub hazards: Hazards,
    /// Every known entity, in order of id.
    pub entities: Vec<Entity>,
}

impl View {
    /// A view of these tiles with nothing else in it.
    pub fn new(tiles: TileMap) -> Self {
        Self {
            rev: 0,
            status: Status::Playing,
            depth: 0,
            party: Party::default(),
            route: Route::default(),
            legend: Arc::default(),
            shown: CellSet::new(tiles.size()),
            tiles,
            hazards: Hazards::default(),
            entities: Vec::new(),
        }
    }

    /// The floor's width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.tiles.size()
    }

    /// The entity with this id.
    pub fn entity(&self, id: Id) -> Option<&Entity> {
        self.slot(id).ok().map(|slot| &self.entities[slot])
    }

    /// The hero with this id.
    pub fn hero(&self, id: Id) -> Option<&Hero> {
        self.entity(id)?.as_hero()
    }

    /// Every hero, in the order they joined.
    pub fn heroes(&self) -> impl Iterator<Item = &Hero> {
        self.entities.iter().filter_map(Entity::as_hero)
    }

    /// The monsters in sight.
    pub fn monsters(&self) -> impl Iterator<Item = &Monster> {
        self.entities.iter().filter_map(Entity::as_monster)
    }

    /// Every known item, carried or not.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.entities.iter().filter_map(Entity::as_item)
    }

    /// What a hero carries.
    pub fn pack(&self, hero: Id) -> impl Iterator<Item = &Item> {
        self.items().filter(move |item| item.holder == Some(hero))
    }

    /// The hero or monster on a cell.
    pub fn actor_at(&self, pos: Pos) -> Option<&Entity> {
        let acts = |entity: &Entity| matches!(entity, Entity::Hero(_) | Entity::Monster(_));
        self.entities.iter().find(|entity| acts(entity) && entity.pos() == Some(pos))
    }

    /// The legend's entry for a kind of tile, monster, item and so on.
    #[inline]
    pub fn look(&self, kind: &Kind) -> Option<&Look> {
        self.legend.get(kind).map(Arc::as_ref)
    }

    /// The legend's entry for the tile on a known cell.
    pub fn tile_look(&self, pos: Pos) -> Option<&Look> {
        self.look(self.tiles.kind_at(pos)?)
    }

    /// What the tile on a known cell does.
    pub fn tile(&self, pos: Pos) -> Option<&TileFacts> {
        self.tile_look(pos)?.tile.as_ref()
    }

    /// What an item of this kind does.
    pub fn item_facts(&self, item: &Item) -> Option<&ItemFacts> {
        self.look(&item.look)?.item.as_ref()
    }

    /// Whether the item is a potion, a weapon and so on.
    pub fn item_group(&self, item: &Item) -> Option<ItemGroup> {
        Some(self.item_facts(item)?.group)
    }

    /// Whether the item is a relic, which works while it is carried.
    pub fn is_relic(&self, item: &Item) -> bool {
        self.item_group(item) == Some(ItemGroup::Relic)
    }

    /// Whether the monster is a boss.
    pub fn is_boss(&self, monster: &Monster) -> bool {
        self.look(&monster.look).and_then(|look| look.monster.as_ref()).is_some_and(|facts| facts.boss)
    }

    /// The cells that a hero at `origin` would see, judging by the known tiles.
    pub fn sight_from(&self, origin: Pos) -> CellSet {
        TileLooks::new(self).sight_from(origin, self.sight_radius())
    }

    /// How far heroes and monsters see on this floor.
    pub fn sight_radius(&self) -> i32 {
        let sight = self.floor_mood().and_then(|look| look.floor_mood.as_ref()?.sight);
        sight.map_or(SIGHT_RADIUS, |cells| cells.min(SIGHT_RADIUS.unsigned_abs()).cast_signed())
    }

    /// The legend's entry for this floor's mood, if it has one.
    pub fn floor_mood(&self) -> Option<&Look> {
        self.look(self.party.mood.as_ref()?)
    }

    /// A hero's character sheet: their class, abilities and stats.
    pub fn sheet(&self, hero: Id) -> Option<&Sheet> {
        self.party.sheets.iter().find(|sheet| sheet.hero == hero)
    }

    /// Whether a cell has a harmful tile or cloud, or is about to be hit by an announced attack.
    pub fn is_harmful(&self, pos: Pos) -> bool {
        let cloud = self.hazards.cloud_at(pos).and_then(|kind| self.look(kind)?.tile.as_ref());
        self.tile(pos).into_iter().chain(cloud).any(|tile| tile.harmful)
            || self.hazards.mark_at(pos).is_some()
    }

    /// The cells that a power would hit, if a hero on the cell `from` aimed it at the cell `at`.
    pub fn aimed_cells(&self, aim: &Aim, from: Pos, at: Pos) -> Vec<Pos> {
        let foe = |pos| self.monsters().any(|monster| monster.pos() == pos && monster.team == Team::Foe);
        aim.cells(self.size(), (from, at), |pos| self.is_transparent(pos), foe)
    }

    fn is_transparent(&self, pos: Pos) -> bool {
        self.tile(pos).is_some_and(|tile| tile.transparent)
    }

    fn slot(&self, id: Id) -> Result<usize, usize> {
        self.entities.binary_search_by_key(&id, Entity::id)
    }
}

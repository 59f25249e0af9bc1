//! What the map shows at one instant, in map coordinates. `render` draws it in glyphs, and `web` sends it to a page.

pub(crate) mod animations;
pub(crate) mod entities;
pub(crate) mod highlights;
pub(crate) mod intentions;
pub(crate) mod light;
pub(crate) mod overview;
mod sight_cache;

use std::time::Instant;

use animations::{Animation, Animations, Phase};
use entities::{Figure, MapEntity};
use highlights::{Highlights, MapCursor};
use intentions::MapIntention;
use light::LightMap;
use protocol::{CellSet, Hero, Id, Intention, Kind, Look, Mark, Monster, Pos, Size, Team, TileLooks, View};
pub(crate) use sight_cache::SightCache;

pub(crate) struct SceneInput<'a> {
    pub view: &'a View,
    pub me: &'a Hero,
    pub cursor: Option<MapCursor>,
    pub hover: Option<Pos>,
    pub route: Option<&'a [Pos]>,
    /// What friends are about to do.
    pub intentions: Vec<(&'a Hero, &'a Intention)>,
    /// A harmful cell that the player has just tried to step onto.
    pub warning: Option<Pos>,
    pub animations: &'a Animations,
    pub reduced_motion: bool,
    pub now: Instant,
}

pub(crate) struct MapScene<'a> {
    pub me: &'a Hero,
    pub entities: Vec<MapEntity<'a>>,
    /// In drawing order, the oldest first.
    pub animations: Vec<(&'a Animation, Phase)>,
    pub highlights: Highlights,
    pub intentions: Vec<MapIntention>,
    /// The scene borrows the view instead of copying its cells, so that off-screen cells cost no time.
    pub view: &'a View,
    pub tiles: TileLooks<'a>,
    pub light: LightMap,
    /// What the player's own hero sees, without the help of friends.
    pub own_sight: CellSet,
}

impl<'a> MapScene<'a> {
    pub(crate) fn new(input: &SceneInput<'a>, sights: &mut SightCache) -> Self {
        let &SceneInput { view, me, .. } = input;
        let tiles = TileLooks::new(view);
        sights.begin_frame(view);
        let own_sight = sights.sight_from(&tiles, me.pos(), view.sight_radius()).clone();
        Self {
            me,
            entities: entities::back_to_front(view, me.id),
            animations: input.animations.active(input.reduced_motion, input.now).collect(),
            highlights: Highlights::new(input),
            intentions: input.intentions.iter().map(|(hero, it)| MapIntention::new(view, hero, it)).collect(),
            view,
            light: LightMap::new(view, &tiles, sights),
            tiles,
            own_sight,
        }
    }

    pub(crate) fn size(&self) -> Size {
        self.view.size()
    }

    /// The foes that the hero sees or is hunted by, and any boss.
    pub(crate) fn threats(&self) -> impl Iterator<Item = &'a Monster> {
        let is_threat = move |foe: &&Monster| {
            self.own_sight.contains(foe.pos()) || foe.after == Some(self.me.id) || self.view.is_boss(foe)
        };
        self.view.monsters().filter(|it| it.team == Team::Foe).filter(is_threat)
    }

    pub(crate) fn marks_in_sight(&self) -> impl Iterator<Item = &'a Mark> {
        self.view
            .hazards
            .marks
            .iter()
            .filter(|mark| mark.cells.iter().any(|&pos| self.own_sight.contains(pos)))
    }

    /// The foes and the marked cells in the hero's own sight.
    pub(crate) fn fight_cells(&self) -> impl Iterator<Item = Pos> {
        let marked = self.marks_in_sight().flat_map(|mark| mark.cells.iter().copied());
        self.threats().map(Monster::pos).chain(marked).filter(|&pos| self.own_sight.contains(pos))
    }

    pub(crate) fn look(&self, kind: &Kind) -> Option<&'a Look> {
        self.view.look(kind)
    }

    /// How the cloud on the cell looks, or the tile if there is no cloud. `None` for an unexplored cell.
    pub(crate) fn ground(&self, pos: Pos) -> Option<&'a Look> {
        let cloud = self.view.hazards.cloud_at(pos).and_then(|kind| self.look(kind));
        cloud.filter(|look| look.tile.is_some()).or(self.tiles.at(pos))
    }

    pub(crate) fn is_in_sight(&self, pos: Pos) -> bool {
        self.view.shown.contains(pos)
    }

    pub(crate) fn is_walkable(&self, pos: Pos) -> bool {
        self.view.tile(pos).is_some_and(|tile| tile.walkable)
    }

    /// Whether drawing over a cell would hide nothing that the player needs to see.
    pub(crate) fn is_clear(&self, pos: Pos) -> bool {
        !self.view.is_harmful(pos)
            && self.view.tile(pos).is_none_or(|tile| !tile.stairs && !tile.usable)
            && !is_occupied(self.view, pos)
    }

    pub(crate) fn entity(&self, id: Id) -> Option<&MapEntity<'a>> {
        self.entities.iter().find(|entity| entity.id == id)
    }

    pub(crate) fn actor_at(&self, pos: Pos) -> Option<&Figure<'a>> {
        Some(&self.entity(self.view.actor_at(pos)?.id())?.figure)
    }
}

fn is_occupied(view: &View, pos: Pos) -> bool {
    view.entities.iter().any(|entity| entity.pos() == Some(pos))
}

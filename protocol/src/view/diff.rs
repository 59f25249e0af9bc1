//! How a view is sent: first whole, as a [`Snapshot`], and then as [`Diff`]s.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Entity, Hazards, Legend, Party, Route, Status, TileMap, TileRun, View};
use crate::event::Event;
use crate::geometry::{Run, Size, runs};
use crate::id_and_kind::Id;
use crate::serde_field_attrs::is_default;

/// A whole view, which replaces the client's current view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Snapshot {
    /// See [`View::rev`].
    pub rev: u64,
    /// See [`View::status`].
    pub status: Status,
    /// See [`View::depth`].
    pub depth: u32,
    /// The floor's width, in cells.
    pub width: i16,
    /// The floor's height, in cells.
    pub height: i16,
    /// See [`View::party`].
    pub party: Party,
    /// See [`View::route`].
    #[serde(skip_serializing_if = "is_default")]
    pub route: Route,
    /// See [`View::legend`].
    pub legend: Arc<Legend>,
    /// The tiles of every cell that the party has discovered.
    pub tiles: Vec<TileRun>,
    /// The cells in sight.
    pub shown: Vec<Run>,
    /// See [`View::hazards`].
    pub hazards: Hazards,
    /// Every entity, in order of id.
    pub entities: Vec<Entity>,
    /// If the party has just entered this floor, the events that brought it here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
}

/// The change from one revision to the next. Unchanged parts are omitted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Diff {
    /// The new revision, which is one above the last.
    pub rev: u64,
    /// The run's new status (playing, won or lost), if it changed.
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<Status>,
    /// The party's new shared state, if any of it changed.
    #[serde(skip_serializing_if = "is_default")]
    pub party: Option<Party>,
    /// The new route, if any of it changed.
    #[serde(skip_serializing_if = "is_default")]
    pub route: Option<Route>,
    /// New entries for the legend.
    #[serde(skip_serializing_if = "Legend::is_empty")]
    pub legend: Legend,
    /// Cells that are newly known, or changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tiles: Vec<TileRun>,
    /// Cells that come into sight.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shown: Vec<Run>,
    /// Cells that go out of sight.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<Run>,
    /// The new list of all fire, gas and announced attacks in sight, if it changed.
    #[serde(skip_serializing_if = "is_default")]
    pub hazards: Option<Hazards>,
    /// Entities to remove.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<Id>,
    /// New entities, and replacements for existing entities with the same id.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entities: Vec<Entity>,
    /// What happened, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
}

/// Why a snapshot or a diff cannot be applied. The view is unchanged; send `sync` to get a new snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ViewError {
    /// The diff is not for the next revision.
    #[error("a diff is out of order")]
    OutOfOrder,
    /// The floor is too large or too small, or cells lie beyond it.
    #[error("cells lie outside the floor")]
    OutOfBounds,
}

impl View {
    /// The view that a snapshot describes.
    pub fn from_snapshot(snapshot: &Snapshot) -> Result<Self, ViewError> {
        let size = Size::new(snapshot.width, snapshot.height).ok_or(ViewError::OutOfBounds)?;
        let mut view = Self::new(TileMap::new(size));
        view.change_cells(&snapshot.tiles, &snapshot.shown, &[])?;
        view.upsert(&snapshot.entities);
        view.rev = snapshot.rev;
        view.status = snapshot.status;
        view.depth = snapshot.depth;
        view.party = snapshot.party.clone();
        view.route = snapshot.route.clone();
        view.hazards = snapshot.hazards.clone();
        view.legend = snapshot.legend.clone();
        Ok(view)
    }

    /// A snapshot of the whole view. Its list of events is empty.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            rev: self.rev,
            status: self.status,
            depth: self.depth,
            width: self.size().width(),
            height: self.size().height(),
            party: self.party.clone(),
            route: self.route.clone(),
            legend: self.legend.clone(),
            tiles: self.tiles.changes_since(&TileMap::new(self.size())),
            shown: runs(self.shown.iter()),
            hazards: self.hazards.clone(),
            entities: self.entities.clone(),
            events: Vec::new(),
        }
    }

    /// The changes since an earlier view of the same floor. The diff's list of events is empty.
    pub fn diff_since(&self, old: &Self) -> Diff {
        let (entities, gone) = entity_changes(&old.entities, &self.entities);
        let (shown, hidden) = self.shown.changes_since(&old.shown);
        Diff {
            rev: self.rev,
            status: (self.status != old.status).then_some(self.status),
            party: (self.party != old.party).then(|| self.party.clone()),
            route: (self.route != old.route).then(|| self.route.clone()),
            legend: legend_changes(&old.legend, &self.legend),
            tiles: self.tiles.changes_since(&old.tiles),
            shown,
            hidden,
            hazards: (self.hazards != old.hazards).then(|| self.hazards.clone()),
            gone,
            entities,
            events: Vec::new(),
        }
    }

    /// Advances the view by one revision.
    pub fn apply(&mut self, diff: &Diff) -> Result<(), ViewError> {
        if self.rev.checked_add(1) != Some(diff.rev) {
            return Err(ViewError::OutOfOrder);
        }
        self.change_cells(&diff.tiles, &diff.shown, &diff.hidden)?;
        self.rev = diff.rev;
        self.status = diff.status.unwrap_or(self.status);
        if let Some(party) = &diff.party {
            self.party = party.clone();
        }
        if let Some(route) = &diff.route {
            self.route = route.clone();
        }
        if let Some(hazards) = &diff.hazards {
            self.hazards = hazards.clone();
        }
        if !diff.legend.is_empty() {
            Arc::make_mut(&mut self.legend).extend(diff.legend.clone());
        }
        for &id in &diff.gone {
            if let Ok(slot) = self.slot(id) {
                self.entities.remove(slot);
            }
        }
        self.upsert(&diff.entities);
        Ok(())
    }

    fn change_cells(&mut self, tiles: &[TileRun], shown: &[Run], hidden: &[Run]) -> Result<(), ViewError> {
        let mut every_run = tiles.iter().map(TileRun::run).chain(shown.iter().chain(hidden).copied());
        if !every_run.all(|run| run.fits(self.size())) {
            return Err(ViewError::OutOfBounds);
        }
        for tile in tiles {
            tile.run().cells().for_each(|pos| self.tiles.set(pos, &tile.3));
        }
        hidden.iter().flat_map(|run| run.cells()).for_each(|pos| self.shown.remove(pos));
        shown.iter().flat_map(|run| run.cells()).for_each(|pos| self.shown.insert(pos));
        Ok(())
    }

    fn upsert(&mut self, entities: &[Entity]) {
        for entity in entities.iter().filter(|entity| **entity != Entity::Unknown) {
            match self.slot(entity.id()) {
                Ok(slot) => self.entities[slot] = entity.clone(),
                Err(slot) => self.entities.insert(slot, entity.clone()),
            }
        }
    }
}

/// Returns the new or changed entities, and the ids of removed ones. `old` and `new` must be sorted by id.
fn entity_changes(old: &[Entity], new: &[Entity]) -> (Vec<Entity>, Vec<Id>) {
    let (mut changed, mut gone) = (Vec::new(), Vec::new());
    let mut old = old.iter().peekable();
    for entity in new {
        while let Some(passed) = old.next_if(|before| before.id() < entity.id()) {
            gone.push(passed.id());
        }
        if old.next_if(|before| before.id() == entity.id()) != Some(entity) {
            changed.push(entity.clone());
        }
    }
    gone.extend(old.map(Entity::id));
    (changed, gone)
}

fn legend_changes(old: &Arc<Legend>, new: &Arc<Legend>) -> Legend {
    if Arc::ptr_eq(old, new) {
        return Legend::new();
    }
    let added = new.iter().filter(|&(kind, look)| old.get(kind) != Some(look));
    added.map(|(kind, look)| (kind.clone(), look.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn view() -> View {
        let snapshot = r#"{"rev":7,"width":9,"height":3,"tiles":[[1,1,4,"floor"]],"shown":[[1,1,4]],
            "entities":[{"id":3,"kind":"hero","x":1,"y":1},{"id":9,"kind":"monster","x":2,"y":1}]}"#;
        View::from_snapshot(&serde_json::from_str(snapshot).unwrap()).unwrap()
    }

    fn applied(diff: &str) -> Result<View, ViewError> {
        let mut view = view();
        let result = view.apply(&serde_json::from_str(diff).unwrap());
        assert!(result.is_ok() || view == self::view(), "a bad diff changed the view");
        result.map(|()| view)
    }

    #[test]
    fn a_diff_holds_only_what_changed() {
        let diff = r#"{"rev":8,"tiles":[[4,1,2,"door"]],"shown":[[5,1,1]],"hidden":[[1,1,2]],"gone":[9]}"#;
        assert_eq!(serde_json::to_string(&applied(diff).unwrap().diff_since(&view())).unwrap(), diff);
    }

    #[test]
    fn an_entity_that_goes_does_not_resend_those_after_it() {
        let diff = r#"{"rev":8,"gone":[3]}"#;
        assert_eq!(serde_json::to_string(&applied(diff).unwrap().diff_since(&view())).unwrap(), diff);
    }

    #[test]
    fn a_snapshot_gives_its_view_back() {
        assert_eq!(View::from_snapshot(&view().snapshot()), Ok(view()));
    }

    #[test]
    fn a_diff_that_does_not_fit_changes_nothing() {
        assert_eq!(applied(r#"{"rev":9,"gone":[9]}"#), Err(ViewError::OutOfOrder));
        assert_eq!(applied(r#"{"rev":8,"gone":[9],"shown":[[8,1,2]]}"#), Err(ViewError::OutOfBounds));
    }

    #[test]
    fn unknown_fields_events_and_kinds_are_ignored() {
        let diff = r#"{"rev":8,"weather":"rain","entities":[{"id":5,"kind":"cloud"}],"events":[{"kind":"thunder"}]}"#;
        assert_eq!(applied(diff).unwrap().entities, view().entities);
    }
}

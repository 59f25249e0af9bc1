use protocol::{Diff, Id, Party, View};

use super::entities::entity_view;
use super::party_sheets_and_hazards::{hazards_view, party_view, sheet};
use super::shared_inputs::SharedInputs;
use crate::world::{Game, Location};

/// Keeps one [`View`] up to date with a game, and makes its diffs. It looks only at what a step touched.
pub struct ViewCache {
    view: View,
    shared: SharedInputs,
}

impl ViewCache {
    pub fn new(game: &Game) -> Self {
        Self { view: game.view(), shared: SharedInputs::of(game) }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// Call after each step. Returns what has changed, or `None` if no diff can say it: the party is on a new
    /// floor, or the game is not one step further on.
    pub fn update(&mut self, game: &Game) -> Option<Diff> {
        if game.touched.is_new_floor || game.rev != self.view.rev + 1 {
            *self = Self::new(game);
            return None;
        }
        let shared = SharedInputs::of(game);
        if shared != self.shared || game.touched.any_build {
            let old = std::mem::replace(self, Self { view: game.view(), shared });
            return Some(self.view.diff_since(&old.view));
        }
        let diff = self.diff_of_touched(game);
        debug_assert_eq!(diff, game.view().diff_since(&self.view), "a change was not marked as touched");
        self.view.apply(&diff).expect("a diff fits the view that it was made for");
        Some(diff)
    }

    fn diff_of_touched(&mut self, game: &Game) -> Diff {
        let (ids, mut diff) = (ids_to_rebuild(game), Diff::default());
        diff.rev = game.rev;
        diff.party = self.changed_party(game, &ids);
        diff.tiles = game.floor.known_tiles.changes_at(&self.view.tiles, game.touched.tiles.iter().copied());
        (diff.shown, diff.hidden) = game.sight.shown.changes_since(&self.view.shown);
        diff.hazards = Some(hazards_view(game)).filter(|hazards| *hazards != self.view.hazards);
        for id in ids {
            match (entity_view(game, id, self.shared.merchant_seen), self.view.entity(id)) {
                (Some(new), old) if old != Some(&new) => diff.entities.push(new),
                (None, Some(_)) => diff.gone.push(id),
                _ => {}
            }
        }
        diff
    }

    fn changed_party(&mut self, game: &Game, ids: &[Id]) -> Option<Party> {
        let (old, mut new) = (&mut self.view.party, party_view(game));
        // The sheets are set aside, so that the rest can be compared without copying them.
        let sheets = std::mem::take(&mut old.sheets);
        let is_rest_same = new == *old;
        old.sheets = sheets;

        let may_differ = |id| game.touched.any_item_or_condition && ids.binary_search(&id).is_ok();
        let heroes = game.world.heroes.iter().enumerate().filter(|&(_, (id, _))| may_differ(id));
        let rebuilt = heroes.map(|(slot, (id, hero))| (slot, sheet(game, id, hero)));
        let changed: Vec<_> = rebuilt.filter(|(slot, sheet)| old.sheets[*slot] != *sheet).collect();
        (!is_rest_same || !changed.is_empty()).then(|| {
            new.sheets.clone_from(&old.sheets);
            changed.into_iter().for_each(|(slot, sheet)| new.sheets[slot] = sheet);
            new
        })
    }
}

/// The touched entities, and the heroes whose view depends on them. In order of id.
fn ids_to_rebuild(game: &Game) -> Vec<Id> {
    let (touched, world) = (&game.touched, &game.world);
    let mut ids = touched.entities.clone();
    // The monsters' states say who is in danger, and who shares a fight.
    if touched.any_monster_state {
        ids.extend(world.heroes.iter().map(|(id, _)| id));
    }
    if touched.any_item_or_condition {
        ids.extend(touched.entities.iter().filter_map(|&item| match world.locations.get(item)? {
            Location::Pack(holder) => Some(holder),
            Location::Ground(_) => None,
        }));
    }
    ids.sort_unstable();
    ids.dedup();
    ids
}

use protocol::{Diff, View};

use super::ViewCache;
use crate::world::Game;

pub struct ViewDiffer {
    view_cache: ViewCache,
    sent: View,
}

impl ViewDiffer {
    /// Make a new differ for each floor, since a diff cannot span two floors.
    pub fn new(game: &Game) -> Self {
        let view_cache = ViewCache::new(game);
        Self { sent: view_cache.view().clone(), view_cache }
    }

    pub fn view(&self) -> &View {
        self.view_cache.view()
    }

    /// Call once after each step. Returns what has changed in the party's view.
    pub fn next_diff(&mut self, game: &Game) -> Diff {
        self.view_cache.update(game);
        let (now, sent) = (self.view_cache.view(), &mut self.sent);
        debug_assert!(*now == game.view(), "the kept view fell behind");
        let diff = now.diff_since(sent);
        sent.apply(&diff).expect("a diff fits the view that it was made from");
        // These are already equal. Sharing the same allocation makes the next comparison a pointer check.
        sent.legend.clone_from(&now.legend);
        if !diff.tiles.is_empty() {
            sent.tiles.clone_from(&now.tiles);
        }
        diff
    }
}

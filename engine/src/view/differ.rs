use protocol::{Diff, View};

use super::ViewCache;
use crate::world::Game;

pub struct ViewDiffer {
    cache: ViewCache,
    sent: View,
}

impl ViewDiffer {
    /// Make a new differ for each floor, since a diff cannot span two floors.
    pub fn new(game: &Game) -> Self {
        let cache = ViewCache::new(game);
        Self { sent: cache.view().clone(), cache }
    }

    pub fn view(&self) -> &View {
        self.cache.view()
    }

    /// Call once after each step. Returns what has changed in the party's view.
    pub fn next_diff(&mut self, game: &Game) -> Diff {
        self.cache.update(game);
        let (now, sent) = (self.cache.view(), &mut self.sent);
        debug_assert!(*now == game.view(), "the kept view fell behind");
        let diff = now.diff_since(sent);
        sent.apply(&diff).expect("a diff fits the view that it was made from");
        // `sent` already equals `now`. Share the `Arc`s anyway, so that the next diff can compare pointers.
        sent.legend.clone_from(&now.legend);
        if !diff.tiles.is_empty() {
            sent.tiles.clone_from(&now.tiles);
        }
        diff
    }
}

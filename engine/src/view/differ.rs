//! Turns each step of a game into what has changed for the party.

use protocol::{Diff, View};

use super::ViewCache;
use crate::world::Game;

pub struct ViewDiffer {
    view_cache: ViewCache,
    sent: View,
}

impl ViewDiffer {
    /// A new floor needs a new differ.
    pub fn new(game: &Game) -> Self {
        let view_cache = ViewCache::new(game);
        Self { sent: view_cache.view().clone(), view_cache }
    }

    pub fn view(&self) -> &View {
        self.view_cache.view()
    }

    /// To be called once after each step.
    pub fn next_diff(&mut self, game: &Game) -> Diff {
        self.view_cache.update(game);
        let (now, sent) = (self.view_cache.view(), &mut self.sent);
        debug_assert!(*now == game.view(), "the kept view fell behind");
        let diff = now.diff_since(sent);
        sent.apply(&diff).expect("a diff fits the view that it was made from");
        // They are equal already. As exact copies they can be compared at a glance next time.
        sent.legend.clone_from(&now.legend);
        if !diff.tiles.is_empty() {
            sent.tiles.clone_from(&now.tiles);
        }
        diff
    }
}

//! Turns each step of a game into what has changed for the party.

use protocol::{Diff, View};

use super::Lookout;
use crate::world::Game;

pub struct Herald {
    lookout: Lookout,
    told: View,
}

impl Herald {
    /// A new floor needs a new herald.
    pub fn new(game: &Game) -> Self {
        let lookout = Lookout::new(game);
        Self { told: lookout.view().clone(), lookout }
    }

    pub fn view(&self) -> &View {
        self.lookout.view()
    }

    /// To be called once after each step.
    pub fn tell(&mut self, game: &Game) -> Diff {
        self.lookout.follow(game);
        let (now, told) = (self.lookout.view(), &mut self.told);
        debug_assert!(*now == game.view(), "the kept view fell behind");
        let diff = now.diff_since(told);
        told.apply(&diff).expect("a diff fits the view that it was made from");
        // They are equal already. As exact copies they can be compared at a glance next time.
        told.legend.clone_from(&now.legend);
        if !diff.tiles.is_empty() {
            told.tiles.clone_from(&now.tiles);
        }
        diff
    }
}

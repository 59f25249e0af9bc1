//! The parts that monsters are built from. A new one is a file, and a line in the list below.

use protocol::{Id, Pos};
use serde::Deserialize;

use crate::Game;
use crate::combat::Blow;

/// What a behaviour may have a say in. It keeps any state with `minds::remember`, so that it is saved.
pub(super) trait Conduct {
    /// Returns true if it has used the monster's turn.
    fn turn(&self, _game: &mut Game, _me: Id) -> bool {
        false
    }

    /// May change a blow before it lands. A miss comes here too, with no damage.
    fn guard(&self, _game: &mut Game, _me: Id, _blow: &mut Blow) {}

    /// It took a blow, and lived.
    fn was_hurt(&self, _game: &mut Game, _me: Id, _blow: &Blow) {}

    fn landed_a_hit(&self, _game: &mut Game, _me: Id, _victim: Id) {}

    /// It is off the map already, and gone once this returns.
    fn died(&self, _game: &mut Game, _me: Id, _at: Pos) {}
}

macro_rules! behaviours {
    ($($file:ident::$name:ident,)*) => {
        #[derive(Debug, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum Behaviour {
            $($name($file::$name),)*
        }

        impl Behaviour {
            pub(super) fn conduct(&self) -> &dyn Conduct {
                match self {
                    $(Self::$name(conduct) => conduct,)*
                }
            }
        }

        $(mod $file;)*
    };
}

behaviours! {
    cast::Cast,
    keep_distance::KeepDistance,
}

//! The parts that monsters are built from. A new one is a file, and a line in the list below.

use protocol::{Habit, Id, Pos};
use serde::Deserialize;

use crate::rules::combat::Hit;
use crate::world::{Game, Mark};

/// What a behaviour may have a say in. It keeps any state with `minds::remember`, so that it is saved.
pub(super) trait Behaviour {
    /// What the legend says of it, for programs. Marked attacks speak for themselves.
    fn habit(&self) -> Option<Habit> {
        None
    }

    /// Returns true if it has used the monster's turn.
    fn take_turn(&self, _game: &mut Game, _me: Id) -> bool {
        false
    }

    /// May change a blow before it lands. A miss comes here too, with no damage.
    fn before_damage(&self, _game: &mut Game, _me: Id, _blow: &mut Hit) {}

    /// It took a blow, and lived.
    fn on_damaged(&self, _game: &mut Game, _me: Id, _blow: &Hit) {}

    fn on_hit(&self, _game: &mut Game, _me: Id, _victim: Id) {}

    /// Its marked attack has just come down.
    fn on_mark_landed(&self, _game: &mut Game, _me: Id, _mark: &Mark) {}

    /// It left this cell on its own feet.
    fn on_step(&self, _game: &mut Game, _me: Id, _from: Pos) {}

    /// One of its side died on this cell, which may be anywhere on the floor.
    fn on_friend_died(&self, _game: &mut Game, _me: Id, _at: Pos) {}

    /// It is off the map already, and gone once this returns.
    fn on_death(&self, _game: &mut Game, _me: Id, _at: Pos) {}
}

macro_rules! behaviours {
    ($($file:ident::$name:ident,)*) => {
        #[derive(Debug, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum BehaviourDef {
            $($name($file::$name),)*
        }

        impl BehaviourDef {
            #[cfg(test)]
            pub(crate) const NAMES: &[&str] = &[$(stringify!($file),)*];

            #[cfg(test)]
            pub(crate) fn name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => stringify!($file),)*
                }
            }

            pub(crate) fn habit(&self) -> Option<Habit> {
                self.behaviour().habit()
            }

            pub(super) fn behaviour(&self) -> &dyn Behaviour {
                match self {
                    $(Self::$name(behaviour) => behaviour,)*
                }
            }
        }

        $(mod $file;)*
    };
}

behaviours! {
    ambush::Ambush,
    avenge::Avenge,
    call_for_help::CallForHelp,
    cast::Cast,
    charge::Charge,
    deflect::Deflect,
    douse::Douse,
    drag::Drag,
    dummy::Dummy,
    explode::Explode,
    flee::Flee,
    heal_pack::HealPack,
    hit_and_run::HitAndRun,
    keep_distance::KeepDistance,
    muster::Muster,
    pack::Pack,
    protect::Protect,
    raise_dead::RaiseDead,
    rally::Rally,
    reinforce::Reinforce,
    renew::Renew,
    riposte::Riposte,
    roll::Roll,
    routine::Routine,
    sentry::Sentry,
    shroud::Shroud,
    solid_in_light::SolidInLight,
    split::Split,
    stand_still::StandStill,
    stare::Stare,
    steal::Steal,
    tamper::Tamper,
    thrive::Thrive,
    trail::Trail,
    tribute::Tribute,
    two_sides::TwoSides,
}

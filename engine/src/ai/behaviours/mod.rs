//! The parts that monsters are built from. To add one, write a file and list its TOML key below.
//!
//! Each struct's fields are its TOML keys. `name` is shown in the log after "uses", `rest` is a cooldown in
//! the monster's own turns, and `cells` is a range in steps.

use std::sync::Arc;

use protocol::{Habit, Id, Pos};
use serde::Deserialize;

use super::behaviour_state::{count_down, count_up, recall, recall_actor, remember};
use crate::content::{Breed, Ref, StatusDef, Tile};
use crate::rules::combat::Hit;
use crate::rules::effects::{self, Effect, Power, Source};
use crate::world::{Game, Mark};

/// How long a summoned monster lasts if its summoner is on the party's side.
const ALLY_SUMMON_ROUNDS: u32 = 10;

/// The hooks that a behaviour may implement. Keep any state in `ai::behaviour_state`, so that it is saved.
pub(super) trait Behaviour {
    /// A summary of the behaviour, sent to clients so that bots can plan against it.
    fn habit(&self) -> Option<Habit> {
        None
    }

    /// Returns true if the behaviour used the monster's turn.
    fn take_turn(&self, _game: &mut Game, _me: Id) -> bool {
        false
    }

    /// Called before the monster takes a hit, and may change the damage. A miss is a hit with 0 damage.
    fn before_damage(&self, _game: &mut Game, _me: Id, _hit: &mut Hit) {}

    /// Called only if the monster survives.
    fn on_damaged(&self, _game: &mut Game, _me: Id, _hit: &Hit) {}

    fn on_hit(&self, _game: &mut Game, _me: Id, _victim: Id) {}

    fn on_mark_landed(&self, _game: &mut Game, _me: Id, _mark: &Mark) {}

    /// Called after the monster walks, but not after it is pushed or teleported.
    fn on_step(&self, _game: &mut Game, _me: Id, _from: Pos) {}

    /// Called for a death anywhere on the floor, seen or not.
    fn on_friend_died(&self, _game: &mut Game, _me: Id, _at: Pos) {}

    /// Called after the dead monster is taken off the map, and before its entity is removed.
    fn on_death(&self, _game: &mut Game, _me: Id, _at: Pos) {}
}

macro_rules! behaviours {
    ($($key:literal => $file:ident::$name:ident,)*) => {
        #[derive(Debug, Deserialize)]
        pub(crate) enum BehaviourDef {
            $(#[serde(rename = $key)] $name($file::$name),)*
        }

        impl BehaviourDef {
            #[cfg(test)]
            pub(crate) const NAMES: &[&str] = &[$($key,)*];

            #[cfg(test)]
            pub(crate) fn name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => $key,)*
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
    "ambush" => ambush::Ambush,
    "avenge" => buff_on_friend_death::BuffOnFriendDeath,
    "call_for_help" => call_for_help::CallForHelp,
    "cast" => cast::Cast,
    "channel" => channel_spell::ChannelSpell,
    "charge" => charge::Charge,
    "deflect" => deflect::Deflect,
    "douse" => put_out_lights::PutOutLights,
    "drag" => drag::Drag,
    "drain" => drain_life::DrainLife,
    "dummy" => training_dummy::TrainingDummy,
    "explode" => explode::Explode,
    "face" => block_in_front::BlockInFront,
    "fixate" => hunt_one_hero::HuntOneHero,
    "flee" => flee::Flee,
    "hatch" => turn_into::TurnInto,
    "heal_pack" => heal_friend::HealFriend,
    "hit_and_run" => hit_and_run::HitAndRun,
    "huddle" => tough_beside_own_kind::ToughBesideOwnKind,
    "keep_distance" => keep_distance::KeepDistance,
    "mounting" => weaker_to_each_attacker::WeakerToEachAttacker,
    "muster" => summon_at_tiles::SummonAtTiles,
    "pack" => gang_up_damage_bonus::GangUp,
    "pick_off" => punish_stragglers::PunishStragglers,
    "protect" => buff_one_friend::BuffOneFriend,
    "raise_dead" => raise_dead::RaiseDead,
    "rally" => buff_nearby_friends::BuffNearbyFriends,
    "reinforce" => summon_servants::SummonServants,
    "renew" => restore_tiles::RestoreTiles,
    "riposte" => riposte::Riposte,
    "roll" => bouncing_roll::BouncingRoll,
    "routine" => attack_sequence::AttackSequence,
    "scapegoat" => pass_hit_to_friend::PassHitToFriend,
    "sentry" => guard_post::GuardPost,
    "shroud" => strong_in_dark::StrongInDark,
    "solid_in_light" => solid_in_light::SolidInLight,
    "split" => split::Split,
    "stand_still" => stand_still::StandStill,
    "stare" => stare::Stare,
    "steal" => steal::Steal,
    "study" => resist_recent_attacker::ResistRecentAttacker,
    "sweep" => swing_at_all::SwingAtAll,
    "tamper" => cast_on_nearest_tile::CastOnTile,
    "thrive" => buff_on_tile::BuffOnTile,
    "trail" => leave_trail::LeaveTrail,
    "tribute" => heal_boss::HealBoss,
    "twin" => raise_twin::RaiseTwin,
    "two_sides" => block_same_side::BlockSameSide,
}

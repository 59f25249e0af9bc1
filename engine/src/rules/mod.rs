//! The rules that apply to heroes and monsters alike: time, combat, powers, the ground and sight.

pub(crate) mod bosses;
pub(crate) mod combat;
pub(crate) mod conditions;
pub(crate) mod downed;
pub(crate) mod embers;
pub(crate) mod flight_home;
pub(crate) mod grit;
pub(crate) mod ground;
pub(crate) mod health;
pub(crate) mod levelling;
pub(crate) mod log;
pub(crate) mod loot;
pub(crate) mod marks;
pub(crate) mod powers;
pub(crate) mod scaling;
pub(crate) mod sight;
pub(crate) mod spawning;
pub(crate) mod teams;
pub(crate) mod time;
pub(crate) mod traits;

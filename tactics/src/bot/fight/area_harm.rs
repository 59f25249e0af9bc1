//! The damage that reaches the neighbours of whoever is hit.

use protocol::{Habit, Occasion, Pos};

use super::combatants::{Foe, Friend, ME};
use crate::duel_forecast::mean_damage;

/// Adds the damage of sweeps, and of statuses that harm a hero's neighbours, to each friend's `harm`.
/// `place` gives each friend's cell.
pub(super) fn add(
    foes: &[Foe<'_>],
    friends: &[Friend<'_>],
    is_selfish: bool,
    place: &impl Fn(usize) -> Pos,
    harm: &mut [f32],
) {
    for foe in foes.iter().filter(|foe| foe.attacks_next_round()) {
        let sweeps = |habit: &Habit| if let Habit::Sweeps { cells } = *habit { Some(cells) } else { None };
        let Some(cells) = foe.stats.habits.iter().find_map(sweeps) else { continue };
        let steps = |idx: usize| place(idx).steps_to(foe.pos);
        let engaged = (0..harm.len()).filter(|&idx| steps(idx) == 1);
        let Some(victim) = foe.choose_victim(friends, engaged) else { continue };
        for idx in (0..harm.len()).filter(|&idx| idx != victim && steps(idx) <= cells) {
            harm[idx] += foe.stats.mean_round_on(&friends[idx].stats);
        }
    }
    for (carrier, friend) in friends.iter().enumerate() {
        for (outcome, around) in friend.stats.on(Occasion::Round).filter_map(|it| Some((it, it.around?))) {
            let near = (0..harm.len())
                .filter(|&idx| idx != carrier && place(idx).steps_to(place(carrier)) <= around.radius);
            for idx in near.filter(|&idx| idx == ME || !is_selfish) {
                harm[idx] += mean_damage(&outcome.effect);
            }
        }
    }
}

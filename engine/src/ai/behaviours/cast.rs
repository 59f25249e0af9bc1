use super::*;
use crate::ai::perception;
use crate::rules::marked_attacks;

/// Uses a power on the monster's target, at once or after marking the cells to hit. `rest` is the cooldown.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cast {
    /// The power's name in the log. If it is empty, the log shows only the power's effects.
    #[serde(default)]
    name: Arc<str>,
    #[serde(default)]
    rest: i32,
    #[serde(default)]
    marked: bool,
    /// The minimum distance to the target.
    #[serde(default)]
    from: u32,
    power: Power,
}

impl Behaviour for Cast {
    fn habit(&self) -> Option<Habit> {
        (!self.marked && self.power.range > 1).then_some(Habit::Shoots { range: self.power.range })
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        if count_down(game, me, &self.name) {
            return false;
        }
        let Some(at) = self.aim(game, me) else { return false };
        remember(game, me, &self.name, self.rest);
        if self.marked {
            marked_attacks::place(
                game,
                me,
                self.name.clone(),
                effects::cells_hit(game, me, &self.power, at),
                &self.power,
            );
        } else {
            effects::cast(game, me, self.name.clone(), &self.power, at);
        }
        true
    }
}

impl Cast {
    /// The target's cell, if it is within reach. A power with neither range nor radius has unlimited reach.
    fn aim(&self, game: &Game, me: Id) -> Option<Pos> {
        let target = perception::power_target(game, me)?;
        let reach = [self.power.range, self.power.radius, u32::MAX].into_iter().find(|&cells| cells > 0)?;
        let steps = game.world.steps_between(me, target)?;
        game.actor_pos(target).filter(|_| (self.from..=reach).contains(&steps))
    }
}

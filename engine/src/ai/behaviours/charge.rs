use protocol::{Flag, line};

use super::*;
use crate::ai::{movement, perception};
use crate::rules::{ground, marked_attacks, traits};

/// Marks a line through its target, and runs down that line in the next round.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Charge {
    name: Arc<str>,
    range: u32,
    rest: i32,
    effects: Vec<Effect>,
    /// Effects on the charging monster if its charge hits no one.
    #[serde(default)]
    on_miss: Vec<Effect>,
}

const OVERRUN: u32 = 1;

impl Behaviour for Charge {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        if count_down(game, me, &self.name) {
            return false;
        }
        let Some(cells) = self.charge_line(game, me) else { return false };
        remember(game, me, &self.name, self.rest);
        let power = Power { range: self.range, effects: self.effects.clone(), ..Power::default() };
        marked_attacks::place(game, me, self.name.clone(), cells, &power);
        true
    }

    fn on_mark_landed(&self, game: &mut Game, me: Id, mark: &Mark) {
        let mut stride = |&pos: &Pos| {
            ground::is_free(game, pos) && game.actor_pos(me).is_some() && movement::step(game, me, pos)
        };
        if mark.name == self.name && mark.cells.iter().all(&mut stride) {
            effects::apply_to(game, &Source::passive(None, self.name.clone()), me, &self.on_miss);
        }
    }
}

impl Charge {
    fn charge_line(&self, game: &Game, me: Id) -> Option<Vec<Pos>> {
        let from = game.actor_pos(me).filter(|_| !traits::has(game, me, Flag::Rooted))?;
        let at = game.actor_pos(perception::target(game, me)?)?;
        let steps = Some(from.steps_to(at)).filter(|steps| (2..=self.range).contains(steps))?;
        let mut run_up = line(from, at).take_while(|&pos| pos != at);
        let clear = run_up.all(|pos| ground::is_free(game, pos) && !game.tile(pos).harmful);
        let cells = line(from, at).take((steps + OVERRUN) as usize);
        clear.then(|| cells.take_while(|&pos| game.floor.terrain.walkable(pos)).collect())
    }
}

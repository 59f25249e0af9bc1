use std::collections::BTreeSet;

use protocol::{Flag, line};

use super::*;
use crate::ai::perception;
use crate::rules::{ground, marked_attacks, traits};

/// Cycles through `attacks` in a fixed order that players can learn. Each is aimed at all enemies.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AttackSequence {
    #[serde(default)]
    rest: i32,
    attacks: Vec<Attack>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Attack {
    name: Arc<str>,
    pattern: Pattern,
    effects: Vec<Effect>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Pattern {
    /// A line of this length from the monster through each enemy.
    Lash(u8),
    /// Every cell at this distance from the monster.
    Ring(u8),
    /// A `+` on each enemy, with arms of this length.
    Cross(u8),
    /// An `x` on each enemy, with arms of this length.
    Saltire(u8),
    /// A chequerboard of this radius around each enemy.
    Chequer(u8),
    /// Every cell whose tile is of this kind.
    Tile(Ref<Tile>),
}

const COOLDOWN: &str = "routine rest";
const NEXT: &str = "routine step";

impl Behaviour for AttackSequence {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let cooldown = recall(game, me, COOLDOWN);
        remember(game, me, COOLDOWN, (cooldown - 1).max(0));
        let able = cooldown == 0 && !traits::has(game, me, Flag::Silenced);
        let Some(from) = game.actor_pos(me).filter(|_| able) else { return false };
        let enemies = perception::enemy_cells(game, me);
        let next = recall(game, me, NEXT).unsigned_abs() as usize % self.attacks.len().max(1);
        let in_order = self.attacks.iter().enumerate().cycle().skip(next).take(self.attacks.len());
        let Some((nth, attack, cells)) = in_order
            .take_while(|_| !game.budget.is_spent())
            .map(|(nth, attack)| (nth, attack, attack.pattern.cells(game, from, &enemies)))
            .find(|(.., cells)| enemies.iter().any(|enemy| cells.binary_search(enemy).is_ok()))
        else {
            return false;
        };
        remember(game, me, NEXT, nth as i32 + 1);
        remember(game, me, COOLDOWN, self.rest);
        marked_attacks::place(game, me, attack.name.clone(), cells, &Power::on_foes(&attack.effects));
        true
    }
}

impl Pattern {
    /// The cells that the attack pattern covers, sorted for binary search.
    fn cells(&self, game: &Game, from: Pos, enemies: &[Pos]) -> Vec<Pos> {
        let terrain = &game.floor.terrain;
        let around = |centres: &[Pos], reach: u8, fits: &dyn Fn(i16, i16) -> bool| -> BTreeSet<Pos> {
            if !game.budget.try_spend((2 * usize::from(reach) + 1).pow(2) * centres.len().max(1)) {
                return BTreeSet::new();
            }
            let span = || -i16::from(reach)..=i16::from(reach);
            let offsets =
                span().flat_map(|dy| span().map(move |dx| (dx, dy))).filter(|&(dx, dy)| fits(dx, dy));
            offsets.flat_map(|(dx, dy)| centres.iter().map(move |centre| centre.offset(dx, dy))).collect()
        };
        let cells = match *self {
            Self::Lash(length) => {
                let lash = |&enemy: &Pos| {
                    line(from, enemy).take(length.into()).take_while(|&pos| terrain.tile(pos).transparent)
                };
                game.budget.spend_per_item(enemies.iter().flat_map(lash)).collect()
            }
            Self::Ring(steps) => around(&[from], steps, &|dx, dy| dx.abs().max(dy.abs()) == i16::from(steps)),
            Self::Cross(arm) => around(enemies, arm, &|dx, dy| dx == 0 || dy == 0),
            Self::Saltire(arm) => around(enemies, arm, &|dx, dy| dx.abs() == dy.abs()),
            Self::Chequer(reach) => around(enemies, reach, &|dx, dy| (dx + dy) % 2 == 0),
            Self::Tile(ref kind) => game.budget.spend_per_item(ground::cells_of(game, kind)).collect(),
        };
        cells.into_iter().filter(|&pos| pos != from && terrain.walkable(pos)).collect()
    }
}

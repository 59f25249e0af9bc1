//! Marked attacks: a monster shows the cells that it will hit, and the attack lands in its next round.

use std::collections::BTreeSet;
use std::sync::Arc;

use protocol::{Alarm, CellSet, Event, Flag, Id, Pos};

use super::effects::{self, Power, Source};
use super::{ground, log, sight, traits};
use crate::ai::behaviour_hooks;
use crate::size_limits;
use crate::world::{Fight, Game, Mark, Turn};

pub(crate) fn place(game: &mut Game, by: Id, name: Arc<str>, cells: Vec<Pos>, power: &Power) {
    insert(game, by, Mark { name, cells, power: power.clone(), spared: BTreeSet::new(), path: Vec::new() });
}

/// Marks the cells of `path` for an attack. When it lands, the monster moves to the last free one of them.
pub(crate) fn place_path(game: &mut Game, by: Id, name: Arc<str>, path: Vec<Pos>, power: &Power) {
    let cells = path.iter().copied().collect::<BTreeSet<Pos>>().into_iter().collect();
    insert(game, by, Mark { name, cells, power: power.clone(), spared: BTreeSet::new(), path });
}

fn insert(game: &mut Game, by: Id, mark: Mark) {
    let all: usize = game.world.marks.iter().map(|(_, other)| size(other)).sum::<usize>() + size(&mark);
    game.budget.spend(game.world.marks.len() + size(&mark));
    game.budget.spend_on_scan(all);
    if all > size_limits::MAX_MARK_CELLS {
        return;
    }
    log::event_if_seen(game, &[by], Event::Marked { by, name: mark.name.clone() });
    game.world.marks.set(by, mark);
    for hero in game.world.heroes.ids() {
        spare_and_alarm(game, hero, |monster| monster == by);
    }
}

/// The mark's approximate size in a message or a save, where one cell counts as 1.
fn size(mark: &Mark) -> usize {
    const OVERHEAD: usize = 6;
    OVERHEAD + mark.name.len() + mark.cells.len() + mark.path.len() + mark.power.size()
}

/// Ensures that each hero can dodge a boss's attack in one step. If a hero has no safe cell to step to, one
/// cell is removed from the attack's area: one beside the hero if possible, or else the hero's own.
pub(crate) fn ensure_escapes(game: &mut Game, fight: &Fight) {
    let mut reserved = Vec::new();
    for &hero in fight {
        let by_boss = |pos: &Pos| {
            game.world.marks.iter().any(|(by, m)| game.world.bosses.has(by) && m.cells.contains(pos))
        };
        let Some(at) = game.actor_pos(hero).filter(by_boss) else { continue };
        let held = [Flag::Rooted, Flag::Stunned].into_iter().any(|flag| traits::has(game, hero, flag));
        let is_escape = |pos: &Pos| {
            let clouded = ground::clouds::is_harmful(game, *pos);
            !held && ground::is_free(game, *pos) && !game.tile(*pos).harmful && !clouded
        };
        let steps = at.neighbours().filter(is_escape).filter(|pos| !reserved.contains(pos));
        let gap = steps.min_by_key(|&pos| covers(game, pos)).unwrap_or(at);
        reserved.push(gap);
        for boss in game.world.bosses.ids() {
            game.world.marks.edit(boss, |mark| mark.cells.retain(|&pos| pos != gap));
        }
    }
}

/// If someone else moves a hero onto a marked cell, the attack skips the hero until they have had an action.
pub(crate) fn on_hero_moved(game: &mut Game, hero: Id) {
    if game.turn != Turn::Action(hero) {
        spare_and_alarm(game, hero, |_| true);
    }
}

fn spare_and_alarm(game: &mut Game, hero: Id, of: impl Fn(Id) -> bool) {
    let Some(pos) = game.actor_pos(hero) else { return };
    spend_on_search(game);
    let covering = game.world.marks.iter_mut().filter(|(by, mark)| of(*by) && mark.cells.contains(&pos));
    if covering.map(|(_, mark)| mark.spared.insert(hero)).count() > 0 {
        sight::alarm(game, hero, Alarm::Mark);
    }
}

pub(crate) fn on_hero_acted(game: &mut Game, hero: Id) {
    game.world.marks.iter_mut().for_each(|(_, mark)| _ = mark.spared.remove(&hero));
}

pub(crate) fn covers(game: &Game, pos: Pos) -> bool {
    spend_on_search(game);
    game.world.marks.iter().any(|(_, mark)| mark.cells.contains(&pos))
}

pub(crate) fn all_cells(game: &Game) -> CellSet {
    let mut cells = CellSet::new(game.floor.terrain.size());
    let marked = game.world.marks.iter().flat_map(|(_, mark)| &mark.cells);
    game.budget.spend_per_item(marked).for_each(|&pos| cells.insert(pos));
    cells
}

fn spend_on_search(game: &Game) {
    game.budget.spend_on_scan(game.world.marks.iter().map(|(_, mark)| 1 + mark.cells.len()).sum());
}

/// Carries out the attack that the monster `by` has marked. Returns false if it has marked none.
pub(crate) fn land(game: &mut Game, by: Id) -> bool {
    let Some(mut mark) = game.world.marks.remove(by) else { return false };
    let stop = |pos: &Pos| ground::is_free(game, *pos) || game.actor_pos(by) == Some(*pos);
    if let Some(end) = mark.path.iter().copied().rfind(stop) {
        mark.spared.insert(by);
        ground::enter(game, by, end);
    }
    let mut source = Source::deliberate(game, by, mark.name.clone());
    source.marked = true;
    effects::cast_on_cells(game, &source, &mark.power, &mark.cells, &mark.spared);
    behaviour_hooks::on_mark_landed(game, by, &mark);
    true
}

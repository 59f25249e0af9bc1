//! Choosing a floor's drawn rooms, and turning each to fit a plot.

use protocol::{Kind, Pos};

use super::blueprint::{INTERIOR, sides};
use super::plots::Plot;
use super::rect::transposed;
use super::spawn_roller::Dice;
use super::{Rect, ascii_map};
use crate::content::{Content, Ref, Stage, Vault};
use crate::rng::Rng;
use crate::work_budget::Budget;
use crate::world::{Sketch, Spawn, Terrain};

/// The chance, in percent, that one of a floor's vaults is a puzzle.
const PUZZLE: u32 = 50;

/// A vault in its place on a floor.
pub(crate) struct Site {
    pub id: Kind,
    pub bounds: Rect,
    pub(super) plot: Plot,
    pub(super) spawns: Vec<Spawn>,
    entrances: Vec<Pos>,
    drawn: Terrain,
    turn: Turn,
}

#[derive(Clone, Copy)]
struct Turn {
    transpose: bool,
    mirror: bool,
    upend: bool,
}

impl Site {
    fn new(id: &Kind, Sketch { terrain, starts, spawns }: Sketch, plot: Plot, rng: &mut Rng) -> Self {
        let drawn = Rect::sized(Pos::default(), terrain.size().width(), terrain.size().height());
        let transpose = drawn.width() <= Vault::MAX_HEIGHT && rng.percent(50);
        let turn = Turn { transpose, mirror: rng.percent(50), upend: rng.percent(50) };
        let shape = if transpose { drawn.transposed() } else { drawn };
        let (width, height) = (shape.width(), shape.height());
        // There is always room to walk round it.
        let (centre, room) = (plot.bounds().centre(), INTERIOR.grown(-1));
        let near = Pos::new(
            (centre.x - width / 2).clamp(room.near.x, room.far.x + 1 - width),
            (centre.y - height / 2).clamp(room.near.y, room.far.y + 1 - height),
        );
        let bounds = Rect::sized(near, width, height);
        let mut site = Self {
            id: id.clone(),
            bounds,
            plot,
            spawns: Vec::new(),
            entrances: Vec::new(),
            drawn: terrain,
            turn,
        };
        site.spawns = spawns.into_iter().map(|spawn| Spawn { pos: site.place(spawn.pos), ..spawn }).collect();
        site.entrances = starts.into_iter().map(|pos| site.place(pos)).collect();
        site
    }

    /// Where a cell of the drawing is on the floor.
    pub(crate) fn place(&self, drawn: Pos) -> Pos {
        let Pos { x, y } = if self.turn.transpose { transposed(drawn) } else { drawn };
        let Rect { near, far } = self.bounds;
        Pos::new(
            if self.turn.mirror { far.x - x } else { near.x + x },
            if self.turn.upend { far.y - y } else { near.y + y },
        )
    }

    /// The cells just outside its digits.
    pub(super) fn doorsteps(&self) -> impl Iterator<Item = Pos> {
        self.entrances.iter().flat_map(|&pos| sides(pos)).filter(|&pos| !self.bounds.contains(pos))
    }

    pub(super) fn locks(&self) -> usize {
        self.drawn.size().cells().filter(|&pos| self.drawn.tile(pos).unlocks.is_some()).count()
    }

    pub(super) fn stamp(&self, terrain: &mut Terrain, content: &Content) {
        for pos in self.drawn.size().cells() {
            terrain.set(self.place(pos), self.drawn.kind(pos).as_str(), content);
        }
    }
}

/// A stage's vaults. Those of the stages above are dealt first, so that a run has one twice only if a
/// floor would else have none.
pub(super) fn deal<'a>(content: &'a Content, seed: &str, last: &Stage) -> Vec<&'a Kind> {
    let whole_deck = || -> Vec<_> { content.vaults.iter().map(|(id, vault)| (id, &**vault)).collect() };
    let (mut deck, mut hand) = (whole_deck(), Vec::new());
    let rng = &mut Rng::new(&format!("{seed} vaults"), 0);
    let budget = Budget::default();
    let can_draw = || budget.afford(1 + content.vaults.len() / 4);
    for (_, stage) in content.stages_in_order().into_iter().filter(|(_, stage)| stage.order <= last.order) {
        hand = stage.landmarks.iter().map(Ref::id).collect();
        let wanted = rng.roll(stage.vaults) as usize;
        let has_puzzle = hand.iter().any(|&id| content.vaults.get(id).is_some_and(|vault| vault.puzzle));
        if hand.len() < wanted && !has_puzzle && rng.percent(PUZZLE) && can_draw() {
            hand.extend(draw(&mut deck, stage.depth, |vault| vault.puzzle, rng));
        }
        for _ in (hand.len()..wanted).take_while(|_| can_draw()) {
            hand.extend(draw(&mut deck, stage.depth, |vault| !vault.puzzle, rng));
        }
        if hand.is_empty() && wanted > 0 && can_draw() {
            hand.extend(draw(&mut whole_deck(), stage.depth, |vault| !vault.puzzle, rng));
        }
    }
    hand
}

fn draw<'a>(
    deck: &mut Vec<(&'a Kind, &Vault)>,
    depth: u32,
    wanted: fn(&Vault) -> bool,
    rng: &mut Rng,
) -> Option<&'a Kind> {
    let pile = deck.iter().enumerate().filter(|(_, (_, vault))| wanted(vault));
    let card = rng.weighted(pile.map(|(nth, (_, vault))| (nth, vault.found.weight_at(depth))))?;
    Some(deck.remove(card).0)
}

/// Gives each a plot, for as long as there is one to spare.
pub(super) fn site(ids: &[&Kind], dice: &mut Dice) -> Vec<Site> {
    let mut plots: Vec<Plot> = Plot::all().collect();
    dice.rng.shuffle(&mut plots);
    // The middle plots are last, since a vault there leaves no room for another.
    plots.sort_by_key(|plot| ids.len() > 1 && plot.is_in_the_middle());
    let mut taken = Vec::new();
    let sites = ids.iter().filter_map(|&id| {
        let vault = dice.content.vaults.get(id)?;
        let plot = plots.iter().copied().find(|plot| plot.can_be_spared(&taken))?;
        taken.push(plot);
        let sketch = ascii_map::read(vault.map.get_ref(), &vault.legend, dice).ok()?;
        Some(Site::new(id, sketch, plot, &mut dice.rng))
    });
    sites.collect()
}

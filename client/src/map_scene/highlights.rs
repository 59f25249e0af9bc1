use protocol::{Aim, Pos, Shape, View, line};

use super::animations::Ping;
use super::{SceneInput, is_occupied};

pub(crate) struct Highlights {
    pub cursor: Option<MapCursor>,
    /// The cells that the shot being aimed would cross on the way to its target.
    pub bolt_path: Vec<Pos>,
    pub aimed: Vec<Pos>,
    pub pings: Vec<Ping>,
    pub marked: Vec<Pos>,
    /// The cells beside a foe from which its shield blocks weapon attacks.
    pub shielded: Vec<Pos>,
    pub warning: Option<Pos>,
    /// The cells of the planned walk to mark with a dot. Cells where a dot would hide something are left out.
    pub route: Vec<Pos>,
    pub hover: Option<Pos>,
}

#[derive(Clone, Copy)]
pub(crate) struct MapCursor {
    pub at: Pos,
    pub mode: CursorMode,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CursorMode {
    Look,
    Aim(Aim),
    InvalidTarget,
}

impl Highlights {
    pub(super) fn new(input: &SceneInput<'_>) -> Self {
        let &SceneInput { view, me, cursor, hover, warning, .. } = input;
        let (mut bolt_path, mut aimed) = Default::default();
        if let Some(MapCursor { at, mode: CursorMode::Aim(aim) }) = cursor {
            aimed = view.aimed_cells(&aim, me.pos(), at);
            if aim.shape == Shape::Bolt {
                let path = line(me.pos(), at).take(me.pos().steps_to(at) as usize);
                bolt_path = path.take_while(|pos| !aimed.contains(pos)).collect();
            }
        }
        let pings = input.animations.pings(input.now).collect();
        let marked = view.hazards.marks.iter().flat_map(|mark| &mark.cells).copied().collect();
        let shielded = view.monsters().flat_map(|foe| tactics::shielded_cells(view, foe)).collect();
        Self { cursor, bolt_path, aimed, pings, marked, shielded, warning, route: route(input), hover }
    }
}

/// The route being walked, or else the route to the cell that the player points at.
fn route(&SceneInput { view, me, cursor, hover, route, .. }: &SceneInput<'_>) -> Vec<Pos> {
    let pointed_at =
        cursor.filter(|cursor| cursor.mode == CursorMode::Look).map(|cursor| cursor.at).or(hover);
    let preview = || pointed_at.map(|goal| tactics::travel_path(view, me, goal)).unwrap_or_default();
    let mut cells = route.map_or_else(preview, <[Pos]>::to_vec);
    cells.retain(|&pos| can_dot(view, pos));
    cells
}

/// Whether a path's dot on this cell would hide nothing but plain ground.
pub(super) fn can_dot(view: &View, pos: Pos) -> bool {
    let is_ground = view.tile(pos).is_some_and(|tile| tile.transparent && !tile.stairs);
    is_ground && !view.is_harmful(pos) && !is_occupied(view, pos)
}

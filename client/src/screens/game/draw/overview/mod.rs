//! All that is known of the floor at once, at full size if it fits and else in half blocks.

mod chart;
mod landmarks;

use chart::{Chart, Scale};
use landmarks::{Landmark, Sort};
use protocol::{Pos, View};
use ratatui::Frame;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Color, Modifier};
use ratatui::widgets::{Clear, Widget};

use super::light::Lighting;
use super::{Scene, map};
use crate::screens::game::mouse::Spot;
use crate::ui::{NIGHT, TEXT};

/// What half a character stands for. Of several cells, the last in this order shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Patch {
    Unknown,
    Wall,
    Remembered,
    InSight,
    Harmful,
}

pub(super) fn draw(scene: Scene<'_>, frame: &mut Frame<'_>, area: Rect) {
    let [room, key_row] = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(area);
    let buffer = frame.buffer_mut();
    scene.play.spots.clear();
    Clear.render(area, buffer);
    buffer.set_style(area, (TEXT, NIGHT));
    let Some(chart) = Chart::new(scene.view, room) else { return };
    let lighting = Lighting::new(scene);
    for place in chart.area.positions() {
        let halves = chart.halves(place);
        if let Some(cell) = destination(scene.view, &halves) {
            scene.play.spots.add_cell(place, Spot::Cell(cell));
        }
        match (chart.scale, halves[0].first()) {
            (Scale::Full, Some(&pos)) => map::draw_ground(scene, &lighting, &mut buffer[place], pos),
            _ => draw_patches(scene, &mut buffer[place], halves.map(|cells| patch(scene.view, &cells))),
        }
    }
    let landmarks = landmarks::all(scene);
    landmarks.iter().rev().for_each(|landmark| draw_landmark(scene, buffer, &chart, landmark));
    landmarks::key(&landmarks, key_row.width).centered().render(key_row, buffer);
}

/// Of the known cells behind one character, the one most worth going to.
fn destination(view: &View, halves: &[Vec<Pos>; 2]) -> Option<Pos> {
    let worth = |pos: Pos| {
        let tile = view.tile(pos)?;
        let occupied = view.entities.iter().any(|entity| entity.pos() == Some(pos));
        Some((tile.stairs, occupied, tile.walkable, !tile.harmful))
    };
    halves.iter().flatten().copied().filter(|&pos| worth(pos).is_some()).max_by_key(|&pos| worth(pos))
}

fn patch(view: &View, cells: &[Pos]) -> Patch {
    let of_cell = |&pos: &Pos| match view.tile(pos) {
        None => Patch::Unknown,
        Some(tile) if !tile.walkable => Patch::Wall,
        _ if view.is_harmful(pos) => Patch::Harmful,
        _ if view.shown.contains(pos) => Patch::InSight,
        _ => Patch::Remembered,
    };
    cells.iter().map(of_cell).max().unwrap_or(Patch::Unknown)
}

/// Open ground is always the ink, so that its shape is left where a terminal has no backgrounds.
fn draw_patches(scene: Scene<'_>, cell: &mut Cell, [upper, lower]: [Patch; 2]) {
    let (ink, paper) = (upper.max(lower), upper.min(lower));
    let (both, top, bottom, wall) =
        if scene.theme.ascii { (':', '\'', '.', '#') } else { ('█', '▀', '▄', '░') };
    let plain = scene.theme.ascii || !scene.theme.has_color();
    let sign = match ink {
        Patch::Unknown => return,
        Patch::Wall if plain => wall,
        Patch::Harmful if plain => '^',
        _ if ink == paper || paper > Patch::Wall => both,
        _ if ink == upper => top,
        _ => bottom,
    };
    cell.set_char(sign);
    match (plain, sign == both) {
        (true, _) => cell.set_fg(ink.color_of_sign()),
        (false, true) => cell.set_fg(ink.color()),
        (false, false) => cell.set_fg(ink.color()).set_bg(paper.color()),
    };
}

impl Patch {
    fn color(self) -> Color {
        match self {
            Self::Unknown => NIGHT,
            Self::Wall => Color::Rgb(36, 36, 50),
            Self::Remembered => Color::Rgb(84, 88, 120),
            Self::InSight => Color::Rgb(190, 138, 76),
            Self::Harmful => Color::Rgb(150, 48, 56),
        }
    }

    /// A thin sign needs more light than a block.
    fn color_of_sign(self) -> Color {
        match self {
            Self::Wall => Color::Rgb(72, 74, 96),
            Self::Remembered => Color::Rgb(140, 146, 180),
            other => other.color(),
        }
    }
}

fn draw_landmark(scene: Scene<'_>, buffer: &mut Buffer, chart: &Chart, landmark: &Landmark<'_>) {
    let Some(place) = chart.place_of(landmark.pos) else { return };
    // Among blocks with no colour, a sign in reverse would be lost.
    let reversible = scene.theme.has_color() || scene.theme.ascii || chart.scale == Scale::Full;
    let loud = reversible && matches!(landmark.sort, Sort::You | Sort::Stairs | Sort::Ping);
    let ground =
        if chart.scale == Scale::Full && buffer[place].fg != NIGHT { buffer[place].bg } else { NIGHT };
    let (fore, back) = if loud { (NIGHT, landmark.color) } else { (landmark.color, ground) };
    let braces = [(place.x.checked_sub(1), '{'), (place.x.checked_add(1), '}')];
    let braces = braces.into_iter().filter(|_| landmark.sort == Sort::Ping);
    for (x, sign) in braces.chain([(Some(place.x), landmark.sign)]) {
        if let Some(place) = x.map(|x| Position { x, ..place }).filter(|&place| chart.area.contains(place)) {
            buffer[place].set_char(sign).set_fg(fore).set_bg(back).modifier = Modifier::BOLD;
        }
    }
}

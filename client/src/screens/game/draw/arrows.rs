//! Signs on the map's edge that point to friends who are off the screen.

use protocol::{Hero, HeroState, Pos};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Span;
use ratatui::widgets::{Clear, Widget};

use super::brush::Brush;
use super::{Scene, map};
use crate::ui::{self, HARM, NIGHT};

const NAME_COLUMNS: usize = 8;

/// Along the edge of `area`, which is the map less whatever lies over it.
pub(super) fn draw(brush: &mut Brush<'_>, area: Rect) {
    let (scene, camera) = (brush.scene, brush.camera);
    let unseen = |hero: &&Hero| camera.place_of(hero.pos()).is_none_or(|place| !area.contains(place));
    let friends = scene.view.heroes().filter(|hero| hero.id != scene.me.id && hero.state != HeroState::Away);
    let mut taken: Vec<Rect> = Vec::new();
    for friend in friends.filter(unseen) {
        let label = label(scene, friend);
        let ideal = camera.edge_towards(scene.me.pos(), friend.pos());
        // It slides along the edge rather than hide anything, another label included.
        let free = |spot: &Rect| {
            let spaced = Rect { x: spot.x.saturating_sub(1), width: spot.width + 2, ..*spot };
            taken.iter().all(|other| !other.intersects(spaced))
                && spot.positions().all(|place| brush.is_bare(camera.cell_at(place)))
        };
        let Some(spot) = spots(area, label.width() as u16, ideal).into_iter().find(free) else { continue };
        Clear.render(spot, brush.buffer);
        label.render(spot, brush.buffer);
        taken.push(spot);
    }
}

/// The way from one cell to another, to the nearest of eight.
pub(super) fn arrow(from: Pos, to: Pos) -> char {
    let (across, down) = (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y));
    let leaning = |along: i32, other: i32| if along.abs() * 5 < other.abs() * 2 { 0 } else { along.signum() };
    match (leaning(across, down), leaning(down, across)) {
        (-1, -1) => '↖',
        (0, -1) => '↑',
        (1, -1) => '↗',
        (-1, 0) => '←',
        (-1, 1) => '↙',
        (0, 1) => '↓',
        (1, 1) => '↘',
        _ => '→',
    }
}

fn label(scene: Scene<'_>, friend: &Hero) -> Span<'static> {
    let color = ui::hero_color(friend.seat);
    let (news, style) = match friend.state {
        HeroState::Down => (" DOWN", Style::new().fg(NIGHT).bg(HARM)),
        _ if friend.danger => ("!", Style::new().fg(NIGHT).bg(color)),
        _ => ("", Style::new().fg(color).bg(NIGHT)),
    };
    let number = Some(map::hero_glyph(friend, scene)).filter(char::is_ascii_digit);
    let number = number.map(|number| format!("{number} ")).unwrap_or_default();
    let words = format!("{number}{}{news}", ui::clip(&friend.name, NAME_COLUMNS));
    let arrow = arrow(scene.me.pos(), friend.pos());
    let text = if friend.x > scene.me.x { format!(" {words} {arrow}") } else { format!("{arrow} {words} ") };
    Span::styled(text, style).bold()
}

/// Every place for a label that touches the edge, the nearest to `ideal` first.
fn spots(area: Rect, width: u16, ideal: Position) -> Vec<Rect> {
    let on_edge = |spot: &Rect| {
        spot.x == area.x || spot.y == area.y || spot.right() == area.right() || spot.bottom() == area.bottom()
    };
    let spots = area.positions().map(|place| Rect::new(place.x, place.y, width, 1));
    let mut spots: Vec<Rect> = spots.filter(|spot| spot.right() <= area.right()).filter(on_edge).collect();
    // In half columns, of which a row is four.
    spots.sort_by_key(|spot| (2 * spot.x + width).abs_diff(2 * ideal.x + 1) + 4 * spot.y.abs_diff(ideal.y));
    spots
}

//! Chooses which part of the floor the map shows.

use protocol::Pos;

use crate::map_scene::MapScene;

/// How far the hero stays from the map's edge, unless their sight or their fight needs the room.
const HERO_MARGIN: i32 = 5;
const CURSOR_MARGIN: i32 = 2;

/// The first and the last of some rows or columns.
#[derive(Clone, Copy)]
struct Span(i32, i32);

impl Span {
    fn around(middle: i32, margin: i32) -> Self {
        Self(middle - margin, middle + margin)
    }

    fn len(self) -> i32 {
        self.1 - self.0 + 1
    }
}

/// What the camera must show, along one axis.
struct Subject {
    hero: i32,
    known: Span,
    sight: Span,
    fight: Span,
    cursor: Option<i32>,
}

/// The cell in the top left corner of a map of `columns` by `rows` cells. A panel that comes and goes may have
/// taken some of the map's `usual_rows`, and then the camera moves only if it must.
pub(super) fn top_left(scene: &MapScene<'_>, columns: u16, rows: u16, usual_rows: u16) -> Pos {
    let cells: [Vec<Pos>; 3] = [
        scene.view.tiles.row_ends().collect(),
        scene.own_sight.iter().collect(),
        scene.fight_cells().collect(),
    ];
    let [across, down] = [|pos: Pos| pos.x, |pos: Pos| pos.y].map(|axis| {
        let hero = i32::from(axis(scene.me.pos()));
        let extend = |Span(first, last), at: i32| Span(first.min(at), last.max(at));
        let [known, sight, fight] = cells
            .each_ref()
            .map(|cells| cells.iter().map(|&pos| axis(pos).into()).fold(Span(hero, hero), extend));
        Subject {
            hero,
            known,
            sight,
            fight,
            cursor: scene.highlights.cursor.map(|cursor| axis(cursor.at).into()),
        }
    });
    let (x, y) = (across.first_visible(columns.into()), down.first_visible(usual_rows.into()));
    Pos::new(x as i16, down.kept_in_view(y, rows.into()) as i16)
}

impl Subject {
    /// Centres what is known if it all fits. Otherwise centres the hero, but shows nothing beyond the known.
    fn first_visible(&self, visible: i32) -> i32 {
        let Span(first, last) = self.known;
        let ideal = match self.known.len() - visible {
            spare @ ..=0 => first + spare / 2,
            _ => (self.hero - visible / 2).clamp(first, last + 1 - visible),
        };
        self.kept_in_view(ideal, visible)
    }

    /// Moves `first` just far enough to show each thing that fits. The later in the list, the more it matters.
    fn kept_in_view(&self, first: i32, visible: i32) -> i32 {
        let hero = |margin| Span::around(self.hero, margin);
        let cursor = self.cursor.map(|cursor| Span::around(cursor, CURSOR_MARGIN));
        let wanted =
            [hero(HERO_MARGIN.min(visible / 3)), self.sight, self.fight, hero(1)].into_iter().chain(cursor);
        wanted
            .filter(|span| span.len() <= visible)
            .fold(first, |first, span| first.clamp(span.1 + 1 - visible, span.0))
    }
}

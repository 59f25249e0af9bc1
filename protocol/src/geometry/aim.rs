//! Which cells a shot, a spell or a blast reaches.

use serde::{Deserialize, Serialize};

use super::{CellSet, Pos, Size, cast_sight};
use crate::serde_field_attrs::{has_unknown, or_unknown};

/// How an attack or a power is aimed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Aim {
    /// How many steps away the target cell may be. With 0, the target is the caster's own cell.
    pub range: u32,
    /// How the power travels to the target cell.
    #[serde(deserialize_with = "or_unknown")]
    pub shape: Shape,
    /// The radius of the area hit around the landing cell. Only the shapes `spot` and `bolt` use it.
    pub radius: u32,
    /// Which creatures the power affects.
    #[serde(deserialize_with = "or_unknown")]
    pub affects: Affects,
}

/// How a power travels to its target cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// Lands on the target cell, passing over any creatures.
    #[default]
    Spot,
    /// Stops at the first foe on the way, and passes through friends.
    Bolt,
    /// Covers every cell of a line, out to the power's range.
    Beam,
    /// Covers a quarter circle, out to the power's range.
    Cone,
    /// A shape from a later protocol version. Clients preview it as if it hit only around the target cell.
    #[serde(skip_deserializing)]
    Unknown,
}

/// Which creatures a power affects, relative to the creature that uses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Affects {
    /// Only the caster's enemies.
    #[default]
    Foes,
    /// The caster and the caster's allies.
    Friends,
    /// Every creature, friend or foe.
    All,
    /// A set of targets from a later protocol version.
    #[serde(skip_deserializing)]
    Unknown,
}

has_unknown!(Affects, Shape);

impl Aim {
    /// An aim that affects only foes.
    pub fn new(range: u32, shape: Shape, radius: u32) -> Self {
        Self { range, shape, radius, affects: Affects::Foes }
    }

    /// The cells that a power hits when cast from the cell `from` at the visible cell `at`. `open` says
    /// whether a cell is transparent, and `foe` whether it holds an enemy, which stops a bolt.
    pub fn cells(
        &self,
        size: Size,
        (from, at): (Pos, Pos),
        open: impl Fn(Pos) -> bool,
        foe: impl Fn(Pos) -> bool,
    ) -> Vec<Pos> {
        let disc = |centre: Pos, radius: u32| {
            let mut cells = CellSet::new(size);
            cast_sight(centre, radius.min(64) as i32, &open, &mut cells);
            cells.iter().collect::<Vec<_>>()
        };
        let near = from.steps_to(at) as usize;
        match self.shape {
            Shape::Spot | Shape::Unknown => disc(at, self.radius),
            Shape::Bolt => disc(line(from, at).take(near).find(|&pos| foe(pos)).unwrap_or(at), self.radius),
            // Walls stop a beam only beyond its target, so that a corner cannot shield a visible target.
            Shape::Beam => {
                let cells = line(from, at).take(self.range.min(64) as usize).enumerate();
                cells.take_while(|&(nth, pos)| nth < near || open(pos)).map(|(_, pos)| pos).collect()
            }
            Shape::Cone => {
                disc(from, self.range).into_iter().filter(|&pos| within_45_degrees(from, at, pos)).collect()
            }
        }
    }
}

/// The cells of a ray that starts next to `from` and passes through `through`. Empty if the two are equal.
pub fn line(from: Pos, through: Pos) -> impl Iterator<Item = Pos> {
    let steps = i64::from(from.steps_to(through));
    let along = move |start: i16, end: i16, nth: i64| {
        let span = i64::from(end) - i64::from(start);
        ((2 * span.abs() * nth + steps) / (2 * steps) * span.signum()) as i16
    };
    let length = if steps == 0 { 0 } else { i64::from(i16::MAX) };
    (1..=length).map(move |nth| from.offset(along(from.x, through.x, nth), along(from.y, through.y, nth)))
}

fn within_45_degrees(origin: Pos, heading: Pos, pos: Pos) -> bool {
    let vector = |to: Pos| (i64::from(to.x) - i64::from(origin.x), i64::from(to.y) - i64::from(origin.y));
    let ((ax, ay), (bx, by)) = (vector(heading), vector(pos));
    let ahead = ax * bx + ay * by;
    ahead > 0 && ahead >= (ax * by - ay * bx).abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws the cells that `aim` hits as `*`. The caster is at (0, 1) and the target at (3, 1). There is a
    /// foe at (2, 1), and a wall along x = 5.
    fn draw_hits(aim: Aim) -> String {
        let size = Size::new(7, 3).unwrap();
        let cells =
            aim.cells(size, (Pos::new(0, 1), Pos::new(3, 1)), |pos| pos.x != 5, |pos| pos == Pos::new(2, 1));
        let row =
            |y| (0..7).map(|x| if cells.contains(&Pos::new(x, y)) { '*' } else { '.' }).collect::<String>();
        [row(0), row(1), row(2)].join(" ")
    }

    #[test]
    fn each_shape_covers_its_own_cells() {
        assert_eq!(draw_hits(Aim::new(6, Shape::Spot, 0)), "....... ...*... .......");
        assert_eq!(draw_hits(Aim::new(6, Shape::Bolt, 1)), ".***... .***... .***...");
        assert_eq!(draw_hits(Aim::new(6, Shape::Beam, 0)), "....... .****.. .......");
        assert_eq!(draw_hits(Aim::new(3, Shape::Cone, 0)), ".***... .***... .***...");
    }
}

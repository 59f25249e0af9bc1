use protocol::{Id, Pos};
use ratatui::layout::Position;
use serde::{Deserialize, Serialize};

use super::Key;

/// Something on the screen that the player can point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClickTarget {
    /// What lies round a popup.
    Outside,
    Inside,
    /// A button that presses a key.
    Key(Key),
    /// A button for the command that is bound to this key. It never types the key into the chat.
    Command(Key),
    Row(usize),
    /// A row, and one of the options in it.
    Choice(usize, usize),
    Tab(usize),
    Cell(Pos),
    /// The row for an entity, in a list beside the map.
    Entity(Id),
    Log,
    Tip,
    /// A moment in a replay.
    Step(usize),
}

/// Where the player points. A terminal reports a position, and a page reports the target itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    Screen(Position),
    Target(ClickTarget),
}

impl From<(u16, u16)> for Point {
    fn from(position: (u16, u16)) -> Self {
        Self::Screen(position.into())
    }
}

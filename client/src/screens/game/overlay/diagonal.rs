//! A diagonal step from two arrows, for a keyboard with no keypad.

use protocol::{Dir, Pos};

use super::{Close, Intent, Response, Stay};
use crate::settings::keymap::Command;

pub(super) fn handle_command(first: &mut Option<Dir>, command: Option<Command>) -> Response {
    match command {
        None | Some(Command::Menu | Command::Diagonal) => Close(Intent::Nothing),
        Some(Command::Move(second)) if !is_diagonal(second) => {
            let sum = first
                .replace(second)
                .and_then(|first| Pos::default().dir_to(Pos::default().step(first).step(second)));
            match sum.filter(|&dir| is_diagonal(dir)) {
                Some(dir) => Close(Intent::Command(Command::Move(dir))),
                None => Stay(Intent::Nothing),
            }
        }
        Some(other) => Close(Intent::Command(other)),
    }
}

pub(crate) fn is_diagonal(dir: Dir) -> bool {
    let (dx, dy) = dir.delta();
    dx != 0 && dy != 0
}

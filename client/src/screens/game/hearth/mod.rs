//! The screen on which a party gathers: who is here, what they will play, and the invitation.

mod draw;
mod rows;
mod to_web;

use protocol::Dir;
use rows::{Control, Row};

use super::{Context, Intent, Sharing};
use crate::input::{ClickTarget, Gesture, Key, UserInput};
use crate::settings::keymap::Command::{self, *};
use crate::ui::HitMap;

#[derive(Default)]
pub(crate) struct HearthScreen {
    /// Whether the player has put the screen away, to walk about the room.
    pub is_hidden: bool,
    /// The label of the row that has the cursor, since rows can come and go. At first it is on the first row.
    focus: &'static str,
    pub is_after_lesson: bool,
}

impl HearthScreen {
    /// After a lesson, everything has been chosen, so the cursor starts on getting ready.
    pub(super) fn new(is_after_lesson: bool) -> Self {
        Self { is_hidden: false, focus: if is_after_lesson { rows::READY } else { "" }, is_after_lesson }
    }

    pub(super) fn is_shown(&self, cx: Context<'_>) -> bool {
        cx.is_at_hearth() && !self.is_hidden && !cx.game.is_spectator && cx.game.failure().is_none()
    }

    /// `None` if the input is for the rest of the game screen.
    pub(super) fn handle_input(
        &mut self,
        cx: Context<'_>,
        sharing: &Sharing,
        input: &UserInput,
        hit_map: &HitMap,
    ) -> Option<Intent> {
        let rows = rows::all(cx, sharing);
        match *input {
            UserInput::Key(key) => self.handle_key(cx, &rows, key),
            UserInput::Mouse(gesture @ (Gesture::Click | Gesture::Hover), point) => {
                let (index, option) = match hit_map.at(point)? {
                    ClickTarget::Row(index) => (index, None),
                    ClickTarget::Choice(index, option) => (index, Some(option)),
                    _ => return None,
                };
                let row = rows.get(index)?;
                self.focus = row.label;
                Some(match (&row.control, option) {
                    _ if gesture == Gesture::Hover => Intent::Nothing,
                    (Control::Button(_, intent), _) => intent.clone(),
                    (_, option) => option.map_or(Intent::Nothing, |option| row.choose(option)),
                })
            }
            _ => None,
        }
    }

    fn handle_key(&mut self, cx: Context<'_>, rows: &[Row], key: Key) -> Option<Intent> {
        let command = cx.settings.keys.command(key);
        if key == Key::Ctrl('c') || cx.game.consent_request().is_some() && matches!(command, Some(Vouch(_))) {
            return None;
        }
        if let Some((row, intent)) = rows.iter().find_map(|row| Some((row, row.shortcut(key)?))) {
            self.focus = row.label;
            return Some(intent);
        }
        let index = self.focused_index(rows);
        let (row, mut focus_on) = (rows.get(index)?, |index: usize| {
            self.focus = rows[index % rows.len()].label;
            Intent::Nothing
        });
        Some(match (key, command) {
            (Key::Esc, _) => Intent::ShowHearth(false),
            (Key::Up, _) | (_, Some(Move(Dir::N))) => focus_on(index + rows.len() - 1),
            (Key::Down | Key::Tab, _) | (_, Some(Move(Dir::S))) => focus_on(index + 1),
            (Key::Left, _) | (_, Some(Move(Dir::W))) => row.cycle(-1),
            (Key::Right, _) | (_, Some(Move(Dir::E))) => row.cycle(1),
            (Key::Enter, _) | (_, Some(Interact)) => match &row.control {
                Control::Button(_, intent) => intent.clone(),
                // The option is already in force, so all that is left is to get ready.
                Control::Switch { .. } => focus_on(rows.len() - 1),
            },
            _ if let Some(intent) = row.choose_by_letter(key) => intent,
            (_, Some(command)) if works_here(command) => return None,
            _ => Intent::Nothing,
        })
    }

    fn focused_index(&self, rows: &[Row]) -> usize {
        rows.iter().position(|row| row.label == self.focus).unwrap_or(0)
    }
}

/// The commands that need no map.
fn works_here(command: Command) -> bool {
    matches!(
        command,
        Chat | Phrases
            | History
            | Route
            | Pack
            | Sheet
            | Perk
            | Descend
            | Stay
            | Hurry
            | BackSoon
            | Pause
            | Help
            | Options
            | Quit
    )
}

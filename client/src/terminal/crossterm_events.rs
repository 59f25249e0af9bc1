//! Translates crossterm's events, for the Windows console, which reports events rather than bytes.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};

use crate::input::{Gesture, Key, UserInput};

pub(super) fn translate(event: Event) -> Option<UserInput> {
    match event {
        Event::Key(event) => key(event).map(UserInput::Key),
        Event::Mouse(event) => Some(UserInput::Mouse(gesture(event.kind)?, (event.column, event.row).into())),
        Event::Paste(text) => Some(UserInput::Paste(text)),
        Event::FocusGained | Event::FocusLost | Event::Resize(..) => None,
    }
}

fn gesture(kind: MouseEventKind) -> Option<Gesture> {
    Some(match kind {
        MouseEventKind::Down(MouseButton::Left) => Gesture::Click,
        MouseEventKind::Down(MouseButton::Right) => Gesture::RightClick,
        MouseEventKind::Moved | MouseEventKind::Drag(_) => Gesture::Hover,
        MouseEventKind::ScrollUp => Gesture::WheelUp,
        MouseEventKind::ScrollDown => Gesture::WheelDown,
        _ => return None,
    })
}

fn key(event: KeyEvent) -> Option<Key> {
    // AltGr is reported as Ctrl and Alt together, and must still type its character.
    let ctrl =
        event.modifiers.contains(KeyModifiers::CONTROL) && !event.modifiers.contains(KeyModifiers::ALT);
    let key = match event.code {
        _ if event.is_release() => return None,
        KeyCode::Char(c) if ctrl => Key::Ctrl(c.to_ascii_lowercase()),
        KeyCode::Char(c) => Key::Char(c),
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::KeypadBegin => Key::Centre,
        KeyCode::Enter => Key::Enter,
        KeyCode::Tab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Esc => Key::Esc,
        KeyCode::F(number) => Key::Function(number),
        _ => return None,
    };
    Some(if event.modifiers.contains(KeyModifiers::SHIFT) { key.shifted() } else { key })
}

#[cfg(test)]
mod tests {
    use crossterm::event::{KeyEventKind, MouseEvent};
    use protocol::Dir;

    use super::*;

    #[test]
    fn a_press_and_its_release_are_one_key() {
        let key = |kind| key(KeyEvent::new_with_kind(KeyCode::Left, KeyModifiers::NONE, kind));
        assert_eq!((key(KeyEventKind::Press), key(KeyEventKind::Release)), (Some(Key::Left), None));
    }

    #[test]
    fn altgr_types_its_character() {
        let altgr = KeyEvent::new(KeyCode::Char('@'), KeyModifiers::CONTROL | KeyModifiers::ALT);
        assert_eq!(key(altgr), Some(Key::Char('@')));
    }

    #[test]
    fn shift_changes_an_arrow_and_leaves_a_letter_as_it_came() {
        let shifted = |code| key(KeyEvent::new(code, KeyModifiers::SHIFT));
        assert_eq!(shifted(KeyCode::PageUp), Some(Key::Shifted(Dir::NE)));
        assert_eq!(shifted(KeyCode::Char('K')), Some(Key::Char('K')));
    }

    #[test]
    fn a_press_and_its_release_are_one_click() {
        let mouse = |kind| {
            translate(Event::Mouse(MouseEvent { kind, column: 3, row: 4, modifiers: KeyModifiers::NONE }))
        };
        assert_eq!(
            mouse(MouseEventKind::Down(MouseButton::Left)),
            Some(UserInput::Mouse(Gesture::Click, (3, 4).into()))
        );
        assert_eq!(mouse(MouseEventKind::Up(MouseButton::Left)), None);
    }
}

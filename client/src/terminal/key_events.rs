//! Keys from a console that reports events rather than bytes.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::key::Key;

pub(super) fn translate(event: KeyEvent) -> Option<Key> {
    // AltGr comes as Ctrl and Alt together, with the character that it typed.
    let ctrl =
        event.modifiers.contains(KeyModifiers::CONTROL) && !event.modifiers.contains(KeyModifiers::ALT);
    Some(match event.code {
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
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEventKind;

    use super::*;

    #[test]
    fn a_press_and_its_release_are_one_key() {
        let key = |kind| translate(KeyEvent::new_with_kind(KeyCode::Left, KeyModifiers::NONE, kind));
        assert_eq!((key(KeyEventKind::Press), key(KeyEventKind::Release)), (Some(Key::Left), None));
    }

    #[test]
    fn altgr_types_its_character() {
        let altgr = KeyEvent::new(KeyCode::Char('@'), KeyModifiers::CONTROL | KeyModifiers::ALT);
        assert_eq!(translate(altgr), Some(Key::Char('@')));
    }
}

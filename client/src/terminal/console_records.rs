//! Decodes the Windows console's input records into keys and mouse input.
//!
//! No Windows type is used here, so that the tests run on every system.

use std::mem;

use crate::input::{Gesture, Key, UserInput};

// Virtual-key codes, named as Windows names them.
const VK_BACK: u16 = 0x08;
const VK_TAB: u16 = 0x09;
/// Keypad 5, with NumLock off.
const VK_CLEAR: u16 = 0x0C;
const VK_RETURN: u16 = 0x0D;
/// Alt.
const VK_MENU: u16 = 0x12;
const VK_ESCAPE: u16 = 0x1B;
const VK_PRIOR: u16 = 0x21;
const VK_NEXT: u16 = 0x22;
const VK_END: u16 = 0x23;
const VK_HOME: u16 = 0x24;
const VK_LEFT: u16 = 0x25;
const VK_UP: u16 = 0x26;
const VK_RIGHT: u16 = 0x27;
const VK_DOWN: u16 = 0x28;
const VK_DELETE: u16 = 0x2E;
const VK_A: u16 = 0x41;
const VK_Z: u16 = 0x5A;
const VK_NUMPAD0: u16 = 0x60;
const VK_NUMPAD9: u16 = 0x69;
const VK_F1: u16 = 0x70;
const VK_F24: u16 = 0x87;

#[derive(Clone, Copy)]
pub(super) struct KeyRecord {
    pub(super) pressed: bool,
    pub(super) virtual_key: u16,
    /// The code unit that the key types, or 0 if it types nothing.
    pub(super) utf16: u16,
    pub(super) modifiers: Modifiers,
}

#[derive(Clone, Copy)]
pub(super) struct Modifiers {
    pub(super) shift: bool,
    pub(super) ctrl: bool,
    pub(super) alt: bool,
}

#[derive(Clone, Copy)]
pub(super) struct MouseRecord {
    pub(super) action: MouseAction,
    pub(super) buttons: Buttons,
    pub(super) column: i16,
    /// Counted from the top of the scrollback, as `window_top` is.
    pub(super) buffer_row: i16,
    pub(super) window_top: i16,
}

#[derive(Clone, Copy)]
pub(super) enum MouseAction {
    PressOrRelease,
    Move,
    WheelUp,
    WheelDown,
}

/// The mouse buttons that are held down.
#[derive(Clone, Copy, Default)]
pub(super) struct Buttons {
    pub(super) left: bool,
    pub(super) right: bool,
}

#[derive(Default)]
pub(super) struct RecordDecoder {
    /// The first half of a character that takes two records.
    high_surrogate: Option<u16>,
    /// Kept because a record says which buttons are down, but not which one changed.
    buttons: Buttons,
}

impl RecordDecoder {
    pub(super) fn key(&mut self, record: KeyRecord) -> Option<UserInput> {
        let key = match (record.pressed, record.virtual_key) {
            (true, _) => self.key_press(record),
            // The character of an Alt code, such as Alt-0233, comes with the release of Alt.
            (false, VK_MENU) => self.character(record.utf16),
            (false, _) => None,
        };
        key.map(UserInput::Key)
    }

    pub(super) fn mouse(&mut self, record: MouseRecord) -> Option<UserInput> {
        let before = mem::replace(&mut self.buttons, record.buttons);
        let gesture = match record.action {
            MouseAction::PressOrRelease if record.buttons.left && !before.left => Gesture::Click,
            MouseAction::PressOrRelease if record.buttons.right && !before.right => Gesture::RightClick,
            MouseAction::PressOrRelease => return None,
            MouseAction::Move => Gesture::Hover,
            MouseAction::WheelUp => Gesture::WheelUp,
            MouseAction::WheelDown => Gesture::WheelDown,
        };
        let column = u16::try_from(record.column).ok()?;
        let row = u16::try_from(record.buffer_row.checked_sub(record.window_top)?).ok()?;
        Some(UserInput::Mouse(gesture, (column, row).into()))
    }

    fn key_press(&mut self, record: KeyRecord) -> Option<Key> {
        let Modifiers { shift, ctrl, alt } = record.modifiers;
        let key = match record.virtual_key {
            VK_UP => Key::Up,
            VK_DOWN => Key::Down,
            VK_LEFT => Key::Left,
            VK_RIGHT => Key::Right,
            VK_HOME => Key::Home,
            VK_END => Key::End,
            VK_PRIOR => Key::PageUp,
            VK_NEXT => Key::PageDown,
            VK_CLEAR => Key::Centre,
            VK_RETURN => Key::Enter,
            VK_TAB if shift => return None,
            VK_TAB => Key::Tab,
            // Ctrl-W deletes a word.
            VK_BACK if ctrl || alt => Key::Ctrl('w'),
            VK_BACK => Key::Backspace,
            VK_DELETE => Key::Delete,
            VK_ESCAPE => Key::Esc,
            code @ VK_F1..=VK_F24 => Key::Function((code - VK_F1 + 1) as u8),
            // These are the digits of an Alt code.
            VK_NUMPAD0..=VK_NUMPAD9 if alt => return None,
            // AltGr is reported as Ctrl and Alt together, and must still type its character.
            code if ctrl && !alt => ctrl_letter(code)?,
            _ => self.character(record.utf16)?,
        };
        Some(if shift { key.shifted() } else { key })
    }

    fn character(&mut self, utf16: u16) -> Option<Key> {
        let c = match utf16 {
            // Keep the first half of a pair, because a press of Alt may come before the second.
            0 => return None,
            0xD800..=0xDBFF => {
                self.high_surrogate = Some(utf16);
                return None;
            }
            0xDC00..=0xDFFF => char::decode_utf16([self.high_surrogate.take()?, utf16]).next()?.ok()?,
            _ => {
                self.high_surrogate = None;
                char::from_u32(utf16.into())?
            }
        };
        (!c.is_control()).then_some(Key::Char(c))
    }
}

/// Goes by the virtual key, which is a Latin letter even in a layout such as Russian.
fn ctrl_letter(virtual_key: u16) -> Option<Key> {
    matches!(virtual_key, VK_A..=VK_Z).then(|| Key::Ctrl(char::from(virtual_key as u8).to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use Gesture::{Click, Hover, RightClick};
    use Key::*;
    use protocol::Dir;

    use super::*;

    const PLAIN: Modifiers = Modifiers { shift: false, ctrl: false, alt: false };
    const SHIFT: Modifiers = Modifiers { shift: true, ..PLAIN };
    const CTRL: Modifiers = Modifiers { ctrl: true, ..PLAIN };
    const ALT: Modifiers = Modifiers { alt: true, ..PLAIN };
    const ALT_GR: Modifiers = Modifiers { ctrl: true, ..ALT };

    /// A key's press and its release.
    fn tap(modifiers: Modifiers, virtual_key: u16, utf16: u16) -> Vec<KeyRecord> {
        [true, false].map(|pressed| KeyRecord { pressed, virtual_key, utf16, modifiers }).into()
    }

    fn alt_code(digits: &[u16], utf16: u16) -> Vec<KeyRecord> {
        let mut records = vec![KeyRecord { pressed: true, virtual_key: VK_MENU, utf16: 0, modifiers: ALT }];
        records.extend(digits.iter().flat_map(|digit| tap(ALT, VK_NUMPAD0 + digit, 0x30 + digit)));
        records.push(KeyRecord { pressed: false, virtual_key: VK_MENU, utf16, modifiers: PLAIN });
        records
    }

    #[track_caller]
    fn check_keys(records: &[Vec<KeyRecord>], expected: &[Key]) {
        let mut decoder = RecordDecoder::default();
        let inputs: Vec<_> = records.iter().flatten().filter_map(|&record| decoder.key(record)).collect();
        assert_eq!(inputs, expected.iter().copied().map(UserInput::Key).collect::<Vec<_>>());
    }

    #[test]
    fn keypad_5_is_centre_with_numlock_off_and_a_digit_with_it_on() {
        check_keys(&[tap(PLAIN, 0x0C, 0), tap(PLAIN, 0x65, '5' as u16)], &[Centre, Char('5')]);
    }

    #[test]
    fn a_press_and_its_release_are_one_key() {
        let directions = [PageUp, PageDown, End, Home, Left, Up, Right, Down];
        check_keys(&(0x21..=0x28).map(|code| tap(PLAIN, code, 0)).collect::<Vec<_>>(), &directions);
        let others = [0x08, 0x09, 0x0D, 0x1B].map(|code| tap(PLAIN, code, code));
        check_keys(&others, &[Backspace, Tab, Enter, Esc]);
        check_keys(&[0x2E, 0x70, 0x7B].map(|code| tap(PLAIN, code, 0)), &[Delete, Function(1), Function(12)]);
    }

    #[test]
    fn shift_changes_an_arrow_and_leaves_a_letter_as_it_came() {
        let records = [tap(SHIFT, VK_UP, 0), tap(SHIFT, VK_PRIOR, 0), tap(SHIFT, VK_A, 'A' as u16)];
        check_keys(&records, &[Shifted(Dir::N), Shifted(Dir::NE), Char('A')]);
    }

    #[test]
    fn ctrl_combines_only_with_letters() {
        let records = [tap(CTRL, VK_A, 0x01), tap(CTRL, VK_Z, 0x1A), tap(CTRL, 0x20, ' ' as u16)];
        check_keys(&records, &[Ctrl('a'), Ctrl('z')]);
    }

    #[test]
    fn ctrl_or_alt_with_backspace_deletes_a_word() {
        check_keys(&[tap(CTRL, VK_BACK, 0x7F), tap(ALT, VK_BACK, 0x08)], &[Ctrl('w'); 2]);
    }

    #[test]
    fn altgr_types_its_character() {
        check_keys(&[tap(ALT_GR, VK_A, 'ą' as u16), tap(ALT_GR, VK_Z, 0)], &[Char('ą')]);
    }

    #[test]
    fn modifiers_dead_keys_and_shift_tab_are_ignored() {
        let (shift, dead_key) = (tap(SHIFT, 0x10, 0), tap(PLAIN, 0xDE, 0));
        check_keys(&[shift, tap(ALT, VK_MENU, 0), dead_key, tap(SHIFT, VK_TAB, 0x09)], &[]);
    }

    #[test]
    fn a_surrogate_pair_is_one_character() {
        check_keys(&[0xD83D, 0xDD25].map(|half| tap(PLAIN, 0, half)), &[Char('🔥')]);
        check_keys(&[0xD83D, 0xDD25].map(|half| alt_code(&[6, 3], half)), &[Char('🔥')]);
    }

    #[test]
    fn half_a_surrogate_pair_leaks_nothing_and_swallows_nothing() {
        let units = [0xD83D, 'k' as u16, 0xDD25, 0xD800, 0xD83D, 0xDD25];
        check_keys(&units.map(|unit| tap(PLAIN, 0, unit)), &[Char('k'), Char('🔥')]);
    }

    #[test]
    fn an_alt_code_types_its_character_and_not_its_digits() {
        check_keys(&[alt_code(&[0, 2, 3, 3], 'é' as u16)], &[Char('é')]);
    }

    const NONE: Buttons = Buttons { left: false, right: false };
    const LEFT: Buttons = Buttons { left: true, ..NONE };
    const BOTH: Buttons = Buttons { right: true, ..LEFT };

    fn mouse(action: MouseAction, buttons: Buttons) -> MouseRecord {
        MouseRecord { action, buttons, column: 3, buffer_row: 4, window_top: 0 }
    }

    #[track_caller]
    fn check_mouse(records: &[MouseRecord], expected: &[Gesture]) {
        let mut decoder = RecordDecoder::default();
        let inputs: Vec<_> = records.iter().filter_map(|&record| decoder.mouse(record)).collect();
        let at_cell = |&gesture| UserInput::Mouse(gesture, (3, 4).into());
        assert_eq!(inputs, expected.iter().map(at_cell).collect::<Vec<_>>());
    }

    #[test]
    fn each_press_of_a_button_is_one_click() {
        let records =
            [LEFT, NONE, LEFT, BOTH, LEFT, NONE].map(|held| mouse(MouseAction::PressOrRelease, held));
        check_mouse(&records, &[Click, Click, RightClick]);
    }

    #[test]
    fn moving_and_scrolling_never_click() {
        let actions = [MouseAction::Move, MouseAction::WheelUp, MouseAction::WheelDown];
        for held in [NONE, LEFT] {
            let records = actions.map(|action| mouse(action, held));
            check_mouse(&records, &[Hover, Gesture::WheelUp, Gesture::WheelDown]);
        }
    }

    #[test]
    fn rows_count_from_the_top_of_the_window() {
        let at = |buffer_row| MouseRecord { buffer_row, window_top: 100, ..mouse(MouseAction::Move, NONE) };
        check_mouse(&[at(104), at(99)], &[Hover]);
    }
}

//! Parses one escape sequence or character, in the dialects of xterm, rxvt, PuTTY and the Linux console.

use crate::input::{Gesture, Key, UserInput};

pub(super) const ESC: u8 = 0x1b;
const MAX_SEQUENCE_BYTES: usize = 32;
/// X10 and urxvt mouse reports add this offset to their numbers.
const MOUSE_OFFSET: u16 = 32;

pub(super) enum Parsed {
    Incomplete,
    Input(UserInput),
    PasteStart,
    Ignored,
}

pub(super) fn parse(bytes: &[u8]) -> Parsed {
    let input = match bytes {
        _ if bytes.len() > MAX_SEQUENCE_BYTES => None,
        // An X10 mouse report is `ESC [ M` followed by three raw bytes.
        [ESC, b'[', b'M', report @ ..] => match *report {
            [button, x, y] => {
                mouse_input([button, x, y].map(|byte| u16::from(byte).checked_sub(MOUSE_OFFSET)))
            }
            _ => return Parsed::Incomplete,
        },
        [ESC, b'[', digit @ b'0'..=b'9', b'$'] => {
            numbered_key(digit - b'0').map(|key| UserInput::Key(key.shifted()))
        }
        // `ESC [ [` starts a function key on the Linux console, so it needs one more byte.
        [ESC] | [ESC, b'[' | b'O'] | [ESC, b'[', b'['] | [ESC, b'[' | b'O', .., 0x20..=0x3f] => {
            return Parsed::Incomplete;
        }
        b"\x1b[200~" => return Parsed::PasteStart,
        [ESC, b'[', b'<', report @ .., b'M'] => mouse_input(parameters(report)),
        [ESC, b'[', report @ .., b'M'] => {
            let [button, x, y] = parameters::<u16, 3>(report);
            mouse_input([button.and_then(|button| button.checked_sub(MOUSE_OFFSET)), x, y])
        }
        [ESC, sequence @ ..] => escape_key(sequence).map(UserInput::Key),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.chars().next().and_then(char_key).map(UserInput::Key),
            Err(error) if error.error_len().is_none() => return Parsed::Incomplete,
            Err(_) => None,
        },
    };
    input.map_or(Parsed::Ignored, Parsed::Input)
}

fn char_key(c: char) -> Option<Key> {
    Some(match c {
        '\r' | '\n' => Key::Enter,
        '\t' => Key::Tab,
        '\x08' | '\x7f' => Key::Backspace,
        '\x01'..='\x1a' => Key::Ctrl(char::from(b'a' + c as u8 - 1)),
        _ if c.is_control() => return None,
        _ => Key::Char(c),
    })
}

fn escape_key(sequence: &[u8]) -> Option<Key> {
    let (key, modifiers) = match *sequence {
        [b'[', b'[', letter @ b'A'..=b'E'] => return Some(Key::Function(letter - b'A' + 1)),
        [b'[', b'[', _] => return None,
        [b'[', letter @ b'a'..=b'd'] => return lettered_key(letter.to_ascii_uppercase()).map(Key::shifted),
        [b'O', digit @ b'p'..=b'y'] => return Some(Key::Char(char::from(digit - b'p' + b'0'))),
        [b'O', b'M'] => return Some(Key::Enter),
        [b'[', ref list @ .., b'~'] => {
            let [number, modifiers] = parameters(list);
            (numbered_key(number?)?, modifiers)
        }
        [_, ref list @ .., letter] => {
            let [first, second] = parameters(list);
            (lettered_key(letter)?, second.or(first))
        }
        _ => return None,
    };
    // `modifiers` is a bit mask plus 1. Shift is the mask's lowest bit, so an even value means Shift is held.
    Some(if modifiers.is_some_and(|sum| sum % 2 == 0) { key.shifted() } else { key })
}

fn numbered_key(number: u8) -> Option<Key> {
    Some(match number {
        1 | 7 => Key::Home,
        3 => Key::Delete,
        4 | 8 => Key::End,
        5 => Key::PageUp,
        6 => Key::PageDown,
        11..=15 => Key::Function(number - 10),
        17..=21 => Key::Function(number - 11),
        23 | 24 => Key::Function(number - 12),
        _ => return None,
    })
}

fn lettered_key(letter: u8) -> Option<Key> {
    Some(match letter {
        b'A' => Key::Up,
        b'B' => Key::Down,
        b'C' => Key::Right,
        b'D' => Key::Left,
        b'E' | b'G' => Key::Centre,
        b'F' => Key::End,
        b'H' => Key::Home,
        b'P'..=b'S' => Key::Function(letter - b'P' + 1),
        _ => return None,
    })
}

/// Decodes a mouse report, whose `x` and `y` count from 1. `None` for a button release or an unused button.
fn mouse_input([button, x, y]: [Option<u16>; 3]) -> Option<UserInput> {
    const SHIFT_ALT_CTRL: u16 = 0b1_1100;
    let gesture = match button? & !SHIFT_ALT_CTRL {
        0 => Gesture::Click,
        2 => Gesture::RightClick,
        32..=35 => Gesture::Hover,
        64 => Gesture::WheelUp,
        65 => Gesture::WheelDown,
        _ => return None,
    };
    Some(UserInput::Mouse(gesture, (x?.checked_sub(1)?, y?.checked_sub(1)?).into()))
}

fn parameters<T: std::str::FromStr, const N: usize>(list: &[u8]) -> [Option<T>; N] {
    let mut parts = list.split(|&byte| byte == b';');
    std::array::from_fn(|_| str::from_utf8(parts.next()?).ok()?.parse().ok())
}

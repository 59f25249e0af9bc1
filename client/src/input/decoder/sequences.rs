//! What one escape sequence or character means, in the dialects of xterm, rxvt, PuTTY and Linux.

use ratatui::layout::Position;

use crate::input::{Gesture, Key, UserInput};

pub(super) const ESC: u8 = 0x1b;
const LONGEST_SEQUENCE: usize = 32;
/// The older mouse reports add this to their numbers, to keep them clear of control characters.
const OFFSET: u16 = 32;

pub(super) enum Reading {
    Unfinished,
    Input(UserInput),
    PasteStarts,
    Ignored,
}

pub(super) fn read(bytes: &[u8]) -> Reading {
    let typed = match bytes {
        _ if bytes.len() > LONGEST_SEQUENCE => None,
        // The X10 mouse report goes on for three bytes after the letter that would end any other.
        [ESC, b'[', b'M', report @ ..] => match *report {
            [button, x, y] => mouse([button, x, y].map(|byte| u16::from(byte).checked_sub(OFFSET))),
            _ => return Reading::Unfinished,
        },
        [ESC, b'[', digit @ b'0'..=b'9', b'$'] => {
            numbered(digit - b'0').map(|key| UserInput::Key(key.shifted()))
        }
        // The Linux console's function keys have one more byte than their form suggests.
        [ESC] | [ESC, b'[' | b'O'] | [ESC, b'[', b'['] | [ESC, b'[' | b'O', .., 0x20..=0x3f] => {
            return Reading::Unfinished;
        }
        b"\x1b[200~" => return Reading::PasteStarts,
        [ESC, b'[', b'<', report @ .., b'M'] => mouse(numbers(report)),
        [ESC, b'[', report @ .., b'M'] => {
            let [button, x, y] = numbers::<u16, 3>(report);
            mouse([button.and_then(|button| button.checked_sub(OFFSET)), x, y])
        }
        [ESC, sequence @ ..] => special(sequence).map(UserInput::Key),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.chars().next().and_then(ordinary).map(UserInput::Key),
            Err(error) if error.error_len().is_none() => return Reading::Unfinished,
            Err(_) => None,
        },
    };
    typed.map_or(Reading::Ignored, Reading::Input)
}

fn ordinary(c: char) -> Option<Key> {
    Some(match c {
        '\r' | '\n' => Key::Enter,
        '\t' => Key::Tab,
        '\x08' | '\x7f' => Key::Backspace,
        '\x01'..='\x1a' => Key::Ctrl(char::from(b'a' + c as u8 - 1)),
        _ if c.is_control() => return None,
        _ => Key::Char(c),
    })
}

/// The key for what follows an Esc.
fn special(sequence: &[u8]) -> Option<Key> {
    let (key, modifiers) = match *sequence {
        [b'[', b'[', letter @ b'A'..=b'E'] => return Some(Key::Function(letter - b'A' + 1)),
        [b'[', b'[', _] => return None,
        [b'[', letter @ b'a'..=b'd'] => return lettered(letter.to_ascii_uppercase()).map(Key::shifted),
        [b'O', digit @ b'p'..=b'y'] => return Some(Key::Char(char::from(digit - b'p' + b'0'))),
        [b'O', b'M'] => return Some(Key::Enter),
        [b'[', ref list @ .., b'~'] => {
            let [number, modifiers] = numbers(list);
            (numbered(number?)?, modifiers)
        }
        [_, ref list @ .., letter] => {
            let [first, second] = numbers(list);
            (lettered(letter)?, second.or(first))
        }
        _ => return None,
    };
    // The modifiers are a set of bits plus one, and Shift is the lowest bit.
    Some(if modifiers.is_some_and(|sum| sum % 2 == 0) { key.shifted() } else { key })
}

fn numbered(number: u8) -> Option<Key> {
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

fn lettered(letter: u8) -> Option<Key> {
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

/// Terminals count cells from one. A release, or a button with no use here, is nothing.
fn mouse([button, x, y]: [Option<u16>; 3]) -> Option<UserInput> {
    const SHIFT_ALT_CTRL: u16 = 0b1_1100;
    let gesture = match button? & !SHIFT_ALT_CTRL {
        0 => Gesture::Click,
        2 => Gesture::RightClick,
        32..=35 => Gesture::Hover,
        64 => Gesture::WheelUp,
        65 => Gesture::WheelDown,
        _ => return None,
    };
    Some(UserInput::Mouse(gesture, Position::new(x?.checked_sub(1)?, y?.checked_sub(1)?)))
}

/// The first few of a list such as `1;2`.
fn numbers<T: std::str::FromStr, const N: usize>(list: &[u8]) -> [Option<T>; N] {
    let mut parts = list.split(|&byte| byte == b';');
    std::array::from_fn(|_| str::from_utf8(parts.next()?).ok()?.parse().ok())
}

//! Keys from a terminal's bytes. crossterm's own reader takes a split arrow for Esc and letters, and
//! knows nothing of the keypad's application mode.

use crate::key::{Key, Typed};

const ESC: u8 = 0x1b;
const PASTE_END: &[u8] = b"\x1b[201~";
const LONGEST_PASTE: usize = 16 * 1024;
const LONGEST_SEQUENCE: usize = 32;

#[derive(Default)]
pub(super) struct Decoder {
    /// The start of a sequence or of a character; in a paste, the last few bytes.
    pending: Vec<u8>,
    paste: Option<Vec<u8>>,
}

enum Reading {
    Unfinished,
    Key(Key),
    PasteStarts,
    Ignored,
}

impl Decoder {
    pub(super) fn feed(&mut self, bytes: &[u8]) -> Vec<Typed> {
        let mut typed = Vec::new();
        for &byte in bytes {
            if self.paste.is_some() {
                typed.extend(self.take_pasted(byte));
                continue;
            }
            // Esc and then a key, typed quickly, must not swallow either.
            if self.may_be_esc() && !matches!(byte, b'[' | b'O') {
                typed.extend(self.give_up_waiting());
            } else if byte == ESC
                || self.pending.first().is_some_and(|first| !first.is_ascii() && byte.is_ascii())
            {
                self.pending.clear();
            }
            self.pending.push(byte);
            match read(&self.pending) {
                Reading::Unfinished => continue,
                Reading::Key(key) => typed.push(Typed::Key(key)),
                Reading::PasteStarts => self.paste = Some(Vec::new()),
                Reading::Ignored => {}
            }
            self.pending.clear();
        }
        typed
    }

    /// Whether only time can tell the Esc key from the start of a sequence.
    pub(super) fn may_be_esc(&self) -> bool {
        self.paste.is_none() && self.pending == [ESC]
    }

    pub(super) fn give_up_waiting(&mut self) -> Vec<Typed> {
        self.pending.clear();
        vec![Typed::Key(Key::Esc)]
    }

    fn take_pasted(&mut self, byte: u8) -> Option<Typed> {
        self.pending.push(byte);
        if self.pending.len() > PASTE_END.len() {
            let oldest = self.pending.remove(0);
            self.paste
                .as_mut()
                .filter(|text| text.len() < LONGEST_PASTE)
                .into_iter()
                .for_each(|text| text.push(oldest));
        }
        let text = self.paste.take_if(|_| self.pending == PASTE_END)?;
        self.pending.clear();
        Some(Typed::Paste(String::from_utf8_lossy(&text).into_owned()))
    }
}

fn read(bytes: &[u8]) -> Reading {
    let key = |key: Option<Key>| key.map_or(Reading::Ignored, Reading::Key);
    match bytes {
        _ if bytes.len() > LONGEST_SEQUENCE => Reading::Ignored,
        // The Linux console's function keys have one more byte than their form suggests.
        [ESC] | [ESC, b'[' | b'O'] | [ESC, b'[', b'['] | [ESC, b'[' | b'O', .., 0x20..=0x3f] => {
            Reading::Unfinished
        }
        [ESC, b'[', b'[', _] => Reading::Ignored,
        b"\x1b[200~" => Reading::PasteStarts,
        [ESC, b'[', number @ .., b'~'] => {
            key(numbered(number.split(|&byte| byte == b';').next().unwrap_or_default()))
        }
        [ESC, b'O', digit @ b'p'..=b'y'] => Reading::Key(Key::Char(char::from(digit - b'p' + b'0'))),
        [ESC, b'O', b'M'] | b"\r" | b"\n" => Reading::Key(Key::Enter),
        [ESC, .., letter] => key(lettered(*letter)),
        b"\t" => Reading::Key(Key::Tab),
        [0x08 | 0x7f] => Reading::Key(Key::Backspace),
        [control @ 1..=26] => Reading::Key(Key::Ctrl(char::from(b'a' + control - 1))),
        _ => match str::from_utf8(bytes) {
            Ok(text) => key(text.chars().next().filter(|c| !c.is_control()).map(Key::Char)),
            Err(error) if error.error_len().is_none() => Reading::Unfinished,
            Err(_) => Reading::Ignored,
        },
    }
}

fn numbered(number: &[u8]) -> Option<Key> {
    Some(match number {
        b"1" | b"7" => Key::Home,
        b"3" => Key::Delete,
        b"4" | b"8" => Key::End,
        b"5" => Key::PageUp,
        b"6" => Key::PageDown,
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
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use Key::*;

    use super::*;

    /// The same must come out wherever the bytes are split into packets.
    #[track_caller]
    fn check(bytes: &[u8], expected: &[Typed]) {
        for split in 0..bytes.len() {
            let mut decoder = Decoder::default();
            assert_eq!([decoder.feed(&bytes[..split]), decoder.feed(&bytes[split..])].concat(), expected);
        }
    }

    #[test]
    fn arrows_come_whole_in_both_cursor_modes() {
        check(b"\x1b[A\x1bOB\x1b[1;5C\x1b[D", &[Up, Down, Right, Left].map(Typed::Key));
    }

    #[test]
    fn the_keypad_works_with_numlock_off_and_in_putty() {
        let corners = [Home, End, PageUp, PageDown, Centre, Home, End, Centre];
        check(b"\x1b[H\x1b[F\x1b[5~\x1b[6~\x1b[E\x1b[1~\x1b[4~\x1b[G", &corners.map(Typed::Key));
        check(b"\x1bOq\x1bOu\x1bOy\x1bOM", &[Char('1'), Char('5'), Char('9'), Enter].map(Typed::Key));
    }

    #[test]
    fn text_in_any_script_comes_whole() {
        check("é火\x03\x7f".as_bytes(), &[Char('é'), Char('火'), Ctrl('c'), Backspace].map(Typed::Key));
    }

    #[test]
    fn a_paste_is_never_keys() {
        check(b"\x1b[200~hj\r\x1b[A\x1b[201~k", &[Typed::Paste("hj\r\x1b[A".into()), Typed::Key(Char('k'))]);
    }

    #[test]
    fn unknown_sequences_and_broken_text_leak_nothing_and_swallow_nothing() {
        check(b"\x1b[15~\x1b[[A\x1bOP\x1b[<0;3;4M\xe9k\x1bj", &[Char('k'), Esc, Char('j')].map(Typed::Key));
    }
}

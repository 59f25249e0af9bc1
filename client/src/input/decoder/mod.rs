//! Decodes a terminal's bytes into keys, pastes and mouse input.
//!
//! crossterm's reader is not used, because it misreads sequences that are split across packets, and some
//! keypad keys.

mod sequences;

use std::time::Duration;

use sequences::{ESC, Parsed, parse};

use crate::input::{Key, UserInput};

const PASTE_END: &[u8] = b"\x1b[201~";
const MAX_PASTE_BYTES: usize = 16 * 1024;

#[derive(Default)]
pub struct Decoder {
    /// An incomplete escape sequence or character.
    pending: Vec<u8>,
    paste: Option<Vec<u8>>,
    /// Whether an Esc byte came just before `pending`.
    has_alt: bool,
}

impl Decoder {
    /// How long to wait after an Esc byte for the rest of a sequence, before reporting the Esc key.
    pub const ESC_TIMEOUT: Duration = Duration::from_millis(120);

    pub fn feed(&mut self, bytes: &[u8]) -> Vec<UserInput> {
        let mut inputs = Vec::new();
        for &byte in bytes {
            if self.paste.is_some() {
                inputs.extend(self.feed_paste(byte));
                continue;
            }
            if self.has_pending_esc() && !matches!(byte, b'[' | b'O') {
                inputs.extend(std::mem::replace(&mut self.has_alt, true).then_some(UserInput::Key(Key::Esc)));
                self.pending.clear();
            } else if byte == ESC
                || self.pending.first().is_some_and(|first| !first.is_ascii() && byte.is_ascii())
            {
                self.pending.clear();
            }
            self.pending.push(byte);
            let parsed = parse(&self.pending);
            if matches!(parsed, Parsed::Incomplete) {
                continue;
            }
            let has_alt = std::mem::take(&mut self.has_alt);
            let esc = has_alt.then_some(UserInput::Key(Key::Esc));
            match parsed {
                Parsed::Input(UserInput::Key(key)) if has_alt => inputs.push(UserInput::Alt(key)),
                Parsed::Input(input) => inputs.extend(esc.into_iter().chain([input])),
                Parsed::PasteStart => {
                    inputs.extend(esc);
                    self.paste = Some(Vec::new());
                }
                Parsed::Incomplete | Parsed::Ignored => {}
            }
            self.pending.clear();
        }
        inputs
    }

    /// Whether a lone Esc byte is buffered. If so, call `flush_esc` after `ESC_TIMEOUT` with no more input.
    pub fn has_pending_esc(&self) -> bool {
        self.paste.is_none() && self.pending == [ESC]
    }

    pub fn flush_esc(&mut self) -> Vec<UserInput> {
        self.pending.clear();
        vec![UserInput::Key(Key::Esc); 1 + usize::from(std::mem::take(&mut self.has_alt))]
    }

    fn feed_paste(&mut self, byte: u8) -> Option<UserInput> {
        self.pending.push(byte);
        if self.pending.len() > PASTE_END.len() {
            let oldest = self.pending.remove(0);
            if let Some(text) = self.paste.as_mut().filter(|text| text.len() < MAX_PASTE_BYTES) {
                text.push(oldest);
            }
        }
        let text = self.paste.take_if(|_| self.pending == PASTE_END)?;
        self.pending.clear();
        Some(UserInput::Paste(String::from_utf8_lossy(&text).into_owned()))
    }
}

#[cfg(test)]
mod tests {
    use Key::*;
    use protocol::Dir;

    use super::*;
    use crate::input::Gesture::{self, *};

    /// Asserts that `bytes` decode as expected, wherever they are split into two packets.
    #[track_caller]
    fn check(bytes: &[u8], expected: &[UserInput]) {
        for split in 0..bytes.len() {
            let mut decoder = Decoder::default();
            assert_eq!([decoder.feed(&bytes[..split]), decoder.feed(&bytes[split..])].concat(), expected);
        }
    }

    #[test]
    fn arrows_decode_in_both_cursor_modes() {
        check(b"\x1b[A\x1bOB\x1b[1;5C\x1b[D", &[Up, Down, Right, Left].map(UserInput::Key));
    }

    #[test]
    fn the_keypad_works_with_numlock_off_and_in_putty() {
        let corners = [Home, End, PageUp, PageDown, Centre, Home, End, Centre];
        check(b"\x1b[H\x1b[F\x1b[5~\x1b[6~\x1b[E\x1b[1~\x1b[4~\x1b[G", &corners.map(UserInput::Key));
        check(b"\x1bOq\x1bOu\x1bOy\x1bOM", &[Char('1'), Char('5'), Char('9'), Enter].map(UserInput::Key));
    }

    #[test]
    fn shift_comes_with_arrows_and_corners_in_xterm_and_rxvt() {
        let dirs =
            [Dir::N, Dir::W, Dir::NW, Dir::SW, Dir::NE, Dir::SE].map(|dir| UserInput::Key(Shifted(dir)));
        check(b"\x1b[1;2A\x1bO2D\x1b[1;2H\x1b[1;6F\x1b[5;2~\x1b[6;2~", &dirs);
        check(b"\x1b[a\x1b[d\x1b[7$\x1b[8$\x1b[5$\x1b[6$", &dirs);
    }

    #[test]
    fn function_keys_have_their_numbers_in_every_dialect() {
        let keys = [1, 4, 1, 5, 6, 10, 12, 2].map(|number| UserInput::Key(Function(number)));
        check(b"\x1bOP\x1bOS\x1b[11~\x1b[15~\x1b[17~\x1b[21~\x1b[24~\x1b[[B", &keys);
    }

    fn at(gesture: Gesture, x: u16, y: u16) -> UserInput {
        UserInput::Mouse(gesture, (x, y).into())
    }

    #[test]
    fn a_click_is_its_press_and_cells_count_from_zero() {
        check(b"\x1b[<0;1;1M\x1b[<0;1;1m\x1b[<18;300;4M", &[at(Click, 0, 0), at(RightClick, 299, 3)]);
        let moves = [Hover, WheelUp, WheelDown].map(|gesture| at(gesture, 2, 3));
        check(b"\x1b[<35;3;4M\x1b[<64;3;4M\x1b[<65;3;4M\x1b[<1;3;4M", &moves);
    }

    #[test]
    fn the_older_mouse_reports_leak_no_keys() {
        let expected = [at(Click, 48, 88), at(Hover, 200, 0), UserInput::Key(Char('k'))];
        check(b"\x1b[M Qy\x1b[M#Qy\x1b[MC\xe9!\x1b[M \0\0k", &expected);
        check(b"\x1b[32;49;89M\x1b[35;49;89M\x1b[67;201;1Mk", &expected);
    }

    #[test]
    fn text_in_any_script_decodes() {
        check("é火\x03\x7f".as_bytes(), &[Char('é'), Char('火'), Ctrl('c'), Backspace].map(UserInput::Key));
    }

    #[test]
    fn a_paste_is_never_keys() {
        check(
            b"\x1b[200~hj\r\x1b[A\x1b[201~k",
            &[UserInput::Paste("hj\r\x1b[A".into()), UserInput::Key(Char('k'))],
        );
    }

    #[test]
    fn unknown_sequences_and_broken_text_leak_nothing_and_swallow_nothing() {
        check(
            b"\x1b[99~\x1b[[Z\x1bOZ\x1b[<0;3M\x1b[<0;0;99999M\xe9k\x1bj",
            &[UserInput::Key(Char('k')), UserInput::Alt(Char('j'))],
        );
    }

    #[test]
    fn an_esc_before_a_key_is_alt_and_before_anything_else_is_esc() {
        check(
            "\x1b\x7f\x1bb\x1bд\x1b\x1b[D".as_bytes(),
            &[Backspace, Char('b'), Char('д'), Left].map(UserInput::Alt),
        );
        check(b"\x1b\x1b[<0;1;1M", &[UserInput::Key(Esc), at(Click, 0, 0)]);
        let mut decoder = Decoder::default();
        assert_eq!(
            [decoder.feed(b"\x1b\x1b\x1b"), decoder.flush_esc()].concat(),
            [Esc; 3].map(UserInput::Key)
        );
    }
}

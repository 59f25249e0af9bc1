//! Reads the Windows console's input records.
//!
//! crossterm's reader is not used, because it drops keypad 5 when NumLock is off.

use std::{io, iter, thread};

use crossterm_winapi::{Console, EventFlags, Handle, InputRecord, KeyEventRecord, MouseEvent, ScreenBuffer};
use tokio::sync::mpsc;

use super::TerminalEvent;
use super::console_records::{Buttons, KeyRecord, Modifiers, MouseAction, MouseRecord, RecordDecoder};
use crate::input::UserInput;

// Bits of `dwControlKeyState`. Alt and Ctrl have one for each side of the keyboard.
const ALT_PRESSED: u32 = 0x01 | 0x02;
const CTRL_PRESSED: u32 = 0x04 | 0x08;
const SHIFT_PRESSED: u32 = 0x10;

pub(super) struct EventSource {
    /// `None` for a resize.
    inputs: mpsc::Receiver<Option<UserInput>>,
}

impl EventSource {
    pub(super) fn listen() -> io::Result<Self> {
        let console = Console::from(Handle::current_in_handle()?);
        let (sender, inputs) = mpsc::channel(64);
        thread::spawn(move || {
            let mut decoder = RecordDecoder::default();
            while let Ok(input) = read_input(&console, &mut decoder)
                && sender.blocking_send(input).is_ok()
            {}
        });
        Ok(Self { inputs })
    }

    pub(super) async fn next(&mut self) -> TerminalEvent {
        let Some(first) = self.inputs.recv().await else { return TerminalEvent::Closed };
        let waiting = (0..self.inputs.len()).map_while(|_| self.inputs.try_recv().ok());
        TerminalEvent::Input(iter::once(first).chain(waiting).flatten().collect())
    }
}

/// Does nothing, because Windows cannot suspend a process with Ctrl-Z.
pub(super) fn suspend() {}

/// Blocks until there is an input, or returns `None` when the window is resized.
fn read_input(console: &Console, decoder: &mut RecordDecoder) -> io::Result<Option<UserInput>> {
    loop {
        let input = match console.read_single_input_event()? {
            InputRecord::KeyEvent(event) => decoder.key(key_record(&event)),
            InputRecord::MouseEvent(event) => mouse_record(event).and_then(|record| decoder.mouse(record)),
            InputRecord::WindowBufferSizeEvent(_) => return Ok(None),
            InputRecord::FocusEvent(_) | InputRecord::MenuEvent(_) => None,
        };
        if input.is_some() {
            return Ok(input);
        }
    }
}

fn key_record(event: &KeyEventRecord) -> KeyRecord {
    let held = |bits| event.control_key_state.has_state(bits);
    KeyRecord {
        pressed: event.key_down,
        virtual_key: event.virtual_key_code,
        utf16: event.u_char,
        modifiers: Modifiers { shift: held(SHIFT_PRESSED), ctrl: held(CTRL_PRESSED), alt: held(ALT_PRESSED) },
    }
}

fn mouse_record(event: MouseEvent) -> Option<MouseRecord> {
    let state = event.button_state;
    let action = match event.event_flags {
        EventFlags::PressOrRelease | EventFlags::DoubleClick => MouseAction::PressOrRelease,
        EventFlags::MouseMoved => MouseAction::Move,
        EventFlags::MouseWheeled if state.scroll_down() => MouseAction::WheelDown,
        EventFlags::MouseWheeled if state.scroll_up() => MouseAction::WheelUp,
        _ => return None,
    };
    Some(MouseRecord {
        action,
        buttons: Buttons { left: state.left_button(), right: state.right_button() },
        column: event.mouse_position.x,
        buffer_row: event.mouse_position.y,
        window_top: ScreenBuffer::current().ok()?.info().ok()?.terminal_window().top,
    })
}

/// Does nothing, because the Windows console has no such call.
pub(super) fn discard_unread_output() {}

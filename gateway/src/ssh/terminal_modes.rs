//! The size and the modes of an ssh guest's terminal.

use ratatui::layout::Size;

/// Sent when a session starts: turns on the terminal's alternate screen and bracketed paste mode.
pub(super) const ENTER: &str = "\x1b[?1049h\x1b[?2004h";
pub(super) const LEAVE: &str = "\x1b[?1006l\x1b[?1003l\x1b[?1000l\x1b[?2004l\x1b[m\x1b[?1049l\x1b[?25h";
pub(super) const BELL: char = '\x07';
/// The largest screen a guest can have. It fits a whole dungeon floor; more cells would waste CPU and memory.
const MAX_SIZE: Size = Size::new(240, 80);

pub(super) fn report_mouse(is_wanted: bool) -> &'static str {
    if is_wanted { "\x1b[?1000h\x1b[?1003h\x1b[?1006h" } else { "\x1b[?1000l\x1b[?1003l\x1b[?1006l" }
}

pub(super) fn clamped_size(columns: u32, rows: u32) -> Size {
    Size::new(columns.clamp(1, MAX_SIZE.width.into()) as u16, rows.clamp(1, MAX_SIZE.height.into()) as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_of_any_size_is_clamped() {
        assert_eq!([clamped_size(0, 0), clamped_size(u32::MAX, 70_000)], [Size::new(1, 1), MAX_SIZE]);
    }
}

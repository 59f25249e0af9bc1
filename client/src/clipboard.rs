use crossterm::Command;
use crossterm::clipboard::CopyToClipboard;

/// The escape sequence that asks a terminal to put `text` on the clipboard. Some terminals ignore it.
pub fn copy_sequence(text: &str) -> String {
    let mut sequence = String::new();
    CopyToClipboard::to_clipboard_from(text)
        .write_ansi(&mut sequence)
        .expect("writing to a string cannot fail");
    sequence
}

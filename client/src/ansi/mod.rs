//! Turns drawn frames into the escape codes that update a terminal, whether it is local or behind ssh.

mod encoder;
mod screen_diff;

pub use encoder::AnsiEncoder;
pub use screen_diff::{ScreenDiff, VirtualScreen};

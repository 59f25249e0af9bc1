//! Standard output, for commands whose result is what they print.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};

/// A reader that has had enough, as `head` has, is no failure. A full disk is.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("Cannot write the output"),
    }
}

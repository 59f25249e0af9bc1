use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use engine::toml_file::TomlFile;

/// Reads at most `max_bytes + 1` bytes, so that the caller can detect a file that is too large.
pub(crate) fn read_limited(path: &Path, max_bytes: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(max_bytes as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).with_context(|| format!("Cannot read {}", path.display()))
}

pub(crate) fn read_toml(path: &Path, max_bytes: usize) -> Result<TomlFile> {
    let (bytes, name) = (read_limited(path, max_bytes)?, path.display().to_string());
    ensure!(bytes.len() <= max_bytes, "{name} is too large: it can have {max_bytes} bytes at most.");
    Ok(TomlFile::decode(&name, &bytes)?)
}

/// Never overwrites a file, and leaves no partial file on failure.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(bytes);
    written.inspect_err(|_| _ = fs::remove_file(path))
}

/// Writes to stdout. A closed pipe, as with `| head`, is not an error.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("Cannot write the output"),
    }
}

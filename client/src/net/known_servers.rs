//! What each address proved when it was last reached by TLS, in a file like ssh's `known_hosts`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use transport::tls::ServerKey;

const FILE: &str = "known_servers";
const AUTHORITY: &str = "authority";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proof {
    Key(ServerKey),
    /// No certificate is pinned. This only keeps a server's own key from being taken in its place.
    Authority,
}

/// Each line has an address and its proof. Lines are only added, and an address's last one counts.
#[derive(Clone)]
pub(super) struct KnownServers {
    path: Option<PathBuf>,
    /// Holds for this process even where the file cannot be written.
    learnt: Arc<Mutex<BTreeMap<String, Proof>>>,
}

impl KnownServers {
    pub(super) fn new(folder: Option<&Path>) -> Self {
        Self { path: folder.map(|folder| folder.join(FILE)), learnt: Arc::default() }
    }

    /// The error is a sentence. A line that cannot be read is one, since it might have been a pin.
    pub(super) fn get(&self, address: &str) -> Result<Option<Proof>, String> {
        let learnt = self.learnt().get(address).copied();
        let Some(path) = self.path.as_ref().filter(|_| learnt.is_none()) else { return Ok(learnt) };
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| format!("Cannot read {}: {error}.", path.display()))?,
        };
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let lines = text.lines().flat_map(|line| line.split('\r')).map(str::split_whitespace).zip(1..);
        let found = lines.filter_map(|(mut words, number)| {
            words.next()?.eq_ignore_ascii_case(address).then(|| (words.next().unwrap_or_default(), number))
        });
        match found.last() {
            None => Ok(None),
            Some((AUTHORITY, _)) => Ok(Some(Proof::Authority)),
            Some((key, number)) => key.parse().map(|key| Some(Proof::Key(key))).map_err(|why| {
                format!("Line {number} of {} is damaged: {why}. Mend it or delete it.", path.display())
            }),
        }
    }

    pub(super) fn assume_authority(&self, addresses: impl Iterator<Item = String>) {
        for address in addresses.filter(|address| self.get(address) == Ok(None)) {
            self.learnt().insert(address, Proof::Authority);
        }
    }

    pub(super) fn set(&self, address: String, proof: Proof) {
        let line = match proof {
            Proof::Key(key) => format!("{address} {key}"),
            Proof::Authority => format!("{address} {AUTHORITY}"),
        };
        self.learnt().insert(address, proof);
        // A read-only folder must not keep anyone from playing.
        self.path.as_deref().map(|path| append(path, &line));
    }

    fn learnt(&self) -> MutexGuard<'_, BTreeMap<String, Proof>> {
        self.learnt.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn append(path: &Path, line: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    // An editor may have left the last line without its end.
    let is_open = fs::read(path).is_ok_and(|bytes| bytes.last().is_some_and(|&last| last != b'\n'));
    let text = format!("{}{line}\n", if is_open { "\n" } else { "" });
    File::options().create(true).append(true).open(path)?.write_all(text.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pin_outlasts_an_editor_and_a_damaged_one_is_an_error() {
        let (folder, key) =
            (tempfile::tempdir().unwrap(), transport::tls::SelfSignedCertificate::from_seed([1; 32]).key);
        let known = || KnownServers::new(Some(folder.path()));
        fs::write(folder.path().join(FILE), format!("\u{feff}A:1\t{key} \r\n\rb:1 cut")).unwrap();
        known().set("c:1".into(), Proof::Authority);
        assert_eq!((known().get("a:1"), known().get("d:1")), (Ok(Some(Proof::Key(key))), Ok(None)));
        assert_eq!(known().get("c:1"), Ok(Some(Proof::Authority)));
        assert!(known().get("b:1").unwrap_err().contains("Line 3"));
    }
}

//! Plays a journal again under the content that wrote it, so that changed content costs no rewind.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use engine::{Content, Game, Sources};
use sha2::{Digest, Sha256};

use super::error::OpenRunError;
use super::journal::{self, CheckedEntry};
use super::replay::ReplayRecorder;
use super::run::Run;
use crate::store::{JournalContent, SavedRun, StoredContent, envelope};

/// The built-in content of release 0.1.0, whose stores keep none. It has the form of a stored blob.
const FIRST_RELEASE: &[u8] = include_bytes!("content-0.1.0.bin");

pub(crate) fn encode(content: &Content) -> StoredContent {
    let bytes = rmp_serde::to_vec_named(content.sources()).expect("sources have no fallible fields");
    StoredContent { hash: hex::encode(Sha256::digest(&bytes)), blob: envelope::pack(&bytes) }
}

fn decode(blob: &[u8]) -> Option<Sources> {
    rmp_serde::from_slice(&envelope::unpack(blob).ok()?).ok()
}

pub(crate) struct Recovered {
    pub run: Run,
    pub recorder: ReplayRecorder,
    /// How many entries were dropped from the end of the journal, because they now give a different state.
    pub diverged: usize,
}

pub(crate) struct Recovery {
    current: Arc<Content>,
    /// Earlier content that has been parsed, since one crash leaves many journals.
    parsed: Vec<Arc<Content>>,
}

impl Recovery {
    pub(crate) fn new(current: Arc<Content>) -> Self {
        Self { current, parsed: Vec::new() }
    }

    /// The run as it was at its last entry, ready to go on under the current content.
    pub(crate) fn resume(&mut self, saved: &SavedRun) -> Result<Recovered, OpenRunError> {
        let mut recovered = self.replay(saved)?;
        if saved.content != JournalContent::Current {
            recovered.run.game = Game::load(self.current.clone(), &recovered.run.game.save())?;
            recovered.recorder.reset(&recovered.run);
        }
        Ok(recovered)
    }

    /// The run as it was at its last entry, under whichever content takes its journal furthest.
    pub(crate) fn replay(&mut self, saved: &SavedRun) -> Result<Recovered, OpenRunError> {
        let mut attempts = Vec::new();
        for sources in self.candidates(&saved.content) {
            match self.replay_under(sources, saved) {
                Some(whole) if whole.diverged == 0 => return Ok(whole),
                partial => attempts.extend(partial),
            }
        }
        match apply_journal(&self.current, saved) {
            Err(error) if attempts.is_empty() => return Err(error),
            attempt => attempts.extend(attempt),
        }
        Ok(attempts.into_iter().min_by_key(|attempt| attempt.diverged).expect("there is an attempt"))
    }

    /// The earlier content that may have written a journal, the likeliest first.
    fn candidates(&self, content: &JournalContent) -> Vec<Sources> {
        match content {
            JournalContent::Current => Vec::new(),
            JournalContent::Other(blob) => Vec::from_iter(decode(blob)),
            JournalContent::Unrecorded => {
                let alone = decode(FIRST_RELEASE).expect("the embedded content is sound");
                let with_pack = Sources { pack: self.current.sources().pack.clone(), ..alone.clone() };
                let mut both = vec![with_pack, alone];
                both.dedup();
                both
            }
        }
    }

    fn replay_under(&mut self, sources: Sources, saved: &SavedRun) -> Option<Recovered> {
        if !self.parsed.iter().any(|content| *content.sources() == sources) {
            self.parsed.push(Content::from_sources(sources.clone()).ok()?);
        }
        let content = self.parsed.iter().find(|content| *content.sources() == sources)?;
        // This content is unchecked: today's pack may name an id that the first release did not have.
        catch_unwind(AssertUnwindSafe(|| apply_journal(content, saved))).ok()?.ok()
    }
}

/// Loads the snapshot and applies the journal, up to the first entry that diverges.
fn apply_journal(content: &Arc<Content>, saved: &SavedRun) -> Result<Recovered, OpenRunError> {
    let mut rows = &saved.journal[..];
    loop {
        let mut run = Run::from_snapshot(content, &saved.snapshot)?;
        let (mut recorder, entries) = (ReplayRecorder::new(&run), journal::decode(run.position, rows)?);
        let mut reproduces = |CheckedEntry { entry, check }| {
            let Ok(events) = run.apply(&entry) else { return false };
            events.map(|events| recorder.record_step(&run, events));
            run.game.check_value() == check
        };
        match entries.into_iter().position(|entry| !entry.is_some_and(&mut reproduces)) {
            // The diverging entry has already changed the run, so start again without it.
            Some(matching) => rows = &rows[..matching],
            None => return Ok(Recovered { run, recorder, diverged: saved.journal.len() - rows.len() }),
        }
    }
}

#[cfg(test)]
mod tests {
    use engine::toml_file::TomlFile;

    use super::*;

    #[test]
    fn stored_content_loads_as_it_was() {
        let pack = "[monster.orc]\nlook = { name = 'ork', glyph = 'o', color = '#ffffff' }\n\
                    hp = 99\ndamage = [1, 2]\naccuracy = 70";
        let content = Content::with_pack(&[TomlFile::new("pack", pack)]).unwrap();
        let stored = encode(&content);
        let loaded = Content::from_sources(decode(&stored.blob).unwrap()).unwrap();
        let view = |content| Game::new(content, &engine::Setup::default()).view();
        assert_eq!(encode(&loaded).hash, stored.hash);
        assert_ne!(encode(&Content::built_in()).hash, stored.hash);
        assert_eq!(view(loaded), view(content));
    }

    #[test]
    fn the_content_of_the_first_release_still_parses() {
        assert_eq!(Content::from_sources(decode(FIRST_RELEASE).unwrap()).unwrap().max_depth(), 12);
    }
}

//! Rebuilds a run from its snapshot and journal. The journal is replayed with the game content (monsters,
//! items and so on) that it was written with, so that changing the content after a crash loses no actions.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use engine::{Content, Game, Sources};
use sha2::{Digest, Sha256};

use super::error::OpenRunError;
use super::journal_entry;
use super::journal_entry::CheckedEntry;
use super::journaled_run::Run;
use super::replay_recorder::ReplayRecorder;
use crate::store::{JournalContent, SavedRun, StoredContent, envelope};

/// The built-in game content of release 0.1.0, which did not store that content with its saves.
const CONTENT_0_1_0: &[u8] = include_bytes!("content-0.1.0.bin");
/// The numbers that were part of 0.1.0's code, and are content now.
const BALANCE_0_1_0: &str = include_str!("balance-0.1.0.toml");

pub(crate) fn encode_content(content: &Content) -> StoredContent {
    let bytes = rmp_serde::to_vec_named(content.sources()).expect("sources have no fallible fields");
    StoredContent { hash: hex::encode(Sha256::digest(&bytes)), blob: envelope::encode_compressed(&bytes) }
}

fn decode_content(blob: &[u8]) -> Option<Sources> {
    rmp_serde::from_slice(&envelope::decode_compressed(blob).ok()?).ok()
}

fn content_of_0_1_0() -> Sources {
    let mut sources = decode_content(CONTENT_0_1_0).expect("the embedded content is valid");
    sources.built_in.push(BALANCE_0_1_0.into());
    sources
}

pub(crate) struct Recovered {
    pub run: Run,
    pub recorder: ReplayRecorder,
    /// How many entries were dropped from the end of the journal, because they now give a different state.
    pub diverged: usize,
}

pub(crate) struct Recovery {
    current: Arc<Content>,
    /// Older content is cached once parsed, because one crash leaves many journals with the same content.
    cache: Vec<Arc<Content>>,
}

impl Recovery {
    pub(crate) fn new(current: Arc<Content>) -> Self {
        Self { current, cache: Vec::new() }
    }

    pub(crate) fn resume(&mut self, saved: &SavedRun) -> Result<Recovered, OpenRunError> {
        let mut recovered = self.rebuild(saved)?;
        if saved.content != JournalContent::Current {
            recovered.run.game = Game::load(self.current.clone(), &recovered.run.game.save())?;
            recovered.recorder.reset(&recovered.run);
        }
        Ok(recovered)
    }

    /// Rebuilds the run, using the version of the game content that reproduces the most journal entries.
    pub(crate) fn rebuild(&mut self, saved: &SavedRun) -> Result<Recovered, OpenRunError> {
        let mut attempts = Vec::new();
        for sources in self.candidates(&saved.content) {
            match self.rebuild_under(sources, saved) {
                Some(complete) if complete.diverged == 0 => return Ok(complete),
                partial => attempts.extend(partial),
            }
        }
        match apply_journal(&self.current, saved) {
            Err(error) if attempts.is_empty() => return Err(error),
            attempt => attempts.extend(attempt),
        }
        Ok(attempts.into_iter().min_by_key(|attempt| attempt.diverged).expect("there is an attempt"))
    }

    /// The older content that a journal may have been written with, most likely first.
    fn candidates(&self, content: &JournalContent) -> Vec<Sources> {
        match content {
            JournalContent::Current => Vec::new(),
            JournalContent::Other(blob) => Vec::from_iter(decode_content(blob)),
            JournalContent::Unrecorded => {
                let built_in = content_of_0_1_0();
                let with_pack = Sources { pack: self.current.sources().pack.clone(), ..built_in.clone() };
                let mut both = vec![with_pack, built_in];
                both.dedup();
                both
            }
        }
    }

    fn rebuild_under(&mut self, sources: Sources, saved: &SavedRun) -> Option<Recovered> {
        if !self.cache.iter().any(|content| *content.sources() == sources) {
            self.cache.push(Content::from_sources(sources.clone()).ok()?);
        }
        let content = self.cache.iter().find(|content| *content.sources() == sources)?;
        // Catch panics: release 0.1.0's content was never validated with today's pack, so ids may be missing.
        catch_unwind(AssertUnwindSafe(|| apply_journal(content, saved))).ok()?.ok()
    }
}

/// Stops at the first journal entry that no longer gives its recorded result.
fn apply_journal(content: &Arc<Content>, saved: &SavedRun) -> Result<Recovered, OpenRunError> {
    let mut rows = &saved.journal[..];
    loop {
        let mut run = Run::from_snapshot(content, &saved.snapshot)?;
        let (mut recorder, entries) = (ReplayRecorder::new(&run), journal_entry::decode(run.position, rows)?);
        let mut reproduces = |CheckedEntry { entry, check }| {
            let Ok(events) = run.apply(&entry) else { return false };
            events.map(|events| recorder.record_step(&run, events));
            run.game.check_value() == check
        };
        match entries.into_iter().position(|entry| !entry.is_some_and(&mut reproduces)) {
            // The mismatched entry has already changed the run, so start again and stop before that entry.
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
    fn stored_content_round_trips() {
        let pack = "[monster.orc]\nlook = { name = 'ork', glyph = 'o', color = '#ffffff' }\n\
                    hp = 99\ndamage = [1, 2]\naccuracy = 70";
        let content = Content::with_pack(&[TomlFile::new("pack", pack)]).unwrap();
        let stored = encode_content(&content);
        let loaded = Content::from_sources(decode_content(&stored.blob).unwrap()).unwrap();
        let view = |content| Game::new(content, &engine::Setup::default()).view();
        assert_eq!(encode_content(&loaded).hash, stored.hash);
        assert_ne!(encode_content(&Content::built_in()).hash, stored.hash);
        assert_eq!(view(loaded), view(content));
    }

    #[test]
    fn the_content_of_release_0_1_0_still_parses() {
        assert_eq!(Content::from_sources(content_of_0_1_0()).unwrap().max_depth(), 12);
    }
}

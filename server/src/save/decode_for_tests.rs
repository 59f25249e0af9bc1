use std::sync::Arc;

use engine::{Content, Game, Input};
use protocol::ServerMessage;

use super::error::OpenRunError;
use super::journal_entry;
use super::journaled_run::Run;
use super::replay_recorder::ReplayError;
use crate::store::{JournalRow, SavedRun, envelope};

pub struct DecodedSave {
    /// The game as the snapshot has it, before the journal's inputs are applied.
    pub game: Game,
    pub inputs: Vec<Input>,
}

pub fn decode_save(content: &Arc<Content>, saved: &SavedRun) -> Result<DecodedSave, OpenRunError> {
    let run = Run::from_snapshot(content, &saved.snapshot)?;
    Ok(DecodedSave { inputs: read_inputs(run.position, &saved.journal)?, game: run.game })
}

impl DecodedSave {
    pub fn inputs_in(rows: &[JournalRow]) -> Result<Vec<Input>, OpenRunError> {
        read_inputs(rows.first().map_or(0, |row| row.position.saturating_sub(1)), rows)
    }
}

fn read_inputs(after: u64, rows: &[JournalRow]) -> Result<Vec<Input>, OpenRunError> {
    let mut inputs = Vec::new();
    for (checked, row) in journal_entry::decode(after, rows)?.into_iter().zip(rows) {
        inputs.extend(checked.ok_or(OpenRunError::OtherRules(row.position))?.entry.input().cloned());
    }
    Ok(inputs)
}

pub fn read_replay(chunks: &[Vec<u8>]) -> Result<Vec<ServerMessage>, ReplayError> {
    let mut messages = Vec::new();
    for (chunk, blob) in (1..).zip(chunks) {
        let error = |problem| ReplayError { chunk, problem };
        let bytes = envelope::decode_compressed(blob).map_err(|cause| error(cause.to_string()))?;
        for line in String::from_utf8_lossy(&bytes).lines() {
            let message = ServerMessage::parse(line);
            messages.push(message.map_err(|cause| error(format!("is unreadable: {cause}")))?);
        }
    }
    Ok(messages)
}

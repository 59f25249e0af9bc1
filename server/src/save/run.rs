//! All of a game that outlives its host: a snapshot, and the journal of entries since.

use std::sync::Arc;

use engine::{Content, Game, Input, LoadError, RULES_VERSION, Refusal};
use protocol::Event;
use serde::{Deserialize, Serialize};

use super::journal::Entry;
use super::replay;
use super::replay::ReplayRecorder;
use super::roster::Roster;
use super::score::ScoreState;
use crate::secret::Fingerprint;
use crate::store::envelope;
use crate::store::envelope::EnvelopeError;
use crate::store::{JournalRow, SavedRun};

pub(crate) struct Run {
    pub game: Game,
    pub roster: Roster,
    pub score: ScoreState,
    /// How many entries have ever been applied.
    pub position: u64,
}

#[derive(Serialize, Deserialize)]
struct Line<E> {
    entry: E,
    /// Of the game that the entry led to.
    check: u32,
}

/// Comes before the game's own bytes in a snapshot.
#[derive(Serialize, Deserialize)]
struct Header {
    rules: u32,
    position: u64,
    roster: Roster,
    #[serde(default, rename = "record")]
    score: ScoreState,
}

impl Header {
    /// Leaves `bytes` at the start of the game.
    fn read(bytes: &mut &[u8]) -> Result<Self, LoadError> {
        rmp_serde::from_read(bytes).map_err(|error| LoadError::Damaged(error.to_string()))
    }
}

/// Why a saved game does not open. It is left as it is.
#[derive(Debug, thiserror::Error)]
pub enum OpenRunError {
    #[error("its snapshot {0}")]
    Snapshot(EnvelopeError),
    #[error("it was saved under the rules of a newer release")]
    NewerRules,
    #[error("entry {0} of its journal {1}")]
    Journal(u64, EnvelopeError),
    #[error("entry {0} of its journal was written under other rules")]
    Foreign(u64),
    #[error("entry {0} of its journal is missing")]
    Gap(u64),
    #[error(transparent)]
    Game(#[from] LoadError),
}

impl OpenRunError {
    /// Whether a backup would help, rather than another release or other content.
    pub(crate) fn is_damage(&self) -> bool {
        matches!(
            self,
            Self::Snapshot(EnvelopeError::Damaged)
                | Self::Journal(_, EnvelopeError::Damaged)
                | Self::Gap(_)
                | Self::Game(LoadError::Damaged(_))
        )
    }
}

pub(crate) struct Recovered {
    pub run: Run,
    pub recorder: ReplayRecorder,
    /// Entries at the end of the journal that no longer lead where they did, and are left out.
    pub diverged: usize,
}

impl Run {
    pub(crate) fn new(game: Game, invite: Option<Fingerprint>, score: ScoreState) -> Self {
        Self { game, roster: Roster::new(invite), score, position: 0 }
    }

    /// Returns the events if the entry was a step of the game.
    pub(crate) fn apply(&mut self, entry: &Entry) -> Result<Option<Vec<Event>>, Refusal> {
        let events = entry.input().map(|input| self.game.step(input)).transpose()?;
        let roster = &mut self.roster;
        let joined = events.iter().flatten().filter_map(|event| match *event {
            Event::Joined { hero } => Some(hero),
            _ => None,
        });
        match *entry {
            Entry::Play(Input::Remove { hero }) => roster.remove(hero),
            Entry::Play(_) => {}
            Entry::Seat(_, token) => {
                for hero in joined {
                    roster.seats.insert(hero, token);
                    roster.founder = roster.founder.or((self.position == 0).then_some(token));
                    roster.owner.get_or_insert(hero);
                }
            }
            Entry::Recruit(_) => roster.companions.extend(joined),
            Entry::Lend(hero, true) => _ = roster.lent.insert(hero),
            Entry::Lend(hero, false) => _ = roster.lent.remove(&hero),
            Entry::Reseat(hero, token) => _ = roster.seats.insert(hero, token),
            Entry::Met(hero, ref others, met) => roster.set_met(hero, others, met),
            Entry::Lock(locked) => roster.locked = locked,
            Entry::Patience(patience) => roster.patience = Some(patience),
        }
        roster.dismissed_on_floor &= !events.as_deref().is_some_and(replay::enters_floor);
        self.score.follow(roster, events.as_deref().unwrap_or_default());
        self.position += 1;
        Ok(events)
    }

    /// The row for the entry that was applied last.
    pub(crate) fn journal_row(&self, entry: &Entry) -> JournalRow {
        let line = rmp_serde::to_vec_named(&Line { entry, check: self.game.check_value() });
        JournalRow {
            position: self.position,
            blob: envelope::wrap(&line.expect("an entry has no fallible fields")),
        }
    }

    pub(crate) fn snapshot(&self) -> Vec<u8> {
        let (roster, score) = (self.roster.clone(), self.score.clone());
        let cover = Header { rules: RULES_VERSION, position: self.position, roster, score };
        let mut bytes = rmp_serde::to_vec_named(&cover).expect("a cover has no fallible fields");
        bytes.extend(self.game.save());
        envelope::pack(&bytes)
    }

    pub(crate) fn recover(content: &Arc<Content>, saved: &SavedRun) -> Result<Recovered, OpenRunError> {
        let mut journal = &saved.journal[..];
        loop {
            let mut run = Self::from_snapshot(content, &saved.snapshot)?;
            let mut recorder = ReplayRecorder::new(&run);
            let lines = read_journal(run.position, journal)?;
            let disagreement = lines
                .iter()
                .position(|line| !line.as_ref().is_some_and(|line| run.redo(line, &mut recorder)));
            match disagreement {
                // The entry that disagrees has left its mark, so start again without it.
                Some(agreed) => journal = &journal[..agreed],
                None => {
                    return Ok(Recovered { run, recorder, diverged: saved.journal.len() - journal.len() });
                }
            }
        }
    }

    /// The roster as a snapshot has it. The game is not decoded, so no content is needed.
    pub(crate) fn read_roster(snapshot: &[u8]) -> Result<Roster, OpenRunError> {
        let bytes = envelope::unpack(snapshot).map_err(OpenRunError::Snapshot)?;
        Ok(Header::read(&mut &bytes[..])?.roster)
    }

    fn from_snapshot(content: &Arc<Content>, snapshot: &[u8]) -> Result<Self, OpenRunError> {
        let bytes = envelope::unpack(snapshot).map_err(OpenRunError::Snapshot)?;
        let mut rest = &bytes[..];
        let Header { rules, position, roster, score } = Header::read(&mut rest)?;
        if rules > RULES_VERSION {
            return Err(OpenRunError::NewerRules);
        }
        Ok(Self { game: Game::load(content.clone(), rest)?, roster, score, position })
    }

    /// Whether the line leads where it did when it was written.
    fn redo(&mut self, line: &Line<Entry>, recorder: &mut ReplayRecorder) -> bool {
        let Ok(events) = self.apply(&line.entry) else { return false };
        if let Some(events) = events {
            recorder.record_step(self, events);
        }
        self.game.check_value() == line.check
    }
}

/// A row that is undamaged and yet unreadable comes from other rules, and is None.
fn read_journal(after: u64, rows: &[JournalRow]) -> Result<Vec<Option<Line<Entry>>>, OpenRunError> {
    let read = |(nth, row): (u64, &JournalRow)| {
        let position = after.saturating_add(nth);
        if row.position != position {
            return Err(OpenRunError::Gap(position));
        }
        let bytes = envelope::unwrap(&row.blob).map_err(|error| OpenRunError::Journal(position, error))?;
        Ok(rmp_serde::from_slice(bytes).ok())
    };
    (1..).zip(rows).map(read).collect()
}

/// A stored game, laid open for checks from outside its host.
pub struct Audit {
    /// As the snapshot has it.
    pub game: Game,
    /// The journal's inputs since.
    pub inputs: Vec<Input>,
}

pub fn audit(content: &Arc<Content>, saved: &SavedRun) -> Result<Audit, OpenRunError> {
    let run = Run::from_snapshot(content, &saved.snapshot)?;
    Ok(Audit { inputs: read_inputs(run.position, &saved.journal)?, game: run.game })
}

impl Audit {
    /// The inputs in any unbroken stretch of a journal.
    pub fn inputs_in(rows: &[JournalRow]) -> Result<Vec<Input>, OpenRunError> {
        read_inputs(rows.first().map_or(0, |row| row.position.saturating_sub(1)), rows)
    }
}

fn read_inputs(after: u64, rows: &[JournalRow]) -> Result<Vec<Input>, OpenRunError> {
    let mut inputs = Vec::new();
    for (line, row) in read_journal(after, rows)?.iter().zip(rows) {
        inputs.extend(line.as_ref().ok_or(OpenRunError::Foreign(row.position))?.entry.input().cloned());
    }
    Ok(inputs)
}

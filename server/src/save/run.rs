//! All of a game that outlives its host: a snapshot, and the journal of entries since.

use std::sync::Arc;

use engine::{Content, Game, Input, LoadError, RULES_VERSION, Refusal};
use protocol::{Event, Id};
use serde::{Deserialize, Serialize};

use super::replay;
use super::replay::Camera;
use super::roster::{Patience, Roster};
use super::score::Record;
use crate::secret::Fingerprint;
use crate::store::envelope;
use crate::store::envelope::SealError;
use crate::store::{Row, Saved};

pub(crate) struct Run {
    pub game: Game,
    pub roster: Roster,
    pub record: Record,
    /// How many entries have ever been applied.
    pub position: u64,
}

/// One line of the journal.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    Play(Input),
    /// An input that adds a hero, and whose hero it is.
    Seat(Input, Fingerprint),
    /// The party gave a hero to a new token.
    Reseat(Id, Fingerprint),
    Lock(bool),
    /// An input that adds a companion's hero.
    Recruit(Input),
    /// Whether a companion stands in for a hero's player.
    Lend(Id, bool),
    Patience(Patience),
    /// Whether a hero's player has been connected at the same time as those of these others.
    Met(Id, Vec<Id>, bool),
}

#[derive(Serialize, Deserialize)]
struct Line<E> {
    entry: E,
    /// Of the game that the entry led to.
    check: u32,
}

/// Comes before the game's own bytes in a snapshot.
#[derive(Serialize, Deserialize)]
struct Cover {
    rules: u32,
    position: u64,
    roster: Roster,
    #[serde(default)]
    record: Record,
}

impl Cover {
    /// Leaves `bytes` at the start of the game.
    fn read(bytes: &mut &[u8]) -> Result<Self, LoadError> {
        rmp_serde::from_read(bytes).map_err(|error| LoadError::Damaged(error.to_string()))
    }
}

/// Why a saved game does not open. It is left as it is.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("its snapshot {0}")]
    Snapshot(SealError),
    #[error("it was saved under the rules of a newer release")]
    NewerRules,
    #[error("entry {0} of its journal {1}")]
    Journal(u64, SealError),
    #[error("entry {0} of its journal was written under other rules")]
    Foreign(u64),
    #[error("entry {0} of its journal is missing")]
    Gap(u64),
    #[error(transparent)]
    Game(#[from] LoadError),
}

impl OpenError {
    /// Whether a backup would help, rather than another release or other content.
    pub(crate) fn is_damage(&self) -> bool {
        matches!(
            self,
            Self::Snapshot(SealError::Damaged)
                | Self::Journal(_, SealError::Damaged)
                | Self::Gap(_)
                | Self::Game(LoadError::Damaged(_))
        )
    }
}

pub(crate) struct Recovered {
    pub run: Run,
    pub camera: Camera,
    /// Entries at the end of the journal that no longer lead where they did, and are left out.
    pub disputed: usize,
}

impl Run {
    pub(crate) fn new(game: Game, invite: Option<Fingerprint>, record: Record) -> Self {
        Self { game, roster: Roster::new(invite), record, position: 0 }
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
        roster.dismissed_here &= !events.as_deref().is_some_and(replay::reaches_a_floor);
        self.record.follow(roster, events.as_deref().unwrap_or_default());
        self.position += 1;
        Ok(events)
    }

    /// The row for the entry that was applied last.
    pub(crate) fn row(&self, entry: &Entry) -> Row {
        let line = rmp_serde::to_vec_named(&Line { entry, check: self.game.check_value() });
        Row { position: self.position, blob: envelope::seal(&line.expect("an entry has no fallible fields")) }
    }

    pub(crate) fn snapshot(&self) -> Vec<u8> {
        let (roster, record) = (self.roster.clone(), self.record.clone());
        let cover = Cover { rules: RULES_VERSION, position: self.position, roster, record };
        let mut bytes = rmp_serde::to_vec_named(&cover).expect("a cover has no fallible fields");
        bytes.extend(self.game.save());
        envelope::pack(&bytes)
    }

    pub(crate) fn recover(content: &Arc<Content>, saved: &Saved) -> Result<Recovered, OpenError> {
        let mut journal = &saved.journal[..];
        loop {
            let mut run = Self::from_snapshot(content, &saved.snapshot)?;
            let mut camera = Camera::new(&run);
            let lines = read_journal(run.position, journal)?;
            let disagreement =
                lines.iter().position(|line| !line.as_ref().is_some_and(|line| run.redo(line, &mut camera)));
            match disagreement {
                // The entry that disagrees has left its mark, so start again without it.
                Some(agreed) => journal = &journal[..agreed],
                None => return Ok(Recovered { run, camera, disputed: saved.journal.len() - journal.len() }),
            }
        }
    }

    /// The roster as a snapshot has it. The game is not decoded, so no content is needed.
    pub(crate) fn roster_in(snapshot: &[u8]) -> Result<Roster, OpenError> {
        let bytes = envelope::unpack(snapshot).map_err(OpenError::Snapshot)?;
        Ok(Cover::read(&mut &bytes[..])?.roster)
    }

    fn from_snapshot(content: &Arc<Content>, snapshot: &[u8]) -> Result<Self, OpenError> {
        let bytes = envelope::unpack(snapshot).map_err(OpenError::Snapshot)?;
        let mut rest = &bytes[..];
        let Cover { rules, position, roster, record } = Cover::read(&mut rest)?;
        if rules > RULES_VERSION {
            return Err(OpenError::NewerRules);
        }
        Ok(Self { game: Game::load(content.clone(), rest)?, roster, record, position })
    }

    /// Whether the line leads where it did when it was written.
    fn redo(&mut self, line: &Line<Entry>, camera: &mut Camera) -> bool {
        let Ok(events) = self.apply(&line.entry) else { return false };
        if let Some(events) = events {
            camera.shoot(self, events);
        }
        self.game.check_value() == line.check
    }
}

impl Entry {
    fn input(&self) -> Option<&Input> {
        match self {
            Self::Play(input) | Self::Seat(input, _) | Self::Recruit(input) => Some(input),
            Self::Reseat(..) | Self::Lock(_) | Self::Lend(..) | Self::Patience(_) | Self::Met(..) => None,
        }
    }
}

/// A row that is undamaged and yet unreadable comes from other rules, and is None.
fn read_journal(after: u64, rows: &[Row]) -> Result<Vec<Option<Line<Entry>>>, OpenError> {
    let read = |(nth, row): (u64, &Row)| {
        let position = after.saturating_add(nth);
        if row.position != position {
            return Err(OpenError::Gap(position));
        }
        let bytes = envelope::unseal(&row.blob).map_err(|error| OpenError::Journal(position, error))?;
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

pub fn audit(content: &Arc<Content>, saved: &Saved) -> Result<Audit, OpenError> {
    let run = Run::from_snapshot(content, &saved.snapshot)?;
    Ok(Audit { inputs: read_inputs(run.position, &saved.journal)?, game: run.game })
}

impl Audit {
    /// The inputs in any unbroken stretch of a journal.
    pub fn inputs_in(rows: &[Row]) -> Result<Vec<Input>, OpenError> {
        read_inputs(rows.first().map_or(0, |row| row.position.saturating_sub(1)), rows)
    }
}

fn read_inputs(after: u64, rows: &[Row]) -> Result<Vec<Input>, OpenError> {
    let mut inputs = Vec::new();
    for (line, row) in read_journal(after, rows)?.iter().zip(rows) {
        inputs.extend(line.as_ref().ok_or(OpenError::Foreign(row.position))?.entry.input().cloned());
    }
    Ok(inputs)
}

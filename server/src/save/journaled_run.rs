use std::sync::Arc;

use engine::{Content, Game, Input, LoadError, RULES_VERSION, Refusal};
use protocol::Event;
use serde::{Deserialize, Serialize};

use super::error::OpenRunError;
use super::journal_entry::{self, Entry};
use super::roster::Roster;
use super::score::ScoreState;
use crate::secret::SecretHash;
use crate::store::{JournalRow, envelope};

pub(crate) struct Run {
    pub game: Game,
    pub roster: Roster,
    pub score: ScoreState,
    /// The number of journal entries applied since the run began.
    pub position: u64,
}

/// A snapshot is this header followed by the engine's own save.
#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(rename = "rules")]
    rules_version: u32,
    position: u64,
    roster: Roster,
    #[serde(default, rename = "record")]
    score: ScoreState,
}

impl Header {
    fn read(bytes: &mut &[u8]) -> Result<Self, LoadError> {
        rmp_serde::from_read(bytes).map_err(|error| LoadError::Damaged(error.to_string()))
    }
}

impl Run {
    pub(crate) fn new(game: Game, invite: Option<SecretHash>, score: ScoreState) -> Self {
        Self { game, roster: Roster::new(invite), score, position: 0 }
    }

    /// Returns the resulting game events, or `None` if `entry` changes only the roster of players.
    pub(crate) fn apply(&mut self, entry: &Entry) -> Result<Option<Vec<Event>>, Refusal> {
        let old_lesson_companion = self.game.lesson_companion();
        let events = entry.input().map(|input| self.game.step(input)).transpose()?;
        let roster = &mut self.roster;
        let lesson_companion = self.game.lesson_companion();
        roster.companions.retain(|&hero| Some(hero) != old_lesson_companion);
        roster.companions.extend(lesson_companion);
        let joined = events.iter().flatten().filter_map(|event| match *event {
            Event::Joined { hero } if Some(hero) != lesson_companion => Some(hero),
            _ => None,
        });
        match *entry {
            Entry::Play(Input::Remove { hero }) => roster.remove(hero),
            Entry::Play(_) => {}
            Entry::AddPlayer(_, token) => {
                for hero in joined {
                    roster.players.insert(hero, token);
                    roster.creator = roster.creator.or((self.position == 0).then_some(token));
                    roster.owner.get_or_insert(hero);
                }
            }
            Entry::AddCompanion(_) => roster.companions.extend(joined),
            Entry::StandIn(hero, true) => _ = roster.stand_ins.insert(hero),
            Entry::StandIn(hero, false) => _ = roster.stand_ins.remove(&hero),
            Entry::TransferHero(hero, token) => _ = roster.players.insert(hero, token),
            Entry::Met(hero, ref others, met) => roster.set_met(hero, others, met),
            Entry::TopRung(hero, rung) => _ = roster.top_rungs.insert(hero, rung),
            Entry::QuickSlots(hero, ref slots) => _ = roster.quick_slots.insert(hero, slots.clone()),
            Entry::Lock(locked) => roster.locked = locked,
            Entry::Patience(patience) => roster.patience = Some(patience),
        }
        roster.dismissed_on_floor &= !events.as_deref().is_some_and(enters_floor);
        if self.game.has_set_out() {
            self.score.update(roster, events.as_deref().unwrap_or_default());
        }
        self.position += 1;
        Ok(events)
    }

    /// `entry` must be the entry that was applied last.
    pub(crate) fn journal_row(&self, entry: &Entry) -> JournalRow {
        JournalRow { position: self.position, blob: journal_entry::encode(entry, self.game.check_value()) }
    }

    pub(crate) fn snapshot(&self) -> Vec<u8> {
        let (roster, score) = (self.roster.clone(), self.score.clone());
        let header = Header { rules_version: RULES_VERSION, position: self.position, roster, score };
        let mut bytes = rmp_serde::to_vec_named(&header).expect("a header has no fallible fields");
        bytes.extend(self.game.save());
        envelope::encode_compressed(&bytes)
    }

    /// Decodes only the snapshot's header, so the game's content definitions need not be loaded.
    pub(crate) fn read_roster(snapshot: &[u8]) -> Result<Roster, OpenRunError> {
        let bytes = envelope::decode_compressed(snapshot).map_err(OpenRunError::Snapshot)?;
        Ok(Header::read(&mut &bytes[..])?.roster)
    }

    pub(super) fn from_snapshot(content: &Arc<Content>, snapshot: &[u8]) -> Result<Self, OpenRunError> {
        let bytes = envelope::decode_compressed(snapshot).map_err(OpenRunError::Snapshot)?;
        let mut rest = &bytes[..];
        let Header { rules_version, position, roster, score } = Header::read(&mut rest)?;
        if rules_version > RULES_VERSION {
            return Err(OpenRunError::NewerRules);
        }
        Ok(Self { game: Game::load(content.clone(), rest)?, roster, score, position })
    }
}

pub(crate) fn enters_floor(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Arrived { .. }))
}

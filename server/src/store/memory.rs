use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{Status, limits};

use super::*;

#[derive(Default)]
pub struct MemoryStore {
    runs: BTreeMap<RunId, StoredRun>,
    playing: BTreeMap<Arc<str>, RunId>,
    /// The runs' summaries, least recently played first.
    cards: Vec<StoredSummary>,
    /// Maps a daily dungeon's name and a player to the id of that player's first attempt at it.
    first_tries: BTreeMap<(String, String), String>,
    text_tables: Option<rusqlite::Connection>,
}

#[derive(Default)]
struct StoredRun {
    name: Arc<str>,
    epoch: u64,
    snapshot: Vec<u8>,
    journal: Vec<JournalRow>,
    replay: Vec<Vec<u8>>,
}

impl MemoryStore {
    pub fn saved(&self, run: &RunId) -> Option<SavedRun> {
        let stored = self.runs.get(run)?;
        let lease = RunLease { run: run.clone(), epoch: stored.epoch };
        let (snapshot, journal) = (stored.snapshot.clone(), stored.journal.clone());
        Some(SavedRun { lease, snapshot, journal, content: JournalContent::Current })
    }

    fn find(&self, selector: &RunSelector) -> Option<RunId> {
        match selector {
            RunSelector::ByName(name) => self.playing.get(name).cloned(),
            RunSelector::ById(run) => Some(run.clone()),
        }
    }

    fn commit_one(&mut self, Commit { lease, change, card }: &Commit) -> Result<()> {
        if let Change::Create { name, .. } = change {
            if self.playing.contains_key(name) || self.runs.contains_key(&lease.run) {
                return Err(StoreError::Taken);
            }
            self.playing.insert(name.clone(), lease.run.clone());
            self.runs.insert(lease.run.clone(), StoredRun { name: name.clone(), ..StoredRun::default() });
        }
        let stored = self
            .runs
            .get_mut(&lease.run)
            .filter(|stored| stored.epoch == lease.epoch)
            .ok_or(StoreError::Taken)?;
        match change {
            Change::Append(rows) => stored.journal.extend_from_slice(rows),
            Change::Create { first: checkpoint, .. } | Change::Checkpoint(checkpoint) => {
                let Checkpoint { snapshot, replay_chunk, status } = checkpoint.clone();
                (stored.snapshot, stored.journal) = (snapshot, Vec::new());
                stored.replay.push(replay_chunk);
                if status != Status::Playing && self.playing.get(&stored.name) == Some(&lease.run) {
                    self.playing.remove(&stored.name);
                }
            }
        }
        card.iter().for_each(|card| self.write_card(StoredSummary::clone(card)));
        Ok(())
    }

    fn write_card(&mut self, mut card: StoredSummary) {
        let (daily, summary) = (card.daily_name(), &mut card.summary);
        for player in &card.daily_entrants {
            let first =
                self.first_tries.entry((daily.clone(), player.clone())).or_insert(summary.run.clone());
            summary.retry |= *first != summary.run;
        }
        self.cards.retain(|stored| stored.summary.run != summary.run);
        self.cards.push(card);
    }
}

impl Store for MemoryStore {
    fn acquire(&mut self, selector: &RunSelector) -> Result<Option<SavedRun>> {
        Ok(self.find(selector).and_then(|run| {
            self.runs.get_mut(&run)?.epoch += 1;
            self.saved(&run)
        }))
    }

    fn peek(&mut self, selector: &RunSelector) -> Result<Option<PeekedRun>> {
        Ok(self.find(selector).and_then(|run| {
            let StoredRun { name, snapshot, .. } = self.runs.get(&run)?;
            Some(PeekedRun { run, name: name.to_string(), snapshot: snapshot.clone() })
        }))
    }

    fn commit(&mut self, batch: &[Commit]) -> Vec<Result<()>> {
        batch.iter().map(|commit| self.commit_one(commit)).collect()
    }

    fn release(&mut self, _: &RunLease) -> Result<()> {
        Ok(())
    }

    fn replay_page(&mut self, run: &RunId, skip: usize) -> Result<Vec<Vec<u8>>> {
        let chunks = self.runs.get(run).into_iter().flat_map(|stored| &stored.replay);
        Ok(chunks.skip(skip).take(CHUNKS_PER_PAGE).cloned().collect())
    }

    fn list_runs(&mut self, query: &RunQuery, audience: Audience) -> Result<Vec<RunCard>> {
        let matches_query = |&card @ StoredSummary { summary, .. }: &&StoredSummary| match query {
            RunQuery::Open | RunQuery::Best(_) | RunQuery::Daily(..) => {
                summaries::board_of(summary) == Some(query.sql_param())
            }
            RunQuery::WithReplay => true,
            RunQuery::IdPrefix(start) => summary.run.starts_with(start),
            RunQuery::PlayedBy(player) => card.current_players().contains(player),
        };
        let visible = self.cards.iter().filter(|card| !card.private || query.shows_private(audience));
        let mut summaries: Vec<_> = visible.filter(matches_query).map(|card| &card.summary).collect();
        match query {
            RunQuery::Best(_) | RunQuery::Daily(..) => {
                summaries.sort_by_key(|summary| (summary.retry, Reverse(summary.points)))
            }
            _ => summaries.reverse(),
        }
        Ok(summaries.into_iter().take(limits::LISTED_RUNS).cloned().collect())
    }

    fn delete(&mut self, selector: &RunSelector) -> Result<Option<String>> {
        Ok(self.find(selector).and_then(|run| {
            self.playing.retain(|_, playing| *playing != run);
            self.cards.retain(|card| card.summary.run != *run.0);
            Some(self.runs.remove(&run)?.name.to_string())
        }))
    }
}

impl TextTables for MemoryStore {
    fn run_sql(&mut self, _: Access, sql: &str, params: &[Option<&str>]) -> Result<Vec<TextRow>> {
        let db =
            self.text_tables.get_or_insert_with(|| sqlite::schema::in_memory().expect("the schema is valid"));
        sqlite::run_sql(db, sql, params)
    }
}

#[cfg(test)]
super::conformance_tests::suite!(|| Some((MemoryStore::default(), ())));

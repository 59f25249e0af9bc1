use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::sync::Arc;

use protocol::{Day, Ranking, RunCard, Status, limits};

use super::{
    Audience, Change, Checkpoint, Commit, Credential, JournalContent, JournalRow, Lease, PeekedRun, RunId,
    RunQuery, RunSelector, SavedRun, Store, StoreError, StoredCard,
};

#[derive(Clone, Debug, Default)]
pub struct MemoryStore {
    runs: BTreeMap<RunId, StoredRun>,
    playing: BTreeMap<Arc<str>, RunId>,
    /// Ordered by last play, oldest first.
    cards: Vec<StoredCard>,
    /// The id of each player's first daily run of each day.
    first_tries: BTreeMap<(Day, String), String>,
    secret: Option<String>,
    guest_prefs: BTreeMap<String, String>,
    credentials: BTreeMap<String, Credential>,
    bans: BTreeSet<IpAddr>,
}

#[derive(Clone, Debug, Default)]
struct StoredRun {
    name: Arc<str>,
    epoch: u64,
    snapshot: Vec<u8>,
    journal: Vec<JournalRow>,
    replay: Vec<Vec<u8>>,
}

impl MemoryStore {
    /// Loads a run without claiming it.
    pub fn saved(&self, run: &RunId) -> Option<SavedRun> {
        let stored = self.runs.get(run)?;
        let lease = Lease { run: run.clone(), epoch: stored.epoch };
        let (snapshot, journal) = (stored.snapshot.clone(), stored.journal.clone());
        Some(SavedRun { lease, snapshot, journal, content: JournalContent::Current })
    }

    fn find(&self, selector: &RunSelector) -> Option<RunId> {
        match selector {
            RunSelector::ByName(name) => self.playing.get(name).cloned(),
            RunSelector::ById(run) => Some(run.clone()),
        }
    }

    fn commit_one(&mut self, Commit { lease, change, card }: &Commit) -> Result<(), StoreError> {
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
        card.iter().for_each(|card| self.write_card(StoredCard::clone(card)));
        Ok(())
    }

    fn write_card(&mut self, mut card: StoredCard) {
        let summary = &mut card.summary;
        for player in &card.daily_entrants {
            let first = self.first_tries.entry((summary.day, player.clone())).or_insert(summary.run.clone());
            summary.retry |= *first != summary.run;
        }
        self.cards.retain(|stored| stored.summary.run != summary.run);
        self.cards.push(card);
    }
}

impl Store for MemoryStore {
    fn claim(&mut self, selector: &RunSelector) -> Result<Option<SavedRun>, StoreError> {
        Ok(self.find(selector).and_then(|run| {
            self.runs.get_mut(&run)?.epoch += 1;
            self.saved(&run)
        }))
    }

    fn peek(&mut self, selector: &RunSelector) -> Result<Option<PeekedRun>, StoreError> {
        Ok(self.find(selector).and_then(|run| {
            let StoredRun { name, snapshot, .. } = self.runs.get(&run)?;
            let is_over = self.playing.get(name) != Some(&run);
            Some(PeekedRun { run, name: name.to_string(), is_over, snapshot: snapshot.clone() })
        }))
    }

    fn commit(&mut self, batch: &[Commit]) -> Vec<Result<(), StoreError>> {
        batch.iter().map(|commit| self.commit_one(commit)).collect()
    }

    fn release(&mut self, _: &Lease) -> Result<(), StoreError> {
        Ok(())
    }

    fn replay_page(&mut self, run: &RunId, skip: usize) -> Result<Vec<Vec<u8>>, StoreError> {
        let chunks = self.runs.get(run).into_iter().flat_map(|stored| &stored.replay);
        Ok(chunks.skip(skip).take(super::CHUNKS_PER_PAGE).cloned().collect())
    }

    fn cards(&mut self, run_query: &RunQuery, audience: Audience) -> Result<Vec<RunCard>, StoreError> {
        let matches_query = |&card @ StoredCard { summary, .. }: &&StoredCard| match run_query {
            RunQuery::Open => summary.status == Status::Playing,
            RunQuery::Best => summary.status != Status::Playing && summary.ranking == Ranking::Ranked,
            RunQuery::Daily(day) => {
                summary.status != Status::Playing && summary.ranking == Ranking::Daily && summary.day == *day
            }
            RunQuery::WithReplay => true,
            RunQuery::IdPrefix(start) => summary.run.starts_with(start),
            RunQuery::PlayedBy(player) => card.current_players().contains(player),
        };
        let visible = self.cards.iter().filter(|card| !card.private || run_query.shows_private(audience));
        let mut summaries: Vec<_> = visible.filter(matches_query).map(|card| &card.summary).collect();
        match run_query {
            RunQuery::Best | RunQuery::Daily(_) => {
                summaries.sort_by_key(|summary| (summary.retry, Reverse(summary.points)))
            }
            _ => summaries.reverse(),
        }
        Ok(summaries.into_iter().take(limits::LISTED_RUNS).cloned().collect())
    }

    fn secret(&mut self, initial: &str) -> Result<String, StoreError> {
        Ok(self.secret.get_or_insert_with(|| initial.to_owned()).clone())
    }

    fn guest_prefs(&mut self, guest: &str) -> Result<Option<String>, StoreError> {
        Ok(self.guest_prefs.get(guest).cloned())
    }

    fn set_guest_prefs(&mut self, guest: &str, prefs: &str) -> Result<(), StoreError> {
        self.guest_prefs.insert(guest.to_owned(), prefs.to_owned());
        Ok(())
    }

    fn credential(&mut self, hash: &str) -> Result<Option<Credential>, StoreError> {
        Ok(self.credentials.get(hash).cloned())
    }

    fn credentials_of(&mut self, player: &str) -> Result<Vec<Credential>, StoreError> {
        Ok(self.credentials.values().filter(|credential| credential.player == player).cloned().collect())
    }

    fn add_credential(&mut self, credential: &Credential) -> Result<(), StoreError> {
        self.credentials.entry(credential.hash.clone()).or_insert_with(|| credential.clone());
        Ok(())
    }

    fn revoke_credentials(&mut self, player: &str, except_hash: &str) -> Result<(), StoreError> {
        self.credentials.retain(|hash, credential| credential.player != player || hash == except_hash);
        Ok(())
    }

    fn delete(&mut self, selector: &RunSelector) -> Result<Option<String>, StoreError> {
        Ok(self.find(selector).and_then(|run| {
            self.playing.retain(|_, playing| *playing != run);
            self.cards.retain(|card| card.summary.run != *run.0);
            Some(self.runs.remove(&run)?.name.to_string())
        }))
    }

    fn set_ban(&mut self, address: IpAddr, banned: bool) -> Result<bool, StoreError> {
        Ok(if banned { self.bans.insert(address) } else { self.bans.remove(&address) })
    }

    fn is_banned(&mut self, address: IpAddr) -> Result<bool, StoreError> {
        Ok(self.bans.contains(&address))
    }

    fn bans(&mut self) -> Result<Vec<IpAddr>, StoreError> {
        Ok(self.bans.iter().copied().collect())
    }
}

#[cfg(test)]
super::conformance::suite!(|| Some((MemoryStore::default(), ())));

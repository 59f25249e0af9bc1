use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::sync::Arc;

use protocol::{Day, Ranking, RunCard, Status, limits};

use super::{
    Audience, Change, Checkpoint, Commit, Credential, JournalContent, JournalRow, Lease, PeekedRun, RunId,
    RunQuery, RunSelector, SavedRun, Store, StoreError, StoredCard,
};

/// Keeps games for as long as the process lives.
#[derive(Clone, Debug, Default)]
pub struct MemoryStore {
    runs: BTreeMap<RunId, Kept>,
    playing: BTreeMap<Arc<str>, RunId>,
    /// The latest played last.
    cards: Vec<StoredCard>,
    first_tries: BTreeMap<(Day, String), String>,
    secret: Option<String>,
    keepsakes: BTreeMap<String, String>,
    credentials: BTreeMap<String, Credential>,
    bans: BTreeSet<IpAddr>,
}

#[derive(Clone, Debug, Default)]
struct Kept {
    name: Arc<str>,
    epoch: u64,
    snapshot: Vec<u8>,
    journal: Vec<JournalRow>,
    replay: Vec<Vec<u8>>,
}

impl MemoryStore {
    /// Loads a run without claiming it.
    pub fn saved(&self, run: &RunId) -> Option<SavedRun> {
        let kept = self.runs.get(run)?;
        let lease = Lease { run: run.clone(), epoch: kept.epoch };
        let (snapshot, journal) = (kept.snapshot.clone(), kept.journal.clone());
        Some(SavedRun { lease, snapshot, journal, content: JournalContent::Current })
    }

    fn find(&self, wanted: &RunSelector) -> Option<RunId> {
        match wanted {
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
            self.runs.insert(lease.run.clone(), Kept { name: name.clone(), ..Kept::default() });
        }
        let kept = self
            .runs
            .get_mut(&lease.run)
            .filter(|kept| kept.epoch == lease.epoch)
            .ok_or(StoreError::Taken)?;
        match change {
            Change::Append(rows) => kept.journal.extend_from_slice(rows),
            Change::Create { first: fold, .. } | Change::Checkpoint(fold) => {
                let Checkpoint { snapshot, replay_chunk, status } = fold.clone();
                (kept.snapshot, kept.journal) = (snapshot, Vec::new());
                kept.replay.push(replay_chunk);
                if status != Status::Playing && self.playing.get(&kept.name) == Some(&lease.run) {
                    self.playing.remove(&kept.name);
                }
            }
        }
        card.iter().for_each(|card| self.keep_card(StoredCard::clone(card)));
        Ok(())
    }

    fn keep_card(&mut self, mut card: StoredCard) {
        let summary = &mut card.summary;
        for player in &card.daily_entrants {
            let first = self.first_tries.entry((summary.day, player.clone())).or_insert(summary.run.clone());
            summary.retry |= *first != summary.run;
        }
        self.cards.retain(|kept| kept.summary.run != summary.run);
        self.cards.push(card);
    }
}

impl Store for MemoryStore {
    fn claim(&mut self, wanted: &RunSelector) -> Result<Option<SavedRun>, StoreError> {
        Ok(self.find(wanted).and_then(|run| {
            self.runs.get_mut(&run)?.epoch += 1;
            self.saved(&run)
        }))
    }

    fn peek(&mut self, wanted: &RunSelector) -> Result<Option<PeekedRun>, StoreError> {
        Ok(self.find(wanted).and_then(|run| {
            let Kept { name, snapshot, .. } = self.runs.get(&run)?;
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
        let chunks = self.runs.get(run).into_iter().flat_map(|kept| &kept.replay);
        Ok(chunks.skip(skip).take(super::CHUNKS_PER_PAGE).cloned().collect())
    }

    fn cards(&mut self, shelf: &RunQuery, audience: Audience) -> Result<Vec<RunCard>, StoreError> {
        let shelved = |&card @ StoredCard { summary, .. }: &&StoredCard| match shelf {
            RunQuery::Open => summary.status == Status::Playing,
            RunQuery::Best => summary.status != Status::Playing && summary.ranking == Ranking::Ranked,
            RunQuery::Daily(day) => {
                summary.status != Status::Playing && summary.ranking == Ranking::Daily && summary.day == *day
            }
            RunQuery::WithReplay => true,
            RunQuery::IdPrefix(start) => summary.run.starts_with(start),
            RunQuery::PlayedBy(player) => card.current_players().contains(player),
        };
        let shown = self.cards.iter().filter(|card| !card.private || shelf.shows_private(audience));
        let mut faces: Vec<_> = shown.filter(shelved).map(|card| &card.summary).collect();
        match shelf {
            RunQuery::Best | RunQuery::Daily(_) => {
                faces.sort_by_key(|summary| (summary.retry, Reverse(summary.points)))
            }
            _ => faces.reverse(),
        }
        Ok(faces.into_iter().take(limits::LISTED_RUNS).cloned().collect())
    }

    fn secret(&mut self, fresh: &str) -> Result<String, StoreError> {
        Ok(self.secret.get_or_insert_with(|| fresh.to_owned()).clone())
    }

    fn guest_prefs(&mut self, guest: &str) -> Result<Option<String>, StoreError> {
        Ok(self.keepsakes.get(guest).cloned())
    }

    fn set_guest_prefs(&mut self, guest: &str, keepsake: &str) -> Result<(), StoreError> {
        self.keepsakes.insert(guest.to_owned(), keepsake.to_owned());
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

    fn delete(&mut self, wanted: &RunSelector) -> Result<Option<String>, StoreError> {
        Ok(self.find(wanted).and_then(|run| {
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

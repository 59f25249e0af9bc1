use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::Connection;

use super::FOLDER;
use crate::store::sqlite::{files, read_only};

const KEEP_LATEST: usize = 3;
/// The number of past days whose last backup is kept, so that one busy day cannot displace all older backups.
const KEEP_DAYS: usize = 3;
/// A store younger than this may have been created by accident, after the real store was lost.
const YOUNG_STORE_AGE: Duration = Duration::from_hours(7 * 24);
/// A backup dated more than this far in the future was taken with a wrong clock, and sorts as the oldest.
const MAX_CLOCK_SKEW: Duration = Duration::from_hours(1);
const DATE_PREFIX_LEN: usize = "games-2026-12-25".len();

#[derive(Clone, Debug, Default)]
pub(super) struct Summary {
    /// `None` if the store was written by release 0.1.0, which recorded no identity.
    identity: Option<StoreIdentity>,
    schema: usize,
    pub runs: u64,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq)]
struct StoreIdentity {
    /// A store and all its backups share this id.
    id: String,
    created_at: SystemTime,
    /// Changes with every write to the store.
    revision: (i64, i64),
}

impl Summary {
    pub(super) fn of(db: &Connection) -> rusqlite::Result<Self> {
        let number = |query: &str| db.query_row(query, [], |row| row.get::<_, u64>(0));
        let identity =
            "SELECT id, created_at, revision, (SELECT coalesce(max(number), 0) FROM recent) FROM identity";
        let read_identity = || {
            let (id, created_at, changed, appended) =
                db.query_row(identity, [], |row| <(_, u32, _, _)>::try_from(row))?;
            let created_at = SystemTime::UNIX_EPOCH + Duration::from_secs(created_at.into());
            Ok::<_, rusqlite::Error>(StoreIdentity { id, created_at, revision: (changed, appended) })
        };
        let runs = number("SELECT count(*) FROM runs")?;
        let pages = number("PRAGMA page_count")?.saturating_sub(number("PRAGMA freelist_count")?);
        Ok(Self {
            identity: db.table_exists(None, "identity")?.then(read_identity).transpose()?,
            schema: number("PRAGMA user_version")? as usize,
            runs,
            bytes: pages * number("PRAGMA page_size")?,
        })
    }

    fn is_same_store(&self, other: &Self) -> bool {
        self.identity.as_ref().map(|it| &it.id) == other.identity.as_ref().map(|it| &it.id)
    }
}

struct Backup {
    path: PathBuf,
    name: String,
    summary: Option<Summary>,
}

pub(super) struct Catalog(Vec<Backup>);

impl Catalog {
    pub(super) fn read(data: &Path) -> Self {
        let read = |entry: fs::DirEntry| {
            let (path, name) =
                (entry.path(), entry.file_name().into_string().ok().filter(|it| is_backup_name(it))?);
            let summary = read_only::open(&path).ok().and_then(|(db, _)| Summary::of(&db).ok());
            Some(Backup { path, name, summary })
        };
        let entries = fs::read_dir(data.join(FOLDER)).into_iter().flatten().flatten();
        Self::sorted(entries.filter_map(read).collect(), SystemTime::now())
    }

    fn sorted(mut backups: Vec<Backup>, now: SystemTime) -> Self {
        let max_name = name_at(now + MAX_CLOCK_SKEW);
        backups
            .sort_by_cached_key(|backup| std::cmp::Reverse((backup.name <= max_name, backup.name.clone())));
        Self(backups)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The backups of `store` only. Other stores' backups are never deleted: they may be the last copies.
    fn entries_for<'a>(&'a self, store: &'a Summary) -> impl Iterator<Item = (&'a Backup, &'a Summary)> {
        let readable = self.0.iter().filter_map(|backup| Some((backup, backup.summary.as_ref()?)));
        readable.filter(|(_, summary)| summary.is_same_store(store))
    }

    pub(super) fn backups_of<'a>(&'a self, store: &'a Summary) -> impl Iterator<Item = &'a Path> {
        self.entries_for(store).map(|(backup, _)| &*backup.path)
    }

    pub(super) fn is_up_to_date(&self, store: &Summary) -> bool {
        let latest = self.entries_for(store).next().map(|(_, latest)| (&latest.identity, latest.schema));
        store.identity.is_some() && latest == Some((&store.identity, store.schema))
    }

    pub(super) fn has_backup_since(&self, store: &Summary, since: SystemTime, now: SystemTime) -> bool {
        let recent = name_at(since)..=name_at(now + MAX_CLOCK_SKEW);
        self.entries_for(store).any(|(backup, _)| recent.contains(&backup.name))
    }

    /// A file name that sorts after all existing backups, even those taken in the same second.
    pub(super) fn next_name(&self, now: SystemTime) -> String {
        let latest = self.0.first().map(|backup| &backup.name);
        let mut names =
            (0..MAX_CLOCK_SKEW.as_secs()).map(|seconds| name_at(now + Duration::from_secs(seconds)));
        names.find(|name| Some(name) > latest).unwrap_or_else(|| name_at(now))
    }

    /// The store's backups that can be deleted. The last backup of each schema version is kept.
    pub(super) fn expired(&self, store: &Summary) -> Vec<PathBuf> {
        let (mut days, mut schemas, mut expired) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for (index, (backup, summary)) in self.entries_for(store).enumerate() {
            let is_last_of_day = days.insert(&backup.name[..DATE_PREFIX_LEN]) && days.len() <= 1 + KEEP_DAYS;
            let is_last_of_schema = schemas.insert(summary.schema);
            if index >= KEEP_LATEST && !is_last_of_day && !is_last_of_schema {
                expired.push(backup.path.clone());
            }
        }
        expired
    }

    /// The backups to try restoring, newest first. Those of a store that seems created by accident come last.
    pub(super) fn restore_order(&self) -> Vec<PathBuf> {
        let mut backups = Vec::from_iter(self.0.iter().enumerate());
        backups.sort_by_key(|&(index, backup)| is_of_replacement_store(backup, &self.0[index..]));
        backups.into_iter().map(|(_, backup)| backup.path.clone()).collect()
    }
}

/// Whether the backup is of a store that seems created by accident, after the real one was lost: the store
/// was new, and an earlier backup of a different store has at least as many runs.
fn is_of_replacement_store(backup: &Backup, earlier: &[Backup]) -> bool {
    let Some(own @ Summary { identity: Some(identity), .. }) = &backup.summary else { return false };
    let mut earlier = earlier.iter().filter_map(|backup| backup.summary.as_ref());
    backup.name < name_at(identity.created_at + YOUNG_STORE_AGE)
        && earlier.any(|other| !other.is_same_store(own) && other.runs >= own.runs)
}

fn name_at(time: SystemTime) -> String {
    format!("games-{}.sqlite", files::timestamp(time))
}

fn is_backup_name(name: &str) -> bool {
    let shape = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "0");
    shape(name) == shape(&name_at(SystemTime::UNIX_EPOCH))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(day: u64, hour: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_hours(24 * day + hour)
    }

    fn store(id: &str, created_on: u64, runs: u64) -> Summary {
        let identity = StoreIdentity { id: id.into(), created_at: at(created_on, 0), revision: (0, 0) };
        Summary { identity: Some(identity), schema: 5, runs, ..Summary::default() }
    }

    /// A test catalog of `(day, hour, summary)` backups, each with the path `day.hour`. Today is day 100.
    fn catalog(backups: &[(u64, u64, &Summary)]) -> Catalog {
        let backup = |&(day, hour, summary): &(u64, u64, &Summary)| Backup {
            path: format!("{day}.{hour}").into(),
            name: name_at(at(day, hour)),
            summary: Some(summary.clone()),
        };
        Catalog::sorted(backups.iter().map(backup).collect(), at(100, 23))
    }

    #[test]
    fn rotation_keeps_the_latest_three_and_the_last_of_three_days_and_of_each_schema() {
        let (own, other) = (&store("own", 0, 1), &store("other", 0, 1));
        let old = &Summary { schema: 4, ..own.clone() };
        let mut backups = vec![(1, 0, other), (2, 0, old), (3, 0, old), (60, 0, own), (70, 0, own)];
        backups.extend([(80, 1, own), (80, 2, own), (90, 0, own)]);
        backups.extend((18..23).map(|hour| (100, hour, own)));
        assert_eq!(
            catalog(&backups).expired(own),
            ["100.19", "100.18", "80.1", "60.0", "2.0"].map(PathBuf::from)
        );
    }

    #[test]
    fn a_new_store_comes_first_only_once_it_is_a_week_old_or_has_more_runs() {
        let lost = &store("lost", 0, 3);
        for (created_on, runs, first) in [(99, 1, "90.0"), (99, 4, "100.0"), (92, 1, "100.0")] {
            let catalog = catalog(&[(90, 0, lost), (100, 0, &store("new", created_on, runs))]);
            assert_eq!(catalog.restore_order()[0], Path::new(first));
        }
    }

    #[test]
    fn a_backup_that_is_dated_in_the_future_is_not_the_latest() {
        let own = &store("own", 0, 1);
        let catalog = catalog(&[(90, 0, own), (900, 0, own)]);
        assert_eq!(catalog.restore_order()[0], Path::new("90.0"));
        assert!(!catalog.has_backup_since(own, at(99, 0), at(100, 0)));
        assert!(catalog.next_name(at(90, 0)) > name_at(at(90, 0)));
    }
}

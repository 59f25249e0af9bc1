//! The `history` table, which has a row for each player of each finished run. Every store uses the same SQL.
//!
//! A row holds only the finds that were new in its run, so a collection is the union of the player's rows.

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Day, FindKind, PastRun, RunCard, Status, limits};
use serde::{Deserialize, Serialize};

use super::Access::{Read, Write};
use super::{Result, RunId, Store, summaries};

/// Everything that a player has found, each as its kind and id.
pub(crate) type Finds = BTreeSet<(FindKind, String)>;

/// Asks to add one player's finished runs to another's record.
#[derive(Clone, Debug)]
pub struct RecordCopy {
    pub from: String,
    pub to: String,
    /// If set, only the runs that this player has finished too.
    pub shared_with: Option<String>,
}

/// One run in a player's record.
#[derive(Serialize, Deserialize)]
pub(crate) struct Row {
    pub run: String,
    day: Day,
    finds: Finds,
    /// `None` once the run has been deleted.
    entry: Option<PastRun>,
    /// The row came from a run file. A file can name any run, so such a row gives no access to the run.
    #[serde(skip, default = "imported_by_default")]
    imported: bool,
}

fn imported_by_default() -> bool {
    true
}

const FINISHED_AND_UNRECORDED: &str = "status <> 'playing' AND NOT recorded";

fn column(store: &mut dyn Store, sql: &str, params: &[&str]) -> Result<Vec<String>> {
    let params: Vec<_> = params.iter().copied().map(Some).collect();
    Ok(store.run_sql(Read, sql, &params)?.into_iter().flatten().flatten().collect())
}

fn count(store: &mut dyn Store, rows: &str, params: &[&str]) -> Result<u32> {
    let counts = column(store, &format!("SELECT CAST(count(*) AS TEXT) FROM {rows}"), params)?;
    Ok(counts.first().and_then(|count| count.parse().ok()).unwrap_or(0))
}

pub(crate) fn add(store: &mut dyn Store, player: &str, entry: &PastRun) -> Result<()> {
    let finds = entry.news.iter().map(|find| (find.kind, find.id.clone())).collect();
    let (run, day) = (entry.card.run.clone(), entry.card.day);
    insert(store, player, &Row { run, day, finds, entry: Some(entry.clone()), imported: false })
}

/// Keeps a row that the player already has for the run, unless that row is imported and this one is not.
pub(crate) fn insert(store: &mut dyn Store, player: &str, row: &Row) -> Result<()> {
    let won = row.entry.as_ref().is_some_and(|entry| entry.card.status == Status::Victory);
    let sql = format!(
        "INSERT INTO history SELECT $1, $2, $3, count(*), {won}, $4, $5, {} FROM history WHERE player = $1
         ON CONFLICT (player, run) DO UPDATE
         SET won = excluded.won, finds = excluded.finds, entry = excluded.entry, imported = FALSE
         WHERE history.imported AND NOT excluded.imported",
        row.imported
    );
    // The player's later rows leave out what an imported row has found, so its replacement must keep that.
    let replaced =
        column(store, "SELECT finds FROM history WHERE player = $1 AND run = $2", &[player, &row.run])?;
    let finds: Finds =
        replaced.iter().filter_map(|it| from_json::<Finds>(it)).flatten().chain(row.finds.clone()).collect();
    let (day, finds, entry) = (row.day.to_string(), to_json(&finds), row.entry.as_ref().map(to_json));
    store
        .run_sql(Write, &sql, &[Some(player), Some(&row.run), Some(&day), Some(&finds), entry.as_deref()])
        .map(drop)
}

/// The player's whole record, oldest first.
pub(crate) fn rows(store: &mut dyn Store, player: &str) -> Result<Vec<Row>> {
    let sql = "SELECT run, day, finds, entry, CASE WHEN imported THEN 'yes' END FROM history
               WHERE player = $1 ORDER BY day, position";
    let parse = |row: Vec<Option<String>>| {
        let [run, day, finds, entry, imported] = row.try_into().ok()?;
        let entry = entry.as_deref().and_then(from_json);
        let (day, finds) = (day?.parse().ok()?, from_json(&finds?)?);
        Some(Row { run: run?, day, finds, entry, imported: imported.is_some() })
    };
    Ok(store.run_sql(Read, sql, &[Some(player)])?.into_iter().filter_map(parse).collect())
}

pub(super) fn copy(store: &mut dyn Store, RecordCopy { from, to, shared_with }: &RecordCopy) -> Result<()> {
    let friends_rows = shared_with.as_ref().map(|friend| rows(store, friend)).transpose()?;
    let shared =
        friends_rows.map(|rows| BTreeMap::from_iter(rows.into_iter().map(|it| (it.run, it.imported))));
    for mut row in rows(store, from)? {
        // A friend passes on no more access to a run than their own row gives.
        let Some(&imported) = shared.as_ref().map_or(Some(&false), |runs| runs.get(&row.run)) else {
            continue;
        };
        row.imported |= imported;
        insert(store, to, &row)?;
    }
    Ok(())
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a record has no fallible fields")
}

/// A damaged row is logged and skipped, so that the rest of the record is still shown.
fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> Option<T> {
    serde_json::from_str(json)
        .inspect_err(|error| tracing::warn!(%error, "a row of a record is damaged"))
        .ok()
}

pub(crate) fn finds(store: &mut dyn Store, player: &str) -> Result<Finds> {
    let rows = column(store, "SELECT finds FROM history WHERE player = $1 AND finds <> '[]'", &[player])?;
    Ok(rows.iter().filter_map(|row| from_json::<Finds>(row)).flatten().collect())
}

/// The player's latest runs, after the first `skip`.
pub(crate) fn page(store: &mut dyn Store, player: &str, skip: u32) -> Result<Vec<PastRun>> {
    let sql = format!(
        "SELECT entry, (SELECT id FROM runs WHERE id = run AND NOT imported) FROM history
         WHERE player = $1 AND entry IS NOT NULL ORDER BY day DESC, position DESC LIMIT {} OFFSET CAST(CAST($2 AS TEXT) AS BIGINT)",
        limits::LISTED_RUNS
    );
    let rows = store.run_sql(Read, &sql, &[Some(player), Some(&skip.to_string())])?;
    let entry = |row: &Vec<Option<String>>| {
        let mut entry: PastRun = from_json(row.first()?.as_ref()?)?;
        entry.has_replay = row.get(1)?.is_some();
        Some(entry)
    };
    Ok(rows.iter().filter_map(entry).collect())
}

pub(crate) fn runs_and_wins(store: &mut dyn Store, player: &str) -> Result<(u32, u32)> {
    let runs = count(store, "history WHERE player = $1 AND entry IS NOT NULL", &[player])?;
    Ok((runs, count(store, "history WHERE player = $1 AND entry IS NOT NULL AND won", &[player])?))
}

/// Whether this store has seen the player finish the run.
pub(crate) fn has_finished(store: &mut dyn Store, player: &str, run: &str) -> Result<bool> {
    Ok(count(store, "history WHERE player = $1 AND run = $2 AND NOT imported", &[player, run])? > 0)
}

/// The ids of the runs that both players have finished.
pub(crate) fn shared_runs(store: &mut dyn Store, player: &str, friend: &str) -> Result<BTreeSet<String>> {
    let sql = "SELECT run FROM history WHERE player = $1 INTERSECT SELECT run FROM history WHERE player = $2";
    Ok(column(store, sql, &[player, friend])?.into_iter().collect())
}

/// The players of a run, whether or not it is over.
pub(crate) fn players_of(store: &mut dyn Store, run: &str) -> Result<Vec<String>> {
    column(
        store,
        "SELECT player FROM players WHERE run = $1
         UNION SELECT player FROM history WHERE run = $1 AND NOT imported",
        &[run],
    )
}

/// Whether a score or a record names the run. Both outlast a run that is pruned.
pub(crate) fn mentions_run(store: &mut dyn Store, run: &RunId) -> Result<bool> {
    Ok(count(store, "cards WHERE run = $1", &[&run.0])? + count(store, "history WHERE run = $1", &[&run.0])?
        > 0)
}

/// Whether the player has a hero or a record here.
pub(crate) fn mentions_player(store: &mut dyn Store, player: &str) -> Result<bool> {
    Ok(count(store, "players WHERE player = $1", &[player])?
        + count(store, "history WHERE player = $1", &[player])?
        > 0)
}

/// The finished runs that are not yet in their players' records, oldest first.
pub(crate) fn unrecorded_runs(store: &mut dyn Store) -> Result<Vec<RunId>> {
    let sql = format!("SELECT id FROM runs WHERE {FINISHED_AND_UNRECORDED} ORDER BY played_at, key");
    Ok(column(store, &sql, &[])?.into_iter().map(RunId::from).collect())
}

pub(crate) fn is_finished_and_unrecorded(store: &mut dyn Store, run: &RunId) -> Result<bool> {
    Ok(count(store, &format!("runs WHERE id = $1 AND {FINISHED_AND_UNRECORDED}"), &[&run.0])? > 0)
}

pub(crate) fn mark_recorded(store: &mut dyn Store, run: &RunId) -> Result<()> {
    store.run_sql(Write, "UPDATE runs SET recorded = TRUE WHERE id = $1", &[Some(&run.0)]).map(drop)
}

/// Each player and card of the daily runs that were pruned unrecorded, as in release 0.1.0. The `tries` table
/// still names their players, which is true of no other pruned run.
pub(crate) fn pruned_first_tries(store: &mut dyn Store) -> Result<Vec<(String, RunCard)>> {
    let sql = "SELECT player, face FROM tries JOIN cards ON cards.run = tries.run
               WHERE NOT kept AND NOT EXISTS (SELECT 1 FROM history WHERE history.run = tries.run) ORDER BY number";
    let pair = |row: Vec<Option<String>>| {
        let [player, card] = row.try_into().ok()?;
        Some((player?, summaries::decode(&card?)?))
    };
    Ok(store.run_sql(Read, sql, &[])?.into_iter().filter_map(pair).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{Durability, SqliteStore};

    fn row(find: &str, imported: bool) -> Row {
        let finds = [(FindKind::Badge, find.into())].into();
        Row { run: "r".into(), day: Day::default(), finds, entry: None, imported }
    }

    fn with_store(test: impl FnOnce(&mut dyn Store) -> Result<()>) {
        let folder = tempfile::tempdir().unwrap();
        test(&mut SqliteStore::open(folder.path(), Durability::EverySecond).unwrap()).unwrap();
    }

    #[test]
    fn finishing_a_run_here_replaces_its_imported_row_and_keeps_the_finds_of_both() {
        with_store(|store| {
            insert(store, "ada", &row("there", true))?;
            insert(store, "ada", &row("here", false))?;
            insert(store, "ada", &row("forged", true))?;
            assert_eq!(Vec::from_iter(finds(store, "ada")?.into_iter().map(|it| it.1)), ["here", "there"]);
            assert!(has_finished(store, "ada", "r")?);
            Ok(())
        });
    }

    #[test]
    fn a_friend_with_only_an_imported_row_passes_on_no_access_to_the_run() {
        with_store(|store| {
            insert(store, "ada", &row("a", false))?;
            insert(store, "bo", &row("b", true))?;
            copy(store, &RecordCopy { from: "ada".into(), to: "cy".into(), shared_with: Some("bo".into()) })?;
            assert_eq!((rows(store, "cy")?.len(), has_finished(store, "cy", "r")?), (1, false));
            Ok(())
        });
    }
}

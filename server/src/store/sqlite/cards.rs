//! The tables behind the lobby, the scoreboards and the daily run.

use protocol::{RunCard, limits};
use rusqlite::{Connection, params};

use crate::store::cards::{board_of, decode, encode};
use crate::store::{Audience, RunQuery, StoreError, StoredCard};

pub(super) fn write(db: &Connection, card: &StoredCard) -> rusqlite::Result<()> {
    let StoredCard { summary, private, daily_entrants, .. } = card;
    index_players(db, &summary.run, card.current_players())?;
    let (mut summary, day) = (summary.clone(), summary.day.to_string());
    // The no-op update makes `RETURNING` yield the player's earlier run when there is one.
    let mut first_try = db.prepare_cached(
        "INSERT INTO tries (day, player, run) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET run = run RETURNING run",
    )?;
    for player in daily_entrants {
        summary.retry |=
            first_try.query_row([&day, player, &summary.run], |row| row.get::<_, String>(0))? != summary.run;
    }
    // `REPLACE` gives the row the highest `number`, which keeps cards ordered by last play.
    db.prepare_cached(
        "REPLACE INTO cards (run, board, private, retry, points, face) VALUES (?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![
        summary.run,
        board_of(&summary),
        private,
        summary.retry,
        summary.points,
        encode(&summary)
    ])
    .map(drop)
}

/// Writes only the differences, since the players rarely change.
pub(super) fn index_players(db: &Connection, run: &str, players: &[String]) -> rusqlite::Result<()> {
    let players = serde_json::Value::from(players).to_string();
    for sql in [
        "DELETE FROM players WHERE run = ?1 AND player NOT IN (SELECT value FROM json_each(?2))",
        "INSERT OR IGNORE INTO players SELECT ?1, value FROM json_each(?2)",
    ] {
        db.prepare_cached(sql)?.execute([run, &players])?;
    }
    Ok(())
}

pub(super) fn read(
    db: &Connection,
    run_query: &RunQuery,
    audience: Audience,
) -> Result<Vec<RunCard>, StoreError> {
    let filter = match run_query {
        RunQuery::Open => "board = ?3 ORDER BY number DESC",
        RunQuery::Best | RunQuery::Daily(_) => "board = ?3 ORDER BY retry, points DESC, number",
        RunQuery::WithReplay => "kept AND ?3 = '' ORDER BY number DESC",
        RunQuery::IdPrefix(_) => "kept AND run >= ?3 AND run < ?3 || char(1114111) ORDER BY number DESC",
        RunQuery::PlayedBy(_) => "run IN (SELECT run FROM players WHERE player = ?3) ORDER BY number DESC",
    };
    let mut query =
        db.prepare_cached(&format!("SELECT face FROM cards WHERE private <= ?1 AND {filter} LIMIT ?2"))?;
    let values = params![run_query.shows_private(audience), limits::LISTED_RUNS, run_query.sql_param()];
    let rows = query.query_map(values, |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?;
    Ok(rows.iter().filter_map(|summary| decode(summary)).collect())
}

pub(super) fn private_and_unfinished(db: &Connection) -> rusqlite::Result<Vec<RunCard>> {
    let mut query = db.prepare("SELECT face FROM cards WHERE private AND board = ? ORDER BY number DESC")?;
    let rows = query
        .query_map([RunQuery::Open.sql_param()], |row| row.get(0))?
        .collect::<Result<Vec<String>, _>>()?;
    Ok(rows.iter().filter_map(|summary| decode(summary)).collect())
}

/// Deletes a pruned run's card, unless the card holds a score.
pub(super) fn prune(db: &Connection, run: &str) -> rusqlite::Result<()> {
    db.execute("DELETE FROM cards WHERE run = ? AND points IS NULL", [run])?;
    db.execute("UPDATE cards SET kept = FALSE WHERE run = ?", [run])?;
    Ok(())
}

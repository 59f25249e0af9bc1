use protocol::{RunCard, limits};
use rusqlite::{Connection, Params, params};

use crate::store::summaries::{board_of, decode, encode};
use crate::store::{Audience, Result, RunQuery, StoredSummary};

pub(super) fn write(db: &Connection, stored: &StoredSummary) -> rusqlite::Result<()> {
    let (mut card, day) = (stored.summary.clone(), stored.daily_name());
    index_players(db, &card.run, stored.current_players())?;
    // Record the player's first run in this dungeon. The no-op update lets `RETURNING` see an existing row.
    let mut first_try = db.prepare_cached(
        "INSERT INTO tries (day, player, run) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET run = run RETURNING run",
    )?;
    for player in &stored.daily_entrants {
        card.retry |=
            first_try.query_row([&day, player, &card.run], |row| row.get::<_, String>(0))? != card.run;
    }
    // `REPLACE` gives the row a new, highest `number`, so sorting by `number` orders runs by last play.
    db.prepare_cached(
        "REPLACE INTO cards (run, board, private, retry, points, face) VALUES (?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![card.run, board_of(&card), stored.private, card.retry, card.points, encode(&card)])
    .map(drop)
}

/// Updates the run's rows in the `players` table. Writes only the differences, since players rarely change.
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

pub(super) fn read(db: &Connection, query: &RunQuery, audience: Audience) -> Result<Vec<RunCard>> {
    let filter = match query {
        RunQuery::Open => "board = ?3 ORDER BY number DESC",
        RunQuery::Best(_) | RunQuery::Daily(..) => "board = ?3 ORDER BY retry, points DESC, number",
        RunQuery::WithReplay => "kept AND ?3 = '' ORDER BY number DESC",
        RunQuery::IdPrefix(_) => "kept AND run >= ?3 AND run < ?3 || char(1114111) ORDER BY number DESC",
        RunQuery::PlayedBy(_) => "run IN (SELECT run FROM players WHERE player = ?3) ORDER BY number DESC",
    };
    let values = params![query.shows_private(audience), limits::LISTED_RUNS, query.sql_param()];
    Ok(select(db, &format!("private <= ?1 AND {filter} LIMIT ?2"), values)?)
}

pub(super) fn private_and_unfinished(db: &Connection) -> rusqlite::Result<Vec<RunCard>> {
    select(db, "private AND board = ? ORDER BY number DESC", [RunQuery::Open.sql_param()])
}

fn select(db: &Connection, filter: &str, values: impl Params) -> rusqlite::Result<Vec<RunCard>> {
    let mut query = db.prepare_cached(&format!("SELECT face FROM cards WHERE {filter}"))?;
    let cards = query.query_map(values, |row| Ok(decode(&row.get::<_, String>(0)?)))?;
    cards.filter_map(Result::transpose).collect()
}

pub(super) fn prune(db: &Connection, run: &str) -> rusqlite::Result<()> {
    db.execute("DELETE FROM cards WHERE run = ? AND points IS NULL", [run])?;
    db.execute("UPDATE cards SET kept = FALSE WHERE run = ?", [run])?;
    Ok(())
}

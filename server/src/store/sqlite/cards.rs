//! The tables behind the lobby, the scoreboards and the daily run.

use protocol::{RunCard, limits};
use rusqlite::{Connection, params};

use crate::store::cards::{board_of, decode, encode};
use crate::store::{Audience, RunQuery, StoreError, StoredCard};

pub(super) fn write(db: &Connection, card: &StoredCard) -> rusqlite::Result<()> {
    let StoredCard { summary, private, daily_entrants, .. } = card;
    index_players(db, &summary.run, card.current_players())?;
    let (mut summary, day) = (summary.clone(), summary.day.to_string());
    // The update changes nothing, and is there so that an earlier try is returned.
    let mut first_try = db.prepare_cached(
        "INSERT INTO tries (day, player, run) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET run = run RETURNING run",
    )?;
    for player in daily_entrants {
        summary.retry |=
            first_try.query_row([&day, player, &summary.run], |row| row.get::<_, String>(0))? != summary.run;
    }
    // Replacing the row gives it the highest number, so numbers are in order of last play.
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

/// Writes only what differs, since most cards change no seat.
pub(super) fn index_players(db: &Connection, run: &str, players: &[String]) -> rusqlite::Result<()> {
    let players = serde_json::Value::from(players).to_string();
    for change in [
        "DELETE FROM players WHERE run = ?1 AND player NOT IN (SELECT value FROM json_each(?2))",
        "INSERT OR IGNORE INTO players SELECT ?1, value FROM json_each(?2)",
    ] {
        db.prepare_cached(change)?.execute([run, &players])?;
    }
    Ok(())
}

pub(super) fn read(
    db: &Connection,
    shelf: &RunQuery,
    audience: Audience,
) -> Result<Vec<RunCard>, StoreError> {
    let rest = match shelf {
        RunQuery::Open => "board = ?3 ORDER BY number DESC",
        RunQuery::Best | RunQuery::Daily(_) => "board = ?3 ORDER BY retry, points DESC, number",
        RunQuery::WithReplay => "kept AND ?3 = '' ORDER BY number DESC",
        RunQuery::IdPrefix(_) => "kept AND run >= ?3 AND run < ?3 || char(1114111) ORDER BY number DESC",
        RunQuery::PlayedBy(_) => "run IN (SELECT run FROM players WHERE player = ?3) ORDER BY number DESC",
    };
    let mut query =
        db.prepare_cached(&format!("SELECT face FROM cards WHERE private <= ?1 AND {rest} LIMIT ?2"))?;
    let asked = params![shelf.shows_private(audience), limits::LISTED_RUNS, shelf.key()];
    let faces = query.query_map(asked, |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?;
    Ok(faces.iter().filter_map(|summary| decode(summary)).collect())
}

pub(super) fn private_and_unfinished(db: &Connection) -> rusqlite::Result<Vec<RunCard>> {
    let mut query = db.prepare("SELECT face FROM cards WHERE private AND board = ? ORDER BY number DESC")?;
    let faces =
        query.query_map([RunQuery::Open.key()], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?;
    Ok(faces.iter().filter_map(|summary| decode(summary)).collect())
}

/// A score outlasts its run. Any other card goes with it.
pub(super) fn prune(db: &Connection, run: &str) -> rusqlite::Result<()> {
    db.execute("DELETE FROM cards WHERE run = ? AND points IS NULL", [run])?;
    db.execute("UPDATE cards SET kept = FALSE WHERE run = ?", [run])?;
    Ok(())
}

//! The tables behind the lobby, the scoreboards and the daily run.

use protocol::{Ranking, RunCard, Status, limits};
use rusqlite::{Connection, params};

use crate::store::{Audience, Card, Shelf, StoreError};

/// The `board` of a run that goes on. That of a finished daily run is its day.
const OPEN: &str = "open";
const BEST: &str = "best";

pub(super) fn write(db: &Connection, Card { face, private, tries }: &Card) -> rusqlite::Result<()> {
    let (mut face, day) = (face.clone(), face.day.to_string());
    // The update changes nothing, and is there so that an earlier try is returned.
    let mut first_try = db.prepare_cached(
        "INSERT INTO tries (day, player, run) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET run = run RETURNING run",
    )?;
    for player in tries {
        face.retry |=
            first_try.query_row([&day, player, &face.run], |row| row.get::<_, String>(0))? != face.run;
    }
    let board = match (face.status, face.ranking) {
        (Status::Playing, _) => Some(OPEN),
        (_, Ranking::Ranked) => Some(BEST),
        (_, Ranking::Daily) => Some(&*day),
        _ => None,
    };
    let json = serde_json::to_string(&face).expect("a card has no fallible fields");
    // Replacing the row gives it the highest number, so numbers are in order of last play.
    db.prepare_cached(
        "REPLACE INTO cards (run, board, private, retry, points, face) VALUES (?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![face.run, board, private, face.retry, face.points, json])
    .map(drop)
}

pub(super) fn read(db: &Connection, shelf: &Shelf, audience: Audience) -> Result<Vec<RunCard>, StoreError> {
    const RANKED: &str = "board = ?3 ORDER BY retry, points DESC, number";
    let (rest, key) = match shelf {
        Shelf::Open => ("board = ?3 ORDER BY number DESC", OPEN.to_owned()),
        Shelf::Best => (RANKED, BEST.to_owned()),
        Shelf::Daily(day) => (RANKED, day.to_string()),
        Shelf::Kept => ("kept AND ?3 = '' ORDER BY number DESC", String::new()),
        Shelf::StartingWith(start) => {
            ("kept AND run >= ?3 AND run < ?3 || char(1114111) ORDER BY number DESC", start.clone())
        }
    };
    let mut query =
        db.prepare_cached(&format!("SELECT face FROM cards WHERE private <= ?1 AND {rest} LIMIT ?2"))?;
    let asked = params![audience == Audience::Owner, limits::LISTED_RUNS, key];
    let faces = query.query_map(asked, |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?;
    // One damaged card must not take a whole board with it.
    let readable = |face: &String| {
        serde_json::from_str(face).inspect_err(|error| tracing::warn!(%error, "a run's card is damaged")).ok()
    };
    Ok(faces.iter().filter_map(readable).collect())
}

/// A score outlasts its run. Any other card goes with it.
pub(super) fn prune(db: &Connection, run: &str) -> rusqlite::Result<()> {
    db.execute("DELETE FROM cards WHERE run = ? AND points IS NULL", [run])?;
    db.execute("UPDATE cards SET kept = FALSE WHERE run = ?", [run])?;
    Ok(())
}

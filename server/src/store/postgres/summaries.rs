use protocol::{RunCard, limits};

use super::connection::Connection;
use crate::store::summaries::{board_of, decode, encode};
use crate::store::{Audience, Result, RunQuery, StoredSummary};

pub(super) fn write(db: &mut Connection, stored: &StoredSummary) -> Result<()> {
    let (mut card, day) = (stored.summary.clone(), stored.daily_name());
    index_players(db, &card.run, stored.current_players())?;
    // Record the player's first run in this dungeon. The no-op update lets `RETURNING` see an existing row.
    let first_try = "INSERT INTO tries VALUES ($1, $2, $3)
                     ON CONFLICT (day, player) DO UPDATE SET run = tries.run RETURNING run <> $3";
    for player in &stored.daily_entrants {
        card.retry |= db.query_opt(first_try, &[&day, player, &card.run])?.is_some_and(|row| row.get(0));
    }
    // Each write gives the row a new `number`, so sorting by `number` sorts by when runs were last played.
    let write = "INSERT INTO cards (run, board, private, retry, points, face) VALUES ($1, $2, $3, $4, $5, $6)
                 ON CONFLICT (run) DO UPDATE SET (number, board, private, retry, points, face) =
                     (excluded.number, $2, $3, $4, $5, $6)";
    let points = card.points.map(i64::from);
    db.query(write, &[&card.run, &board_of(&card), &stored.private, &card.retry, &points, &encode(&card)])
        .map(drop)
}

pub(super) fn index_players(db: &mut Connection, run: &str, players: &[String]) -> Result<()> {
    let index = "WITH gone AS (DELETE FROM players WHERE run = $1 AND player <> ALL ($2))
                 INSERT INTO players SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING";
    db.query(index, &[&run, &players]).map(drop)
}

pub(super) fn read(db: &mut Connection, query: &RunQuery, audience: Audience) -> Result<Vec<RunCard>> {
    let filter = match query {
        RunQuery::Open => "board = $3 ORDER BY number DESC",
        RunQuery::Best(_) | RunQuery::Daily(..) => "board = $3 ORDER BY retry, points DESC, number",
        RunQuery::WithReplay => "kept AND $3 = '' ORDER BY number DESC",
        // PostgreSQL rejects text that contains a NUL, so no id can match.
        RunQuery::IdPrefix(start) if start.contains('\0') => return Ok(Vec::new()),
        RunQuery::IdPrefix(_) => "kept AND run >= $3 AND run < $3 || chr(127) ORDER BY number DESC",
        // Check that the run is still open, since release 0.1.0 leaves ended runs in the `players` table.
        RunQuery::PlayedBy(_) => {
            "board = 'open' AND run IN (SELECT run FROM players WHERE player = $3) ORDER BY number DESC"
        }
    };
    let is_active =
        "EXISTS (SELECT FROM runs JOIN nodes ON owner = nodes.id WHERE runs.id = run AND expires > now())";
    let sql = format!("SELECT face, {is_active} FROM cards WHERE private <= $1 AND {filter} LIMIT $2");
    let rows =
        db.query(&sql, &[&query.shows_private(audience), &(limits::LISTED_RUNS as i64), &query.sql_param()])?;
    let card = |row: &tokio_postgres::Row| {
        let mut card = decode(row.get(0))?;
        card.active |= matches!(query, RunQuery::Open | RunQuery::PlayedBy(_)) && row.get::<_, bool>(1);
        Some(card)
    };
    Ok(rows.iter().filter_map(card).collect())
}

//! The table of personal links, and of the devices that signed in through them.

use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use crate::store::Credential;

pub(super) fn find(db: &Connection, hash: &str) -> Result<Option<Credential>> {
    db.prepare_cached("SELECT hash, player, name, salt FROM credentials WHERE hash = ?")?
        .query_row([hash], from_row)
        .optional()
}

pub(super) fn of_player(db: &Connection, player: &str) -> Result<Vec<Credential>> {
    db.prepare_cached("SELECT hash, player, name, salt FROM credentials WHERE player = ? ORDER BY hash")?
        .query_map([player], from_row)?
        .collect()
}

pub(super) fn add(db: &Connection, Credential { hash, player, name, salt }: &Credential) -> Result<()> {
    let add = "INSERT INTO credentials VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
    db.execute(add, params![hash, player, name, salt]).map(drop)
}

pub(super) fn revoke(db: &Connection, player: &str, except_hash: &str) -> Result<()> {
    db.execute("DELETE FROM credentials WHERE player = ? AND hash <> ?", [player, except_hash]).map(drop)
}

fn from_row(row: &Row<'_>) -> Result<Credential> {
    let (hash, player, name, salt) = row.try_into()?;
    Ok(Credential { hash, player, name, salt })
}

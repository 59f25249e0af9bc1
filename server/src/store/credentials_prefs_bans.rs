//! The server's secret, guests' preferences, credentials and bans. These tables hold only text, so every
//! store uses the same SQL for them.

use std::net::IpAddr;

use super::Access::{Read, UrgentWrite, Write};
use super::{Result, StoreError};

pub type TextRow = Vec<Option<String>>;

pub enum Access {
    Read,
    Write,
    /// Allowed even on a nearly full disk.
    UrgentWrite,
}

/// A secret that signs in as `player`. Only its hash is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Credential {
    pub hash: String,
    pub player: String,
    pub name: String,
    /// Only a personal sign-in link has a salt. A device's token has none.
    pub salt: Option<String>,
}

pub trait TextTables {
    fn run_sql(&mut self, access: Access, sql: &str, params: &[Option<&str>]) -> Result<Vec<TextRow>>;

    /// The secret from which daily seeds and server keys are derived. Stores `initial` if there is none yet.
    fn secret(&mut self, initial: &str) -> Result<String> {
        let select = "SELECT secret FROM server";
        if let Some(secret) = values(self.run_sql(Read, select, &[])?).next() {
            return Ok(secret);
        }
        let insert =
            "INSERT INTO server SELECT $1 WHERE NOT EXISTS (SELECT * FROM server) ON CONFLICT DO NOTHING";
        self.run_sql(Write, insert, &[Some(initial)])?;
        values(self.run_sql(Read, select, &[])?)
            .next()
            .ok_or(StoreError::Damaged("it keeps no secret".into()))
    }

    fn guest_prefs(&mut self, guest: &str) -> Result<Option<String>> {
        Ok(values(self.run_sql(Read, "SELECT keepsake FROM guests WHERE id = $1", &[Some(guest)])?).next())
    }

    fn set_guest_prefs(&mut self, guest: &str, prefs: &str) -> Result<()> {
        let sql = "INSERT INTO guests VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET keepsake = $2";
        self.run_sql(Write, sql, &[Some(guest), Some(prefs)]).map(drop)
    }

    fn credential(&mut self, hash: &str) -> Result<Option<Credential>> {
        let sql = "SELECT hash, player, name, salt FROM credentials WHERE hash = $1";
        Ok(self.run_sql(Read, sql, &[Some(hash)])?.pop().and_then(parse_credential))
    }

    fn credentials_of(&mut self, player: &str) -> Result<Vec<Credential>> {
        let sql = "SELECT hash, player, name, salt FROM credentials WHERE player = $1 ORDER BY hash";
        Ok(self.run_sql(Read, sql, &[Some(player)])?.into_iter().filter_map(parse_credential).collect())
    }

    fn add_credential(&mut self, Credential { hash, player, name, salt }: &Credential) -> Result<()> {
        let sql = "INSERT INTO credentials VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        self.run_sql(Write, sql, &[Some(hash), Some(player), Some(name), salt.as_deref()]).map(drop)
    }

    fn revoke_credentials(&mut self, player: &str, except_hash: &str) -> Result<()> {
        let sql = "DELETE FROM credentials WHERE player = $1 AND hash <> $2";
        self.run_sql(UrgentWrite, sql, &[Some(player), Some(except_hash)]).map(drop)
    }

    /// Returns whether the ban list changed.
    fn set_ban(&mut self, address: IpAddr, banned: bool) -> Result<bool> {
        let sql = match banned {
            true => "INSERT INTO bans VALUES ($1) ON CONFLICT DO NOTHING RETURNING address",
            false => "DELETE FROM bans WHERE address = $1 RETURNING address",
        };
        Ok(!self.run_sql(Write, sql, &[Some(&address.to_string())])?.is_empty())
    }

    fn is_banned(&mut self, address: IpAddr) -> Result<bool> {
        let sql = "SELECT address FROM bans WHERE address = $1";
        Ok(!self.run_sql(Read, sql, &[Some(&address.to_string())])?.is_empty())
    }

    fn bans(&mut self) -> Result<Vec<IpAddr>> {
        let addresses = values(self.run_sql(Read, "SELECT address FROM bans", &[])?);
        Ok(addresses.filter_map(|text| text.parse().ok()).collect())
    }
}

fn values(rows: Vec<TextRow>) -> impl Iterator<Item = String> {
    rows.into_iter().flatten().flatten()
}

fn parse_credential(row: TextRow) -> Option<Credential> {
    let [hash, player, name, salt] = row.try_into().ok()?;
    Some(Credential { hash: hash?, player: player?, name: name?, salt })
}

//! Backups, restores and disk faults, on real file systems and databases.

mod backups;
mod external_changes;
mod pruning_and_checkpoints;
mod read_only;
mod restore;
mod small_disk;
mod temp_mount;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use protocol::{Action, Dir, ErrorCode, RefusalCode, Refused};
use rusqlite::Connection;
use rustix::process::Signal;
use tempfile::{TempDir, tempdir};

use crate::rig::*;

const STORE: &str = "games.sqlite";
const FIRST_RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compatibility/releases/0.1.0");
const REMEDY: &str = "`torchbound restore`";

fn serve(flags: &[&str]) -> Server {
    let unlimited = ["--max-actions-per-second", "0", "--max-connections-per-address", "0"];
    Server::start(Some(&open_field()), &[&unlimited, flags, &["--admin-token", "local"]].concat())
}

fn serve_from(data: &Path) -> Server {
    serve(&["--data", data.to_str().unwrap()])
}

/// Ada joins the game, and takes `steps` more steps.
fn walk(server: &Server, game: &str, steps: u64) -> Player {
    let mut ada = server.join("Ada", game);
    (0..steps).for_each(|_| ada.act(Action::step(dir_after(ada.seq))));
    ada
}

fn steps_in(server: &Server, game: &str) -> u64 {
    walk(server, game, 0).seq
}

fn try_to_act(player: &mut Player) -> Result<(), Refused> {
    player.send_act(Action::Wait);
    player.wait_for_ack()
}

/// The automatic backups, the oldest first.
fn backups(data: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(data.join("backups")).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut backups = Vec::from_iter(files.filter(|path| path.extension().is_some_and(|it| it == "sqlite")));
    backups.sort();
    backups
}

/// Renames the latest backup, so that it seems to date from `day`.
fn backdate_latest(data: &Path, day: &str) -> PathBuf {
    let dated = data.join(format!("backups/games-{day}-120000.sqlite"));
    fs::rename(backups(data).last().unwrap(), &dated).unwrap();
    dated
}

/// Overwrites the first page of a table or an index.
fn corrupt_page(database: &Path, name: &str) {
    let query = "SELECT rootpage FROM sqlite_schema WHERE name = ?";
    let page: usize = Connection::open(database).unwrap().query_row(query, [name], |row| row.get(0)).unwrap();
    overwrite(database, (page - 1) * 4096, 4096);
}

fn overwrite(file: &Path, start: usize, length: usize) {
    let mut bytes = fs::read(file).unwrap();
    bytes[start..start + length].fill(0x55);
    fs::write(file, bytes).unwrap();
}

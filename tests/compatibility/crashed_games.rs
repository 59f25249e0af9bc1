//! Games whose server crashed in mid-fight must be recovered with the content that they were played with.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use engine::{Content, Input};
use protocol::{Action, ErrorCode, View};
use serde_json::{Value, json};
use server::store::{Durability, RunSelector, SqliteStore, Store};

use super::record_release::{dump_to_postgres, stop_in_mid_fight, without_balance};
use super::stored_games::{check_opens, load_dump, snapshot};
use super::*;

/// One floor from each part of the story.
const DEPTHS: [u32; 4] = [2, 5, 8, 11];

impl Release {
    fn crashed_folder(&self) -> TempDir {
        let data = tempdir().unwrap();
        fs::copy(self.path("mid-fight.sqlite"), data.path().join("games.sqlite")).unwrap();
        data
    }

    fn check_crashed_games(&self, server: &Server) {
        for line in self.text("mid-fight.jsonl").lines() {
            let game = check_opens(line, server);
            assert_eq!(server.join("Bo", &game).view.heroes().count(), 2);
        }
    }

    fn crashed_games(&self) -> Vec<String> {
        let name = |line| serde_json::from_str::<(String, Value)>(line).unwrap().0;
        self.text("mid-fight.jsonl").lines().map(name).collect()
    }
}

/// A content pack in which every built-in monster hits harder, never misses, and has more armour.
fn rebalanced_pack() -> TempDir {
    let (folder, mut monsters) = (tempdir().unwrap(), toml::Table::new());
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/engine/content/monsters")).unwrap() {
        let file: toml::Table = fs::read_to_string(file.unwrap().path()).unwrap().parse().unwrap();
        monsters.extend(file["monster"].as_table().unwrap().clone());
    }
    for (_, monster) in &mut monsters {
        let monster = monster.as_table_mut().unwrap();
        monster.extend([("damage".into(), vec![21, 23].into()), ("accuracy".into(), 100.into())]);
        let traits = monster.entry("traits").or_insert(toml::Table::new().into());
        traits.as_table_mut().unwrap().insert("armour".into(), 9.into());
    }
    let pack = toml::Table::from_iter([("monster".into(), monsters.into())]);
    fs::write(folder.path().join("monsters.toml"), pack.to_string()).unwrap();
    folder
}

fn path_str(folder: &TempDir) -> &str {
    folder.path().to_str().unwrap()
}

#[test]
fn a_crashed_game_opens_intact_after_the_content_changes() {
    let pack = rebalanced_pack();
    for release in Release::all() {
        for content in [&[][..], &["--content", path_str(&pack)]] {
            let data = release.crashed_folder();
            let server = Server::start(None, &[&["--data", path_str(&data)], content].concat());
            release.check_crashed_games(&server);
        }
        let Some(postgres) = Postgres::start() else { continue };
        load_dump(&postgres, &release.path("mid-fight.sql"));
        let server = Server::start(None, &["--database", &postgres.url, "--content", path_str(&pack)]);
        release.check_crashed_games(&server);
    }
}

#[test]
fn a_journal_whose_content_is_lost_needs_a_rewind() {
    let pack = rebalanced_pack();
    for release in Release::all() {
        let data = release.crashed_folder();
        drop(SqliteStore::open(data.path(), Durability::EverySecond).unwrap());
        let lose = "INSERT INTO contents VALUES ('lost', x'00'); UPDATE runs SET content = 'lost'";
        rusqlite::Connection::open(data.path().join("games.sqlite")).unwrap().execute_batch(lose).unwrap();
        let server = Server::start(None, &["--data", path_str(&data), "--content", path_str(&pack)]);
        for game in release.crashed_games() {
            assert_eq!(
                rejection(&server.address, hello("Ada", &game)).code,
                ErrorCode::NeedsRewind,
                "{game}"
            );
        }
    }
}

#[test]
fn the_fixture_journals_are_long_and_use_abilities() {
    for release in Release::all() {
        let data = release.crashed_folder();
        let mut store = SqliteStore::open(data.path(), Durability::EverySecond).unwrap();
        for game in release.crashed_games() {
            let saved = store.acquire(&RunSelector::ByName(game.as_str().into())).unwrap().unwrap();
            let inputs = server::decode_save(&Content::built_in(), &saved).unwrap().inputs;
            let is_ability = |it: &Input| matches!(it, Input::Act(order) if matches!(order.action, Action::Ability { .. }));
            assert!(inputs.len() > 60 && inputs.iter().any(is_ability), "{game}");
        }
    }
}

#[test]
#[ignore = "writes a release's crashed fixtures, if RELEASE names it; RELEASED_BINARY may name its binary"]
fn record_a_release_in_mid_fight() {
    let Ok(version) = std::env::var("RELEASE") else { return };
    let (release, data) = (Release(Path::new(RELEASES).join(version)), tempdir().unwrap());
    assert!(!release.0.join("mid-fight.sqlite").exists(), "a release is recorded once");
    fs::create_dir_all(&release.0).unwrap();
    let released = || {
        let binary = std::env::var("RELEASED_BINARY").unwrap_or(env!("CARGO_BIN_EXE_torchbound").into());
        let mut command = Command::new(binary);
        command.env_clear().env("TORCHBOUND_DATA", data.path());
        command
    };
    let serve = ["serve", "--listen", "127.0.0.1:0", "--max-actions-per-second", "0"];
    let mut server = KillOnDrop(released().args(serve).stdout(Stdio::piped()).spawn().unwrap());
    let listening = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let address = listening.split('/').nth(2).unwrap();
    let should_stop = |view: &View| view.rev > 70 && view.heroes().any(|hero| hero.hp < hero.max_hp);
    let games = DEPTHS.map(|depth| stop_in_mid_fight(address, depth, should_stop));
    let lines = games
        .iter()
        .map(|(game, _)| format!("{}\n", json!([game, without_balance(snapshot(address, game), &["hp"])])));
    let lines: String = lines.collect();
    drop(server);

    fs::write(release.path("mid-fight.jsonl"), lines).unwrap();
    run_ok(released().args(["backup", &release.path("mid-fight.sqlite")]));
    fs::write(release.path("mid-fight.sql"), dump_to_postgres(released())).unwrap();
}

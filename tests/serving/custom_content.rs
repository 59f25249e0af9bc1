//! Content packs and `torchbound check`, with the example in `docs/content.md`.

use std::fs;

use protocol::{Action, ClientMessage, ErrorCode, Pos, ServerMessage};
use tempfile::{TempDir, tempdir};

use super::*;

const DEN: &str = "map = '1....b'\nhero_hp = 500\nlegend.b = { monster = 'bog_hag', awake = true }";

fn example() -> &'static str {
    include_str!("../../docs/content.md").split("```toml\n").nth(1).unwrap().split("```").next().unwrap()
}

fn pack(text: &str) -> TempDir {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("marais é")).unwrap();
    fs::write(folder.path().join("marais é/hag.toml"), text).unwrap();
    folder
}

fn check(folder: &TempDir) -> (bool, String) {
    let output = torchbound(folder.path()).args(["check", "."]).output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn check_passes_the_manuals_example_and_lists_every_error_in_a_broken_one() {
    assert!(check(&pack(&format!("\u{feff}{}", example().replace('\n', "\r\n")))).0);
    let (valid, report) =
        check(&pack(&example().replace("\"rooted\"", "\"roted\"").replace("\"healing\"", "\"heling\"")));
    assert!(!valid && report.lines().count() == 2, "{report}");
    assert!(
        report.lines().all(|line| line.contains("hag.toml, line ") && line.contains("Did you mean")),
        "{report}"
    );
}

#[test]
fn check_names_the_line_of_what_could_not_be_played() {
    let cellar = "[stage.cellar]\norder = 11\ndepth = 1\nname = 'Cellar'\nmap = '1.......#>'\n";
    let (valid, report) =
        check(&pack(&format!("{cellar}{}", example().replace("bog hag", &"a".repeat(1 << 20)))));
    let lines: Vec<_> = report.lines().map(|line| line.split_once("hag.toml, ").unwrap().1).collect();
    assert!(!valid && lines.len() == 2, "{lines:?}");
    assert!(lines[0].starts_with("line 1: no way leads to the stairs"), "{lines:?}");
    assert_eq!(lines[1], "line 7: this text has 1048576 characters; shorten it to 200");
}

#[test]
fn check_takes_a_scenario_with_or_without_content() {
    let (folder, home) = (pack(example()), tempdir().unwrap());
    let check = |map: &str, folder: Option<&TempDir>| {
        fs::write(home.path().join("den.toml"), DEN.replace("1....b", map)).unwrap();
        let mut command = torchbound(home.path());
        command.args(["check", "--scenario", "den.toml"]).args(folder.map(TempDir::path));
        let output = command.output().unwrap();
        (output.status.success(), String::from_utf8(output.stdout).unwrap())
    };
    assert!(check("1.......b>", Some(&folder)).0);
    let (valid, report) = check("1.......b>", None);
    assert!(!valid && report.starts_with("den.toml, line 3: there is no monster `bog_hag`"), "{report}");
    let (valid, report) = check("1.......b#>", Some(&folder));
    assert!(!valid && report.starts_with("den.toml, line 1: no way leads to the stairs"), "{report}");
}

#[cfg(unix)]
#[test]
fn a_folder_is_read_once_however_many_links_lead_to_it() {
    let folder = pack(example());
    for link in 0..20 {
        std::os::unix::fs::symlink(folder.path(), folder.path().join(format!("loop {link}"))).unwrap();
    }
    assert!(check(&folder).0);
}

#[test]
fn a_folder_that_is_too_large_is_refused_unread() {
    let folder = tempdir().unwrap();
    for nth in 0..9 {
        fs::File::create(folder.path().join(format!("{nth}.toml"))).unwrap().set_len(4 << 20).unwrap();
    }
    let output = torchbound(folder.path()).args(["check", "."]).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("32 MiB in all"));
}

#[test]
fn a_custom_monster_needs_no_new_client_and_its_game_survives_a_missing_pack() {
    let folder = pack(example());
    let mut server = Server::start(Some(DEN), &["--content", folder.path().to_str().unwrap()]);
    let mut ada = server.join("Ada", "bog");
    ada.act(Action::Wait);
    assert_eq!(&*ada.view.look(&"bog_hag".into()).unwrap().name, "bog hag");

    let file = folder.path().join("marais é/hag.toml");
    fs::write(&file, "").unwrap();
    fs::write(server.home().join("scenario.toml"), "map = '1'").unwrap();
    server.restart();
    let failure = rejection(&server.address, hello("Ada", "bog"));
    assert!(failure.code == ErrorCode::BadSave && failure.message.contains("bog_hag"), "{failure:?}");

    fs::write(&file, example()).unwrap();
    server.restart();
    assert!(server.join("Ada", "bog").view == ada.view);
}

#[test]
fn a_practice_run_starts_deeper_and_its_floors_come_as_snapshots() {
    let server = Server::start(None, &[]);
    let mut deep = hello("Ada", "practice");
    (deep.hearth, deep.start_depth) = (true, Some(99));
    assert!(rejection(&server.address, deep.clone()).message.contains("floors 1 to 12"));
    deep.start_depth = Some(7);
    let mut ada = server.join_with(deep);
    ada.act(Action::Descend);
    assert_eq!((ada.view.depth, ada.view.party.level, ada.view.party.practice), (7, 7, true));
}

#[test]
fn a_ping_reaches_the_whole_party() {
    let server = Server::start(Some("map = '12'"), &[]);
    let (mut ada, mut bo) = (server.join("Ada", "a"), server.join("Bo", "a"));
    ada.socket.send(&ClientMessage::Ping { at: Pos::new(1, 0) });
    let ping = std::iter::from_fn(|| bo.recv())
        .find_map(|it| if let ServerMessage::Ping(ping) = it { Some(ping) } else { None });
    assert_eq!(ping.map(|ping| (ping.by, ping.at)), Some((ada.hero().id, Pos::new(1, 0))));
}

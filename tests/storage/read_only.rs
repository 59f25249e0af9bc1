//! Backups, exports and replays work from a read-only data folder.

use server::store::SqliteStore;

use super::temp_mount::Mount;
use super::*;

#[test]
fn backup_and_export_read_a_store_however_it_was_left() {
    for (signal, keeps_its_index) in [(Signal::TERM, true), (Signal::KILL, true), (Signal::KILL, false)] {
        let mut server = serve(&[]);
        let _playing = walk(&server, "crypt", 3);
        server.stop_with(signal);
        if !keeps_its_index {
            fs::remove_file(server.data().join("games.sqlite-shm")).unwrap();
        }
        let Some(view) = Mount::read_only_view(&server.data()) else { return };
        let run = |words: &[&str]| {
            let mut command = torchbound(server.home());
            command.env("TORCHBOUND_DATA", view.path()).args(words);
            command
        };
        run_ok(&mut run(&["replay", "--export", "run"]));
        run_ok(&mut run(&["backup", "copy"]));
        run_ok(&mut run(&["restore", "copy", "--data", "restored"]));
        assert_eq!(steps_in(&serve_from(&server.home().join("restored")), "crypt"), 3);
        assert!(run_failing(&mut run(&["serve", "--listen", "127.0.0.1:0"])).contains("Make it writable"));
    }
}

#[test]
fn the_title_screen_lists_and_plays_the_replays_of_a_store_that_it_cannot_migrate() {
    let (folder, home) = (tempdir().unwrap(), tempdir().unwrap());
    fs::copy(Path::new(FIRST_RELEASE).join(STORE), folder.path().join(STORE)).unwrap();
    let Some(view) = Mount::read_only_view(folder.path()) else { return };
    assert_eq!(SqliteStore::private_runs(view.path()).unwrap()[0].heroes[0].name, "Zoë");
    let mut pty = Pty::run(home.path(), &["--data", view.path().to_str().unwrap()]);
    pty.wait_for("Replays").send("r").wait_for("At the hearth").send("\r").wait_for("e export");
}

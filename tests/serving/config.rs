use std::fs;
use std::process::Command;

use tempfile::{TempDir, tempdir};

use super::*;

fn home_with(name: &str, text: &str) -> TempDir {
    let home = tempdir().unwrap();
    fs::create_dir(home.path().join("etc")).unwrap();
    fs::write(home.path().join(name), text).unwrap();
    home
}

fn print_config(home: &TempDir, file: &str) -> Command {
    let mut command = torchbound(home.path());
    command.args(["serve", "--print-config", "--config", file]).env_remove("TORCHBOUND_DATA");
    command
}

fn serve(home: &TempDir) -> Command {
    let mut command = torchbound(home.path());
    command.args(["serve", "--listen", "127.0.0.1:0"]);
    command
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_file() {
    let home = home_with("a.toml", "patience = 1\nmax_games = 1\nprune_after_days = 1");
    let variables =
        [("TORCHBOUND_PATIENCE", "2"), ("TORCHBOUND_MAX_GAMES", "2"), ("TORCHBOUND_SYNC_EVERY_COMMIT", "1")];
    let settings = run_ok(print_config(&home, "a.toml").envs(variables).args(["--patience", "3"]));
    for line in ["patience = 3", "max_games = 2", "prune_after_days = 1", "sync_every_commit = true"] {
        assert!(settings.lines().any(|printed| printed == line), "{line} is not in\n{settings}");
    }
}

#[test]
fn an_empty_variable_leaves_the_password_of_the_file_on() {
    let home = home_with("a.toml", "password = 'mellon'");
    let settings = run_ok(print_config(&home, "a.toml").env("TORCHBOUND_PASSWORD", ""));
    assert!(settings.contains("password is set") && !settings.contains("mellon"));
}

#[test]
fn a_byte_order_mark_and_crlf_are_fine() {
    let home = home_with("a.toml", "\u{feff}patience = 1.5\r\nmax_games = 7\r\n");
    let settings = run_ok(&mut print_config(&home, "a.toml"));
    assert!(settings.contains("patience = 1.5\n") && settings.contains("max_games = 7\n"));
}

#[test]
fn a_config_error_is_reported_with_its_line() {
    for (bad_line, remedy) in [
        ("pasword = 'mellon'", "`password`"),
        ("max-games = 3", "`max_games`"),
        ("patience = 'for ever'", "\"forever\""),
        ("listen = 4747", "0.0.0.0:4747"),
        ("trusted_proxies = ['nginx']", "127.0.0.1"),
        ("max_games = -1", "a whole number"),
    ] {
        let home = home_with("a.toml", &format!("# Settings\n\n{bad_line}\n"));
        let printed = run_failing(&mut print_config(&home, "a.toml"));
        assert!(printed.contains("a.toml, line 3: ") && printed.contains(remedy), "{printed}");
    }
}

#[test]
fn the_printed_config_reads_back_from_any_folder() {
    let home = home_with("a.toml", "data = 'games'\npatience = 'forever'\ntrusted_proxies = ['::1']");
    let flags = ["--scenario", "room.toml", "--allowed-origins", "https://a.example,https://b.example"];
    let settings = run_ok(print_config(&home, "a.toml").args(flags));
    fs::write(home.path().join("etc/b.toml"), &settings).unwrap();
    assert_eq!(run_ok(&mut print_config(&home, "etc/b.toml")), settings);
}

#[cfg(unix)]
#[test]
fn a_path_in_the_file_starts_from_the_file_or_from_home() {
    let home = home_with("etc/a.toml", "data = '~/games'\nscenario = 'room.toml'");
    let settings = run_ok(print_config(&home, "etc/a.toml").env("HOME", "/home/ada"));
    assert!(settings.contains("\"/home/ada/games\"") && settings.contains("/etc/room.toml\""), "{settings}");
}

#[test]
fn a_port_in_use_is_named_with_the_remedy() {
    let first = Server::start(None, &[]);
    let printed = run_failing(torchbound(first.home()).args(["serve", "--listen", &first.address]));
    assert!(printed.contains("is in use") && printed.contains("--listen"), "{printed}");
}

#[test]
fn a_broken_or_oversized_scenario_says_what_is_wrong() {
    let padded = format!("map = '1'\n{}", "#".repeat(256 * 1024));
    for (scenario, expected) in [
        ("map = '''\n####\n#1?#\n####\n'''", "s.toml, line 3: '?' in column 3"),
        (
            "map = '1o'\n[legend]\no = { monster = 'orcc' }",
            "line 3: there is no monster `orcc`. Did you mean `orc`?",
        ),
        (&padded, "262144 bytes at most"),
    ] {
        let printed = run_failing(serve(&home_with("s.toml", scenario)).args(["--scenario", "s.toml"]));
        assert!(printed.contains(expected), "{printed}");
    }
}

#[test]
fn a_certificate_that_cannot_serve_says_which_file_is_at_fault() {
    let [ours, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["localhost".into()]).unwrap());
    let home = home_with("cert.pem", &ours.cert.pem());
    fs::write(home.path().join("other.key"), other.signing_key.serialize_pem()).unwrap();
    for (flags, expected) in [
        (&["--tls-cert", "cert.pem"][..], "give both"),
        (&["--tls-cert", "other.key", "--tls-key", "other.key"], "certificate from"),
        (&["--tls-cert", "cert.pem", "--tls-key", "cert.pem"], "private key from"),
        (&["--tls-cert", "cert.pem", "--tls-key", "other.key"], "cannot be used together"),
    ] {
        let printed = run_failing(serve(&home).args(flags));
        assert!(printed.contains(expected), "{printed}");
    }
}

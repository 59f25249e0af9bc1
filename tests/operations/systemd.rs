//! Tests `examples/torchbound.service` by imitating systemd, which the tests cannot start.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::tempdir;

use super::*;

const UNIT: &str = include_str!("../../examples/torchbound.service");
const INSTALLED: &str = "/usr/local/bin/torchbound";
const BUILT: &str = env!("CARGO_BIN_EXE_torchbound");
/// The first user id that systemd's `DynamicUser` assigns.
const DYNAMIC_USER: u32 = 61184;

fn settings(key: &str) -> impl Iterator<Item = &'static str> {
    UNIT.lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix('='))
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// Starts the unit's command, with `root` standing for `/`.
fn start(root: &Path) -> Child {
    let user = rustix::process::geteuid().is_root().then_some(DYNAMIC_USER);
    let (credentials, state, binary) =
        (root.join("credentials"), root.join("state"), root.join("torchbound"));
    set_mode(root, 0o755);
    for folder in [&credentials, &state] {
        fs::create_dir(folder).and_then(|()| chown(folder, user, user)).unwrap();
        set_mode(folder, 0o700);
    }
    for (id, source) in settings("LoadCredential").map(|it| it.split_once(":/").unwrap()) {
        let default = || settings("SetCredential").find_map(|it| it.strip_prefix(id)?.strip_prefix(':'));
        let text = fs::read_to_string(root.join(source)).unwrap_or_else(|_| default().unwrap().into());
        fs::write(credentials.join(id), text).and_then(|()| chown(credentials.join(id), user, user)).unwrap();
        set_mode(&credentials.join(id), 0o400);
    }
    // Other users may be unable to read the build folder, so link or copy the binary. `fs::copy` is avoided:
    // another test's fork could inherit the open file, and running the copy would then fail with ETXTBSY.
    if fs::hard_link(BUILT, &binary).is_err() {
        assert!(Command::new("cp").arg(BUILT).arg(&binary).status().unwrap().success());
    }
    let line = settings("ExecStart").next().unwrap().strip_prefix(INSTALLED).unwrap();
    let line = line.replace("${CREDENTIALS_DIRECTORY}", credentials.to_str().unwrap());
    let line = line.replace("${STATE_DIRECTORY}", state.to_str().unwrap());
    let mut command = Command::new(binary);
    user.map(|user| command.uid(user).gid(user));
    command.args(line.split_whitespace()).env_clear().current_dir("/");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn the_unit_passes_systemd_analyze() {
    if !prerequisites::can_run("systemd-analyze", &["--version"], "systemd") {
        return;
    }
    let folder = tempdir().unwrap();
    let unit = folder.path().join("torchbound.service");
    fs::write(&unit, UNIT.replace(INSTALLED, BUILT)).unwrap();
    set_mode(&unit, 0o644);
    let output = Command::new("systemd-analyze").arg("verify").arg(unit).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() && printed.is_empty(), "{printed}");
}

#[test]
fn the_unit_starts_unprivileged_from_files_that_only_root_can_read() {
    let certified = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let (certificate, key) = (certified.cert.pem(), certified.signing_key.serialize_pem());
    let with_tls = "listen = '127.0.0.1:0'\ntls_cert = 'cert.pem'\ntls_key = 'key.pem'";
    for (files, url) in [
        (&[("server.toml", "listen = '127.0.0.1:0'")][..], "ws://127.0.0.1:"),
        (&[("server.toml", with_tls), ("cert.pem", &certificate), ("key.pem", &key)], "wss://127.0.0.1:"),
    ] {
        let root = tempdir().unwrap();
        let etc = root.path().join("etc/torchbound");
        fs::create_dir_all(&etc).unwrap();
        set_mode(&etc, 0o700);
        files.iter().for_each(|(name, text)| fs::write(etc.join(name), text).unwrap());

        let (mut server, mut ready) = (start(root.path()), String::new());
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut ready).unwrap();
        server.kill().ok();
        let log = String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap();
        assert!(ready.contains(url), "{ready}{log}");
        assert!(root.path().join("state/games.sqlite").exists());
    }
}

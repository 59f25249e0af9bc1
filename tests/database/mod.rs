//! Connects to a real PostgreSQL with both `psql` and `torchbound serve`, and compares the results.

mod certificates;
mod connection_strings;

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::{TempDir, tempdir};

use crate::rig::*;

/// Every test password contains this word, so the server's log must not.
const SECRET: &str = "mellon";
const SESSIONS: &str = "SELECT concat_ws(' ', usename, datname,
                            CASE WHEN client_addr IS NULL THEN 'socket' ELSE coalesce(version, 'plain') END)
                        FROM pg_stat_activity JOIN pg_stat_ssl USING (pid)";

/// Which of `psql` and our server should connect. If our server connects, the string describes its session as
/// "USER DATABASE TRANSPORT". If not, the string is a phrase from our server's error message.
#[derive(Clone, Copy, Debug)]
enum Outcome {
    Both(&'static str),
    Neither(&'static str),
    OnlyPsql(&'static str),
    OnlyOurs(&'static str),
}

struct PsqlComparison {
    postgres: Postgres,
    /// The working directory and default `HOME` of both programs.
    folder: TempDir,
    placeholders: Vec<(&'static str, String)>,
    mismatches: Vec<String>,
}

impl PsqlComparison {
    fn start() -> Option<Self> {
        let postgres = Postgres::start()?;
        let placeholders = vec![
            ("{server}", postgres.address().to_owned()),
            ("{port}", postgres.address().split_once(':')?.1.to_owned()),
            ("{socket}", postgres.folder().display().to_string()),
        ];
        Some(Self { postgres, folder: tempdir().unwrap(), placeholders, mismatches: Vec::new() })
    }

    /// `variables` holds space-separated `NAME=VALUE` pairs.
    fn check(&mut self, variables: &str, database: &str, expected: Outcome) {
        let psql = self.psql(variables, database, &format!("{SESSIONS} WHERE pid = pg_backend_pid()"));
        let (ours, log) = self.serve(variables, database);
        let as_expected = match expected {
            Outcome::Both(session) => psql.as_deref() == Ok(session) && ours.as_deref() == Some(session),
            Outcome::Neither(words) => psql.is_err() && ours.is_none() && log.contains(words),
            Outcome::OnlyPsql(words) => psql.is_ok() && ours.is_none() && log.contains(words),
            Outcome::OnlyOurs(session) => psql.is_err() && ours.as_deref() == Some(session),
        };
        if !as_expected || log.contains(SECRET) {
            self.mismatches.push(format!(
                "{variables} {database}: {expected:?}\n  psql: {psql:?}\n  ours: {ours:?} {log}"
            ));
        }
    }

    fn finish(self) {
        assert!(self.mismatches.is_empty(), "{}", self.mismatches.join("\n"));
    }

    /// Returns the server's database session (`None` if it did not start) and its log.
    fn serve(&self, variables: &str, database: &str) -> (Option<String>, String) {
        let mut command = torchbound(self.folder.path());
        self.isolate(&mut command, variables).args(["serve", "--listen", "127.0.0.1:0"]);
        command.env("TORCHBOUND_DATABASE", self.expand(database));
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let is_listening = BufReader::new(server.stdout.take().unwrap()).lines().next().is_some();
        let newest = "WHERE application_name LIKE 'torchbound %' ORDER BY backend_start DESC LIMIT 1";
        let session = is_listening.then(|| self.sql(&format!("{SESSIONS} {newest}")));
        server.kill().ok();
        (session, String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap())
    }

    fn psql(&self, variables: &str, database: &str, sql: &str) -> Result<String, String> {
        let mut psql = Command::new("psql");
        self.isolate(&mut psql, variables).args(["-XAtw", "-d", &self.expand(database), "-c", sql]);
        let output = psql.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap().trim().to_owned();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    fn sql(&self, sql: &str) -> String {
        self.psql("", "host={socket} port={port} user=torchbound dbname=postgres", sql).unwrap()
    }

    fn isolate<'a>(&self, command: &'a mut Command, variables: &str) -> &'a mut Command {
        command.env_clear().current_dir(&self.folder).env("HOME", self.folder.path());
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        // Even a misparsed URL must reach only the test's own PostgreSQL.
        command.env("PGHOST", "127.0.0.1").env("PGPORT", self.expand("{port}"));
        command.envs(self.expand(variables).split_whitespace().map(|pair| pair.split_once('=').unwrap()))
    }

    fn expand(&self, text: &str) -> String {
        self.placeholders.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
    }

    fn openssl(&self, arguments: &str) {
        run_ok(Command::new("openssl").args(arguments.split_whitespace()).current_dir(&self.folder));
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        write_private(&self.folder.path().join(name), &self.expand(text));
    }

    /// Writes files into PostgreSQL's data folder, and reloads its configuration.
    fn reconfigure(&self, files: &[(&str, &str)]) {
        let data = self.postgres.folder().join("data");
        for (name, text) in files {
            write_private(&data.join(name), text);
            chown(data.join(name), Some(data.metadata().unwrap().uid()), None).unwrap();
        }
        self.sql("SELECT pg_reload_conf()");
    }
}

fn write_private(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o600)).unwrap();
}

//! A throwaway PostgreSQL, from `scripts/postgres`.

use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::{TempDir, tempdir};

use super::prerequisites;

pub(crate) struct Postgres {
    pub url: String,
    folder: TempDir,
}

impl Postgres {
    pub(crate) fn start() -> Option<Self> {
        let is_installed = "command -v initdb || ls /usr/lib/postgresql/*/bin/initdb";
        prerequisites::can_run("sh", &["-c", is_installed], "PostgreSQL").then(|| {
            let mut postgres = Self { url: String::new(), folder: tempdir().unwrap() };
            postgres.url = postgres.control("start");
            assert!(postgres.url.starts_with("postgres://"), "PostgreSQL did not start");
            postgres
        })
    }

    /// `subcommand` is "start" or "stop".
    pub(crate) fn control(&self, subcommand: &str) -> String {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/postgres"));
        let output =
            script.arg(subcommand).arg(self.folder.path()).stderr(Stdio::inherit()).output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// The folder that contains PostgreSQL's Unix socket and its `data` folder.
    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn address(&self) -> &str {
        self.url.split(['@', '/']).nth(3).unwrap()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.control("stop");
    }
}

//! Runs a tunnel's command in the system's shell, so that it and its children end with this process.

use std::io;
use std::process::Stdio;

use futures_util::{Stream, StreamExt, stream};
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use protocol::text;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

const MAX_LINE_BYTES: u64 = 8 * 1024;
const MAX_QUOTED_CHARS: usize = 160;

pub(super) struct TunnelProcess {
    child: Box<dyn ChildWrapper>,
}

impl TunnelProcess {
    pub(super) fn spawn(line: &str) -> io::Result<Self> {
        let mut command = shell(line);
        command.command_mut().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // The command may be anyone's program, and has no need of the game's or the database's secrets.
        for (name, _) in std::env::vars_os().filter(|(name, _)| may_hold_secret(&name.to_string_lossy())) {
            command.command_mut().env_remove(name);
        }
        Ok(Self { child: command.wrap(KillOnDrop).spawn()? })
    }

    /// Passes on each line of output until the command ends, and returns a sentence about its end.
    pub(super) async fn run(&mut self, mut on_line: impl FnMut(&str)) -> String {
        let (stdout, stderr) = (self.child.stdout().take(), self.child.stderr().take());
        let (stdout, stderr) = (stream::iter(stdout).flat_map(lines), stream::iter(stderr).flat_map(lines));
        let (mut output, mut last) = (std::pin::pin!(stream::select(stdout, stderr)), None);
        while let Some(line) = output.next().await {
            on_line(&line);
            let quoted: String = text::printable(line.trim()).chars().take(MAX_QUOTED_CHARS).collect();
            last = Some(quoted).filter(|quoted| !quoted.is_empty()).or(last);
        }
        match last {
            Some(last) => format!("The tunnel has ended. Its last words were {last:?}."),
            None => "The tunnel has ended, and printed nothing.".into(),
        }
    }
}

impl Drop for TunnelProcess {
    fn drop(&mut self) {
        self.child.start_kill().ok();
    }
}

fn lines(output: impl AsyncRead + Unpin) -> impl Stream<Item = String> {
    stream::unfold(BufReader::new(output), async |mut reader| {
        let mut line = Vec::new();
        (&mut reader)
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .await
            .ok()
            .filter(|&count| count > 0)?;
        Some((String::from_utf8_lossy(&line).into_owned(), reader))
    })
}

fn may_hold_secret(variable: &str) -> bool {
    ["TORCHBOUND_", "PG"].iter().any(|prefix| variable.to_ascii_uppercase().starts_with(prefix))
}

/// The session has no terminal, so ssh cannot prompt over the game's screen. If this process is killed
/// outright, its end of the standard input closes, and the background `read` then ends the whole group. A
/// subshell starts that job, so that a `wait` in the command does not wait for it.
#[cfg(unix)]
fn shell(line: &str) -> CommandWrap {
    const SCRIPT: &str = r#"exec 3<&0; ({ read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 &); eval "$1""#;
    let mut command = CommandWrap::with_new("/bin/sh", |sh| _ = sh.args(["-c", SCRIPT, "sh", line]));
    command.wrap(process_wrap::tokio::ProcessSession);
    command
}

/// The job object ends every process in it when this process ends.
#[cfg(windows)]
fn shell(line: &str) -> CommandWrap {
    let mut command = CommandWrap::with_new("cmd", |cmd| _ = cmd.raw_arg(format!("/S /C \"{line}\"")));
    command.wrap(process_wrap::tokio::JobObject);
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_gets_none_of_the_games_or_the_databases_variables() {
        let variables =
            ["PGPASSWORD", "TORCHBOUND_JOIN_PASSWORD", "TORCHBOUND_TOKEN", "PATH", "SSH_AUTH_SOCK"];
        assert_eq!(variables.map(may_hold_secret), [true, true, true, false, false]);
    }
}

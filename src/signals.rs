//! Ctrl-C, being told to end, and losing the terminal.

use std::io;

/// SIGHUP stops a program whose terminal has closed. One that runs with no terminal, or under `nohup`, goes on:
/// there the signal comes from a closing shell, or from a script that takes it to mean "reload".
#[cfg(unix)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // Asked first, since a handler replaces the disposition that was inherited.
    let stops_on_hangup = depends_on_its_terminal();
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => return,
                _ = terminate.recv() => return,
                Some(()) = hangup.recv() => match stops_on_hangup {
                    true => return,
                    false => tracing::info!("SIGHUP changes nothing; restart to read the settings again"),
                },
            }
        }
    })
}

#[cfg(not(unix))]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

#[cfg(unix)]
fn depends_on_its_terminal() -> bool {
    use std::io::IsTerminal;
    let writes_to_one = io::stdout().is_terminal() || io::stderr().is_terminal();
    match ignores_hangup() {
        Some(ignores) => !ignores && (writes_to_one || io::stdin().is_terminal()),
        // Every `nohup` takes the output off the terminal, but BSD's leaves the input there.
        None => writes_to_one,
    }
}

/// `None` where there is no `/proc`: only unsafe code could ask the system itself.
#[cfg(unix)]
fn ignores_hangup() -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    // SIGHUP is signal 1, and so the lowest bit.
    Some(u128::from_str_radix(mask.trim(), 16).ok()? & 1 == 1)
}

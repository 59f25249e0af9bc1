use std::io;

/// Resolves on SIGINT or SIGTERM, and on SIGHUP if the process has a terminal. With no terminal, or under
/// `nohup`, SIGHUP comes from a closing shell or is meant as "reload", and is ignored.
#[cfg(unix)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // Check before installing the SIGHUP handler, which would hide that `nohup` is ignoring the signal.
    let stops_on_hangup = has_terminal();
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
fn has_terminal() -> bool {
    use std::io::IsTerminal;
    let has_output = io::stdout().is_terminal() || io::stderr().is_terminal();
    match ignores_hangup() {
        Some(ignores) => !ignores && (has_output || io::stdin().is_terminal()),
        // Stdin is no evidence here: `nohup` redirects output, but on BSD leaves stdin on the terminal.
        None => has_output,
    }
}

/// `None` on a system without `/proc`, since asking the kernel directly needs unsafe code.
#[cfg(unix)]
fn ignores_hangup() -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    // SIGHUP is signal 1, and so the lowest bit.
    Some(u128::from_str_radix(mask.trim(), 16).ok()? & 1 == 1)
}

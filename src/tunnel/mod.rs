//! Keeps a tunnel running, and opens the server to it only at a URL that is proved to lead back here.

mod command;
mod process;
mod url_finder;

use std::time::Duration;

use client::{Address, Connector, TunnelStatus};
pub(crate) use command::TunnelCommand;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use process::TunnelProcess;
use server::{Arrival, ListenerKind, Server, TunnelListener};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::task::AbortOnDropHandle;
use url_finder::Candidates;

/// The command is started again if no URL has worked for this long. A new host name can take a minute to
/// resolve.
const OPEN_TIMEOUT: Duration = Duration::from_secs(90);
const MIN_CHECK_INTERVAL: Duration = Duration::from_millis(250);
const MAX_CHECK_INTERVAL: Duration = Duration::from_secs(4);
const RECHECK_INTERVAL: Duration = Duration::from_secs(15);
/// One lost test request does not close a tunnel. A second one, this much later, does.
const SECOND_CHECK_DELAY: Duration = Duration::from_secs(1);
const LISTEN_RETRY_DELAY: Duration = Duration::from_secs(5);
const MIN_RESTART_DELAY: Duration = Duration::from_secs(1);
const MAX_RESTART_DELAY: Duration = Duration::from_secs(60);

/// The tunnel ends when this is dropped.
pub(crate) struct TunnelTask {
    _task: AbortOnDropHandle<()>,
}

impl TunnelTask {
    pub(crate) fn start(
        server: Server,
        command: TunnelCommand,
        report: impl Fn(TunnelStatus) + Send + Sync + 'static,
    ) -> Self {
        let task = tokio::spawn(async move {
            let listener = loop {
                match server.listen_for_tunnel(gateway::routes(server.clone())).await {
                    Ok(listener) => break listener,
                    Err(failure) => report(TunnelStatus::Retrying(failure.message)),
                }
                sleep(LISTEN_RETRY_DELAY).await;
            };
            Supervisor { server, command, listener, report }.run().await
        });
        Self { _task: AbortOnDropHandle::new(task) }
    }
}

/// Sends a request through `url`, as a player's client would. It succeeds only if this process gets it.
pub(crate) async fn check_url(server: &Server, url: &str) -> Result<Arrival, String> {
    let (address, check) =
        (url.parse::<Address>().map_err(|error| error.to_string())?, server.begin_route_check());
    Connector::new(None).probe(&address.endpoint, &check.path(), check.headers()).await?;
    check.arrival().ok_or_else(|| format!("{} leads to something other than this game.", address.endpoint))
}

struct Supervisor<R> {
    server: Server,
    command: TunnelCommand,
    listener: TunnelListener,
    report: R,
}

impl<R: Fn(TunnelStatus)> Supervisor<R> {
    async fn run(self) {
        (self.report)(TunnelStatus::Opening);
        let mut delay = MIN_RESTART_DELAY;
        loop {
            let started = Instant::now();
            let why = self.run_command().await;
            self.listener.close();
            (self.report)(TunnelStatus::Retrying(format!("{why} {}", self.command.remedy)));
            if started.elapsed() > MAX_RESTART_DELAY {
                delay = MIN_RESTART_DELAY;
            }
            sleep(delay).await;
            delay = MAX_RESTART_DELAY.min(2 * delay);
        }
    }

    /// Returns why the command has ended, or has been given up on.
    async fn run_command(&self) -> String {
        let mut process = match TunnelProcess::spawn(&self.command.line(self.listener.port())) {
            Ok(process) => process,
            Err(error) => return format!("The tunnel's command cannot be started: {error}."),
        };
        let (candidates, receiver) = watch::channel(Candidates::default());
        let on_line =
            |line: &str| _ = candidates.send_if_modified(|it| it.add_from(line, self.command.url_kind));
        tokio::select! {
            why = process.run(on_line) => why,
            why = self.keep_open(receiver) => why,
        }
    }

    /// A working URL is kept whatever the command prints, since visitors can get their own text into its log.
    async fn keep_open(&self, mut candidates: watch::Receiver<Candidates>) -> String {
        let mut last: Option<String> = None;
        loop {
            let (mut url, mut arrival) = match self.find_url(&mut candidates, last.as_ref()).await {
                Ok(found) => found,
                Err(why) => return why,
            };
            // After a brief outage, a URL that a visitor has planted may answer before the real one.
            if let Some(last) = last.filter(|last| *last != url)
                && let Ok(again) = self.check(&last).await
            {
                (url, arrival) = (last, again);
            }
            last = Some(url.clone());
            self.listener.open(url.clone(), arrival);
            (self.report)(TunnelStatus::Open(url.clone()));
            while self.still_works(&url).await {
                // A new URL in the output suggests that the old one has stopped working.
                tokio::time::timeout(RECHECK_INTERVAL, candidates.changed()).await.ok();
                sleep(MIN_CHECK_INTERVAL).await;
            }
            self.listener.close();
            (self.report)(TunnelStatus::Opening);
        }
    }

    async fn still_works(&self, url: &str) -> bool {
        if self.check(url).await.is_ok() {
            return true;
        }
        sleep(SECOND_CHECK_DELAY).await;
        self.check(url).await.is_ok()
    }

    /// Retries all the candidates concurrently, so that a slow one does not hold up the right one.
    async fn find_url(
        &self,
        candidates: &mut watch::Receiver<Candidates>,
        last: Option<&String>,
    ) -> Result<(String, Arrival), String> {
        let attempt = async |url: String, delay| {
            sleep(delay).await;
            (self.check(&url).await, url, delay)
        };
        let (deadline, mut attempts, mut trying) =
            (Instant::now() + OPEN_TIMEOUT, FuturesUnordered::new(), Vec::new());
        let mut why = String::from("The tunnel's command has printed no https URL.");
        loop {
            let mut current = candidates.borrow_and_update().urls().to_vec();
            current.splice(..0, last.filter(|last| !current.contains(last)).cloned());
            for url in current.iter().filter(|&url| !trying.contains(url)) {
                attempts.push(attempt(url.clone(), self.command.first_check_delay));
            }
            trying = current;
            tokio::select! {
                Some((result, url, delay)) = attempts.next() => match result {
                    Ok(arrival) => return Ok((url, arrival)),
                    Err(error) if trying.contains(&url) => {
                        if trying.last() == Some(&url) {
                            why = format!("No URL that the tunnel printed leads here. {error}");
                        }
                        attempts.push(attempt(url, (2 * delay).clamp(MIN_CHECK_INTERVAL, MAX_CHECK_INTERVAL)));
                    }
                    Err(_) => {}
                },
                Ok(()) = candidates.changed() => {}
                () = sleep_until(deadline) => return Err(why),
            }
        }
    }

    /// Rejects a URL that leads to the main port, where every visitor would have this machine's address.
    async fn check(&self, url: &str) -> Result<Arrival, String> {
        let arrival = check_url(&self.server, url).await?;
        let wrong_port = || format!("{url} leads to the game's main port, but must lead to {{port}}.");
        (arrival.listener == ListenerKind::Tunnel).then_some(arrival).ok_or_else(wrong_port)
    }
}

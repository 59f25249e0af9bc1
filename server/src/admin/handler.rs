use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all, ready};
use protocol::limits::CHAT_CHARS;
use protocol::text;
use tokio::sync::oneshot::error::RecvError;
use tokio::time::timeout;

use super::{AdminCommand, AdminReport, GameInfo, send_command};
use crate::client_errors::{Result, bad_message};
use crate::cluster::Node;
use crate::connection::banned;
use crate::game::{GameRegistry, GameTask};
use crate::limits::Source;
use crate::store::{RunId, RunSelector, StoreWorker};

const NODE_REPORT_TIMEOUT: Duration = Duration::from_secs(12);

pub(crate) struct AdminHandler {
    pub games: Arc<GameRegistry>,
    pub store: StoreWorker,
    pub node: Option<Node>,
}

impl AdminHandler {
    pub(crate) async fn execute(&self, mut command: AdminCommand) -> AdminReport {
        let mut report = match self.execute_on_store(&mut command).await {
            Ok(report) => report,
            Err(error) => return AdminReport::error(error.message),
        };
        let mut forwards = Vec::new();
        if let Some(node) = &self.node {
            if !node.has_lease() {
                let why = "This node has lost touch with the others, so they were not asked.";
                report.errors.push(why.into());
            }
            forwards.extend(node.peer_urls().into_iter().map(|url| forward(node, url, &command)));
        }
        let (local, remote) = tokio::join!(self.execute_on_local_games(command.clone()), join_all(forwards));
        remote.into_iter().fold(report.merge(local), AdminReport::merge)
    }

    pub(crate) async fn execute_on_local_games(&self, command: AdminCommand) -> AdminReport {
        let name = match &command {
            AdminCommand::Remove { game, .. } | AdminCommand::Delete(game) => Some(game.clone()),
            _ => None,
        };
        let node_url = self.node.as_ref().map(|node| node.url().to_owned());
        let work = move |task: &mut GameTask| execute_on_game(&command, task, node_url.clone());
        let reports = self.games.run_on_games(name.as_deref(), work).await;
        join_all(reports).await.into_iter().fold(AdminReport::default(), AdminReport::merge)
    }

    /// Also rewrites `command`: sanitizes an announcement, and replaces a run's id with its game's name.
    async fn execute_on_store(&self, command: &mut AdminCommand) -> Result<AdminReport> {
        let (mut report, ban) = (AdminReport::default(), matches!(command, AdminCommand::Ban(_)));
        match command {
            AdminCommand::List => report.bans = self.store.call_for_client(|store| store.bans()).await?,
            AdminCommand::Announce(message) => {
                *message = text::printable(message);
                if message.trim().is_empty() || message.chars().count() > CHAT_CHARS {
                    return Err(bad_message(format!(
                        "An announcement has from 1 to {CHAT_CHARS} characters."
                    )));
                }
            }
            AdminCommand::Remove { .. } => {}
            AdminCommand::Ban(address) | AdminCommand::Unban(address) => {
                let address = Source::from(*address).address().unwrap_or(*address);
                let changed = self.store.call_for_client(move |store| store.set_ban(address, ban)).await?;
                if !changed && !ban {
                    return Err(bad_message(format!("{address} is not banned.")));
                }
            }
            AdminCommand::Delete(game) => *game = self.delete(game).await?,
        }
        Ok(report)
    }

    async fn delete(&self, game: &str) -> Result<String> {
        let delete = |selector| self.store.call_for_client(move |store| store.delete(&selector));
        for selector in [RunSelector::ByName(game.into()), RunSelector::ById(RunId(game.into()))] {
            if let Some(name) = delete(selector).await? {
                return Ok(name);
            }
        }
        // The store finds only unfinished runs by name, so look for an ended run among the games in memory.
        let in_memory = Box::pin(self.execute(AdminCommand::List)).await.games.into_iter();
        let runs: Vec<_> =
            in_memory.filter(|info| info.ended && info.game == game).map(|info| info.run).collect();
        let deleted = match runs.as_slice() {
            [] => None,
            [run] => delete(RunSelector::ById(RunId(run.as_str().into()))).await?,
            _ => {
                let why =
                    format!("Several ended runs go by {game:?}. Give the id of one: {}.", runs.join(", "));
                return Err(bad_message(why));
            }
        };
        deleted.ok_or_else(|| bad_message(format!("No game goes by {game:?}, and no run has that id.")))
    }
}

async fn forward(node: &Node, url: String, command: &AdminCommand) -> AdminReport {
    let admin_url = format!("{}/admin", url.trim_end_matches("/ws"));
    let report = match node.connector.connect(&admin_url, Source::Local).await {
        Ok(socket) => timeout(NODE_REPORT_TIMEOUT, send_command(socket, command)).await.ok().flatten(),
        Err(why) => return AdminReport::error(why),
    };
    report.unwrap_or_else(|| {
        AdminReport::error(format!("{url} took the order, and did not say what came of it."))
    })
}

/// The report comes as a future, so that the game keeps running while the caller waits for it.
fn execute_on_game(
    command: &AdminCommand,
    task: &mut GameTask,
    node: Option<String>,
) -> BoxFuture<'static, AdminReport> {
    let mut report = AdminReport { reached: 1, ..AdminReport::default() };
    match command {
        AdminCommand::List => report.games.extend(task.info().map(|info| GameInfo { node, ..info })),
        AdminCommand::Announce(message) => task.host.announce(message),
        AdminCommand::Remove { player, .. } => return task.remove_hero(player).map(removal_report).boxed(),
        AdminCommand::Ban(address) => report.reached = task.close_all_from((*address).into(), &banned()),
        AdminCommand::Unban(_) => {}
        AdminCommand::Delete(_) => task.host.reload("the game was deleted", Instant::now()),
    }
    ready(report).boxed()
}

fn removal_report(outcome: Result<Result<bool, String>, RecvError>) -> AdminReport {
    match outcome.unwrap_or_else(|_| Err("the game was closed first".into())) {
        Ok(removed) => AdminReport { reached: removed.into(), ..AdminReport::default() },
        Err(cause) => AdminReport::error(format!(
            "The removal could not be saved: {cause}. If `admin list` still shows the hero, give the order again."
        )),
    }
}

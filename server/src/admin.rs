//! An operator's orders. The node that takes one changes the store, and has every node see to its own games.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use futures_util::future::{BoxFuture, join_all, ready};
use futures_util::{FutureExt, SinkExt, StreamExt};
use protocol::{ErrorCode, Failure, limits, text};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use crate::cluster::Node;
use crate::game::task::Desk;
use crate::limits::address::Source;
use crate::server::Shared;
use crate::store::{RunId, RunSelector};

const REPORT_WAIT: Duration = Duration::from_secs(30);
const NODE_REPORT_WAIT: Duration = Duration::from_secs(12);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AdminCommand {
    List,
    Announce(String),
    Remove {
        game: String,
        player: String,
    },
    Ban(IpAddr),
    Unban(IpAddr),
    /// A game's name, or a run's id.
    Delete(String),
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AdminReport {
    pub games: Vec<GameInfo>,
    pub bans: Vec<IpAddr>,
    /// How many games, heroes or connections the order reached.
    pub reached: usize,
    #[serde(rename = "troubles")]
    pub errors: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GameInfo {
    pub game: String,
    pub run: String,
    pub depth: u32,
    /// The run is over, and someone is still connected to it.
    #[serde(default)]
    pub ended: bool,
    pub node: Option<String>,
    pub people: Vec<Participant>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Participant {
    pub name: String,
    /// `playing`, `offline`, `companion` or `watching`.
    pub state: String,
    pub address: Option<IpAddr>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Everywhere,
    ThisNode,
}

impl AdminReport {
    pub(crate) fn of_trouble(trouble: impl Into<String>) -> Self {
        Self { errors: vec![trouble.into()], ..Self::default() }
    }

    fn and(mut self, other: Self) -> Self {
        self.games.extend(other.games);
        self.errors.extend(other.errors);
        self.reached += other.reached;
        self
    }
}

/// Gives an order on a socket to a server's `/admin`. `None` if the server does not say what came of it.
pub async fn send_command<S: AsyncRead + AsyncWrite + Unpin>(
    mut socket: WebSocketStream<S>,
    order: &AdminCommand,
) -> Option<AdminReport> {
    let exchange = async {
        socket.send(Message::text(serde_json::to_string(order).ok()?)).await.ok()?;
        let report = serde_json::from_str(socket.next().await?.ok()?.to_text().ok()?).ok();
        // The server's Close follows, and reading on sends its echo.
        while let Some(Ok(_)) = socket.next().await {}
        report
    };
    timeout(REPORT_WAIT, exchange).await.ok().flatten()
}

async fn pass_on(node: &Node, url: &str, order: &AdminCommand) -> Result<AdminReport, String> {
    let socket = node.dial(&format!("{}/admin", url.trim_end_matches("/ws")), Source::Local).await?;
    let report = timeout(NODE_REPORT_WAIT, send_command(socket, order)).await.ok().flatten();
    report.ok_or_else(|| format!("{url} took the order, and did not say what came of it."))
}

pub(crate) fn banned() -> Failure {
    Failure::new(ErrorCode::Removed, "Your address is banned from this server.")
}

impl Shared {
    pub(crate) async fn obey(&self, mut order: AdminCommand, reach: Reach) -> AdminReport {
        if reach == Reach::ThisNode {
            return self.see_to_own_games(order).await;
        }
        let mut report = match self.see_to_the_store(&mut order).await {
            Ok(report) => report,
            Err(failure) => return AdminReport::of_trouble(failure.message),
        };
        let mut asked = Vec::new();
        if let Some(node) = &self.node {
            if !node.holds_its_lease() {
                report
                    .errors
                    .push("This node has lost touch with the others, so they were not asked.".into());
            }
            for url in node.other_urls() {
                let order = &order;
                asked.push(async move {
                    let report = pass_on(node, &url, order).await;
                    report.unwrap_or_else(AdminReport::of_trouble)
                });
            }
        }
        let (own, theirs) = tokio::join!(self.see_to_own_games(order.clone()), join_all(asked));
        theirs.into_iter().fold(report.and(own), AdminReport::and)
    }

    async fn see_to_the_store(&self, order: &mut AdminCommand) -> Result<AdminReport, Failure> {
        let (mut report, banned) = (AdminReport::default(), matches!(order, AdminCommand::Ban(_)));
        let bad = |why: String| Failure::new(ErrorCode::BadMessage, why);
        match order {
            AdminCommand::List => report.bans = self.look_up(|store| store.bans()).await?,
            AdminCommand::Announce(words) => {
                *words = text::printable(words);
                if words.trim().is_empty() || words.chars().count() > limits::CHAT_CHARS {
                    return Err(bad(format!(
                        "An announcement has from 1 to {} characters.",
                        limits::CHAT_CHARS
                    )));
                }
            }
            AdminCommand::Remove { .. } => {}
            AdminCommand::Ban(address) | AdminCommand::Unban(address) => {
                let address = Source::from(*address).address().unwrap_or(*address);
                if !self.look_up(move |store| store.set_ban(address, banned)).await? && !banned {
                    return Err(bad(format!("{address} is not banned.")));
                }
            }
            AdminCommand::Delete(game) => {
                let mut deleted = self.delete(RunSelector::ByName(game.as_str().into())).await?;
                if deleted.is_none() {
                    deleted = self.delete(RunSelector::ById(RunId(game.as_str().into()))).await?;
                }
                if deleted.is_none() {
                    deleted = self.delete_ended(game).await?;
                }
                *game = deleted
                    .ok_or_else(|| bad(format!("No game goes by {game:?}, and no run has that id.")))?;
            }
        }
        Ok(report)
    }

    /// Returns the name of the game that was deleted.
    async fn delete(&self, wanted: RunSelector) -> Result<Option<String>, Failure> {
        self.look_up(move |store| store.delete(&wanted)).await
    }

    /// The store finds an ended run only by its id. One that is still listed goes by its name too.
    async fn delete_ended(&self, name: &str) -> Result<Option<String>, Failure> {
        let listed = Box::pin(self.obey(AdminCommand::List, Reach::Everywhere)).await.games;
        let runs: Vec<_> =
            listed.into_iter().filter(|it| it.ended && it.game == name).map(|it| it.run).collect();
        match runs.as_slice() {
            [] => Ok(None),
            [run] => self.delete(RunSelector::ById(RunId(run.as_str().into()))).await,
            _ => {
                let why =
                    format!("Several ended runs go by {name:?}. Give the id of one: {}.", runs.join(", "));
                Err(Failure::new(ErrorCode::BadMessage, why))
            }
        }
    }

    async fn see_to_own_games(&self, order: AdminCommand) -> AdminReport {
        let only = match &order {
            AdminCommand::Remove { game, .. } | AdminCommand::Delete(game) => Some(game.clone()),
            _ => None,
        };
        let node = self.node.as_ref().map(|node| node.url().to_owned());
        let errand = move |desk: &mut Desk| carry_out(&order, desk, node.clone());
        let reports = self.lobby.call_on(only.as_deref(), errand).await;
        join_all(reports).await.into_iter().fold(AdminReport::default(), AdminReport::and)
    }
}

/// The report is awaited away from the game, which plays on meanwhile.
fn carry_out(order: &AdminCommand, desk: &mut Desk, node: Option<String>) -> BoxFuture<'static, AdminReport> {
    let mut report = AdminReport { reached: 1, ..AdminReport::default() };
    match order {
        AdminCommand::List => report.games.extend(describe(desk, node)),
        AdminCommand::Announce(words) => desk.host.announce(words),
        AdminCommand::Remove { player, .. } => return remove(desk, player).boxed(),
        AdminCommand::Ban(address) => report.reached = desk.expel((*address).into(), &banned()),
        AdminCommand::Unban(_) => {}
        AdminCommand::Delete(_) => desk.doubt("the game was deleted"),
    }
    ready(report).boxed()
}

/// Reports only once the removal is committed.
fn remove(desk: &mut Desk, player: &str) -> impl Future<Output = AdminReport> + use<> {
    let commit = desk.host.remove(player, Instant::now()).map(|found| found.then(|| desk.await_commit()));
    async move {
        let outcome = match commit {
            Ok(None) => return AdminReport::default(),
            Ok(Some(commit)) => commit.await.unwrap_or_else(|_| Err("the game was closed first".into())),
            Err(cause) => Err(cause),
        };
        match outcome {
            Ok(()) => AdminReport { reached: 1, ..AdminReport::default() },
            Err(cause) => AdminReport::of_trouble(format!(
                "The removal could not be saved: {cause}. If `admin list` still shows the hero, give the order again."
            )),
        }
    }
}

fn describe(desk: &Desk, node: Option<String>) -> Option<GameInfo> {
    let (run, depth, attendees) = desk.host.attendance()?;
    let people = attendees.into_iter().map(|attendee| Participant {
        address: attendee.link.and_then(|link| desk.source_of(link)?.address()),
        name: attendee.name,
        state: attendee.state.into(),
    });
    Some(GameInfo {
        game: desk.name.to_string(),
        run,
        depth,
        ended: desk.host.has_ended(),
        node,
        people: people.collect(),
    })
}

mod handler;

use std::net::IpAddr;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
pub(crate) use handler::AdminHandler;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

pub use crate::game::host::{GameInfo, Participant};

const REPORT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AdminCommand {
    List,
    Announce(String),
    Remove { game: String, player: String },
    Ban(IpAddr),
    Unban(IpAddr),
    Delete(String),
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AdminReport {
    pub games: Vec<GameInfo>,
    pub bans: Vec<IpAddr>,
    /// How many games, heroes or connections the command affected.
    pub reached: usize,
    #[serde(rename = "troubles")]
    pub errors: Vec<String>,
}

impl AdminReport {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self { errors: vec![message.into()], ..Self::default() }
    }

    fn merge(mut self, other: Self) -> Self {
        self.games.extend(other.games);
        self.errors.extend(other.errors);
        self.reached += other.reached;
        self
    }
}

pub async fn send_command<S: AsyncRead + AsyncWrite + Unpin>(
    mut socket: WebSocketStream<S>,
    command: &AdminCommand,
) -> Option<AdminReport> {
    let exchange = async {
        socket.send(Message::text(serde_json::to_string(command).ok()?)).await.ok()?;
        let report = serde_json::from_str(socket.next().await?.ok()?.to_text().ok()?).ok();
        // Reading to the end completes the close handshake.
        while let Some(Ok(_)) = socket.next().await {}
        report
    };
    timeout(REPORT_TIMEOUT, exchange).await.ok().flatten()
}

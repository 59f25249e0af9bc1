use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::{ConnectionId, Connections, LiveRun};

#[derive(Debug, Serialize, Deserialize)]
pub struct GameInfo {
    pub game: String,
    pub run: String,
    pub depth: u32,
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

impl GameInfo {
    pub(super) fn new(
        name: &str,
        run: &LiveRun,
        conns: &Connections,
        address_of: impl Fn(ConnectionId) -> Option<IpAddr>,
    ) -> Self {
        let heroes = run.view().heroes().map(|hero| match conns.human_of(hero.id) {
            Some(conn) => (&*hero.name, "playing", address_of(conn)),
            None if run.roster().companions.contains(&hero.id) => (&*hero.name, "companion", None),
            None => (&*hero.name, "offline", None),
        });
        let spectators = conns.spectators.iter().map(|(&conn, it)| (&*it.name, "watching", address_of(conn)));
        let people = heroes
            .chain(spectators)
            .map(|(name, state, address)| Participant { name: name.into(), state: state.into(), address })
            .collect();
        let (depth, ended) = (run.view().depth, run.is_over());
        Self { game: name.into(), run: run.id().to_string(), depth, ended, node: None, people }
    }
}

use std::sync::Arc;
use std::time::Duration;

use engine::{Content, Scenario};
use ipnet::IpNet;

use crate::cluster::Node;

/// How a server is set up.
#[derive(Clone)]
pub struct Settings {
    pub game: GameSettings,
    pub limits: Limits,
    pub password: Option<String>,
    /// Without one, no one can give orders.
    pub admin_token: Option<String>,
    /// Its place in a cluster, if its store is shared with other machines.
    pub node: Option<Node>,
    /// A server on someone's own machine lets friends join its games, but not make more.
    pub only_local_games: bool,
    /// Only these are believed about whom they forward.
    pub trusted_proxies: Vec<IpNet>,
    /// Pages that may open a socket, besides the server's own.
    pub allowed_origins: Vec<String>,
    /// Runs that no one has played or opened for this long are deleted.
    pub prune_after: Option<Duration>,
}

impl Settings {
    pub fn new(content: Arc<Content>) -> Self {
        Self {
            game: GameSettings::new(content),
            limits: Limits::default(),
            password: None,
            admin_token: None,
            node: None,
            only_local_games: false,
            trusted_proxies: Vec::new(),
            allowed_origins: Vec::new(),
            prune_after: None,
        }
    }
}

/// What every host of a server plays by.
#[derive(Clone)]
pub struct GameSettings {
    pub content: Arc<Content>,
    pub scenario: Option<Arc<Scenario>>,
    /// None is for ever.
    pub patience: Option<Duration>,
    /// Messages of any type on one connection; 0 lifts the limit.
    pub actions_per_second: u32,
    pub endpoints: PublicEndpoints,
}

/// What a client needs to know to invite a friend, besides the address that it came by.
#[derive(Clone, Default)]
pub struct PublicEndpoints {
    pub public_url: Option<String>,
    pub ssh_port: Option<u16>,
    /// Whether the operator has given a certificate, which links then rely on in place of a key.
    pub has_certificate: bool,
}

impl GameSettings {
    pub const DEFAULT_PATIENCE: Duration = Duration::from_secs(20);
    pub const DEFAULT_ACTIONS_PER_SECOND: u32 = 100;

    pub fn new(content: Arc<Content>) -> Self {
        Self {
            content,
            scenario: None,
            patience: Some(Self::DEFAULT_PATIENCE),
            actions_per_second: Self::DEFAULT_ACTIONS_PER_SECOND,
            endpoints: PublicEndpoints::default(),
        }
    }
}

/// 0 lifts a limit.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Lifting this one lifts every limit on an address, except that on guesses.
    pub connections_per_address: u32,
    /// Games made or loaded for one address in a minute.
    pub new_games_per_minute: u32,
    /// Games in memory at once.
    pub games: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { connections_per_address: 64, new_games_per_minute: 30, games: 10_000 }
    }
}

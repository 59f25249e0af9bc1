use std::sync::Arc;
use std::time::Duration;

use engine::Content;
use ipnet::IpNet;

use crate::cluster::Node;
use crate::game::GameSettings;
use crate::limits::Limits;

#[derive(Clone)]
pub struct Settings {
    pub game: GameSettings,
    pub limits: Limits,
    pub password: Option<String>,
    /// `None` disables admin commands.
    pub admin_token: Option<String>,
    pub node: Option<Node>,
    /// If set, remote clients may join games but not create them. For hosting from the title screen.
    pub only_local_creates_games: bool,
    /// If set, the daily dungeon depends only on the date, so it is the same on every such server. Otherwise
    /// it also depends on the store's secret, so that no one can practise it before its day.
    pub has_public_daily: bool,
    pub trusted_proxies: Vec<IpNet>,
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
            only_local_creates_games: false,
            has_public_daily: false,
            trusted_proxies: Vec::new(),
            allowed_origins: Vec::new(),
            prune_after: None,
        }
    }
}

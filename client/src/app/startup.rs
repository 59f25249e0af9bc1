use std::time::Instant;

use protocol::RunCard;

use super::{App, LocalPlayer, Screen};
use crate::address::{Address, Endpoint, Security, ServerLocation};
use crate::profile::{ProfileError, ProfileFile, ProfileStore, SavedRun};
use crate::screens::replay::Recording;
use crate::screens::title::{GuestServer, ListKind, PersonalLink, TitleScreen};
use crate::session::{JoinTarget, ServerLogin};
use crate::settings::Settings;

impl App {
    /// `os_user` is the default name for a player whose profile has none.
    pub fn new(store: ProfileFile, settings: Settings, os_user: &str) -> Result<Self, ProfileError> {
        Self::with_store(Box::new(store), settings, os_user)
    }

    pub(crate) fn with_store(
        store: Box<dyn ProfileStore>,
        settings: Settings,
        os_user: &str,
    ) -> Result<Self, ProfileError> {
        let player = LocalPlayer::load(store, os_user)?;
        Ok(Self {
            screen: Screen::Title,
            title: TitleScreen::new(player.title_context()),
            player,
            settings,
            practice_depth: None,
            practice_seed: None,
            skipped_title: false,
            color_cache: Default::default(),
            requests: Default::default(),
            is_browsing: false,
            sounds: Default::default(),
            copied: None,
            double_clicks: Default::default(),
            layout_notice: None,
            exit: None,
            now: Instant::now(),
        })
    }

    pub fn default_name(&self) -> &str {
        &self.player.name
    }

    pub fn ca_certified_servers(&self) -> Vec<Endpoint> {
        let certified = self.profile().identities.into_iter().filter_map(|it| match it.server {
            ServerLocation::Remote(endpoint) if endpoint.security == Security::Tls => Some(endpoint),
            _ => None,
        });
        certified.collect()
    }

    pub fn set_practice(&mut self, practice_depth: Option<u32>, practice_seed: Option<String>) {
        (self.practice_depth, self.practice_seed) = (practice_depth, practice_seed);
    }

    /// Sets the length that a new game starts with.
    pub fn set_default_length(&mut self, length: Option<String>) {
        self.player.default_length = length;
        self.title = TitleScreen::new(self.player.title_context());
    }

    /// Adds the local database's runs to the Continue menu, so that they survive the loss of the profile.
    pub fn offer_stored_runs(&mut self, private_runs: &[RunCard]) {
        self.player.stored_runs = private_runs.iter().filter_map(SavedRun::from_local_store).collect();
        self.title = TitleScreen::new(self.player.title_context());
    }

    /// Does nothing unless `address` is a personal link.
    pub fn open_personal_link(&mut self, address: Address, password: Option<String>) {
        if let Some(code) = address.personal_code {
            let login = ServerLogin::remote(address.endpoint, self.player.name.clone(), password);
            self.title.confirm_sign_in(PersonalLink { login, code, then: None });
        }
    }

    pub fn join_directly(&mut self, target: JoinTarget) {
        self.skipped_title = true;
        self.join(target);
    }

    pub fn watch_replay(&mut self, recording: Recording) {
        self.skipped_title = true;
        self.show_replay(recording);
    }

    pub(crate) fn watch_linked_replay(&mut self, run: String) {
        self.title.watch_linked_replay(run);
        self.after_title_update(None);
    }

    pub(crate) fn skip_first_cutscene(&mut self) {
        if let Screen::Game(game) = &mut self.screen {
            game.cutscenes.skips_first = true;
        }
    }

    pub fn browse_replays(&mut self) {
        self.title.browse(ListKind::Replays);
        self.after_title_update(None);
    }

    /// Opens the form for joining `target`, or the lobby if there is no target.
    pub(crate) fn start_as_guest(&mut self, server: GuestServer, target: Option<JoinTarget>) {
        self.player.name = self.profile().name.unwrap_or_default();
        self.player.guest_server = Some(server);
        self.title = TitleScreen::new(self.player.title_context());
        self.title.show_guest_start(target);
        self.after_title_update(None);
    }
}

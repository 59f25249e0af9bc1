//! Runs the [`App`] inside a server, for a player who came by browser or ssh.

mod prefs;
mod web_diff;

use std::time::Instant;

use prefs::GuestPrefs;
pub use prefs::{PrefChanges, PrefEntries, parse_prefs_row, update_prefs_row};
use protocol::ReplayFile;
use serde::{Deserialize, Serialize};
use transport::Pipe;
pub use web_diff::{Changes, WebDiffer};

use crate::address::{Address, ServerLocation, invite_link};
use crate::app::App;
use crate::event::{Event, HostingInfo};
use crate::io_driver::{Driver, Platform};
use crate::net::Connector;
pub use crate::screens::title::FrontEnd;
use crate::screens::title::GuestServer;
use crate::session::JoinTarget;
use crate::settings::Settings;
use crate::ui::Theme;

pub struct GuestConfig {
    pub address: Address,
    pub front_end: FrontEnd,
    pub came_by_tunnel: bool,
    /// The theme detected for an ssh guest's terminal. `None` for a browser.
    pub terminal_theme: Option<Theme>,
    pub needs_password: bool,
    /// The guest's tokens are derived from this, so it must be the same on each visit.
    pub secret: String,
    pub prefs: PrefEntries,
    pub rejoin_info: Option<RejoinInfo>,
    /// The page reconnected without the player's input, so a hero who is marked as away must stay away.
    pub unattended: bool,
    /// The page was showing this game a moment ago, so the story is not told again.
    pub is_reconnect: bool,
    pub is_touch: bool,
    /// The run whose replay the guest's link names.
    pub replay: Option<String>,
}

/// What a front end needs to put a guest back in their game after a disconnect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RejoinInfo {
    pub run: String,
    pub name: String,
    pub spectating: bool,
    /// A link to the game, at the address that the guest used.
    pub link: String,
}

pub struct Guest {
    driver: Driver<GuestPlatform>,
    guest_server: GuestServer,
    entries: PrefEntries,
    /// The count of profile updates, and the settings, from which `entries` was last made.
    prefs_source: Option<(u64, Settings)>,
}

impl Guest {
    pub fn new(config: GuestConfig, connect: impl FnMut() -> Pipe + Send + 'static) -> Self {
        let GuestConfig { address, front_end, came_by_tunnel, needs_password, prefs: entries, .. } = config;
        let server = ServerLocation::Remote(address.endpoint.clone());
        let guest_server = GuestServer { server, front_end, came_by_tunnel, needs_password, password: None };
        let prefs = GuestPrefs::from_entries(&entries);
        let profile = prefs.to_profile(config.secret, &guest_server);
        let defaults = config.terminal_theme.map_or_else(Settings::for_browser, Settings::new);
        let settings = defaults.with_options(&prefs.options);

        let game = address.game.as_deref().map(str::trim);
        let saved = profile.runs.iter().find(|run| Some(&*run.game) == game);
        let name = saved.map(|run| &run.name).or(profile.name.as_ref()).cloned().unwrap_or_default();
        let password = profile.password_for(&guest_server.server);
        let target = game.map(|_| JoinTarget::remote(address.clone(), &name, None, password));

        // Rejoin automatically only if no password is needed, and never in a browser, which may be shared.
        let saved = saved.filter(|_| front_end != FrontEnd::Browser && !needs_password);
        let rejoin = config.rejoin_info.map(|rejoin| (rejoin.run, rejoin.name, rejoin.spectating));
        let rejoin = rejoin.or(saved.map(|it| (it.run.clone(), it.name.clone(), false)));
        let rejoin_target = target.clone().zip(rejoin).map(|(mut target, (run, name, spectating))| {
            let saved = profile.runs.iter().find(|it| it.run == run && it.name == name);
            target.player_id = saved.and_then(|it| it.player_id.clone());
            (target.hello.run, target.hello.name) = (Some(run), name);
            target.hello.stay_away = config.unattended;
            target.spectating(spectating)
        });

        let mut app =
            App::with_store(Box::new(profile), settings, "").expect("loading from memory cannot fail");
        app.set_touch(config.is_touch);
        app.start_as_guest(guest_server.clone(), target);
        rejoin_target.into_iter().for_each(|target| app.join(target));
        config.replay.into_iter().for_each(|run| app.watch_linked_replay(run));
        if config.is_reconnect {
            app.skip_first_cutscene();
        }
        let platform = GuestPlatform { site_url: address.endpoint.front_page(), connect: Box::new(connect) };
        app.open_personal_link(address, None);
        Self { driver: Driver::new(app, platform), guest_server, entries, prefs_source: None }
    }

    pub fn app(&mut self) -> &mut App {
        &mut self.driver.app
    }

    /// Waits for the server or the clock. Safe to cancel.
    pub async fn handle_next_event(&mut self) {
        let event = self.driver.next_event().await;
        self.driver.app.handle_event(event, Instant::now());
    }

    /// Performs pending I/O. Call it after each input or event.
    pub async fn flush(&mut self) {
        self.driver.flush().await;
    }

    pub async fn leave(&mut self) {
        self.driver.app.handle_event(Event::Terminate, Instant::now());
        self.driver.perform_io().await;
    }

    /// The label of a row in the page's dialog. A tap must name it, in case the dialog has changed meanwhile.
    pub fn row_label(&self, row: usize) -> Option<String> {
        self.driver.app.to_web().dialog?.rows.into_iter().nth(row).map(|row| row.label)
    }

    /// The revision of the current view, or 0 outside a game.
    pub fn revision(&self) -> u64 {
        self.driver.app.game_screen().and_then(|screen| screen.session.view()).map_or(0, |view| view.rev)
    }

    /// Whether the player has sent an act that the server has neither answered nor held.
    pub fn awaits_answer(&self) -> bool {
        let game = self.driver.app.game_screen().map(|screen| screen.session.state());
        game.is_some_and(|game| !game.pending_acts.is_empty() && game.held_act().is_none())
    }

    pub fn rejoin_info(&self) -> Option<RejoinInfo> {
        let screen = self.driver.app.game_screen()?;
        let ServerLocation::Remote(endpoint) = &self.guest_server.server else { return None };
        let hello = screen.confirmed_target().hello;
        Some(RejoinInfo {
            run: screen.session.run_id()?.to_owned(),
            name: hello.name.clone(),
            spectating: hello.spectate,
            link: invite_link(endpoint, &hello.game, hello.invite.as_deref()),
        })
    }

    /// The changes to store for the guest's next visit. Empty for an ssh guest who has not played yet.
    pub fn take_pref_changes(&mut self) -> PrefChanges {
        let app = &self.driver.app;
        let updates = app.profile_updates();
        if self
            .prefs_source
            .as_ref()
            .is_some_and(|(last, settings)| *last == updates && settings == app.settings())
        {
            return PrefChanges::new();
        }
        self.prefs_source = Some((updates, app.settings().clone()));
        let current = GuestPrefs::new(app.profile(), app.settings(), &self.guest_server);
        if self.guest_server.front_end != FrontEnd::Browser && !current.has_played() {
            return PrefChanges::new();
        }
        let entries = current.to_entries(&self.entries);
        prefs::diff(&std::mem::replace(&mut self.entries, entries), &self.entries)
    }
}

struct GuestPlatform {
    site_url: String,
    connect: Box<dyn FnMut() -> Pipe + Send>,
}

impl Platform for GuestPlatform {
    fn connect(&mut self) -> Result<Pipe, String> {
        Ok((self.connect)())
    }

    fn connector(&self) -> Option<&Connector> {
        None
    }

    async fn start_hosting(&mut self, _: u16) -> Result<HostingInfo, String> {
        Err("A guest cannot host.".into())
    }

    fn export_replay(&mut self, _: &str, file: &[u8]) -> Result<String, String> {
        let run = ReplayFile::parse(file).map_err(|error| format!("This replay {error}."))?.card.run;
        Err(format!("Nothing can be saved from here. Download it from {}/api/replays/{run}", self.site_url))
    }

    async fn stop(&mut self) {}
}

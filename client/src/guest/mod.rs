//! The client as it runs inside a server, for someone who has come by browser or ssh.
//!
//! It is the same [`App`]. Whatever it dials leads to that one server, and it has no files.

mod prefs;

use std::collections::BTreeSet;
use std::time::Instant;

use prefs::GuestPrefs;
pub use prefs::{PrefChanges, PrefEntries, parse_prefs_row, update_prefs_row};
use protocol::ReplayFile;
use ratatui::Frame;
use serde::{Deserialize, Serialize};
use transport::Pipe;

use crate::address::{Address, ServerLocation, invite_link};
use crate::app::{App, Exit};
use crate::driver::{Driver, Platform};
use crate::event::{Event, HostingInfo};
use crate::input::{InputContext, UserInput};
use crate::net::Connector;
pub use crate::screens::title::FrontEnd;
use crate::screens::title::GuestServer;
use crate::session::JoinTarget;
use crate::settings::Settings;
use crate::sound::Sound;
use crate::ui::Theme;

pub struct GuestConfig {
    /// The server as the guest knows it, and the game that they came for.
    pub address: Address,
    pub front_end: FrontEnd,
    /// None is a page's.
    pub terminal_theme: Option<Theme>,
    pub needs_password: bool,
    /// The same for the same guest, and known to no other.
    pub secret: String,
    /// What [`Guest::take_changes`] has added up to.
    pub prefs: PrefEntries,
    /// From [`Guest::seat`].
    pub seat: Option<Seat>,
    /// They have not asked to come back, so a hero who is away stays so.
    pub unattended: bool,
}

/// A guest's place in a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    pub run: String,
    pub name: String,
    pub spectating: bool,
    /// To the game, by the address that the guest came by.
    pub link: String,
    /// To the game, by the address that is best for friends.
    pub invitation: String,
}

pub struct Guest {
    driver: Driver<GuestPlatform>,
    guest_server: GuestServer,
    /// As the front end has it.
    entries: PrefEntries,
    /// What those entries were made from, unless they are the ones that the guest came with.
    kept: Option<GuestPrefs>,
}

impl Guest {
    pub fn new(config: GuestConfig, connect: impl FnMut() -> Pipe + Send + 'static) -> Self {
        let (address, front_end, needs_password) = (config.address, config.front_end, config.needs_password);
        let guest_server = GuestServer {
            server: ServerLocation::Remote(address.endpoint.clone()),
            front_end,
            needs_password,
            password: None,
        };
        let kept = GuestPrefs::from_entries(&config.prefs);
        let profile = kept.to_profile(config.secret, &guest_server);
        let settings = config
            .terminal_theme
            .map_or_else(Settings::for_a_page, Settings::new)
            .with_choices(&kept.options);

        let run = profile
            .runs
            .iter()
            .find(|run| Some(&*run.game) == address.game.as_deref().map(str::trim))
            .cloned();
        let name = run.as_ref().map(|run| &run.name).or(profile.name.as_ref()).cloned().unwrap_or_default();
        let password = profile.password_for(&guest_server.server);
        let target =
            address.game.is_some().then(|| JoinTarget::remote(address.clone(), &name, None, password));
        // A browser is often shared, so only the tab that had a seat goes straight back to it.
        let player_id = |run: &str, name: &str| {
            profile.runs.iter().find(|it| it.run == run && it.name == name)?.player_id.clone()
        };
        let seat = config.seat.map(|seat| (seat.run, seat.name, seat.spectating));
        let seat = seat.or(run
            .filter(|_| front_end != FrontEnd::Browser && !needs_password)
            .map(|it| (it.run, it.name, false)));
        let player_id = seat.as_ref().and_then(|(run, name, _)| player_id(run, name));

        let mut app =
            App::with_store(Box::new(profile), settings, "").expect("a profile in memory always loads");
        app.start_as_guest(guest_server.clone(), target.clone());
        if let Some((mut target, (run, name, spectating))) = target.zip(seat) {
            (target.hello.run, target.hello.name, target.hello.stay_away) =
                (Some(run), name, config.unattended);
            app.join(JoinTarget { player_id, ..target.spectating(spectating) });
        }
        app.open_personal_link(address.clone(), None);
        let platform =
            GuestPlatform { front_page_url: address.endpoint.front_page(), connect: Box::new(connect) };
        Self { driver: Driver::new(app, platform), guest_server, entries: config.prefs, kept: None }
    }

    pub fn handle_input(&mut self, input: UserInput, context: InputContext) {
        if self.exit().is_none() {
            self.driver.app.handle_guest_input(input, context, Instant::now());
        }
    }

    /// Waits for the server or the clock. Nothing is lost if it is cancelled.
    pub async fn handle_next_event(&mut self) {
        let event = self.driver.next_event().await;
        self.driver.app.update(event, Instant::now());
    }

    /// To be awaited after each of the above.
    pub async fn flush(&mut self) {
        self.driver.catch_up().await;
    }

    /// The guest has closed their window.
    pub async fn leave(&mut self) {
        self.driver.app.update(Event::Terminate, Instant::now());
        self.driver.perform_effects().await;
    }

    pub fn draw(&self, frame: &mut Frame<'_>) {
        self.driver.app.draw(frame);
    }

    /// Of the game that would be drawn now.
    pub fn revision(&self) -> u64 {
        self.driver.app.game_screen().and_then(|play| play.session.view()).map_or(0, |view| view.rev)
    }

    pub fn take_sounds(&mut self) -> BTreeSet<Sound> {
        self.driver.app.take_sounds()
    }

    pub fn is_on_title_screen(&self) -> bool {
        self.driver.app.is_on_title_screen()
    }

    pub fn wants_mouse(&self) -> bool {
        self.driver.app.settings().mouse
    }

    pub fn seat(&self) -> Option<Seat> {
        let play = self.driver.app.game_screen()?;
        let (ServerLocation::Remote(endpoint), hello) =
            (&self.guest_server.server, play.confirmed_target().hello)
        else {
            return None;
        };
        Some(Seat {
            run: play.session.run_id()?.to_owned(),
            name: hello.name.clone(),
            spectating: hello.spectate,
            link: invite_link(endpoint, &hello.game, hello.invite.as_deref()),
            invitation: play.sharing().invitation?.link,
        })
    }

    pub fn personal_link(&self) -> Option<String> {
        self.driver.app.game_screen()?.sharing().personal_link
    }

    /// What to change in the keepsake for the guest's next visit. A server keeps nothing of passers-by.
    pub fn take_pref_changes(&mut self) -> PrefChanges {
        let app = &self.driver.app;
        let keepsake = GuestPrefs::of(app.profile(), app.settings(), &self.guest_server);
        if self.kept.as_ref() == Some(&keepsake)
            || self.guest_server.front_end != FrontEnd::Browser && !keepsake.is_of_a_player()
        {
            return PrefChanges::new();
        }
        let entries = self.kept.insert(keepsake).to_entries(&self.entries);
        prefs::changes(&std::mem::replace(&mut self.entries, entries), &self.entries)
    }

    pub fn exit(&self) -> Option<&Exit> {
        self.driver.app.exit()
    }
}

struct GuestPlatform {
    front_page_url: String,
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

    fn export(&mut self, _: &str, file: &[u8]) -> Result<String, String> {
        let run = ReplayFile::parse(file).map_err(|error| format!("This replay {error}."))?.card.run;
        Err(format!(
            "Nothing can be saved from here. Download it from {}/api/replays/{run}",
            self.front_page_url
        ))
    }

    async fn stop(&mut self) {}
}

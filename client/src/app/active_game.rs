//! A game being played or watched: its screen and cutscenes, and its record in the player's profile.

use std::time::Instant;

use protocol::{ErrorCode, Failure, Status};
use ratatui::Frame;

use super::LocalPlayer;
use crate::address::{Endpoint, ServerLocation};
use crate::event::Event;
use crate::input::{InputContext, Point, UserInput};
use crate::profile::{Profile, ProfileError, SavedRun};
use crate::screens::cutscene::Cutscenes;
use crate::screens::game::{Ending, Tone};
use crate::screens::live_game::{HostPrefs, LiveGameScreen};
use crate::screens::title::FrontEnd;
use crate::session::JoinTarget;
use crate::sound::Sound;
use crate::web::WebScreen;

pub(super) struct ActiveGame {
    pub screen: LiveGameScreen,
    pub cutscenes: Cutscenes,
    /// Whether the server has accepted the token and the password.
    is_accepted: bool,
    saved_run: Option<SavedRun>,
}

impl ActiveGame {
    pub(super) fn new(mut screen: LiveGameScreen, player: &LocalPlayer) -> Self {
        (screen.game_screen.tips.seen, screen.links.prefs) =
            (player.tips_seen.clone(), player.host_prefs.clone());
        if let Some(guest) = &player.guest_server {
            screen.offers_personal_link = guest.front_end != FrontEnd::SshWithKey;
            if guest.came_by_tunnel {
                screen.session.set_came_by_tunnel();
            }
        }
        Self { screen, cutscenes: Cutscenes::default(), is_accepted: false, saved_run: None }
    }

    pub(super) fn handle_input(
        &mut self,
        input: &UserInput,
        context: Option<InputContext>,
        now: Instant,
    ) -> Option<Ending> {
        let is_consumed = self.cutscenes.handle_input(input, now);
        let ending = if is_consumed { None } else { self.screen.handle_input(input, context, now) };
        self.update_cutscenes(now);
        ending
    }

    pub(super) fn handle_event(
        &mut self,
        event: Event,
        player: &mut LocalPlayer,
        now: Instant,
    ) -> Option<Ending> {
        if let Event::Connected(verified) = event {
            let error = self.send_hello(verified, player).err()?;
            return Some(Ending::Rejected(Failure::new(ErrorCode::Unavailable, error.to_string())));
        }
        let ending = self.screen.handle_event(event, now);
        self.update_cutscenes(now);
        ending
    }

    fn update_cutscenes(&mut self, now: Instant) {
        // Delay cutscenes during chat, or they would swallow the rest of the message.
        if !self.screen.game_screen.is_chatting() {
            self.cutscenes.update(self.screen.session.state(), now);
        }
        self.screen.sounds.extend(self.cutscenes.is_typing(now).then_some(Sound::Typewriter));
    }

    pub(super) fn draw(&self, frame: &mut Frame<'_>, now: Instant) {
        if !self.cutscenes.draw(frame, self.screen.session.state(), self.screen.settings.theme, now) {
            self.screen.draw(frame, now);
        }
    }

    pub(super) fn to_web(&self, now: Instant) -> WebScreen {
        let mut screen = self.screen.to_web(now);
        self.cutscenes.cover(&mut screen, self.screen.session.state(), now);
        screen
    }

    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        self.screen.deadline(now).into_iter().chain(self.cutscenes.deadline(now)).min()
    }

    pub(super) fn is_on_map(&self, point: Point) -> bool {
        !self.cutscenes.is_showing() && self.screen.game_screen.is_on_map(point)
    }

    pub(super) fn has_played(&self) -> bool {
        self.is_accepted && !self.screen.target.hello.spectate
    }

    fn send_hello(
        &mut self,
        verified: Option<Endpoint>,
        player: &mut LocalPlayer,
    ) -> Result<(), ProfileError> {
        let JoinTarget { server, hello, player_id, .. } = &mut self.screen.target;
        let verified = verified.map_or_else(|| server.clone(), ServerLocation::Remote);
        let is_reconnect = std::mem::replace(server, verified).is_same_server(server) && self.is_accepted;
        self.screen.session.server.clone_from(server);
        if !is_reconnect {
            let mut chosen = None;
            let saved = player.update(&mut |profile| {
                let last_used = || profile.player_id_in(&hello.game, &hello.name).filter(|_| !hello.new);
                let id = player_id.clone().or_else(last_used);
                chosen = Some(profile.credentials(server, &hello.name, id.as_deref()));
            });
            // Do not join with a new token that failed to save: its hero would be lost after a restart.
            let Some(credentials) = chosen.filter(|it| saved.is_ok() || !it.is_new) else { return saved };
            *player_id = Some(credentials.player_id);
            let password = hello.password.clone().or(credentials.password);
            self.screen.session.set_credentials(credentials.token, password);
        }
        self.screen.session.handle_connected();
        Ok(())
    }

    pub(super) fn update_profile(&mut self, player: &mut LocalPlayer) {
        if self.screen.game_screen.tips.seen != player.tips_seen {
            let seen = self.screen.game_screen.tips.seen.clone();
            self.save(player, |profile| profile.tips_seen.extend(seen.clone()));
            player.tips_seen = seen;
        }
        if self.screen.links.prefs != player.host_prefs {
            let prefs = self.screen.links.prefs.clone();
            self.save(player, |profile| {
                HostPrefs { public_url: profile.public_url, accepted_tunnel: profile.accepted_tunnel } =
                    prefs.clone()
            });
            player.host_prefs = prefs;
        }
        let Some(status) = self.screen.session.view().map(|view| view.status) else { return };
        if !std::mem::replace(&mut self.is_accepted, true)
            && let Some(password) = self.screen.target.hello.password.clone()
        {
            let server = self.screen.target.server.clone();
            self.save(player, |profile| profile.remember_password(&server, &password));
        }
        let is_stale = std::mem::take(&mut self.screen.saved_run_is_stale);
        let Some(run) = is_stale.then(|| self.screen.saved_run()).flatten() else { return };
        // Forget a run only once it has ended. An error is not enough: a misconfigured server may be fixed.
        if status != Status::Playing {
            if self.saved_run.take().is_some() {
                player.stored_runs.retain(|stored| stored.run != run.run);
                self.save(player, |profile| profile.forget_run(&run.run, &run.name));
            }
        } else if self.saved_run.as_ref() != Some(&run) {
            // The title menu offers "Host on SERVER" only for servers where the player can create games.
            let can_create_games = run.server != ServerLocation::Local
                && (run.invite.is_none() || self.screen.target.creates_private_game());
            self.save(player, |profile| {
                profile.remember_run(run.clone());
                if can_create_games {
                    profile.remember_server(&run.server);
                }
            });
            self.saved_run = Some(run);
        }
    }

    fn save(&mut self, player: &mut LocalPlayer, mut change: impl FnMut(&mut Profile)) {
        if let Err(error) = player.update(&mut change) {
            self.screen.game_screen.log.add(Tone::Bad, error.to_string());
        }
    }
}

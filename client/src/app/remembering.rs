//! What the app reads from the profile as a connection opens, and writes to it as a run goes on.

use protocol::Status;

use super::{App, Screen};
use crate::address::{Endpoint, ServerLocation};
use crate::profile::{Profile, ProfileError};
use crate::screens::title::SignedIn;
use crate::session::JoinTarget;

impl App {
    pub(super) fn sign_in(&mut self, SignedIn { identity, runs }: SignedIn) {
        let stored = self.profiles.update(&mut |profile| profile.add_linked(identity.clone(), runs.clone()));
        self.default_name.clone_from(&identity.name);
        self.show_title();
        if let Screen::Title(title) = &mut self.screen {
            title.signed_in(&identity.name, stored.err().map(|error| error.to_string()));
        }
    }

    /// Only now that the server has proved who it is can the token and the password be chosen.
    pub(super) fn say_hello(&mut self, proved: Option<Endpoint>) -> Result<(), ProfileError> {
        let Screen::Game(play) = &mut self.screen else { return Ok(()) };
        let JoinTarget { server: place, hello, player, .. } = &mut play.target;
        let proved = proved.map_or_else(|| place.clone(), ServerLocation::Remote);
        if std::mem::replace(place, proved).is_same_server(place) && play.is_admitted {
            play.session.handle_connected();
            return Ok(());
        }
        let mut found = None;
        let stored = self.profiles.update(&mut |profile| {
            let player =
                player.clone().or_else(|| profile.player_in(&hello.game, &hello.name).filter(|_| !hello.new));
            found = Some(profile.credentials(place, &hello.name, player.as_deref()));
        });
        // A new token is stored before it is ever sent, so that no hero is made who cannot be found again.
        let Some(credentials) = found.filter(|it| stored.is_ok() || !it.is_new) else { return stored };
        *player = Some(credentials.player);
        play.session.set_secrets(credentials.token, hello.password.clone().or(credentials.password));
        play.session.handle_connected();
        Ok(())
    }

    pub(super) fn keep_profile_current(&mut self) {
        if let Screen::Game(play) = &self.screen
            && play.tips_seen != self.tips_seen
        {
            let seen = play.tips_seen.clone();
            self.change_profile(|profile| profile.tips_seen.extend(seen.clone()));
            self.tips_seen = seen;
        }
        if let Some(url) =
            self.play().map(|play| play.public_url.clone()).filter(|url| *url != self.public_url)
        {
            self.change_profile(|profile| profile.public_url.clone_from(&url));
            self.public_url = url;
        }
        let Screen::Game(play) = &mut self.screen else { return };
        let Some(status) = play.session.view().map(|view| view.status) else { return };
        if !std::mem::replace(&mut play.is_admitted, true) {
            let (place, password) = (play.target.server.clone(), play.target.hello.password.clone());
            password.inspect(|password| {
                self.change_profile(|profile| profile.remember_password(&place, password))
            });
        }
        let Screen::Game(play) = &self.screen else { return };
        let Some(saved) = play.as_saved() else { return };
        self.sent_here = false;
        // Only its end takes a run off the list. An error may come from a server with the wrong data.
        if status != Status::Playing {
            if self.remembered.take().is_some() {
                self.stored_runs.retain(|stored| stored.run != saved.run);
                self.change_profile(|profile| profile.forget(&saved.run, &saved.name));
            }
        } else if self.remembered.as_ref() != Some(&saved) {
            // A friend's own machine has only private games, and lets no visitor make one.
            let on_a_server = saved.server != ServerLocation::Local
                && (saved.invite.is_none() || play.target.creates_private_game());
            self.change_profile(|profile| {
                profile.remember(saved.clone());
                if on_a_server {
                    profile.remember_server(&saved.server);
                }
            });
            self.remembered = Some(saved);
        }
    }

    pub(super) fn change_profile(&mut self, mut change: impl FnMut(&mut Profile)) {
        if let (Err(error), Screen::Game(play)) = (self.profiles.update(&mut change), &mut self.screen) {
            play.warn(error.to_string());
        }
    }
}

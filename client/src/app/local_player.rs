use std::collections::BTreeSet;

use protocol::text;

use crate::address::ServerLocation;
use crate::profile::{Profile, ProfileError, ProfileStore, SavedRun};
use crate::screens::live_game::HostPrefs;
use crate::screens::title::{GuestServer, SignedIn, TitleContext};
use crate::session::JoinTarget;

pub(super) struct LocalPlayer {
    store: Box<dyn ProfileStore>,
    /// How many times the profile has been updated.
    pub updates: u64,
    pub name: String,
    /// The runs that the local database held at startup.
    pub stored_runs: Vec<SavedRun>,
    pub default_length: Option<String>,
    pub guest_server: Option<GuestServer>,
    /// `tips_seen` and `host_prefs` are copies of the profile's values, kept to detect when to save them.
    pub tips_seen: BTreeSet<String>,
    pub host_prefs: HostPrefs,
}

impl LocalPlayer {
    pub(super) fn load(store: Box<dyn ProfileStore>, os_user: &str) -> Result<Self, ProfileError> {
        let Profile { name, tips_seen, public_url, accepted_tunnel, .. } = store.load()?;
        let name = name.unwrap_or_else(|| text::player_name(os_user).unwrap_or("Hero").to_owned());
        Ok(Self {
            store,
            updates: 0,
            name,
            stored_runs: Vec::new(),
            default_length: None,
            guest_server: None,
            tips_seen,
            host_prefs: HostPrefs { public_url, accepted_tunnel },
        })
    }

    pub(super) fn profile(&self) -> Profile {
        self.store.load().unwrap_or_default()
    }

    pub(super) fn update(&mut self, change: &mut dyn FnMut(&mut Profile)) -> Result<(), ProfileError> {
        self.updates += 1;
        self.store.update(change)
    }

    pub(super) fn title_context(&self) -> TitleContext {
        let profile = self.profile();
        let is_known = |id| profile.hidden_runs.contains(id) || profile.runs.iter().any(|it| it.run == *id);
        let unknown = self.stored_runs.iter().filter(|stored| !is_known(&stored.run));
        let runs = profile.runs.iter().chain(unknown).cloned().collect();
        let with_password =
            |it: GuestServer| GuestServer { password: profile.password_for(&it.server), ..it };
        let guest_server = self.guest_server.clone().map(with_password);
        let (name, default_length) = (self.name.clone(), self.default_length.clone());
        let identities = profile.identities.iter().map(|it| (it.name.clone(), it.server.clone())).collect();
        TitleContext { name, runs, servers: profile.servers, identities, default_length, guest_server }
    }

    pub(super) fn sign_in(&mut self, SignedIn { identity, runs, .. }: &SignedIn) -> Result<(), ProfileError> {
        self.name.clone_from(&identity.name);
        self.update(&mut |profile| profile.add_linked_identity(identity.clone(), runs.clone()))
    }

    pub(super) fn forget_run(&mut self, run: &str, name: &str) {
        self.stored_runs.retain(|stored| stored.run != run);
        _ = self.update(&mut |profile| profile.forget_run(run, name));
    }

    pub(super) fn mark_exported(&mut self, run: &str) {
        _ = self.update(&mut |profile| {
            profile
                .runs
                .iter_mut()
                .filter(|saved| saved.run == run)
                .for_each(|saved| saved.is_exported = true)
        });
    }

    pub(super) fn hide_run(&mut self, saved: &SavedRun) {
        _ = self.update(&mut |profile| {
            profile.forget_run(&saved.run, &saved.name);
            profile.hidden_runs.extend((saved.server == ServerLocation::Local).then(|| saved.run.clone()));
        });
    }

    pub(super) fn how_to_resume(&self, server: &ServerLocation, came_by_tunnel: bool) -> &'static str {
        match server {
            _ if came_by_tunnel => "join by the host's latest link",
            _ if self.guest_server.is_some() => "come back the same way",
            // The advice names no command, because the flags --ssh and --content are not saved.
            ServerLocation::Local => "run this again and choose Continue",
            ServerLocation::Remote(_) => "run torchbound and choose Continue",
        }
    }

    /// Advice to append to a "name taken" error, if the token was withheld from an unencrypted connection.
    pub(super) fn withheld_token_advice(&self, target: &JoinTarget) -> Option<String> {
        let ServerLocation::Remote(endpoint) = &target.server else { return None };
        self.profile().withholds_token(&target.server, &target.hello.name).then(|| format!(
            " If that is you, choose Continue or join {}: this way is not encrypted, so your token was not sent.",
            endpoint.bare_address()
        ))
    }
}

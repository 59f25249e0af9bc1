//! What is kept for a guest between visits: by their browser, or by the server for their ssh key.
//!
//! It holds no token. Those are made again from the guest's secret, so losing it loses no hero.

use std::collections::{BTreeMap, BTreeSet};

use protocol::text;
use serde::{Deserialize, Serialize};

use super::{Front, Lodging};
use crate::Settings;
use crate::profile::{Profile, SavedRun};

const MOST_RUNS: usize = 12;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Keepsake {
    name: Option<String>,
    password: Option<String>,
    runs: Vec<SavedRun>,
    tips_seen: BTreeSet<String>,
    pub options: BTreeMap<String, String>,
}

impl Keepsake {
    pub(super) fn of(profile: Profile, settings: &Settings, lodging: &Lodging) -> Self {
        // What the server keeps must hold no password or invite code, like the rest of its store.
        let own_disk = lodging.front == Front::Browser;
        let password = profile.password_at(&lodging.place).filter(|_| own_disk);
        let runs = profile.runs.into_iter().take(MOST_RUNS);
        let runs = runs.map(|run| SavedRun { invite: run.invite.filter(|_| own_disk), ..run }).collect();
        Self { name: profile.name, password, runs, tips_seen: profile.tips_seen, options: settings.choices() }
    }

    /// Whatever it says, each run is taken to be on this server.
    pub(super) fn to_profile(&self, secret: String, lodging: &Lodging) -> Profile {
        let mut profile = Profile::with_secret(secret);
        let here = |run: &SavedRun| SavedRun { place: lodging.place.clone(), port: None, ..run.clone() };
        profile.runs = self.runs.iter().take(MOST_RUNS).map(here).collect();
        profile.name = self.name.as_deref().and_then(|name| text::player_name(name).ok()).map(Into::into);
        profile.tips_seen.clone_from(&self.tips_seen);
        let name = profile.name.clone().unwrap_or_default();
        profile.identity(&lodging.place, &name).password.clone_from(&self.password);
        profile
    }

    pub(super) fn is_of_a_player(&self) -> bool {
        self.name.is_some()
    }
}

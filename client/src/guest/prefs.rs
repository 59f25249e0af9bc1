//! What is stored for a guest between visits: by their browser, or by the server under their ssh key.
//!
//! Only changed entries are written, so two windows never undo each other's changes.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use protocol::text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FrontEnd, GuestServer};
use crate::profile::{Identity, Profile, SavedRun, derived_token, hash};
use crate::settings::Settings;

pub type PrefEntries = BTreeMap<String, String>;
/// New values by key. A value of `None` deletes the entry.
pub type PrefChanges = BTreeMap<String, Option<String>>;

/// Release 0.1.0 stored all preferences as JSON under this one key.
const LEGACY_KEY: &str = "keepsake";

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct GuestPrefs {
    name: Option<String>,
    password: Option<String>,
    /// Most recent first.
    runs: Vec<SavedRun>,
    /// The identities whose tokens must be stored, as they cannot be derived from a secret. Oldest first.
    identities: Vec<Identity>,
    tips_seen: BTreeSet<String>,
    pub options: BTreeMap<String, String>,
}

/// A list item with a timestamp, `at`, in milliseconds. Sorting by `at` restores the list's order.
#[derive(Serialize, Deserialize)]
struct Timestamped<T> {
    at: u64,
    item: T,
}

/// How the server stores an ssh guest's entries.
#[derive(Serialize, Deserialize)]
struct SshPrefsRow {
    entries: PrefEntries,
}

pub fn parse_prefs_row(row: Option<String>) -> PrefEntries {
    let legacy = |row: String| PrefEntries::from([(LEGACY_KEY.into(), row)]);
    row.map(|row| parse(&row).map_or_else(|| legacy(row), |SshPrefsRow { entries }| entries))
        .unwrap_or_default()
}

pub fn update_prefs_row(row: Option<String>, changes: &PrefChanges) -> String {
    let mut entries = parse_prefs_row(row);
    for (key, value) in changes.clone() {
        _ = match value {
            Some(value) => entries.insert(key, value),
            None => entries.remove(&key),
        };
    }
    encode(&SshPrefsRow { entries })
}

pub(super) fn diff(old: &PrefEntries, new: &PrefEntries) -> PrefChanges {
    let keys = old.keys().chain(new.keys()).filter(|&key| old.get(key) != new.get(key));
    keys.map(|key| (key.clone(), new.get(key).cloned())).collect()
}

impl GuestPrefs {
    pub(super) fn new(profile: Profile, settings: &Settings, guest_server: &GuestServer) -> Self {
        // An ssh guest's prefs go in the server's database, which must hold no password or invite code.
        let is_browser = guest_server.front_end == FrontEnd::Browser;
        let password = profile.password_for(&guest_server.server).filter(|_| is_browser);
        let identities =
            profile.underived_identities().map(|it| Identity { password: None, ..it.clone() }).collect();
        let runs = profile.runs.into_iter();
        let runs = runs.map(|run| SavedRun { invite: run.invite.filter(|_| is_browser), ..run }).collect();
        let (name, tips_seen) = (profile.name, profile.tips_seen);
        Self { name, password, runs, identities, tips_seen, options: settings.changed_options() }
    }

    /// Builds a profile whose runs all point at `guest_server`, whichever address they were saved under.
    pub(super) fn to_profile(&self, secret: String, guest_server: &GuestServer) -> Profile {
        let (mut profile, server) = (Profile::with_secret(secret), &guest_server.server);
        profile.name = self.name.as_deref().and_then(|name| text::player_name(name).ok()).map(Into::into);
        profile.credentials(server, &profile.name.clone().unwrap_or_default(), None);
        for run in &self.runs {
            let own = profile.credentials(server, &run.name, None).player_id;
            let player_id = run.player_id.clone().or(Some(own));
            profile.runs.push(SavedRun { server: server.clone(), port: None, player_id, ..run.clone() });
        }
        profile
            .identities
            .extend(self.identities.iter().map(|it| Identity { server: server.clone(), ..it.clone() }));
        self.password.iter().for_each(|password| profile.remember_password(server, password));
        profile.tips_seen.clone_from(&self.tips_seen);
        profile
    }

    pub(super) fn has_played(&self) -> bool {
        self.name.is_some()
    }

    pub(super) fn from_entries(entries: &PrefEntries) -> Self {
        let mut prefs = Self::from_own_entries(entries);
        for (secret, moved) in with_prefix(entries, "moved") {
            prefs.merge_moved(secret, Self::from_own_entries(&parse(moved).unwrap_or_default()));
        }
        prefs
    }

    pub(super) fn to_entries(&self, old: &PrefEntries) -> PrefEntries {
        let single = [("name", &self.name), ("password", &self.password)];
        let single = single.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value.clone()?)));
        let tips = self.tips_seen.iter().map(|tip| (format!("tip {tip}"), String::new()));
        let options = self.options.iter().map(|(name, choice)| (format!("option {name}"), choice.clone()));
        let runs = encode_timestamped(
            self.runs.iter().rev().map(|run| (format!("run {} {}", run.run, run.name), run)),
            old,
        );
        let identities = encode_timestamped(
            self.identities.iter().map(|it| (format!("identity {}", it.player_id()), it)),
            old,
        );
        // A `moved` entry holds prefs imported from the site's old HTTP address, and was merged on loading.
        // Keep its key with an empty value, so that the web page does not import those prefs again.
        let moved = with_prefix(old, "moved").map(|(secret, _)| (format!("moved {secret}"), String::new()));
        single.chain(tips).chain(options).chain(runs).chain(identities).chain(moved).collect()
    }

    fn from_own_entries(entries: &PrefEntries) -> Self {
        let mut prefs: Self = entries.get(LEGACY_KEY).and_then(|text| parse(text)).unwrap_or_default();
        prefs.name = entries.get("name").cloned().or(prefs.name);
        prefs.password = entries.get("password").cloned().or(prefs.password);
        prefs.tips_seen.extend(with_prefix(entries, "tip").map(|(tip, _)| tip.to_owned()));
        prefs
            .options
            .extend(with_prefix(entries, "option").map(|(name, choice)| (name.to_owned(), choice.clone())));
        prefs.runs.splice(..0, parse_dated(entries, "run").rev());
        prefs.identities.extend(parse_dated(entries, "identity"));
        prefs
    }

    /// Merges the prefs that this browser stored under another `secret`, before the site moved to HTTPS.
    fn merge_moved(&mut self, secret: &str, other: Self) {
        let mut identities = other.identities;
        for run in other.runs {
            let token = derived_token(secret, &run.name);
            let (player_id, server, name) = (hash(&token), run.server.clone(), run.name.clone());
            if identities.iter().all(|it| it.player_id() != player_id) {
                identities.push(Identity { server, name, token, password: None, linked: None });
            }
            self.runs.retain(|own| (&own.run, &own.name) != (&run.run, &run.name));
            self.runs.push(SavedRun { player_id: run.player_id.clone().or(Some(player_id)), ..run });
        }
        self.identities.splice(..0, identities);
        self.name = self.name.take().or(other.name);
        self.password = self.password.take().or(other.password);
    }
}

fn with_prefix<'a>(entries: &'a PrefEntries, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a String)> {
    entries.iter().filter_map(move |(key, value)| Some((key.strip_prefix(prefix)?.strip_prefix(' ')?, value)))
}

fn parse_dated<T: DeserializeOwned>(
    entries: &PrefEntries,
    prefix: &str,
) -> impl DoubleEndedIterator<Item = T> {
    let mut list: Vec<Timestamped<T>> =
        with_prefix(entries, prefix).filter_map(|(_, text)| parse(text)).collect();
    list.sort_by_key(|it| it.at);
    list.into_iter().map(|it| it.item)
}

/// Encodes `list` (oldest first) with rising timestamps. Items keep their timestamps from `old` if possible.
fn encode_timestamped<T: Serialize>(
    list: impl Iterator<Item = (String, T)>,
    old: &PrefEntries,
) -> PrefEntries {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
    let mut last = 0_u64;
    let date = |(key, item): (String, T)| {
        let before = old.get(&key).and_then(|text| parse::<Timestamped<serde::de::IgnoredAny>>(text));
        last = before.map(|it| it.at).filter(|&at| at >= last).unwrap_or(now.max(last.saturating_add(1)));
        (key, encode(&Timestamped { at: last, item }))
    };
    list.map(date).collect()
}

fn parse<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_str(text).ok()
}

fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("prefs always serialize")
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROW_0_1_0: &str = r#"{"name":"Ada","password":null,"tips_seen":["fight"],"options":{"bell":"false"},"runs":[
        {"run":"new","place":"home","game":"a","name":"Ada","invite":null,"port":null,"depth":1,"party":[]},
        {"run":"old","place":"home","game":"b","name":"Ada","invite":null,"port":null,"depth":1,"party":[]}]}"#;

    /// Loads the prefs stored in `row`, applies `change`, and returns the entries that would be written.
    fn changes_by(row: &str, change: impl FnOnce(&mut GuestPrefs)) -> PrefChanges {
        let entries = parse_prefs_row(Some(row.into()));
        let mut prefs = GuestPrefs::from_entries(&entries);
        change(&mut prefs);
        diff(&entries, &prefs.to_entries(&entries))
    }

    fn runs_in(row: &str) -> Vec<String> {
        GuestPrefs::from_entries(&parse_prefs_row(Some(row.into())))
            .runs
            .into_iter()
            .map(|it| it.run)
            .collect()
    }

    #[test]
    fn a_0_1_0_row_loses_nothing_when_it_is_rewritten_as_entries() {
        let old = GuestPrefs::from_entries(&parse_prefs_row(Some(ROW_0_1_0.into())));
        let row = update_prefs_row(Some(ROW_0_1_0.into()), &changes_by(ROW_0_1_0, |_| {}));
        assert!(old.has_played() && old.tips_seen.contains("fight") && old.options["bell"] == "false");
        assert!(GuestPrefs::from_entries(&parse_prefs_row(Some(row.clone()))) == old);
        assert_eq!(
            (runs_in(&row), changes_by(&row, |_| {})),
            (vec!["new".into(), "old".into()], PrefChanges::new())
        );
    }

    #[test]
    fn two_windows_keep_each_others_changes() {
        let row = update_prefs_row(Some(ROW_0_1_0.into()), &changes_by(ROW_0_1_0, |_| {}));
        let one = changes_by(&row, |prefs| {
            prefs.runs.insert(0, SavedRun { run: "newest".into(), ..prefs.runs[0].clone() })
        });
        let other = changes_by(&row, |prefs| _ = prefs.runs.pop());
        let row = update_prefs_row(Some(update_prefs_row(Some(row), &one)), &other);
        assert_eq!(runs_in(&row), ["newest", "new"]);
    }
}

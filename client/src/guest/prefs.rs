//! What is kept for a guest between visits: by their browser, or by the server for their ssh key.
//!
//! It is kept as separate entries, and only changes are written. So two windows never undo each other's.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use protocol::text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FrontEnd, GuestServer};
use crate::profile::{Identity, Profile, SavedRun, derived_token, hash};
use crate::settings::Settings;

pub type PrefEntries = BTreeMap<String, String>;
/// `None` deletes an entry.
pub type PrefChanges = BTreeMap<String, Option<String>>;

/// Release 0.1.0 kept everything in this one entry.
const WHOLE: &str = "keepsake";

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct GuestPrefs {
    name: Option<String>,
    password: Option<String>,
    /// The latest first.
    runs: Vec<SavedRun>,
    /// Those whose tokens cannot be made again from the guest's secret, the oldest first.
    identities: Vec<Identity>,
    tips_seen: BTreeSet<String>,
    pub options: BTreeMap<String, String>,
}

/// An entry of a list, with the time that gives its place.
#[derive(Serialize, Deserialize)]
struct Dated<T> {
    at: u64,
    item: T,
}

/// How the server stores an ssh guest's entries.
#[derive(Serialize, Deserialize)]
struct Row {
    entries: PrefEntries,
}

pub fn parse_prefs_row(row: Option<String>) -> PrefEntries {
    let whole = |row: String| PrefEntries::from([(WHOLE.into(), row)]);
    row.map(|row| parse(&row).map_or_else(|| whole(row), |Row { entries }| entries)).unwrap_or_default()
}

pub fn update_prefs_row(row: Option<String>, changes: &PrefChanges) -> String {
    let mut entries = parse_prefs_row(row);
    for (key, value) in changes.clone() {
        _ = match value {
            Some(value) => entries.insert(key, value),
            None => entries.remove(&key),
        };
    }
    encode(&Row { entries })
}

pub(super) fn changes(old: &PrefEntries, new: &PrefEntries) -> PrefChanges {
    let keys = old.keys().chain(new.keys()).filter(|&key| old.get(key) != new.get(key));
    keys.map(|key| (key.clone(), new.get(key).cloned())).collect()
}

impl GuestPrefs {
    pub(super) fn of(profile: Profile, settings: &Settings, guest_server: &GuestServer) -> Self {
        // What the server keeps must hold no password or invite code, like the rest of its store.
        let own_disk = guest_server.front_end == FrontEnd::Browser;
        let password = profile.password_for(&guest_server.server).filter(|_| own_disk);
        let identities = profile.underived().map(|it| Identity { password: None, ..it.clone() }).collect();
        let runs = profile.runs.into_iter();
        let runs = runs.map(|run| SavedRun { invite: run.invite.filter(|_| own_disk), ..run }).collect();
        let (name, tips_seen) = (profile.name, profile.tips_seen);
        Self { name, password, runs, identities, tips_seen, options: settings.choices() }
    }

    /// Whatever it says, each run is taken to be on this server.
    pub(super) fn to_profile(&self, secret: String, guest_server: &GuestServer) -> Profile {
        let (mut profile, place) = (Profile::with_secret(secret), &guest_server.server);
        profile.name = self.name.as_deref().and_then(|name| text::player_name(name).ok()).map(Into::into);
        profile.credentials(place, &profile.name.clone().unwrap_or_default(), None);
        for run in &self.runs {
            let own = profile.credentials(place, &run.name, None).player_id;
            let player_id = run.player_id.clone().or(Some(own));
            profile.runs.push(SavedRun { server: place.clone(), port: None, player_id, ..run.clone() });
        }
        profile
            .identities
            .extend(self.identities.iter().map(|it| Identity { server: place.clone(), ..it.clone() }));
        self.password.iter().for_each(|password| profile.remember_password(place, password));
        profile.tips_seen.clone_from(&self.tips_seen);
        profile
    }

    pub(super) fn is_of_a_player(&self) -> bool {
        self.name.is_some()
    }

    pub(super) fn from_entries(entries: &PrefEntries) -> Self {
        let mut kept = Self::own_part_of(entries);
        for (secret, moved) in of_kind(entries, "moved") {
            kept.take_in(secret, Self::own_part_of(&parse(moved).unwrap_or_default()));
        }
        kept
    }

    /// `old` gives the times of what has not changed.
    pub(super) fn to_entries(&self, old: &PrefEntries) -> PrefEntries {
        let single = [("name", &self.name), ("password", &self.password)];
        let single = single.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value.clone()?)));
        let tips = self.tips_seen.iter().map(|tip| (format!("tip {tip}"), String::new()));
        let options = self.options.iter().map(|(name, choice)| (format!("option {name}"), choice.clone()));
        let runs =
            dated(self.runs.iter().rev().map(|run| (format!("run {} {}", run.run, run.name), run)), old);
        let identities =
            dated(self.identities.iter().map(|it| (format!("identity {}", it.player_id()), it)), old);
        // An empty entry tells the page that these have been taken in.
        let moved = of_kind(old, "moved").map(|(secret, _)| (format!("moved {secret}"), String::new()));
        single.chain(tips).chain(options).chain(runs).chain(identities).chain(moved).collect()
    }

    fn own_part_of(entries: &PrefEntries) -> Self {
        let mut kept: Self = entries.get(WHOLE).and_then(|text| parse(text)).unwrap_or_default();
        kept.name = entries.get("name").cloned().or(kept.name);
        kept.password = entries.get("password").cloned().or(kept.password);
        kept.tips_seen.extend(of_kind(entries, "tip").map(|(tip, _)| tip.to_owned()));
        kept.options
            .extend(of_kind(entries, "option").map(|(name, choice)| (name.to_owned(), choice.clone())));
        kept.runs.splice(..0, by_date(entries, "run").rev());
        kept.identities.extend(by_date(entries, "identity"));
        kept
    }

    /// Adds the runs that the same browser has under another secret, from before it was sent to HTTPS.
    fn take_in(&mut self, secret: &str, other: Self) {
        let mut identities = other.identities;
        for run in other.runs {
            let token = derived_token(secret, &run.name);
            let (player_id, place, name) = (hash(&token), run.server.clone(), run.name.clone());
            if identities.iter().all(|it| it.player_id() != player_id) {
                identities.push(Identity { server: place, name, token, password: None, linked: None });
            }
            self.runs.retain(|own| (&own.run, &own.name) != (&run.run, &run.name));
            self.runs.push(SavedRun { player_id: run.player_id.clone().or(Some(player_id)), ..run });
        }
        self.identities.splice(..0, identities);
        self.name = self.name.take().or(other.name);
        self.password = self.password.take().or(other.password);
    }
}

fn of_kind<'a>(entries: &'a PrefEntries, kind: &'a str) -> impl Iterator<Item = (&'a str, &'a String)> {
    entries.iter().filter_map(move |(key, value)| Some((key.strip_prefix(kind)?.strip_prefix(' ')?, value)))
}

/// The oldest first.
fn by_date<T: DeserializeOwned>(entries: &PrefEntries, kind: &str) -> impl DoubleEndedIterator<Item = T> {
    let mut list: Vec<Dated<T>> = of_kind(entries, kind).filter_map(|(_, text)| parse(text)).collect();
    list.sort_by_key(|it| it.at);
    list.into_iter().map(|it| it.item)
}

/// Takes a list with the oldest first. An item keeps its time for as long as that leaves it in its place.
fn dated<T: Serialize>(list: impl Iterator<Item = (String, T)>, old: &PrefEntries) -> PrefEntries {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
    let mut last = 0_u64;
    let date = |(key, item): (String, T)| {
        let before = old.get(&key).and_then(|text| parse::<Dated<serde::de::IgnoredAny>>(text));
        last = before.map(|it| it.at).filter(|&at| at >= last).unwrap_or(now.max(last.saturating_add(1)));
        (key, encode(&Dated { at: last, item }))
    };
    list.map(date).collect()
}

fn parse<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_str(text).ok()
}

fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a keepsake has no fallible fields")
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROW_OF_0_1_0: &str = r#"{"name":"Ada","password":null,"tips_seen":["fight"],"options":{"bell":"false"},"runs":[
        {"run":"new","place":"home","game":"a","name":"Ada","invite":null,"port":null,"depth":1,"party":[]},
        {"run":"old","place":"home","game":"b","name":"Ada","invite":null,"port":null,"depth":1,"party":[]}]}"#;

    /// What a window that opened on this row writes, after this change.
    fn changes_by(row: &str, change: impl FnOnce(&mut GuestPrefs)) -> PrefChanges {
        let entries = parse_prefs_row(Some(row.into()));
        let mut kept = GuestPrefs::from_entries(&entries);
        change(&mut kept);
        changes(&entries, &kept.to_entries(&entries))
    }

    fn runs_in(row: &str) -> Vec<String> {
        GuestPrefs::from_entries(&parse_prefs_row(Some(row.into())))
            .runs
            .into_iter()
            .map(|it| it.run)
            .collect()
    }

    #[test]
    fn a_row_of_0_1_0_opens_whole_and_is_the_same_once_it_is_written_as_entries() {
        let old = GuestPrefs::from_entries(&parse_prefs_row(Some(ROW_OF_0_1_0.into())));
        let row = update_prefs_row(Some(ROW_OF_0_1_0.into()), &changes_by(ROW_OF_0_1_0, |_| {}));
        assert!(old.is_of_a_player() && old.tips_seen.contains("fight") && old.options["bell"] == "false");
        assert!(GuestPrefs::from_entries(&parse_prefs_row(Some(row.clone()))) == old);
        assert_eq!(
            (runs_in(&row), changes_by(&row, |_| {})),
            (vec!["new".into(), "old".into()], PrefChanges::new())
        );
    }

    #[test]
    fn two_windows_keep_each_others_changes() {
        let row = update_prefs_row(Some(ROW_OF_0_1_0.into()), &changes_by(ROW_OF_0_1_0, |_| {}));
        let one = changes_by(&row, |kept| {
            kept.runs.insert(0, SavedRun { run: "newest".into(), ..kept.runs[0].clone() })
        });
        let other = changes_by(&row, |kept| _ = kept.runs.pop());
        let row = update_prefs_row(Some(update_prefs_row(Some(row), &one)), &other);
        assert_eq!(runs_in(&row), ["newest", "new"]);
    }
}

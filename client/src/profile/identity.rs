//! Who the player is on each server, and which servers may be told so.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Profile, SavedRun, ServerLocation, random_hex};
use crate::address::{Endpoint, Security};

/// A player's token on one server. Two people who share a machine differ by name.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    #[serde(rename = "place")]
    pub server: ServerLocation,
    pub name: String,
    pub token: String,
    pub password: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub linked: Option<LinkOrigin>,
}

/// Where a token comes from that stands for a player who began on another device.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct LinkOrigin {
    /// The hash of that player's first token.
    #[serde(rename = "player")]
    pub player_id: String,
    #[serde(rename = "link")]
    pub code_hash: String,
}

/// What a `hello` is to carry.
pub(crate) struct Credentials {
    pub token: String,
    pub player_id: String,
    pub password: Option<String>,
    /// The token has just been made, so it must be stored before it is sent.
    pub is_new: bool,
}

impl Identity {
    /// Names the player without giving the token away.
    pub(crate) fn player_id(&self) -> String {
        self.linked.as_ref().map_or_else(|| hash(&self.token), |linked| linked.player_id.clone())
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }
}

pub(crate) fn hash(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

/// A guest's tokens are made from one secret, and so need not be kept.
pub(crate) fn derived_token(secret: &str, name: &str) -> String {
    hash(&format!("{secret} {}", name.to_lowercase()))
}

impl Profile {
    /// `server` is what the far end has proved. `player_id` chooses among several identities of one name.
    /// If there is no identity that this server may be told, a new one is made.
    pub(crate) fn credentials(
        &mut self,
        server: &ServerLocation,
        name: &str,
        player_id: Option<&str>,
    ) -> Credentials {
        self.follow_server(server);
        let known = self.shared_with(server).filter(|it| it.is_named(name));
        let known = known
            .max_by_key(|it| (player_id == Some(&it.player_id()), it.server.is_same_server(server)))
            .cloned();
        let (is_new, password) = (known.is_none(), self.password_for(server));
        let identity = known.unwrap_or_else(|| {
            let token =
                self.secret.as_ref().map_or_else(|| random_hex(16), |secret| derived_token(secret, name));
            Identity { server: server.clone(), name: name.into(), token, password: None, linked: None }
        });
        if is_new || !identity.server.is_same_server(server) {
            self.identities.push(Identity {
                server: server.clone(),
                password: password.clone(),
                ..identity.clone()
            });
        }
        Credentials { player_id: identity.player_id(), token: identity.token, password, is_new }
    }

    /// The server's password, under whichever name it was given.
    pub(crate) fn password_for(&self, server: &ServerLocation) -> Option<String> {
        let known = self.shared_with(server).filter(|it| it.password.is_some());
        known.max_by_key(|it| it.server.is_same_server(server))?.password.clone()
    }

    /// Only for one that the server has accepted.
    pub(crate) fn remember_password(&mut self, server: &ServerLocation, password: &str) {
        let there = self.identities.iter_mut().filter(|it| it.server.is_same_server(server));
        there.for_each(|identity| identity.password = Some(password.into()));
    }

    /// The token with which to open a personal link: the same as last time, so that this stays one device.
    pub(crate) fn token_for_link(&self, server: &ServerLocation, code: &str) -> String {
        let came_by_it =
            |it: &&Identity| it.linked.as_ref().is_some_and(|linked| linked.code_hash == hash(code));
        self.shared_with(server).find(came_by_it).map_or_else(|| random_hex(16), |it| it.token.clone())
    }

    /// Makes this the identity for new games under its name. Those that were there keep their runs.
    pub(crate) fn add_linked_identity(&mut self, new: Identity, runs: Vec<SavedRun>) {
        let is_same =
            |it: &Identity| it.server.is_same_server(&new.server) && it.player_id() == new.player_id();
        let earlier: Vec<_> = self.identities.extract_if(.., |it| is_same(it)).collect();
        let (own, linked): (Vec<_>, Vec<_>) = earlier.into_iter().partition(|it| it.linked.is_none());
        // A token whose link was revoked stands for no one else, and may have made heroes of its own since.
        for old in linked.into_iter().filter(|old| old.token != new.token) {
            let its_runs = self.runs.iter_mut().filter(|run| run.player_id == Some(new.player_id()));
            its_runs.for_each(|run| run.player_id = Some(hash(&old.token)));
            self.identities.push(Identity { linked: None, ..old });
        }
        // The player's first token is better than any that a link gave, since it cannot be revoked.
        let identity = own.last().unwrap_or(&new).clone();
        self.identities.push(identity);
        new.password.iter().for_each(|password| self.remember_password(&new.server, password));
        runs.into_iter().rev().for_each(|run| self.remember_run(run));
        self.name = Some(new.name);
    }

    /// The addresses at which a certificate from an authority was last seen.
    pub(crate) fn ca_certified_servers(&self) -> impl Iterator<Item = &Endpoint> {
        self.identities.iter().filter_map(|identity| match &identity.server {
            ServerLocation::Remote(endpoint) if endpoint.security == Security::Tls => Some(endpoint),
            _ => None,
        })
    }

    /// Whether this player has a token at this very address that is kept from it for want of TLS.
    pub(crate) fn withholds_token(&self, server: &ServerLocation, name: &str) -> bool {
        let ServerLocation::Remote(plain) = server else { return false };
        let is_withheld = |it: &Identity| {
            matches!(&it.server, ServerLocation::Remote(at) if at.has_address_of(plain))
                && !self.may_tell(it, server)
        };
        !plain.is_tls() && self.identities.iter().any(|it| it.is_named(name) && is_withheld(it))
    }

    fn shared_with<'a>(&'a self, server: &'a ServerLocation) -> impl Iterator<Item = &'a Identity> {
        self.identities.iter().filter(move |identity| self.may_tell(identity, server))
    }

    /// A token goes only to a server that proves at least as much as the one that it was made for.
    fn may_tell(&self, identity: &Identity, server: &ServerLocation) -> bool {
        use Security::{Opportunistic, Pinned, Plain, Tls};
        let (ServerLocation::Remote(known), ServerLocation::Remote(proved)) = (&identity.server, server)
        else {
            return identity.server == *server;
        };
        // A token from plain text belongs to the first key that was proved at its address. That may have been
        // a server with the wrong data, so it stays free for as long as one of its runs has not been found.
        let is_free = || {
            let copies = self.identities.iter().filter(|it| it.token == identity.token);
            let waits_here = |run: &SavedRun| {
                run.player_id == Some(identity.player_id()) && run.server.is_same_server(&identity.server)
            };
            self.runs.iter().any(waits_here)
                || copies.filter_map(|it| it.server.key()).all(|key| Some(key) == proved.key())
        };
        match (known.security, proved.security) {
            (Pinned(known), Pinned(proved)) => known == proved,
            _ if !known.has_address_of(proved) => false,
            (Tls, Tls) | (Plain | Opportunistic, Plain | Tls) => true,
            (Plain | Opportunistic, Pinned(_) | Opportunistic) => is_free(),
            // Scripts write this machine's address both ways, and nothing crosses a network.
            (Pinned(_), Plain) => proved.is_loopback(),
            // A relay can prove a key at its own address, and then show a certificate for that address.
            (Pinned(_), Opportunistic | Tls) | (Tls, _) => false,
        }
    }

    /// A server that proves a known key is the same server at a new address.
    fn follow_server(&mut self, server: &ServerLocation) {
        let identities = self.identities.iter_mut().map(|it| &mut it.server);
        let places =
            identities.chain(self.runs.iter_mut().map(|run| &mut run.server)).chain(&mut self.servers);
        places
            .filter(|place| place.key().is_some() && place.key() == server.key())
            .for_each(|place| place.clone_from(server));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::address::Address;

    /// A `K` or `X` at the end of the address stands for one of two keys.
    fn place(address: &str) -> ServerLocation {
        let key = |seed| format!("#k={}", transport::tls::SelfSignedCertificate::from_seed([seed; 32]).key);
        let address = address.replace(" K", &key(1)).replace(" X", &key(2));
        ServerLocation::Remote(address.parse::<Address>().unwrap().endpoint)
    }

    #[test]
    fn a_token_and_a_password_go_only_to_the_server_that_proves_it_is_the_same() {
        for (visits, is_told) in [
            (&["a.example K", "b.example K"][..], true),
            (&["a.example K", "a.example X"], false),
            (&["a.example K", "b.example X"], false),
            (&["a.example K", "ws://a.example:4747"], false),
            (&["a.example K", "wss://a.example:4747"], false),
            (&["a.example K", "b.example K", "wss://b.example:4747"], false),
            (&["a.example K", "wss://b.example:4747"], false),
            (&["wss://a.example:4747", "a.example K"], false),
            (&["wss://a.example:4747", "ws://a.example:4747"], false),
            (&["ws://a.example:4747", "a.example K", "b.example K"], true),
            (&["ws://a.example:4747", "a.example K", "a.example X"], false),
            (&["ws://a.example:4747", "b.example K"], false),
            (&["ws://127.0.0.1:4747", "ws://localhost:4747"], true),
            (&["ws://127.0.0.1:4747", "ws://127.0.0.2:4747"], false),
            (&["localhost K", "ws://127.0.0.1:4747"], true),
            (&["localhost K", "localhost"], false),
        ] {
            let (mut profile, first) = (Profile::default(), place(visits[0]));
            let token = profile.credentials(&first, "Ada", None).token;
            profile.remember_password(&first, "mellon");
            let last = visits.iter().map(|it| profile.credentials(&place(it), "ada", None)).last().unwrap();
            assert_eq!((last.token == token, last.password.is_some()), (is_told, is_told), "{visits:?}");
        }
    }

    #[test]
    fn a_personal_link_leaves_the_identity_that_was_there_its_runs() {
        let (mut profile, server) = (Profile::default(), place("a.example K"));
        let own = profile.credentials(&server, "Ada", None);
        let linked = Some(LinkOrigin { player_id: "another".into(), code_hash: hash("code") });
        let new = Identity {
            server: server.clone(),
            name: "Ada".into(),
            token: "t".into(),
            password: None,
            linked,
        };
        profile.add_linked_identity(new, Vec::new());
        assert_eq!(profile.credentials(&server, "Ada", None).token, "t");
        assert_eq!(profile.credentials(&server, "Ada", Some(&own.player_id)).token, own.token);
        assert_eq!(profile.token_for_link(&server, "code"), "t");
    }

    fn run_of(player_id: &str, place: &ServerLocation, id: &str) -> SavedRun {
        let run = SavedRun::from_card(&Default::default(), place, "Ada");
        SavedRun { run: id.into(), player_id: Some(player_id.into()), ..run }
    }

    #[test]
    fn a_server_with_the_wrong_data_does_not_keep_an_old_token_from_the_right_one() {
        let (mut profile, plain) = (Profile::default(), place("ws://localhost:4747"));
        let old = profile.credentials(&plain, "Ada", None);
        profile.remember_run(run_of(&old.player_id, &plain, "crypt"));
        profile.credentials(&place("localhost X"), "Ada", Some(&old.player_id));
        assert_eq!(profile.credentials(&place("localhost K"), "Ada", Some(&old.player_id)).token, old.token);
    }

    #[test]
    fn a_new_personal_link_leaves_a_revoked_token_the_heroes_that_it_has_made_since() {
        let (mut profile, server) = (Profile::default(), place("a.example K"));
        let linked = |token: &str| {
            let linked = Some(LinkOrigin { player_id: "ada".into(), code_hash: hash(token) });
            Identity {
                server: server.clone(),
                name: "Ada".into(),
                token: token.into(),
                password: None,
                linked,
            }
        };
        profile.add_linked_identity(linked("old"), vec![run_of("ada", &server, "first")]);
        profile.remember_run(run_of("ada", &server, "made since"));
        profile.add_linked_identity(linked("new"), vec![run_of("ada", &server, "first")]);
        let token =
            |run: &SavedRun| profile.clone().credentials(&server, "Ada", run.player_id.as_deref()).token;
        assert_eq!(profile.runs.iter().map(token).collect::<Vec<_>>(), ["new", "old"]);
    }
}

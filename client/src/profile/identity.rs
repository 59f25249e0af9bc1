//! The player's tokens, and the rules for which server may be sent each one.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Profile, SavedRun, ServerLocation, random_hex};
use crate::address::Security;

/// A player's token on one server. Two people who share a machine have identities with different names.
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

/// Records which player and which personal link a token came from, if it was registered through a link.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct LinkOrigin {
    /// The hash of the token on the player's first device.
    #[serde(rename = "player")]
    pub player_id: String,
    #[serde(rename = "link")]
    pub code_hash: String,
}

pub(crate) struct Credentials {
    pub token: String,
    pub player_id: String,
    pub password: Option<String>,
    pub is_new: bool,
}

impl Identity {
    /// A hash that identifies the player without revealing their token.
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

pub(crate) fn derived_token(secret: &str, name: &str) -> String {
    hash(&format!("{secret} {}", name.to_lowercase()))
}

impl Profile {
    /// The token and password for `name` on `server`. Creates a token if none is saved. If several are
    /// saved, prefers the one that belongs to `player_id`.
    pub(crate) fn credentials(
        &mut self,
        server: &ServerLocation,
        name: &str,
        player_id: Option<&str>,
    ) -> Credentials {
        self.update_server_address(server);
        let known = self.identities_for(server).filter(|it| it.is_named(name));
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

    /// The token that `credentials` would give, without saving a new one.
    pub(crate) fn peek_token(&self, server: &ServerLocation, name: &str) -> String {
        self.clone().credentials(server, name, None).token
    }

    pub(crate) fn password_for(&self, server: &ServerLocation) -> Option<String> {
        let known = self.identities_for(server).filter(|it| it.password.is_some());
        known.max_by_key(|it| it.server.is_same_server(server))?.password.clone()
    }

    /// Call only after the server has accepted the password.
    pub(crate) fn remember_password(&mut self, server: &ServerLocation, password: &str) {
        let on_server = self.identities.iter_mut().filter(|it| it.server.is_same_server(server));
        on_server.for_each(|identity| identity.password = Some(password.into()));
    }

    /// The token to sign in with, for the personal link `code`. Opening a link twice gives the same token,
    /// so that the server does not count this device twice.
    pub(crate) fn token_for_link(&self, server: &ServerLocation, code: &str) -> String {
        let is_from_link =
            |it: &&Identity| it.linked.as_ref().is_some_and(|linked| linked.code_hash == hash(code));
        self.identities_for(server).find(is_from_link).map_or_else(|| random_hex(16), |it| it.token.clone())
    }

    /// Saves an identity received through a personal link, and makes it the default for that player name.
    /// Runs saved under other identities are kept.
    pub(crate) fn add_linked_identity(&mut self, new: Identity, runs: Vec<SavedRun>) {
        let is_same =
            |it: &Identity| it.server.is_same_server(&new.server) && it.player_id() == new.player_id();
        let earlier: Vec<_> = self.identities.extract_if(.., |it| is_same(it)).collect();
        let (own, linked): (Vec<_>, Vec<_>) = earlier.into_iter().partition(|it| it.linked.is_none());
        // The server revoked the tokens from this player's earlier links, and treats each as a separate
        // player. Keep them as separate identities, since they may have created heroes of their own.
        for old in linked.into_iter().filter(|old| old.token != new.token) {
            let runs_of_old = self.runs.iter_mut().filter(|run| run.player_id == Some(new.player_id()));
            runs_of_old.for_each(|run| run.player_id = Some(hash(&old.token)));
            self.identities.push(Identity { linked: None, ..old });
        }
        // Prefer the player's original token if this device has it, because it can never be revoked.
        let identity = own.last().unwrap_or(&new).clone();
        self.identities.push(identity);
        new.password.iter().for_each(|password| self.remember_password(&new.server, password));
        runs.into_iter().rev().for_each(|run| self.remember_run(run));
        self.name = Some(new.name);
    }

    /// Whether a saved token is withheld because the connection is unencrypted.
    pub(crate) fn withholds_token(&self, server: &ServerLocation, name: &str) -> bool {
        let ServerLocation::Remote(plain) = server else { return false };
        let is_withheld = |it: &Identity| {
            matches!(&it.server, ServerLocation::Remote(at) if at.has_same_address(plain))
                && !self.may_send(it, server)
        };
        !plain.is_tls() && self.identities.iter().any(|it| it.is_named(name) && is_withheld(it))
    }

    fn identities_for<'a>(&'a self, server: &'a ServerLocation) -> impl Iterator<Item = &'a Identity> {
        self.identities.iter().filter(move |identity| self.may_send(identity, server))
    }

    /// A token is sent only to a server that is verified at least as strongly as the one it was created for.
    fn may_send(&self, identity: &Identity, server: &ServerLocation) -> bool {
        use Security::{Opportunistic, Pinned, Plain, Tls};
        let (ServerLocation::Remote(known), ServerLocation::Remote(verified)) = (&identity.server, server)
        else {
            return identity.server == *server;
        };
        // A token created without TLS may go only to the first server key that received it. But that may
        // have been the wrong server, so allow any key while the token has runs saved under its old address.
        let may_send_to_this_key = || {
            let copies = self.identities.iter().filter(|it| it.token == identity.token);
            let is_still_here = |run: &SavedRun| {
                run.player_id == Some(identity.player_id()) && run.server.is_same_server(&identity.server)
            };
            self.runs.iter().any(is_still_here)
                || copies.filter_map(|it| it.server.key()).all(|key| Some(key) == verified.key())
        };
        match (known.security, verified.security) {
            (Pinned(known), Pinned(verified)) => known == verified,
            _ if !known.has_same_address(verified) => false,
            (Tls, Tls) | (Plain | Opportunistic, Plain | Tls) => true,
            (Plain | Opportunistic, Pinned(_) | Opportunistic) => may_send_to_this_key(),
            // A token for a server with a pinned key may go unencrypted only to loopback, for local scripts.
            (Pinned(_), Plain) => verified.is_loopback(),
            // Refuse a server that now proves its identity differently, even at the saved address. An
            // attacker could relay the real server to get their own address saved, then impersonate it.
            (Pinned(_), Opportunistic | Tls) | (Tls, _) => false,
        }
    }

    /// Updates the address of every saved entry that has this server's key.
    fn update_server_address(&mut self, server: &ServerLocation) {
        let identities = self.identities.iter_mut().map(|it| &mut it.server);
        let locations =
            identities.chain(self.runs.iter_mut().map(|run| &mut run.server)).chain(&mut self.servers);
        locations
            .filter(|location| location.key().is_some() && location.key() == server.key())
            .for_each(|location| location.clone_from(server));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::address::Address;

    /// Parses `address`, in which a final ` K` or ` X` is shorthand for one of two different server keys.
    fn location(address: &str) -> ServerLocation {
        let key = |seed| format!("#k={}", transport::tls::SelfSignedCertificate::from_seed([seed; 32]).key);
        let address = address.replace(" K", &key(1)).replace(" X", &key(2));
        ServerLocation::Remote(address.parse::<Address>().unwrap().endpoint)
    }

    #[test]
    fn a_token_and_a_password_go_only_to_the_server_that_proves_it_is_the_same() {
        for (connections, is_sent) in [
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
            let (mut profile, first) = (Profile::default(), location(connections[0]));
            let token = profile.credentials(&first, "Ada", None).token;
            profile.remember_password(&first, "mellon");
            let last =
                connections.iter().map(|it| profile.credentials(&location(it), "ada", None)).last().unwrap();
            assert_eq!((last.token == token, last.password.is_some()), (is_sent, is_sent), "{connections:?}");
        }
    }

    #[test]
    fn an_existing_identity_keeps_its_runs_after_a_sign_in() {
        let (mut profile, server) = (Profile::default(), location("a.example K"));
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

    fn run_of(player_id: &str, location: &ServerLocation, id: &str) -> SavedRun {
        let run = SavedRun::from_card(&Default::default(), location, "Ada");
        SavedRun { run: id.into(), player_id: Some(player_id.into()), ..run }
    }

    #[test]
    fn a_server_with_the_wrong_data_does_not_keep_an_old_token_from_the_right_one() {
        let (mut profile, plain) = (Profile::default(), location("ws://localhost:4747"));
        let old = profile.credentials(&plain, "Ada", None);
        profile.remember_run(run_of(&old.player_id, &plain, "crypt"));
        profile.credentials(&location("localhost X"), "Ada", Some(&old.player_id));
        assert_eq!(
            profile.credentials(&location("localhost K"), "Ada", Some(&old.player_id)).token,
            old.token
        );
    }

    #[test]
    fn a_revoked_token_keeps_its_newer_heroes_after_another_sign_in() {
        let (mut profile, server) = (Profile::default(), location("a.example K"));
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

//! Personal links, which let another browser or terminal play a player's heroes.
//!
//! A link's code is never a token. Whoever opens it registers a token of their own, which then stands for the
//! player until the link is revoked. The store holds only hashes of codes and tokens.

use std::time::Duration;

use data_encoding::BASE32_NOPAD;
use protocol::{ErrorCode, Failure, Identity, PersonalLink, SignIn, limits};

use super::hello::check_token;
use crate::game::host::JoinRequest;
use crate::limits::address::Source;
use crate::secret::{self, Fingerprint};
use crate::server::Shared;
use crate::store::{Audience, Credential, RunQuery, Store, StoreError};

/// Of base 32, so 100 bits.
const CODE_CHARS: usize = 20;
/// How often a connection that came by a link looks whether the link is revoked, which any node may have done.
const CHECK_EVERY: Duration = Duration::from_secs(5);

/// The person on a connection that plays a hero.
#[derive(Clone)]
pub(crate) struct Player {
    token: String,
    fingerprint: Fingerprint,
    name: String,
}

/// The player for whom a token stands, if it came by a personal link.
pub(crate) fn player_behind(
    store: &mut dyn Store,
    token: Fingerprint,
) -> Result<Option<Fingerprint>, StoreError> {
    let device = store.credential(&token.to_hex())?.filter(|it| it.salt.is_none());
    Ok(device.and_then(|device| Fingerprint::from_hex(&device.player)))
}

impl Player {
    pub(crate) fn of(visitor: &JoinRequest) -> Option<Self> {
        (!visitor.hello.spectate && visitor.companion_for.is_none()).then(|| Self {
            token: visitor.token.clone(),
            fingerprint: visitor.fingerprint(),
            name: visitor.hello.name.clone(),
        })
    }

    /// Completes when the link by which the player came is revoked. `None` if they came by none.
    pub(crate) fn revocation(&self, server: &Shared) -> Option<impl Future<Output = Failure>> {
        (Fingerprint::of(&self.token) != self.fingerprint).then_some(async move {
            loop {
                tokio::time::sleep(CHECK_EVERY).await;
                let player = self.clone();
                if server.store_worker.call(move |store| player.is_revoked(store)).await == Ok(true) {
                    return revoked();
                }
            }
        })
    }

    pub(crate) async fn personal_link(
        &self,
        server: &Shared,
        source: Source,
        revoke: bool,
    ) -> Result<PersonalLink, Failure> {
        server.gate.ask(source)?;
        let player = self.clone();
        server.look_up(move |store| player.code(store, revoke)).await?.map(PersonalLink::new)
    }

    fn is_revoked(&self, store: &mut dyn Store) -> Result<bool, StoreError> {
        let token = Fingerprint::of(&self.token);
        Ok(player_behind(store, token)?.unwrap_or(token) != self.fingerprint)
    }

    /// A code is made from the token and a stored salt, so the same device is shown the same link again.
    fn code(&self, store: &mut dyn Store, revoke: bool) -> Result<Result<String, Failure>, StoreError> {
        if self.is_revoked(store)? {
            return Ok(Err(revoked()));
        }
        let player = self.fingerprint.to_hex();
        if revoke {
            store.revoke_credentials(&player, &Fingerprint::of(&self.token).to_hex())?;
        }
        let code_with = |salt: &str| {
            let code = BASE32_NOPAD.encode(&Fingerprint::derived(salt, &self.token).to_bytes());
            code.chars().take(CODE_CHARS).collect::<String>().to_ascii_lowercase()
        };
        let own_code =
            |it: &Credential| it.salt.as_deref().map(code_with).filter(|code| hash_of(code) == it.hash);
        if let Some(code) = store.credentials_of(&player)?.iter().find_map(own_code) {
            return Ok(Ok(code));
        }
        let salt = secret::random();
        let code = code_with(&salt);
        store.add_credential(&Credential {
            hash: hash_of(&code),
            player,
            name: self.name.clone(),
            salt: Some(salt),
        })?;
        Ok(Ok(code))
    }
}

impl Shared {
    pub(crate) async fn sign_in(&self, request: SignIn) -> Result<Identity, Failure> {
        check_token(&request.token)?;
        self.look_up(move |store| register(store, &request)).await?
    }
}

fn register(
    store: &mut dyn Store,
    SignIn { code, token, .. }: &SignIn,
) -> Result<Result<Identity, Failure>, StoreError> {
    let Some(link) = store.credential(&hash_of(code))?.filter(|it| it.salt.is_some()) else {
        let why = "This personal link has been revoked, is mistyped, or is for another server.";
        return Ok(Err(Failure::new(ErrorCode::BadToken, why)));
    };
    let device = Credential { hash: Fingerprint::of(token).to_hex(), salt: None, ..link };
    let known = store.credentials_of(&device.player)?;
    if known.iter().all(|it| it.hash != device.hash) {
        if known.iter().filter(|it| it.salt.is_none()).count() >= limits::LINKED_DEVICES {
            let why = "Too many browsers and terminals have used this personal link. Revoke it, and use the new one.";
            return Ok(Err(Failure::new(ErrorCode::NotAllowed, why)));
        }
        if store.credential(&device.hash)?.is_some() {
            return Ok(Err(Failure::new(ErrorCode::BadToken, "That token stands for another player.")));
        }
        store.add_credential(&device)?;
    }
    let runs = store.cards(&RunQuery::PlayedBy(device.player.clone()), Audience::Local)?;
    Ok(Ok(Identity::new(device.name, device.player, runs)))
}

fn hash_of(code: &str) -> String {
    Fingerprint::of(code).to_hex()
}

fn revoked() -> Failure {
    Failure::new(ErrorCode::BadToken, "The personal link by which you came has been revoked.")
}

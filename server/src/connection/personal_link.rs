//! Personal links, which let another browser or terminal play a player's heroes.
//! A device that opens a link registers its own token, which acts for the player until the link is revoked.
//! The store holds only hashes of links and tokens.

use std::time::Duration;

use protocol::{ErrorCode, Failure, Identity, PersonalLink, SignIn, limits};

use crate::client_errors::{Result, not_allowed};
use crate::game::JoinRequest;
use crate::limits::{AddressLimiter, Source};
use crate::secret::{self, SecretHash};
use crate::store::{Audience, Credential, RunQuery, Store, StoreError, StoreWorker};

/// Linked devices poll the store, because a link may be revoked through another node.
const REVOCATION_POLL_INTERVAL: Duration = Duration::from_secs(5);

/// The outer error is the store's. The inner error rejects the client's request.
type StoreResult<T> = Result<Result<T>, StoreError>;

#[derive(Clone)]
pub(super) struct Device {
    token: String,
    pub player: SecretHash,
    name: String,
    pub source: Source,
}

pub(super) fn linked_player(
    store: &mut dyn Store,
    token: SecretHash,
) -> Result<Option<SecretHash>, StoreError> {
    let device = store.credential(&token.to_hex())?.filter(|it| it.salt.is_none());
    Ok(device.and_then(|device| SecretHash::from_hex(&device.player)))
}

impl Device {
    pub(super) fn of(request: &JoinRequest) -> Option<Self> {
        (!request.hello.spectate && request.companion_for.is_none()).then(|| Self {
            token: request.token.clone(),
            player: request.player(),
            name: request.hello.name.clone(),
            source: request.source,
        })
    }

    /// The future resolves when this device's personal link is revoked. `None` if the device used no link.
    pub(super) fn watch_for_revocation(&self, store: &StoreWorker) -> Option<impl Future<Output = Failure>> {
        (SecretHash::of(&self.token) != self.player).then_some(async move {
            loop {
                tokio::time::sleep(REVOCATION_POLL_INTERVAL).await;
                let device = self.clone();
                if store.call(move |store| device.is_revoked(store)).await == Ok(true) {
                    return revoked();
                }
            }
        })
    }

    pub(super) async fn personal_link(
        &self,
        store: &StoreWorker,
        limiter: &AddressLimiter,
        revoke: bool,
    ) -> Result<PersonalLink> {
        limiter.charge_query(self.source)?;
        let device = self.clone();
        store.call_for_client(move |store| device.link_code(store, revoke)).await?.map(PersonalLink::new)
    }

    fn is_revoked(&self, store: &mut dyn Store) -> Result<bool, StoreError> {
        let token = SecretHash::of(&self.token);
        Ok(linked_player(store, token)?.unwrap_or(token) != self.player)
    }

    /// Returns the secret code for the player's personal link. It is derived from the device's token and a
    /// stored salt, so asking again gives the same code.
    fn link_code(&self, store: &mut dyn Store, revoke: bool) -> StoreResult<String> {
        if self.is_revoked(store)? {
            return Ok(Err(revoked()));
        }
        let player = self.player.to_hex();
        if revoke {
            store.revoke_credentials(&player, &hash_of(&self.token))?;
        }
        let code_with = |salt: &str| secret::personal_code(salt, &self.token);
        let own_code =
            |it: &Credential| it.salt.as_deref().map(code_with).filter(|code| hash_of(code) == it.hash);
        if let Some(code) = store.credentials_of(&player)?.iter().find_map(own_code) {
            return Ok(Ok(code));
        }
        let salt = secret::random();
        let (code, name) = (code_with(&salt), self.name.clone());
        store.add_credential(&Credential { hash: hash_of(&code), player, name, salt: Some(salt) })?;
        Ok(Ok(code))
    }
}

pub(super) fn sign_in(store: &mut dyn Store, SignIn { code, token, .. }: &SignIn) -> StoreResult<Identity> {
    let Some(link) = store.credential(&hash_of(code))?.filter(|it| it.salt.is_some()) else {
        let why = "This personal link or code has been revoked, is mistyped, or is for another server.";
        return Ok(Err(Failure::new(ErrorCode::BadToken, why)));
    };
    let device = Credential { hash: hash_of(token), salt: None, ..link };
    let known = store.credentials_of(&device.player)?;
    if known.iter().all(|it| it.hash != device.hash) {
        if known.iter().filter(|it| it.salt.is_none()).count() >= limits::LINKED_DEVICES {
            let why = "Too many browsers and terminals have used this personal link. Revoke it, and use the new one.";
            return Ok(Err(not_allowed(why)));
        }
        if store.credential(&device.hash)?.is_some() {
            return Ok(Err(Failure::new(ErrorCode::BadToken, "That token stands for another player.")));
        }
        store.add_credential(&device)?;
    }
    let runs = store.list_runs(&RunQuery::PlayedBy(device.player.clone()), Audience::Local)?;
    Ok(Ok(Identity::new(device.name, device.player, runs)))
}

fn hash_of(secret: &str) -> String {
    SecretHash::of(secret).to_hex()
}

fn revoked() -> Failure {
    Failure::new(ErrorCode::BadToken, "The personal link by which you came has been revoked.")
}

//! Ties what a browser stores to the tunnel's URL. Someone else may get that host name later, and can then
//! read the storage, so nothing in it may be of use at any other address.

use base64::prelude::{BASE64_STANDARD, Engine};
use client::guest::{PrefChanges, PrefEntries};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::hmac;
use ring::rand::{self, SystemRandom};

pub(super) struct TunnelStorage {
    secret_key: hmac::Key,
    cipher: LessSafeKey,
}

impl TunnelStorage {
    /// `key` must be a secret of the server's that differs for each tunnel URL.
    pub(super) fn new(key: [u8; 32]) -> Self {
        let derive = |purpose: &str| hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &key), purpose.as_bytes());
        let cipher = UnboundKey::new(&CHACHA20_POLY1305, derive("prefs").as_ref());
        Self {
            secret_key: hmac::Key::new(hmac::HMAC_SHA256, derive("secret").as_ref()),
            cipher: LessSafeKey::new(cipher.expect("a SHA-256 tag is as long as the cipher's key")),
        }
    }

    /// The secret from which the guest's tokens are derived.
    pub(super) fn secret(&self, stored: &str) -> String {
        BASE64_STANDARD.encode(hmac::sign(&self.secret_key, stored.as_bytes()))
    }

    /// Leaves out each entry that was not encrypted for this URL.
    pub(super) fn decrypt(&self, stored: PrefEntries) -> PrefEntries {
        let decrypt = |(name, value): (String, String)| {
            let mut bytes = BASE64_STANDARD.decode(value).ok()?;
            let (nonce, sealed) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
            let text =
                self.cipher.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(&name), sealed);
            Some((name, String::from_utf8(text.ok()?.to_vec()).ok()?))
        };
        stored.into_iter().filter_map(decrypt).collect()
    }

    pub(super) fn encrypt(&self, changes: &mut PrefChanges) {
        for (name, value) in changes.iter_mut().filter_map(|(name, value)| Some((name, value.as_mut()?))) {
            let nonce: [u8; NONCE_LEN] = rand::generate(&SystemRandom::new())
                .expect("the operating system gives random bytes")
                .expose();
            let mut sealed = std::mem::take(value).into_bytes();
            self.cipher
                .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(name), &mut sealed)
                .expect("an entry is far below the cipher's limit");
            *value = BASE64_STANDARD.encode([&nonce[..], &sealed].concat());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_stored_for_one_url_is_of_no_use_at_another() {
        let [old, new] = [[1; 32], [2; 32]].map(TunnelStorage::new);
        let mut changes =
            PrefChanges::from([("password".into(), Some("mellon".into())), ("name".into(), None)]);
        old.encrypt(&mut changes);
        let stored: PrefEntries =
            changes.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        assert!(stored.len() == 1 && !stored["password"].contains("mellon"));
        assert_eq!(old.decrypt(stored.clone())["password"], "mellon");
        assert_eq!(new.decrypt(stored), PrefEntries::new());
        assert!(old.secret("s") == old.secret("s") && old.secret("s") != new.secret("s"));
    }
}

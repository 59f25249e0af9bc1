//! Functions for `#[serde(...)]` field attributes.

use serde::de::value::{Error, StrDeserializer};
use serde::de::{Deserialize, DeserializeOwned, Deserializer};

/// Keeps default values off the wire.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Reads an unrecognised variant as `Unknown` in one field only. `#[serde(other)]` would do so everywhere,
/// and hide typos in content files and requests.
pub(crate) fn or_unknown<'de, D: Deserializer<'de>, T: HasUnknown>(deserializer: D) -> Result<T, D::Error> {
    let name = String::deserialize(deserializer)?;
    Ok(T::deserialize(StrDeserializer::<Error>::new(&name)).unwrap_or(T::UNKNOWN))
}

pub(crate) trait HasUnknown: DeserializeOwned {
    const UNKNOWN: Self;
}

macro_rules! has_unknown {
    ($($name:ident),*) => { $(impl crate::serde_fields::HasUnknown for $name { const UNKNOWN: Self = Self::Unknown; })* };
}
pub(crate) use has_unknown;

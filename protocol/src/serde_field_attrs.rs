use serde::de::value::{Error, StrDeserializer};
use serde::de::{Deserialize, DeserializeOwned, Deserializer};

/// For `skip_serializing_if`: omits a field from a message when it has its default value.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Deserializes an enum field, reading an unrecognised name as `Unknown`. It is applied per field, because
/// `#[serde(other)]` on the enum would also hide typos in content files and requests.
pub(crate) fn or_unknown<'de, D: Deserializer<'de>, T: HasUnknown>(deserializer: D) -> Result<T, D::Error> {
    let name = String::deserialize(deserializer)?;
    Ok(T::deserialize(StrDeserializer::<Error>::new(&name)).unwrap_or(T::UNKNOWN))
}

pub(crate) trait HasUnknown: DeserializeOwned {
    const UNKNOWN: Self;
}

macro_rules! has_unknown {
    ($($name:ident),*) => { $(impl crate::serde_field_attrs::HasUnknown for $name { const UNKNOWN: Self = Self::Unknown; })* };
}
pub(crate) use has_unknown;

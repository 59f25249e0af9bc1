use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Identifies one entity for a whole run. Ids are never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Id(pub u32);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Names a kind of tile, monster or item: a key into the [`Legend`](crate::Legend). Cheap to clone.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(from = "Arc<str>", into = "Arc<str>")]
pub struct Kind {
    /// The name's first 16 bytes as two integers, so that most comparisons need not read the string.
    prefix: (u64, u64),
    name: Arc<str>,
}

const PREFIX_BYTES: usize = 16;

impl Kind {
    /// The kind's name, such as `floor`.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.name
    }
}

impl From<Arc<str>> for Kind {
    fn from(name: Arc<str>) -> Self {
        let mut prefix = [0; PREFIX_BYTES];
        prefix.iter_mut().zip(name.bytes()).for_each(|(slot, byte)| *slot = byte);
        let prefix = u128::from_be_bytes(prefix);
        Self { prefix: ((prefix >> 64) as u64, prefix as u64), name }
    }
}

impl From<&str> for Kind {
    fn from(name: &str) -> Self {
        Arc::<str>::from(name).into()
    }
}

impl From<Kind> for Arc<str> {
    fn from(kind: Kind) -> Self {
        kind.name
    }
}

impl Borrow<str> for Kind {
    fn borrow(&self) -> &str {
        &self.name
    }
}

impl Ord for Kind {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.prefix.cmp(&other.prefix).then_with(|| match (self.name.len(), other.name.len()) {
            (mine @ ..=PREFIX_BYTES, theirs @ ..=PREFIX_BYTES) => mine.cmp(&theirs),
            _ => self.name.cmp(&other.name),
        })
    }
}

impl PartialOrd for Kind {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Kind {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Kind {}

impl Hash for Kind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kind").field(&self.name).finish()
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_sort_as_their_names_do() {
        let long = "sixteen_bytes_it";
        let names = [
            "",
            "\0",
            "a",
            "a\0",
            "ab",
            "é",
            long,
            &format!("{long}\0"),
            &format!("{long}b"),
            &format!("{long}aa"),
        ];
        for (a, b) in names.iter().flat_map(|a| names.iter().map(move |b| (a, b))) {
            assert_eq!(Kind::from(*a).cmp(&Kind::from(*b)), a.cmp(b), "{a:?} and {b:?}");
        }
    }
}

use std::borrow::Borrow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Deref;

use protocol::Kind;
use serde::{Deserialize, Deserializer, Serialize};
use toml::Spanned;

use super::{Content, Section};
use crate::toml_file::{Diagnostic, TomlFile, unknown_name};

/// The id of an entry of type `T`, for [`Content::get`]. Every `Ref` in a pack is checked when it loads.
pub(crate) type Ref<T> = TaggedId<PhantomData<T>>;

/// The type behind `Ref<T>`. `Tag` is `PhantomData<T>`; using `T` itself would make the derives bound `T`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub(crate) struct TaggedId<Tag>(Kind, #[serde(skip)] Tag);

impl<T: Section> Ref<T> {
    pub(crate) fn key(&self) -> (&'static str, &str) {
        (T::NAME, self.as_str())
    }

    pub(crate) fn id(&self) -> &Kind {
        &self.0
    }
}

impl<T> Deref for Ref<T> {
    type Target = Kind;

    fn deref(&self) -> &Kind {
        &self.0
    }
}

impl<T> Borrow<str> for Ref<T> {
    fn borrow(&self) -> &str {
        self.as_str()
    }
}

#[cfg(test)]
impl<T> From<&str> for Ref<T> {
    fn from(id: &str) -> Self {
        TaggedId(id.into(), PhantomData)
    }
}

impl<'de, T: Section> Deserialize<'de> for Ref<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // If no `Ref`s are being collected, the input is a save, which has no source positions to record.
        if COLLECTED.with_borrow(Option::is_none) {
            return Ok(TaggedId(Kind::deserialize(deserializer)?, PhantomData));
        }
        let id = Spanned::<Kind>::deserialize(deserializer)?;
        COLLECTED.with_borrow_mut(|uses| uses.get_or_insert_default().push((T::NAME, id.clone())));
        Ok(TaggedId(id.into_inner(), PhantomData))
    }
}

/// A `Ref` as written in a file: the section that it refers to, and the id with its position.
pub(super) type RefUse = (&'static str, Spanned<Kind>);

thread_local! {
    /// The `Ref`s parsed so far during [`collect`]. A thread-local, since serde cannot pass state in.
    static COLLECTED: RefCell<Option<Vec<RefUse>>> = const { RefCell::new(None) };
}

/// Runs `parse`, and also returns every `Ref` that it deserialized.
pub(super) fn collect<T>(parse: impl FnOnce() -> T) -> (T, Vec<RefUse>) {
    COLLECTED.set(Some(Vec::new()));
    (parse(), COLLECTED.take().unwrap_or_default())
}

#[derive(Default)]
pub(super) struct RefChecker {
    comparisons: usize,
    messages: BTreeMap<(&'static str, Kind), String>,
}

impl RefChecker {
    /// Caps the ids compared for "nearest id" suggestions, which would otherwise take quadratic time.
    const MAX_COMPARISONS: usize = 20_000;

    pub(super) fn check(&mut self, content: &Content, file: &TomlFile, uses: &[RefUse]) -> Vec<Diagnostic> {
        let unknown = uses.iter().filter(|(section, id)| !content.has_id(section, id.get_ref().as_str()));
        unknown
            .map(|(section, id)| file.error_at(id.span().start, self.message(content, section, id.get_ref())))
            .collect()
    }

    fn message(&mut self, content: &Content, section: &'static str, id: &Kind) -> &str {
        self.messages.entry((section, id.clone())).or_insert_with(|| {
            let known =
                if self.comparisons < Self::MAX_COMPARISONS { content.ids_in(section) } else { Vec::new() };
            self.comparisons += known.len();
            unknown_name(section, id.as_str(), known.into_iter().map(Kind::as_str))
        })
    }
}

//! Limits the length of each id, text and list by the key that it stands under.

use toml::Spanned;
use toml::de::{DeString, DeValue};

use crate::size_limits;
use crate::toml_file::{Diagnostic, TomlFile};

const ID_BYTES: usize = 100;
pub(crate) const MAX_NAME_CHARS: usize = 200;
const TEXT_CHARS: usize = 20_000;

fn most_chars(key: &str) -> usize {
    match key {
        "name" => MAX_NAME_CHARS,
        // Its rows and columns have limits of their own.
        "map" => usize::MAX,
        _ => TEXT_CHARS,
    }
}

fn most_entries(key: &str) -> usize {
    match key {
        "kit" => size_limits::KIT,
        // These are searched whenever anything is asked about an actor.
        "flags" => 100,
        "cues" | "says" | "perks" => 10_000,
        _ => 1_000,
    }
}

pub(super) fn check(
    document: &TomlFile,
    id: &Spanned<DeString<'_>>,
    entry: &Spanned<DeValue<'_>>,
    mistakes: &mut Vec<Diagnostic>,
) {
    if id.get_ref().len() > ID_BYTES {
        mistakes.push(document.error_at(id.span().start, format!("an id has {ID_BYTES} bytes at most")));
    }
    visit("", entry, &mut |at, problem| mistakes.push(document.error_at(at, problem)));
}

fn visit(key: &str, value: &Spanned<DeValue<'_>>, report: &mut impl FnMut(usize, String)) {
    let mut limit = |length: usize, most: usize, what: &str, unit: &str| {
        if length > most {
            report(value.span().start, format!("this {what} has {length} {unit}; shorten it to {most}"));
        }
    };
    match value.get_ref() {
        DeValue::String(text) => limit(text.chars().count(), most_chars(key), "text", "characters"),
        DeValue::Array(items) => {
            limit(items.len(), most_entries(key), "list", "entries");
            items.iter().for_each(|item| visit(key, item, report));
        }
        DeValue::Table(table) => table.iter().for_each(|(key, inner)| visit(key.get_ref(), inner, report)),
        _ => {}
    }
}

//! Limits the length of each id, text and list in a pack. The limit depends on the TOML key.

use toml::Spanned;
use toml::de::{DeString, DeValue};

use crate::size_limits;
use crate::toml_file::{Diagnostic, TomlFile};

const MAX_ID_BYTES: usize = 100;
pub(crate) const MAX_NAME_CHARS: usize = 200;
const MAX_TEXT_CHARS: usize = 20_000;

fn max_chars(key: &str) -> usize {
    match key {
        "name" => MAX_NAME_CHARS,
        // A map is limited by its rows and columns instead.
        "map" => usize::MAX,
        _ => MAX_TEXT_CHARS,
    }
}

fn max_entries(key: &str) -> usize {
    match key {
        "kit" => size_limits::MAX_KIT_ITEMS,
        // An actor's flags are scanned on every lookup of a trait.
        "flags" => 100,
        "cues" | "says" | "perks" => 10_000,
        _ => 1_000,
    }
}

pub(super) fn check(
    file: &TomlFile,
    id: &Spanned<DeString<'_>>,
    entry: &Spanned<DeValue<'_>>,
    errors: &mut Vec<Diagnostic>,
) {
    if id.get_ref().len() > MAX_ID_BYTES {
        errors.push(file.error_at(id.span().start, format!("an id has {MAX_ID_BYTES} bytes at most")));
    }
    visit("", entry, &mut |offset, message| errors.push(file.error_at(offset, message)));
}

fn visit(key: &str, value: &Spanned<DeValue<'_>>, report: &mut impl FnMut(usize, String)) {
    let mut limit = |length: usize, max: usize, what: &str, unit: &str| {
        if length > max {
            report(value.span().start, format!("this {what} has {length} {unit}; shorten it to {max}"));
        }
    };
    match value.get_ref() {
        DeValue::String(text) => limit(text.chars().count(), max_chars(key), "text", "characters"),
        DeValue::Array(items) => {
            limit(items.len(), max_entries(key), "list", "entries");
            items.iter().for_each(|item| visit(key, item, report));
        }
        DeValue::Table(table) => table.iter().for_each(|(key, inner)| visit(key.get_ref(), inner, report)),
        _ => {}
    }
}

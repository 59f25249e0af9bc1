//! Limits on numbers and lengths. They apply to the raw TOML, so a new field needs no check of its own.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::size_limits::MAX_KIT_ITEMS;
use crate::toml_file::{Diagnostic, TomlFile};

/// The limit on every number in content, so that the rules' arithmetic cannot overflow.
const MAX_NUMBER: i64 = 30_000;
pub(crate) const MAX_NAME_CHARS: usize = 200;
const MAX_TEXT_CHARS: usize = 20_000;
/// The TOML keys whose value is a `[min, max]` range. The values in the `supplies` table are ranges too.
const RANGE_KEYS: [&str; 6] = ["damage", "depths", "count", "size", "shrines", "vaults"];

/// Takes `[parent key, key]` and the value, and returns a message if the value is invalid.
type Check = fn([&str; 2], &DeValue) -> Option<String>;

pub(super) fn check_values(file: &TomlFile, check: Check, errors: &mut Vec<Diagnostic>) {
    let Ok(root) = DeTable::parse(file.text()) else { return };
    let sections = root.get_ref().values().filter_map(|section| section.get_ref().as_table());
    for entry in sections.flat_map(DeTable::values) {
        walk(["", ""], entry, &mut |keys, value| {
            errors.extend(check(keys, value.get_ref()).map(|text| file.error_at(value.span().start, text)));
        });
    }
}

fn walk(keys: [&str; 2], value: &Spanned<DeValue>, visit: &mut impl FnMut([&str; 2], &Spanned<DeValue>)) {
    visit(keys, value);
    match value.get_ref() {
        DeValue::Array(items) => items.iter().for_each(|item| walk(keys, item, visit)),
        DeValue::Table(table) => table.iter().for_each(|(key, it)| walk([keys[1], key.get_ref()], it, visit)),
        _ => {}
    }
}

pub(super) fn number_error([parent, key]: [&str; 2], value: &DeValue) -> Option<String> {
    let integer = |value: &DeValue| {
        value.as_integer().and_then(|number| i64::from_str_radix(number.as_str(), number.radix()).ok())
    };
    match value {
        DeValue::Integer(_) if !integer(value).is_some_and(|n| (-MAX_NUMBER..=MAX_NUMBER).contains(&n)) => {
            Some(format!("numbers go up to {MAX_NUMBER}"))
        }
        DeValue::Array(ends) if parent == "supplies" || RANGE_KEYS.contains(&key) => {
            let is_range = ends.len() == 2 && ends.iter().map(|end| integer(end.get_ref())).is_sorted();
            (!is_range).then(|| format!("`{key}` is two numbers: the least, and then the most"))
        }
        _ => None,
    }
}

pub(super) fn length_error([_, key]: [&str; 2], value: &DeValue) -> Option<String> {
    let (length, max) = match (value, key) {
        // A map string has no length limit here. Its rows and columns are limited when it is parsed.
        (DeValue::String(_), "map" | "variants") => return None,
        (DeValue::String(text), "name") => (text.chars().count(), MAX_NAME_CHARS),
        (DeValue::String(text), _) => (text.chars().count(), MAX_TEXT_CHARS),
        (DeValue::Array(items), "kit") => (items.len(), MAX_KIT_ITEMS),
        // Flags have a lower limit than other lists, because they are scanned at every trait lookup.
        (DeValue::Array(items), "flags") => (items.len(), 100),
        (DeValue::Array(items), "cues" | "says" | "perks") => (items.len(), 10_000),
        (DeValue::Array(items), _) => (items.len(), 1_000),
        _ => return None,
    };
    let (what, unit) = if value.is_str() { ("text", "characters") } else { ("list", "entries") };
    (length > max).then(|| format!("this {what} has {length} {unit}; shorten it to {max}"))
}

//! Checks the numbers in a content file's raw TOML, so that a new effect or behaviour needs no check of its
//! own.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::toml_file::{Diagnostic, TomlFile};

/// Far above any sensible number, and low enough that the rules' arithmetic cannot overflow.
const MAX_NUMBER: i64 = 30_000;
/// An array under one of these keys is `[min, max]`. So is each value of `supplies`.
const RANGE_KEYS: [&str; 6] = ["damage", "depths", "count", "size", "shrines", "vaults"];

pub(super) fn check(file: &TomlFile, errors: &mut Vec<Diagnostic>) {
    let Ok(root) = DeTable::parse(file.text()) else { return };
    let sections = root.get_ref().values().filter_map(|section| section.get_ref().as_table());
    for entry in sections.flat_map(DeTable::values) {
        visit("", entry, &mut |offset, message| errors.push(file.error_at(offset, message)));
    }
}

fn visit(key: &str, value: &Spanned<DeValue<'_>>, report: &mut impl FnMut(usize, String)) {
    match value.get_ref() {
        DeValue::Integer(_) if !integer(value).is_some_and(|n| (-MAX_NUMBER..=MAX_NUMBER).contains(&n)) => {
            report(value.span().start, format!("numbers go up to {MAX_NUMBER}"));
        }
        DeValue::Array(items) => items.iter().for_each(|item| visit(key, item, report)),
        DeValue::Table(table) => {
            for (inner_key, inner) in table {
                let name = inner_key.get_ref().as_ref();
                if (key == "supplies" || RANGE_KEYS.contains(&name))
                    && let Some(ends) = inner.get_ref().as_array()
                    && (ends.len() != 2 || !ends.iter().map(integer).is_sorted())
                {
                    report(
                        inner.span().start,
                        format!("`{name}` is two numbers: the least, and then the most"),
                    );
                }
                visit(name, inner, report);
            }
        }
        _ => {}
    }
}

fn integer(value: &Spanned<DeValue<'_>>) -> Option<i64> {
    let number = value.get_ref().as_integer()?;
    i64::from_str_radix(number.as_str(), number.radix()).ok()
}

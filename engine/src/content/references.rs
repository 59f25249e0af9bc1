//! Checks the ids and numbers in a content file by the keys that they stand under, so that a new
//! effect or behaviour needs no checking code of its own.

use std::collections::BTreeMap;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Content;
use crate::toml_file::{Diagnostic, TomlFile, unknown};

/// Far above any sensible number, and far enough below the limits of the arithmetic.
const LARGEST: i64 = 30_000;

/// The section that ids under this key must be in.
fn section_of(key: &str) -> Option<&'static str> {
    Some(match key {
        "tile" | "cover" | "trodden" | "unlocks" | "ground" => "tile",
        "with" | "without" | "next_to" | "rolls_on" => "tile",
        "cloud" => "cloud",
        "status" | "end" | "has" | "immune" => "status",
        "monster" | "monsters" | "summon" | "escort" => "monster",
        "item" | "kit" | "drops" => "item",
        "prop" | "props" => "prop",
        "abilities" => "ability",
        "perks" => "perk",
        "scene" => "scene",
        "palette" => "tile",
        "supplies" => "item",
        "people" => "monster",
        "landmarks" => "vault",
        _ => return None,
    })
}

/// Two numbers under one of these keys are the least and the most. So are those of `supplies`.
const RANGES: [&str; 6] = ["damage", "depths", "count", "size", "shrines", "vaults"];

fn whole_number(value: &Spanned<DeValue<'_>>) -> Option<i64> {
    let number = value.get_ref().as_integer()?;
    i64::from_str_radix(number.as_str(), number.radix()).ok()
}

/// Words the mistake of an unknown id. Finding the nearest id takes a pass over its whole section, so
/// past a point it is left out, or the time would grow with the product of mistakes and entries.
#[derive(Default)]
pub(super) struct Suggestions {
    comparisons: usize,
    made: BTreeMap<(&'static str, String), String>,
}

impl Suggestions {
    const MOST_COMPARISONS: usize = 20_000;

    fn explain(&mut self, content: &Content, section: &'static str, id: &str) -> String {
        let explain = || {
            let known =
                if self.comparisons < Self::MOST_COMPARISONS { content.ids_in(section) } else { Vec::new() };
            self.comparisons += known.len();
            unknown(section, id, known.into_iter().map(|known| known.as_str()))
        };
        self.made.entry((section, id.to_owned())).or_insert_with(explain).clone()
    }
}

pub(super) fn check(
    document: &TomlFile,
    content: &Content,
    suggestions: &mut Suggestions,
) -> Vec<Diagnostic> {
    let mut checker = Checker { document, content, suggestions, mistakes: Vec::new() };
    let Ok(file) = DeTable::parse(document.text()) else { return Vec::new() };
    let sections = file.get_ref().values().filter_map(|section| section.get_ref().as_table());
    sections.flat_map(DeTable::values).for_each(|entry| checker.visit(entry, None));
    checker.mistakes
}

struct Checker<'a> {
    document: &'a TomlFile,
    content: &'a Content,
    suggestions: &'a mut Suggestions,
    mistakes: Vec<Diagnostic>,
}

impl Checker<'_> {
    /// Under a key that names a section, strings are ids, and so are the keys of a table of weights.
    fn visit(&mut self, value: &Spanned<DeValue<'_>>, section: Option<&'static str>) {
        let at = value.span().start;
        match value.get_ref() {
            DeValue::String(id) => self.look_up(section, id, at),
            DeValue::Integer(_)
                if !whole_number(value).is_some_and(|n| (-LARGEST..=LARGEST).contains(&n)) =>
            {
                self.mistakes.push(self.document.error_at(at, format!("numbers go up to {LARGEST}")));
            }
            DeValue::Array(items) => items.iter().for_each(|item| self.visit(item, section)),
            DeValue::Table(table) => {
                for (key, inner) in table {
                    self.look_up(section, key.get_ref(), key.span().start);
                    if section.is_some() || RANGES.contains(&key.get_ref().as_ref()) {
                        self.check_range(key.get_ref(), inner);
                    }
                    self.visit(inner, section_of(key.get_ref()).filter(|_| section.is_none()));
                }
            }
            _ => {}
        }
    }

    fn check_range(&mut self, key: &str, value: &Spanned<DeValue<'_>>) {
        let Some(ends) = value.get_ref().as_array() else { return };
        if ends.len() != 2 || !ends.iter().map(whole_number).is_sorted() {
            let problem = format!("`{key}` is two numbers: the least, and then the most");
            self.mistakes.push(self.document.error_at(value.span().start, problem));
        }
    }

    fn look_up(&mut self, section: Option<&'static str>, id: &str, at: usize) {
        if let Some(section) = section.filter(|section| !self.content.has_id(section, id)) {
            let problem = self.suggestions.explain(self.content, section, id);
            self.mistakes.push(self.document.error_at(at, problem));
        }
    }
}

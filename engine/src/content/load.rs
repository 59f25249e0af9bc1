//! Turns content files into [`Content`], and finds every mistake in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{Kind, Look, TileMap};

use super::reference::{self, RefChecker};
use super::{Content, File, Sources, number_checks};
use crate::toml_file::{Diagnostic, TomlFile};

/// An entry in an extra file replaces the built-in one with the same id.
pub(super) fn load(built_in: &[TomlFile], extra: &[TomlFile]) -> Result<Content, Vec<Diagnostic>> {
    let (mut files, mut refs, mut mistakes) = (Vec::new(), Vec::new(), Vec::new());
    for document in built_in.iter().chain(extra) {
        let (parsed, uses) = reference::collect(|| document.parse::<File>());
        refs.push(uses);
        match parsed {
            Ok(file) => files.push((document, file)),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    // Every id in a file that did not parse would be reported as missing.
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let mut content = Content { sources: Sources::of(built_in, extra), ..Content::default() };
    files.iter().for_each(|(_, file)| content.take_in(file));
    let (built_in, extra) = files.split_at(built_in.len());
    find_homes(built_in, &mut mistakes);
    let replaced = find_homes(extra, &mut mistakes);

    let (mut claims, mut ref_checker) = (Claims::default(), RefChecker::default());
    let has_a_floor = content.max_depth() > 0;
    for (nth, (document, file)) in files.iter().enumerate() {
        let first = mistakes.len();
        mistakes.extend(ref_checker.check(&content, document, &refs[nth]));
        number_checks::check(document, &mut mistakes);
        for (id, section, def) in file.entries() {
            let (at, id) = (id.span().start, id.get_ref());
            if nth < built_in.len() && replaced.contains_key(&(section, id)) {
                continue;
            }
            let mut problems = Vec::new();
            if let Some(look) = def.look() {
                problems.extend(claims.legend_entry(id, section).into_iter().chain(unprintable(id, &look)));
                content.looks.insert(id.clone(), Arc::new(look));
            }
            let stage = content.stages.get(id).filter(|_| section == "stage");
            problems.extend(stage.and_then(|stage| claims.order(id, stage.order)));
            if stage.is_some() && !has_a_floor {
                problems.push("a run needs a stage that is no hearth, with a `depth` of 1 or more".into());
            }
            mistakes.extend(problems.into_iter().map(|problem| document.error_at(at, problem)));
            mistakes.extend(def.check(&content, document, at).err());
        }
        mistakes[first..].sort_by_key(|mistake| mistake.line);
    }
    if mistakes.is_empty() { Ok(content) } else { Err(mistakes) }
}

/// The file of each entry, by section and id. Of two that are the same, one would be lost without a word.
fn find_homes<'a>(
    files: &'a [(&TomlFile, File)],
    mistakes: &mut Vec<Diagnostic>,
) -> BTreeMap<(&'static str, &'a Kind), &'a str> {
    let mut homes = BTreeMap::new();
    for (document, file) in files {
        for (id, section, _) in file.entries() {
            if let Some(other) = homes.insert((section, id.get_ref()), document.name()) {
                let problem = format!("the {section} `{id}` is defined in {other} too");
                mistakes.push(document.error_at(id.span().start, problem));
            }
        }
    }
    homes
}

fn unprintable(id: &Kind, look: &Look) -> Option<String> {
    let ascii = look.ascii.unwrap_or(look.glyph);
    if look.glyph.is_control() || ascii.is_control() {
        return Some(format!("the glyph of `{id}` is a control character"));
    }
    (!ascii.is_ascii())
        .then(|| format!("`{id}` needs an `ascii` glyph, for terminals that cannot show {:?}", look.glyph))
}

/// What only one entry may have. Built-in entries claim first, so a clash is laid at an extra file's door.
#[derive(Default)]
struct Claims<'a> {
    sections: BTreeMap<&'a Kind, &'static str>,
    tiles: usize,
    orders: BTreeMap<u32, &'a Kind>,
}

impl<'a> Claims<'a> {
    fn legend_entry(&mut self, id: &'a Kind, section: &'static str) -> Option<String> {
        self.tiles += usize::from(section == "tile");
        match self.sections.insert(id, section) {
            Some(other) if other != section => Some(format!(
                "`{id}` is an id in the section `{other}` already, and sections share their ids"
            )),
            _ => (section == "tile" && self.tiles > TileMap::MOST_KINDS)
                .then(|| format!("there can be {} kinds of tile at most", TileMap::MOST_KINDS)),
        }
    }

    fn order(&mut self, stage: &'a Kind, order: u32) -> Option<String> {
        let other = *self.orders.entry(order).or_insert(stage);
        (other != stage).then(|| format!("the stage `{other}` has the order {order} already"))
    }
}

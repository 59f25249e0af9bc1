use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{Kind, Look};

use super::entry_ref::{self, RefChecker, RefUse};
use super::region_index::RegionIndex;
use super::value_limits::{check_values, number_error};
use super::{Content, ContentFile, EntryContext, Sources};
use crate::toml_file::{Diagnostic, TomlFile};

/// Bounds the work of the playability check. A single floor holds fewer kinds.
const MAX_TILES: usize = 1_000;

struct ParsedFile<'a> {
    file: &'a TomlFile,
    sections: ContentFile,
    refs: Vec<RefUse>,
}

pub(super) fn load(built_in: &[TomlFile], pack: &[TomlFile]) -> Result<Content, Vec<Diagnostic>> {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for file in built_in.iter().chain(pack) {
        match entry_ref::collect(|| file.parse()) {
            (Ok(sections), refs) => files.push(ParsedFile { file, sections, refs }),
            (Err(error), _) => errors.push(error),
        }
    }
    // Stop here, or every id defined in a file that failed to parse would be reported as unknown.
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut content = Content { sources: Sources::new(built_in, pack), ..Content::default() };
    let (built_in_files, pack_files) = files.split_at(built_in.len());
    built_in_files.iter().for_each(|parsed| content.add_entries(&parsed.sections));
    let redrawn = pack_files.iter().flat_map(|parsed| parsed.sections.sprite.keys()).map(|id| id.get_ref());
    content.detach_sprites_from(&redrawn.collect());
    pack_files.iter().for_each(|parsed| content.add_entries(&parsed.sections));
    content.sort_entries();
    content.index_ladder();
    content.region_index = RegionIndex::new(&content, pack_files.iter().map(|it| &it.sections));
    index_entries(built_in_files, &mut errors);
    let pack_entries = index_entries(pack_files, &mut errors);

    let (mut used, mut ref_checker) = (UsedKeys::default(), RefChecker::default());
    let has_a_floor = content.max_depth() > 0;
    for (index, ParsedFile { file, sections, refs }) in files.iter().enumerate() {
        let mut file_errors = ref_checker.check(&content, file, refs);
        check_values(file, number_error, &mut file_errors);
        for (id, section, def) in sections.entries() {
            let (offset, id) = (id.span().start, id.get_ref());
            if index < built_in.len() && pack_entries.contains_key(&(section, id)) {
                continue;
            }
            let mut messages = Vec::new();
            if let Some(look) = def.legend_entry() {
                messages.extend(used.add_id(id, section).into_iter().chain(glyph_error(id, &look)));
                content.looks.insert(id.clone(), Arc::new(look));
            }
            let stage = content.stages.get(id).filter(|_| section == "stage");
            messages.extend(stage.and_then(|stage| used.add_order(id, content.region_of(id), stage.order)));
            if stage.is_some() && !has_a_floor {
                messages.push("a run needs a stage that is no hearth, with a `depth` of 1 or more".into());
            }
            file_errors.extend(messages.into_iter().map(|message| file.error_at(offset, message)));
            file_errors.extend(def.validate(&EntryContext { content: &content, id, file, offset }).err());
        }
        file_errors.sort_by_key(|error| error.line);
        errors.append(&mut file_errors);
    }
    if errors.is_empty() { Ok(content) } else { Err(errors) }
}

/// Maps each `(section, id)` to the name of the file that defines it, and reports duplicates.
fn index_entries<'a>(
    files: &'a [ParsedFile],
    errors: &mut Vec<Diagnostic>,
) -> BTreeMap<(&'static str, &'a Kind), &'a str> {
    let mut index = BTreeMap::new();
    for ParsedFile { file, sections, .. } in files {
        for (id, section, _) in sections.entries() {
            if let Some(other) = index.insert((section, id.get_ref()), file.name()) {
                let message = format!("the {section} `{id}` is defined in {other} too");
                errors.push(file.error_at(id.span().start, message));
            }
        }
    }
    index
}

fn glyph_error(id: &Kind, look: &Look) -> Option<String> {
    let ascii = look.ascii.unwrap_or(look.glyph);
    if look.glyph.is_control() || ascii.is_control() {
        return Some(format!("the glyph of `{id}` is a control character"));
    }
    (!ascii.is_ascii())
        .then(|| format!("`{id}` needs an `ascii` glyph, for terminals that cannot show {:?}", look.glyph))
}

/// The entry ids and stage `order`s seen so far. The `add_` methods return an error message for a duplicate.
/// Built-in entries are added first, so a duplicate is reported in the pack's file.
#[derive(Default)]
struct UsedKeys<'a> {
    sections: BTreeMap<&'a Kind, &'static str>,
    tiles: usize,
    /// Keyed by region too, since regions of one act use the same orders.
    orders: BTreeMap<(Option<Kind>, u32), &'a Kind>,
}

impl<'a> UsedKeys<'a> {
    fn add_id(&mut self, id: &'a Kind, section: &'static str) -> Option<String> {
        self.tiles += usize::from(section == "tile");
        match self.sections.insert(id, section) {
            Some(other) if other != section => Some(format!(
                "`{id}` is an id in the section `{other}` already, and sections share their ids"
            )),
            _ => (section == "tile" && self.tiles > MAX_TILES)
                .then(|| format!("there can be {MAX_TILES} kinds of tile at most")),
        }
    }

    fn add_order(&mut self, stage: &'a Kind, region: Option<&Kind>, order: u32) -> Option<String> {
        let other = *self.orders.entry((region.cloned(), order)).or_insert(stage);
        (other != stage).then(|| format!("the stage `{other}` has the order {order} already"))
    }
}

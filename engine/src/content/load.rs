//! Turns content files into [`Content`], and finds every mistake in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{Kind, TileMap};

use super::{Content, File, references};
use crate::document::{Document, Mistake};

/// An entry in a later file replaces an earlier one with the same id.
pub(super) fn load(documents: &[Document]) -> Result<Content, Vec<Mistake>> {
    let (mut files, mut mistakes) = (Vec::new(), Vec::new());
    for document in documents {
        match document.parse::<File>() {
            Ok(file) => files.push((document, file)),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    // Every id in a file that did not parse would be reported as missing.
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let mut content = Content::default();
    files.iter().for_each(|(_, file)| content.take_in(file));

    let mut sections: BTreeMap<&Kind, &str> = BTreeMap::new();
    for (document, file) in &files {
        mistakes.extend(references::check(document, &content));
        for (id, section, def) in file.entries() {
            let mut complain = |problem: String| mistakes.push(document.mistake(id.span().start, problem));
            if let Some(look) = def.look() {
                if let Some(other) = sections.insert(id.get_ref(), section).filter(|&other| other != section)
                {
                    complain(format!(
                        "`{id}` is the id of a {other} already, and the legend has one entry for each id"
                    ));
                }
                if !look.ascii.unwrap_or(look.glyph).is_ascii() {
                    complain(format!(
                        "`{id}` needs an `ascii` glyph, for terminals that cannot show {:?}",
                        look.glyph
                    ));
                }
                content.looks.insert(id.get_ref().clone(), Arc::new(look));
            }
            if section == "tile"
                && sections.values().filter(|&&known| known == "tile").count() > TileMap::MOST_KINDS
            {
                complain(format!("there can be {} kinds of tile at most", TileMap::MOST_KINDS));
            }
            mistakes.extend(def.check(&content, document, id.span().start).err());
        }
    }
    if mistakes.is_empty() { Ok(content) } else { Err(mistakes) }
}

//! Turns content files into [`Content`], and finds every mistake in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::Kind;
use serde::Deserialize;
use toml::Spanned;

use super::{Breed, Class, Content, ItemDef, PropDef, Stage, Table, Tile};
use crate::document::{Document, Mistake, unknown};

type Entries<T> = BTreeMap<Spanned<Kind>, Arc<T>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    tile: Entries<Tile>,
    monster: Entries<Breed>,
    item: Entries<ItemDef>,
    prop: Entries<PropDef>,
    class: Entries<Class>,
    stage: Entries<Stage>,
}

/// An entry in a later file replaces an earlier one with the same id.
pub(super) fn load(documents: &[Document]) -> Result<Content, Vec<Mistake>> {
    let mut mistakes = Vec::new();
    let mut files = Vec::new();
    for document in documents {
        match document.parse::<File>() {
            Ok(file) => files.push((document, file)),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    let mut content = Content::default();
    for (_, file) in &files {
        merge(&mut content.tiles, &file.tile);
        merge(&mut content.breeds, &file.monster);
        merge(&mut content.items, &file.item);
        merge(&mut content.props, &file.prop);
        merge(&mut content.classes, &file.class);
        merge(&mut content.stages, &file.stage);
    }
    for (document, file) in &files {
        for (id, tile) in &file.tile {
            mistakes.extend(dangling(document, id, "tile", &content.tiles, &tile.trodden));
        }
        for (id, stage) in &file.stage {
            mistakes.extend(dangling(document, id, "monster", &content.breeds, stage.monsters.keys()));
            mistakes.extend(dangling(document, id, "item", &content.items, stage.items.keys()));
        }
    }
    content.looks = (content.tiles.iter().map(|(id, tile)| (id, tile.to_look())))
        .chain(content.breeds.iter().map(|(id, breed)| (id, breed.to_look())))
        .chain(content.items.iter().map(|(id, item)| (id, item.to_look())))
        .chain(content.props.iter().map(|(id, prop)| (id, prop.look.to_look())))
        .map(|(id, look)| (id.clone(), Arc::new(look)))
        .collect();
    if mistakes.is_empty() { Ok(content) } else { Err(mistakes) }
}

fn merge<T>(table: &mut Table<T>, entries: &Entries<T>) {
    table.extend(entries.iter().map(|(id, entry)| (id.get_ref().clone(), entry.clone())));
}

fn dangling<'a, T>(
    document: &Document,
    entry: &Spanned<Kind>,
    what: &str,
    table: &Table<T>,
    names: impl IntoIterator<Item = &'a Kind>,
) -> Vec<Mistake> {
    let missing = names.into_iter().filter(|name| !table.contains_key(*name));
    let mistake = |name: &Kind| {
        let offset = document.find(entry.span().end, name.as_str());
        document.mistake(offset, unknown(what, name.as_str(), table.keys().map(Kind::as_str)))
    };
    missing.map(mistake).collect()
}

//! Everything that a game is made of, as data. `docs/content.md` describes the files.

mod defs;
mod legend;
mod load;
mod number_checks;
pub(crate) mod playability;
mod reference;
mod sources;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use defs::*;
use include_dir::{Dir, include_dir};
use protocol::{Kind, Legend, Role};
pub(crate) use reference::Ref;
pub use sources::Sources;

use crate::toml_file::{Diagnostic, TomlFile};

pub(crate) type Table<T> = BTreeMap<Kind, Arc<T>>;

pub(crate) static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/content");

/// A type of entry, which has its own section in content files and its own table in [`Content`].
pub(crate) trait Section: Sized {
    const NAME: &str;

    fn table(content: &Content) -> &Table<Self>;
}

/// Declares each section of a content file, and the table that it fills.
macro_rules! sections {
    ($($section:ident => $table:ident: $def:ty,)*) => {
        /// It is checked when loaded, so every id in it leads somewhere.
        #[derive(Debug, Default)]
        pub struct Content {
            sources: Sources,
            $(pub(crate) $table: Table<$def>,)*
            /// The legend's entry for all that the party can meet.
            pub(crate) looks: Legend,
            /// The most that a message holds besides tiles, kept since every scenario asks.
            message_bytes: std::sync::OnceLock<usize>,
        }

        #[derive(Default, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct File {
            $($section: BTreeMap<toml::Spanned<Kind>, Arc<$def>>,)*
        }

        impl Content {
            fn take_in(&mut self, file: &File) {
                $(self.$table.extend(file.$section.iter().map(|(id, def)| (id.get_ref().clone(), def.clone())));)*
            }

            pub(crate) fn has_id(&self, section: &str, id: &str) -> bool {
                match section {
                    $(stringify!($section) => self.$table.contains_key(id),)*
                    _ => false,
                }
            }

            pub(crate) fn ids_in(&self, section: &str) -> Vec<&Kind> {
                match section {
                    $(stringify!($section) => self.$table.keys().collect(),)*
                    _ => Vec::new(),
                }
            }
        }

        $(impl Section for $def {
            const NAME: &str = stringify!($section);

            fn table(content: &Content) -> &Table<Self> {
                &content.$table
            }
        })*

        impl File {
            /// Each entry's place in the file, its section, and the entry.
            fn entries(&self) -> Vec<(&toml::Spanned<Kind>, &'static str, &dyn Def)> {
                let mut all: Vec<(_, _, &dyn Def)> = Vec::new();
                $(self.$section.iter().for_each(|(id, def)| all.push((id, stringify!($section), &**def)));)*
                all
            }
        }
    };
}

sections! {
    tile => tiles: Tile,
    cloud => clouds: CloudDef,
    status => statuses: StatusDef,
    monster => breeds: Breed,
    item => items: ItemDef,
    disguise => disguises: Disguise,
    prop => props: PropDef,
    class => classes: Class,
    ability => abilities: Ability,
    perk => perks: Perk,
    stage => stages: Stage,
    vault => vaults: Vault,
    scene => scenes: SceneDef,
}

impl Content {
    /// The content that is embedded in the binary.
    pub fn built_in() -> Arc<Self> {
        Self::with_pack(&[])
            .unwrap_or_else(|mistakes| panic!("the built-in content is unsound: {mistakes:#?}"))
    }

    /// The built-in content and these files, whose entries add to it or replace those of the same id.
    pub fn with_pack(extra: &[TomlFile]) -> Result<Arc<Self>, Vec<Diagnostic>> {
        let mut documents = Vec::new();
        gather(&BUILT_IN, &mut documents);
        let content = load::load(&documents, extra)?;
        let mistakes = playability::check(&content, extra);
        if mistakes.is_empty() { Ok(Arc::new(content)) } else { Err(mistakes) }
    }

    /// `None` only if the `Ref` was not checked against this content, as one from a save is not.
    pub(crate) fn get<T: Section>(&self, entry: &Ref<T>) -> Option<&Arc<T>> {
        T::table(self).get(entry.id())
    }

    /// The stages in the order in which they are played.
    pub(crate) fn stages_in_order(&self) -> Vec<(&Kind, &Arc<Stage>)> {
        let mut stages: Vec<_> = self.stages.iter().collect();
        stages.sort_by_key(|(_, stage)| stage.order);
        stages
    }

    /// The deepest floor that a run can start on. A hearth is none.
    pub fn max_depth(&self) -> u32 {
        let floors = self.stages.values().filter(|stage| stage.role != Role::Hearth);
        floors.map(|stage| stage.depth).max().unwrap_or(0)
    }
}

pub(crate) fn gather(folder: &Dir<'_>, documents: &mut Vec<TomlFile>) {
    for file in folder.files() {
        let name = format!("the built-in {}", file.path().display());
        documents.push(TomlFile::new(&name, file.contents_utf8().unwrap_or_default()));
    }
    folder.dirs().for_each(|inner| gather(inner, documents));
}

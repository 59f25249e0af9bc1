//! Monsters, items, floors and the game's other data, loaded from TOML. See `docs/content.md`.

mod defs;
mod effect_descriptions;
mod entry_ref;
mod load;
pub(crate) mod playability;
mod region_index;
mod stored_sources;
pub(crate) mod value_limits;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use defs::*;
pub use defs::{Badge, Measure};
pub(crate) use entry_ref::Ref;
use foldhash::fast::FixedState;
use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use protocol::{ItemGroup, Kind, Legend, Look, Role, Team};
pub use stored_sources::Sources;

use crate::toml_file::{Diagnostic, TomlFile};

/// Hashed, since the rules look entries up all the time. Loading sorts it by id, which fixes the order.
pub(crate) type Table<T> = IndexMap<Kind, Arc<T>, FixedState>;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/content");

/// A type of entry, which has its own section in content files and its own table in [`Content`].
pub(crate) trait Section: Sized {
    const NAME: &str;

    fn table(content: &Content) -> &Table<Self>;
}

/// Declares each section of a content file, with its entry type and its table in [`Content`].
macro_rules! sections {
    ($($section:ident => $table:ident: $def:ty,)*) => {
        #[derive(Debug, Default)]
        pub struct Content {
            sources: Sources,
            $(pub(crate) $table: Table<$def>,)*
            /// The descriptions that clients can be sent, one for each thing that the party can meet.
            pub(crate) looks: Legend,
            region_index: region_index::RegionIndex,
            /// The rungs, in order of number.
            ladder: Vec<(Kind, Arc<Rung>)>,
            /// Caches the worst-case size of a server message, excluding map tiles.
            message_bytes: std::sync::OnceLock<usize>,
            sprite_sheet: std::sync::OnceLock<String>,
        }

        #[derive(Default, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct ContentFile {
            $($section: BTreeMap<toml::Spanned<Kind>, Arc<$def>>,)*
        }

        impl Content {
            fn add_entries(&mut self, file: &ContentFile) {
                $(self.$table.extend(file.$section.iter().map(|(id, def)| (id.get_ref().clone(), def.clone())));)*
            }

            fn sort_entries(&mut self) {
                $(self.$table = sorted(&self.$table);)*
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

        impl ContentFile {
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
    subclass => subclasses: Subclass,
    affix => affixes: Affix,
    curse => curses: Curse,
    elite => elites: Elite,
    event => events: EventDef,
    stage => stages: Stage,
    mood => moods: FloorMood,
    region => regions: Region,
    fork => forks: Fork,
    length => lengths: Length,
    lesson => lessons: Lesson,
    vault => vaults: Vault,
    deck => decks: VaultDeck,
    scene => scenes: SceneDef,
    difficulty => difficulties: DifficultyDef,
    rung => rungs: Rung,
    badge => badges: Badge,
    scaling => scalings: Scaling,
    practice => practice_kits: PracticeKit,
    ramp => ramps: Ramp,
    sprite => sprites: Sprite,
}

impl Content {
    pub fn built_in() -> Arc<Self> {
        Self::with_pack(&[]).unwrap_or_else(|errors| panic!("the built-in content is unsound: {errors:#?}"))
    }

    /// Loads and checks the built-in content plus a pack, whose entries replace built-in ones of the same id.
    pub fn with_pack(pack: &[TomlFile]) -> Result<Arc<Self>, Vec<Diagnostic>> {
        let content = load::load(&built_in_files(), pack)?;
        let errors = playability::check(&content, pack);
        if errors.is_empty() { Ok(Arc::new(content)) } else { Err(errors) }
    }

    /// Can be `None` for a `Ref` that was not checked, such as one from a save.
    pub(crate) fn get<T: Section>(&self, entry: &Ref<T>) -> Option<&Arc<T>> {
        T::table(self).get(entry.id())
    }

    /// The ids of the lengths that a run can have.
    pub fn length_ids(&self) -> impl Iterator<Item = &Kind> {
        self.lengths.keys()
    }

    /// The ids of the regions that a run of this length can reach.
    pub fn region_ids(&self, length: &str) -> impl Iterator<Item = &Kind> + use<'_> {
        let forks = self.lengths.get(length).into_iter().flat_map(|length| &length.forks);
        forks.filter_map(|fork| self.get(fork)).flat_map(|fork| &fork.regions).map(Ref::id)
    }

    /// What clients are told of an entry.
    pub fn look(&self, id: &str) -> Option<&Look> {
        self.looks.get(id).map(|look| &**look)
    }

    /// The foes that a player's bestiary can list.
    pub fn bestiary_ids(&self) -> impl Iterator<Item = &Kind> {
        self.breeds.iter().filter(|(_, breed)| breed.team == Team::Foe && !breed.unlisted).map(|(id, _)| id)
    }

    pub fn relic_ids(&self) -> impl Iterator<Item = &Kind> {
        self.items.iter().filter(|(_, item)| item.group == ItemGroup::Relic).map(|(id, _)| id)
    }

    /// The deepest floor on which a run can start. Hearths (rest areas) do not count as floors.
    pub fn max_depth(&self) -> u32 {
        let floors = self.stages.values().filter(|stage| stage.role != Role::Hearth);
        floors.map(|stage| stage.depth).max().unwrap_or(0)
    }
}

/// Only the ids are sorted, so that the sort is not compiled again for each type of entry.
fn sorted<T>(table: &Table<T>) -> Table<T> {
    let mut ids: Vec<&Kind> = table.keys().collect();
    ids.sort_unstable();
    ids.into_iter().map(|id| (id.clone(), table[id].clone())).collect()
}

pub(crate) fn built_in_files() -> Vec<TomlFile> {
    fn files_in(folder: &Dir<'_>) -> Vec<TomlFile> {
        let files = folder.files().map(|file| {
            let name = format!("the built-in {}", file.path().display());
            TomlFile::new(&name, file.contents_utf8().unwrap_or_default())
        });
        files.chain(folder.dirs().flat_map(files_in)).collect()
    }
    files_in(&BUILT_IN)
}

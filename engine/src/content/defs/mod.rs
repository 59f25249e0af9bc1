//! The types that content entries are parsed into. `docs/content.md` explains each field.

mod affix_and_curse;
mod badge;
mod balance;
mod elite;
mod floor_mood;
mod hero_class;
mod item;
mod lesson;
mod monster;
mod prop_and_event;
mod route;
mod rung;
mod sprite;
mod stage;
mod status;
mod story_scene;
mod tile_and_cloud;
mod vault;

use std::collections::BTreeSet;
use std::sync::Arc;

use protocol::{Flag, Kind, Look, Rgb};
use serde::Deserialize;

use super::{Content, Ref, Section, effect_descriptions};
use crate::rules::traits::Traits;
use crate::toml_file::{Diagnostic, TomlFile};

pub(crate) use affix_and_curse::{Affix, Curse};
pub use badge::{Badge, Measure};
pub(crate) use balance::{DifficultyDef, PracticeKit, Scaling};
pub(crate) use elite::Elite;
pub(crate) use floor_mood::FloorMood;
pub(crate) use hero_class::{Ability, Class, Perk, Subclass};
pub(crate) use item::{Disguise, ItemDef};
pub(crate) use lesson::{Goal, Lesson, Step};
pub(crate) use monster::{Breed, Phase};
pub(crate) use prop_and_event::{EventDef, Price, PropDef};
pub(crate) use route::{Fork, Length, Region};
pub(crate) use rung::Rung;
pub(crate) use sprite::{Ramp, Sprite};
pub(crate) use stage::{Generator, Patch, Stage};
pub(crate) use status::StatusDef;
pub(crate) use story_scene::SceneDef;
pub(crate) use tile_and_cloud::{CloudDef, Post, Reactions, Tile, TileLoad, TileShift};
pub(crate) use vault::{Vault, VaultDeck};

pub(super) trait Def {
    /// What clients are sent about the entry. `None` for an entry that they never see, such as a stage.
    fn legend_entry(&self) -> Option<Look> {
        None
    }

    /// Checks the rules that parsing and the check for unknown ids do not cover.
    fn validate(&self, _context: &EntryContext) -> Result<(), Diagnostic> {
        Ok(())
    }
}

pub(super) struct EntryContext<'a> {
    pub content: &'a Content,
    pub id: &'a Kind,
    pub file: &'a TomlFile,
    /// The byte at which the entry's id starts in `file`.
    pub offset: usize,
}

impl EntryContext<'_> {
    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.file.error_at(self.offset, message)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Appearance {
    pub name: Arc<str>,
    pub glyph: char,
    pub ascii: Option<char>,
    pub color: Rgb,
    #[serde(default)]
    pub about: Arc<str>,
    /// The radius of the light around the thing, in cells.
    #[serde(default)]
    pub light: u32,
}

impl Appearance {
    fn to_look_with(&self, traits: &Traits) -> Look {
        let mut look = self.to_look();
        effect_descriptions::add_traits(&mut look, traits);
        look
    }

    fn to_look(&self) -> Look {
        let mut look = Look::default();
        look.name = self.name.clone();
        look.about = self.about.clone();
        look.glyph = self.glyph;
        look.ascii = self.ascii;
        look.color = self.color;
        look.light = self.light;
        look
    }
}

/// Where an entry turns up at random, and its weight against the other entries there.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rarity {
    pub depths: (u32, u32),
    pub weight: u32,
    /// If not empty, the entry turns up in no other region, and on no floor outside a region.
    #[serde(default)]
    pub only_in: Vec<Ref<Region>>,
    #[serde(default)]
    pub not_in: Vec<Ref<Region>>,
}

/// The facts about a floor that decide what turns up on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Habitat<'a> {
    pub depth: u32,
    pub region: Option<&'a Kind>,
}

impl Rarity {
    pub(crate) fn weight_at(&self, Habitat { depth, region }: Habitat<'_>) -> u32 {
        let is_in = |regions: &[Ref<Region>]| regions.iter().any(|it| Some(it.id()) == region);
        let fits = (self.depths.0..=self.depths.1).contains(&depth)
            && (self.only_in.is_empty() || is_in(&self.only_in))
            && !is_in(&self.not_in);
        if fits { self.weight } else { 0 }
    }
}

fn full_percent() -> u32 {
    100
}

fn require_percentages(percentages: &[u32], context: &EntryContext) -> Result<(), Diagnostic> {
    const MAX_PERCENT: u32 = 2_000;
    let in_range = percentages.iter().all(|percent| (1..=MAX_PERCENT).contains(percent));
    let message = format!("percentages of monsters, health and damage go from 1 to {MAX_PERCENT}");
    if in_range { Ok(()) } else { Err(context.error(message)) }
}

/// Rejects the flags that would stall a fight for ever, in traits that never wear off.
fn require_no_lasting_flags(traits: &Traits, context: &EntryContext) -> Result<(), Diagnostic> {
    if [Flag::Invulnerable, Flag::Stunned, Flag::Rooted].iter().any(|flag| traits.flags.contains(flag)) {
        let message =
            "`invulnerable`, `stunned` and `rooted` would never end here; give them through a status";
        return Err(context.error(message));
    }
    Ok(())
}

fn first_repeated<'a, T: Section + 'a>(ids: impl IntoIterator<Item = &'a Ref<T>>) -> Option<&'a Ref<T>> {
    let mut seen = BTreeSet::new();
    ids.into_iter().find(|id| !seen.insert(id.id()))
}

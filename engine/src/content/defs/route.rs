//! The entries that say which stages a run plays: regions, the forks between them, and lengths of run.

use protocol::{Role, Way};

use super::*;
use crate::mapgen::spawn_roller::Random;

/// Stages that are played only if the party chooses them at a fork.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Region {
    pub name: Arc<str>,
    pub threat: Arc<str>,
    pub promise: Arc<str>,
    pub stages: Vec<Ref<Stage>>,
    /// What each of the region's generated floors has besides its own loot.
    #[serde(default)]
    pub bounty: Vec<Random>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fork {
    /// A run that release 0.1.0 began is offered no choice, and takes the first.
    pub regions: Vec<Ref<Region>>,
    /// Whether the party may also take none of the regions.
    #[serde(default)]
    pub optional: bool,
    /// How many of the regions the seed picks to offer. With `None`, all are offered.
    pub offered: Option<u32>,
    /// The most ordinary floors that are played of a region. With `None`, all are played.
    pub floors: Option<u32>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Length {
    pub name: Arc<str>,
    #[serde(default)]
    pub about: Arc<str>,
    #[serde(default)]
    pub forks: Vec<Ref<Fork>>,
    /// The stages that are played whatever the party chooses. With `None`, every stage that is in no region.
    pub stages: Option<Vec<Ref<Stage>>>,
    /// The percentage of each stage's `population` that a floor has.
    #[serde(default = "full_percent")]
    pub population: u32,
    /// If set, the party arrives on each floor with at least this many levels more than the floor's depth.
    pub catch_up: Option<u32>,
}

impl Def for Region {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let EntryContext { content, id, .. } = *context;
        let is_shared = |stage: &&Ref<Stage>| content.region_of(stage).is_some_and(|region| region != id);
        let message = if id.as_str() == Way::ONWARD {
            format!("`{id}` is the vote for passing a side floor by; give the region another id")
        } else if self.stages.is_empty() {
            "a region needs at least one stage in `stages`".into()
        } else if let Some(stage) = first_repeated(&self.stages) {
            format!("`stages` has `{}` twice", stage.id())
        } else if let Some(stage) = self.stages.iter().find(is_shared) {
            format!("the stage `{}` is in another region too; give the copy an id of its own", stage.id())
        } else {
            return Ok(());
        };
        Err(context.error(message))
    }
}

impl Def for Fork {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let message = if self.regions.is_empty() {
            "a fork needs at least one region in `regions`".into()
        } else if let Some(region) = first_repeated(&self.regions) {
            format!("`regions` has `{}` twice", region.id())
        } else if self.offered == Some(0) || self.floors == Some(0) {
            "`offered` and `floors` are 1 or more; leave a key out to mean all".into()
        } else {
            return Ok(());
        };
        Err(context.error(message))
    }
}

impl Def for Length {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let content = context.content;
        let forks = || self.forks.iter().filter_map(|fork| content.get(fork));
        // A fork that repeats a region gets its own error.
        let is_sound = |fork: &&Arc<Fork>| first_repeated(&fork.regions).is_none();
        let own_stages = self.stages.as_deref().unwrap_or_default();
        let is_floor = |id: &Ref<Stage>| content.get(id).is_none_or(|stage| stage.role != Role::Hearth);
        let is_empty =
            self.stages.is_some() && !own_stages.iter().any(is_floor) && forks().all(|it| it.optional);
        let message = if let Some(fork) = first_repeated(&self.forks) {
            format!("`forks` has `{}` twice", fork.id())
        } else if let Some(region) = first_repeated(forks().filter(is_sound).flat_map(|fork| &fork.regions)) {
            format!("the region `{}` is in two of its forks, so a run could play it twice", region.id())
        } else if let Some(stage) = first_repeated(own_stages) {
            format!("`stages` has `{}` twice", stage.id())
        } else if is_empty {
            "a run needs a floor; add one to `stages`, or add a fork that is not `optional`".into()
        } else {
            return require_percentages(&[self.population], context);
        };
        Err(context.error(message))
    }
}

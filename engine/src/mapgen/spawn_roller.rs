use protocol::{ItemGroup, Kind, Pos, Team};
use serde::{Deserialize, Serialize};

use crate::content::{Content, Habitat};
use crate::rng::Rng;
use crate::rules::loot;
use crate::work_budget::Budget;
use crate::world::Spawn;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Random {
    Monster,
    /// The monster with the most hit points among four that are picked at random.
    Champion,
    Captive,
    Item,
    Gear,
    Potion,
    Scroll,
    Wand,
    Shrine,
    Relic,
    Curse,
}

pub(crate) struct SpawnRoller<'a> {
    pub content: &'a Content,
    pub rng: Rng,
    pub habitat: Habitat<'a>,
    /// Limits the work of picking random spawns. Once it is spent, every pick gives `None`.
    pub budget: Budget,
}

impl<'a> SpawnRoller<'a> {
    pub(crate) fn with_fixed_seed(content: &'a Content) -> Self {
        Self {
            content,
            rng: Rng::new("", 0),
            habitat: Habitat { depth: 1, region: None },
            budget: Budget::default(),
        }
    }

    /// Picks no random monsters or items, so that validating a map is fast.
    pub(crate) fn disabled(content: &'a Content) -> Self {
        let roller = Self::with_fixed_seed(content);
        roller.budget.spend(usize::MAX);
        roller
    }

    fn try_spend(&self, entries: usize) -> Option<()> {
        self.budget.try_spend(1 + entries / 4).then_some(())
    }

    pub(crate) fn roll(&mut self, what: Random, pos: Pos) -> Option<Spawn> {
        let content = self.content;
        let kind = match what {
            Random::Monster => self.breed(Team::Foe),
            Random::Champion => (0..4)
                .filter_map(|_| self.breed(Team::Foe))
                .max_by_key(|&kind| content.breeds.get(kind).map(|breed| breed.hp)),
            Random::Captive => self.breed(Team::Captive),
            Random::Shrine => {
                self.try_spend(content.props.len())?;
                self.rng.weighted(
                    content.props.iter().map(|(kind, prop)| (kind, prop.found.weight_at(self.habitat))),
                )
            }
            Random::Curse => {
                self.try_spend(content.curses.len())?;
                self.rng.weighted(
                    content.curses.iter().map(|(kind, curse)| (kind, curse.found.weight_at(self.habitat))),
                )
            }
            Random::Relic => return self.item(pos, |group| group == ItemGroup::Relic),
            Random::Item => return self.item(pos, |group| group != ItemGroup::Relic),
            Random::Gear => return self.item_or_any(pos, ItemGroup::is_gear),
            Random::Potion => return self.item_or_any(pos, |group| group == ItemGroup::Potion),
            Random::Scroll => return self.item_or_any(pos, |group| group == ItemGroup::Scroll),
            Random::Wand => return self.item_or_any(pos, |group| group == ItemGroup::Wand),
        };
        kind.map(|kind| Spawn::new(kind.clone(), pos))
    }

    pub(crate) fn breed(&mut self, team: Team) -> Option<&'a Kind> {
        self.try_spend(self.content.breeds.len())?;
        let breeds = self.content.breeds.iter().filter(|(_, breed)| breed.team == team);
        self.rng.weighted(breeds.map(|(kind, breed)| (kind, breed.found.weight_at(self.habitat))))
    }

    fn item(&mut self, pos: Pos, wanted: fn(ItemGroup) -> bool) -> Option<Spawn> {
        self.try_spend(self.content.items.len() + self.content.affixes.len())?;
        loot::roll(self.content, &mut self.rng, self.habitat, pos, |_, item| wanted(item.group))
    }

    /// Picks a random item of a `wanted` group, or else any item, so that a vault always has its prize.
    fn item_or_any(&mut self, pos: Pos, wanted: fn(ItemGroup) -> bool) -> Option<Spawn> {
        self.item(pos, wanted)
            .or_else(|| self.item(pos, |group| !matches!(group, ItemGroup::Treasure | ItemGroup::Relic)))
    }
}

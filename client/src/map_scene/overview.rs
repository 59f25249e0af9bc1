//! What the overview of the whole floor shows: simplified terrain, and landmarks.

use protocol::{Entity, Hero, HeroState, Kind, Pos, Team};

use super::{MapScene, is_occupied};

/// In rising priority: when several map cells share one screen character, the greatest value is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Terrain {
    Unknown,
    Wall,
    Remembered,
    InSight,
    Harmful,
}

pub(crate) struct Landmark<'a> {
    pub category: Category,
    pub pos: Pos,
    pub icon: Icon<'a>,
    pub label: &'a str,
}

/// Kinds of landmark, in falling priority: of two that overlap, the one declared first is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Category {
    Me,
    Friend,
    Stairs,
    Foe,
    Fixture,
    Item,
    Lock,
    FriendlyMonster,
    Ping,
}

pub(crate) enum Icon<'a> {
    Hero(&'a Hero),
    Kind(&'a Kind),
    Ping { seat: u8 },
}

impl<'a> MapScene<'a> {
    pub(crate) fn explored_cells(&self) -> impl Iterator<Item = Pos> {
        self.size().cells().filter(|&pos| self.view.tiles.kind_at(pos).is_some())
    }

    pub(crate) fn terrain(&self, pos: Pos) -> Terrain {
        match self.view.tile(pos) {
            None => Terrain::Unknown,
            Some(tile) if !tile.walkable => Terrain::Wall,
            _ if self.view.is_harmful(pos) => Terrain::Harmful,
            _ if self.is_in_sight(pos) => Terrain::InSight,
            _ => Terrain::Remembered,
        }
    }

    /// Picks the cell to travel to when the player clicks a screen character that covers all of `cells`.
    pub(crate) fn best_destination(&self, cells: &[Pos]) -> Option<Pos> {
        let known = cells.iter().filter_map(|&pos| Some((pos, self.view.tile(pos)?)));
        let best = known.max_by_key(|&(pos, tile)| {
            (tile.stairs, is_occupied(self.view, pos), tile.walkable, !tile.harmful)
        });
        best.map(|(pos, _)| pos)
    }

    pub(crate) fn landmarks(&self) -> Vec<Landmark<'a>> {
        let view = self.view;
        let tiles = view.size().cells().filter_map(|pos| {
            let (category, label) = match view.tile(pos)? {
                tile if tile.stairs => (Category::Stairs, "stairs"),
                tile if tile.locked => (Category::Lock, "lock"),
                tile if tile.secret => (Category::Lock, "secret"),
                _ => return None,
            };
            Some(Landmark { category, pos, icon: Icon::Kind(view.tiles.kind_at(pos)?), label })
        });
        let entities = view.entities.iter().filter_map(|entity| self.landmark(entity));
        let pings = self.highlights.pings.iter().map(|ping| Landmark {
            category: Category::Ping,
            pos: ping.at,
            icon: Icon::Ping { seat: ping.seat },
            label: "ping",
        });
        let mut landmarks: Vec<_> = tiles.chain(entities).chain(pings).collect();
        landmarks.sort_by_key(|landmark| landmark.category);
        landmarks
    }

    fn landmark(&self, entity: &'a Entity) -> Option<Landmark<'a>> {
        let (category, label) = match entity {
            Entity::Hero(hero) if hero.id == self.me.id => (Category::Me, "you"),
            Entity::Hero(_) => (Category::Friend, "friend"),
            Entity::Monster(monster) if monster.team == Team::Foe => (Category::Foe, "foe"),
            Entity::Monster(_) => (Category::FriendlyMonster, "friendly"),
            Entity::Item(_) => (Category::Item, "item"),
            Entity::Prop(prop) if prop.choice_of.is_some() => (Category::Fixture, "event"),
            // A prop that this hero can still use gets a short label: "shrine of mending" becomes "shrine".
            Entity::Prop(prop) if !prop.used_by.as_ref()?.contains(&self.me.id) => {
                (Category::Fixture, prop.name.split(" of ").next()?)
            }
            _ => return None,
        };
        let (icon, label) = match entity.as_hero() {
            Some(hero) => (Icon::Hero(hero), if hero.state == HeroState::Down { "down" } else { label }),
            None => (Icon::Kind(entity.look()?), label),
        };
        Some(Landmark { category, pos: entity.pos()?, icon, label })
    }
}

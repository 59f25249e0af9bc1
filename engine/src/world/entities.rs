//! Heroes, monsters, items and props. Each is an id with components, which decide what it is.

use std::sync::Arc;

use protocol::{Id, Kind, Pos};
use serde::{Deserialize, Serialize};

use super::positions::Positions;
use super::{
    Ally, Boss, Build, ChoiceOf, ComponentStore, Condition, Health, Hero, Item, Location, Mark, MonsterState,
    Presence, Spotted,
};
use crate::size_limits;

macro_rules! world {
    ($($(#[$attribute:meta])* $store:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        #[serde(default)]
        pub(crate) struct World {
            last_id: u32,
            $($(#[$attribute])* pub $store: $type,)*
        }

        impl World {
            pub(crate) fn despawn(&mut self, id: Id) {
                $(self.$store.remove(id);)*
            }

            /// Moves the ids that any store has marked as touched to the end of `all`.
            pub(crate) fn take_touched(&mut self, all: &mut Vec<Id>) {
                $(self.$store.take_touched(all);)*
            }
        }
    };
}

world! {
    names: ComponentStore<Arc<str>>,
    /// Each entity's kind: the id of its entry in the content files, such as `troll`. Heroes have no kind.
    kinds: ComponentStore<Kind>,
    #[serde(rename = "places")]
    positions: Positions,
    health: ComponentStore<Health>,
    energy: ComponentStore<u32>,
    heroes: ComponentStore<Hero>,
    #[serde(skip)]
    builds: ComponentStore<Build>,
    #[serde(rename = "minds")]
    monsters: ComponentStore<MonsterState>,
    allies: ComponentStore<Ally>,
    bosses: ComponentStore<Boss>,
    conditions: ComponentStore<Vec<Condition>>,
    marks: ComponentStore<Mark>,
    locations: ComponentStore<Location>,
    items: ComponentStore<Item>,
    spotted: ComponentStore<Spotted>,
    choices: ComponentStore<ChoiceOf>,
}

impl World {
    pub(crate) fn spawn(&mut self, name: Arc<str>) -> Id {
        self.last_id += 1;
        self.names.set(Id(self.last_id), name);
        Id(self.last_id)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.names.len() >= size_limits::MAX_ENTITIES
    }

    pub(crate) fn name(&self, id: Id) -> Arc<str> {
        self.names.get(id).cloned().unwrap_or_default()
    }

    pub(crate) fn kind(&self, id: Id) -> Kind {
        self.kinds.get(id).cloned().unwrap_or_default()
    }

    pub(crate) fn presence(&self, hero: Id) -> Option<Presence> {
        self.heroes.get(hero).map(|hero| hero.presence)
    }

    pub(crate) fn is_standing(&self, hero: Id) -> bool {
        self.presence(hero) == Some(Presence::Standing)
    }

    pub(crate) fn is_down(&self, hero: Id) -> bool {
        self.presence(hero) == Some(Presence::Down)
    }

    pub(crate) fn standing(&self) -> impl Iterator<Item = Id> + Clone {
        self.heroes_who_are(Presence::Standing)
    }

    pub(crate) fn down(&self) -> impl Iterator<Item = Id> + Clone {
        self.heroes_who_are(Presence::Down)
    }

    /// The number of heroes that this floor's loot and embers are for. Latecomers add none.
    pub(crate) fn heroes_with_a_share(&self) -> usize {
        self.heroes.iter().filter(|(_, hero)| !hero.late).count().max(1)
    }

    pub(crate) fn items_at(&self, location: Location) -> impl Iterator<Item = Id> {
        self.locations.iter().filter(move |&(id, &at)| at == location && self.items.has(id)).map(|(id, _)| id)
    }

    pub(crate) fn pos(&self, id: Id) -> Option<Pos> {
        self.positions.get(id).or_else(|| match self.locations.get(id)? {
            Location::Ground(pos) => Some(*pos),
            Location::Pack(_) => None,
        })
    }

    /// The items that a hero or a monster carries.
    pub(crate) fn pack(&self, holder: Id) -> Vec<Id> {
        self.items_at(Location::Pack(holder)).collect()
    }

    pub(crate) fn is_keepsake(&self, item: Id) -> bool {
        self.items.get(item).is_some_and(|item| item.keepsake)
    }

    pub(crate) fn conditions_of(&self, actor: Id) -> std::slice::Iter<'_, Condition> {
        self.conditions.get(actor).map_or(&[][..], Vec::as_slice).iter()
    }

    pub(crate) fn steps_between(&self, a: Id, b: Id) -> Option<u32> {
        Some(self.pos(a)?.steps_to(self.pos(b)?))
    }

    fn heroes_who_are(&self, presence: Presence) -> impl Iterator<Item = Id> + Clone {
        self.heroes.iter().filter(move |(_, hero)| hero.presence == presence).map(|(id, _)| id)
    }
}

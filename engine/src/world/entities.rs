//! Entities: ids with components. What an entity is follows from which components it has.

use std::sync::Arc;

use protocol::{Id, Kind, Pos};
use serde::{Deserialize, Serialize};

use super::positions::Places;
use super::{Ally, Boss, Condition, Health, Hero, Item, Location, Mark, Mind, Presence, Spotted, Store};
use crate::size_limits;

macro_rules! world {
    ($($(#[$doc:meta])* $store:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        #[serde(default)]
        pub(crate) struct World {
            last_id: u32,
            $($(#[$doc])* pub $store: $type,)*
        }

        impl World {
            pub(crate) fn despawn(&mut self, id: Id) {
                $(self.$store.remove(id);)*
            }
        }
    };
}

world! {
    /// Everything has a name.
    names: Store<Arc<str>>,
    /// Everything but a hero is of some kind in the content.
    kinds: Store<Kind>,
    places: Places,
    health: Store<Health>,
    energy: Store<u32>,
    heroes: Store<Hero>,
    minds: Store<Mind>,
    allies: Store<Ally>,
    bosses: Store<Boss>,
    conditions: Store<Vec<Condition>>,
    marks: Store<Mark>,
    locations: Store<Location>,
    items: Store<Item>,
    spotted: Store<Spotted>,
}

impl World {
    pub(crate) fn spawn(&mut self, name: Arc<str>) -> Id {
        self.last_id += 1;
        self.names.set(Id(self.last_id), name);
        Id(self.last_id)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.names.len() >= size_limits::THINGS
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

    /// The items at a location, oldest first.
    pub(crate) fn items_at(&self, location: Location) -> impl Iterator<Item = Id> {
        self.locations.iter().filter(move |&(id, &at)| at == location && self.items.has(id)).map(|(id, _)| id)
    }

    /// Where an actor stands, or where an item or a prop lies.
    pub(crate) fn pos(&self, id: Id) -> Option<Pos> {
        self.places.get(id).or_else(|| match self.locations.get(id)? {
            Location::Ground(pos) => Some(*pos),
            Location::Pack(_) => None,
        })
    }

    pub(crate) fn steps_between(&self, a: Id, b: Id) -> Option<u32> {
        Some(self.pos(a)?.steps_to(self.pos(b)?))
    }

    fn heroes_who_are(&self, presence: Presence) -> impl Iterator<Item = Id> + Clone {
        self.heroes.iter().filter(move |(_, hero)| hero.presence == presence).map(|(id, _)| id)
    }
}

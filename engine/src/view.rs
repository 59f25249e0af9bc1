//! The one place where the world becomes what the party sees. What is not put here cannot leak.

use protocol::{Call, Entity, HeroState, Id, Mood, Pos, View};

use crate::world::{self, Location, Mind, Presence};
use crate::{Game, combat, party, time};

impl Game {
    pub fn view(&self) -> View {
        let mut view = View::new(self.floor.memory.clone());
        view.rev = self.rev;
        view.status = self.status;
        view.depth = self.floor.depth;
        view.party = self.party_view();
        view.legend = self.sight.legend.clone();
        view.shown.merge(&self.sight.shown);

        let world = &self.world;
        let heroes = world.heroes.iter().map(|(id, hero)| self.hero_view(id, hero));
        let shown = world.places.iter().filter(|&(_, pos)| self.sight.shows(pos));
        let monsters = shown.filter_map(|(id, pos)| Some(self.monster_view(id, pos, world.minds.get(id)?)));
        let things = world.spotted.iter().filter_map(|(id, _)| self.thing_view(id));
        view.entities = heroes.chain(monsters).chain(things).collect();
        view.entities.sort_unstable_by_key(Entity::id);
        view
    }

    fn party_view(&self) -> protocol::Party {
        let mut view = protocol::Party::default();
        view.place = self.floor.name.clone();
        view.embers = self.party.embers;
        view.paused_by = self.party.paused_by;
        view.vigil = party::falling::keeps_vigil(self);
        if let Some(call) = &self.party.call {
            let view = view.call.insert(Call::default());
            view.by = call.by;
            view.accepted = call.accepted.iter().copied().collect();
        }
        view
    }

    fn hero_view(&self, id: Id, hero: &world::Hero) -> Entity {
        let mut view = protocol::Hero::default();
        let on_map = self.world.places.get(id).unwrap_or_default();
        let (state, pos) = match hero.presence {
            Presence::Standing => (HeroState::Standing, on_map),
            Presence::Down => (HeroState::Down, on_map),
            Presence::Away(absence) => (HeroState::Away, absence.cell),
        };
        view.id = id;
        view.name = self.world.name(id);
        (view.x, view.y) = pos.into();
        (view.hp, view.max_hp) = combat::health(self, id);
        view.state = state;
        view.ready = time::is_ready(self, id);
        view.last_seq = hero.last_seq;
        view.seat = hero.seat;
        view.danger = time::in_danger(self, id);
        let fight = view.danger.then(|| time::fight_of(self, id)).filter(|fight| fight.len() > 1);
        view.fight = fight.and_then(|fight| fight.first().copied());
        view.wounds = hero.wounds;
        Entity::Hero(view)
    }

    fn monster_view(&self, id: Id, pos: Pos, mind: &Mind) -> Entity {
        let mut view = protocol::Monster::default();
        view.id = id;
        view.name = self.world.name(id);
        view.look = self.world.kind(id);
        (view.x, view.y) = pos.into();
        (view.hp, view.max_hp) = combat::health(self, id);
        view.after = mind.hunt.map(|hunt| hunt.quarry).filter(|&quarry| self.world.is_standing(quarry));
        view.mood = match (mind.awake, view.after) {
            (false, _) => Mood::Asleep,
            (true, Some(_)) => Mood::Hunting,
            (true, None) => Mood::Wandering,
        };
        Entity::Monster(view)
    }

    fn thing_view(&self, id: Id) -> Option<Entity> {
        if !self.world.items.has(id) {
            let mut view = protocol::Prop::default();
            view.id = id;
            view.name = self.world.name(id);
            view.look = self.world.kind(id);
            (view.x, view.y) = self.world.pos(id)?.into();
            return Some(Entity::Prop(view));
        }
        let mut view = protocol::Item::default();
        view.id = id;
        view.name = self.world.name(id);
        view.look = self.world.kind(id);
        match *self.world.locations.get(id)? {
            Location::Ground(pos) => (view.x, view.y) = (Some(pos.x), Some(pos.y)),
            Location::Pack(holder) => view.holder = Some(holder),
        }
        Some(Entity::Item(view))
    }
}

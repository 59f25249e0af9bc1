//! The one place where the world becomes what the party sees. What is not put here cannot leak.

use protocol::{Call, Condition, Entity, Hazards, HeroState, Id, Kind, Mood, Pos, Sheet, Status, Team, View};

use crate::game::Course;
use crate::party::{falling, growth, outfit};
use crate::world::{self, Location, Mind, Presence};
use crate::{Game, combat, loot, powers, sight, time};

impl Game {
    pub fn view(&self) -> View {
        let mut view = View::new(self.floor.memory.clone());
        view.rev = self.rev;
        view.status = self.status;
        view.depth = self.floor.depth;
        view.party = self.party_view();
        view.legend = self.sight.legend.clone();
        view.shown.merge(&self.sight.shown);
        view.hazards = self.hazards_view();

        let world = &self.world;
        let heroes = world.heroes.iter().map(|(id, hero)| self.hero_view(id, hero));
        let visible = sight::visible_monsters(self);
        let monsters = visible.filter_map(|(id, pos)| Some(self.monster_view(id, pos, world.minds.get(id)?)));
        let buys = |id| {
            world.minds.get(id).is_some_and(|mind| mind.team == Team::Neutral)
                && self.breed(id).is_some_and(|breed| breed.buys)
        };
        let market = sight::visible_monsters(self).any(|(id, _)| buys(id));
        let things = world.spotted.iter().filter_map(|(id, _)| {
            if world.items.has(id) { self.item_view(id, market) } else { self.prop_view(id) }
        });
        view.entities = heroes.chain(monsters).chain(things).collect();
        view.entities.sort_unstable_by_key(Entity::id);
        view
    }

    /// The scene for where the party is, or for how its run ended.
    pub(crate) fn scene(&self) -> Option<Kind> {
        let scene = match self.status {
            _ if self.course != Course::Dungeon => None,
            Status::Playing => self.stage()?.scene.clone(),
            Status::Victory => Some("ending".into()),
            _ => Some("game_over".into()),
        };
        scene.filter(|scene| self.content.scenes.contains_key(scene))
    }

    fn party_view(&self) -> protocol::Party {
        let (party, mut view) = (&self.party, protocol::Party::default());
        view.place = self.floor.name.clone();
        view.role = self.floor.role;
        view.scene = self.scene();
        view.chapter.clone_from(&party.chapter);
        view.difficulty = party.difficulty;
        view.ferocity = powers::ferocity_of_monsters(self).cast_signed() - 100;
        view.practice = party.start_depth > 1;
        (view.level, view.progress) = (party.level, growth::progress(self));
        (view.embers, view.gold, view.keys) = (party.embers, party.gold, party.keys);
        view.bearer = party.bearer;
        view.paused_by = party.paused_by;
        view.vigil = falling::keeps_vigil(self);
        view.seed = (self.status != Status::Playing).then(|| self.seed.as_str().into());
        view.sheets = self.world.heroes.iter().map(|(id, hero)| self.sheet(id, hero)).collect();
        if let Some(call) = &party.call {
            let view = view.call.insert(Call::default());
            view.by = call.by;
            view.accepted = call.accepted.iter().copied().collect();
        }
        view
    }

    fn sheet(&self, id: Id, hero: &world::Hero) -> Sheet {
        let (prowess, mut sheet) = (combat::prowess(self, id), Sheet::default());
        sheet.hero = id;
        sheet.class = hero.class.clone();
        sheet.may_change_class = self.course == Course::Dungeon && outfit::may_change_class(self, id);
        (sheet.damage, sheet.accuracy, sheet.armour, sheet.range) =
            (prowess.damage, prowess.accuracy, prowess.armour, prowess.range);
        sheet.potency = powers::potency(self, id);
        sheet.abilities = growth::abilities(self, id);
        sheet.perks.clone_from(&hero.perks);
        sheet.offer.clone_from(&hero.offer);
        sheet.tally = (self.status != Status::Playing).then(|| hero.tally.clone());
        sheet
    }

    fn hazards_view(&self) -> Hazards {
        let mut view = Hazards::default();
        let clouds = self.floor.clouds.iter().filter(|&(&pos, _)| self.sight.shows(pos));
        view.clouds = clouds.map(|(&pos, cloud)| (pos, cloud.kind.clone())).collect();
        for (by, mark) in self.world.marks.iter() {
            let mut shown = protocol::Mark::default();
            (shown.by, shown.name) = (by, mark.name.clone());
            shown.damage = mark.power.most_damage() * powers::ferocity(self, Some(by)) / 100;
            shown.cells = mark
                .cells
                .iter()
                .copied()
                .filter(|&pos| self.sight.shows(pos) && self.floor.terrain.walkable(pos))
                .collect();
            view.marks.extend((!shown.cells.is_empty()).then_some(shown));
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
        (view.sparks, view.max_sparks) = (hero.sparks, growth::max_sparks(self, id));
        view.conditions = self.conditions_view(id);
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
        view.team = mind.team;
        view.owner = self.world.allies.get(id).map(|ally| ally.owner);
        view.conditions = self.conditions_view(id);
        Entity::Monster(view)
    }

    fn conditions_view(&self, actor: Id) -> Vec<Condition> {
        let shown = |on: &world::Condition| {
            let mut view = Condition::default();
            (view.look, view.rounds) = (on.kind.clone(), on.rounds);
            view
        };
        self.world.conditions.get(actor).into_iter().flatten().map(shown).collect()
    }

    fn item_view(&self, id: Id, market: bool) -> Option<Entity> {
        let (item, mut view) = (self.world.items.get(id)?, protocol::Item::default());
        match *self.world.locations.get(id)? {
            Location::Ground(pos) => (view.x, view.y) = (Some(pos.x), Some(pos.y)),
            Location::Pack(holder) => {
                (view.holder, view.worn) = (Some(holder), self.world.heroes.get(holder)?.worn.contains(&id))
            }
        }
        view.id = id;
        view.look = loot::look(self, id);
        view.name = self.content.looks.get(&view.look)?.name.clone();
        (view.plus, view.charges, view.price, view.keepsake) =
            (item.plus, item.charges, item.price, item.keepsake);
        // The price of an unknown thing would name it.
        let saleable = market && view.holder.is_some() && !item.keepsake && !loot::is_unknown(self, id);
        view.resale = saleable.then(|| loot::resale(self, id));
        view.picked_by = item.pick_from.map(|from| self.heroes_who_had(from));
        Some(Entity::Item(view))
    }

    fn prop_view(&self, id: Id) -> Option<Entity> {
        let mut view = protocol::Prop::default();
        view.id = id;
        view.name = self.world.name(id);
        view.look = self.world.kind(id);
        (view.x, view.y) = self.world.pos(id)?.into();
        view.used_by = self.content.props.get(&view.look)?.is_usable().then(|| self.heroes_who_had(id));
        Some(Entity::Prop(view))
    }

    fn heroes_who_had(&self, thing: Id) -> Vec<Id> {
        self.world.heroes.iter().filter(|(_, hero)| hero.had.contains(&thing)).map(|(id, _)| id).collect()
    }
}

//! The one place where the world becomes what the party sees. What is not put here cannot leak.

pub(crate) mod differ;

use protocol::{Call, Condition, Entity, Hazards, HeroState, Id, Kind, Mood, Pos, Sheet, Status, Team, View};

use crate::party::classes;
use crate::percent;
use crate::rng::Digest;
use crate::rules::combat::{self, Manner};
use crate::rules::{downed, grit, levelling, loot, powers, scaling, sight, time};
use crate::world::{self, Course, Game, Location, Mind, Presence};

/// A view that keeps up with one game. Most steps change no item and no sheet, and those are the bulk
/// of a view, so they are made again only when something that they are made from has changed.
pub struct ViewCache {
    view: View,
    things: Option<u64>,
    builds: Option<u64>,
    /// Each hero's most hit points and sparks, which follow from their build.
    limits: Vec<(u32, u32)>,
}

impl ViewCache {
    pub fn new(game: &Game) -> Self {
        let mut view_cache = Self {
            view: View::new(game.floor.memory.clone()),
            things: None,
            builds: None,
            limits: Vec::new(),
        };
        view_cache.update(game);
        view_cache
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn update(&mut self, game: &Game) {
        let (view, market) = (&mut self.view, game.is_at_market());
        (view.rev, view.status, view.depth) = (game.rev, game.status, game.floor.depth);
        view.tiles.clone_from(&game.floor.memory);
        view.shown.clone_from(&game.sight.shown);
        view.legend.clone_from(&game.sight.legend);
        view.hazards = game.hazards_view();

        let things = game.digest_of_things(market);
        let builds = game.digest_of_builds();
        let mut sheets = std::mem::take(&mut view.party.sheets);
        if self.builds.replace(builds) != Some(builds) {
            sheets = game.world.heroes.iter().map(|(id, hero)| game.sheet(id, hero)).collect();
            let limits = |(id, _)| (combat::health(game, id).1, levelling::max_sparks(game, id));
            self.limits = game.world.heroes.iter().map(limits).collect();
        }
        view.party = game.party_view();
        view.party.sheets = sheets;

        if self.things.replace(things) != Some(things) {
            let world = &game.world;
            let thing =
                |id| if world.items.has(id) { game.item_view(id, market) } else { game.prop_view(id) };
            view.entities = world.spotted.iter().filter_map(|(id, _)| thing(id)).collect();
        }
        let heroes = game
            .world
            .heroes
            .iter()
            .zip(&self.limits)
            .map(|((id, hero), &limits)| game.hero_view(id, hero, limits));
        let visible = sight::visible_monsters(game);
        let monsters =
            visible.filter_map(|(id, pos)| Some(game.monster_view(id, pos, game.world.minds.get(id)?)));
        let actors: Vec<Entity> = heroes.chain(monsters).collect();
        view.entities.retain(|entity| match entity {
            Entity::Hero(_) | Entity::Monster(_) => actors.iter().any(|actor| actor.id() == entity.id()),
            _ => true,
        });
        for actor in actors {
            match view.entities.binary_search_by_key(&actor.id(), Entity::id) {
                Ok(slot) => view.entities[slot] = actor,
                Err(slot) => view.entities.insert(slot, actor),
            }
        }
    }
}

impl Game {
    pub fn view(&self) -> View {
        ViewCache::new(self).view
    }

    /// Whether a merchant is in sight.
    fn is_at_market(&self) -> bool {
        let mut neutral = self.world.minds.iter().filter(|(_, mind)| mind.team == Team::Neutral);
        neutral.any(|(id, _)| self.is_seen(id) && self.breed(id).is_some_and(|breed| breed.buys))
    }

    /// Of all that the views of items and props are made from. Their kinds and names never change.
    fn digest_of_things(&self, market: bool) -> u64 {
        let (world, mut digest) = (&self.world, Digest::default());
        let mut add = |numbers: [u32; 2]| numbers.into_iter().for_each(|number| digest.add(number.into()));
        add([world.spotted.len() as u32, self.party.disguises.len() as u32 * 2 + u32::from(market)]);
        for (id, location) in world.locations.iter() {
            add(match *location {
                Location::Ground(pos) => [id.0, (pos.x as u32) << 16 | pos.y as u32],
                Location::Pack(holder) => [id.0, !holder.0],
            });
        }
        for (_, item) in world.items.iter() {
            let tags = u32::from(item.price.is_some()) | u32::from(item.pick_from.is_some()) << 1;
            add([item.plus << 2 | tags, item.charges.unwrap_or(0)]);
        }
        for (id, hero) in world.heroes.iter() {
            add([id.0, hero.had.len() as u32]);
            hero.worn.iter().for_each(|item| add([id.0, item.0]));
        }
        digest.finish()
    }

    /// Of all that the sheets and the limits are made from.
    fn digest_of_builds(&self) -> u64 {
        let (world, mut digest) = (&self.world, Digest::default());
        [self.party.level.into(), self.status as u64, self.floor.role as u64]
            .into_iter()
            .for_each(|n| digest.add(n));
        for (id, hero) in world.heroes.iter() {
            let conditions = world.conditions.get(id).into_iter().flatten().map(|on| &on.kind);
            let names = conditions.chain([&hero.class]).flat_map(|kind| kind.as_str().bytes());
            let gear =
                hero.worn.iter().flat_map(|&item| [item.0, world.items.get(item).map_or(0, |it| it.plus)]);
            let (whole, choices) =
                (world.health.get(id).map_or(0, |it| it.max), hero.perks.len() << 8 | hero.offer.len());
            let own = [id.0, whole, hero.wounds, hero.grit, hero.has_acted.into(), choices as u32];
            own.into_iter().chain(gear).chain(names.map(u32::from)).for_each(|n| digest.add(n.into()));
        }
        digest.finish()
    }

    /// The scene for where the party is, or for how its run ended.
    pub(crate) fn scene(&self) -> Option<Kind> {
        let scene = match self.status {
            _ if self.course != Course::Dungeon => None,
            Status::Playing => self.stage()?.scene.as_deref().cloned(),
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
        view.ferocity = scaling::ferocity(self, Manner::Melee).cast_signed() - 100;
        view.practice = party.start_depth > 1;
        view.resting = view.role == protocol::Role::Hearth && party.under_way;
        (view.level, view.progress) = (party.level, levelling::progress(self));
        (view.embers, view.gold, view.keys) = (party.embers, party.gold, party.keys);
        view.bearer = party.bearer;
        view.paused_by = party.paused_by;
        view.vigil = downed::keeps_vigil(self);
        view.seed = (self.status != Status::Playing).then(|| self.seed.as_str().into());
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
        sheet.may_change_class = self.course == Course::Dungeon && classes::may_change_class(self, id);
        (sheet.damage, sheet.accuracy, sheet.armour, sheet.range) =
            (prowess.damage, prowess.accuracy, prowess.armour, prowess.range);
        sheet.potency = powers::potency(self, id);
        sheet.abilities = levelling::abilities(self, id);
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
            shown.damage =
                percent::rounded_down(mark.power.most_damage(), scaling::ferocity(self, Manner::Effect));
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

    fn hero_view(&self, id: Id, hero: &world::Hero, (max_hp, max_sparks): (u32, u32)) -> Entity {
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
        (view.hp, view.max_hp) = (self.world.health.get(id).map_or(0, |it| it.hp.min(max_hp)), max_hp);
        view.state = state;
        view.ready = time::is_ready(self, id);
        view.last_seq = hero.last_seq;
        view.seat = hero.seat;
        view.danger = time::in_danger(self, id);
        let fight = view.danger.then(|| time::fight_of(self, id)).filter(|fight| fight.len() > 1);
        view.fight = fight.and_then(|fight| fight.first().copied());
        view.wounds = hero.wounds;
        view.grit = grit::hardness(self, id) - 100;
        (view.sparks, view.max_sparks) = (hero.sparks, max_sparks);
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

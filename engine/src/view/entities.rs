use protocol::{Condition, Entity, HeroState, Id, Mood, Pos, Team};

use crate::rules::{health, identification, levelling, loot, sight, teams, time};
use crate::world::{self, Game, Location, MonsterState, Presence};

/// `None` if the entity is gone, or is not in the party's view.
pub(super) fn entity_view(game: &Game, id: Id, merchant_seen: bool) -> Option<Entity> {
    let world = &game.world;
    if let Some(hero) = world.heroes.get(id) {
        Some(hero_view(game, id, hero))
    } else if let Some(state) = world.monsters.get(id) {
        game.actor_pos(id).filter(|_| sight::is_seen(game, id)).map(|pos| monster_view(game, id, pos, state))
    } else if !world.spotted.has(id) {
        None
    } else if world.items.has(id) {
        item_view(game, id, merchant_seen)
    } else {
        prop_view(game, id)
    }
}

pub(super) fn is_merchant_among(game: &Game, mut monsters: impl Iterator<Item = Id>) -> bool {
    monsters
        .any(|id| teams::team(game, id) == Team::Neutral && game.breed(id).is_some_and(|breed| breed.buys))
}

fn hero_view(game: &Game, id: Id, hero: &world::Hero) -> Entity {
    let mut view = protocol::Hero::default();
    let on_map = game.actor_pos(id).unwrap_or_default();
    let (state, pos) = match hero.presence {
        Presence::Standing => (HeroState::Standing, on_map),
        Presence::Down => (HeroState::Down, on_map),
        Presence::Away(absence) => (HeroState::Away, absence.cell),
    };
    view.id = id;
    view.name = game.world.name(id);
    (view.x, view.y) = pos.into();
    (view.hp, view.max_hp) = health::hp_and_max(game, id);
    view.state = state;
    view.ready = time::is_ready(game, id);
    view.last_seq = hero.last_seq;
    view.seat = hero.seat;
    view.danger = time::in_danger(game, id);
    let fight = view.danger.then(|| time::fight_of(game, id)).filter(|fight| fight.len() > 1);
    view.fight = fight.and_then(|fight| fight.first().copied());
    view.wounds = hero.wounds;
    (view.sparks, view.max_sparks) = (hero.sparks, levelling::max_sparks(game, id));
    view.conditions = conditions_view(game, id);
    Entity::Hero(view)
}

fn monster_view(game: &Game, id: Id, pos: Pos, state: &MonsterState) -> Entity {
    let mut view = protocol::Monster::default();
    view.id = id;
    view.name = game.world.name(id);
    view.look = game.world.kind(id);
    (view.x, view.y) = pos.into();
    (view.hp, view.max_hp) = health::hp_and_max(game, id);
    view.after = state.hunt.map(|hunt| hunt.target).filter(|&hunted| game.world.is_standing(hunted));
    view.mood = match (state.awake, view.after) {
        (false, _) => Mood::Asleep,
        (true, Some(_)) => Mood::Hunting,
        (true, None) => Mood::Wandering,
    };
    view.team = state.team;
    view.elite.clone_from(&state.elite);
    view.owner = game.world.allies.get(id).map(|ally| ally.owner);
    view.phase = game.world.bosses.get(id).and_then(|boss| boss.phase?.try_into().ok());
    view.conditions = conditions_view(game, id);
    Entity::Monster(view)
}

fn item_view(game: &Game, id: Id, merchant_seen: bool) -> Option<Entity> {
    let (item, mut view) = (game.world.items.get(id)?, protocol::Item::default());
    match *game.world.locations.get(id)? {
        Location::Ground(pos) => (view.x, view.y) = (Some(pos.x), Some(pos.y)),
        Location::Pack(holder) => {
            (view.holder, view.worn) = (Some(holder), game.world.heroes.get(holder)?.worn.contains(&id))
        }
    }
    view.id = id;
    view.look = identification::look(game, id);
    view.affix.clone_from(&item.affix);
    view.name = match item.affix {
        Some(_) => game.world.name(id),
        None => game.content.looks.get(&view.look)?.name.clone(),
    };
    (view.plus, view.charges, view.price, view.keepsake) =
        (item.plus, item.charges, item.price, item.keepsake);
    // An unidentified item shows no resale price, which would identify it.
    let saleable =
        merchant_seen && view.holder.is_some() && !item.keepsake && !identification::is_unknown(game, id);
    view.resale = saleable.then(|| loot::resale(game, id));
    view.picked_by = item.pick_from.map(|from| heroes_who_looted(game, from));
    Some(Entity::Item(view))
}

fn prop_view(game: &Game, id: Id) -> Option<Entity> {
    let mut view = protocol::Prop::default();
    view.id = id;
    view.name = game.world.name(id);
    view.look = game.world.kind(id);
    (view.x, view.y) = game.world.pos(id)?.into();
    let is_usable = game.content.props.get(&view.look).is_some_and(|prop| prop.is_usable())
        || game.content.curses.contains_key(&view.look);
    view.used_by = is_usable.then(|| heroes_who_looted(game, id));
    view.choice_of = game.world.choices.get(id).map(|choice| choice.0);
    Some(Entity::Prop(view))
}

fn conditions_view(game: &Game, actor: Id) -> Vec<Condition> {
    let shown = |condition: &world::Condition| {
        let mut view = Condition::default();
        (view.look, view.rounds) = (condition.kind.clone(), condition.rounds);
        view
    };
    game.world.conditions_of(actor).map(shown).collect()
}

fn heroes_who_looted(game: &Game, source: Id) -> Vec<Id> {
    game.world.heroes.ids_where(|_, hero| hero.looted.contains(&source))
}

use std::sync::Arc;

use protocol::{Id, Kind, Pos, Role, Team};

use super::{ground, loot, monster_scaling, relics_and_curses};
use crate::content::Elite;
use crate::percent;
use crate::world::{Boss, ChoiceOf, Game, Health, Item, Location, MonsterState, Spawn};

/// An item this near the start is one of the stage's `provisions`, which appear in plain sight.
const BESIDE_START: u32 = 2;

pub(crate) fn spawn(game: &mut Game, spawn: &Spawn) -> Id {
    let spawn = &Spawn { kind: relics_and_curses::deal(game, &spawn.kind), ..spawn.clone() };
    let breed = game.content.breeds.get(&spawn.kind);
    let elite =
        spawn.elite.as_ref().filter(|_| breed.is_some()).and_then(|id| game.content.elites.get_key_value(id));
    let name = display_name(game, &spawn.kind, elite.map(|(_, elite)| &**elite));
    let team = spawn.team.or(breed.map(|breed| breed.team)).unwrap_or_default();
    let usual_hp = |breed| {
        let hp = monster_scaling::monster_hp(game, breed, team);
        percent::rounded_up(hp, elite.map_or(100, |(_, elite)| elite.health))
    };
    let hp = breed.map(|breed| spawn.hp.unwrap_or_else(|| usual_hp(breed)));
    let world = &mut game.world;
    let id = world.spawn(name);
    world.kinds.set(id, spawn.kind.clone());
    if let Some((breed, hp)) = breed.zip(hp) {
        world.positions.set(id, spawn.pos);
        world.health.set(id, Health::full(hp));
        world.energy.set(id, 0);
        let awake = spawn.awake || team != Team::Foe;
        let elite = elite.map(|(id, _)| id.clone());
        world
            .monsters
            .set(id, MonsterState { awake, team, band: spawn.band, elite, ..MonsterState::default() });
        if !breed.phases.is_empty() {
            world.bosses.set(id, Boss { phase: None });
        }
    } else {
        world.locations.set(id, Location::Ground(spawn.pos));
    }
    if let Some(item) = game.content.items.get(&spawn.kind) {
        let plus = if loot::is_enchantable(item.group) { spawn.plus } else { 0 };
        let affix = spawn.affix.as_ref().and_then(|id| game.content.affixes.get_key_value(id));
        let affix = affix.filter(|(_, affix)| affix.fits(item));
        let price = spawn.for_sale.then(|| loot::price(item, plus, affix.map(|(_, it)| &**it), item.charges));
        if let Some((_, affix)) = affix {
            world.names.set(id, format!("{} {}", affix.look.name, item.look.name).into());
        }
        let affix = affix.map(|(id, _)| id.clone());
        world.items.set(id, Item { plus, affix, charges: item.charges, price, ..Item::default() });
    }
    if let Some(event) = game.content.events.get(&spawn.kind).cloned() {
        for choice in &event.choices {
            let choice = self::spawn(game, &Spawn::new(choice.id().clone(), spawn.pos));
            game.world.choices.set(choice, ChoiceOf(id));
        }
    }
    id
}

/// Makes a monster another kind of monster. It keeps its share of health, and forgets what its behaviours
/// knew.
pub(crate) fn change_kind(game: &mut Game, monster: Id, kind: &Kind) {
    let (Some(old), Some(new)) = (game.breed(monster), game.content.breeds.get(kind).cloned()) else {
        return;
    };
    let scale =
        |hp: u32| percent::saturate((u64::from(hp) * u64::from(new.hp)).div_ceil(old.hp.max(1).into()));
    let name = display_name(game, kind, game.elite(monster).map(|elite| &**elite));
    game.world
        .health
        .edit(monster, |health| *health = Health { hp: scale(health.hp), max: scale(health.max) });
    game.world.monsters.edit(monster, |state| state.memory.clear());
    game.world.names.set(monster, name);
    game.world.kinds.set(monster, kind.clone());
}

fn display_name(game: &Game, kind: &Kind, elite: Option<&Elite>) -> Arc<str> {
    let name = game.content.looks.get(kind).map(|look| look.name.clone()).unwrap_or_default();
    elite.map(|elite| format!("{} {name}", elite.look.name).into()).unwrap_or(name)
}

/// Some monsters and items appear only for a large enough party. Spawns those that are now due, out of sight.
pub(crate) fn spawn_pending(game: &mut Game) {
    let (party_size, shares) = (game.world.heroes.len().max(1), game.world.heroes_with_a_share());
    let (shares, content) = (shares.min(game.world.heroes.len()), &game.content);
    let is_due = |spawn: &mut Spawn| {
        !spawn.from_behind && spawn.party_size <= if spawn.is_foe(content) { party_size } else { shares }
    };
    let due: Vec<Spawn> = game.floor.pending_spawns.extract_if(.., is_due).collect();
    game.floor.friends_spawned_for = game.floor.friends_spawned_for.max(party_size as u32 - 1);
    for mut due in due {
        let is_monster = game.content.breeds.contains_key(&due.kind);
        let may_be_seen = !is_monster && due.pos.steps_to(game.floor.starts[0]) <= BESIDE_START;
        let fits = |&pos: &Pos| {
            (may_be_seen || !game.sight.shows(pos)) && (!is_monster || ground::is_free(game, pos))
        };
        let nearby = ground::safe_cells_near(game, due.pos).take_while(|_| !game.budget.is_spent());
        let pos = [due.pos].into_iter().chain(nearby).find(fits);
        let Some(pos) = pos.filter(|_| !game.world.is_full()) else { continue };
        due.pos = pos;
        due.awake |= game.floor.role == Role::Flight;
        spawn(game, &due);
    }
}

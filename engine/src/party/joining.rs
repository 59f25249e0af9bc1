use std::sync::Arc;

use protocol::{Event, Id, Kind, Pos, limits};

use super::{catch_up, classes, latecomers, stragglers};
use crate::refusal::{Refusal, require};
use crate::rules::{builds, combat, ground, health, loot, revival_embers, sight, spawning, teams, time};
use crate::world::{Game, Hero, Mode, Presence};

pub(crate) fn join(game: &mut Game, name: &Arc<str>, class: Option<&Kind>) -> Result<(), Refusal> {
    // If any hero is down, a new hero starts down too. Otherwise rejoining would be a free revival.
    let is_down = game.world.down().next().is_some() && !game.is_in_lesson();
    join_at(game, name, class, start_cell(game), if is_down { Presence::Down } else { Presence::Standing })
        .map(drop)
}

pub(super) fn join_at(
    game: &mut Game,
    name: &Arc<str>,
    class: Option<&Kind>,
    near: Pos,
    presence: Presence,
) -> Result<Id, Refusal> {
    let taken = |seat: &u8| game.world.heroes.iter().any(|(_, hero)| hero.seat == *seat);
    let seat = (0..limits::HEROES as u8).find(|seat| !taken(seat)).ok_or(Refusal::PartyFull)?;
    let pos = ground::nearest_free_cell(game, near).ok_or(Refusal::PartyFull)?;
    let class = classes::choose_class(game, class).ok_or(Refusal::Impossible("There is no class."))?;
    let catch_up_depth = catch_up::raise_level(game);
    let id = game.world.spawn(name.clone());
    let looted = game.floor.looted_by_seat.remove(&seat).unwrap_or_default();
    game.world.heroes.set(id, Hero { seat, presence, looted, ..Hero::default() });
    game.world.energy.set(id, time::ACTION_COST);
    classes::set_class(game, id, class);
    // Give the kit once per seat (player slot), or players could farm it by rejoining.
    if game.party.start_depth > 1 && game.party.given_practice_kit.insert(seat) {
        give_practice_kit(game, id);
    }
    if let Some(depth) = catch_up_depth {
        catch_up::equip(game, id, depth);
    }
    game.party.joined += 1;
    revival_embers::reset_if_not_started(game);
    game.events.push(Event::Joined { hero: id });
    ground::enter(game, id, pos);
    sight::update(game);
    latecomers::admit(game, id);
    spawning::spawn_pending(game);
    Ok(id)
}

fn give_practice_kit(game: &mut Game, hero: Id) {
    let is_late = latecomers::would_be_late(game) == Some(true);
    for kind in game.content.clone().practice_kit(game.party.start_depth) {
        let item = classes::put_in_pack(game, hero, kind, classes::plus_for_level(game));
        // A latecomer keeps the kit, or a party could add heroes only to collect it.
        game.world.items.edit(item, |item| item.keepsake = is_late);
        let group = game.item(item).map(|def| def.group).filter(|group| group.is_gear());
        if group.is_some_and(|group| combat::worn_item(game, hero, group).is_none()) {
            builds::edit(game, hero, |hero| hero.worn.push(item));
        }
    }
    if !game.world.is_down(hero) {
        health::restore(game, hero, u32::MAX);
    }
}

fn start_cell(game: &Game) -> Pos {
    let drawn = game.floor.starts.get(game.party.joined).filter(|_| game.mode != Mode::Dungeon);
    drawn.copied().unwrap_or_else(|| rally_point(game))
}

pub(crate) fn remove(game: &mut Game, hero: Id) -> Result<(), Refusal> {
    require(game.world.heroes.has(hero), "There is no such hero.")?;
    game.events.push(Event::Removed { name: game.world.name(hero) });
    take_out(game, hero);
    Ok(())
}

pub(super) fn take_out(game: &mut Game, hero: Id) {
    let leaver = game.world.heroes.get(hero);
    game.floor.looted_by_seat.extend(leaver.map(|leaver| (leaver.seat, leaver.looted.clone())));
    let pos = game.actor_pos(hero).unwrap_or_else(|| rally_point(game));
    stragglers::shut_stairs(game, hero);
    latecomers::remember_removed(game, hero);
    classes::discard_keepsakes(game, hero, |_| true);
    for item in game.world.pack(hero) {
        loot::drop_from_pack(game, hero, item, pos);
    }
    for ally in game.world.allies.ids_where(|_, ally| ally.owner == hero) {
        teams::dismiss(game, ally);
    }
    game.party.route.votes.remove(&hero);
    game.world.despawn(hero);
    revival_embers::return_share(game);
    revival_embers::reset_if_not_started(game);
}

pub(super) fn rally_point(game: &Game) -> Pos {
    let world = &game.world;
    let on_map = world.standing().chain(world.down()).find_map(|hero| world.positions.get(hero));
    on_map.unwrap_or(game.floor.starts[0])
}

use std::sync::Arc;

use protocol::{Event, Id, Pos, limits};

use super::{rally_point, room_near};
use crate::game::Course;
use crate::world::{Health, Hero, Presence};
use crate::{Game, Refusal, actions, floor, sight, time};

pub(crate) fn join(game: &mut Game, name: &Arc<str>) -> Result<(), Refusal> {
    let taken = |seat: &u8| game.world.heroes.iter().any(|(_, hero)| hero.seat == *seat);
    let seat = (0..limits::HEROES as u8).find(|seat| !taken(seat)).ok_or(Refusal::PartyFull)?;
    let pos = room_near(game, start(game)).ok_or(Refusal::PartyFull)?;
    let (class, def) =
        game.content.classes.first_key_value().ok_or(Refusal::Impossible("There is no class."))?;

    let mut health = Health::full(match game.course {
        Course::Scenario { hero_hp: Some(hp) } => hp,
        _ => def.hp,
    });
    // A fresh hero must not be a way round the price of lifting a fallen one.
    let presence = if game.world.down().next().is_some() { Presence::Down } else { Presence::Standing };
    if presence == Presence::Down {
        health.hp = 0;
    }
    let hero = Hero {
        class: class.clone(),
        seat,
        presence,
        last_seq: 0,
        alarm_rev: 0,
        watching: Vec::new(),
        wounds: 0,
    };

    let id = game.world.spawn(name.clone());
    game.world.heroes.set(id, hero);
    game.world.health.set(id, health);
    game.world.energy.set(id, time::ACTION);
    game.party.joined += 1;
    game.events.push(Event::Joined { hero: id });
    floor::enter(game, id, pos);
    sight::look_around(game);
    floor::call_up_reserves(game);
    Ok(())
}

fn start(game: &Game) -> Pos {
    let drawn =
        game.floor.starts.get(game.party.joined).filter(|_| matches!(game.course, Course::Scenario { .. }));
    drawn.copied().unwrap_or_else(|| rally_point(game))
}

/// Takes a hero out for good. What they carried stays with the party.
pub(crate) fn remove(game: &mut Game, hero: Id) -> Result<(), Refusal> {
    game.world.heroes.get(hero).ok_or(Refusal::Impossible("There is no such hero."))?;
    game.events.push(Event::Removed { name: game.world.name(hero) });
    let pos = game.world.places.get(hero).unwrap_or_else(|| rally_point(game));
    actions::drop_all(game, hero, pos);
    game.world.despawn(hero);
    Ok(())
}

use protocol::{Entity, Hero, HeroState, Ping, Pos, Team, View};
use tactics::{Distances, Footing, KnownMap};

use crate::ui::grammar::the;

pub(super) fn to_ping(view: &View, me: &Hero, ping: &Ping) -> String {
    if me.state == HeroState::Down {
        return "I can't. Lift me first!".into();
    }
    let item =
        || view.entities.iter().find(|thing| thing.as_item().is_some() && thing.pos() == Some(ping.at));
    match view.actor_at(ping.at).or_else(item) {
        Some(Entity::Monster(foe)) if foe.team == Team::Foe => format!("Going for {}.", the(&foe.name)),
        Some(Entity::Hero(hero)) if hero.id == me.id => "Right here.".into(),
        _ if me.danger => "After this fight.".into(),
        _ if view.is_harmful(ping.at) => "Not into that.".into(),
        _ if !has_safe_path(view, me, ping.at, u32::from(view.actor_at(ping.at).is_some())) => {
            "I see no safe way there.".into()
        }
        Some(Entity::Hero(_)) => "Coming.".into(),
        Some(Entity::Item(item)) if item.price.is_some_and(|price| price > view.party.gold) => {
            "We can't afford that.".into()
        }
        Some(Entity::Item(item)) => format!("I'll take {}.", the(&item.name)),
        _ => "On my way.".into(),
    }
}

fn has_safe_path(view: &View, me: &Hero, to: Pos, reach: u32) -> bool {
    let map = KnownMap::new(view);
    let (open, is_goal) = (|pos| map.footing(pos) == Footing::Safe, |pos: Pos| pos.steps_to(to) <= reach);
    Distances::search(view.size(), [me.pos()], u32::MAX, open, is_goal).1.is_some()
}

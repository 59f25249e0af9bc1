//! Whatever is aimed: whom to offer it to, where it cannot go, and the action that lets it loose.

use protocol::{Action, Affects, Aim, Entity, Hero, Id, Kind, Mood, Pos, Shape, Team, View, limits};

use super::nearby;
use crate::settings::keymap::Command;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Means {
    Weapon,
    Ability(Kind),
    Wand(Id),
    Thrown(Id),
    Fire,
}

#[derive(Clone)]
pub(crate) struct Aiming {
    pub means: Means,
    pub aim: Aim,
    /// Its key confirms, as Enter does.
    pub command: Command,
}

impl Aiming {
    pub(crate) fn weapon(range: u32) -> Self {
        Self { means: Means::Weapon, aim: Aim::new(range.max(1), Shape::Bolt, 0), command: Command::Shoot }
    }

    pub(crate) fn fire() -> Self {
        let mut aim = Aim::new(limits::SIGHT_RADIUS.unsigned_abs(), Shape::Spot, 0);
        aim.affects = Affects::Friends;
        Self { means: Means::Fire, aim, command: Command::Shoot }
    }

    /// Those whom it can reach from here, best first.
    pub(crate) fn targets(&self, view: &View, me: &Hero) -> Vec<Id> {
        let mut ids = match self.aim.affects {
            _ if self.aim.range == 0 => Vec::new(),
            _ if self.means == Means::Fire => nearby::catchers(view, me).iter().map(|hero| hero.id).collect(),
            Affects::Foes => self.foes(view, me),
            Affects::Friends => friends(view, me),
            _ => [self.foes(view, me), friends(view, me)].concat(),
        };
        let in_reach = |pos| self.fault(view, me, pos).is_none();
        ids.retain(|&id| view.entity(id).and_then(Entity::pos).is_some_and(in_reach));
        ids
    }

    /// Those in the clear before those behind another, and the awake before sleepers.
    fn foes(&self, view: &View, me: &Hero) -> Vec<Id> {
        let mut foes = nearby::monsters_in_sight(view, me, Team::Foe);
        foes.sort_by_key(|foe| {
            (!view.aimed_cells(&self.aim, me.pos(), foe.pos()).contains(&foe.pos()), foe.mood == Mood::Asleep)
        });
        foes.iter().map(|foe| foe.id).collect()
    }

    /// Why it cannot be aimed at this cell.
    pub(crate) fn fault(&self, view: &View, me: &Hero, at: Pos) -> Option<&'static str> {
        let lands_on_self = self.aim.shape == Shape::Spot && self.aim.affects != Affects::Foes;
        let foe_at = |&pos: &Pos| view.monsters().any(|foe| foe.pos() == pos && foe.team == Team::Foe);
        Some(match self.means {
            _ if self.aim.range == 0 => return None,
            _ if at == me.pos() && !lands_on_self => "Choose a cell with the move keys.",
            _ if !view.sight_from(me.pos()).contains(at) => "You have no line of sight to that.",
            _ if me.pos().steps_to(at) > self.aim.range => "That is out of range.",
            Means::Weapon if !view.aimed_cells(&self.aim, me.pos(), at).iter().any(foe_at) => {
                "There is no foe there."
            }
            Means::Fire if nearby::catchers(view, me).iter().all(|hero| hero.pos() != at) => {
                "Only a standing friend can catch it."
            }
            _ => return None,
        })
    }

    pub(crate) fn action(&self, at: Pos, target: Option<Id>) -> Action {
        match self.means.clone() {
            Means::Weapon => Action::Shoot { at, target },
            Means::Ability(ability) if self.aim.range == 0 => {
                Action::Ability { ability, at: None, target: None }
            }
            Means::Ability(ability) => Action::Ability { ability, at: Some(at), target },
            Means::Wand(item) => Action::UseAt { item, at, target },
            Means::Thrown(item) => Action::Throw { item, at, target },
            Means::Fire => Action::PassFire { to: target.unwrap_or_default() },
        }
    }

    /// Its entry in the legend.
    pub(crate) fn kind<'a>(&'a self, view: &'a View) -> Option<&'a Kind> {
        match &self.means {
            Means::Ability(kind) => Some(kind),
            Means::Wand(item) | Means::Thrown(item) => view.entity(*item)?.look(),
            Means::Weapon | Means::Fire => None,
        }
    }
}

/// The most hurt first, and among equals anyone before the hero; then allies.
fn friends(view: &View, me: &Hero) -> Vec<Id> {
    let mut heroes = nearby::friends_in_sight(view, me);
    heroes.push(me);
    heroes.sort_by_key(|hero| nearby::health_share(hero.hp, hero.max_hp));
    let allies = nearby::monsters_in_sight(view, me, Team::Ally);
    heroes.iter().map(|hero| hero.id).chain(allies.iter().map(|ally| ally.id)).collect()
}

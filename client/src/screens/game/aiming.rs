//! Picks and validates targets for shots, abilities, wands and throws.

use protocol::{
    Action, Affects, Aim, Effect, Entity, Id, Item, Kind, Mood, Occasion, Pos, Shape, Team, View,
};

use super::{Context, health_percent};
use crate::settings::keymap::Command;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AimSource {
    Weapon,
    Ability(Kind),
    Wand(Id),
    Thrown(Id),
    Fire,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Aiming {
    pub what: AimSource,
    pub aim: Aim,
    /// The command that started the aiming. Pressing its key again confirms the target.
    pub command: Command,
}

impl Aiming {
    pub(super) fn weapon(cx: Context<'_>) -> Self {
        let range = cx.sheet().map_or(1, |sheet| sheet.range);
        Self { what: AimSource::Weapon, aim: Aim::new(range.max(1), Shape::Bolt, 0), command: Command::Shoot }
    }

    pub(super) fn fire(cx: Context<'_>) -> Self {
        let mut aim = Aim::new(cx.view.sight_radius().unsigned_abs(), Shape::Spot, 0);
        aim.affects = Affects::Friends;
        Self { what: AimSource::Fire, aim, command: Command::Shoot }
    }

    pub(super) fn wand(cx: Context<'_>, item: &Item) -> Option<Self> {
        let aim = cx.view.item_facts(item)?.aim.filter(|aim| aim.range > 0 && item.charges != Some(0))?;
        Some(Self { what: AimSource::Wand(item.id), aim, command: Command::Zap })
    }

    pub(super) fn thrown(cx: Context<'_>, item: &Item) -> Option<Self> {
        let aim = cx.view.item_facts(item)?.thrown.filter(|_| !item.keepsake)?;
        Some(Self { what: AimSource::Thrown(item.id), aim, command: Command::Throw })
    }

    /// The best target comes first.
    pub(super) fn targets(&self, cx: Context<'_>) -> Vec<Id> {
        let mut ids = match self.aim.affects {
            _ if self.aim.range == 0 => Vec::new(),
            _ if self.what == AimSource::Fire => cx.fire_catchers().iter().map(|hero| hero.id).collect(),
            Affects::Foes => self.foes(cx),
            Affects::Friends => friends(cx),
            _ => [self.foes(cx), friends(cx)].concat(),
        };
        let in_reach = |pos| self.check(cx, pos).is_ok();
        ids.retain(|&id| cx.view.entity(id).and_then(Entity::pos).is_some_and(in_reach));
        ids
    }

    /// Whether the target is an unhurt friend, and the power is for healing or for foes. The cursor does not start
    /// there, though the player can move it there.
    pub(super) fn would_be_wasted_on(&self, cx: Context<'_>, target: Id) -> bool {
        let is_unhurt_friend = match cx.view.entity(target) {
            Some(Entity::Hero(hero)) => hero.hp == hero.max_hp,
            Some(Entity::Monster(monster)) => monster.team != Team::Foe && monster.hp == monster.max_hp,
            _ => false,
        };
        let occasion =
            if matches!(self.what, AimSource::Thrown(_)) { Occasion::Thrown } else { Occasion::Used };
        let look = self.kind(cx.view).and_then(|kind| cx.view.look(kind));
        let effects: Vec<_> =
            look.iter().flat_map(|look| look.on(occasion)).map(|outcome| &outcome.effect).collect();
        let only_heals = !effects.is_empty()
            && effects.iter().all(|it| matches!(it, Effect::Heal { .. } | Effect::Mend { .. }));
        is_unhurt_friend && (only_heals || self.aim.affects != Affects::Friends)
    }

    /// For a power that only summons, the free cell next to the hero that is nearest to a foe.
    pub(super) fn cell_to_summon_on(&self, cx: Context<'_>) -> Option<Pos> {
        let view = cx.view;
        let mut effects =
            view.look(self.kind(view)?)?.on(Occasion::Used).map(|outcome| &outcome.effect).peekable();
        let only_summons =
            effects.peek().is_some() && effects.all(|effect| matches!(effect, Effect::Summon { .. }));
        let is_free = |&pos: &Pos| {
            view.tile(pos).is_some_and(|tile| tile.walkable)
                && !view.is_harmful(pos)
                && view.actor_at(pos).is_none()
        };
        let foes = cx.monsters_in_sight(Team::Foe);
        let cells = cx.me.pos().neighbours().filter(|_| only_summons).filter(is_free);
        cells.min_by_key(|&pos| foes.iter().map(|foe| foe.pos().distance_squared(pos)).min())
    }

    /// Foes that the shot would reach come first, then awake foes before sleeping foes.
    fn foes(&self, cx: Context<'_>) -> Vec<Id> {
        let mut foes = cx.monsters_in_sight(Team::Foe);
        let is_clear = |at| cx.view.aimed_cells(&self.aim, cx.me.pos(), at).contains(&at);
        foes.sort_by_key(|foe| (!is_clear(foe.pos()), foe.mood == Mood::Asleep));
        foes.iter().map(|foe| foe.id).collect()
    }

    pub(super) fn check(&self, cx: Context<'_>, at: Pos) -> Result<(), &'static str> {
        let (view, here) = (cx.view, cx.me.pos());
        let lands_on_self = self.aim.shape == Shape::Spot && self.aim.affects != Affects::Foes;
        let foe_at = |&pos: &Pos| view.monsters().any(|foe| foe.pos() == pos && foe.team == Team::Foe);
        Err(match self.what {
            _ if self.aim.range == 0 => return Ok(()),
            _ if at == here && !lands_on_self => {
                cx.for_keys_or_touch("Choose a cell with the move keys.", "Tap a cell to aim at.")
            }
            _ if !view.sight_from(here).contains(at) => "You have no line of sight to that.",
            _ if here.steps_to(at) > self.aim.range => "That is out of range.",
            AimSource::Weapon if !view.aimed_cells(&self.aim, here, at).iter().any(foe_at) => {
                "There is no foe there."
            }
            AimSource::Fire if cx.fire_catchers().iter().all(|hero| hero.pos() != at) => {
                "Only a standing friend can catch it."
            }
            _ => return Ok(()),
        })
    }

    pub(super) fn action(&self, at: Pos, target: Option<Id>) -> Action {
        match self.what.clone() {
            AimSource::Weapon => Action::Shoot { at, target },
            AimSource::Ability(ability) if self.aim.range == 0 => {
                Action::Ability { ability, at: None, target: None }
            }
            AimSource::Ability(ability) => Action::Ability { ability, at: Some(at), target },
            AimSource::Wand(item) => Action::UseAt { item, at, target },
            AimSource::Thrown(item) => Action::Throw { item, at, target },
            AimSource::Fire => Action::PassFire { to: target.unwrap_or_default() },
        }
    }

    pub(super) fn kind<'a>(&'a self, view: &'a View) -> Option<&'a Kind> {
        match &self.what {
            AimSource::Ability(kind) => Some(kind),
            AimSource::Wand(item) | AimSource::Thrown(item) => view.entity(*item)?.look(),
            AimSource::Weapon | AimSource::Fire => None,
        }
    }
}

/// Lists the heroes, the most hurt first, and then the allied monsters.
fn friends(cx: Context<'_>) -> Vec<Id> {
    let mut heroes = cx.friends_in_sight();
    heroes.push(cx.me);
    heroes.sort_by_key(|hero| health_percent(hero));
    let allies = cx.monsters_in_sight(Team::Ally);
    heroes.iter().map(|hero| hero.id).chain(allies.iter().map(|ally| ally.id)).collect()
}

use protocol::{Action, Affects, ClientMessage, Entity, Id, Pos, Team, View};

use super::{Close, Context, Intent, Response, Stay};
use crate::input::Key;
use crate::map_scene::highlights::{CursorMode, MapCursor};
use crate::screens::game::aiming::Aiming;

use crate::settings::keymap::Command;

const CELLS_PER_RUN_KEY: usize = 5;

pub(crate) struct Cursor {
    pub at: Pos,
    pub target: Option<Id>,
    /// What the player is aiming. `None` if the cursor is only for looking around.
    pub aiming: Option<Aiming>,
    moved_by_hand: bool,
}

impl Cursor {
    /// Starts on `last_target` if that target is valid, so that repeated shots go to the same foe.
    pub(crate) fn new(cx: Context<'_>, aiming: Option<Aiming>, last_target: Option<Id>) -> Self {
        let here = cx.me.pos();
        let mut cursor = Self { at: here, target: None, aiming, moved_by_hand: false };
        if let Some(at) =
            cursor.aiming.as_ref().filter(|_| !cursor.is_fixed()).and_then(|it| it.cell_to_summon_on(cx))
        {
            return Self { at, ..cursor };
        }
        let mut targets = cursor.targets(cx);
        targets.retain(|&id| cursor.aiming.as_ref().is_none_or(|aiming| !aiming.would_be_wasted_on(cx, id)));
        cursor.target = last_target.filter(|last| targets.contains(last)).or(targets.first().copied());
        // With no foe in range, select the nearest foe anyway, so the banner says why it cannot be hit.
        let aims_at_foes =
            cursor.aiming.as_ref().is_some_and(|aiming| aiming.aim.affects != Affects::Friends);
        if cursor.target.is_none() && aims_at_foes && !cursor.is_fixed() {
            let foes = cx.view.monsters().filter(|foe| foe.team == Team::Foe);
            let near = foes.filter(|foe| foe.pos().steps_to(here) <= cx.view.sight_radius().unsigned_abs());
            cursor.target = near.min_by_key(|foe| foe.pos().distance_squared(here)).map(|foe| foe.id);
        }
        cursor.follow_target(cx);
        cursor
    }

    /// Whether the cursor is stuck on the hero, as it is when previewing an ability that has no range.
    pub(crate) fn is_fixed(&self) -> bool {
        self.aiming.as_ref().is_some_and(|aiming| aiming.aim.range == 0)
    }

    pub(crate) fn on_map(&self, cx: Context<'_>) -> MapCursor {
        let mode = match &self.aiming {
            None => CursorMode::Look,
            Some(aiming) if aiming.check(cx, self.at).is_ok() => CursorMode::Aim(aiming.aim),
            Some(_) => CursorMode::InvalidTarget,
        };
        MapCursor { at: self.at, mode }
    }

    /// The action that confirming would send. `None` while looking around, or if the target is not valid.
    pub(crate) fn aimed_action(&self, cx: Context<'_>) -> Option<Action> {
        let aiming = self.aiming.as_ref().filter(|aiming| aiming.check(cx, self.at).is_ok())?;
        Some(aiming.action(self.at, cx.view.actor_at(self.at).map(Entity::id)))
    }

    /// Whether the cell is the cursor's own, or one that its aim would hit.
    pub(crate) fn covers(&self, cx: Context<'_>, cell: Pos) -> bool {
        let is_hit = |aiming: &Aiming| cx.view.aimed_cells(&aiming.aim, cx.me.pos(), self.at).contains(&cell);
        cell == self.at || self.aiming.as_ref().is_some_and(is_hit)
    }

    pub(crate) fn move_to(&mut self, view: &View, cell: Pos) {
        if !self.is_fixed() && view.size().contains(cell) {
            (self.at, self.moved_by_hand) = (cell, true);
            self.target = view.actor_at(cell).map(Entity::id);
        }
    }

    pub(super) fn follow_target(&mut self, cx: Context<'_>) {
        let target_pos = self.target.and_then(|id| cx.view.entity(id)?.pos());
        self.at = if self.is_fixed() { cx.me.pos() } else { target_pos.unwrap_or(self.at) };
    }

    pub(super) fn handle_key(&mut self, cx: Context<'_>, key: Key) -> Response {
        let opened_by = self.aiming.as_ref().map_or(Command::Look, |aiming| aiming.command);
        match (key, cx.settings.keys.command(key)) {
            (Key::Esc, _) => return Close(Intent::Nothing),
            (Key::Tab, _) => self.select_next_target(cx),
            (Key::Enter, _) if self.aiming.is_none() && self.at != cx.me.pos() => {
                return Close(Intent::Click(self.at));
            }
            (_, command) if key == Key::Enter || command == Some(opened_by) => return self.confirm(cx),
            (_, Some(Command::Ping)) => return Stay(Intent::Send(ClientMessage::Ping { at: self.at })),
            (_, Some(Command::Move(dir))) => self.move_to(cx.view, self.at.step(dir)),
            (_, Some(Command::Run(dir))) => {
                (0..CELLS_PER_RUN_KEY).for_each(|_| self.move_to(cx.view, self.at.step(dir)))
            }
            (_, Some(command @ (Command::Shoot | Command::Ability(_) | Command::Quick(_)))) => {
                return Close(Intent::Command(command));
            }
            _ => {}
        }
        Stay(Intent::Nothing)
    }

    fn confirm(&mut self, cx: Context<'_>) -> Response {
        let Some(aiming) = &self.aiming else { return Close(Intent::Nothing) };
        // If the target has just vanished, select the next but do not attack: the player must confirm again.
        if self.target.is_some_and(|id| cx.view.entity(id).and_then(Entity::pos).is_none()) {
            self.select_next_target(cx);
            return Stay(Intent::Explain("Your target is gone."));
        }
        let is_unchosen =
            self.target.is_none() && self.at == cx.me.pos() && !self.moved_by_hand && !self.is_fixed();
        match aiming.check(cx, self.at) {
            Ok(()) if is_unchosen => Close(Intent::Explain("No one in reach needs it.")),
            Ok(()) => Close(Intent::Act(aiming.action(self.at, cx.view.actor_at(self.at).map(Entity::id)))),
            Err(_) if self.moved_by_hand => Stay(Intent::Nothing),
            // Close the cursor even with no target, since the player expects the next key to move the hero.
            Err(_) if self.at == cx.me.pos() => Close(Intent::Explain("There is nothing to aim at.")),
            Err(why) => Close(Intent::Explain(why)),
        }
    }

    fn select_next_target(&mut self, cx: Context<'_>) {
        let targets = self.targets(cx);
        let next = targets.iter().position(|&id| Some(id) == self.target).map_or(0, |index| index + 1);
        self.target = targets.get(next).or(targets.first()).copied();
        self.follow_target(cx);
    }

    fn targets(&self, cx: Context<'_>) -> Vec<Id> {
        if let Some(aiming) = &self.aiming {
            return aiming.targets(cx);
        }
        let rank = |entity: &Entity| match entity {
            Entity::Monster(monster) => Some(u8::from(monster.team != Team::Foe)),
            Entity::Prop(prop) if prop.choice_of.is_some() => None,
            Entity::Prop(prop) => (prop.used_by.is_some() || cx.is_event(prop)).then_some(2),
            Entity::Item(_) => Some(2),
            _ => Some(3),
        };
        let sort_key = |entity: &Entity| {
            let pos = entity.pos().filter(|&pos| cx.view.shown.contains(pos))?;
            Some((entity.id() == cx.me.id, rank(entity)?, pos.distance_squared(cx.me.pos()), entity.id()))
        };
        let mut keys: Vec<_> = cx.view.entities.iter().filter_map(sort_key).collect();
        keys.sort_unstable();
        keys.into_iter().map(|(.., id)| id).collect()
    }
}

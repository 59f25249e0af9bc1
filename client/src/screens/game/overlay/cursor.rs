//! The cursor on the map, for looking and for aiming.

use protocol::{Affects, ClientMessage, Entity, Hero, Id, Pos, Team, View, limits};

use crate::input::Key;
use crate::screens::game::aiming::Aiming;
use crate::screens::game::menus::Choice;
use crate::settings::keymap::{Command, Keymap};

/// How many cells a running key moves it.
const STRIDE: usize = 5;

pub(crate) struct Cursor {
    pub at: Pos,
    /// What it follows about the map.
    pub target: Option<Id>,
    /// None while it only looks.
    pub aiming: Option<Aiming>,
    steered: bool,
}

pub(crate) enum Outcome {
    Stay,
    /// It stays, and this is done.
    Also(Choice),
    /// It closes, and this is done.
    Done(Choice),
}

impl Cursor {
    /// Starts on `last` if that is still a target, so that a volley keeps to one foe.
    pub(crate) fn new(view: &View, me: &Hero, aiming: Option<Aiming>, last: Option<Id>) -> Self {
        let mut cursor = Self { at: me.pos(), target: None, aiming, steered: false };
        let targets = cursor.targets(view, me);
        cursor.target = last.filter(|last| targets.contains(last)).or(targets.first().copied());
        // On a foe that cannot be reached, it says why not.
        let at_foes = cursor.aiming.as_ref().is_some_and(|aiming| aiming.aim.affects == Affects::Foes);
        let foes = view.monsters().filter(|foe| at_foes && !cursor.is_fixed() && foe.team == Team::Foe);
        let near = foes.filter(|foe| foe.pos().steps_to(me.pos()) <= limits::SIGHT_RADIUS.unsigned_abs());
        let nearest = near.min_by_key(|foe| foe.pos().distance_squared(me.pos())).map(|foe| foe.id);
        cursor.target = cursor.target.or(nearest);
        cursor.follow(view, me);
        cursor
    }

    pub(crate) fn follow(&mut self, view: &View, me: &Hero) {
        let followed = self.target.and_then(|id| view.entity(id)?.pos());
        self.at = if self.is_fixed() { me.pos() } else { followed.unwrap_or(self.at) };
    }

    /// What has no range is only previewed.
    pub(crate) fn is_fixed(&self) -> bool {
        self.aiming.as_ref().is_some_and(|aiming| aiming.aim.range == 0)
    }

    pub(crate) fn press(&mut self, key: Key, keys: &Keymap, view: &View, me: &Hero) -> Outcome {
        let own = self.aiming.as_ref().map_or(Command::Look, |aiming| aiming.command);
        match (key, keys.command(key)) {
            (Key::Esc, _) => return Outcome::Done(Choice::Nothing),
            (Key::Tab, _) => self.cycle(view, me),
            (Key::Enter, _) if self.aiming.is_none() && self.at != me.pos() => {
                return Outcome::Done(Choice::Click(self.at));
            }
            (_, command) if key == Key::Enter || command == Some(own) => return self.confirm(view, me),
            (_, Some(Command::Ping)) => {
                return Outcome::Also(Choice::Send(ClientMessage::Ping { at: self.at }));
            }
            (_, Some(Command::Move(dir))) => {
                self.point_at(view, self.at.step(dir));
            }
            (_, Some(Command::Run(dir))) => (0..STRIDE).for_each(|_| self.point_at(view, self.at.step(dir))),
            (_, Some(command @ (Command::Shoot | Command::Ability(_)))) => {
                return Outcome::Done(Choice::Command(command));
            }
            _ => {}
        }
        Outcome::Stay
    }

    pub(crate) fn point_at(&mut self, view: &View, cell: Pos) {
        if !self.is_fixed() && view.size().contains(cell) {
            (self.at, self.steered) = (cell, true);
            self.target = view.actor_at(cell).map(Entity::id);
        }
    }

    fn confirm(&mut self, view: &View, me: &Hero) -> Outcome {
        let Some(aiming) = &self.aiming else { return Outcome::Done(Choice::Nothing) };
        // A friend's blow must not turn this one on empty ground, nor on someone who was never chosen.
        if self.target.is_some_and(|id| view.entity(id).and_then(Entity::pos).is_none()) {
            self.cycle(view, me);
            return Outcome::Also(Choice::Say("Your target is gone.".into()));
        }
        match aiming.fault(view, me, self.at) {
            Some(_) if self.steered => Outcome::Stay,
            // Whoever pressed the key twice without looking takes their next key for a step.
            Some(_) if self.at == me.pos() => {
                Outcome::Done(Choice::Say("There is nothing to aim at.".into()))
            }
            Some(fault) => Outcome::Done(Choice::Say(fault.into())),
            None => {
                Outcome::Done(Choice::Act(aiming.action(self.at, view.actor_at(self.at).map(Entity::id))))
            }
        }
    }

    fn cycle(&mut self, view: &View, me: &Hero) {
        let targets = self.targets(view, me);
        let next = targets.iter().position(|&id| Some(id) == self.target).map_or(0, |nth| nth + 1);
        self.target = targets.get(next).or(targets.first()).copied();
        self.follow(view, me);
    }

    fn targets(&self, view: &View, me: &Hero) -> Vec<Id> {
        if let Some(aiming) = &self.aiming {
            return aiming.targets(view, me);
        }
        let rank = |entity: &Entity| match entity {
            Entity::Monster(monster) => Some(u8::from(monster.team != Team::Foe)),
            Entity::Prop(prop) => prop.used_by.as_ref().map(|_| 2),
            Entity::Item(_) => Some(2),
            _ => Some(3),
        };
        let ranked = |entity: &Entity| {
            let pos = entity.pos().filter(|&pos| view.shown.contains(pos))?;
            Some((entity.id() == me.id, rank(entity)?, pos.distance_squared(me.pos()), entity.id()))
        };
        let mut sights: Vec<_> = view.entities.iter().filter_map(ranked).collect();
        sights.sort_unstable();
        sights.into_iter().map(|(.., id)| id).collect()
    }
}

//! What the mouse means on the play screen.

use protocol::{ClientMessage, Entity, Hero, HeroState, Id, Pos, Team, View};
use ratatui::layout::Position;
use tactics::AutoMoveKind;

use super::spectator;
use crate::input::{Gesture, Key, UserInput};
use crate::screens::game::aiming::Aiming;
use crate::screens::game::menus::Choice;
use crate::screens::game::{Ending, GameScreen, Overlay, Part, panels, prediction};
use crate::settings::keymap::Command;

/// What was drawn at a place on the screen.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spot {
    Key(Key),
    Command(Command),
    Cell(Pos),
    /// Its row in the sidebar.
    Entity(Id),
    Log,
    Tip,
}

impl From<Key> for Spot {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl Spot {
    pub(crate) fn cell(self, view: &View) -> Option<Pos> {
        match self {
            Self::Cell(pos) => Some(pos).filter(|&pos| view.size().contains(pos)),
            Self::Entity(id) => view.entity(id)?.pos(),
            _ => None,
        }
    }
}

impl GameScreen {
    /// With nothing open but the cursor, the chat or the overview. Menus see to their own mouse.
    pub(crate) fn point(&mut self, gesture: Gesture, place: Position) -> Option<Ending> {
        let spot = self.spots.at(place);
        let cell = spot.zip(self.session.view()).and_then(|(spot, view)| spot.cell(view));
        self.hover = spot.filter(|_| gesture == Gesture::Hover && cell.is_some());
        let key = match (gesture, spot, &mut self.overlay) {
            (Gesture::Click, Some(Spot::Key(key)), _) => key,
            (Gesture::RightClick, _, Some(_)) => Key::Esc,
            (_, _, Some(Overlay::Chat)) => return None,
            (Gesture::Click, Some(Spot::Command(command)), _) => self.key(command),
            (Gesture::WheelUp | Gesture::WheelDown, _, Some(Overlay::Cursor(_))) => Key::Tab,
            (_, _, Some(Overlay::Cursor(cursor))) => {
                cursor.point_at(self.session.view()?, cell?);
                (gesture == Gesture::Click).then_some(Key::Enter)?
            }
            (Gesture::Click, Some(Spot::Tip), _) => {
                self.dismiss_tip();
                return None;
            }
            (Gesture::WheelUp, _, None) | (Gesture::Click, Some(Spot::Log), None) => {
                self.key(Command::History)
            }
            (Gesture::RightClick, ..) => return self.choose(Choice::Send(ClientMessage::Ping { at: cell? })),
            (Gesture::Click, ..) => {
                self.overlay = None;
                let choice = if self.is_away() {
                    crate::screens::game::menus::coming_back(self)
                } else {
                    self.click(cell?)?
                };
                return self.choose(choice);
            }
            _ => return None,
        };
        self.dispatch(UserInput::Key(key))
    }

    /// What a click on a cell does, which is also what Enter does with the look cursor there.
    pub(crate) fn click(&self, cell: Pos) -> Option<Choice> {
        if self.part == Part::Spectator {
            return spectator::click(self, cell);
        }
        let (view, me) = self.seat()?;
        // A second click that comes before the first is answered must not walk on past the cell.
        let here = prediction::expected_cell(self, view, me)?;
        if here == cell && here != me.pos() {
            return None;
        }
        let step = here.dir_to(cell).filter(|_| here.steps_to(cell) == 1).map(Command::Move);
        let is_usable = |it: &&Entity| match it {
            Entity::Prop(prop) => prop.used_by.as_ref().is_some_and(|heroes| !heroes.contains(&me.id)),
            other => other.as_item().is_some(),
        };
        let thing = view.entities.iter().filter(|it| it.pos() == Some(cell)).find(is_usable);
        Some(match (view.actor_at(cell), thing) {
            _ if cell == here => Choice::Command(panels::most_pressing(self).unwrap_or(Command::Wait)),
            (Some(Entity::Monster(foe)), _) if foe.team == Team::Foe && step.is_none() => {
                attack(view, me, foe.id, cell)
            }
            (Some(Entity::Hero(friend)), _) if friend.state == HeroState::Down => {
                Choice::Go(AutoMoveKind::Approach(friend.id))
            }
            (None, Some(thing)) if !view.is_harmful(cell) => Choice::Go(AutoMoveKind::Approach(thing.id())),
            _ if let Some(step) = step => Choice::Command(step),
            (Some(Entity::Hero(friend)), _) if friend.id != me.id => {
                Choice::Go(AutoMoveKind::Follow(friend.id))
            }
            (Some(Entity::Hero(_)) | None, _) => Choice::Go(AutoMoveKind::Travel(cell)),
            (Some(other), _) => Choice::Go(AutoMoveKind::Approach(other.id())),
        })
    }
}

/// One shot if the weapon reaches, and else the way up to it.
fn attack(view: &View, me: &Hero, foe: Id, cell: Pos) -> Choice {
    let weapon = Aiming::weapon(view.sheet(me.id).map_or(1, |sheet| sheet.range));
    match weapon.fault(view, me, cell) {
        None => Choice::Act(weapon.action(cell, Some(foe))),
        Some(_) => Choice::Go(AutoMoveKind::Approach(foe)),
    }
}

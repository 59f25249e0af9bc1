use protocol::{ClientMessage, Entity, HeroState, Id, Pos, Team, View};
use ratatui::layout::Position;
use tactics::AutoMoveKind;

use super::commands::return_from_away;
use crate::input::{Gesture, Key};
use crate::screens::game::aiming::Aiming;
use crate::screens::game::{Context, Intent, Overlay, advice, prediction};
use crate::settings::keymap::Command;
use crate::ui::HitMap;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ClickTarget {
    Key(Key),
    Command(Command),
    Cell(Pos),
    SidebarEntity(Id),
    Log,
    Tip,
}

impl From<Key> for ClickTarget {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl ClickTarget {
    pub(crate) fn cell(self, view: &View) -> Option<Pos> {
        match self {
            Self::Cell(pos) => Some(pos).filter(|&pos| view.size().contains(pos)),
            Self::SidebarEntity(id) => view.entity(id)?.pos(),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Mouse {
    pub hit_map: HitMap<ClickTarget>,
    pub hover: Option<ClickTarget>,
}

impl Mouse {
    /// Handles the mouse over the map and the panels. A menu handles the mouse itself.
    pub(crate) fn handle(
        &mut self,
        cx: Context<'_>,
        gesture: Gesture,
        point: Position,
        overlay: &mut Option<Overlay>,
    ) -> Option<Intent> {
        let target = self.hit_map.at(point);
        let cell = target.and_then(|target| target.cell(cx.view));
        self.hover = target.filter(|_| gesture == Gesture::Hover && cell.is_some());
        Some(match (gesture, target, &mut *overlay) {
            (Gesture::Click, Some(ClickTarget::Key(key)), _) => Intent::Key(key),
            (Gesture::RightClick, _, Some(_)) => Intent::Key(Key::Esc),
            (_, _, Some(Overlay::Chat)) => return None,
            (Gesture::Click, Some(ClickTarget::Command(command)), _) => Intent::Key(cx.key(command)),
            (Gesture::WheelUp | Gesture::WheelDown, _, Some(Overlay::Cursor(_))) => Intent::Key(Key::Tab),
            (_, _, Some(Overlay::Cursor(cursor))) => {
                cursor.move_to(cx.view, cell?);
                (gesture == Gesture::Click).then_some(Intent::Key(Key::Enter))?
            }
            (Gesture::Click, Some(ClickTarget::Tip), _) => Intent::DismissTip,
            (Gesture::WheelUp, _, None) | (Gesture::Click, Some(ClickTarget::Log), None) => {
                Intent::Key(cx.key(Command::History))
            }
            (Gesture::RightClick, ..) => Intent::Send(ClientMessage::Ping { at: cell? }),
            (Gesture::Click, ..) => {
                *overlay = None;
                if cx.is_away() { return_from_away(cx) } else { Intent::Click(cell?) }
            }
            _ => return None,
        })
    }
}

/// What a click on a map cell does. Enter does the same on the look cursor's cell.
pub(crate) fn click(cx: Context<'_>, cell: Pos) -> Option<Intent> {
    let Context { game, view, .. } = cx;
    if game.is_spectator {
        return view.heroes().find(|hero| hero.pos() == cell).map(|hero| Intent::Spectate(hero.id));
    }
    let (me, here) = game.me().zip(prediction::expected_cell(cx))?;
    // Ignore the second click of a double click: the first already sent the hero to this cell.
    if here == cell && here != me.pos() {
        return None;
    }
    let step = here.dir_to(cell).filter(|_| here.steps_to(cell) == 1).map(Command::Move);
    let is_usable = |entity: &&Entity| match entity {
        Entity::Prop(prop) => prop.used_by.as_ref().is_some_and(|heroes| !heroes.contains(&me.id)),
        other => other.as_item().is_some(),
    };
    let usable = view.entities.iter().filter(|entity| entity.pos() == Some(cell)).find(is_usable);
    let approach = |id| Intent::AutoMove(AutoMoveKind::Approach(id));
    Some(match (view.actor_at(cell), usable) {
        _ if cell == here => Intent::Command(advice::suggested_commands(cx).next().unwrap_or(Command::Wait)),
        (Some(Entity::Monster(foe)), _) if foe.team == Team::Foe && step.is_none() => {
            let weapon = Aiming::weapon(view, me);
            weapon
                .check(view, me, cell)
                .map_or(approach(foe.id), |()| Intent::Act(weapon.action(cell, Some(foe.id))))
        }
        (Some(Entity::Hero(friend)), _) if friend.state == HeroState::Down => approach(friend.id),
        (None, Some(usable)) if !view.is_harmful(cell) => approach(usable.id()),
        _ if let Some(step) = step => Intent::Command(step),
        (Some(Entity::Hero(friend)), _) if friend.id != me.id => {
            Intent::AutoMove(AutoMoveKind::Follow(friend.id))
        }
        (Some(Entity::Hero(_)) | None, _) => Intent::AutoMove(AutoMoveKind::Travel(cell)),
        (Some(other), _) => approach(other.id()),
    })
}

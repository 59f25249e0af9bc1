use protocol::{ClientMessage, Entity, HeroState, Pos, Team, View};
use tactics::AutoMoveKind::{Approach, Follow, Travel};

use super::command_resolver::return_from_away;
use crate::input::Gesture::{self, *};
use crate::input::{ClickTarget, Key, Point};
use crate::screens::game::aiming::Aiming;
use crate::screens::game::overlay::Cursor;
use crate::screens::game::{Context, Intent, Overlay, advice, prediction};
use crate::settings::keymap::Command;
use crate::ui::HitMap;

/// The cell of the map that a target stands for.
pub(crate) fn cell_of(target: ClickTarget, view: &View) -> Option<Pos> {
    match target {
        ClickTarget::Cell(pos) => Some(pos).filter(|&pos| view.size().contains(pos)),
        ClickTarget::Entity(id) => view.entity(id)?.pos(),
        _ => None,
    }
}

#[derive(Default)]
pub(crate) struct Mouse {
    pub hit_map: HitMap,
    pub hover: Option<ClickTarget>,
}

impl Mouse {
    pub(crate) fn handle(
        &mut self,
        cx: Context<'_>,
        gesture: Gesture,
        point: Point,
        overlay: &mut Option<Overlay>,
    ) -> Option<Intent> {
        let target = self.hit_map.at(point);
        let cell = target.and_then(|target| cell_of(target, cx.view));
        self.hover = target.filter(|_| gesture == Hover && cell.is_some());
        Some(match (gesture, target, &mut *overlay) {
            (Click, Some(ClickTarget::Key(key)), _) => Intent::Key(key),
            (RightClick, _, Some(_)) => Intent::Key(Key::Esc),
            // A phone has no Esc to close the chat with. The text is kept.
            (Click | Tap, _, Some(Overlay::Chat)) if cx.settings.is_touch() => Intent::Key(Key::Esc),
            (_, _, Some(Overlay::Chat)) => return None,
            // Runs the command directly, since its key may mean something else on the hearth's screen.
            (Click, Some(ClickTarget::Command(key)), None | Some(Overlay::Overview)) => {
                let (command, was_open) = (cx.settings.keys.command(key)?, overlay.take().is_some());
                if was_open && matches!(command, Command::Overview | Command::Menu) {
                    Intent::Nothing
                } else {
                    Intent::Command(command)
                }
            }
            (Hold, Some(ClickTarget::Command(key)), _) => Intent::Inspect(cx.settings.keys.command(key)?),
            (Click, Some(ClickTarget::Command(key)), _) => Intent::Key(key),
            (Tap, _, Some(Overlay::Cursor(cursor))) if cursor.is_fixed() || cell == Some(cursor.at) => {
                Intent::Key(if cursor.covers(cx, cell?) { Key::Enter } else { Key::Esc })
            }
            (Tap, _, Some(Overlay::Cursor(Cursor { aiming: None, .. }))) => Intent::Key(Key::Esc),
            (Hold, _, None | Some(Overlay::Overview | Overlay::Diagonal(_))) => {
                let mut cursor = Cursor::new(cx, None, None);
                cursor.move_to(cx.view, cell?);
                *overlay = Some(Overlay::Cursor(cursor));
                Intent::Nothing
            }
            (WheelUp | WheelDown, _, Some(Overlay::Cursor(_))) => Intent::Key(Key::Tab),
            (_, _, Some(Overlay::Cursor(cursor))) => {
                cursor.move_to(cx.view, cell?);
                (gesture == Click).then_some(Intent::Key(Key::Enter))?
            }
            (Click, Some(ClickTarget::Tip), _) => Intent::DismissTip,
            (WheelUp, _, None) | (Click, Some(ClickTarget::Log), None) => {
                Intent::Key(cx.key(Command::History))
            }
            (RightClick, ..) => Intent::Send(ClientMessage::Ping { at: cell? }),
            (Click | Tap, ..) => {
                *overlay = None;
                if cx.is_away() { return_from_away(cx) } else { Intent::Click(cell?) }
            }
            _ => return None,
        })
    }
}

pub(crate) fn click(cx: Context<'_>, cell: Pos) -> Option<Intent> {
    if cx.game.is_spectator {
        return cx.view.heroes().find(|hero| hero.pos() == cell).map(|hero| Intent::Spectate(hero.id));
    }
    let (me, here) = cx.game.me().zip(prediction::expected_cell(cx))?;
    // Ignore the second click of a double click: the first already sent the hero to this cell.
    if here == cell && here != me.pos() {
        return None;
    }
    let step = here.dir_to(cell).filter(|_| here.steps_to(cell) == 1).map(Command::Move);
    let is_usable = |entity: &&Entity| match entity {
        Entity::Prop(prop) => cx.can_use(prop),
        other => other.as_item().is_some(),
    };
    let usable = cx.entities_on(cell).find(is_usable);
    let approach = |id| Intent::AutoMove(Approach(id));
    Some(match (cx.view.actor_at(cell), usable) {
        _ if cell == here => {
            Intent::Command(advice::suggested_commands(cx).first().copied().unwrap_or(Command::Wait))
        }
        (Some(Entity::Monster(foe)), _) if foe.team == Team::Foe && step.is_none() => {
            let weapon = Aiming::weapon(cx);
            let attack = Intent::Act(weapon.action(cell, Some(foe.id)));
            if weapon.check(cx, cell).is_ok() { attack } else { approach(foe.id) }
        }
        (Some(Entity::Hero(friend)), _) if friend.state == HeroState::Down => approach(friend.id),
        (None, Some(usable)) if !cx.view.is_harmful(cell) => approach(usable.id()),
        _ if let Some(step) = step => Intent::Command(step),
        (Some(Entity::Hero(friend)), _) if friend.id != me.id => Intent::AutoMove(Follow(friend.id)),
        (Some(Entity::Hero(_)) | None, _) => Intent::AutoMove(Travel(cell)),
        (Some(other), _) => approach(other.id()),
    })
}

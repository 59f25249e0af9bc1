//! The bottom line: the keys that matter now, or the chat. Each can be clicked.

use protocol::{HeroState, Role, Team};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;

use super::{Scene, advice};
use crate::input::Key;
use crate::screens::game::overlay::cursor::Cursor;
use crate::screens::game::{Overlay, Part, nearby};
use crate::settings::keymap::Command;
use crate::ui::{FLAME, Hint, NIGHT};

pub(super) fn draw(scene: Scene<'_>, frame: &mut Frame<'_>, mut row: Rect) {
    let close = || Hint::new(Key::Esc, "close");
    let hints = match &scene.play.overlay {
        None if scene.play.part == Part::Spectator => spectating(scene),
        None => in_play(scene, row.width),
        Some(Overlay::Cursor(cursor)) => at_the_cursor(scene, cursor),
        Some(Overlay::Overview) => {
            vec![
                Hint::unclickable("Click", "go there"),
                Hint::new(scene.key(Command::Travel), "travel"),
                close(),
            ]
        }
        Some(Overlay::History(_)) => {
            vec![
                Hint::unclickable("↑↓", "scroll"),
                Hint::new(Key::PageUp, "older"),
                Hint::new(Key::PageDown, "newer"),
                close(),
            ]
        }
        Some(Overlay::Chat) => {
            let [prompt, line, rest] =
                Layout::horizontal([Constraint::Length(6), Constraint::Fill(1), Constraint::Length(22)])
                    .areas(row);
            frame.render_widget(" Say:".fg(NIGHT).bg(FLAME), prompt);
            scene.play.chat.field.draw(frame, line, true);
            row = rest;
            vec![Hint::new(Key::Enter, "send"), close()]
        }
        Some(_) => return,
    };
    scene.play.spots.draw_hints(frame.buffer_mut(), row, hints);
}

fn spectating(scene: Scene<'_>) -> Vec<Hint<'static>> {
    use Command::*;
    let own = [(Fight, "next hero"), (Sheet, "this hero")];
    let others = [Chat, Look, Overview, History, Menu].map(|command| (command, command.hint()));
    own.into_iter().chain(others).map(|(command, name)| Hint::new(scene.key(command), name)).collect()
}

/// Help and the menu are always there, since they lead to all the rest.
fn in_play(scene: Scene<'_>, width: u16) -> Vec<Hint<'static>> {
    use Command::*;
    let Scene { view, me, play, .. } = scene;
    let hint = |command: Command| Hint::new(scene.key(command), short_name(scene, command));
    let shoots = view.sheet(me.id).is_some_and(|sheet| sheet.range > 1);
    let threatened = me.danger || !nearby::monsters_in_sight(view, me, Team::Foe).is_empty();
    let usual: &[Command] = match view.party.role {
        _ if me.state != HeroState::Standing => &[Chat, Phrases, Ping, Look, Pack],
        Role::Hearth => &[Chat, Look, Pack, Sheet],
        Role::Flight => &[Descend, Heal, Wait, Pack, Chat],
        _ if threatened && shoots => &[Fight, Shoot, Heal, Wait, Pack, Look, Guard, Ping, Throw, Chat],
        _ if threatened => &[Fight, Heal, Wait, Pack, Look, Guard, Ping, Throw, Chat],
        _ => &[Explore, Pack, Overview, Chat, Look, Travel, Follow, Sheet, Bestiary, History],
    };
    let mut hints =
        vec![Hint::unclickable(play.settings.keys.movement_hint(), "move, attack"), hint(Help), hint(Menu)];
    let mut listed = Vec::new();
    let usual =
        usual.iter().copied().filter(|&command| command != Heal || nearby::healing(view, me).is_some());
    for command in pressing(scene).into_iter().chain(usual) {
        let used: usize = hints.iter().map(Hint::width).sum();
        if !listed.contains(&command) && used + hint(command).width() <= usize::from(width) + 2 {
            hints.insert(hints.len() - 2, hint(command));
            listed.push(command);
        }
    }
    hints
}

/// What the banner asks for, and then what it advises.
pub(super) fn pressing(scene: Scene<'_>) -> Vec<Command> {
    let Scene { view, me, play, .. } = scene;
    let asked: &[Command] = match &view.party.call {
        _ if play.part == Part::Spectator => return Vec::new(),
        _ if play.session.state().claim.is_some() => &[Command::Vouch(true), Command::Vouch(false)],
        _ if view.party.paused_by.is_some() => &[Command::Pause],
        Some(call) if call.accepted.contains(&me.id) => &[Command::Stay],
        Some(_) => &[Command::Descend, Command::Stay],
        None => &[],
    };
    asked
        .iter()
        .copied()
        .chain(advice::advice(scene).into_iter().filter_map(|advice| advice.command))
        .collect()
}

fn short_name(scene: Scene<'_>, command: Command) -> &'static str {
    match command {
        Command::Vouch(true) => "allow",
        Command::Vouch(false) => "refuse",
        Command::Stay => "stay",
        Command::Descend if scene.view.party.role == Role::Hearth => "ready",
        Command::Pause => "resume",
        command => command.hint(),
    }
}

fn at_the_cursor(scene: Scene<'_>, cursor: &Cursor) -> Vec<Hint<'static>> {
    let (confirm, close) = match &cursor.aiming {
        Some(aiming) => (Hint::new(scene.key(aiming.command), "confirm"), "cancel"),
        None => (Hint::new(Key::Enter, "go there"), "close"),
    };
    let steering = [
        Hint::new(Key::Tab, "next"),
        Hint::unclickable(scene.play.settings.keys.movement_hint(), "cursor"),
        Hint::new(scene.key(Command::Ping), "ping"),
    ];
    let steering = steering.into_iter().filter(|_| !cursor.is_fixed());
    [confirm, Hint::new(Key::Esc, close)].into_iter().chain(steering).collect()
}

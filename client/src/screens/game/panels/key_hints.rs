//! The bottom line: clickable key hints, or the chat's input field.

use protocol::{HeroState, Role, Team};
use ratatui::prelude::*;

use crate::input::Key;
use crate::screens::game::menus::fork;
use crate::screens::game::overlay::{Cursor, Overlay, Overlays, RouteMap};
use crate::screens::game::{ClickTarget, Context, advice};
use crate::settings::keymap::Command::{self, *};
use crate::ui::{FLAME, Hint, HitMap, NIGHT};

pub(crate) fn draw(
    cx: Context<'_>,
    overlays: &Overlays,
    frame: &mut Frame<'_>,
    mut row: Rect,
    hit_map: &HitMap<ClickTarget>,
) {
    let close = Hint::new(Key::Esc, "close");
    let hints = match &overlays.open {
        None if cx.game.is_spectator => for_spectator(cx),
        None => for_player(cx, row.width),
        Some(Overlay::Cursor(cursor)) => for_cursor(cx, cursor),
        Some(Overlay::Overview) => {
            vec![Hint::unclickable("Click", "go there"), Hint::new(cx.key(Travel), "travel"), close]
        }
        Some(Overlay::Route(_)) => {
            let vote = fork::may_vote(cx).then(|| Hint::new(Key::Enter, "see the ways, and vote"));
            vote.into_iter().chain([Hint::new(cx.key(Route), "floor map"), close]).collect()
        }
        Some(Overlay::History(_)) => {
            let scroll = Hint::unclickable("↑↓", "scroll");
            vec![scroll, Hint::new(Key::PageUp, "older"), Hint::new(Key::PageDown, "newer"), close]
        }
        Some(Overlay::Chat) => {
            let columns = [Constraint::Length(6), Constraint::Fill(1), Constraint::Length(22)];
            let [prompt, field, rest] = Layout::horizontal(columns).areas(row);
            frame.render_widget(" Say:".fg(NIGHT).bg(FLAME), prompt);
            overlays.chat.field.draw(frame, field, true);
            row = rest;
            vec![Hint::new(Key::Enter, "send"), close]
        }
        Some(_) => return,
    };
    hit_map.draw_hints(frame.buffer_mut(), row, hints);
}

fn for_spectator(cx: Context<'_>) -> Vec<Hint<'static>> {
    let relabelled = [(Fight, "next hero"), (Sheet, "this hero")];
    let others = [Chat, Look, map_command(cx), History, Menu].map(|command| (command, command.hint()));
    relabelled.into_iter().chain(others).map(|(command, label)| Hint::new(cx.key(command), label)).collect()
}

/// The key hints for a player. The help and menu keys are always listed, since they lead to all the others.
fn for_player(cx: Context<'_>, width: u16) -> Vec<Hint<'static>> {
    // The banner tells a fallen hero to hurry friends with the wait key, so the hint names the same key.
    let key =
        |command| cx.key(if command == Hurry && cx.me.state == HeroState::Down { Wait } else { command });
    let hint = |command| Hint::new(key(command), label(command, cx.view.party.role));
    let shoots = cx.sheet().is_some_and(|sheet| sheet.range > 1);
    let threatened = cx.me.danger || !cx.monsters_in_sight(Team::Foe).is_empty();
    let usual: &[Command] = match cx.view.party.role {
        _ if cx.me.state != HeroState::Standing => &[Chat, Phrases, Ping, Look, Pack],
        Role::Hearth => &[Chat, Look, Pack, Sheet],
        Role::Flight => &[Descend, Heal, Wait, Pack, Chat],
        _ if threatened && shoots => &[Fight, Shoot, Heal, Wait, Pack, Look, Guard, Ping, Throw, Chat],
        _ if threatened => &[Fight, Heal, Wait, Pack, Look, Guard, Ping, Throw, Chat],
        _ => &[Explore, Pack, map_command(cx), Chat, Look, Travel, Follow, Sheet, Bestiary, History],
    };
    let usual = usual.iter().copied().filter(|&it| it != Heal || cx.healing_item().is_some());
    let movement = Hint::unclickable(cx.settings.keys.movement_hint(), "move, attack");
    let (mut hints, mut listed) = (vec![movement, hint(Help), hint(Menu)], Vec::new());
    for command in advice::suggested_commands(cx).chain(usual) {
        let used: usize = hints.iter().map(Hint::width).sum();
        if !listed.contains(&command) && used + hint(command).width() <= usize::from(width) + 2 {
            hints.insert(hints.len() - 2, hint(command));
            listed.push(command);
        }
    }
    hints
}

/// The route leads on to the floor's map, so one hint does for both.
fn map_command(cx: Context<'_>) -> Command {
    if RouteMap::has_content(cx.view) { Route } else { Overview }
}

fn label(command: Command, role: Role) -> &'static str {
    match command {
        Vouch(true) => "allow",
        Vouch(false) => "refuse",
        Stay => "stay",
        Descend if role == Role::Hearth => "ready",
        Pause => "resume",
        command => command.hint(),
    }
}

fn for_cursor(cx: Context<'_>, cursor: &Cursor) -> Vec<Hint<'static>> {
    let mut hints = match &cursor.aiming {
        Some(aiming) => vec![Hint::new(cx.key(aiming.command), "confirm"), Hint::new(Key::Esc, "cancel")],
        None => vec![Hint::new(Key::Enter, "go there"), Hint::new(Key::Esc, "close")],
    };
    if !cursor.is_fixed() {
        let movement = Hint::unclickable(cx.settings.keys.movement_hint(), "cursor");
        hints.extend([Hint::new(Key::Tab, "next"), movement, Hint::new(cx.key(Ping), "ping")]);
    }
    hints
}

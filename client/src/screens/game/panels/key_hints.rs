//! The bottom line: clickable key hints, or the chat's input field.

use protocol::{HeroState, Role};
use ratatui::prelude::*;

use crate::input::Key;
use crate::screens::game::menus::fork;
use crate::screens::game::obvious_action::ObviousAction;
use crate::screens::game::overlay::{Cursor, Overlay, Overlays, RouteMap};
use crate::screens::game::{Context, advice};
use crate::settings::keymap::Command::{self, *};
use crate::ui::{FLAME, Hint, HitMap, NIGHT};

pub(crate) fn draw(
    cx: Context<'_>,
    overlays: &Overlays,
    shows_hearth: bool,
    frame: &mut Frame<'_>,
    mut row: Rect,
    hit_map: &HitMap,
) {
    if let Some(Overlay::Chat) = overlays.open {
        let columns = [Constraint::Length(6), Constraint::Fill(1), Constraint::Length(22)];
        let [prompt, field, rest] = Layout::horizontal(columns).areas(row);
        frame.render_widget(" Say:".fg(NIGHT).bg(FLAME), prompt);
        overlays.chat.field.draw(frame, field, true);
        row = rest;
    }
    hit_map.draw_hints(frame.buffer_mut(), row, hints(cx, overlays, shows_hearth, row.width));
}

pub(crate) fn hints(
    cx: Context<'_>,
    overlays: &Overlays,
    shows_hearth: bool,
    width: u16,
) -> Vec<Hint<'static>> {
    let close = Hint::new(Key::Esc, "close");
    match &overlays.open {
        None if cx.game.is_spectator => for_spectator(cx),
        None if shows_hearth => for_hearth(cx, width),
        None => for_player(cx, width),
        Some(Overlay::Diagonal(_)) => vec![
            Hint::unclickable(cx.settings.keys.straight_moves(), "two of these make a diagonal"),
            Hint::new(Key::Esc, "cancel"),
        ],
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
        Some(Overlay::Chat) => vec![Hint::new(Key::Enter, "send"), close],
        Some(_) => Vec::new(),
    }
}

fn for_hearth(cx: Context<'_>, width: u16) -> Vec<Hint<'static>> {
    vec![
        Hint::unclickable("↑↓", "row"),
        Hint::unclickable("←→", "change"),
        Hint::new(Key::Enter, "choose"),
        Hint::new(cx.key(Chat), "talk"),
        Hint::new(Key::Esc, if width < 70 { "walk" } else { "walk about" }),
        Hint::new(cx.key(Quit), "quit"),
    ]
}

fn for_spectator(cx: Context<'_>) -> Vec<Hint<'static>> {
    let relabelled = [(Fight, "next hero"), (Sheet, "this hero")];
    let others = [Chat, Look, map_command(cx), History, Menu].map(|command| (command, command.hint()));
    relabelled.into_iter().chain(others).map(|(command, label)| Hint::new(cx.key(command), label)).collect()
}

/// The key hints for a player. The help and menu keys are always listed, since they lead to all the others.
fn for_player(cx: Context<'_>, width: u16) -> Vec<Hint<'static>> {
    let obvious = ObviousAction::of(cx);
    let hint = |command| {
        Hint::new(
            cx.key(command),
            match (command, &obvious) {
                (Interact, Some(action)) => action.verb,
                (Perk, _) if cx.is_offered_subclass() => "subclass",
                (Menu, _) if cx.view.party.lesson_step.is_some() => "menu, skip",
                _ => label(command, cx.view.party.role),
            },
        )
    };
    // A short list is easier to take in, and the menu has the rest.
    let usual: &[Command] = match cx.view.party.role {
        _ if cx.me.state != HeroState::Standing => &[Chat, Ping, Look],
        Role::Hearth => &[Diagonal, Chat, Look, Pack],
        Role::Flight => &[Diagonal, Heal, Wait, Pack, Chat],
        _ if cx.is_threatened() => &[Fight, Diagonal, Heal, Wait, Look, Pack, Chat],
        _ => &[Explore, Diagonal, Pack, Chat, map_command(cx)],
    };
    let can_heal = cx.healing_item().is_some() && cx.me.hp < cx.me.max_hp;
    let usual = usual.iter().copied().filter(|&it| it != Heal || can_heal);
    let movement = Hint::unclickable(cx.settings.keys.straight_moves(), "move, attack");
    let mut hints: Vec<_> = (cx.me.state != HeroState::Down)
        .then_some(movement)
        .into_iter()
        .chain([hint(Help), hint(Menu)])
        .collect();
    let (mut listed, mut used) = (Vec::new(), hints.iter().map(Hint::width).sum::<usize>());
    for command in advice::suggested_commands(cx).into_iter().chain(usual) {
        let hint = hint(command);
        let with_hint = used + hint.width();
        if !listed.contains(&command) && with_hint <= usize::from(width) + 2 {
            hints.insert(hints.len() - 2, hint);
            listed.push(command);
            used = with_hint;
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
        let movement = Hint::unclickable(cx.settings.keys.straight_moves(), "cursor");
        hints.extend([Hint::new(Key::Tab, "next"), movement, Hint::new(cx.key(Ping), "ping")]);
    }
    hints
}

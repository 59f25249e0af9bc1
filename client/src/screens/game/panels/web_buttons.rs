//! A page's buttons. Each keeps its place while it has nothing to do, so that a thumb can learn where it is.

use protocol::rules::is_missile_range;
use protocol::{HeroState, Item, Kind, Status};

use super::key_hints;
use crate::input::{ClickTarget, Key};
use crate::screens::game::aiming::Aiming;
use crate::screens::game::obvious_action::ObviousAction;
use crate::screens::game::overlay::{Cursor, Overlay, Overlays, RouteMap};
use crate::screens::game::text::{describe, items};
use crate::screens::game::{Context, QuickSlots};
use crate::settings::keymap::Command::{self, *};
use crate::settings::keymap::{ABILITY_KEYS, QUICK_SLOTS};
use crate::ui::grammar::capitalised;
use crate::web::{Button, Controls, Icon};

const HINT_CHARS: u16 = 100;

pub(crate) fn controls(
    cx: Context<'_>,
    overlays: &Overlays,
    quick_slots: &QuickSlots,
    shows_hearth: bool,
) -> Controls {
    let is_playing = !cx.game.is_spectator && cx.view.status == Status::Playing;
    let main = match &overlays.open {
        Some(Overlay::Cursor(cursor)) => for_cursor(cx, cursor),
        Some(Overlay::Overview) => {
            let route = RouteMap::has_content(cx.view).then(|| page_button(cx, Route, "map"));
            route.into_iter().chain([page_button(cx, Travel, "go"), cancel("close")]).collect()
        }
        _ if is_playing => for_player(cx),
        _ if cx.view.status == Status::Playing => {
            vec![page_button(cx, Chat, "talk"), page_button(cx, Fight, "next")]
        }
        _ => vec![page_button(cx, Chat, "talk"), page_button(cx, Menu, "menu").current_if(true)],
    };
    let hints = (!cx.settings.is_touch()).then(|| key_hints::hints(cx, overlays, shows_hearth, HINT_CHARS));
    Controls {
        slots: if is_playing { slots(cx, quick_slots, overlays.cursor()) } else { Vec::new() },
        main,
        tools: vec![page_button(cx, Overview, "map"), page_button(cx, Menu, "menu")],
        hints: hints.into_iter().flatten().map(Button::from).collect(),
        talk: ClickTarget::Command(cx.key(Chat)),
    }
}

/// What a command's button says.
pub(crate) fn label(cx: Context<'_>, command: Command) -> String {
    match command {
        Interact => ObviousAction::of(cx).map_or("act", |action| action.verb),
        Ability(slot) if let Some(kind) = cx.sheet().and_then(|it| it.abilities.get(slot)) => {
            describe::name(cx.view, kind)
        }
        Fight if cx.game.is_spectator => "next hero",
        // The obvious action can be to talk to someone.
        Chat => "chat",
        other => other.hint(),
    }
    .into()
}

fn button(cx: Context<'_>, command: Command, icon: Icon) -> Button {
    Button::new(&label(cx, command), ClickTarget::Command(cx.key(command))).with_icon(icon)
}

fn page_button(cx: Context<'_>, command: Command, icon: &str) -> Button {
    button(cx, command, Icon::page(icon))
}

fn cancel(label: &str) -> Button {
    Button::key(label, Key::Esc).with_icon(Icon::page("cancel"))
}

fn for_player(cx: Context<'_>) -> Vec<Button> {
    let (is_down, has_obvious) = (cx.me.state == HeroState::Down, ObviousAction::of(cx).is_some());
    vec![
        page_button(cx, Pack, "pack"),
        page_button(cx, Chat, "talk"),
        page_button(cx, Wait, "wait"),
        page_button(cx, Fight, "fight").dim_if(is_down || !cx.sees_foe_to_fight()),
        page_button(cx, Explore, "explore").dim_if(is_down || cx.is_threatened()),
        page_button(cx, Interact, "take").dim_if(!has_obvious).current_if(has_obvious),
    ]
}

fn for_cursor(cx: Context<'_>, cursor: &Cursor) -> Vec<Button> {
    let key = |label, key, icon| Button::key(label, key).with_icon(Icon::page(icon));
    let (next, ping) = (key("next", Key::Tab, "next"), key("ping", cx.key(Ping), "ping"));
    match cursor.aiming {
        Some(_) => {
            let is_valid = cursor.aimed_action(cx).is_some();
            let confirm = key("confirm", Key::Enter, "confirm").dim_if(!is_valid).current_if(is_valid);
            vec![cancel("cancel"), next.dim_if(cursor.is_fixed()), confirm]
        }
        None => vec![ping, next, key("go there", Key::Enter, "go"), cancel("close")],
    }
}

fn slots(cx: Context<'_>, quick_slots: &QuickSlots, cursor: Option<&Cursor>) -> Vec<Button> {
    let Some(sheet) = cx.sheet() else { return Vec::new() };
    let aimed = cursor.and_then(|cursor| cursor.aiming.as_ref()).map(|aiming| aiming.command);
    let slot = |command, kind: &Kind| button(cx, command, Icon::of(kind)).current_if(aimed == Some(command));
    let abilities = sheet.abilities.iter().take(ABILITY_KEYS).enumerate().map(|(nth, kind)| {
        let cost = cx.view.look(kind).and_then(|look| look.ability.as_ref()).map_or(0, |facts| facts.cost);
        Button {
            badge: (cost > 0).then(|| format!("●{cost}")),
            ..slot(Ability(nth), kind).dim_if(cost > cx.me.sparks)
        }
    });
    let with_item = |command, item: &Item| Button {
        label: capitalised(items::short_name(item)),
        badge: Some(cx.uses_left(item).to_string()),
        ..slot(command, &item.look)
    };
    let healing = match cx.healing_item().and_then(|id| cx.view.entity(id)?.as_item()) {
        Some(item) => with_item(Heal, item),
        None => page_button(cx, Heal, "heal").dim_if(true),
    };
    let last_filled = (0..QUICK_SLOTS).rfind(|&nth| quick_slots.item(cx.view, nth).is_some());
    let quick = (0..last_filled.map_or(0, |nth| nth + 1)).map(|nth| match quick_slots.item(cx.view, nth) {
        Some(item) => with_item(Quick(nth), item),
        None => Button::new("empty", ClickTarget::Command(cx.key(Quick(nth)))).dim_if(true),
    });
    let shoot = (is_missile_range(sheet.range) || cx.has_fire()).then(|| {
        let has_no_target = !cx.has_fire() && Aiming::weapon(cx).targets(cx).is_empty();
        page_button(cx, Shoot, "shoot").current_if(aimed == Some(Shoot)).dim_if(has_no_target)
    });
    shoot.into_iter().chain(abilities).chain([healing]).chain(quick).collect()
}

//! The menu of items underfoot, and of shrines, chests and events within reach.

use protocol::{Action, Entity};

use super::pack::{Stack, stacks};
use super::text::{describe, items};
use super::{Context, Intent, MenuId, prediction};
use crate::settings::keymap::Command;
use crate::ui::{ColoredText, Menu, grammar};

/// Picks up a lone, free item at once. Opens the menu for a relic, and for anything that has a price or is a
/// one-time choice.
pub(crate) fn take_or_ask(cx: Context<'_>) -> Intent {
    let is_free = |id| {
        let item = cx.view.entity(id).and_then(Entity::as_item);
        item.is_some_and(|item| item.price.is_none() && item.picked_by.is_none() && !cx.view.is_relic(item))
    };
    match &choices(cx)[..] {
        [] => Intent::Act(Action::PickUp { item: None }),
        [(_, take @ Intent::Act(Action::PickUp { item: Some(id) }), _)] if is_free(*id) => take.clone(),
        [(_, event @ Intent::Menu(_), _)] => event.clone(),
        _ => Intent::Menu(MenuId::PickUp),
    }
}

pub(super) fn menu(cx: Context<'_>) -> Menu<Intent> {
    let choices = choices(cx);
    let confirm_key = cx.key(Command::PickUp).char().filter(|_| choices.len() == 1);
    choices.into_iter().fold(Menu::new("Here").show_all_details(), |menu, (label, intent, detail)| {
        match confirm_key {
            Some(key) => menu.choice(key, label, intent),
            None => menu.list([(label, intent)]),
        }
        .detail(detail)
    })
}

/// The label, intent and description of each thing within reach.
pub(crate) fn choices(cx: Context<'_>) -> Vec<(String, Intent, ColoredText)> {
    let Some(here) = prediction::expected_cell(cx) else { return Vec::new() };
    let items = stacks(cx, cx.items_on(here)).into_iter().map(|Stack { item, label, .. }| {
        let verb = if item.price.is_some() { "Buy" } else { "Take" };
        (
            format!("{verb} {label}"),
            Intent::Act(Action::PickUp { item: Some(item.id) }),
            items::details(cx, item),
        )
    });
    let props = cx.usable_props(here).map(|prop| {
        let about = describe::about(cx.view.look(&prop.look));
        let name = grammar::the(&prop.name);
        let consider = |menu| (format!("Consider {name}"), Intent::Menu(menu));
        let (label, intent) = match () {
            () if cx.is_event(prop) => consider(MenuId::Event(prop.id)),
            () if cx.is_curse(prop) => consider(MenuId::Curse(prop.id)),
            () => (format!("Use {name}"), Intent::Act(Action::Use { item: prop.id })),
        };
        (label, intent, about)
    });
    items.chain(props).collect()
}

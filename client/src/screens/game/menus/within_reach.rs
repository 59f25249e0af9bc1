//! What a hero can do from where they stand: take what is underfoot, use a prop, lift a friend, or descend.

use protocol::{Action, Item, Prop};

use super::pack::{Stack, stacks};
use super::text::{items, looks};
use super::{Context, Intent, MenuId, prediction};
use crate::settings::keymap::Command;
use crate::ui::grammar::the;
use crate::ui::{self, ColoredText, Menu};

pub(crate) struct Choice {
    /// For a menu: "Buy dagger, 40 gold".
    label: String,
    /// For the top line, after the key: "buys the dagger, 40 gold".
    pub words: String,
    /// For the key hints: "buy".
    pub verb: &'static str,
    pub intent: Intent,
    detail: ColoredText,
    /// Whether it has a price or works only once, so that the player should read about it first.
    pub needs_confirming: bool,
}

pub(super) fn menu(cx: Context<'_>) -> Menu<Intent> {
    let choices = choices(cx);
    let confirm_key = cx.key(Command::Interact).char().filter(|_| choices.len() == 1);
    choices.into_iter().fold(
        Menu::new("Here").show_all_details(),
        |menu, Choice { label, intent, detail, .. }| {
            match confirm_key {
                Some(key) => menu.choice(key, label, intent),
                None => menu.list([(label, intent)]),
            }
            .detail(detail)
        },
    )
}

pub(crate) fn choices(cx: Context<'_>) -> Vec<Choice> {
    let Some(here) = prediction::expected_cell(cx) else { return Vec::new() };
    let command = |label, words, verb, command| Choice {
        label,
        words,
        verb,
        intent: Intent::Command(command),
        detail: Vec::new(),
        needs_confirming: false,
    };
    let fallen =
        cx.nearest_fallen_friend().filter(|friend| friend.pos().steps_to(here) == 1 && cx.can_afford_lift());
    let lift = fallen.map(|friend| {
        let (name, price) =
            (ui::clip(&friend.name, 12), if cx.lift_costs_ember() { ", for an ember" } else { "" });
        command(format!("Lift {name}{price}"), format!("lifts {name}{price}"), "lift", Command::Lift)
    });
    let can_descend = cx.is_stairs(here) && cx.boss().is_none() && !cx.has_accepted_call(cx.me.id);
    let stairs = can_descend.then(|| match cx.is_at_hearth() {
        true => command("I am ready".into(), "says you are ready".into(), "ready", Command::Descend),
        false => command("Take the stairs".into(), "takes the stairs".into(), "stairs", Command::Descend),
    });
    let items = stacks(cx, cx.items_on(here))
        .into_iter()
        .map(|Stack { item, label, .. }| item_choice(cx, item, &label));
    let props = cx.usable_props(here).map(|prop| prop_choice(cx, prop));
    lift.into_iter().chain(items).chain(props).chain(stairs).collect()
}

fn item_choice(cx: Context<'_>, item: &Item, label: &str) -> Choice {
    let name = items::with_the(cx.view.is_relic(item), label);
    let (verb, words) = match item.price {
        Some(price) if price > cx.view.party.gold => ("look", format!("shows {name}, which is too dear")),
        Some(_) => ("buy", format!("buys {name}")),
        None if cx.has_had_pick(item) => ("look", format!("shows {name}, but you have had your pick")),
        None if item.picked_by.is_some() => ("take", format!("takes {name} as your one pick")),
        None => ("take", format!("picks up {name}")),
    };
    Choice {
        label: format!("{} {label}", if item.price.is_some() { "Buy" } else { "Take" }),
        words,
        verb,
        intent: Intent::Act(Action::PickUp { item: Some(item.id) }),
        detail: items::details(cx, item),
        needs_confirming: item.price.is_some() || item.picked_by.is_some() || cx.view.is_relic(item),
    }
}

fn prop_choice(cx: Context<'_>, prop: &Prop) -> Choice {
    let (look, name, use_it) =
        (cx.view.look(&prop.look), the(&prop.name), Intent::Act(Action::Use { item: prop.id }));
    let (verb, intent) = match () {
        () if cx.is_event(prop) => ("consider", Intent::Menu(MenuId::Event(prop.id))),
        () if cx.is_curse(prop) => ("consider", Intent::Menu(MenuId::Curse(prop.id))),
        () if look.is_some_and(|look| look.chest) => ("open", use_it),
        () => ("use", use_it),
    };
    Choice {
        label: format!("{} {name}", ui::grammar::capitalised(verb)),
        words: format!("{verb}s {name}"),
        verb,
        intent,
        detail: looks::about(look),
        needs_confirming: verb == "use",
    }
}

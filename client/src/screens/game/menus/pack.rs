use protocol::{Action, Id, Item, ItemGroup, Team};

use super::text::items;
use super::{Aiming, Context, Intent, MenuId, QuickSlots};
use crate::settings::keymap::{Command, QUICK_SLOTS};
use crate::ui::grammar::the;
use crate::ui::{FAINT, Menu};

type AimItem = fn(Context<'_>, &Item) -> Option<Aiming>;

/// Identical items, listed as one row.
pub(super) struct Stack<'a> {
    pub item: &'a Item,
    pub label: String,
    group: ItemGroup,
    count: usize,
}

pub(super) fn stacks<'a>(cx: Context<'_>, items: impl Iterator<Item = &'a Item>) -> Vec<Stack<'a>> {
    let mut stacks: Vec<Stack<'a>> = Vec::new();
    for item in items {
        let label = items::label(cx, item);
        let is_alike = |other: &Item| other.keepsake == item.keepsake && other.picked_by == item.picked_by;
        match stacks.iter_mut().find(|stack| stack.label == label && is_alike(stack.item)) {
            Some(stack) => stack.count += 1,
            None => stacks.push(Stack {
                item,
                label,
                group: cx.view.item_group(item).unwrap_or_default(),
                count: 1,
            }),
        }
    }
    stacks.sort_by_key(|stack| (stack.group, !stack.item.worn));
    for stack in stacks.iter_mut().filter(|stack| stack.count > 1) {
        stack.label += &format!(" ×{}", stack.count);
    }
    stacks
}

pub(super) fn pack(cx: Context<'_>, quick_slots: &QuickSlots) -> Menu<Intent> {
    let (mut menu, mut last_group) = (Menu::new("Pack"), None);
    for Stack { item, label, group, .. } in stacks(cx, cx.pack()) {
        let heading = if last_group.replace(group) == Some(group) { "" } else { heading(group) };
        let key = quick_slots
            .slot_of(item)
            .filter(|_| !cx.settings.is_touch())
            .map(|slot| format!("  [{}]", cx.key(Command::Quick(slot))));
        let row = label + &key.unwrap_or_default();
        menu = menu
            .list([(row, Intent::Menu(MenuId::Item(item.id)))])
            .heading(heading)
            .icon(&item.look)
            .detail(items::details(cx, item));
        if cx.unworn_armour().is_some_and(|armour| armour.look == item.look) {
            menu = menu.select_last();
        }
    }
    if last_group.is_none() { menu.text("You carry nothing.") } else { menu }
}

fn heading(group: ItemGroup) -> &'static str {
    match group {
        ItemGroup::Weapon => "Weapons",
        ItemGroup::Armour => "Armour",
        ItemGroup::Charm => "Charms",
        ItemGroup::Potion => "Potions",
        ItemGroup::Scroll => "Scrolls",
        ItemGroup::Wand => "Wands",
        ItemGroup::Missile => "Missiles",
        ItemGroup::Relic => "Relics",
        _ => "Other",
    }
}

/// The menu of what can be done with one item. `None` if the item is no longer in the pack.
pub(super) fn item_actions(cx: Context<'_>, id: Id) -> Option<Menu<Intent>> {
    let item = cx.pack().find(|item| item.id == id)?;
    let facts = cx.view.item_facts(item).cloned().unwrap_or_default();
    let verb = match (facts.group, item.worn) {
        (ItemGroup::Weapon, true) => "Put away",
        (_, true) => "Take off",
        (ItemGroup::Weapon, _) => "Wield",
        (ItemGroup::Armour | ItemGroup::Charm, _) => "Wear",
        (ItemGroup::Potion, _) => "Drink",
        (ItemGroup::Scroll, _) => "Read",
        _ => "Use",
    };
    let can_use = (facts.group.is_gear() || facts.aim.is_some() || facts.thrown.is_none())
        && item.charges != Some(0)
        && !cx.view.is_relic(item);
    let use_item = Aiming::wand(cx, item).map_or(Intent::Act(Action::Use { item: id }), Intent::Aim);
    let menu = Menu::new(items::label(cx, item)).prose(items::details(cx, item));
    let menu = menu.choice_if(can_use, 'u', verb, use_item);
    if item.keepsake {
        return Some(menu.colored_text(FAINT, "It is yours alone, and stays with you."));
    }
    let give = |label: String, to| (label, Intent::Act(Action::Give { item: id, to }));
    let friends = cx.friends_in_sight().into_iter();
    let buys =
        |kind| cx.view.look(kind).and_then(|look| look.monster.as_ref()).is_some_and(|facts| facts.buys);
    let buyers = cx.monsters_in_sight(Team::Neutral).into_iter().filter(|it| buys(&it.look));
    let offer = item.resale.map_or("for whatever it is worth".into(), |gold| format!("for {gold} gold"));
    let (throw, fits_slot) =
        (Aiming::thrown(cx, item), !matches!(facts.group, ItemGroup::Treasure | ItemGroup::Relic));
    let menu = menu
        .choice_if(throw.is_some(), 'v', "Throw", throw.map_or(Intent::Nothing, Intent::Aim))
        .choice_if(fits_slot, 's', "Put in a quick slot", Intent::Menu(MenuId::QuickSlot(id)))
        .choice('d', "Drop", Intent::Act(Action::Drop { item: id }))
        .list(friends.map(|friend| give(format!("Give to {}", friend.name), friend.id)))
        .list(buyers.map(|buyer| give(format!("Sell to {} {offer}", the(&buyer.name)), buyer.id)));
    Some(menu)
}

pub(super) fn choose_quick_slot(cx: Context<'_>, quick_slots: &QuickSlots, item: Id) -> Menu<Intent> {
    (0..QUICK_SLOTS).fold(Menu::new("Which quick slot?"), |menu, slot| {
        let label = quick_slots.item(cx.view, slot).map_or("empty", |current| &current.name);
        menu.entry(cx.key(Command::Quick(slot)).char(), label, Intent::SetQuickSlot(slot, item))
    })
}

/// If exactly one item in the pack can be aimed with `aim`, starts aiming it. If several can, opens `menu`.
pub(crate) fn aim_or_ask(cx: Context<'_>, aim: AimItem, menu: MenuId) -> Option<Intent> {
    match &stacks(cx, cx.pack().filter(|item| aim(cx, item).is_some()))[..] {
        [] => None,
        [only] => aim(cx, only.item).map(Intent::Aim),
        _ => Some(Intent::Menu(menu)),
    }
}

pub(super) fn aimable_items(cx: Context<'_>, title: &str, aim: AimItem) -> Menu<Intent> {
    let mut menu = Menu::new(title);
    for Stack { item, label, .. } in stacks(cx, cx.pack()) {
        if let Some(aiming) = aim(cx, item) {
            menu =
                menu.list([(label, Intent::Aim(aiming))]).icon(&item.look).detail(items::details(cx, item));
        }
    }
    menu
}

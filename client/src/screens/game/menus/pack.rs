//! The menus for the items that a hero carries.

use protocol::{Action, Id, Item, ItemGroup, Team, View};

use super::text::items;
use super::{Aiming, Context, Intent, MenuId, QuickSlots, nearby};
use crate::settings::keymap::{Command, QUICK_SLOTS};
use crate::ui::grammar::the;
use crate::ui::{FAINT, Menu};

/// `Aiming::wand` or `Aiming::thrown`.
type AimItem = fn(&View, &Item) -> Option<Aiming>;

/// Identical items, listed as one row.
pub(super) struct Stack<'a> {
    pub item: &'a Item,
    pub label: String,
    group: ItemGroup,
}

pub(super) fn stacks<'a>(view: &View, items: impl Iterator<Item = &'a Item>) -> Vec<Stack<'a>> {
    let mut counted: Vec<(Stack<'a>, usize)> = Vec::new();
    for item in items {
        let label = items::label(view, item);
        let is_alike = |other: &Item| other.keepsake == item.keepsake && other.picked_by == item.picked_by;
        match counted.iter_mut().find(|(stack, _)| stack.label == label && is_alike(stack.item)) {
            Some((_, count)) => *count += 1,
            None => {
                let group = nearby::item_facts(view, item).map(|facts| facts.group).unwrap_or_default();
                counted.push((Stack { item, label, group }, 1));
            }
        }
    }
    counted.sort_by_key(|(stack, _)| (stack.group, !stack.item.worn));
    let with_count = |(stack, count): (Stack<'a>, usize)| match count {
        1 => stack,
        _ => Stack { label: format!("{} ×{count}", stack.label), ..stack },
    };
    counted.into_iter().map(with_count).collect()
}

pub(super) fn pack(cx @ Context { view, me, .. }: Context<'_>, quick_slots: &QuickSlots) -> Menu<Intent> {
    let (mut menu, mut last_group) = (Menu::new("Pack"), None);
    for Stack { item, label, group } in stacks(view, view.pack(me.id)) {
        let heading = if last_group.replace(group) == Some(group) { "" } else { heading(group) };
        let key = quick_slots.slot_of(item).map(|slot| format!("  [{}]", cx.key(Command::Quick(slot))));
        let row = format!("{heading:<9} {label}{}", key.unwrap_or_default());
        menu = menu.list([(row, Intent::Menu(MenuId::Item(item.id)))]).detail(items::details(view, me, item));
        if nearby::unworn_armour(view, me).is_some_and(|armour| armour.look == item.look) {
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
        _ => "Other",
    }
}

/// `None` if the item has left the pack.
pub(super) fn item_actions(Context { view, me, .. }: Context<'_>, id: Id) -> Option<Menu<Intent>> {
    let item = view.pack(me.id).find(|item| item.id == id)?;
    let facts = nearby::item_facts(view, item).cloned().unwrap_or_default();
    let verb = match (facts.group, item.worn) {
        (ItemGroup::Weapon, true) => "Put away",
        (_, true) => "Take off",
        (ItemGroup::Weapon, _) => "Wield",
        (ItemGroup::Armour | ItemGroup::Charm, _) => "Wear",
        (ItemGroup::Potion, _) => "Drink",
        (ItemGroup::Scroll, _) => "Read",
        _ => "Use",
    };
    let can_use =
        (facts.group.is_gear() || facts.aim.is_some() || facts.thrown.is_none()) && item.charges != Some(0);
    let use_item = Aiming::wand(view, item).map_or(Intent::Act(Action::Use { item: id }), Intent::Aim);
    let menu = Menu::new(items::label(view, item)).prose(items::details(view, me, item));
    let menu = menu.choice_if(can_use, 'u', verb, use_item);
    if item.keepsake {
        return Some(menu.colored_text(FAINT, "It came with you from home, and stays with you."));
    }
    let give = |label: String, to| (label, Intent::Act(Action::Give { item: id, to }));
    let friends = nearby::friends_in_sight(view, me).into_iter();
    let buys = |kind| view.look(kind).and_then(|look| look.monster.as_ref()).is_some_and(|facts| facts.buys);
    let buyers = nearby::monsters_in_sight(view, me, Team::Neutral).into_iter().filter(|it| buys(&it.look));
    let offer = item.resale.map_or("for whatever it is worth".into(), |gold| format!("for {gold} gold"));
    let (throw, fits_slot) = (Aiming::thrown(view, item), facts.group != ItemGroup::Treasure);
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

/// Aims the only item that `aim` accepts, or opens `menu` if there are several.
pub(crate) fn aim_or_ask(
    Context { view, me, .. }: Context<'_>,
    aim: AimItem,
    menu: MenuId,
) -> Option<Intent> {
    match &stacks(view, view.pack(me.id).filter(|item| aim(view, item).is_some()))[..] {
        [] => None,
        [only] => aim(view, only.item).map(Intent::Aim),
        _ => Some(Intent::Menu(menu)),
    }
}

pub(super) fn aimable_items(
    Context { view, me, .. }: Context<'_>,
    title: &str,
    aim: AimItem,
) -> Menu<Intent> {
    let mut menu = Menu::new(title);
    for Stack { item, label, .. } in stacks(view, view.pack(me.id)) {
        if let Some(aiming) = aim(view, item) {
            menu = menu.list([(label, Intent::Aim(aiming))]).detail(items::details(view, me, item));
        }
    }
    menu
}

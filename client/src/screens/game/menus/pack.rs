//! What a hero carries, and what lies at their feet.

use protocol::{Action, Entity, Hero, Id, Item, ItemGroup, Team, View};

use super::Choice;
use crate::screens::game::aiming::{Aiming, Means};
use crate::screens::game::text::describe;
use crate::screens::game::{GameScreen, nearby, prediction};
use crate::settings::keymap::{Command, QUICK_SLOTS};
use crate::ui::{FAINT, Menu, Prose};

/// The way to aim an item, if it has one.
type Aimer = fn(&View, &Item) -> Option<Aiming>;

/// Items that cannot be told apart.
struct Heap<'a> {
    item: &'a Item,
    group: ItemGroup,
    label: String,
}

fn heaps<'a>(view: &View, items: impl Iterator<Item = &'a Item>) -> Vec<Heap<'a>> {
    let mut counted: Vec<(Heap<'a>, usize)> = Vec::new();
    for item in items {
        let label = describe::item_label(view, item);
        let alike = |other: &Item| other.keepsake == item.keepsake && other.picked_by == item.picked_by;
        match counted.iter_mut().find(|(heap, _)| heap.label == label && alike(heap.item)) {
            Some((_, count)) => *count += 1,
            None => {
                let group = nearby::facts(view, item).map(|facts| facts.group).unwrap_or_default();
                counted.push((Heap { item, group, label }, 1));
            }
        }
    }
    counted.sort_by_key(|(heap, _)| (heap.group, !heap.item.worn));
    let labelled = |(heap, count): (Heap<'a>, usize)| match count {
        1 => heap,
        _ => Heap { label: format!("{} ×{count}", heap.label), ..heap },
    };
    counted.into_iter().map(labelled).collect()
}

pub(crate) fn pack(play: &GameScreen) -> Menu<Choice> {
    let mut menu = Menu::new("Pack");
    let carrying = play.seat().filter(|(view, me)| view.pack(me.id).next().is_some());
    let Some((view, me)) = carrying else { return menu.text("You carry nothing.") };
    let mut last = None;
    for Heap { item, group, label } in heaps(view, view.pack(me.id)) {
        let heading = if last.replace(group) == Some(group) { "" } else { heading(group) };
        let slot = play.quick.slot_of(item).map(|slot| format!("  [{}]", play.key(Command::Quick(slot))));
        let label = label + &slot.unwrap_or_default();
        menu = menu
            .list([(format!("{heading:<9} {label}"), Choice::OpenFor(uses, item.id))])
            .detail(describe::item(view, me, item));
        if nearby::spare_armour(view, me).is_some_and(|spare| spare.look == item.look) {
            menu = menu.select_last();
        }
    }
    menu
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

fn uses(play: &GameScreen, id: Id) -> Menu<Choice> {
    let Some((view, me)) = play.seat() else { return pack(play) };
    let Some(item) = view.pack(me.id).find(|item| item.id == id) else { return pack(play) };
    let facts = nearby::facts(view, item).cloned().unwrap_or_default();
    let verb = match (facts.group, item.worn) {
        (ItemGroup::Weapon, true) => "Put away",
        (_, true) => "Take off",
        (ItemGroup::Weapon, _) => "Wield",
        (ItemGroup::Armour | ItemGroup::Charm, _) => "Wear",
        (ItemGroup::Potion, _) => "Drink",
        (ItemGroup::Scroll, _) => "Read",
        _ => "Use",
    };
    let usable = facts.group.is_gear() || facts.aim.is_some() || facts.thrown.is_none();
    let using = zapping(view, item).map_or(Choice::Act(Action::Use { item: id }), Choice::Aim);
    let menu = Menu::new(describe::item_label(view, item)).prose(describe::item(view, me, item)).choice_if(
        usable && item.charges != Some(0),
        'u',
        verb,
        using,
    );
    if item.keepsake {
        return menu.colored_text(FAINT, "It came with you from home, and stays with you.");
    }
    let hand_over = |label: String, to| (label, Choice::Act(Action::Give { item: id, to }));
    let friends = nearby::friends_in_sight(view, me).into_iter();
    let buys = |kind| view.look(kind).and_then(|look| look.monster.as_ref()).is_some_and(|facts| facts.buys);
    let people = nearby::monsters_in_sight(view, me, Team::Neutral).into_iter();
    let buyers = people.filter(|person| buys(&person.look));
    let offer = item.resale.map_or("for whatever it is worth".into(), |gold| format!("for {gold} gold"));
    let throw = throwing(view, item);
    menu.choice_if(throw.is_some(), 'v', "Throw", throw.map_or(Choice::Nothing, Choice::Aim))
        .choice_if(facts.group != ItemGroup::Treasure, 's', "Put in a quick slot", Choice::OpenFor(slots, id))
        .choice('d', "Drop", Choice::Act(Action::Drop { item: id }))
        .list(friends.map(|friend| hand_over(format!("Give to {}", friend.name), friend.id)))
        .list(
            buyers
                .map(|buyer| hand_over(format!("Sell to {} {offer}", describe::the(&buyer.name)), buyer.id)),
        )
}

fn slots(play: &GameScreen, item: Id) -> Menu<Choice> {
    (0..QUICK_SLOTS).fold(Menu::new("Which quick slot?"), |menu, slot| {
        let held = play.session.view().and_then(|view| play.quick.item(view, slot));
        let label = held.map_or("empty".into(), |held| held.name.to_string());
        menu.entry(play.key(Command::Quick(slot)).char(), label, Choice::Slot(slot, item))
    })
}

/// The first thing that the pack would offer for it.
pub(crate) fn quick_use(view: &View, item: &Item) -> Choice {
    let only_thrown =
        nearby::facts(view, item).is_some_and(|facts| facts.aim.is_none() && !facts.group.is_gear());
    let aiming = zapping(view, item).or_else(|| throwing(view, item).filter(|_| only_thrown));
    aiming.map_or(Choice::Act(Action::Use { item: item.id }), Choice::Aim)
}

pub(crate) fn zapping(view: &View, item: &Item) -> Option<Aiming> {
    let aim = nearby::facts(view, item)?.aim.filter(|aim| aim.range > 0 && item.charges != Some(0))?;
    Some(Aiming { means: Means::Wand(item.id), aim, command: Command::Zap })
}

pub(crate) fn throwing(view: &View, item: &Item) -> Option<Aiming> {
    let aim = nearby::facts(view, item)?.thrown.filter(|_| !item.keepsake)?;
    Some(Aiming { means: Means::Thrown(item.id), aim, command: Command::Throw })
}

/// Aims the only item that can be aimed this way, or opens the menu of them.
pub(crate) fn aim_one(
    view: &View,
    me: &Hero,
    aimer: Aimer,
    menu: fn(&GameScreen) -> Menu<Choice>,
) -> Option<Choice> {
    match &heaps(view, view.pack(me.id).filter(|item| aimer(view, item).is_some()))[..] {
        [] => None,
        [only] => aimer(view, only.item).map(Choice::Aim),
        _ => Some(Choice::Open(menu)),
    }
}

pub(crate) fn wands(play: &GameScreen) -> Menu<Choice> {
    aimable(play, "Aim what?", zapping)
}

pub(crate) fn missiles(play: &GameScreen) -> Menu<Choice> {
    aimable(play, "Throw what?", throwing)
}

fn aimable(play: &GameScreen, title: &str, aimer: Aimer) -> Menu<Choice> {
    let Some((view, me)) = play.seat() else { return pack(play) };
    heaps(view, view.pack(me.id)).into_iter().fold(Menu::new(title), |menu, heap| {
        match aimer(view, heap.item) {
            Some(aiming) => {
                menu.list([(heap.label, Choice::Aim(aiming))]).detail(describe::item(view, me, heap.item))
            }
            None => menu,
        }
    })
}

/// Takes the one loose thing at hand. All else has a price or works only once, and is shown first.
pub(crate) fn take(play: &GameScreen, view: &View, me: &Hero) -> Choice {
    let is_loose = |id| {
        view.entity(id)
            .and_then(Entity::as_item)
            .is_some_and(|it| it.price.is_none() && it.picked_by.is_none())
    };
    match &at_hand(play, view, me)[..] {
        [] => Choice::Act(Action::PickUp { item: None }),
        [(_, action @ Action::PickUp { item: Some(id) }, _)] if is_loose(*id) => Choice::Act(action.clone()),
        _ => Choice::Open(|play| {
            let things = play.seat().map(|(view, me)| at_hand(play, view, me)).unwrap_or_default();
            let only = play.key(Command::PickUp).char().filter(|_| things.len() == 1);
            things.into_iter().fold(Menu::new("Here").show_all_details(), |menu, (label, action, prose)| {
                match only {
                    Some(key) => menu.choice(key, label, Choice::Act(action)),
                    None => menu.list([(label, Choice::Act(action))]),
                }
                .detail(prose)
            })
        }),
    }
}

impl GameScreen {
    pub(crate) fn has_something_at_hand(&self) -> bool {
        self.seat().is_some_and(|(view, me)| !at_hand(self, view, me).is_empty())
    }
}

fn at_hand(play: &GameScreen, view: &View, me: &Hero) -> Vec<(String, Action, Prose)> {
    let Some(here) = prediction::expected_cell(play, view, me) else { return Vec::new() };
    let items = heaps(view, nearby::items_on(view, here)).into_iter().map(|Heap { item, label, .. }| {
        let verb = if item.price.is_some() { "Buy" } else { "Take" };
        (format!("{verb} {label}"), Action::PickUp { item: Some(item.id) }, describe::item(view, me, item))
    });
    let fixtures = nearby::fixtures(view, me, here).into_iter().map(|prop| {
        let about = describe::about(view.look(&prop.look)).into_iter().collect();
        (format!("Use {}", describe::the(&prop.name)), Action::Use { item: prop.id }, about)
    });
    items.chain(fixtures).collect()
}

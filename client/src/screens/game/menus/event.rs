//! The menu of an event's choices, and of the friends for whom one can be made.

use protocol::rules::{Means, Shortfall};
use protocol::{Action, Entity, Hero, HeroState, Id, Price, Prop};

use super::text::{describe, looks};
use super::{Context, Intent, MenuId};
use crate::ui::grammar::{capitalised, counted, with_article};
use crate::ui::{self, Menu};

/// The cursor starts on leaving, since no other choice can be undone.
pub(crate) fn menu(cx: Context<'_>, event: Id) -> Menu<Intent> {
    let Some(Entity::Prop(prop)) = cx.view.entity(event) else { return Menu::new("It is gone") };
    let story = looks::about(cx.view.look(&prop.look));
    let menu = Menu::new(capitalised(&prop.name)).prose(story).show_all_details();
    let menu = cx.choices_of(event).fold(menu, |menu, choice| {
        menu.list([entry(cx, choice)]).detail(looks::about(cx.view.look(&choice.look)))
    });
    menu.list([("Leave it for now".into(), Intent::Nothing)]).select_last()
}

pub(super) fn friend_menu(cx: Context<'_>, choice: Id) -> Menu<Intent> {
    let look = cx.view.entity(choice).and_then(Entity::look).and_then(|kind| cx.view.look(kind));
    let entry = |friend: &Hero| {
        let class = cx.view.sheet(friend.id).map_or("", |sheet| describe::name(cx.view, &sheet.class));
        let (name, class) = (ui::fit(&friend.name, 14), ui::fit(class, 12));
        (format!("{name} {class} {}/{} health", friend.hp, friend.max_hp), use_for(choice, friend))
    };
    Menu::new("For whom?").prose(looks::about(look)).list(standing_friends(cx).into_iter().map(entry))
}

/// A choice that the hero seems unable to pay for is still sent. The server decides, and explains a refusal.
fn entry(cx: Context<'_>, choice: &Prop) -> (String, Intent) {
    let (name, plain) = (capitalised(&choice.name), Intent::Act(Action::Use { item: choice.id }));
    let Some(facts) = cx.view.look(&choice.look).and_then(|look| look.choice.as_ref()) else {
        return (name, plain);
    };
    match (shortfall(cx, &facts.price), &standing_friends(cx)[..]) {
        (Some(lacking), _) => (format!("{name} (needs {lacking})"), plain),
        _ if !facts.for_friend => (name, plain),
        (_, []) => (format!("{name} (needs a friend in sight)"), plain),
        (_, [friend]) => (format!("{name}, for {}", ui::clip(&friend.name, 14)), use_for(choice.id, friend)),
        _ => (format!("{name}, for a friend…"), Intent::Menu(MenuId::EventFriend(choice.id))),
    }
}

fn use_for(choice: Id, friend: &Hero) -> Intent {
    Intent::Act(Action::UseAt { item: choice, at: friend.pos(), target: Some(friend.id) })
}

fn standing_friends(cx: Context<'_>) -> Vec<&Hero> {
    cx.friends_in_sight().into_iter().filter(|friend| friend.state == HeroState::Standing).collect()
}

/// The first part of the price that the hero cannot pay.
fn shortfall(cx: Context<'_>, price: &Price) -> Option<String> {
    Some(match Means::of(cx.view, cx.me, price).shortfall(price)? {
        Shortfall::Gold => format!("{} gold", price.gold),
        Shortfall::Embers => counted(price.embers, "ember"),
        Shortfall::Vigour => format!("more than {} full health", price.vigour),
        Shortfall::Weapon => format!("a +{} weapon", price.weapon),
        Shortfall::Armour => format!("+{} armour", price.armour),
        Shortfall::Item => {
            let look = price.item.as_ref().and_then(|kind| cx.view.look(kind));
            look.map_or("something that you lack".into(), |look| with_article(&look.name))
        }
    })
}

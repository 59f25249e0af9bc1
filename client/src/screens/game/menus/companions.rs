use protocol::{ClientMessage, Id, View, limits};

use super::{Context, Intent, MenuId, hero_building};
use crate::ui::{FAINT, Menu};

pub(super) fn companions(cx: Context<'_>) -> Menu<Intent> {
    let has_room = cx.view.heroes().count() < limits::HEROES;
    let intro =
        if has_room { "A companion follows your lead, and heeds your pings." } else { "The party is full." };
    let mut menu = Menu::new("Companions").colored_text(FAINT, intro);
    for (kind, look) in hero_building::toughest_first(cx.view).into_iter().filter(|_| has_room) {
        let add = Intent::Send(ClientMessage::AddCompanion { class: Some(kind.as_str().into()) });
        menu = menu
            .list([(format!("Add: {}", look.name), add)])
            .icon(kind)
            .detail(hero_building::class_detail(cx.view, look));
    }
    menu.list(cx.game.companions().filter(|hero| hero.id != cx.me.id).map(|hero| {
        let dismiss = Intent::Send(ClientMessage::DismissCompanion { hero: hero.id });
        match (cx.game.is_recruit(hero.id), cx.is_at_hearth()) {
            (false, _) => (format!("Dismiss the stand-in for {}", hero.name), dismiss),
            (true, true) => (format!("Dismiss {}", hero.name), dismiss),
            (true, false) => {
                (format!("Dismiss {}", hero.name), Intent::Menu(MenuId::ConfirmDismiss(hero.id)))
            }
        }
    }))
}

pub(super) fn confirm_dismiss(view: &View, hero: Id) -> Menu<Intent> {
    Menu::new(format!("Dismiss {}?", view.hero(hero).map_or("them", |hero| &hero.name)))
        .text(
            "They go for good, and leave what they found. No other companion can join until the next floor.",
        )
        .choice('n', "No", Intent::Nothing)
        .choice('y', "Yes, dismiss them", Intent::Send(ClientMessage::DismissCompanion { hero }))
}

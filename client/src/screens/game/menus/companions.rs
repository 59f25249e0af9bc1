//! Adding and dismissing companions, and asking for a stand-in.

use protocol::{ClientMessage, Id, Role, limits};

use super::{Choice, hero};
use crate::screens::game::GameScreen;
use crate::ui::{FAINT, Menu};

pub(crate) fn companions(play: &GameScreen) -> Menu<Choice> {
    let menu = Menu::new("Companions");
    let Some(view) = play.session.view() else { return menu };
    let room = view.heroes().count() < limits::HEROES;
    let mut menu = menu.colored_text(
        FAINT,
        if room { "A companion follows your lead, and heeds your pings." } else { "The party is full." },
    );
    for (kind, look) in hero::toughest_first(view).into_iter().filter(|_| room) {
        let add = ClientMessage::AddCompanion { class: Some(kind.as_str().into()) };
        menu =
            menu.list([(format!("Add: {}", look.name), Choice::Muster(add))]).detail(hero::class(view, look));
    }
    let me = play.session.me().map(|me| me.id);
    let played = play.session.state().companions().filter(|hero| Some(hero.id) != me);
    menu.list(played.map(|hero| {
        let dismiss = Choice::Muster(ClientMessage::DismissCompanion { hero: hero.id });
        match (play.session.state().is_recruit(hero.id), view.party.role) {
            (false, _) => (format!("Dismiss the stand-in for {}", hero.name), dismiss),
            (true, Role::Hearth) => (format!("Dismiss {}", hero.name), dismiss),
            (true, _) => (format!("Dismiss {}", hero.name), Choice::OpenFor(dismissal, hero.id)),
        }
    }))
}

fn dismissal(play: &GameScreen, hero: Id) -> Menu<Choice> {
    let name = play.session.view().and_then(|view| view.hero(hero)).map_or("them", |hero| &hero.name);
    Menu::new(format!("Dismiss {name}?"))
        .text(
            "They go for good, and leave what they found. No other companion can join until the next floor.",
        )
        .choice('n', "No", Choice::Nothing)
        .choice('y', "Yes, dismiss them", Choice::Muster(ClientMessage::DismissCompanion { hero }))
}

/// A stand-in follows people, so it is of use only if there is another.
pub(super) fn may_have_stand_in(play: &GameScreen) -> bool {
    let me = play.session.me().map(|me| me.id);
    play.session.is_live()
        && !play.session.state().has_stand_in
        && play.session.state().human_heroes().any(|hero| Some(hero.id) != me)
}

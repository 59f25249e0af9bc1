//! Where to go, whom to follow, and what to call out on the way.

use protocol::{ClientMessage, Entity, Hero, HeroState, Pos, Team, View};
use tactics::AutoMoveKind;

use super::Choice;
use crate::screens::game::text::{describe, narrate};
use crate::screens::game::{GameScreen, nearby};
use crate::settings::keymap::Command;
use crate::ui::{self, Menu};

const NAME_COLUMNS: usize = 30;

/// The stairs, friends, and then all else that is known on the floor, the nearest first.
pub(crate) fn travel(play: &GameScreen) -> Menu<Choice> {
    let menu = Menu::new("Go to");
    let Some((view, me)) = play.seat() else { return menu };
    let label = |name: &str, pos: Pos| format!("{} {}", ui::fit(name, NAME_COLUMNS), whereabouts(me, pos));
    let named = |entity: &Entity| {
        let (rank, name) = match entity {
            Entity::Hero(friend) if friend.id != me.id => (0, friend.name.to_string()),
            Entity::Item(item) if item.picked_by.as_ref().is_none_or(|had| !had.contains(&me.id)) => {
                (1, describe::item_label(view, item))
            }
            Entity::Prop(prop) if !prop.used_by.as_ref()?.contains(&me.id) => (1, prop.name.to_string()),
            Entity::Monster(person) if matches!(person.team, Team::Neutral | Team::Captive) => {
                (1, person.name.to_string())
            }
            _ => return None,
        };
        let pos = entity.pos()?;
        Some((rank, me.pos().steps_to(pos), label(&name, pos), entity.id()))
    };
    let mut places: Vec<_> = view.entities.iter().filter_map(named).collect();
    places.sort();
    let menu = match nearby::stairs(view) {
        Some(pos) => menu.entry(
            play.key(Command::Descend).char(),
            label("the stairs", pos),
            Choice::Go(AutoMoveKind::Travel(pos)),
        ),
        None if places.is_empty() => menu.text("Nothing worth a walk is known on this floor yet."),
        None => menu,
    };
    menu.list(places.into_iter().map(|(.., label, id)| (label, Choice::Go(AutoMoveKind::Approach(id)))))
}

/// With one friend there is nothing to ask.
pub(crate) fn follow(play: &GameScreen, view: &View, me: &Hero) -> Result<Choice, &'static str> {
    match leaders(play, view, me)[..] {
        [] => Err("There is no one to follow."),
        [only] => Ok(Choice::Go(AutoMoveKind::Follow(only.id))),
        _ => Ok(Choice::Open(|play| {
            let friends = play.seat().into_iter().flat_map(|(view, me)| {
                let label = move |it: &Hero| {
                    format!("{} {}", ui::fit(&it.name, NAME_COLUMNS), whereabouts(me, it.pos()))
                };
                leaders(play, view, me)
                    .into_iter()
                    .map(move |it| (label(it), Choice::Go(AutoMoveKind::Follow(it.id))))
            });
            Menu::new("Follow whom?").list(friends)
        })),
    }
}

/// Companions follow people, and so lead nowhere.
fn leaders<'v>(play: &GameScreen, view: &'v View, me: &Hero) -> Vec<&'v Hero> {
    let leads = |it: &&Hero| {
        it.id != me.id && it.state == HeroState::Standing && !play.session.state().is_companion(it.id)
    };
    view.heroes().filter(leads).collect()
}

fn whereabouts(me: &Hero, pos: Pos) -> String {
    match me.pos().steps_to(pos) {
        0 => "here".into(),
        steps => format!("{steps:>2} {}", narrate::bearing(me.pos(), pos)),
    }
}

pub(crate) fn phrases(play: &GameScreen) -> Menu<Choice> {
    let say = |text: &String| (text.clone(), Choice::Send(ClientMessage::Chat { text: text.clone() }));
    Menu::new("Say").list(play.settings.phrases.iter().map(say))
}

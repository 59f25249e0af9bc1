use protocol::{Entity, Hero, HeroState, Pos, Team};
use tactics::AutoMoveKind::{Approach, Follow, Travel};

use super::text::items;
use super::{Context, Intent};
use crate::settings::keymap::Command;
use crate::ui::{self, Menu, grammar};

const NAME_COLUMNS: usize = 30;

/// Lists the stairs, then friends, then everything else known on the floor, nearest first.
pub(super) fn destinations(cx: Context<'_>) -> Menu<Intent> {
    let destination = |entity: &Entity| {
        let (rank, name) = match entity {
            Entity::Hero(friend) if friend.id != cx.me.id => (0, friend.name.to_string()),
            Entity::Item(item) if !cx.has_had_pick(item) => (1, items::label(cx, item)),
            Entity::Prop(prop) if cx.can_use(prop) => (1, prop.name.to_string()),
            Entity::Monster(person) if matches!(person.team, Team::Neutral | Team::Captive) => {
                (1, person.name.to_string())
            }
            _ => return None,
        };
        let pos = entity.pos()?;
        Some((rank, cx.me.pos().steps_to(pos), label(cx.me, &name, pos), Approach(entity.id())))
    };
    let secrets = cx.view.size().cells().filter(|&pos| cx.is_secret(pos)).filter_map(|pos| {
        Some((1, cx.me.pos().steps_to(pos), label(cx.me, &cx.view.tile_look(pos)?.name, pos), Travel(pos)))
    });
    let mut destinations: Vec<_> = cx.view.entities.iter().filter_map(destination).chain(secrets).collect();
    destinations.sort_by_cached_key(|(rank, steps, label, _)| (*rank, *steps, label.clone()));
    let (menu, stairs_key) = (Menu::new("Go to"), cx.key(Command::Descend).char());
    let menu = match cx.stairs() {
        Some(pos) => menu.entry(stairs_key, label(cx.me, "the stairs", pos), Intent::AutoMove(Travel(pos))),
        None if destinations.is_empty() => menu.text("Nothing worth a walk is known on this floor yet."),
        None => menu,
    };
    menu.list(destinations.into_iter().map(|(.., label, kind)| (label, Intent::AutoMove(kind))))
}

pub(super) fn follow(cx: Context<'_>) -> Menu<Intent> {
    let choice = |hero: &Hero| (label(cx.me, &hero.name, hero.pos()), Intent::AutoMove(Follow(hero.id)));
    Menu::new("Follow whom?").list(leaders(cx).into_iter().map(choice))
}

/// The heroes whom the player can follow. Companions are left out, since they only follow human players.
pub(crate) fn leaders(cx: Context<'_>) -> Vec<&Hero> {
    cx.friends().filter(|hero| hero.state == HeroState::Standing && !cx.game.is_companion(hero.id)).collect()
}

fn label(me: &Hero, name: &str, pos: Pos) -> String {
    let name = ui::fit(name, NAME_COLUMNS);
    match me.pos().steps_to(pos) {
        0 => format!("{name} here"),
        steps => format!("{name} {steps:>2} {}", grammar::bearing(me.pos(), pos)),
    }
}

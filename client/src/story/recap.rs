//! Where the story stands, and a roll call.

use protocol::{Hero, HeroState, View};

use crate::Link;
use crate::ui::{self, FLAME, Menu};

pub(super) fn menu(view: &View, link: &Link) -> Menu<()> {
    let party = &view.party;
    let chapter = party.chapter.as_ref().and_then(|scene| view.look(scene));
    let standing = format!(
        "Floor {}, {}. Level {}. Embers: {}. Gold: {}.",
        view.depth, party.place, party.level, party.embers, party.gold
    );
    let roll: Vec<String> = view.heroes().map(|hero| roll_call(hero, view, link)).collect();
    Menu::new("The story so far")
        .say(chapter.map_or("", |look| &look.about))
        .say_in(FLAME, standing)
        .say(roll.join("\n"))
}

fn roll_call(hero: &Hero, view: &View, link: &Link) -> String {
    let class = view.sheet(hero.id).and_then(|sheet| view.look(&sheet.class)).map_or("", |look| &look.name);
    let presence = match hero.state {
        _ if link.table().is_some_and(|(table, _)| table.offline.contains(&hero.id)) => "not back yet",
        HeroState::Down => "here, and down",
        _ => "here",
    };
    format!(
        "{} {} {:>3}/{:<3}  {presence}",
        ui::fit(&hero.name, 13),
        ui::fit(class, 11),
        hero.hp,
        hero.max_hp
    )
}

use protocol::{Collection, Find, PlayerRecord};

use super::Choice;
use crate::ui::grammar::capitalised;
use crate::ui::{self, FAINT, FLAME, Menu, TEXT};

pub(super) fn list(title: &str, Collection { found, size, .. }: &Collection, advice: &str) -> Menu<Choice> {
    let menu = Menu::new(format!("{title}: {} of {size}", found.len())).colored_text(FAINT, advice);
    found.iter().fold(menu, |menu, find| {
        menu.entry(None, capitalised(&find.name), Choice::Nothing).detail(vec![(find.about.clone(), TEXT)])
    })
}

pub(super) fn badges(PlayerRecord { badges, badges_left, .. }: &PlayerRecord) -> Menu<Choice> {
    let menu = Menu::new(format!("Badges: {} of {}", badges.found.len(), badges.size));
    let add = |menu: Menu<Choice>, badge: &Find, (mark, color)| {
        let label = format!("{} {mark}", ui::fit(&badge.name, 28));
        menu.entry(None, label, Choice::Nothing).detail(vec![(badge.about.clone(), color)])
    };
    let menu = badges.found.iter().fold(menu, |menu, badge| add(menu, badge, ("earned", FLAME)));
    badges_left.iter().fold(menu, |menu, badge| add(menu, badge, ("", TEXT)))
}

//! The menu that explains each rung of the ladder.

use protocol::{Action, Look, View};

use crate::screens::game::Context;
use crate::screens::game::intent::Intent;
use crate::ui::{self, Menu, TEXT};

/// The rungs with their numbers, from the first up.
pub(crate) fn rungs(view: &View) -> Vec<(u32, &Look)> {
    let mut rungs: Vec<_> =
        view.legend.values().filter_map(|look| Some((look.rung.as_ref()?.number, &**look))).collect();
    rungs.sort_by_key(|&(number, _)| number);
    rungs
}

pub(crate) fn top_rung(cx: Context<'_>) -> u32 {
    cx.game.table().map_or(0, |table| table.top_rung)
}

pub(super) fn menu(cx @ Context { view, .. }: Context<'_>) -> Menu<Intent> {
    let set = |challenge| Intent::Act(Action::SetChallenge { challenge });
    let mut menu = Menu::new("The ladder")
        .text(
            "Each rung adds its rule to those below it, and earns more points. A win opens the next for \
             everyone in the party.",
        )
        .choice('n', "No rung", set(0))
        .detail(vec![("The rules of normal.".into(), TEXT)]);
    for (number, look) in rungs(view) {
        let (note, intent) =
            if number > top_rung(cx) { (", not open yet", Intent::Nothing) } else { ("", set(number)) };
        let label = format!("{} rung {number}{note}", ui::fit(&look.name, 20));
        let key = char::from_digit(number % 10, 10).filter(|_| number <= 10);
        menu = menu.entry(key, label, intent).detail(vec![(look.about.to_string(), TEXT)]);
        if number as usize == view.party.rungs.len() {
            menu = menu.select_last();
        }
    }
    menu
}

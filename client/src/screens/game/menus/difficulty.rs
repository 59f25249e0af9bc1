//! The hearth's choice of a difficulty, or of a rung of the ladder.

use protocol::{Action, Difficulty, Look, View};

use crate::screens::game::Context;
use crate::screens::game::intent::{Intent, MenuId};
use crate::screens::game::text::hardness::{custom, name};
use crate::ui::{self, FAINT, FLAME, Menu, TEXT};

pub(super) fn add_choices(menu: Menu<Intent>, cx @ Context { view, .. }: Context<'_>) -> Menu<Intent> {
    let (label, meaning) = match (custom(view), view.party.difficulty) {
        (Some(look), _) => (name(view), &*look.about),
        (_, Difficulty::Easy) => (name(view), "Weaker monsters, and more embers."),
        (_, Difficulty::Hard) => (name(view), "Stronger monsters, and fewer embers."),
        _ if !view.party.rungs.is_empty() => ("normal".into(), "The ladder stands on normal."),
        _ if top_rung(cx) > 0 => (name(view), "Careful play wins about half of its runs."),
        _ => ("normal (new here? try easy)".into(), "Careful play wins about half of its runs."),
    };
    let menu = menu
        .choice('D', format!("Difficulty: {label}"), Intent::Act(next_difficulty(view)))
        .detail(vec![(meaning.into(), TEXT), ("Choose this to change it for everyone.".into(), FAINT)]);
    if top_rung(cx) == 0 {
        return menu;
    }
    let rules = view
        .party
        .rungs
        .iter()
        .filter_map(|kind| Some(view.look(kind)?.name.to_string()))
        .collect::<Vec<_>>();
    let rung = if rules.is_empty() { "not in use".into() } else { format!("rung {}", rules.len()) };
    let detail = [(format!("The party has opened rung {}.", top_rung(cx)), TEXT), (rules.join(", "), FLAME)];
    menu.choice('R', format!("Ladder: {rung}"), Intent::Menu(MenuId::Ladder)).detail(detail.into())
}

/// Normal is followed by easy, hard, and then the difficulties that a pack has added.
fn next_difficulty(view: &View) -> Action {
    let party = &view.party;
    let mut added = view.legend.iter().filter(|(_, look)| look.difficulty.is_some()).map(|(id, _)| id);
    let next_added = added.find(|&id| Some(id) > party.custom_difficulty.as_ref());
    let difficulty = match (party.custom_difficulty.is_some(), party.difficulty, next_added) {
        (true, _, Some(id)) | (_, Difficulty::Hard, Some(id)) => {
            return Action::SetCustomDifficulty { difficulty: id.clone() };
        }
        (true, ..) | (_, Difficulty::Hard, _) => Difficulty::Normal,
        (_, Difficulty::Easy, _) => Difficulty::Hard,
        _ => Difficulty::Easy,
    };
    Action::SetDifficulty { difficulty }
}

fn top_rung(cx: Context<'_>) -> u32 {
    cx.game.table().map_or(0, |table| table.top_rung)
}

pub(super) fn ladder(cx @ Context { view, .. }: Context<'_>) -> Menu<Intent> {
    let set = |challenge| Intent::ChangeSetup(Action::SetChallenge { challenge });
    let mut menu = Menu::new("The ladder")
        .text(
            "Each rung adds its rule to those below it, and earns more points. A win opens the next for \
             everyone in the party.",
        )
        .choice('n', "No rung", set(0))
        .detail(vec![("The rules of normal.".into(), TEXT)]);
    let mut rungs: Vec<(u32, &Look)> =
        view.legend.values().filter_map(|look| Some((look.rung.as_ref()?.number, &**look))).collect();
    rungs.sort_by_key(|&(number, _)| number);
    for (number, look) in rungs {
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

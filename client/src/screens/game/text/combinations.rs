//! Names the combinations that an aim or an ability takes part in.

use protocol::{Entity, Hero, Kind, View};
use ratatui::style::Color;
use tactics::{AimedAction, Combination, Finish, Partnership};

use super::describe;
use crate::screens::game::Context;
use crate::settings::keymap::{ABILITY_KEYS, Command};
use crate::ui::grammar::{joined, the};
use crate::ui::{self, ColoredText, GOOD};

const NAME_COLUMNS: usize = 10;

/// The shortest form, for the banner: "Finishes Scald!" or "Sets up Scald and Skid."
pub(crate) fn headline(aimed: &AimedAction<'_>) -> Option<String> {
    let finished = names(aimed.finishes().iter().map(|it| it.combination));
    let set_up = names(aimed.sets_up().iter().map(|it| it.combination));
    finished.map(|names| format!("Finishes {names}!")).or(set_up.map(|names| format!("Sets up {names}.")))
}

/// A line for each combination that the aim would finish or set up.
pub(crate) fn of_aim(view: &View, aimed: &AimedAction<'_>) -> ColoredText {
    let finish = |Finish { combination, target }| {
        let target = the(view.entity(target).map_or("target", Entity::name));
        let reason = format!("{target} is {}", describe::name(view, combination.status));
        match combination.name {
            Some(name) => (format!("Finishes {name}: {reason}."), GOOD),
            None => (format!("Does more, since {reason}."), GOOD),
        }
    };
    let set_ups = aimed.sets_up().into_iter().map(|it| set_up(view, &it));
    aimed.finishes().into_iter().map(finish).chain(set_ups).collect()
}

/// A line for each combination that the player's ability makes with the heroes who are present.
pub(crate) fn of_ability(Context { view, me, .. }: Context<'_>, ability: &Kind) -> ColoredText {
    let finish = |it: Partnership<'_>| {
        let what = it.combination.name.map_or("Does more".into(), |name| format!("Finishes {name}"));
        line(view, &it, &format!("{what} after"))
    };
    let set_ups = Partnership::started_by(view, me, ability).into_iter().map(|it| set_up(view, &it));
    set_ups.chain(Partnership::finished_by(view, me, ability).into_iter().map(finish)).collect()
}

/// Tells the player how to make one combination with a friend who is present.
pub(crate) fn lesson_hint(cx @ Context { view, me, .. }: Context<'_>) -> String {
    let abilities =
        || cx.sheet().into_iter().flat_map(|sheet| sheet.abilities.iter().take(ABILITY_KEYS)).enumerate();
    let partnerships = |of: for<'v> fn(&'v View, &'v Hero, &'v Kind) -> Vec<Partnership<'v>>| {
        let all = abilities().flat_map(move |(slot, ability)| {
            of(view, me, ability).into_iter().map(move |it| (slot, ability, it))
        });
        all.filter(|(.., it)| it.combination.name.is_some()).filter_map(move |(slot, ability, it)| {
            let (friend, key) = (&view.hero(it.friend)?.name, cx.key(Command::Ability(slot)));
            let theirs = it.ability.map_or("weapon", |kind| describe::name(view, kind));
            let keys = cx.for_keys_or_touch(format!(" with [{key}] [{key}]"), String::new());
            let own = format!("your {} on it{keys}", describe::name(view, ability));
            Some((own, format!("{}'s {theirs}", ui::clip(friend, NAME_COLUMNS)), it.combination.status))
        })
    };
    let finishes = || partnerships(|view, me, ability| Partnership::finished_by(view, me, ability));
    let is_on_a_foe =
        |status: &Kind| view.monsters().any(|foe| foe.conditions.iter().any(|it| it.look == *status));
    if let Some((own, _, status)) = finishes().find(|(.., status)| is_on_a_foe(status)) {
        format!("It is {} now, so use {own}.", describe::name(view, status))
    } else if let Some((own, theirs, _)) =
        partnerships(|view, me, ability| Partnership::started_by(view, me, ability)).next()
    {
        format!("Use {own}, and {theirs} can follow.")
    } else if let Some((own, theirs, _)) = finishes().next() {
        format!("After {theirs}, use {own}.")
    } else {
        "That takes two different classes, so just defeat it.".into()
    }
}

fn names<'a>(combinations: impl Iterator<Item = Combination<'a>>) -> Option<String> {
    let mut names: Vec<String> = combinations.filter_map(|it| it.name).map(String::from).collect();
    names.sort();
    names.dedup();
    (!names.is_empty()).then(|| joined(names))
}

fn set_up(view: &View, partnership: &Partnership<'_>) -> (String, Color) {
    let opening = partnership.combination.name.map_or("Sets up".into(), |name| format!("Sets up {name}:"));
    line(view, partnership, &opening)
}

/// `opening`, and then the friend's part, in that friend's colour.
fn line(view: &View, partnership: &Partnership<'_>, opening: &str) -> (String, Color) {
    let (friend, seat) =
        view.hero(partnership.friend).map_or(("a friend", 0), |hero| (&*hero.name, hero.seat));
    let ability = partnership.ability.map_or("weapon", |kind| describe::name(view, kind));
    (format!("{opening} {}'s {ability}.", ui::clip(friend, NAME_COLUMNS)), ui::hero_color(seat))
}

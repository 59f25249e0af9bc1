use std::cmp::Reverse;

use protocol::{Action, Hero, Kind, Look, View};

use super::text::{combinations, describe, looks};
use super::{Context, Intent, MenuId};
use crate::settings::keymap::Command;
use crate::ui::{self, ColoredText, FAINT, FLAME, Menu, TEXT, grammar};

pub(crate) fn all_classes(view: &View) -> impl Iterator<Item = (&Kind, &Look)> {
    view.legend.iter().filter(|(_, look)| look.class.is_some()).map(|(kind, look)| (kind, &**look))
}

/// The class with the most health is the easiest for a new player, so it is listed first.
pub(crate) fn toughest_first(view: &View) -> Vec<(&Kind, &Look)> {
    let mut classes: Vec<_> = all_classes(view).collect();
    classes.sort_by_key(|(_, look)| Reverse(max_hp(view, look)));
    classes
}

/// The class menu for a player who joins a run that has begun.
pub(super) fn classes(cx @ Context { view, me, .. }: Context<'_>) -> Menu<Intent> {
    let name = |hero: &Hero| if hero.id == cx.you() { "you".into() } else { ui::clip(&hero.name, 12) };
    let mut menu = Menu::new("Choose your class, before your first move");
    for (kind, look) in toughest_first(view) {
        let has_class = |hero: &&Hero| view.sheet(hero.id).is_some_and(|sheet| sheet.class == *kind);
        let players: Vec<String> = view.heroes().filter(has_class).map(name).collect();
        let label =
            format!("{} {:>3} health   {}", ui::fit(&look.name, 12), max_hp(view, look), players.join(", "));
        let choose = Intent::Act(Action::Become { class: kind.clone() });
        menu = menu.list([(label, choose)]).icon(kind).detail(class_detail(view, look));
        if has_class(&me) {
            menu = menu.select_last();
        }
    }
    menu
}

pub(crate) fn max_hp(view: &View, class: &Look) -> u32 {
    let gained = view.party.level.saturating_sub(1);
    class.class.as_ref().map_or(0, |class| class.hp.saturating_add(class.hp_per_level.saturating_mul(gained)))
}

pub(crate) fn class_detail(view: &View, look: &Look) -> ColoredText {
    let abilities = look.class.iter().flat_map(|class| &class.abilities).filter_map(|kind| view.look(kind));
    let abilities = abilities.map(|ability| (format!("{}: {}", ability.name, ability.about), FAINT));
    let subclasses = look.class.iter().flat_map(|class| &class.subclasses).filter_map(|kind| view.look(kind));
    let subclasses: Vec<String> = subclasses.map(|look| look.name.to_string()).collect();
    let later = (!subclasses.is_empty()).then(|| (format!("At level 2: {}.", subclasses.join(", ")), FAINT));
    [(look.about.to_string(), FLAME)].into_iter().chain(abilities).chain(later).collect()
}

pub(super) fn perks(cx: Context<'_>) -> Menu<Intent> {
    let (title, advice) = match cx.is_offered_subclass() {
        true => ("Choose your subclass", "You choose only once. It costs no time, and it can wait."),
        false => ("Choose a perk", "It costs no time, and it can wait."),
    };
    let menu = Menu::new(title).colored_text(FAINT, advice).show_all_details();
    cx.sheet().into_iter().flat_map(|sheet| &sheet.offer).fold(menu, |menu, perk| {
        let look = cx.view.look(perk);
        let taught = look.filter(|look| look.subclass).into_iter().flat_map(|look| &look.traits.abilities);
        let taught = taught.filter_map(|kind| cx.view.look(kind));
        let taught =
            taught.map(|it| (format!("{} ({}): {}", it.name, describe::ability_stats(it), it.about), FAINT));
        menu.list([(describe::name(cx.view, perk).into(), Intent::Act(Action::Learn { perk: perk.clone() }))])
            .detail(looks::about(look).into_iter().chain(taught).collect())
    })
}

pub(super) fn sheet(cx @ Context { view, me, .. }: Context<'_>) -> Menu<Intent> {
    let Some(sheet) = cx.sheet() else { return Menu::new("Hero").text("Nothing is known of you.") };
    let party = &view.party;
    let wounds =
        if me.wounds > 0 { format!(", {}", grammar::counted(me.wounds, "wound")) } else { String::new() };
    let stats = [
        format!("Level {}, and {}% of the way to the next.", party.level, party.progress),
        format!("Health {}/{}, sparks {}/{}{wounds}.", me.hp, me.max_hp, me.sparks, me.max_sparks),
        describe::hero_stats(sheet),
    ];
    let label = |kind, note: String| format!("{} {note}", ui::fit(describe::name(view, kind), 20));
    let about = |kind| looks::about(view.look(kind));
    let mut menu = Menu::new(format!("{}, {}", me.name, describe::name(view, &sheet.class)))
        .prose(stats.map(|line| (line, TEXT)).into())
        .choice_if(
            cx.has_perk_offer(),
            '+',
            format!("Choose {}", cx.offer_name()),
            Intent::Menu(MenuId::Perks),
        );
    for (slot, kind) in sheet.abilities.iter().enumerate() {
        let stats = view.look(kind).map(describe::ability_stats).unwrap_or_default();
        let command = Command::Ability(slot);
        menu = menu
            .entry(cx.key(command).char(), label(kind, stats), Intent::Command(command))
            .icon(kind)
            .detail([about(kind), combinations::of_ability(cx, kind)].concat());
    }
    let is_subclass = |kind| view.look(kind).is_some_and(|look| look.subclass);
    let perks =
        sheet.perks.iter().map(|perk| (perk, if is_subclass(perk) { "subclass" } else { "perk" }.to_owned()));
    let relics = cx.pack().filter(|item| cx.view.is_relic(item)).map(|item| (&item.look, "relic".to_owned()));
    let curses = sheet.curses.iter().map(|curse| (curse, "curse".to_owned()));
    let rungs = party.rungs.iter().zip(1..).map(|(rung, number)| (rung, format!("rung {number}")));
    let conditions =
        me.conditions.iter().map(|condition| (&condition.look, grammar::counted(condition.rounds, "round")));
    for (kind, note) in conditions.chain(relics).chain(curses).chain(perks).chain(rungs) {
        menu = menu.entry(None, label(kind, note), Intent::Nothing).detail(about(kind));
    }
    menu
}

//! The pages of a record's history, and the words for one finished run.

use protocol::{Build, Difficulty, FindKind, HeroCard, PastRun, PlayerRecord, Role, RunCard, Status, text};

use super::{Choice, Page, RecordRequest};
use crate::ui::grammar::{capitalised, counted, joined, lowercase_article};
use crate::ui::{self, ColoredText, FAINT, FLAME, GOOD, Menu, TEXT};

/// With more new foes or relics than this, the news gives only their number.
const MAX_NAMED: usize = 3;

pub(super) fn history(record: &PlayerRecord, only_together: bool) -> Menu<Choice> {
    let menu = Menu::new(if only_together { "This party's runs" } else { "History" });
    let menu = if record.history.is_empty() { menu.text("You have finished no run here yet.") } else { menu };
    let runs = record.history.iter().enumerate().filter(|(_, run)| run.together || !only_together);
    let menu = runs.fold(menu, |menu, (nth, run)| {
        let (card, friends) = (&run.card, friends(run));
        let company = if friends.is_empty() { "alone".into() } else { format!("with {}", joined(friends)) };
        let label = format!(
            "{}  {} {} {}",
            card.day,
            ui::fit(&result(card), 16),
            ui::fit(&difficulty(card), 7),
            ui::clip(&company, 24)
        );
        let own = run.you.and_then(|you| heroes(run).nth(you as usize));
        menu.entry(None, label, Choice::Open(Page::Run(nth))).detail(
            [(ending(run), TEXT)]
                .into_iter()
                .chain(own.map(|(hero, build)| (hero_line(hero, build), FLAME)))
                .collect(),
        )
    });
    let skip = record.history.len() as u32;
    menu.choice_if(skip < record.runs, 'o', "Older runs", Choice::Request(RecordRequest::Older { skip }))
}

pub(super) fn run(run: &PastRun, can_watch: bool) -> Menu<Choice> {
    let watch = Choice::Request(RecordRequest::Watch { run: run.card.run.clone() });
    let menu = Menu::new(format!("{}: {}", run.card.day, result(&run.card))).text(ending(run));
    let menu = heroes(run).fold(menu, |menu, (hero, build)| {
        menu.entry(None, hero_name(hero, build), Choice::Nothing)
            .detail(build.map(build_detail).unwrap_or_default())
    });
    let route =
        if run.route.is_empty() { "This run's route was not kept.".into() } else { run.route.join(", ") };
    let news = if run.news.is_empty() { vec![("Nothing was new.".into(), FAINT)] } else { news(run) };
    menu.entry(None, "The route", Choice::Nothing)
        .detail(vec![(route, TEXT)])
        .entry(None, "What was new", Choice::Nothing)
        .detail(news)
        .choice(
            'c',
            "Copy a few lines for a chat",
            Choice::Request(RecordRequest::Copy(chat_lines(run).join("\n"))),
        )
        .detail(chat_lines(run).into_iter().map(|line| (line, FAINT)).collect())
        .choice_if(can_watch && run.has_replay, 'w', "Watch the replay", watch)
}

/// What the run added to the record, a line for each sort.
pub(crate) fn news(run: &PastRun) -> ColoredText {
    let of = |kind| run.news.iter().filter(move |find| find.kind == kind);
    let names = |kind| of(kind).map(|find| find.name.clone()).collect::<Vec<_>>();
    let few = |kind, noun| match names(kind) {
        names if names.len() > MAX_NAMED => counted(names.len() as u32, noun),
        names => joined(names),
    };
    let rung = of(FindKind::Rung).map(|rung| (format!("Rung {} is open: {}.", rung.id, rung.name), GOOD));
    let lines = [
        (FindKind::Badge, format!("New badges: {}.", joined(names(FindKind::Badge))), GOOD),
        (
            FindKind::Subclass,
            format!("Your first win with the {}.", joined(names(FindKind::Subclass))),
            FLAME,
        ),
        (FindKind::Relic, format!("New to your relics: {}.", few(FindKind::Relic, "relic")), FLAME),
        (FindKind::Monster, format!("New to your bestiary: {}.", few(FindKind::Monster, "foe")), FLAME),
    ];
    let lines = lines.into_iter().filter(|(kind, ..)| of(*kind).next().is_some());
    rung.chain(lines.map(|(_, line, color)| (line, color))).collect()
}

/// A summary to paste into a chat. It has no seed and no link, so it spoils no daily run and lets no one in.
pub(crate) fn chat_lines(run: &PastRun) -> Vec<String> {
    let card = &run.card;
    let length = card.length.as_deref().unwrap_or("full");
    let points = card.points.map(|points| format!(", {}", counted(points, "point"))).unwrap_or_default();
    let heading = format!("Torchbound, {}: {length} run, {}{points}", card.day, difficulty(card));
    let lines =
        [heading, ending(run)].into_iter().chain(heroes(run).map(|(hero, build)| hero_line(hero, build)));
    lines.map(|line| text::printable(&line)).collect()
}

pub(crate) fn result(card: &RunCard) -> String {
    match (card.status, card.role) {
        (Status::Victory, _) => "Victory".into(),
        (_, Role::Flight) => "Fell fleeing".into(),
        _ => format!("Fell on floor {}", card.depth),
    }
}

pub(crate) fn difficulty(card: &RunCard) -> String {
    hardness(card.difficulty, card.custom_difficulty.as_deref(), card.challenge as usize)
}

/// For example "easy" or "rung 3".
pub(crate) fn hardness(difficulty: Difficulty, custom_name: Option<&str>, rung: usize) -> String {
    match (custom_name, difficulty) {
        (Some(name), _) => name.into(),
        _ if rung > 0 => format!("rung {rung}"),
        (_, Difficulty::Easy) => "easy".into(),
        (_, Difficulty::Hard) => "hard".into(),
        _ => "normal".into(),
    }
}

fn ending(PastRun { card, felled_by, .. }: &PastRun) -> String {
    let cause = felled_by.as_ref().map(|cause| format!(" The last blow: {cause}.")).unwrap_or_default();
    match card.status {
        Status::Victory => format!("Brought the fire home at level {}.", card.level),
        _ => format!("Fell in {} at level {}.{cause}", lowercase_article(&card.place), card.level),
    }
}

fn heroes(run: &PastRun) -> impl Iterator<Item = (&HeroCard, Option<&Build>)> {
    run.card.heroes.iter().enumerate().map(|(nth, hero)| (hero, run.builds.get(nth)))
}

fn friends(run: &PastRun) -> Vec<String> {
    let others =
        (0..).zip(&run.card.heroes).filter(|&(nth, _)| Some(nth) != run.you && run.card.heroes.len() > 1);
    others.map(|(_, hero)| hero.name.clone()).collect()
}

fn hero_name(hero: &HeroCard, build: Option<&Build>) -> String {
    let subclass = build.and_then(|build| build.subclass.as_ref()).map(|name| format!(" ({name})"));
    format!("{} the {}{}", hero.name, hero.class, subclass.unwrap_or_default())
}

fn hero_line(hero: &HeroCard, build: Option<&Build>) -> String {
    let things: Vec<&str> =
        build.iter().flat_map(|it| it.relics.iter().chain(&it.curses)).map(String::as_str).collect();
    let things = if things.is_empty() { String::new() } else { format!(": {}", things.join(", ")) };
    hero_name(hero, build) + &things
}

fn build_detail(Build { perks, gear, relics, curses, .. }: &Build) -> ColoredText {
    let lists =
        [("relics", relics, FLAME), ("curses", curses, FLAME), ("gear", gear, TEXT), ("perks", perks, TEXT)];
    let filled = lists.into_iter().filter(|(_, names, _)| !names.is_empty());
    filled
        .map(|(what, names, color)| (format!("{}: {}.", capitalised(what), names.join(", ")), color))
        .collect()
}

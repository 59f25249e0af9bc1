use protocol::{PastRun, Ranking, Role, Status, View};

use super::Intent;
use super::text::{hardness, route};
use crate::screens::game::intent::MenuId;
use crate::screens::record::past_runs;
use crate::ui::{self, FAINT, GOOD, HARM, Menu, TEXT, grammar};

const COLUMNS: [&str; 7] = ["slain", "dealt", "taken", "healed", "lifts", "gifts", "falls"];
const NAME_COLUMNS: usize = 10;

/// Who can see a run on a scoreboard.
#[derive(Clone, Copy)]
pub(crate) enum Audience {
    Everyone,
    ThisMachine,
    NoOne,
}

impl Audience {
    pub(crate) fn of(is_remote: bool, is_private: bool) -> Self {
        match (is_remote, is_private) {
            (false, _) => Self::ThisMachine,
            (true, true) => Self::NoOne,
            (true, false) => Self::Everyone,
        }
    }
}

/// The summary of a run that is over. The caller adds the choices.
pub(crate) fn menu<T: Clone>(
    view: &View,
    ranking: Ranking,
    audience: Audience,
    in_record: Option<&PastRun>,
) -> Menu<T> {
    let party = &view.party;
    let (title, verdict) = match view.status {
        Status::Victory => {
            ("Victory", ("The last stairs are behind you, and the torch still burns.".into(), GOOD))
        }
        _ => (
            "Game over",
            (format!("The torch goes out in {}.", grammar::lowercase_article(&party.place)), HARM),
        ),
    };
    let names: Vec<_> = view.heroes().map(|hero| ui::clip(&hero.name, NAME_COLUMNS)).collect();
    // In the last stage (`Flight`) the party climbs back up, so `depth` is not the deepest floor reached.
    let result = match (party.role, view.status) {
        (Role::Flight, Status::Victory) => "brought the fire home".into(),
        (Role::Flight, _) => "won the fire, and fell on the way home".into(),
        _ => format!("reached floor {}", view.depth),
    };
    let difficulty = grammar::capitalised(&hardness::name(view));
    let ranked = match (ranking, audience) {
        _ if party.practice => ", a practice run",
        (Ranking::Daily, Audience::NoOne) => ", the daily run, but private and on no board",
        (Ranking::Daily, _) => ", the daily run",
        (Ranking::Ranked, Audience::NoOne) => ", private and on no board",
        (Ranking::Ranked, Audience::ThisMachine) => ", on this machine's board",
        (Ranking::Ranked, Audience::Everyone) => ", ranked",
        _ => ", unranked",
    };
    let length = route::length(&view.route).map(|length| format!(", {length}")).unwrap_or_default();
    let seed = party.seed.as_ref().map(|seed| format!(" Seed: {seed}")).unwrap_or_default();
    let mut rows = vec![(format!("{:NAME_COLUMNS$} {}  last felled by", "", COLUMNS.join(" ")), FAINT)];
    let mut sentences = Vec::new();
    for hero in view.heroes() {
        let Some(tally) = view.sheet(hero.id).and_then(|sheet| sheet.tally.as_ref()) else { continue };
        let counts =
            [tally.kills, tally.dealt, tally.taken, tally.healed, tally.lifts, tally.gifts, tally.falls];
        let cells: String =
            counts.iter().zip(COLUMNS).map(|(count, column)| format!(" {count:>0$}", column.len())).collect();
        let (name, felled_by) = (ui::fit(&hero.name, NAME_COLUMNS), tally.felled_by.as_deref().unwrap_or(""));
        rows.push((format!("{name}{cells}  {felled_by}"), ui::hero_color(hero.seat)));
        let counts: Vec<_> =
            counts.iter().zip(COLUMNS).map(|(count, column)| format!("{count} {column}")).collect();
        let fall =
            tally.felled_by.as_ref().map(|cause| format!(" Last felled by: {cause}.")).unwrap_or_default();
        sentences.push((format!("{}: {}.{fall}", hero.name, counts.join(", ")), ui::hero_color(hero.seat)));
    }
    Menu::new(title)
        .prose(vec![
            verdict,
            (format!("{} {result} at level {}.", grammar::joined(names), party.level), TEXT),
            (format!("{difficulty}{length}{ranked}.{seed}"), FAINT),
        ])
        .prose(in_record.map(past_runs::news).unwrap_or_default())
        .table(if rows.len() > 1 { rows } else { Vec::new() })
        .table_in_words(sentences)
}

pub(super) fn chat_lines(run: Option<&PastRun>) -> Menu<Intent> {
    let lines = run.map(past_runs::chat_lines).unwrap_or_default();
    let copy = Intent::Copy(lines.join("\n"));
    let prose: Vec<_> = lines.into_iter().map(|line| (line, TEXT)).collect();
    Menu::new("A few lines for a chat")
        .table(prose.clone())
        .table_in_words(prose)
        .choice('c', "Copy them", copy)
        .detail(vec![("Some terminals forbid that. There, hold Shift and select them.".into(), FAINT)])
        .choice('r', "Return", Intent::Menu(MenuId::Main))
}

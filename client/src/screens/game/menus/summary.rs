//! The end of a run: who did what, and what felled them.

use protocol::{Difficulty, Ranking, Role, Status, View};

use super::Choice;
use crate::screens::game::text::describe;
use crate::ui::{self, FAINT, GOOD, HARM, Menu, TEXT};

const COLUMNS: [&str; 7] = ["slain", "dealt", "taken", "healed", "lifts", "gifts", "falls"];
const NAME: usize = 10;

pub(super) fn summary(view: &View, ranking: Ranking) -> Menu<Choice> {
    let party = &view.party;
    let (title, verdict) = match view.status {
        Status::Victory => {
            ("Victory", ("The last stairs are behind you, and the torch still burns.".into(), GOOD))
        }
        _ => ("Game over", (format!("The torch goes out in {}.", in_a_sentence(&party.place)), HARM)),
    };
    let names: Vec<_> = view.heroes().map(|hero| ui::clip(&hero.name, NAME)).collect();
    // The way home counts its floors down again.
    let deed = match (party.role, view.status) {
        (Role::Flight, Status::Victory) => "brought the fire home".into(),
        (Role::Flight, _) => "won the fire, and fell on the way home".into(),
        _ => format!("reached floor {}", view.depth),
    };
    let difficulty = match party.difficulty {
        Difficulty::Easy => "Easy",
        Difficulty::Hard => "Hard",
        _ => "Normal",
    };
    let standing = match ranking {
        _ if party.practice => ", a practice run",
        Ranking::Daily => ", the daily run",
        Ranking::Ranked => ", ranked",
        _ => ", unranked",
    };
    let seed = party.seed.as_ref().map(|seed| format!(" Seed: {seed}")).unwrap_or_default();
    let mut rows = vec![(format!("{:NAME$} {}  last felled by", "", COLUMNS.join(" ")), FAINT)];
    for hero in view.heroes() {
        let Some(did) = view.sheet(hero.id).and_then(|sheet| sheet.tally.as_ref()) else { continue };
        let counts = [did.kills, did.dealt, did.taken, did.healed, did.lifts, did.gifts, did.falls];
        let cells: String =
            counts.iter().zip(COLUMNS).map(|(count, column)| format!(" {count:>0$}", column.len())).collect();
        let row = format!("{}{cells}  {}", ui::fit(&hero.name, NAME), did.felled_by.as_deref().unwrap_or(""));
        rows.push((row, ui::hero_color(hero.seat)));
    }
    Menu::new(title)
        .prose(vec![
            verdict,
            (format!("{} {deed} at level {}.", describe::joined(names), party.level), TEXT),
            (format!("{difficulty}{standing}.{seed}"), FAINT),
        ])
        .table(if rows.len() > 1 { rows } else { Vec::new() })
}

fn in_a_sentence(place: &str) -> String {
    place.strip_prefix("The ").map_or(place.into(), |rest| format!("the {rest}"))
}

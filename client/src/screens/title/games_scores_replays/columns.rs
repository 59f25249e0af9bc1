use protocol::{Ranking, Role, RunCard, Status};
use ratatui::style::Color;

use super::ListKind;
use crate::screens::record::past_runs::{self, difficulty};
use crate::ui::{FAINT, FLAME, GOOD, TEXT};

pub(super) struct Column {
    pub heading: &'static str,
    /// `None` means that the column takes an equal share of the remaining width.
    pub width: Option<usize>,
    /// Hidden in a narrow window.
    pub optional: bool,
    /// Gives the text and colour of a run's cell. The `usize` is the run's position in the list, from 1.
    pub cell: fn(usize, &RunCard) -> (String, Color),
}

const fn column(heading: &'static str, width: usize, cell: fn(usize, &RunCard) -> (String, Color)) -> Column {
    Column { heading, width: Some(width), optional: false, cell }
}

const RANK: Column = column("  #", 3, |position, run| match position {
    _ if run.retry => ("  -".into(), FAINT),
    ..=3 => (format!("{position:3}"), FLAME),
    _ => (format!("{position:3}"), FAINT),
});
const POINTS: Column = column("Points", 6, |_, run| {
    (format!("{:6}", run.points.unwrap_or(0)), if run.retry { FAINT } else { TEXT })
});
const GAME: Column = Column { width: None, ..column("Game", 0, |_, run| (run.game.clone(), TEXT)) };
const PARTY: Column = Column { width: None, ..column("Party", 0, |_, run| (party(run), TEXT)) };
const FLOOR: Column = column("Floor", 6, |_, run| match run.role {
    Role::Hearth => ("hearth".into(), GOOD),
    Role::Flight => ("flight".into(), FLAME),
    _ => (run.depth.to_string(), TEXT),
});
const RESULT: Column = column("Result", 16, |_, run| result(run));
const DIFFICULTY: Column = Column {
    optional: true,
    ..column("Mode", 7, |_, run| match run.ranking {
        Ranking::Daily => ("daily".into(), FLAME),
        _ => (difficulty(run), FAINT),
    })
};
const ROOM: Column = column("Room", 4, |_, run| match run.room {
    0 => ("none".into(), FAINT),
    room => (room.to_string(), TEXT),
});
const NOW: Column =
    column("Now", 7, |_, run| if run.active { ("playing".into(), GOOD) } else { ("resting".into(), FAINT) });
const TRY: Column = column("Try", 5, |_, run| (if run.retry { "again" } else { "first" }.into(), FAINT));
const DAY: Column = Column { optional: true, ..column("Began", 10, |_, run| (run.day.to_string(), FAINT)) };
const ID: Column = column("Run", 8, |_, run| (run.run.chars().take(8).collect(), FAINT));

pub(super) fn for_list(kind: ListKind) -> &'static [Column] {
    match kind {
        ListKind::Games => &[GAME, PARTY, FLOOR, DIFFICULTY, ROOM, NOW],
        ListKind::Best => &[RANK, POINTS, PARTY, RESULT, DIFFICULTY, DAY],
        ListKind::Daily(_) => &[RANK, POINTS, PARTY, RESULT, TRY],
        ListKind::Replays => &[ID, PARTY, RESULT, DIFFICULTY, DAY],
    }
}

pub(super) fn empty_message(kind: ListKind) -> &'static str {
    match kind {
        ListKind::Games => "No game is open here. A private one needs its link.",
        ListKind::Best => "No run has been finished yet. The first, won or lost, takes first place.",
        ListKind::Daily(None) => "No one has finished today's run yet.",
        ListKind::Daily(Some(_)) => "No one finished that day's run.",
        ListKind::Replays => "There is nothing to watch yet. Every run is recorded.",
    }
}

pub(super) fn details(run: &RunCard) -> [String; 2] {
    let heroes = run.heroes.iter().map(|hero| {
        let companion = if hero.companion { " (companion)" } else { "" };
        match hero.class.is_empty() {
            true => format!("{}{companion}", hero.name),
            false => format!("{} the {}{companion}", hero.name, hero.class),
        }
    });
    let notes = [
        (run.ranking == Ranking::Unranked, "unranked"),
        (run.retry, "not a first try, so it has no rank"),
        (run.assisted && run.ranking != Ranking::Unranked, "with companions: 75% of the points"),
    ];
    let notes: String =
        notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| format!(" · {note}")).collect();
    let length = run.length.as_ref().map(|id| format!(" · {id} run")).unwrap_or_default();
    [
        heroes.collect::<Vec<_>>().join(", "),
        format!("{} · level {} · {}{length}{notes}", run.place, run.level, difficulty(run)),
    ]
}

fn party(run: &RunCard) -> String {
    let humans: Vec<_> = run.heroes.iter().filter(|hero| !hero.companion).map(|hero| &*hero.name).collect();
    match run.heroes.len() - humans.len() {
        0 => humans.join(", "),
        companions => format!("{} +{companions}", humans.join(", ")),
    }
}

fn result(run: &RunCard) -> (String, Color) {
    match (run.status, run.role) {
        (Status::Victory, _) => (past_runs::result(run), GOOD),
        (Status::Playing, Role::Hearth) => ("At the hearth".into(), FAINT),
        (Status::Playing, Role::Flight) => ("On the way home".into(), FAINT),
        (Status::Playing, _) => (format!("Now on floor {}", run.depth), FAINT),
        (_, Role::Flight) => (past_runs::result(run), FLAME),
        _ => (past_runs::result(run), TEXT),
    }
}

//! What a run counts for, and the card that shows it to those outside.

use protocol::{Day, Difficulty, Event, Ranking, Role, RunCard, Status};
use serde::{Deserialize, Serialize};

use super::roster::Roster;

const PER_FLOOR: u32 = 100;
const PER_LEVEL: u32 = 10;
const FOR_THE_FIRE: u32 = 500;
const FOR_VICTORY: u32 = 1000;
/// Only in a victory: hoarding embers must not make a defeat worth more.
const PER_EMBER: u32 = 50;
const ASSISTED_PERCENT: u32 = 75;

/// What a score needs, and the game itself does not keep.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ScoreState {
    pub ranking: Ranking,
    pub began: Day,
    /// The flight home counts the floors down again.
    pub deepest: u32,
    pub assisted: bool,
}

impl ScoreState {
    pub(crate) fn new(ranking: Ranking, began: Day) -> Self {
        Self { ranking, began, ..Self::default() }
    }

    pub(crate) fn follow(&mut self, roster: &Roster, events: &[Event]) {
        self.assisted |= !roster.companions.is_empty() || !roster.lent.is_empty();
        for event in events {
            if let Event::Arrived { depth } = *event {
                self.deepest = self.deepest.max(depth);
            }
        }
    }
}

pub(super) fn points(run: &RunCard, embers: u32) -> u32 {
    let fire = if run.role == Role::Flight { FOR_THE_FIRE } else { 0 };
    let victory = if run.status == Status::Victory { FOR_VICTORY + PER_EMBER * embers } else { 0 };
    let difficulty_percent = match run.difficulty {
        Difficulty::Easy => 50,
        Difficulty::Hard => 150,
        _ => 100,
    };
    let points = (PER_FLOOR * run.depth + PER_LEVEL * run.level + fire + victory) * difficulty_percent / 100;
    if run.assisted { points * ASSISTED_PERCENT / 100 } else { points }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_count_depth_level_the_fire_and_victory_by_difficulty_and_help() {
        let won = r#""depth":12,"level":10,"role":"flight","status":"victory""#;
        for (card, expected) in [
            (r#""depth":3,"level":2,"status":"defeat""#.to_owned(), 320),
            (r#""depth":12,"level":10,"role":"flight","status":"defeat""#.to_owned(), 1800),
            (won.to_owned(), 2900),
            (format!(r#"{won},"difficulty":"easy""#), 1450),
            (format!(r#"{won},"difficulty":"hard""#), 4350),
            (format!(r#"{won},"assisted":true"#), 2175),
        ] {
            assert_eq!(points(&serde_json::from_str(&format!("{{{card}}}")).unwrap(), 2), expected, "{card}");
        }
    }
}

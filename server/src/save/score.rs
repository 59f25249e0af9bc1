use protocol::{Day, Difficulty, Event, Ranking, Role, RunCard, Status, Stop};
use serde::{Deserialize, Serialize};

use super::roster::Roster;

const PER_FLOOR: u32 = 100;
const PER_LEVEL: u32 = 10;
const FIRE_BONUS: u32 = 500;
const VICTORY_BONUS: u32 = 1000;
/// Points for each unspent ember (spare life). Only a victory earns them, so hoarding never improves a
/// defeat.
const PER_EMBER: u32 = 50;
const PERCENT_PER_RUNG: u32 = 15;
const ASSISTED_PERCENT: u32 = 75;

/// The inputs to the score that the engine does not track.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ScoreState {
    pub ranking: Ranking,
    pub began: Day,
    /// The deepest floor reached. It can differ from the current floor, since a run ends by climbing back up.
    pub deepest: u32,
    /// Whether a bot has played a hero since the party set out.
    pub assisted: bool,
}

impl ScoreState {
    pub(crate) fn update(&mut self, roster: &Roster, events: &[Event]) {
        self.assisted |= !roster.companions.is_empty() || !roster.stand_ins.is_empty();
        for event in events {
            if let Event::Arrived { depth } = *event {
                self.deepest = self.deepest.max(depth);
            }
        }
    }
}

pub(super) fn points(run: &RunCard, visited: &[Stop], embers: u32) -> u32 {
    let fire = if run.role == Role::Flight { FIRE_BONUS } else { 0 };
    let victory = if run.status == Status::Victory { VICTORY_BONUS + PER_EMBER * embers } else { 0 };
    let difficulty_percent = match run.difficulty {
        Difficulty::Easy => 50,
        Difficulty::Hard => 150,
        _ => 100 + PERCENT_PER_RUNG * run.challenge,
    };
    let points = (PER_FLOOR * floors(run, visited) + PER_LEVEL * run.level + fire + victory)
        * difficulty_percent
        / 100;
    if run.assisted { points * ASSISTED_PERCENT / 100 } else { points }
}

/// A full run scores its depth. Other lengths skip depths, more on some routes than on others, so they score
/// the number of floors reached. Side floors never count, since their reward is loot.
fn floors(run: &RunCard, visited: &[Stop]) -> u32 {
    let counts = |stop: &&Stop| !stop.side && stop.role == Role::Floor;
    match run.length {
        Some(_) => visited.iter().filter(counts).count() as u32,
        // The run's depth is then the side floor's, which the party may have reached on no other floor.
        None if visited.last().is_some_and(|stop| stop.side) => {
            visited.iter().filter(|stop| !stop.side).map(|stop| stop.depth).max().unwrap_or(0)
        }
        None => run.depth,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_depend_on_depth_level_outcome_difficulty_and_companions() {
        let won = r#""depth":12,"level":10,"role":"flight","status":"victory""#;
        for (card, expected) in [
            (r#""depth":3,"level":2,"status":"defeat""#.to_owned(), 320),
            (r#""depth":12,"level":10,"role":"flight","status":"defeat""#.to_owned(), 1800),
            (won.to_owned(), 2900),
            (format!(r#"{won},"difficulty":"easy""#), 1450),
            (format!(r#"{won},"difficulty":"hard""#), 4350),
            (format!(r#"{won},"assisted":true"#), 2175),
        ] {
            let run = serde_json::from_str(&format!("{{{card}}}")).unwrap();
            assert_eq!(points(&run, &[], 2), expected, "{card}");
        }
    }

    #[test]
    fn a_full_run_that_ends_on_a_side_floor_scores_nothing_for_it() {
        let visited = r#"[{"depth":1}, {"depth":2}, {"depth":3,"side":true}]"#;
        let visited: Vec<Stop> = serde_json::from_str(visited).unwrap();
        let card = serde_json::from_str(r#"{"depth":3,"level":2,"status":"defeat"}"#).unwrap();
        assert_eq!(points(&card, &visited, 2), 220);
    }

    #[test]
    fn a_short_run_scores_the_floors_that_it_reached_whatever_their_depths() {
        let visited = r#"[{}, {}, {}, {"side":true}, {"role":"arena"}, {"role":"flight"}]"#;
        let visited: Vec<Stop> = serde_json::from_str(visited).unwrap();
        for depth in [3, 6] {
            let card = format!(r#"{{"length":"short","depth":{depth},"level":2,"status":"defeat"}}"#);
            assert_eq!(points(&serde_json::from_str(&card).unwrap(), &visited, 2), 320);
        }
    }
}

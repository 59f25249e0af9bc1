use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::outcome::{Counts, GameResult, Outcome};

const MAX_LISTED: usize = 6;

pub(crate) struct Report<'r>(pub &'r [GameResult]);

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ended = |outcome| self.0.iter().filter(move |run| run.outcome == outcome);
        let (games, wins) = (self.0.len() as u64, ended(Outcome::Victory).count() as u64);
        let (lost, stuck) = (ended(Outcome::Defeat).count(), ended(Outcome::Stuck).count());
        writeln!(
            f,
            "{games} games played by bots: {wins} won ({}%), {lost} lost, {stuck} stuck",
            percent(wins, games)
        )?;

        let mut parties: BTreeMap<String, (u64, u64)> = BTreeMap::new();
        for run in self.0 {
            let mut classes: Vec<&str> = run.classes.iter().map(|class| class.as_str()).collect();
            classes.sort_unstable();
            let (wins, games) = parties.entry(classes.join("+")).or_default();
            (*wins, *games) = (*wins + u64::from(run.outcome == Outcome::Victory), *games + 1);
        }
        let parties =
            parties.iter().map(|(party, &(wins, games))| format!("{party} {}%", percent(wins, games)));
        write_list(f, "Wins by party", parties)?;
        let places = ended(Outcome::Defeat).map(|run| format!("{} ({})", run.place, run.depth));
        write_list(f, "Lost in", most_frequent(places))?;
        let killers = ended(Outcome::Defeat).filter_map(|run| Some(run.killer.as_ref()?.to_string()));
        write_list(f, "Lost to", most_frequent(killers))?;
        write_list(
            f,
            "Stuck",
            ended(Outcome::Stuck).map(|run| format!("seed {} in {}", run.seed, run.place)),
        )?;

        let total = |count: fn(&Counts) -> u64| self.0.iter().map(|run| count(&run.counts)).sum();
        let won =
            |count: fn(&Counts) -> u64| ended(Outcome::Victory).map(|run| count(&run.counts)).sum::<u64>();
        let shared = percent(total(|it| it.actions_shared), total(|it| it.actions_in_danger));
        writeln!(f, "Rounds in danger that were shared with a friend: {shared}%")?;
        if let Some(longest) = ended(Outcome::Victory).map(|run| run.counts.play_ms / 60_000).max() {
            let play_ms = won(|it| it.play_ms);
            let (minutes, down) = (play_ms / wins / 60_000, won(|it| it.down_ms) * 1000 / play_ms.max(1));
            writeln!(
                f,
                "A winning run: {minutes} minutes ({longest} at most), with a hero down for {}.{}% of it",
                down / 10,
                down % 10
            )?;
        }
        let used: BTreeSet<_> = self.0.iter().flat_map(|run| &run.used).collect();
        let unused: BTreeSet<_> =
            self.0.iter().flat_map(|run| &run.found).filter(|name| !used.contains(name)).collect();
        write_list(f, "Never used or worn", unused.into_iter().map(ToString::to_string))
    }
}

fn percent(part: u64, total: u64) -> u64 {
    (part * 200 + total) / (2 * total).max(1)
}

fn most_frequent(names: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut counts: BTreeMap<String, u64> = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let all = counts.values().sum();
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().take(MAX_LISTED).map(move |(name, count)| format!("{name} {}%", percent(count, all)))
}

fn write_list(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    entries: impl Iterator<Item = String>,
) -> fmt::Result {
    let entries: Vec<String> = entries.map(|entry| protocol::text::printable(&entry)).collect();
    if entries.is_empty() { Ok(()) } else { writeln!(f, "{heading}: {}", entries.join(", ")) }
}

use engine::Content;
use protocol::{Collection, FindKind, PastRun, PlayerRecord};

use super::describe;
use crate::store::history::{self, Finds};
use crate::store::{Store, StoreError};

/// If the player is in `party_run`, marks the runs that all of its players have played.
pub(crate) fn read(
    store: &mut dyn Store,
    content: &Content,
    player: &str,
    party_run: Option<&str>,
    skip: u32,
) -> Result<PlayerRecord, StoreError> {
    let (finds, mut record) = (history::finds(store, player)?, PlayerRecord::default());
    (record.runs, record.wins) = history::runs_and_wins(store, player)?;
    (record.skip, record.history) = (skip, history::page(store, player, skip)?);
    if let Some(run) = party_run {
        mark_together(store, player, run, &mut record.history)?;
    }
    record.top_rung = highest_rung(&finds).min(content.top_rung());
    let collection = |kind, size: usize| {
        let mut collection = Collection::default();
        let ids = finds.iter().filter(|(sort, _)| *sort == kind);
        collection.found = ids.map(|(_, id)| describe(content, kind, id)).collect();
        collection.found.sort_by_cached_key(|find| find.name.to_lowercase());
        collection.size = size.max(collection.found.len()) as u32;
        collection
    };
    record.bestiary = collection(FindKind::Monster, content.bestiary_ids().count());
    record.relics = collection(FindKind::Relic, content.relic_ids().count());
    record.badges = collection(FindKind::Badge, content.badges().count());
    let left = content.badges().filter(|(id, _)| !finds.contains(&(FindKind::Badge, id.to_string())));
    record.badges_left = left.map(|(id, _)| describe(content, FindKind::Badge, id.as_str())).collect();
    record.badges_left.sort_by_cached_key(|find| find.name.to_lowercase());
    Ok(record)
}

fn mark_together(
    store: &mut dyn Store,
    player: &str,
    run: &str,
    runs: &mut [PastRun],
) -> Result<(), StoreError> {
    let party = history::players_of(store, run)?;
    // A player who is not in the party must not learn which of their old friends are.
    let is_with_friends = party.len() > 1 && party.iter().any(|member| member == player);
    runs.iter_mut().for_each(|run| run.together = is_with_friends);
    for friend in party.iter().filter(|&member| is_with_friends && member != player) {
        let shared = history::shared_runs(store, player, friend)?;
        runs.iter_mut().for_each(|run| run.together &= shared.contains(&run.card.run));
    }
    Ok(())
}

/// The highest rung that the player has opened.
pub(crate) fn top_rung(store: &mut dyn Store, player: &str) -> Result<u32, StoreError> {
    history::finds(store, player).map(|finds| highest_rung(&finds))
}

pub(super) fn highest_rung(finds: &Finds) -> u32 {
    let rungs = finds.iter().filter(|(kind, _)| *kind == FindKind::Rung);
    rungs.filter_map(|(_, number)| number.parse().ok()).max().unwrap_or(0)
}

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use engine::Content;
use protocol::{Build, Difficulty, FindKind, Id, Kind, PastRun, Ranking, RunCard, Status, View};

use super::describe;
use super::measures::{Career, FinishedRun};
use super::read::highest_rung;
use crate::save::journaled_run::Run;
use crate::store::history::{self, Finds};
use crate::store::{Audience, RunId, RunQuery, RunSelector, Store, StoreError};

/// Adds a run to the record of each of its players. Does nothing if it is unfinished, or already recorded.
pub(crate) fn record_run(
    store: &mut dyn Store,
    content: &Arc<Content>,
    id: &RunId,
) -> Result<(), StoreError> {
    if !history::is_finished_and_unrecorded(store, id)? {
        return Ok(());
    }
    let Some(saved) = store.peek(&RunSelector::ById(id.clone()))? else {
        return Ok(());
    };
    let roster = Run::read_roster(&saved.snapshot).map_err(|error| StoreError::Damaged(error.to_string()))?;
    let cards = store.list_runs(&RunQuery::IdPrefix(id.to_string()), Audience::Local)?;
    if let Some(card) = cards.iter().find(|card| *card.run == *id.0) {
        // Loading fails if the game's content pack has gone. A panic is caught too, because it would end the
        // store's thread, and with it every game.
        let load = || {
            Run::from_snapshot(content, &saved.snapshot)
                .ok()
                .map(|run| (run.game.view(), run.game.is_practice()))
        };
        let (view, is_practice) = catch_unwind(AssertUnwindSafe(load)).ok().flatten().unzip();
        let heroes: Vec<Id> = roster.players.keys().copied().collect();
        let is_practice = is_practice.unwrap_or(card.ranking == Ranking::Unranked);
        let (run, players) =
            (FinishedRun { card, view: view.as_ref(), heroes: &heroes, is_practice }, roster.player_ids());
        for (&hero, player) in heroes.iter().zip(&players) {
            add(store, content, &run, Some(hero), player, &players)?;
        }
    }
    history::mark_recorded(store, id)
}

pub(crate) fn record_pruned_dailies(store: &mut dyn Store, content: &Content) -> Result<(), StoreError> {
    history::pruned_first_tries(store)?.iter().try_for_each(|(player, card)| {
        add(
            store,
            content,
            &FinishedRun { card, view: None, heroes: &[], is_practice: false },
            None,
            player,
            &[],
        )
    })
}

fn add(
    store: &mut dyn Store,
    content: &Content,
    run: &FinishedRun<'_>,
    hero: Option<Id>,
    player: &str,
    party: &[String],
) -> Result<(), StoreError> {
    let old = history::finds(store, player)?;
    let mut finds = old.clone();
    finds.extend(sightings(content, run.view));
    if !run.is_practice {
        finds.extend(run.view.zip(hero).into_iter().flat_map(|(view, hero)| won_with(view, hero)));
        finds.extend(opened_rung(content, run.card, &old));
        let mut runs_together = 0;
        for friend in party.iter().filter(|&member| member != player) {
            runs_together = runs_together.max(history::shared_runs(store, player, friend)?.len() as u32 + 1);
        }
        let career =
            Career { runs: history::runs_and_wins(store, player)?.0 + 1, runs_together, finds: &finds };
        let earned =
            content.badges().filter(|(_, badge)| badge.is_earned(|it| run.measure(it, hero, &career)));
        let earned: Vec<_> = earned.map(|(id, _)| (FindKind::Badge, id.to_string())).collect();
        finds.extend(earned);
    }
    let mut entry = entry_for(run.card, run.view, hero);
    entry.news = finds.difference(&old).map(|(kind, id)| describe(content, *kind, id)).collect();
    // The collections give the descriptions of these, so the history need not hold them for ever.
    let is_collected =
        |kind| matches!(kind, FindKind::Monster | FindKind::Relic | FindKind::Class | FindKind::Subclass);
    entry.news.iter_mut().filter(|find| is_collected(find.kind)).for_each(|find| find.about.clear());
    history::add(store, player, &entry)
}

fn entry_for(card: &RunCard, view: Option<&View>, hero: Option<Id>) -> PastRun {
    let mut entry = PastRun::default();
    entry.card = card.clone();
    let Some((view, hero)) = view.zip(hero) else { return entry };
    entry.you = view.heroes().position(|it| it.id == hero).map(|nth| nth as u32);
    entry.builds = view.heroes().map(|it| Build::of(view, it.id)).collect();
    entry.route = view.route.visited.iter().map(|stop| stop.name.to_string()).collect();
    let tally =
        view.sheet(hero).and_then(|sheet| sheet.tally.as_ref()).filter(|_| card.status == Status::Defeat);
    entry.felled_by = tally.and_then(|tally| Some(tally.felled_by.as_ref()?.to_string()));
    entry
}

/// The legend lists everything that the party saw.
fn sightings(content: &Content, view: Option<&View>) -> Finds {
    let was_seen = |id: &&Kind| view.is_some_and(|view| view.look(id).is_some());
    let foes = content.bestiary_ids().filter(was_seen).map(|id| (FindKind::Monster, id.to_string()));
    foes.chain(content.relic_ids().filter(was_seen).map(|id| (FindKind::Relic, id.to_string()))).collect()
}

fn won_with(view: &View, hero: Id) -> Finds {
    let Some(sheet) = view.sheet(hero).filter(|_| view.status == Status::Victory) else {
        return Finds::new();
    };
    let subclasses = sheet.perks.iter().filter(|kind| view.look(kind).is_some_and(|look| look.subclass));
    subclasses
        .map(|id| (FindKind::Subclass, id.to_string()))
        .chain([(FindKind::Class, sheet.class.to_string())])
        .collect()
}

/// A win on anything but easy opens the rung above the run's own.
fn opened_rung(content: &Content, card: &RunCard, old: &Finds) -> Option<(FindKind, String)> {
    let next = (card.challenge + 1).min(content.top_rung());
    let opens =
        card.status == Status::Victory && card.difficulty != Difficulty::Easy && next > highest_rung(old);
    opens.then(|| (FindKind::Rung, next.to_string()))
}

use protocol::{HeroCard, Ranking, RunCard, Status, View, limits};

use super::journaled_run::Run;
use super::run_length;
use super::score::points;
use crate::store::{RunId, StoredSummary};

pub(crate) fn build(id: &RunId, name: &str, Run { roster, score, .. }: &Run, view: &View) -> StoredSummary {
    let mut summary = RunCard::default();
    (summary.run, summary.game, summary.status) = (id.to_string(), name.to_owned(), view.status);
    (summary.depth, summary.level) = (score.deepest.max(view.depth), view.party.level);
    (summary.place, summary.role) = (view.party.place.to_string(), view.party.role);
    (summary.difficulty, summary.ranking) = (view.party.difficulty, score.ranking);
    summary.challenge = view.party.rungs.len() as u32;
    summary.custom_difficulty =
        view.party.custom_difficulty.as_ref().and_then(|id| Some(view.look(id)?.name.to_string()));
    (summary.day, summary.assisted) = (score.began, score.assisted);
    summary.length = run_length::unless_full(Some(view.route.length.as_str())).map(Into::into);
    for hero in view.heroes() {
        let class = view.sheet(hero.id).and_then(|sheet| view.look(&sheet.class));
        let mut entry = HeroCard::default();
        (entry.name, entry.companion) = (hero.name.to_string(), roster.companions.contains(&hero.id));
        entry.class = class.map(|look| look.name.to_string()).unwrap_or_default();
        summary.heroes.push(entry);
    }
    if view.status != Status::Playing {
        let is_scored = score.ranking != Ranking::Unranked;
        summary.points = is_scored.then(|| points(&summary, &view.route.visited, view.party.embers));
    } else if !roster.locked {
        summary.room = limits::HEROES.saturating_sub(summary.heroes.len()) as u32;
    }
    let entrants = roster.players.values().chain(&roster.removed).filter(|_| score.ranking == Ranking::Daily);
    let daily_entrants = entrants.map(|token| token.to_hex()).collect();
    StoredSummary { summary, private: roster.invite.is_some(), daily_entrants, players: roster.player_ids() }
}

/// Adds a number to a name that is taken, and shortens the name to make room for it.
pub(crate) fn numbered_name(game: &str, number: u16) -> String {
    let suffix = format!(" {number}");
    game.chars().take(limits::GAME_CHARS - suffix.len()).chain(suffix.chars()).collect()
}

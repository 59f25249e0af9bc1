//! Builds the summary of a run that the lobby and the scoreboards show.

use protocol::{HeroCard, Ranking, RunCard, Status, View, limits};

use super::run::Run;
use super::score::points;
use crate::store::{RunId, StoredCard};

pub(crate) fn build_card(id: &RunId, name: &str, Run { roster, score, .. }: &Run, view: &View) -> StoredCard {
    let mut card = RunCard::default();
    (card.run, card.game, card.status) = (id.to_string(), name.to_owned(), view.status);
    (card.depth, card.level) = (score.deepest.max(view.depth), view.party.level);
    (card.place, card.role) = (view.party.place.to_string(), view.party.role);
    (card.difficulty, card.ranking) = (view.party.difficulty, score.ranking);
    (card.day, card.assisted) = (score.began, score.assisted);
    for hero in view.heroes() {
        let class = view.sheet(hero.id).and_then(|sheet| view.look(&sheet.class));
        let mut entry = HeroCard::default();
        (entry.name, entry.companion) = (hero.name.to_string(), roster.companions.contains(&hero.id));
        entry.class = class.map(|look| look.name.to_string()).unwrap_or_default();
        card.heroes.push(entry);
    }
    if view.status != Status::Playing {
        card.points = (score.ranking != Ranking::Unranked).then(|| points(&card, view.party.embers));
    } else if !roster.locked {
        card.room = limits::HEROES.saturating_sub(card.heroes.len()) as u32;
    }
    let entrants = roster.seats.values().chain(&roster.removed).filter(|_| score.ranking == Ranking::Daily);
    let daily_entrants = entrants.map(|token| token.to_hex()).collect();
    StoredCard {
        summary: card,
        private: roster.invite.is_some(),
        daily_entrants,
        players: roster.player_ids(),
    }
}

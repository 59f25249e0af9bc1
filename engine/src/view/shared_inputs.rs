use std::collections::BTreeMap;

use protocol::{Id, Kind, Status};

use super::entities::is_merchant_among;
use crate::world::{Game, Presence};

/// The state that seldom changes, but on which the views of untouched entities, the sheets, the route or the
/// legend depend. When any of it changes, the whole view is built again.
#[derive(PartialEq)]
pub(super) struct SharedInputs {
    pub merchant_seen: bool,
    status: Status,
    level: u32,
    /// A miser's damage depends on it.
    gold: u32,
    disguises: usize,
    known_kinds: usize,
    rung: u32,
    length: Option<Kind>,
    votes: BTreeMap<Id, Kind>,
    heroes: Vec<HeroInputs>,
}

#[derive(PartialEq)]
struct HeroInputs {
    id: Id,
    presence: Presence,
    has_acted: bool,
    looted: usize,
    offered: usize,
}

impl SharedInputs {
    pub(super) fn of(game: &Game) -> Self {
        let party = &game.party;
        let heroes = game.world.heroes.iter().map(|(id, hero)| HeroInputs {
            id,
            presence: hero.presence,
            has_acted: hero.has_acted,
            looted: hero.looted.len(),
            offered: hero.offer.len(),
        });
        Self {
            merchant_seen: is_merchant_among(game, game.sight.monsters.iter().copied()),
            status: game.status,
            level: party.level,
            gold: party.gold,
            disguises: party.disguises.len(),
            known_kinds: party.known_kinds.len(),
            rung: party.route.challenge,
            length: party.route.length.clone(),
            votes: party.route.votes.clone(),
            heroes: heroes.collect(),
        }
    }
}

//! Relics and curses, each of which turns up once in a run at most.

use protocol::rules::MAX_RELICS;
use protocol::{Id, ItemGroup, Kind};

use super::{builds, health, levelling, log};
use crate::content::{Content, Rarity};
use crate::refusal::{Refusal, require};
use crate::rng::Rng;
use crate::world::{Game, Mode};

/// A relic or a curse, as a card of the run's deck.
struct Card<'a> {
    kind: &'a Kind,
    found: &'a Rarity,
    needs_friends: bool,
}

fn relics(content: &Content) -> impl Iterator<Item = Card<'_>> {
    let relics = content.items.iter().filter(|(_, item)| item.group == ItemGroup::Relic);
    relics.map(|(kind, item)| Card { kind, found: &item.found, needs_friends: item.needs_friends })
}

fn curses(content: &Content) -> impl Iterator<Item = Card<'_>> {
    content.curses.iter().map(|(kind, curse)| Card {
        kind,
        found: &curse.found,
        needs_friends: curse.needs_friends,
    })
}

/// The kind to spawn in place of `wanted`. A relic or a curse that the run has had, or that is of no use to a
/// lone hero, gives way to another, and to gold when none is left.
pub(super) fn deal(game: &mut Game, wanted: &Kind) -> Kind {
    let content = game.content.clone();
    let deck: Vec<Card<'_>> = match content.items.get(wanted) {
        _ if game.mode != Mode::Dungeon => return wanted.clone(),
        Some(item) if item.group == ItemGroup::Relic => relics(&content).collect(),
        None if content.curses.contains_key(wanted) => curses(&content).collect(),
        _ => return wanted.clone(),
    };
    game.budget.spend(content.items.len() + content.curses.len());
    let has_friends = game.world.heroes.len() > 1;
    let left = deck
        .iter()
        .filter(|card| !game.party.dealt.contains(card.kind) && (has_friends || !card.needs_friends));
    let draw = || {
        let mut rng = Rng::new(&format!("{} relics and curses", game.seed), game.party.dealt.len() as u32);
        rng.weighted(left.clone().map(|card| (card.kind, card.found.weight_at(game.habitat()))))
    };
    let Some(kind) = left.clone().map(|card| card.kind).find(|&kind| kind == wanted).or_else(draw) else {
        return "gold".into();
    };
    game.party.dealt.insert(kind.clone());
    kind.clone()
}

pub(crate) fn is_relic(game: &Game, item: Id) -> bool {
    game.item(item).is_some_and(|def| def.group == ItemGroup::Relic)
}

pub(crate) fn check_room(game: &Game, hero: Id, item: Id) -> Result<(), Refusal> {
    let carried = || game.world.pack(hero).into_iter().filter(|&it| is_relic(game, it)).count();
    require(!is_relic(game, item) || carried() < MAX_RELICS, "No hero can carry more than three relics.")
}

/// Call when an item enters a hero's pack. A relic works from then on.
pub(crate) fn wear_if_relic(game: &mut Game, hero: Id, item: Id) {
    if is_relic(game, item) {
        builds::edit(game, hero, |hero| hero.worn.push(item));
        levelling::change_sparks(game, hero, 0);
    }
}

/// `prop` is the curse as it lies on the floor. Only one hero can take it.
pub(crate) fn take_curse(game: &mut Game, hero: Id, prop: Id) {
    let (kind, old_max) = (game.world.kind(prop), health::max(game, hero));
    let curse = game.world.name(prop);
    log::describe(game, &[hero], |say| format!("{} the {curse}.", say.does(hero, ["take", "takes"])));
    game.world.despawn(prop);
    builds::edit(game, hero, |hero| hero.curses.push(kind));
    health::restore(game, hero, health::max(game, hero).saturating_sub(old_max));
    levelling::change_sparks(game, hero, 0);
}

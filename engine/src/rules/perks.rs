//! What a hero chooses at each level: a subclass first, and then perks.

use protocol::{Id, Kind};

use super::{builds, health, levelling, log, sight};
use crate::content::{Class, Content, Perk, Ref};
use crate::refusal::{Refusal, require};
use crate::rng::Rng;
use crate::world::{Game, Hero};

const PERKS_ON_OFFER: u32 = 3;
/// The client has keys for only this many abilities.
const MAX_ABILITIES: usize = 4;

/// Makes an offer if the hero is owed one. A separately seeded RNG keeps players from re-rolling it.
pub(crate) fn offer(game: &mut Game, id: Id) {
    let Some(hero) = game.world.heroes.get(id).filter(|hero| hero.offer.is_empty()) else { return };
    let level = hero.perks.len() as u32 + 2;
    let Some(class) = game.content.classes.get(&hero.class).filter(|_| level <= game.party.level) else {
        return;
    };
    let mut offer = subclasses_for(&game.content, hero, class);
    if offer.is_empty() {
        offer = draw_perks(game, hero, class, level);
    }
    offer.iter().for_each(|perk| sight::add_to_legend(game, perk));
    game.world.heroes.edit(id, |hero| hero.offer = offer);
}

/// Empty if the hero has a subclass already.
fn subclasses_for(content: &Content, hero: &Hero, class: &Class) -> Vec<Kind> {
    let has_one = hero.perks.iter().any(|kind| content.subclasses.contains_key(kind));
    let ids = class.subclasses.iter().map(Ref::id).filter(|_| !has_one);
    ids.filter(|kind| fits_ability_limit(content, hero, class, kind)).cloned().collect()
}

fn fits_ability_limit(content: &Content, hero: &Hero, class: &Class, kind: &Kind) -> bool {
    let taught = |kind| content.learnt_traits(kind).map_or(0, |traits| traits.abilities.len());
    let known = class.traits.abilities.len() + hero.perks.iter().map(taught).sum::<usize>();
    taught(kind) <= MAX_ABILITIES.saturating_sub(known)
}

/// Draws from the perks of the hero's class and subclass. Those that were lately passed over are left out,
/// unless there are too few others.
fn draw_perks(game: &Game, hero: &Hero, class: &Class, level: u32) -> Vec<Kind> {
    let content = &*game.content;
    let of_subclass =
        hero.perks.iter().filter_map(|kind| content.subclasses.get(kind)).flat_map(|it| &it.perks);
    let perks =
        class.perks.iter().chain(of_subclass).filter_map(|kind| Some((kind.id(), &**content.get(kind)?)));
    let mut deck: Vec<(&Kind, &Perk)> = perks
        .filter(|(kind, perk)| perk.level <= level && (perk.repeats || !hero.perks.contains(kind)))
        .filter(|(kind, _)| fits_ability_limit(content, hero, class, kind))
        .collect();
    Rng::new(&format!("{} perks {}", game.seed, hero.seat), level).shuffle(&mut deck);
    let wanted = game.rungs().filter_map(|rung| rung.perks_on_offer).fold(PERKS_ON_OFFER, u32::min) as usize;
    let resting_since =
        |kind: &Kind| hero.passed_over.get(kind).filter(|&&at| level.saturating_sub(at) <= class.perk_rest);
    deck.sort_by_key(|(kind, _)| resting_since(kind));
    deck.truncate(deck.partition_point(|(kind, _)| resting_since(kind).is_none()).max(wanted));
    pick_varied(deck, wanted)
}

/// Picks one perk that teaches an ability, one that can be learnt only once, and one of any kind.
fn pick_varied(mut deck: Vec<(&Kind, &Perk)>, wanted: usize) -> Vec<Kind> {
    let preferences: [fn(&Perk) -> bool; PERKS_ON_OFFER as usize] = [
        |perk| !perk.traits.abilities.is_empty(),
        |perk| perk.traits.abilities.is_empty() && !perk.repeats,
        |_| true,
    ];
    let draw = |preferred: fn(&Perk) -> bool| {
        let nth = deck.iter().position(|(_, perk)| preferred(perk)).unwrap_or(0);
        (nth < deck.len()).then(|| deck.remove(nth).0.clone())
    };
    preferences.into_iter().take(wanted).filter_map(draw).collect()
}

pub(crate) fn can_learn(game: &Game, hero: Id, perk: &Kind) -> Result<(), Refusal> {
    let offered = game.world.heroes.get(hero).is_some_and(|hero| hero.offer.contains(perk));
    require(offered, "That is not on offer.")
}

pub(crate) fn learn(game: &mut Game, id: Id, kind: Kind) {
    let content = game.content.clone();
    let (Some(gained), Some(look)) = (content.learnt_traits(&kind), content.looks.get(&kind)) else { return };
    builds::edit(game, id, |hero| {
        let level = hero.perks.len() as u32 + 2;
        hero.passed_over.extend(hero.offer.drain(..).filter(|it| *it != kind).map(|it| (it, level)));
        hero.perks.push(kind.clone());
    });
    if !game.world.is_down(id) {
        health::restore(game, id, gained.max_hp.max(0).unsigned_abs());
    }
    levelling::change_sparks(game, id, gained.sparks.max(0));
    let verb =
        if look.subclass { ["take the path of the", "takes the path of the"] } else { ["learn", "learns"] };
    log::describe(game, &[id], |say| format!("{} {}.", say.does(id, verb), look.name));
    offer(game, id);
}

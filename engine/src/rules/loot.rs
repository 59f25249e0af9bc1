use protocol::{Id, ItemGroup, Kind, Pos};

use super::{builds, ground, spawning, teams};
use crate::content::{Affix, Content, Habitat, ItemDef};
use crate::percent;
use crate::rng::Rng;
use crate::world::{Game, Location, Spawn};

/// A chest or boss drops one item per hero plus this many, so that the last hero still has a choice.
const SPARE_PICKS: usize = 2;
const PRICE_OF_PLUS: u32 = 25;
/// The chance that a weapon or an armour has an affix. Those that a boss drops always have one.
const AFFIX_PERCENT: u32 = 25;
const AFFIX_PERCENT_PER_DEPTH: u32 = 3;
const RESALE_PERCENT: u32 = 35;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PickSource {
    Chest,
    Boss,
}

pub(crate) fn roll(
    content: &Content,
    rng: &mut Rng,
    habitat: Habitat<'_>,
    pos: Pos,
    wanted: impl Fn(&Kind, &ItemDef) -> bool,
) -> Option<Spawn> {
    let table = content.items.iter().filter(|(kind, item)| wanted(kind, item));
    let (kind, item) = rng.weighted(table.map(|entry| (entry, entry.1.found.weight_at(habitat))))?;
    let depth = habitat.depth;
    let plus = if is_enchantable(item.group) { rng.roll((depth / 5, (depth + 1) / 3)) } else { 0 };
    let affix = roll_affix(content, rng, habitat, item, AFFIX_PERCENT + AFFIX_PERCENT_PER_DEPTH * depth);
    Some(Spawn { plus, affix, ..Spawn::new(kind.clone(), pos) })
}

/// Uses no random number if no affix fits the item.
fn roll_affix(
    content: &Content,
    rng: &mut Rng,
    habitat: Habitat<'_>,
    item: &ItemDef,
    percent: u32,
) -> Option<Kind> {
    let affixes = content.affixes.iter().filter(|(_, affix)| affix.fits(item));
    affixes.clone().next().filter(|_| rng.chance(percent))?;
    rng.weighted(affixes.map(|(id, affix)| (id, affix.found.weight_at(habitat)))).cloned()
}

pub(crate) fn is_enchantable(group: ItemGroup) -> bool {
    matches!(group, ItemGroup::Weapon | ItemGroup::Armour)
}

/// An item's price. A wand is priced by its charges plus one, so that an empty wand still has a value.
pub(crate) fn price(def: &ItemDef, plus: u32, affix: Option<&Affix>, charges: Option<u32>) -> u32 {
    let shares = |charges: Option<u32>| charges.unwrap_or(0) + 1;
    (def.price * shares(charges.min(def.charges)) / shares(def.charges))
        .saturating_add(plus.saturating_mul(PRICE_OF_PLUS))
        .saturating_add(affix.map_or(0, |affix| affix.price))
}

pub(crate) fn resale(game: &Game, id: Id) -> u32 {
    let item = game.item(id).zip(game.world.items.get(id));
    item.map_or(0, |(def, item)| {
        percent::rounded_down(price(&def, item.plus, game.affix(id), item.charges), RESALE_PERCENT)
    })
}

/// Drops loot from which each hero may take one item. Uses a fresh RNG, so earlier rolls do not affect
/// the loot.
pub(crate) fn drop_picks(game: &mut Game, from: Id, pos: Pos, source: PickSource) {
    let salt = if source == PickSource::Boss { 0 } else { i32::from(pos.x) * 256 + i32::from(pos.y) };
    let mut rng = Rng::new(&format!("{} {salt}", game.seed), game.floor.depth);
    let cells: Vec<Pos> =
        ground::safe_cells_near(game, pos).take(game.world.heroes_with_a_share() + SPARE_PICKS).collect();
    let mut taken: Vec<Kind> = Vec::new();
    let mut groups: Vec<ItemGroup> = Vec::new();
    for cell in cells {
        if game.world.is_full() {
            return;
        }
        game.budget.spend(game.content.items.len() + game.content.affixes.len());
        let eligible = |kind: &Kind, item: &ItemDef| {
            (item.group.is_gear() || item.group == ItemGroup::Wand) && !taken.contains(kind)
        };
        // Prefer an item group that has not dropped yet, so that every class finds something useful.
        let of_new_group =
            |kind: &Kind, item: &ItemDef| eligible(kind, item) && !groups.contains(&item.group);
        let (content, habitat) = (&game.content, Habitat { depth: game.floor.depth + 1, ..game.habitat() });
        let spawn = roll(content, &mut rng, habitat, cell, of_new_group)
            .or_else(|| roll(content, &mut rng, habitat, cell, eligible));
        let Some(mut spawn) = spawn else { return };
        groups.extend(content.items.get(&spawn.kind).map(|item| item.group));
        if let Some(item) = content.items.get(&spawn.kind).filter(|_| source == PickSource::Boss) {
            spawn.plus += 1;
            spawn.affix = spawn.affix.or_else(|| roll_affix(content, &mut rng, habitat, item, 100));
        }
        taken.push(spawn.kind.clone());
        let item = spawning::spawn(game, &spawn);
        game.world.items.edit(item, |item| item.pick_from = Some(from));
    }
}

pub(crate) fn put_down(game: &mut Game, item: Id, near: Pos) {
    let stood_on = |pos: Pos| game.actor_at(pos).is_some_and(|id| teams::is_bystander(game, id));
    let pos = if game.budget.is_spent() {
        None
    } else {
        ground::safe_cells_near(game, near).find(|&pos| !stood_on(pos))
    };
    game.world.locations.set(item, Location::Ground(pos.unwrap_or(near)));
}

pub(crate) fn drop_from_pack(game: &mut Game, hero: Id, item: Id, pos: Pos) {
    builds::edit(game, hero, |hero| hero.worn.retain(|&worn| worn != item));
    put_down(game, item, pos);
    game.world.items.edit(item, |item| item.dropped = true);
}

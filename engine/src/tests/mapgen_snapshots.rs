//! Snapshots of the floors for a few seeds, so that any change to generation shows up in review.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::generated_floors::{GeneratedFloor, floors_of_run};
use super::*;

#[test]
fn the_contents_of_known_seeds_are_unchanged() {
    let mut page = String::new();
    for floor in ["ember", "harrow", "winter"].into_iter().flat_map(floors_of_run) {
        let vaults: Vec<&str> = floor.sites.iter().map(|site| site.id.as_str()).collect();
        let is_item = |spawn: &Spawn| CONTENT.items.contains_key(&spawn.kind);
        writeln!(page, "{}", floor.label).unwrap();
        writeln!(page, "  vaults: {}", vaults.join(", ")).unwrap();
        writeln!(page, "  foes:   {}", list(&floor, |spawn| spawn.is_foe(&CONTENT))).unwrap();
        writeln!(page, "  items:  {}", list(&floor, is_item)).unwrap();
        writeln!(page, "  others: {}", list(&floor, |spawn| !spawn.is_foe(&CONTENT) && !is_item(spawn)))
            .unwrap();
    }
    insta::assert_snapshot!("seeds", page);
}

#[test]
fn each_generators_layout_is_unchanged() {
    let second_of_each_act = floors_of_run("ember").filter(|floor| floor.stage.order % 30 == 20);
    insta::assert_snapshot!("makers", second_of_each_act.map(|floor| picture(&floor)).collect::<String>());
}

fn for_a_lone_hero(floor: &GeneratedFloor) -> impl Iterator<Item = &Spawn> {
    floor.plan.spawns.iter().filter(|spawn| spawn.party_size <= 1)
}

fn list(floor: &GeneratedFloor, wanted: impl Fn(&Spawn) -> bool) -> String {
    let mut counts: BTreeMap<String, u32> = BTreeMap::new();
    for spawn in for_a_lone_hero(floor).filter(|spawn| wanted(spawn)) {
        let plus = if spawn.plus > 0 { format!(" +{}", spawn.plus) } else { String::new() };
        let sale = if spawn.for_sale { " (for sale)" } else { "" };
        *counts.entry(format!("{}{plus}{sale}", spawn.kind)).or_default() += 1;
    }
    let entries =
        counts.into_iter().map(|(name, count)| if count > 1 { format!("{count} {name}") } else { name });
    entries.collect::<Vec<_>>().join(", ")
}

/// Draws the floor as ASCII. Walls with no walkable neighbour are left blank.
pub(super) fn picture(floor: &GeneratedFloor) -> String {
    let terrain = &floor.plan.terrain;
    let glyph = |pos: Pos| {
        let thing = for_a_lone_hero(floor).find(|spawn| spawn.pos == pos).map(|spawn| &spawn.kind);
        let look = &CONTENT.looks[thing.unwrap_or(terrain.kind(pos))];
        match pos.neighbours().any(|next| terrain.walkable(next)) {
            _ if floor.plan.starts.contains(&pos) => '1',
            true => look.ascii.unwrap_or(look.glyph),
            false => ' ',
        }
    };
    let row = |y| (0..terrain.size().width()).map(|x| glyph(Pos::new(x, y))).collect::<String>();
    let rows = (0..terrain.size().height()).map(|y| row(y).trim_end().to_owned() + "\n");
    format!("{}\n{}\n", floor.label, rows.collect::<String>())
}

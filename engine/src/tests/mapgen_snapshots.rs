//! What a few seeds hold, so that a change to the dungeon shows in review.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::generated_floors::{Made, run};
use super::*;
use crate::world::Spawn;

#[test]
fn the_catalogue_of_seeds_is_as_it_was() {
    let mut page = String::new();
    for made in ["ember", "harrow", "winter"].into_iter().flat_map(run) {
        let vaults: Vec<&str> = made.sites.iter().map(|site| site.id.as_str()).collect();
        let is_item = |spawn: &Spawn| CONTENT.items.contains_key(&spawn.kind);
        writeln!(page, "{}", made.label).unwrap();
        writeln!(page, "  vaults: {}", vaults.join(", ")).unwrap();
        writeln!(page, "  foes:   {}", list(&made, |spawn| spawn.is_foe(&CONTENT))).unwrap();
        writeln!(page, "  items:  {}", list(&made, is_item)).unwrap();
        writeln!(page, "  others: {}", list(&made, |spawn| !spawn.is_foe(&CONTENT) && !is_item(spawn)))
            .unwrap();
    }
    insta::assert_snapshot!("seeds", page);
}

#[test]
fn each_maker_draws_as_it_did() {
    let second_of_each_act = run("ember").skip(1).step_by(3);
    insta::assert_snapshot!("makers", second_of_each_act.map(|made| picture(&made)).collect::<String>());
}

fn for_a_lone_hero(made: &Made) -> impl Iterator<Item = &Spawn> {
    made.sketch.spawns.iter().filter(|spawn| spawn.party_size <= 1)
}

fn list(made: &Made, wanted: impl Fn(&Spawn) -> bool) -> String {
    let mut counts: BTreeMap<String, u32> = BTreeMap::new();
    for spawn in for_a_lone_hero(made).filter(|spawn| wanted(spawn)) {
        let plus = if spawn.plus > 0 { format!(" +{}", spawn.plus) } else { String::new() };
        let sale = if spawn.for_sale { " (for sale)" } else { "" };
        *counts.entry(format!("{}{plus}{sale}", spawn.kind)).or_default() += 1;
    }
    let entries =
        counts.into_iter().map(|(name, count)| if count > 1 { format!("{count} {name}") } else { name });
    entries.collect::<Vec<_>>().join(", ")
}

/// Rock that no one can see is left blank.
fn picture(made: &Made) -> String {
    let terrain = &made.sketch.terrain;
    let glyph = |pos: Pos| {
        let thing = for_a_lone_hero(made).find(|spawn| spawn.pos == pos).map(|spawn| &spawn.kind);
        let look = &CONTENT.looks[thing.unwrap_or(terrain.kind(pos))];
        match pos.neighbours().any(|next| terrain.walkable(next)) {
            _ if made.sketch.starts.contains(&pos) => '1',
            true => look.ascii.unwrap_or(look.glyph),
            false => ' ',
        }
    };
    let row = |y| (0..terrain.size().width()).map(|x| glyph(Pos::new(x, y))).collect::<String>();
    let rows = (0..terrain.size().height()).map(|y| row(y).trim_end().to_owned() + "\n");
    format!("{}\n{}\n", made.label, rows.collect::<String>())
}

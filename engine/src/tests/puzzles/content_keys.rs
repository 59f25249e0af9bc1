//! How the seed picks among a vault's drawings, and what `check` says of puzzles and their tiles.

use super::*;

fn tile(id: &str, keys: &str) -> String {
    let look = "look = { name = 't', glyph = 't', color = '#ffffff' }";
    format!("[tile.{id}]\n{look}\nbackground = '#000000'\nremembered = '#000000'\n{keys}\n")
}

#[track_caller]
fn assert_refused(pack: &str, wanted: &str) {
    let errors = load_pack(pack).err().unwrap();
    assert!(errors[0].contains(wanted), "{errors:?}");
}

#[test]
fn the_first_floor_always_has_the_lodge_and_the_seed_picks_its_drawing() {
    let ram_and_gate = |seed: u32| {
        let (plan, _) =
            mapgen::make_plan(&CONTENT, &seed.to_string(), &hand(&CONTENT, "", "gatehouse")).unwrap();
        let find = |kind: &str| plan.terrain.cells_of(&kind.into()).next().unwrap();
        find("battering_ram").distance_squared(find("lodge_gate"))
    };
    // Rotating or mirroring a drawing does not change this distance.
    assert_eq!(BTreeSet::from_iter((0..12).map(ram_and_gate)).len(), 3);
}

#[test]
fn a_mistake_in_a_variant_is_reported_on_its_line() {
    let vault = |variant| format!("[vault.v]\nmap = '1.'\nvariants = [\n'1..',\n{variant}]");
    assert!(load_pack(&vault("'1...'")).is_ok());
    assert_refused(&vault("'1.Z'"), "pack.toml, line 5");
    assert_refused(&vault("\"...\\n.1.\\n...\""), "pack.toml, line 5");
}

#[test]
fn an_idle_post_that_no_bump_could_start_is_refused() {
    assert_refused(&tile("t", "post = 'idle'"), "an `idle` post");
}

#[test]
fn the_limit_of_255_kinds_of_tile_is_for_each_floor() {
    let chain = |length: usize| -> String {
        let shift = |nth| format!("shifts = [{{ after = 1, tile = 't{}' }}]", (nth + 1) % length);
        (0..length).map(|nth| tile(&format!("t{nth}"), &shift(nth))).collect()
    };
    let vault = "[vault.v]\nmap = '1t'\nlegend.t.tile = 't0'\nfound = { depths = [1, 12], weight = 1 }\n";
    // A pack for release 0.1.0 could add 134 kinds.
    assert!(load_pack(&(chain(134) + vault)).is_ok());
    assert!(load_pack(&chain(300)).is_ok());
    assert_refused(&(chain(300) + vault), "a floor holds 255 kinds of tile");
    assert_refused(&chain(1_000), "1000 kinds of tile");
}

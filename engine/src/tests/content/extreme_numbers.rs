//! Packs with the largest allowed numbers must not overflow. In a test build, an overflow panics.

use toml::{Table, Value};

use super::*;
use crate::rng::Rng;
use crate::tests::random_game_generator::for_all_scripts;
use crate::world::Health;

/// Recursively sets about half of the numbers in `value` to the largest or smallest allowed.
fn exaggerate(key: &str, value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Integer(_)
            if ["at", "order", "sight", "number", "perks_on_offer", "won", "full", "hard", "daily"]
                .contains(&key)
                || rng.chance(50) => {}
        Value::Integer(number) if *number < 0 => *number = -30_000,
        Value::Integer(number) if ["cells", "lash", "ring", "cross", "saltire", "chequer"].contains(&key) => {
            *number = 255
        }
        Value::Integer(number)
            if ["bands", "supplies", "pursuers", "awake", "moods"].contains(&key)
                || key.ends_with("_per_floor") =>
        {
            *number = 100
        }
        Value::Integer(number)
            if key.ends_with("health")
                || key.ends_with("_damage")
                || ["monsters", "swing", "population"].contains(&key) =>
        {
            *number = if rng.chance(20) { 1 } else { 2_000 }
        }
        Value::Integer(number) => {
            *number = if !["hp", "charges", "offered", "floors"].contains(&key) && rng.chance(20) {
                0
            } else {
                30_000
            }
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| exaggerate(key, item, rng));
            if items.iter().all(Value::is_integer) {
                items.sort_by_key(Value::as_integer);
            }
        }
        Value::Table(table) => table.iter_mut().for_each(|(key, inner)| exaggerate(key, inner, rng)),
        _ => {}
    }
}

fn exaggerated_content(seed: u32) -> Arc<Content> {
    let mut rng = Rng::new("numbers", seed);
    let pack = crate::content::built_in_files().into_iter().map(|original| {
        let mut file: Table = original.text().parse().unwrap();
        file.retain(|section, _| !["stage", "vault", "scene"].contains(&section));
        file.iter_mut().for_each(|(section, entries)| exaggerate(section, entries, &mut rng));
        TomlFile::new(original.name(), &file.to_string())
    });
    Content::with_pack(&pack.collect::<Vec<_>>()).unwrap()
}

#[test]
fn the_built_in_content_with_extreme_numbers_plays_saves_and_loads() {
    for content in [1, 2].map(exaggerated_content) {
        for_all_scripts(1..=8_usize, 4, |script| {
            let mut game = Game::load(content.clone(), &script.new_game().save()).unwrap();
            script.play(|input| {
                game.step(input).ok();
                game.clone()
            });
            assert!(Game::load(content.clone(), &game.save()).unwrap().view() == game.view());
        });
    }
}

#[test]
fn repeated_gains_saturate_at_the_largest_number() {
    let gifts = "{ embers = 30000 }, { keys = 30000 }, { gold = 30000 }, { vigour = 30000 }";
    let pack = tile("font", &format!("on_enter = {}", toml_list(gifts, 250)));
    let (mut play, [ada]) = TestGame::with_pack(&pack, "map = '1f'\nlegend.f.tile = 'font'");
    let nearly = u32::MAX - 1;
    (play.game.party.embers, play.game.party.keys, play.game.party.gold) = (nearly, nearly, nearly);
    play.game.world.health.set(ada, Health::full(nearly));
    play.act(ada, Action::step(Dir::E));
    let party = play.view().party;
    assert_eq!([party.embers, party.keys, party.gold, play.hp(ada)], [u32::MAX; 4]);
}

#[test]
fn damage_saturates_instead_of_wrapping() {
    let rage = |id| status(id, "good = true\ntraits = { potency = 30000, frailty = 30000 }");
    let doses = ["a", "b", "c", "d", "e"].map(|id| format!("{{ status = ['{id}', 9] }}")).join(", ");
    let spell =
        format!("effects = [{doses}], then = [{{ around.effects = [{{ damage = [30000, 30000] }}] }}]");
    let pack = ["a", "b", "c", "d", "e"].map(rage).concat()
        + &format!("[ability.doom]\n{LOOK}\ncost = 0\npower = {{ {spell} }}\n")
        + &format!("[class.sage]\n{LOOK}\norder = 0\nhp = 9\nhp_per_level = 1\ntraits.abilities = ['doom']");
    let (mut play, [ada]) = TestGame::with_pack(&pack, "map = '1'\nhero_hp = 1000000000");
    play.act(ada, Action::Become { class: "sage".into() });
    for _ in 0..2 {
        play.act(ada, Action::Ability { ability: "doom".into(), at: None, target: None });
    }
    assert!(play.events.iter().any(|event| matches!(event, Event::Hurt { damage: u32::MAX, .. })));
}

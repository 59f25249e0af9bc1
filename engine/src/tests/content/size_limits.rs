use protocol::limits::SERVER_MESSAGE_BYTES;
use protocol::{Alarm, ServerMessage};

use super::*;
use crate::content::playability::message_size::max_message_bytes;
use crate::size_limits;

#[test]
fn an_id_a_text_or_a_list_that_is_too_long_is_rejected_at_its_line() {
    let long = |chars| "é".repeat(chars);
    let named = |chars| status("s", "").replace("thing", &long(chars));
    assert_eq!(load_pack(&(named(200) + &monster("m", &format!("says = ['{}']", long(20_000))))).err(), None);
    for (pack, expected) in [
        (named(201), "line 2: this text has 201 characters; shorten it to 200"),
        (monster("m", &format!("says = [\n'a',\n'{}']", long(20_001))), "line 8: this text has 20001"),
        (status(&"s".repeat(101), ""), "line 1: an id has 100 bytes at most"),
        (
            status("s", &format!("each_round = {}", toml_list("'cure'", 1_001))),
            "line 3: this list has 1001 entries",
        ),
        (
            status("s", &format!("traits.flags = {}", toml_list("'quiet'", 101))),
            "line 3: this list has 101 entries",
        ),
    ] {
        assert_rejected(&pack, expected);
    }
    let scenario = TomlFile::new("a.toml", &format!("map = '1'\nname = '{}'", long(201)));
    let error = Scenario::parse(&scenario, &CONTENT).unwrap_err();
    assert_eq!(error.to_string(), "a.toml, line 2: a name has 200 characters at most");
}

/// A pack of statuses, each three lines long and about 20 kB.
fn large_statuses(entries: usize) -> String {
    let about = format!("about = '{}', name", "a".repeat(19_900));
    (0..entries).map(|nth| status(&format!("s{nth}"), "").replace("name", &about)).collect()
}

#[test]
fn texts_that_together_would_not_fit_in_a_message_are_rejected_at_the_longest() {
    let pack = large_statuses(300).replacen(
        "[status.s7]\nlook = { about = '",
        "[status.s7]\nlook = { about = 'longest ",
        1,
    );
    assert_rejected(&pack, "line 22: what players are sent could pass the limit of 8 MiB by ");
}

#[test]
fn a_large_map_leaves_less_room_for_texts_in_a_stage_or_a_scenario() {
    let map = square(256, |x, y| if y > 0 { '.' } else { ['1', '>'].get(x).copied().unwrap_or('.') });
    let content = load_pack(&large_statuses(180)).unwrap();
    let error = Scenario::parse(&TomlFile::new("a.toml", &map), &content).unwrap_err().to_string();
    assert!(error.starts_with("a.toml, line 1: what players are sent could pass"), "{error}");
    let stage = format!("[stage.plain]\norder = 11\ndepth = 1\nname = 'x'\n{map}");
    assert_rejected(&(stage + &large_statuses(180)), "line 1: what players are sent could pass");
}

#[test]
fn a_snapshot_of_the_worst_floor_is_within_the_computed_bound() {
    let [a, b, junk] = ["a", "b", "j"].map(|letter| letter.repeat(36));
    let junk_entry = format!("[item.{junk}]\n{LOOK}\ngroup = 'charm'\n").replace("thing", &"j".repeat(120));
    let pack = large_statuses(24) + &tile(&a, "") + &tile(&b, "") + &junk_entry;
    let map = square(256, |x, y| if (x, y) == (0, 0) { '1' } else { ['a', 'b'][(x + y) % 2] });
    let (mut play, [_]) =
        TestGame::with_pack(&pack, &format!("{map}legend.a.tile = '{a}'\nlegend.b.tile = '{b}'"));
    let game = &mut play.game;
    sight::reveal_floor(game);
    game.content.clone().looks.keys().for_each(|kind| sight::add_to_legend(game, kind));
    while !game.world.is_full() {
        let spawn = Spawn::new(junk.as_str().into(), Pos::new(255, 255));
        let item = spawning::spawn(game, &spawn);
        sight::spot(game, item);
    }
    let bytes = ServerMessage::Snapshot(game.view().snapshot().into()).encode().len();
    let bound = max_message_bytes(&game.content, game.floor.terrain.size());
    assert!(bound / 2 < bytes && bytes < bound && bound <= SERVER_MESSAGE_BYTES, "{bytes} of {bound}");
}

#[test]
fn a_flood_of_events_is_truncated_but_a_later_alarm_is_still_sent() {
    let note = format!("{{ note = '{}' }}", "a".repeat(1_000));
    let pack = tile(
        "sign",
        &format!("on_enter = [{{ around = {{ radius = 9, effects = {} }} }}]", toml_list(&note, 50)),
    );
    let map = square(21, |x, y| {
        [((9, 10), '1'), ((10, 10), 's'), ((20, 10), 'o')]
            .iter()
            .find(|it| it.0 == (x, y))
            .map_or('.', |it| it.1)
    });
    let (mut play, [ada]) =
        TestGame::with_pack(&pack, &(map + "legend.s.tile = 'sign'\nlegend.o.monster = 'orc'"));
    play.act(ada, Action::step(Dir::E));
    assert!(
        play.events.len() > 50
            && serde_json::to_vec(&play.events).unwrap().len() < size_limits::MAX_EVENT_BYTES
    );
    assert_eq!(play.events.last(), Some(&Event::Alarm { hero: ada, cause: Alarm::Monster }));
}

#[test]
fn a_monsters_notes_and_a_heros_abilities_stop_at_their_capacity() {
    let casts = (0..1_000).map(|nth| {
        format!(
            "{{ tamper = {{ name = '{nth:0200}', tile = 'floor', cells = 1, delay = 9, effects = [] }} }}"
        )
    });
    let ids: Vec<_> = (0..100).map(|nth| format!("a{nth}")).collect();
    let abilities: String =
        ids.iter().map(|id| format!("[ability.{id}]\n{LOOK}\ncost = 0\npower = {{}}\n")).collect();
    let pack = monster("pest", &format!("behaviours = [{}]", casts.collect::<Vec<_>>().join(", ")))
        + &abilities
        + &format!("[class.sage]\n{LOOK}\norder = 0\nhp = 99\nhp_per_level = 1\ntraits.abilities = {ids:?}");
    let (mut play, [ada]) =
        TestGame::with_pack(&pack, "map = '1.m'\nlegend.m = { monster = 'pest', awake = true }");
    play.act(ada, Action::Become { class: "sage".into() });
    play.act(ada, Action::Wait);
    let notes = play.game.world.monsters.get(play.first_monster()).unwrap().memory.len();
    assert_eq!(notes, size_limits::MAX_MEMORY_BYTES.div_ceil(204));
    assert_eq!(play.view().sheet(ada).unwrap().abilities.len(), size_limits::MAX_ABILITIES_PER_HERO);
}

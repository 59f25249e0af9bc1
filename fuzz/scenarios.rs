//! Fuzzes scenario files. A file that parses must also play, save and load.

#![no_main]

use std::sync::Arc;

use engine::toml_file::TomlFile;
use engine::{Game, Input, Scenario};
use libfuzzer_sys::fuzz_target;
use protocol::{Action, Dir};
use rig::{CONTENT, CheckedGame, SCENARIO};

fuzz_target!(init: rig::write_seeds(seeds()), |bytes: &[u8]| {
    match TomlFile::decode("fuzz.toml", bytes).and_then(|file| Scenario::parse(&file, &CONTENT)) {
        Ok(scenario) => play(scenario),
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
});

fn play(scenario: Scenario) {
    let mut party = CheckedGame::new(Arc::new(scenario), 3);
    let steps = [Dir::E, Dir::E, Dir::S, Dir::NW].map(Action::step);
    for (seq, action) in (1..).zip(steps.into_iter().chain([Action::Wait, Action::Descend])) {
        for hero in party.heroes.clone() {
            party.step(&Input::Act(party.game.request(hero, seq, None, action.clone())));
        }
    }
    party.join("Late");
    let loaded = Game::load(CONTENT.clone(), &party.game.save()).expect("a game's own save loads");
    let (before, after) = (party.game.view(), loaded.view());
    assert!(before == after, "a save and load changed the view: {:?}", after.diff_since(&before));
}

fn seeds() -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", SCENARIO.replace('\n', "\r\n"));
    // The largest floor, with the hero in its bottom right corner.
    let largest = format!("map = '''{}{:>256}'''", "\n".repeat(256), "1.>");
    vec![
        largest.into(),
        SCENARIO.into(),
        "map = '1.>'".into(),
        "map = '1x.2'\n[legend.x]\nmonster = 'orc'\nitem = 'healing'\ntile = 'door'".into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

//! Stored data. The first byte says what the rest is, and the rest gets a sound checksum, so that it
//! reaches the code behind the seal.

#![no_main]

use std::sync::LazyLock;

use engine::Game;
use libfuzzer_sys::fuzz_target;
use rig::CONTENT;
use server::store::{JournalRow, SavedRun};

const GAME: u8 = b'g';
const SNAPSHOT: u8 = b's';
const JOURNAL: u8 = b'j';
const REPLAY: u8 = b'r';
/// A snapshot whose compression is the fuzzer's too.
const PACKED: u8 = b'p';

static SAVED: LazyLock<SavedRun> = LazyLock::new(|| rig::record(Some(rig::cellar())).saved);

fuzz_target!(init: rig::plant(seeds()), |bytes: &[u8]| {
    match *bytes {
        [GAME, ref game @ ..] => Game::load(CONTENT.clone(), game).iter().for_each(show),
        [SNAPSHOT, ref payload @ ..] => audit(pack(payload), Vec::new()),
        [PACKED, ref payload @ ..] => audit(seal(payload), Vec::new()),
        [JOURNAL, ref payload @ ..] => {
            audit(SAVED.snapshot.clone(), vec![JournalRow { blob: seal(payload), ..SAVED.journal[0] }])
        }
        [REPLAY, ref payload @ ..] => drop(server::read_replay(&[pack(payload)])),
        _ => audit(bytes.to_vec(), Vec::new()),
    }
});

fn audit(snapshot: Vec<u8>, journal: Vec<JournalRow>) {
    let saved = SavedRun { snapshot, journal, ..SAVED.clone() };
    let Ok(mut audit) = server::audit(&CONTENT, &saved) else { return };
    for input in &audit.inputs {
        audit.game.step(input).ok();
    }
    show(&audit.game);
}

/// What a host does with a game that it has just opened.
fn show(game: &Game) {
    std::hint::black_box((game.view().snapshot(), game.check_value()));
}

fn seal(payload: &[u8]) -> Vec<u8> {
    let mut blob = [&SAVED.snapshot[..1], payload].concat();
    blob.extend(crc32fast::hash(&blob).to_le_bytes());
    blob
}

fn pack(payload: &[u8]) -> Vec<u8> {
    seal(&zstd::bulk::compress(payload, 1).expect("compressing into memory cannot fail"))
}

fn unseal(blob: &[u8]) -> &[u8] {
    let payload = &blob[1..blob.len() - 4];
    assert!(seal(payload) == blob, "the server's seal has changed, so no input would get past it");
    payload
}

fn unpack(blob: &[u8]) -> Vec<u8> {
    zstd::decode_all(unseal(blob)).expect("a real blob unpacks")
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    let mut add = |kind: u8, payload: &[u8]| seeds.push([&[kind], payload].concat());
    for recording in [rig::record(Some(rig::cellar())), rig::record(None)] {
        for saved in [recording.saved, recording.folded] {
            add(GAME, &server::audit(&CONTENT, &saved).expect("a real save opens").game.save());
            add(SNAPSHOT, &unpack(&saved.snapshot));
            add(PACKED, unseal(&saved.snapshot));
            saved.journal.iter().for_each(|row| add(JOURNAL, unseal(&row.blob)));
        }
        recording.replay.iter().for_each(|chunk| add(REPLAY, &unpack(chunk)));
    }
    seeds
}

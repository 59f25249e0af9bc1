//! Fuzzes the loading of saves. The input's first byte picks the kind of data, such as a snapshot. The
//! other bytes are given a valid checksum, so that they reach the decoder.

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
/// The first byte of an input whose other bytes are taken as an already compressed snapshot.
const COMPRESSED_SNAPSHOT: u8 = b'p';

static SAVED: LazyLock<SavedRun> = LazyLock::new(|| rig::record(Some(rig::cellar())).saved);

fuzz_target!(init: rig::write_seeds(seeds()), |bytes: &[u8]| {
    match *bytes {
        [GAME, ref game @ ..] => Game::load(CONTENT.clone(), game).iter().for_each(show),
        [SNAPSHOT, ref payload @ ..] => audit(compress(payload), Vec::new()),
        [COMPRESSED_SNAPSHOT, ref payload @ ..] => audit(encode(payload), Vec::new()),
        [JOURNAL, ref payload @ ..] => {
            audit(SAVED.snapshot.clone(), vec![JournalRow { blob: encode(payload), ..SAVED.journal[0] }])
        }
        [REPLAY, ref payload @ ..] => drop(server::read_replay(&[compress(payload)])),
        _ => audit(bytes.to_vec(), Vec::new()),
    }
});

fn audit(snapshot: Vec<u8>, journal: Vec<JournalRow>) {
    let saved = SavedRun { snapshot, journal, ..SAVED.clone() };
    let Ok(mut audit) = server::decode_save(&CONTENT, &saved) else { return };
    for input in &audit.inputs {
        audit.game.step(input).ok();
    }
    show(&audit.game);
}

fn show(game: &Game) {
    std::hint::black_box((game.view().snapshot(), game.check_value()));
}

fn encode(payload: &[u8]) -> Vec<u8> {
    let mut blob = [&SAVED.snapshot[..1], payload].concat();
    blob.extend(crc32fast::hash(&blob).to_le_bytes());
    blob
}

fn compress(payload: &[u8]) -> Vec<u8> {
    encode(&zstd::bulk::compress(payload, 1).expect("compressing into memory cannot fail"))
}

fn decode(blob: &[u8]) -> &[u8] {
    let payload = &blob[1..blob.len() - 4];
    assert!(encode(payload) == blob, "the server's envelope has changed, so no input would get past it");
    payload
}

fn decompress(blob: &[u8]) -> Vec<u8> {
    zstd::decode_all(decode(blob)).expect("a real blob unpacks")
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    let mut add = |kind: u8, payload: &[u8]| seeds.push([&[kind], payload].concat());
    for recording in [rig::record(Some(rig::cellar())), rig::record(None)] {
        for saved in [recording.saved, recording.stopped] {
            add(GAME, &server::decode_save(&CONTENT, &saved).expect("a real save opens").game.save());
            add(SNAPSHOT, &decompress(&saved.snapshot));
            add(COMPRESSED_SNAPSHOT, decode(&saved.snapshot));
            saved.journal.iter().for_each(|row| add(JOURNAL, decode(&row.blob)));
        }
        recording.replay.iter().for_each(|chunk| add(REPLAY, &decompress(chunk)));
    }
    seeds
}

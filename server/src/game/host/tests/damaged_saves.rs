use super::*;
use crate::read_replay;
use crate::store::{Store, envelope};

/// A crashed game whose save `tamper` alters. Its journal has Bo joining (entry 2) and Ada's acts (3 to 5).
fn crashed(tamper: fn(&mut SavedRun)) -> Rig {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    (0..3).for_each(|_| _ = rig.act(ada, Action::Wait));
    rig.crash();
    rig.tamper = tamper;
    rig
}

#[track_caller]
fn assert_rejected_untouched(rig: &mut Rig, hello: Hello, code: ErrorCode, words: &str) {
    let before = rig.saved();
    let conn = rig.join(hello);
    let failure = rig.clients[&conn].close_error.clone().unwrap();
    assert!(failure.code == code && failure.message.contains(words), "{failure:?}");
    assert!(failure.message.contains("crypt"), "{failure:?}");
    assert_eq!((rig.saved().snapshot, rig.saved().journal), (before.snapshot, before.journal));
    assert!(matches!(rig.served_requests.last(), Some(Request::Release(_))));
}

/// Simulates a change of game rules, by altering the result that the journal records for Ada's second act.
fn change_the_rules(saved: &mut SavedRun) {
    if let Some(row) = saved.journal.get_mut(2) {
        let mut line = envelope::decode(&row.blob).unwrap().to_vec();
        *line.last_mut().unwrap() ^= 1;
        row.blob = envelope::encode(&line);
    }
}

#[test]
fn damage_to_the_snapshot_is_reported() {
    let mut rig = crashed(|saved| saved.snapshot[20..60].fill(0));
    assert_rejected_untouched(&mut rig, hello("Ada"), ErrorCode::BadSave, "its snapshot does not match");
}

#[test]
fn damage_to_the_journal_is_reported() {
    let mut rig = crashed(|saved| saved.journal[1].blob[4..12].fill(0));
    assert_rejected_untouched(
        &mut rig,
        hello("Ada"),
        ErrorCode::BadSave,
        "entry 3 of its journal does not match",
    );
}

#[test]
fn a_missing_entry_is_reported() {
    let mut rig = crashed(|saved| _ = saved.journal.remove(1));
    assert_rejected_untouched(
        &mut rig,
        hello("Ada"),
        ErrorCode::BadSave,
        "entry 3 of its journal is missing",
    );
}

#[test]
fn damage_to_the_replay_is_reported() {
    let (mut rig, ..) = Rig::new(CALM).with_party();
    rig.stop();
    let mut chunks = rig.store.replay(&rig.saved().lease.run).unwrap();
    assert!(read_replay(&chunks).is_ok());
    chunks[1][20..60].fill(0);
    assert_eq!(
        read_replay(&chunks).unwrap_err().to_string(),
        "chunk 2 of the replay does not match its checksum"
    );
}

#[test]
fn a_save_from_a_newer_release_is_rejected() {
    let mut rig = crashed(|saved| {
        let (body, sum) = saved.snapshot.split_last_chunk_mut().unwrap();
        body[0] = u8::MAX;
        *sum = crc32fast::hash(body).to_le_bytes();
    });
    assert_rejected_untouched(&mut rig, hello("Ada"), ErrorCode::BadSave, "from a newer release");
}

#[test]
fn a_save_under_newer_rules_is_rejected() {
    let mut rig = crashed(|saved| {
        let mut bytes = envelope::decode_compressed(&saved.snapshot).unwrap();
        let key = bytes.windows(5).position(|it| it == b"rules").unwrap();
        bytes[key + 5] += 1;
        saved.snapshot = envelope::encode_compressed(&bytes);
    });
    assert_rejected_untouched(&mut rig, hello("Ada"), ErrorCode::BadSave, "rules of a newer release");
}

#[test]
fn a_journal_that_diverges_needs_a_rewind_which_no_stranger_can_accept() {
    let mut rig = crashed(change_the_rules);
    for hello in [hello("Ada"), hello_with("Cy", |hello| hello.rewind = true)] {
        assert_rejected_untouched(&mut rig, hello, ErrorCode::NeedsRewind, "going back 2 actions");
    }
}

#[test]
fn an_undamaged_entry_that_these_rules_cannot_read_needs_a_rewind() {
    let mut rig = crashed(|saved| saved.journal[3].blob = envelope::encode(b"an input that is no more"));
    assert_rejected_untouched(&mut rig, hello("Ada"), ErrorCode::NeedsRewind, "going back 1 action.");
}

#[test]
fn an_accepted_rewind_is_permanent() {
    let mut rig = crashed(change_the_rules);
    let ada = rig.join(hello_with("Ada", |hello| hello.rewind = true));
    assert_eq!((rig.hero(ada).last_seq, rig.saved().journal.len()), (1, 0));
    rig.act(ada, Action::step(Dir::E));
    rig.crash();
    let again = rig.join(hello("Ada"));
    assert_eq!((rig.hero(again).last_seq, rig.hero(again).x), (2, 1));
}

use super::*;
use crate::read_replay;
use crate::store::Store;
use crate::store::envelope;

/// A game whose journal holds entries 2 to 5: Bo's joining, and three of Ada's acts.
fn crashed(tamper: fn(&mut SavedRun)) -> Bench {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    (0..3).for_each(|_| _ = bench.act(ada, Action::Wait));
    bench.crash();
    bench.tamper = tamper;
    bench
}

#[track_caller]
fn is_refused_untouched(bench: &mut Bench, hello: Hello, code: ErrorCode, words: &str) {
    let before = bench.saved();
    let link = bench.arrive(hello);
    let failure = bench.clients[&link].farewell.clone().unwrap();
    assert!(failure.code == code && failure.message.contains(words), "{failure:?}");
    assert!(failure.message.contains("crypt"), "{failure:?}");
    assert_eq!((bench.saved().snapshot, bench.saved().journal), (before.snapshot, before.journal));
    assert!(matches!(bench.served.last(), Some(Request::Release(_))));
}

/// Makes the second of Ada's acts lead somewhere other than it did, as a change of rules would.
fn change_the_rules(saved: &mut SavedRun) {
    if let Some(row) = saved.journal.get_mut(2) {
        let mut line = envelope::decode(&row.blob).unwrap().to_vec();
        *line.last_mut().unwrap() ^= 1;
        row.blob = envelope::encode(&line);
    }
}

#[test]
fn a_zeroed_stretch_of_the_snapshot_is_named() {
    let mut bench = crashed(|saved| saved.snapshot[20..60].fill(0));
    is_refused_untouched(&mut bench, hello("Ada"), ErrorCode::BadSave, "its snapshot does not match");
}

#[test]
fn a_zeroed_stretch_of_the_journal_is_named() {
    let mut bench = crashed(|saved| saved.journal[1].blob[4..12].fill(0));
    is_refused_untouched(
        &mut bench,
        hello("Ada"),
        ErrorCode::BadSave,
        "entry 3 of its journal does not match",
    );
}

#[test]
fn a_missing_entry_is_named() {
    let mut bench = crashed(|saved| _ = saved.journal.remove(1));
    is_refused_untouched(&mut bench, hello("Ada"), ErrorCode::BadSave, "entry 3 of its journal is missing");
}

#[test]
fn a_zeroed_stretch_of_the_replay_is_named() {
    let (mut bench, ..) = Bench::new(CALM).with_party();
    bench.stop();
    let mut chunks = bench.store.replay(&bench.saved().lease.run).unwrap();
    assert!(read_replay(&chunks).is_ok());
    chunks[1][20..60].fill(0);
    assert_eq!(
        read_replay(&chunks).unwrap_err().to_string(),
        "chunk 2 of the replay does not match its checksum"
    );
}

#[test]
fn a_save_from_a_newer_release_is_refused() {
    let mut bench = crashed(|saved| {
        let (body, sum) = saved.snapshot.split_last_chunk_mut().unwrap();
        body[0] = u8::MAX;
        *sum = crc32fast::hash(body).to_le_bytes();
    });
    is_refused_untouched(&mut bench, hello("Ada"), ErrorCode::BadSave, "from a newer release");
}

#[test]
fn a_save_under_newer_rules_is_refused() {
    let mut bench = crashed(|saved| {
        let mut bytes = envelope::decode_compressed(&saved.snapshot).unwrap();
        let key = bytes.windows(5).position(|it| it == b"rules").unwrap();
        bytes[key + 5] += 1;
        saved.snapshot = envelope::encode_compressed(&bytes);
    });
    is_refused_untouched(&mut bench, hello("Ada"), ErrorCode::BadSave, "rules of a newer release");
}

#[test]
fn a_journal_that_leads_elsewhere_needs_a_rewind_which_no_stranger_can_accept() {
    let mut bench = crashed(change_the_rules);
    for hello in [hello("Ada"), hello_with("Cy", |hello| hello.rewind = true)] {
        is_refused_untouched(&mut bench, hello, ErrorCode::NeedsRewind, "going back 2 actions");
    }
}

#[test]
fn an_undamaged_entry_that_these_rules_cannot_read_needs_a_rewind() {
    let mut bench = crashed(|saved| saved.journal[3].blob = envelope::encode(b"an input that is no more"));
    is_refused_untouched(&mut bench, hello("Ada"), ErrorCode::NeedsRewind, "going back 1 action.");
}

#[test]
fn an_accepted_rewind_is_for_good() {
    let mut bench = crashed(change_the_rules);
    let ada = bench.arrive(hello_with("Ada", |hello| hello.rewind = true));
    assert_eq!((bench.me(ada).last_seq, bench.saved().journal.len()), (1, 0));
    bench.act(ada, Action::step(Dir::E));
    bench.crash();
    let again = bench.arrive(hello("Ada"));
    assert_eq!((bench.me(again).last_seq, bench.me(again).x), (2, 1));
}

use protocol::{Chat, Held, limits};

use super::*;

#[test]
fn an_act_is_held_until_its_hero_is_ready() {
    let (mut bench, ada, bo) = Bench::new(FIGHT).with_party();
    let seq = bench.hold(ada);
    assert!(bench.clients[&ada].heard.contains(&ServerMessage::Held(Held::new(seq, vec![bench.id(bo)]))));
    assert_eq!((bench.me(ada).last_seq, &bench.clients[&bo].table.holding), (seq - 1, &vec![bench.id(ada)]));
    bench.act(bo, Action::Wait);
    assert_eq!((bench.me(ada).last_seq, &bench.clients[&bo].table.holding), (seq, &vec![]));
}

#[test]
fn a_newer_act_replaces_the_held_one() {
    let (mut bench, ada, bo) = Bench::new(FIGHT).with_party();
    let (older, newer) = (bench.hold(ada), bench.act(ada, Action::step(Dir::E)));
    bench.act(bo, Action::Wait);
    assert_eq!((bench.refusals(ada), bench.me(ada).last_seq), (vec![(older, RefusalCode::Replaced)], newer));
}

#[test]
fn a_held_act_is_refused_before_a_free_one_passes_it() {
    let (mut bench, ada, _) = Bench::new("1O2\n>..").with_party();
    bench.act(ada, Action::step(Dir::S));
    let (held, free) = (bench.act(ada, Action::Wait), bench.act(ada, Action::Descend));
    let answers = bench.heard(ada, |message| match message {
        ServerMessage::Refused(refused) => Some(refused.seq),
        ServerMessage::Diff(diff) => diff.entities.iter().find_map(|it| Some(it.as_hero()?.last_seq)),
        _ => None,
    });
    assert!(answers.ends_with(&[held, free]), "{answers:?}");
}

#[test]
fn a_cancelled_act_never_runs() {
    let (mut bench, ada, bo) = Bench::new(FIGHT).with_party();
    let seq = bench.hold(ada);
    bench.send(ada, ClientMessage::Cancel);
    bench.act(bo, Action::Wait);
    assert_eq!((bench.refusals(ada), bench.me(ada).last_seq), (vec![(seq, RefusalCode::Cancelled)], seq - 1));
}

#[test]
fn a_held_act_is_dropped_with_its_connection() {
    let (mut bench, ada, bo) = Bench::new(FIGHT).with_party();
    let seq = bench.hold(ada);
    bench.depart(ada);
    let ada = bench.arrive(hello("Ada"));
    bench.act(bo, Action::Wait);
    assert_eq!((bench.me(ada).last_seq, bench.me(ada).ready), (seq - 1, true));
}

#[test]
fn a_held_act_lasts_through_a_pause() {
    let (mut bench, ada, bo) = Bench::new(FIGHT).with_party();
    let seq = bench.hold(ada);
    bench.send(bo, ClientMessage::Pause);
    bench.send(bo, ClientMessage::Unpause);
    bench.act(bo, Action::Wait);
    assert_eq!(bench.me(ada).last_seq, seq);
}

#[test]
fn a_held_act_is_dropped_when_its_hero_leaves_even_in_a_pause() {
    let (mut bench, ada, _) = Bench::new(FIGHT).with_party();
    let seq = bench.hold(ada);
    bench.send(ada, ClientMessage::Pause);
    bench.send(ada, ClientMessage::Leave);
    assert_eq!(bench.refusals(ada), [(seq, RefusalCode::Away)]);
}

#[test]
fn an_act_chosen_before_an_alarm_is_stale() {
    let mut bench = Bench::new("1+.....O");
    let ada = bench.arrive(hello("Ada"));
    let mut blind = Act::new(2, Action::Wait);
    blind.seen = Some(bench.view(ada).rev);
    bench.act(ada, Action::step(Dir::E));
    bench.send(ada, ClientMessage::Act(blind));
    let mut aware = Act::new(3, Action::Wait);
    aware.seen = Some(bench.view(ada).rev);
    bench.send(ada, ClientMessage::Act(aware));
    assert_eq!((bench.refusals(ada), bench.me(ada).last_seq), (vec![(2, RefusalCode::Stale)], 3));
}

#[test]
fn a_seq_counts_once_even_across_connections() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    let (done, blocked) = (bench.act(ada, Action::Wait), bench.act(ada, Action::step(Dir::N)));
    bench.send(ada, ClientMessage::Act(Act::new(blocked, Action::Wait)));
    assert_eq!(bench.refusals(ada), [(blocked, RefusalCode::Blocked), (blocked, RefusalCode::Duplicate)]);
    let again = bench.arrive(hello("Ada"));
    bench.send(again, ClientMessage::Act(Act::new(done, Action::Wait)));
    assert_eq!(bench.refusals(again), [(done, RefusalCode::Duplicate)]);
}

#[test]
fn acts_beyond_two_seconds_worth_are_refused_until_time_has_passed() {
    let mut bench = Bench::new(CALM);
    bench.rules.actions_per_second = 5;
    let (mut bench, ada, bo) = bench.with_party();
    (0..11).for_each(|_| _ = bench.act(ada, Action::Wait));
    bench.send(ada, ClientMessage::Sync);
    assert_eq!(bench.refusals(ada), [(11, RefusalCode::RateLimited)]);
    assert_eq!(bench.complaints(ada), [ErrorCode::RateLimited]);
    assert_eq!(bench.act(bo, Action::Wait), bench.me(bo).last_seq);
    bench.pass(1);
    assert_eq!(bench.act(ada, Action::Wait), bench.me(ada).last_seq);
}

#[test]
fn chat_reaches_everyone_without_its_escape_codes() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    for text in ["run\x1b[2J\u{9b}!\n".into(), "\x1b\x07".into(), "a".repeat(limits::CHAT_CHARS + 1)] {
        bench.send(ada, ClientMessage::Chat { text });
    }
    let said = bench.heard(bo, |it| if let ServerMessage::Chat(it) = it { Some(it.clone()) } else { None });
    assert_eq!(said, [Chat::new("Ada", "run[2J! ")]);
    assert_eq!(bench.complaints(ada), [ErrorCode::BadMessage; 2]);
}

#[test]
fn the_seed_is_in_no_frame() {
    let mut bench = Bench::new(CALM);
    bench.rules.scenario = None;
    let (mut bench, ada, bo) = bench.with_party();
    Dir::ALL.into_iter().for_each(|dir| _ = bench.act(ada, Action::step(dir)));
    bench.send(bo, ClientMessage::Sync);
    let frames = [ada, bo].map(|link| bench.heard(link, |message| Some(message.encode()))).concat();
    assert!(frames.len() > Dir::ALL.len() && !frames.concat().contains(SEED));
}

#[test]
fn a_seq_that_would_use_up_the_numbers_is_refused_and_the_hero_acts_on() {
    let mut bench = Bench::new(CALM);
    let ada = bench.arrive(hello("Ada"));
    for seq in [u64::MAX, u64::MAX - 1, 1, 1 << 63, (1 << 63) + 1] {
        bench.send(ada, ClientMessage::Act(Act::new(seq, Action::Wait)));
    }
    assert_eq!(bench.refusals(ada), [u64::MAX, u64::MAX - 1].map(|seq| (seq, RefusalCode::BadAction)));
    assert_eq!(bench.me(ada).last_seq, (1 << 63) + 1);
}

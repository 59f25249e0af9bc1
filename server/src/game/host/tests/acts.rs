use protocol::{Chat, Held, limits};

use super::*;

#[test]
fn an_act_is_held_until_its_hero_is_ready() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    let seq = rig.send_held_act(ada);
    assert!(rig.clients[&ada].received.contains(&ServerMessage::Held(Held::new(seq, vec![rig.id(bo)]))));
    assert_eq!((rig.hero(ada).last_seq, &rig.clients[&bo].table.holding), (seq - 1, &vec![rig.id(ada)]));
    rig.act(bo, Action::Wait);
    assert_eq!((rig.hero(ada).last_seq, &rig.clients[&bo].table.holding), (seq, &vec![]));
}

#[test]
fn a_newer_act_replaces_the_held_one() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    let (older, newer) = (rig.send_held_act(ada), rig.act(ada, Action::step(Dir::E)));
    rig.act(bo, Action::Wait);
    assert_eq!((rig.refusals(ada), rig.hero(ada).last_seq), (vec![(older, RefusalCode::Replaced)], newer));
}

#[test]
fn a_held_act_is_refused_before_a_free_one_passes_it() {
    let (mut rig, ada, _) = Rig::new("1O2\n>..").with_party();
    rig.act(ada, Action::step(Dir::S));
    let (held, free) = (rig.act(ada, Action::Wait), rig.act(ada, Action::Descend));
    let answers = rig.pick(ada, |message| match message {
        ServerMessage::Refused(refused) => Some(refused.seq),
        ServerMessage::Diff(diff) => diff.entities.iter().find_map(|it| Some(it.as_hero()?.last_seq)),
        _ => None,
    });
    assert!(answers.ends_with(&[held, free]), "{answers:?}");
}

#[test]
fn a_cancelled_act_never_runs() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    let seq = rig.send_held_act(ada);
    rig.send(ada, ClientMessage::Cancel);
    rig.act(bo, Action::Wait);
    assert_eq!((rig.refusals(ada), rig.hero(ada).last_seq), (vec![(seq, RefusalCode::Cancelled)], seq - 1));
}

#[test]
fn a_held_act_is_dropped_with_its_connection() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    let seq = rig.send_held_act(ada);
    rig.disconnect(ada);
    let ada = rig.join(hello("Ada"));
    rig.act(bo, Action::Wait);
    assert_eq!((rig.hero(ada).last_seq, rig.hero(ada).ready), (seq - 1, true));
}

#[test]
fn a_held_act_lasts_through_a_pause() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    let seq = rig.send_held_act(ada);
    rig.send(bo, ClientMessage::Pause);
    rig.send(bo, ClientMessage::Unpause);
    rig.act(bo, Action::Wait);
    assert_eq!(rig.hero(ada).last_seq, seq);
}

#[test]
fn a_held_act_is_dropped_when_its_hero_leaves_even_in_a_pause() {
    let (mut rig, ada, _) = Rig::new(FIGHT).with_party();
    let seq = rig.send_held_act(ada);
    rig.send(ada, ClientMessage::Pause);
    rig.send(ada, ClientMessage::Leave);
    assert_eq!(rig.refusals(ada), [(seq, RefusalCode::Away)]);
}

#[test]
fn an_act_chosen_before_an_alarm_is_stale() {
    let mut rig = Rig::new("1+.....O");
    let ada = rig.join(hello("Ada"));
    let mut blind = Act::new(2, Action::Wait);
    blind.seen = Some(rig.view(ada).rev);
    rig.act(ada, Action::step(Dir::E));
    rig.send(ada, ClientMessage::Act(blind));
    let mut aware = Act::new(3, Action::Wait);
    aware.seen = Some(rig.view(ada).rev);
    rig.send(ada, ClientMessage::Act(aware));
    assert_eq!((rig.refusals(ada), rig.hero(ada).last_seq), (vec![(2, RefusalCode::Stale)], 3));
}

#[test]
fn a_seq_counts_once_even_across_connections() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    let (done, blocked) = (rig.act(ada, Action::Wait), rig.act(ada, Action::step(Dir::N)));
    rig.send(ada, ClientMessage::Act(Act::new(blocked, Action::Wait)));
    assert_eq!(rig.refusals(ada), [(blocked, RefusalCode::Blocked), (blocked, RefusalCode::Duplicate)]);
    let again = rig.join(hello("Ada"));
    rig.send(again, ClientMessage::Act(Act::new(done, Action::Wait)));
    assert_eq!(rig.refusals(again), [(done, RefusalCode::Duplicate)]);
}

#[test]
fn acts_beyond_two_seconds_worth_are_refused_until_time_has_passed() {
    let mut rig = Rig::new(CALM);
    rig.settings.actions_per_second = 5;
    let (mut rig, ada, bo) = rig.with_party();
    (0..11).for_each(|_| _ = rig.act(ada, Action::Wait));
    rig.send(ada, ClientMessage::Sync);
    assert_eq!(rig.refusals(ada), [(11, RefusalCode::RateLimited)]);
    assert_eq!(rig.errors(ada), [ErrorCode::RateLimited]);
    assert_eq!(rig.act(bo, Action::Wait), rig.hero(bo).last_seq);
    rig.advance(1);
    assert_eq!(rig.act(ada, Action::Wait), rig.hero(ada).last_seq);
}

#[test]
fn chat_reaches_everyone_without_its_escape_codes() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    for text in ["run\x1b[2J\u{9b}!\n".into(), "\x1b\x07".into(), "a".repeat(limits::CHAT_CHARS + 1)] {
        rig.send(ada, ClientMessage::Chat { text });
    }
    let chat = rig.pick(bo, |it| if let ServerMessage::Chat(it) = it { Some(it.clone()) } else { None });
    assert_eq!(chat, [Chat::new("Ada", "run[2J! ")]);
    assert_eq!(rig.errors(ada), [ErrorCode::BadMessage; 2]);
}

#[test]
fn the_seed_is_in_no_frame() {
    let mut rig = Rig::new(CALM);
    rig.settings.scenario = None;
    let (mut rig, ada, bo) = rig.with_party();
    Dir::ALL.into_iter().for_each(|dir| _ = rig.act(ada, Action::step(dir)));
    rig.send(bo, ClientMessage::Sync);
    let frames = [ada, bo].map(|conn| rig.pick(conn, |message| Some(message.encode()))).concat();
    assert!(frames.len() > Dir::ALL.len() && !frames.concat().contains(SEED));
}

#[test]
fn a_seq_that_would_use_up_the_numbers_is_refused_and_the_hero_acts_on() {
    let mut rig = Rig::new(CALM);
    let ada = rig.join(hello("Ada"));
    for seq in [u64::MAX, u64::MAX - 1, 1, 1 << 63, (1 << 63) + 1] {
        rig.send(ada, ClientMessage::Act(Act::new(seq, Action::Wait)));
    }
    assert_eq!(rig.refusals(ada), [u64::MAX, u64::MAX - 1].map(|seq| (seq, RefusalCode::BadAction)));
    assert_eq!(rig.hero(ada).last_seq, (1 << 63) + 1);
}

use protocol::{Ranking, RunCard, limits};

use super::*;
use crate::store::{Audience, Change, RunQuery, Store};

impl Bench {
    fn in_the_dungeon() -> Self {
        let mut bench = Self::new(CALM);
        bench.rules.scenario = None;
        bench
    }

    fn card(&mut self) -> RunCard {
        self.store.cards(&RunQuery::WithReplay, Audience::Local).unwrap().remove(0)
    }

    /// Makes the run count as if it were no scenario, so that it can be won in two acts.
    fn about_to_win(ranking: Ranking) -> (Self, ConnectionId) {
        let mut bench = Self::new("1>");
        let ada = bench.arrive(hello("Ada"));
        let Some(Host { phase: super::super::Phase::Open(session), .. }) = &mut bench.host else { panic!() };
        session.run.score.ranking = ranking;
        session.recorder = crate::save::replay::ReplayRecorder::new(&session.run);
        bench.act(ada, Action::step(Dir::E));
        (bench, ada)
    }
}

#[test]
fn only_a_run_from_the_top_of_an_unknown_dungeon_is_ranked() {
    let ranking = |mut bench: Bench, change: fn(&mut Hello)| {
        let ada = bench.arrive(hello_with("Ada", change));
        let card = bench.card();
        assert_eq!(bench.clients[&ada].table.ranking, card.ranking);
        card.ranking
    };
    assert_eq!(ranking(Bench::in_the_dungeon(), |_| {}), Ranking::Ranked);
    assert_eq!(ranking(Bench::in_the_dungeon(), |hello| hello.daily = true), Ranking::Daily);
    assert_eq!(ranking(Bench::in_the_dungeon(), |hello| hello.seed = Some("x".into())), Ranking::Unranked);
    assert_eq!(ranking(Bench::in_the_dungeon(), |hello| hello.start_depth = Some(2)), Ranking::Unranked);
    assert_eq!(ranking(Bench::new(CALM), |_| {}), Ranking::Unranked);
}

#[test]
fn the_card_follows_the_roster_at_once() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    assert_eq!((bench.card().heroes.len(), bench.card().room), (2, limits::HEROES as u32 - 2));
    bench.send(ada, ClientMessage::Lock { locked: true });
    assert_eq!(bench.card().room, 0);
}

#[test]
fn a_companion_marks_the_run_for_good() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    assert!(!bench.card().assisted);
    bench.send(ada, ClientMessage::StandIn);
    bench.send(ada, ClientMessage::Resume);
    bench.stop();
    bench.arrive(hello("Cy"));
    assert!(bench.card().assisted && bench.card().heroes.len() == 3);
}

#[test]
fn the_score_goes_to_the_store_with_the_last_fold() {
    let (mut bench, ada) = Bench::about_to_win(Ranking::Ranked);
    bench.act(ada, Action::Descend);
    let Some(Request::Commit(last)) = bench.served.last() else { panic!("nothing was committed") };
    assert!(matches!(&last.change, Change::Checkpoint(fold) if fold.status == Status::Victory));
    assert!(last.card.as_ref().unwrap().summary.points.is_some_and(|points| points > 1000));
}

#[test]
fn the_seed_is_shown_at_the_end_of_any_run_but_a_daily_one() {
    for (ranking, shown) in [(Ranking::Ranked, Some(SEED)), (Ranking::Daily, None)] {
        let (mut bench, ada) = Bench::about_to_win(ranking);
        assert_eq!(bench.view(ada).party.seed, None);
        bench.act(ada, Action::Descend);
        assert_eq!((bench.view(ada).status, bench.view(ada).party.seed.as_deref()), (Status::Victory, shown));
        let replay = crate::read_replay(&bench.store.replay(&bench.saved().lease.run).unwrap()).unwrap();
        assert_eq!(replay.iter().any(|message| message.encode().contains(SEED)), shown.is_some());
    }
}

#[test]
fn a_player_who_was_removed_from_a_daily_run_has_still_had_their_try() {
    let mut bench = Bench::in_the_dungeon();
    let ada = bench.arrive(hello_with("Ada", |hello| hello.daily = true));
    let bo = bench.arrive(hello("Bo"));
    bench.send(ada, ClientMessage::Remove { hero: bench.id(bo) });
    let Some(Request::Commit(last)) = bench.served.last() else { panic!("nothing was committed") };
    let card = last.card.as_ref().unwrap();
    assert_eq!((card.summary.heroes.len(), card.daily_entrants.len()), (1, 2));
}

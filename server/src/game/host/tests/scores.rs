use protocol::{Ranking, RunCard, limits};

use super::*;
use crate::store::{Audience, Change, RunQuery, Store};

impl Rig {
    pub(super) fn in_the_dungeon() -> Self {
        let mut rig = Self::new(CALM);
        rig.settings.scenario = None;
        rig
    }

    pub(super) fn card(&mut self) -> RunCard {
        self.store.list_runs(&RunQuery::WithReplay, Audience::Local).unwrap().remove(0)
    }

    /// A game that one `Descend` action wins. `ranking` overrides the test map's default of unranked.
    fn about_to_win(ranking: Ranking) -> (Self, ConnectionId) {
        let mut rig = Self::new("1>");
        let ada = rig.join(hello("Ada"));
        let Some(Host { phase: super::super::Phase::Open(game), .. }) = &mut rig.host else { panic!() };
        game.run.state.score.ranking = ranking;
        game.run.party_has_changed = true;
        game.run.recorder = crate::save::replay_recorder::ReplayRecorder::new(&game.run.state);
        rig.act(ada, Action::step(Dir::E));
        (rig, ada)
    }
}

#[test]
fn only_a_run_from_the_top_of_an_unknown_dungeon_is_ranked() {
    let ranking = |mut rig: Rig, change: fn(&mut Hello)| {
        let ada = rig.join(hello_with("Ada", change));
        let card = rig.card();
        assert_eq!(rig.clients[&ada].table.ranking, card.ranking);
        card.ranking
    };
    assert_eq!(ranking(Rig::in_the_dungeon(), |_| {}), Ranking::Ranked);
    assert_eq!(ranking(Rig::in_the_dungeon(), |hello| hello.daily = true), Ranking::Daily);
    assert_eq!(ranking(Rig::in_the_dungeon(), |hello| hello.seed = Some("x".into())), Ranking::Unranked);
    assert_eq!(ranking(Rig::in_the_dungeon(), |hello| hello.start_depth = Some(2)), Ranking::Unranked);
    assert_eq!(ranking(Rig::new(CALM), |_| {}), Ranking::Unranked);
}

#[test]
fn the_card_follows_the_roster_at_once() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    assert_eq!((rig.card().heroes.len(), rig.card().room), (2, limits::HEROES as u32 - 2));
    rig.send(ada, ClientMessage::Lock { locked: true });
    assert_eq!(rig.card().room, 0);
}

#[test]
fn a_companion_marks_the_run_as_assisted_permanently() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    assert!(!rig.card().assisted);
    rig.send(ada, ClientMessage::StandIn);
    rig.send(ada, ClientMessage::Resume);
    rig.stop();
    rig.join(hello("Cy"));
    assert!(rig.card().assisted && rig.card().heroes.len() == 3);
}

#[test]
fn the_score_goes_to_the_store_with_the_last_checkpoint() {
    let (mut rig, ada) = Rig::about_to_win(Ranking::Ranked);
    rig.act(ada, Action::Descend);
    let Some(Request::Commit(last)) = rig.served_requests.last() else { panic!("nothing was committed") };
    assert!(matches!(&last.change, Change::Checkpoint(checkpoint) if checkpoint.status == Status::Victory));
    assert!(last.card.as_ref().unwrap().summary.points.is_some_and(|points| points > 1000));
}

#[test]
fn the_seed_is_shown_at_the_end_of_any_run_but_a_daily_one() {
    for (ranking, shown) in [(Ranking::Ranked, Some(SEED)), (Ranking::Daily, None)] {
        let (mut rig, ada) = Rig::about_to_win(ranking);
        assert_eq!(rig.view(ada).party.seed, None);
        rig.act(ada, Action::Descend);
        assert_eq!((rig.view(ada).status, rig.view(ada).party.seed.as_deref()), (Status::Victory, shown));
        let replay = crate::read_replay(&rig.store.replay(&rig.saved().lease.run).unwrap()).unwrap();
        assert_eq!(replay.iter().any(|message| message.encode().contains(SEED)), shown.is_some());
    }
}

#[test]
fn a_player_who_was_removed_from_a_daily_run_has_still_had_their_try() {
    let mut rig = Rig::in_the_dungeon();
    let ada = rig.join(hello_with("Ada", |hello| hello.daily = true));
    let bo = rig.join(hello("Bo"));
    rig.send(ada, ClientMessage::Remove { hero: rig.id(bo) });
    let Some(Request::Commit(last)) = rig.served_requests.last() else { panic!("nothing was committed") };
    let card = last.card.as_ref().unwrap();
    assert_eq!((card.summary.heroes.len(), card.daily_entrants.len()), (1, 2));
}

#[test]
fn the_lessons_companion_is_played_by_the_server_but_does_not_make_the_run_assisted() {
    let mut rig = Rig::in_the_dungeon();
    let ada =
        rig.join(hello_with("Ada", |hello| (hello.hearth, hello.length) = (true, Some("short".into()))));
    for action in [Action::SetLesson { lesson: Some("basics".into()) }, Action::Descend, Action::SkipStep] {
        rig.act(ada, action);
    }
    assert_eq!((rig.clients[&ada].table.companions.len(), rig.card().length.as_deref()), (1, Some("short")));
    rig.act(ada, Action::SetLesson { lesson: None });
    rig.act(ada, Action::Descend);
    let card = rig.card();
    assert_eq!((card.depth, card.heroes.len(), card.assisted, card.ranking), (1, 1, false, Ranking::Ranked));
}

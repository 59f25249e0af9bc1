use protocol::{Role, limits};

use super::*;

const STAIRS: &str = "1>2";
const WIDE: &str = "1........2";

impl Bench {
    /// Lets in the companion that was summoned first.
    fn answer_summons(&mut self) -> ConnectionId {
        let (Summons { hero, hello }, link) = (self.summoned.pop_front().unwrap(), self.dial());
        let (token, run, seed) = ("made up by admission".into(), RunId("unused".into()), String::new());
        self.mail(Mail::Arrive(
            link,
            Box::new(JoinRequest {
                companion_for: Some(hero),
                ..JoinRequest::new(hello, token, run, seed, Default::default())
            }),
        ));
        link
    }

    fn ask_for_companion(&mut self, by: ConnectionId) {
        self.send(by, ClientMessage::AddCompanion { class: Some("ranger".into()) });
    }

    /// Ada makes the game, and adds Wick.
    fn with_companion(mut self) -> (Self, ConnectionId, ConnectionId) {
        let ada = self.arrive(hello("Ada"));
        self.ask_for_companion(ada);
        let wick = self.answer_summons();
        (self, ada, wick)
    }

    /// Bo hands his hero over. Returns the stand-in too.
    fn with_stand_in(self) -> (Self, ConnectionId, ConnectionId, ConnectionId) {
        let (mut bench, ada, bo) = self.with_party();
        bench.send(bo, ClientMessage::StandIn);
        let stand_in = bench.answer_summons();
        (bench, ada, bo, stand_in)
    }

    fn dismiss(&mut self, by: ConnectionId, companion: ConnectionId) {
        self.send(by, ClientMessage::DismissCompanion { hero: self.id(companion) });
    }

    fn table(&self, link: ConnectionId) -> &Table {
        &self.clients[&link].table
    }

    fn state_of(&self, hero: ConnectionId, witness: ConnectionId) -> HeroState {
        self.view(witness).hero(self.id(hero)).unwrap().state
    }
}

#[test]
fn a_companion_has_the_class_asked_for_a_free_name_and_a_place_in_the_table() {
    let mut bench = Bench::new(CALM);
    let person = bench.arrive(hello_with("wick", |hello| hello.invite = Some("private".into())));
    bench.ask_for_companion(person);
    let companion = bench.answer_summons();
    let hero = bench.me(companion);
    assert_eq!(
        (&*hero.name, bench.view(person).sheet(hero.id).unwrap().class.as_str()),
        ("Tallow", "ranger")
    );
    let table = bench.table(person);
    assert_eq!(
        (&table.companions[..], &table.lent[..], &table.offline[..]),
        (&[hero.id][..], &[][..], &[][..])
    );
}

#[test]
fn companions_count_against_the_party_limit() {
    let mut bench = Bench::new(WIDE);
    let ada = bench.arrive(hello("Ada"));
    (0..limits::HEROES).for_each(|_| bench.ask_for_companion(ada));
    assert_eq!(
        (bench.summoned.len(), bench.complaints(ada)),
        (limits::HEROES - 1, vec![ErrorCode::NotAllowed])
    );
    assert_eq!(bench.knock(hello("Bo")), Some(ErrorCode::GameFull));
}

#[test]
fn in_a_locked_game_only_the_owner_adds_a_companion() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    bench.send(ada, ClientMessage::Lock { locked: true });
    bench.ask_for_companion(bo);
    assert_eq!((bench.summoned.len(), bench.complaints(bo)), (0, vec![ErrorCode::NotAllowed]));
    bench.ask_for_companion(ada);
    assert_eq!(bench.summoned.len(), 1);
}

#[test]
fn a_companion_holds_nothing_so_it_starts_no_clock() {
    let (mut bench, ada, wick) = Bench::new(FIGHT).with_companion();
    let seq = bench.hold(wick);
    bench.pass(1000);
    assert_eq!(
        (bench.refusals(wick), bench.me(ada).state),
        (vec![(seq, RefusalCode::Stale)], HeroState::Standing)
    );
}

#[test]
fn a_companion_answers_a_call_to_the_stairs_and_makes_none() {
    let (mut bench, ada, wick) = Bench::new(STAIRS).with_companion();
    bench.act(wick, Action::step(Dir::W));
    let seq = bench.act(wick, Action::Descend);
    assert_eq!((bench.refusals(wick), &bench.view(ada).party.call), (vec![(seq, RefusalCode::Stale)], &None));
    bench.act(ada, Action::step(Dir::E));
    bench.act(ada, Action::Descend);
    bench.act(wick, Action::Descend);
    assert_eq!(bench.view(ada).status, Status::Victory);
}

#[test]
fn a_companion_decides_nothing_for_the_party() {
    let (mut bench, ada, wick) = Bench::new(CALM).with_companion();
    let bo = bench.arrive(hello("Bo"));
    bench.depart(bo);
    let claimant =
        bench.arrive(hello_with("Bo", |hello| (hello.claim, hello.token) = (true, Some("new".into()))));
    let decisions = [
        ClientMessage::Vouch { hero: bench.id(bo), yes: true },
        ClientMessage::Remove { hero: bench.id(ada) },
        ClientMessage::Lock { locked: true },
        ClientMessage::Pause,
        ClientMessage::AddCompanion { class: None },
    ];
    decisions.into_iter().for_each(|message| bench.send(wick, message));
    assert_eq!(bench.complaints(wick), [ErrorCode::NotAllowed; 5]);
    assert!(bench.clients[&claimant].view.is_none());
}

#[test]
fn a_companions_hero_cannot_be_claimed() {
    let (mut bench, _, wick) = Bench::new(CALM).with_companion();
    bench.depart(wick);
    let claimant = bench.arrive(hello_with("Wick", |hello| hello.claim = true));
    let farewell = bench.clients[&claimant].farewell.as_ref().unwrap();
    assert_eq!((farewell.code, farewell.absent.len()), (ErrorCode::NameTaken, 0));
}

#[test]
fn companions_go_with_the_last_person_and_keep_no_game_in_memory() {
    let (mut bench, ada, wick) = Bench::new(CALM).with_companion();
    bench.depart(ada);
    bench.act(wick, Action::Wait);
    assert_eq!(bench.farewell(wick), Some(ErrorCode::Removed));
    bench.pass(60);
    assert!(bench.host.is_none() && bench.summoned.is_empty());

    bench.arrive(hello("Ada"));
    let again = bench.answer_summons();
    assert_eq!((bench.id(again), bench.me(again).last_seq), (bench.id(wick), 0));
}

#[test]
fn a_companion_that_comes_after_the_last_person_has_gone_is_turned_away() {
    let mut bench = Bench::new(CALM);
    let ada = bench.arrive(hello("Ada"));
    bench.ask_for_companion(ada);
    bench.depart(ada);
    let late = bench.answer_summons();
    assert_eq!(bench.farewell(late), Some(ErrorCode::Removed));
}

#[test]
fn a_companion_that_is_lost_is_summoned_again_and_its_hero_stays() {
    let (mut bench, ada, wick) = Bench::new(CALM).with_companion();
    bench.depart(wick);
    bench.pass(2);
    assert_eq!(bench.summoned.len(), 1);
    bench.pass(60);
    assert_eq!(bench.state_of(wick, ada), HeroState::Standing);
}

#[test]
fn companions_and_stand_ins_come_back_after_a_crash_or_a_stop() {
    for end in [Bench::crash, Bench::stop] {
        let (mut bench, ada, bo, _) = Bench::new(CALM).with_stand_in();
        bench.ask_for_companion(ada);
        let wick = bench.answer_summons();
        end(&mut bench);
        bench.arrive(hello("Ada"));
        let heroes: Vec<Id> = bench.summoned.iter().map(|summons| summons.hero).collect();
        assert_eq!(heroes, [bench.id(bo), bench.id(wick)]);
    }
}

#[test]
fn a_roster_that_was_stored_with_no_word_of_companions_has_none() {
    let stored = rmp_serde::to_vec_named(&BTreeMap::from([("locked", true)])).unwrap();
    let roster: crate::save::roster::Roster = rmp_serde::from_slice(&stored).unwrap();
    assert!(roster.locked && roster.played_by_companions().is_empty());
}

#[test]
fn adding_and_dismissing_leaves_nothing_behind_and_buys_no_fresh_hero() {
    let mut bench = Bench::new(CALM);
    let ada = bench.arrive(hello("Ada"));
    let before = bench.view(ada).clone();
    bench.ask_for_companion(ada);
    let wick = bench.answer_summons();
    bench.dismiss(ada, wick);
    assert_eq!(bench.farewell(wick), Some(ErrorCode::Removed));
    assert_eq!((&bench.view(ada).entities, &bench.view(ada).party), (&before.entities, &before.party));
    bench.ask_for_companion(ada);
    assert_eq!((bench.summoned.len(), bench.complaints(ada)), (0, vec![ErrorCode::NotAllowed]));
}

#[test]
fn the_hearth_allows_a_change_of_mind_and_a_new_floor_allows_a_new_companion() {
    let mut bench = Bench::new(CALM);
    bench.rules.scenario = None;
    let ada = bench.arrive(hello_with("Ada", |hello| hello.hearth = true));
    for _ in 0..2 {
        bench.ask_for_companion(ada);
        let wick = bench.answer_summons();
        bench.dismiss(ada, wick);
    }
    bench.act(ada, Action::Descend);
    bench.ask_for_companion(ada);
    assert_eq!((bench.view(ada).party.role, bench.summoned.len()), (Role::Floor, 1));
}

#[test]
fn a_person_cannot_be_dismissed_as_a_companion() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    bench.dismiss(bo, ada);
    assert_eq!(
        (bench.complaints(bo), bench.me(ada).state),
        (vec![ErrorCode::NotAllowed], HeroState::Standing)
    );
}

#[test]
fn a_stand_in_plays_until_its_player_resumes() {
    let (mut bench, ada, bo, stand_in) = Bench::new(CALM).with_stand_in();
    let refused = bench.act(bo, Action::Wait);
    (0..3).for_each(|_| _ = bench.act(stand_in, Action::Wait));
    assert_eq!((bench.me(bo).last_seq, &bench.table(ada).lent), (3, &vec![bench.id(bo)]));

    bench.send(bo, ClientMessage::Resume);
    assert_eq!((bench.farewell(stand_in), bench.complaints(bo)), (Some(ErrorCode::Removed), vec![]));
    let used_up =
        [bench.act(bo, Action::Wait), bench.act(bo, Action::Wait)].map(|seq| (seq, RefusalCode::Duplicate));
    let done = bench.act(bo, Action::Wait);
    assert_eq!(bench.refusals(bo), [(refused, RefusalCode::Away), used_up[0], used_up[1]]);
    assert_eq!((bench.me(bo).last_seq, bench.table(ada).companions.len()), (done, 0));
}

#[test]
fn a_stand_in_outlasts_its_players_connection_and_ends_when_they_join_to_play() {
    let (mut bench, ada, bo, stand_in) = Bench::new(CALM).with_stand_in();
    bench.depart(bo);
    bench.pass(1000);
    bench.arrive(hello_with("Bo", |hello| hello.stay_away = true));
    assert_eq!((bench.state_of(bo, ada), bench.farewell(stand_in)), (HeroState::Standing, None));
    bench.arrive(hello("Bo"));
    assert_eq!((bench.farewell(stand_in), bench.table(ada).lent.len()), (Some(ErrorCode::Removed), 0));
}

#[test]
fn dismissing_a_stand_in_sends_its_hero_away_safe() {
    let (mut bench, ada, bo, stand_in) = Bench::new(FIGHT).with_stand_in();
    bench.dismiss(ada, stand_in);
    assert_eq!(
        (bench.state_of(bo, ada), bench.farewell(stand_in)),
        (HeroState::Away, Some(ErrorCode::Removed))
    );
}

#[test]
fn asking_for_a_stand_in_takes_back_a_held_act() {
    let (mut bench, _, bo) = Bench::new(FIGHT).with_party();
    let seq = bench.hold(bo);
    bench.send(bo, ClientMessage::StandIn);
    assert_eq!(bench.refusals(bo), [(seq, RefusalCode::Cancelled)]);
}

use protocol::{Role, limits};

use super::*;

const STAIRS: &str = "1>2";
const WIDE: &str = "1........2";

impl Rig {
    pub(super) fn connect_companion(&mut self) -> ConnectionId {
        let (CompanionRequest { hero, hello }, conn) =
            (self.companion_requests.pop_front().unwrap(), self.connect());
        let (token, run, seed) = ("a random token".into(), RunId("unused".into()), String::new());
        let mut request = JoinRequest::new(conn, hello, token, run, seed, Default::default());
        request.companion_for = Some(hero);
        self.call(|host, now| host.join(request, now));
        conn
    }

    fn ask_for_companion(&mut self, by: ConnectionId) {
        self.send(by, ClientMessage::AddCompanion { class: Some("ranger".into()) });
    }

    /// Ada creates the game, and adds a companion named Wick.
    fn with_companion(mut self) -> (Self, ConnectionId, ConnectionId) {
        let ada = self.join(hello("Ada"));
        self.ask_for_companion(ada);
        let wick = self.connect_companion();
        (self, ada, wick)
    }

    /// Bo asks for a stand-in: a bot that plays his hero. Returns the connections of Ada, Bo and the bot.
    fn with_stand_in(self) -> (Self, ConnectionId, ConnectionId, ConnectionId) {
        let (mut rig, ada, bo) = self.with_party();
        rig.send(bo, ClientMessage::StandIn);
        let stand_in = rig.connect_companion();
        (rig, ada, bo, stand_in)
    }

    fn dismiss(&mut self, by: ConnectionId, companion: ConnectionId) {
        self.send(by, ClientMessage::DismissCompanion { hero: self.id(companion) });
    }

    fn table(&self, conn: ConnectionId) -> &Table {
        &self.clients[&conn].table
    }

    fn state_of(&self, hero: ConnectionId, observer: ConnectionId) -> HeroState {
        self.view(observer).hero(self.id(hero)).unwrap().state
    }
}

#[test]
fn a_companion_has_the_class_asked_for_a_free_name_and_a_place_in_the_table() {
    let mut rig = Rig::new(CALM);
    let person = rig.join(hello_with("wick", |hello| hello.invite = Some("private".into())));
    rig.ask_for_companion(person);
    let companion = rig.connect_companion();
    let hero = rig.hero(companion);
    assert_eq!((&*hero.name, rig.view(person).sheet(hero.id).unwrap().class.as_str()), ("Tallow", "ranger"));
    let table = rig.table(person);
    assert_eq!(
        (&table.companions[..], &table.lent[..], &table.offline[..]),
        (&[hero.id][..], &[][..], &[][..])
    );
}

#[test]
fn companions_count_against_the_party_limit() {
    let mut rig = Rig::new(WIDE);
    let ada = rig.join(hello("Ada"));
    (0..limits::HEROES).for_each(|_| rig.ask_for_companion(ada));
    assert_eq!(
        (rig.companion_requests.len(), rig.errors(ada)),
        (limits::HEROES - 1, vec![ErrorCode::NotAllowed])
    );
    assert_eq!(rig.try_join(hello("Bo")), Some(ErrorCode::GameFull));
}

#[test]
fn in_a_locked_game_only_the_owner_adds_a_companion() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    rig.send(ada, ClientMessage::Lock { locked: true });
    rig.ask_for_companion(bo);
    assert_eq!((rig.companion_requests.len(), rig.errors(bo)), (0, vec![ErrorCode::NotAllowed]));
    rig.ask_for_companion(ada);
    assert_eq!(rig.companion_requests.len(), 1);
}

#[test]
fn a_companion_holds_nothing_so_it_starts_no_timer() {
    let (mut rig, ada, wick) = Rig::new(FIGHT).with_companion();
    let seq = rig.send_held_act(wick);
    rig.advance(1000);
    assert_eq!(
        (rig.refusals(wick), rig.hero(ada).state),
        (vec![(seq, RefusalCode::Stale)], HeroState::Standing)
    );
}

#[test]
fn a_companion_answers_a_call_to_the_stairs_and_makes_none() {
    let (mut rig, ada, wick) = Rig::new(STAIRS).with_companion();
    rig.act(wick, Action::step(Dir::W));
    let seq = rig.act(wick, Action::Descend);
    assert_eq!((rig.refusals(wick), &rig.view(ada).party.call), (vec![(seq, RefusalCode::Stale)], &None));
    rig.act(ada, Action::step(Dir::E));
    rig.act(ada, Action::Descend);
    rig.act(wick, Action::Descend);
    assert_eq!(rig.view(ada).status, Status::Victory);
}

#[test]
fn a_companion_decides_nothing_for_the_party() {
    let (mut rig, ada, wick) = Rig::new(CALM).with_companion();
    let bo = rig.join(hello("Bo"));
    rig.disconnect(bo);
    let claimant =
        rig.join(hello_with("Bo", |hello| (hello.claim, hello.token) = (true, Some("new".into()))));
    let decisions = [
        ClientMessage::Vouch { hero: rig.id(bo), yes: true },
        ClientMessage::Remove { hero: rig.id(ada) },
        ClientMessage::Lock { locked: true },
        ClientMessage::Pause,
        ClientMessage::AddCompanion { class: None },
    ];
    decisions.into_iter().for_each(|message| rig.send(wick, message));
    assert_eq!(rig.errors(wick), [ErrorCode::NotAllowed; 5]);
    assert!(rig.clients[&claimant].view.is_none());
}

#[test]
fn a_companions_hero_cannot_be_claimed() {
    let (mut rig, _, wick) = Rig::new(CALM).with_companion();
    rig.disconnect(wick);
    let claimant = rig.join(hello_with("Wick", |hello| hello.claim = true));
    let close_error = rig.clients[&claimant].close_error.as_ref().unwrap();
    assert_eq!((close_error.code, close_error.absent.len()), (ErrorCode::NameTaken, 0));
}

#[test]
fn companions_go_with_the_last_person_and_keep_no_game_in_memory() {
    let (mut rig, ada, wick) = Rig::new(CALM).with_companion();
    rig.disconnect(ada);
    rig.act(wick, Action::Wait);
    assert_eq!(rig.close_error(wick), Some(ErrorCode::Removed));
    rig.advance(60);
    assert!(rig.host.is_none() && rig.companion_requests.is_empty());

    rig.join(hello("Ada"));
    let again = rig.connect_companion();
    assert_eq!((rig.id(again), rig.hero(again).last_seq), (rig.id(wick), 0));
}

#[test]
fn a_companion_that_comes_after_the_last_person_has_gone_is_rejected() {
    let mut rig = Rig::new(CALM);
    let ada = rig.join(hello("Ada"));
    rig.ask_for_companion(ada);
    rig.disconnect(ada);
    let late = rig.connect_companion();
    assert_eq!(rig.close_error(late), Some(ErrorCode::Removed));
}

#[test]
fn a_companion_that_is_lost_is_requested_again_and_its_hero_stays() {
    let (mut rig, ada, wick) = Rig::new(CALM).with_companion();
    rig.disconnect(wick);
    rig.advance(2);
    assert_eq!(rig.companion_requests.len(), 1);
    rig.advance(60);
    assert_eq!(rig.state_of(wick, ada), HeroState::Standing);
}

#[test]
fn companions_and_stand_ins_come_back_after_a_crash_or_a_stop() {
    for end in [Rig::crash, Rig::stop] {
        let (mut rig, ada, bo, _) = Rig::new(CALM).with_stand_in();
        rig.ask_for_companion(ada);
        let wick = rig.connect_companion();
        end(&mut rig);
        rig.join(hello("Ada"));
        let heroes: Vec<Id> = rig.companion_requests.iter().map(|request| request.hero).collect();
        assert_eq!(heroes, [rig.id(bo), rig.id(wick)]);
    }
}

#[test]
fn a_roster_that_was_stored_without_companion_fields_has_none() {
    let stored = rmp_serde::to_vec_named(&BTreeMap::from([("locked", true)])).unwrap();
    let roster: crate::save::roster::Roster = rmp_serde::from_slice(&stored).unwrap();
    assert!(roster.locked && roster.played_by_companions().is_empty());
}

#[test]
fn adding_and_dismissing_leaves_nothing_behind_and_buys_no_fresh_hero() {
    let mut rig = Rig::new(CALM);
    let ada = rig.join(hello("Ada"));
    let before = rig.view(ada).clone();
    rig.ask_for_companion(ada);
    let wick = rig.connect_companion();
    rig.dismiss(ada, wick);
    assert_eq!(rig.close_error(wick), Some(ErrorCode::Removed));
    assert_eq!((&rig.view(ada).entities, &rig.view(ada).party), (&before.entities, &before.party));
    rig.ask_for_companion(ada);
    assert_eq!((rig.companion_requests.len(), rig.errors(ada)), (0, vec![ErrorCode::NotAllowed]));
}

#[test]
fn the_hearth_allows_a_change_of_mind_and_a_new_floor_allows_a_new_companion() {
    let mut rig = Rig::new(CALM);
    rig.settings.scenario = None;
    let ada = rig.join(hello_with("Ada", |hello| hello.hearth = true));
    for _ in 0..2 {
        rig.ask_for_companion(ada);
        let wick = rig.connect_companion();
        rig.dismiss(ada, wick);
    }
    rig.act(ada, Action::Descend);
    rig.ask_for_companion(ada);
    assert_eq!((rig.view(ada).party.role, rig.companion_requests.len()), (Role::Floor, 1));
}

#[test]
fn a_person_cannot_be_dismissed_as_a_companion() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    rig.dismiss(bo, ada);
    assert_eq!((rig.errors(bo), rig.hero(ada).state), (vec![ErrorCode::NotAllowed], HeroState::Standing));
}

#[test]
fn a_stand_in_plays_until_its_player_resumes() {
    let (mut rig, ada, bo, stand_in) = Rig::new(CALM).with_stand_in();
    let refused = rig.act(bo, Action::Wait);
    (0..3).for_each(|_| _ = rig.act(stand_in, Action::Wait));
    assert_eq!((rig.hero(bo).last_seq, &rig.table(ada).lent), (3, &vec![rig.id(bo)]));

    rig.send(bo, ClientMessage::Resume);
    assert_eq!((rig.close_error(stand_in), rig.errors(bo)), (Some(ErrorCode::Removed), vec![]));
    let used_up =
        [rig.act(bo, Action::Wait), rig.act(bo, Action::Wait)].map(|seq| (seq, RefusalCode::Duplicate));
    let done = rig.act(bo, Action::Wait);
    assert_eq!(rig.refusals(bo), [(refused, RefusalCode::Away), used_up[0], used_up[1]]);
    assert_eq!((rig.hero(bo).last_seq, rig.table(ada).companions.len()), (done, 0));
}

#[test]
fn a_stand_in_outlasts_its_players_connection_and_ends_when_they_join_to_play() {
    let (mut rig, ada, bo, stand_in) = Rig::new(CALM).with_stand_in();
    rig.disconnect(bo);
    rig.advance(1000);
    rig.join(hello_with("Bo", |hello| hello.stay_away = true));
    assert_eq!((rig.state_of(bo, ada), rig.close_error(stand_in)), (HeroState::Standing, None));
    rig.join(hello("Bo"));
    assert_eq!((rig.close_error(stand_in), rig.table(ada).lent.len()), (Some(ErrorCode::Removed), 0));
}

#[test]
fn dismissing_a_stand_in_sends_its_hero_away_safe() {
    let (mut rig, ada, bo, stand_in) = Rig::new(FIGHT).with_stand_in();
    rig.dismiss(ada, stand_in);
    assert_eq!(
        (rig.state_of(bo, ada), rig.close_error(stand_in)),
        (HeroState::Away, Some(ErrorCode::Removed))
    );
}

#[test]
fn asking_for_a_stand_in_takes_back_a_held_act() {
    let (mut rig, _, bo) = Rig::new(FIGHT).with_party();
    let seq = rig.send_held_act(bo);
    rig.send(bo, ClientMessage::StandIn);
    assert_eq!(rig.refusals(bo), [(seq, RefusalCode::Cancelled)]);
}

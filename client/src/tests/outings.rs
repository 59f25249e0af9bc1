//! Steps that the game takes for the player, and steps that are drawn before their answer.

use super::*;

/// Ada is alone at (1, 2) in a hall that is 30 cells long, with stairs at its far end.
pub(super) fn long_hall() -> Value {
    let mut hall = worlds::hall();
    let walls = (0..5).map(|y| json!([0, y, 32, "wall"]));
    let floors = (1..4).map(|y| json!([1, y, 30, "floor"]));
    (hall["width"], hall["height"]) = (32.into(), 5.into());
    hall["tiles"] = walls.chain(floors).chain([json!([30, 2, 1, "stairs"])]).collect();
    hall["shown"] = (0..5).map(|y| json!([0, y, 12])).collect();
    hall["entities"] = json!([ada_at(1, 0)]);
    hall
}

pub(super) fn ada_at(x: i16, last_seq: u64) -> Value {
    json!({"kind": "hero", "id": ADA, "name": "Ada", "x": x, "y": 2, "hp": 30, "max_hp": 30, "ready": true,
           "last_seq": last_seq})
}

impl Client {
    pub(super) fn in_long_hall() -> Self {
        Self::playing(TRUE_COLOUR, long_hall())
    }

    /// Wakes it at each deadline, as a front end would.
    pub(super) fn for_a_while(&mut self, milliseconds: u64) -> &mut Self {
        let end = self.now + Duration::from_millis(milliseconds);
        while let Some(due) = self.app.deadline().filter(|&due| due <= end) {
            self.now = self.now.max(due);
            self.handle(Event::Tick);
        }
        self.now = end;
        self
    }

    fn drawn_x(&self) -> usize {
        let screen = self.screen();
        let row = screen.lines().find(|line| line.split('│').next().unwrap().contains('@')).unwrap();
        row.trim_start().chars().position(|glyph| glyph == '@').unwrap()
    }
}

#[test]
fn a_plain_step_is_drawn_before_its_answer_and_taken_back_if_it_is_refused() {
    let mut client = Client::in_long_hall();
    assert_eq!(client.keys("ll").drawn_x(), 3);
    assert_eq!(client.receive_diff(json!({"entities": [ada_at(2, 1)]})).drawn_x(), 3);
    assert_eq!(
        client.receive(json!({"type": "refused", "seq": 2, "code": "stale", "message": "Look!"})).drawn_x(),
        2
    );
}

#[test]
fn a_step_onto_harm_or_by_a_hero_who_is_held_fast_waits_for_its_answer() {
    let mut client = Client::in_long_hall();
    client.receive_diff(json!({"tiles": [[2, 2, 1, "trap"]]})).keys("l").after(400).keys("l");
    assert_eq!((client.acts().len(), client.drawn_x()), (1, 1));

    let (mut client, mut ada) = (Client::in_long_hall(), ada_at(1, 0));
    ada["conditions"] = json!([{"look": "netted", "rounds": 2}]);
    client.receive_diff(json!({"entities": [ada], "legend": {"netted": {"traits": {"flags": ["rooted"]}}}}));
    assert_eq!(client.keys("l").drawn_x(), 1);
}

#[test]
fn travel_keeps_its_pace_with_no_answer_for_as_long_as_a_poor_round_trip() {
    let mut client = Client::in_long_hall();
    let steps = client.keys(">").for_a_while(200).did();
    assert_eq!((steps.as_array().unwrap().len(), &steps[8]["from"]), (9, &json!([9, 2])));
    assert!(
        client.banner().contains("On your way") && client.screen().contains("@••"),
        "{}",
        client.screen()
    );
    assert_eq!(client.for_a_while(1_000).acts().len(), 3);
}

#[test]
fn an_alarm_stops_it_and_says_why_and_neither_a_held_key_nor_the_stale_steps_are_heard_of() {
    let mut client = Client::in_long_hall();
    client.keys(">").for_a_while(60).keys(">").sent();
    let alarm = json!([{"kind": "alarm", "hero": ADA, "cause": "monster"}]);
    client.receive_diff(
        json!({"entities": [ada_at(2, 1), worlds::monster(ORC, "orc", (11, 2), "foe")], "events": alarm}),
    );
    for seq in 2..=3 {
        client.receive(json!({"type": "refused", "seq": seq, "code": "stale", "message": "Look again."}));
    }
    assert_eq!(client.for_a_while(30).keys(">").for_a_while(500).acts(), []);
    assert!(client.banner().contains("Stopped: the orc is in sight."), "{}", client.banner());
    assert!(!client.screen().contains("Look again."));
}

#[test]
fn no_step_claims_to_have_seen_a_view_that_has_not_been_drawn() {
    let mut client = Client::in_long_hall();
    client.keys(">").sent();
    client.now += Duration::from_millis(100);
    assert_eq!(client.receive_diff(json!({"entities": [ada_at(2, 1)]})).acts(), []);
    assert_eq!(client.for_a_while(0).acts().len(), 1);
}

#[test]
fn any_other_key_stops_it_and_esc_does_nothing_more() {
    for key in [Key::Esc, Key::Char('-')] {
        let mut client = Client::in_long_hall();
        assert_eq!(client.keys(">").press(key).for_a_while(500).acts().len(), 1);
        assert!(client.screen().contains("move, attack"));
    }
}

#[test]
fn a_step_that_arrives_in_a_friends_fight_is_taken_back() {
    let mut client = Client::in_long_hall();
    client.keys(">").sent();
    assert_eq!(
        client.receive(json!({"type": "held", "seq": 1, "waiting_for": [BO]})).sent(),
        [ClientMessage::Cancel]
    );
}

#[test]
fn a_fight_holds_nothing_while_friends_have_yet_to_move() {
    let (mut client, mut ada) = (Client::in_room(), hero(ADA, "Ada"));
    assert_eq!(client.press(Key::Tab).for_a_while(1_000).acts().len(), 1);
    (ada["ready"], ada["last_seq"]) = (false.into(), 1.into());
    assert_eq!(client.receive_diff(json!({"entities": [ada.clone()]})).for_a_while(1_000).acts(), []);
    assert!(client.banner().contains("Fighting the orc, and waiting for Bo"), "{}", client.banner());
    ada["ready"] = true.into();
    assert_eq!(client.receive_diff(json!({"entities": [ada]})).for_a_while(0).acts().len(), 1);
}

#[test]
fn exploring_while_boxed_in_says_so() {
    let mut hall = long_hall();
    hall["tiles"].as_array_mut().unwrap().extend([
        json!([1, 1, 2, "wall"]),
        json!([2, 2, 1, "wall"]),
        json!([1, 3, 2, "wall"]),
    ]);
    let mut client = Client::playing(TRUE_COLOUR, hall);
    assert_eq!(client.keys("o").acts(), []);
    assert!(client.banner().contains("You are boxed in."));
}

#[test]
fn a_follower_can_talk_and_rests_with_no_deadline() {
    let bo = |x| json!({"kind": "hero", "id": BO, "name": "Bo", "x": x, "y": 2, "hp": 9, "ready": true, "seat": 1});
    let mut client = Client::in_long_hall();
    assert_eq!(client.receive_diff(json!({"entities": [bo(3)]})).keys("ethm").acts(), []);
    assert_eq!(client.app.deadline(), None);
    assert_eq!(client.receive_diff(json!({"entities": [bo(4)]})).for_a_while(200).acts().len(), 1);
}

#[test]
fn the_lift_key_walks_to_a_fallen_friend_and_raises_them() {
    let mut client = Client::in_long_hall();
    client.receive_diff(
        json!({"entities": [{"kind": "hero", "id": BO, "name": "Bo", "x": 3, "y": 2, "state": "down"}]}),
    );
    client.keys("r").receive_diff(json!({"entities": [ada_at(2, 1)]})).for_a_while(100);
    assert_eq!(client.did()[1], json!({"kind": "lift", "target": BO}));
}

#[test]
fn the_round_trip_is_shown_only_when_it_is_poor() {
    for (milliseconds, shown) in [(40, false), (230, true)] {
        let mut client = Client::in_long_hall();
        client.keys("l").after(milliseconds).receive_diff(json!({"entities": [ada_at(2, 1)]}));
        assert_eq!(client.banner().ends_with(&format!("lag {milliseconds} ms")), shown);
    }
}

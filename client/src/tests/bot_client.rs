//! A bot plays Bo in a long corridor, on a clock that moves only to the deadlines that it asks for.

use protocol::{Dir, Hello};
use tactics::PlayStyle;

use super::*;
use crate::bot_client::{BotClient, Pace};
use crate::session::SessionCommand;

const BO_STARTS: i16 = 10;

struct Flight {
    pilot: BotClient,
    now: Instant,
    rev: u64,
    bo: Value,
}

fn calm(id: u32, name: &str, x: i16) -> Value {
    json!({"kind": "hero", "id": id, "name": name, "x": x, "y": 1, "hp": 30, "max_hp": 30, "ready": true})
}

impl Flight {
    fn new(pilot: BotClient, ada_at: i16, table: Value) -> Self {
        let bo = calm(BO, "Bo", BO_STARTS);
        let mut snapshot = room();
        (snapshot["width"], snapshot["height"]) = (40.into(), 3.into());
        snapshot["tiles"] =
            json!([[0, 0, 40, "wall"], [0, 1, 40, "wall"], [0, 2, 40, "wall"], [1, 1, 38, "floor"]]);
        snapshot["shown"] = json!([[0, 0, 40], [0, 1, 40], [0, 2, 40]]);
        snapshot["entities"] = json!([calm(ADA, "Ada", ada_at), bo]);
        snapshot["party"]["sheets"] =
            json!([{"hero": BO, "class": "warden", "damage": [2, 5], "accuracy": 85, "range": 1}]);
        let mut flight = Self { pilot, now: Instant::now(), rev: 1, bo };
        flight.hear(
            json!({"type": "welcome", "protocol": 1, "game": "g", "run": "r", "you": BO, "token": "t"}),
        );
        flight.hear(snapshot).hear(table);
        flight
    }

    fn companion(ada_at: i16) -> Self {
        Self::new(
            BotClient::companion(Hello::new("Bo", "g")),
            ada_at,
            json!({"type": "table", "companions": [BO]}),
        )
    }

    fn hear(&mut self, frame: Value) -> &mut Self {
        self.pilot.update(Event::Received(frame.to_string()), self.now);
        self
    }

    fn hear_diff(&mut self, mut diff: Value) -> &mut Self {
        self.rev += 1;
        (diff["type"], diff["rev"]) = ("diff".into(), self.rev.into());
        self.hear(diff)
    }

    /// Its next message, and the milliseconds until it. None if it goes idle first.
    fn next(&mut self) -> Option<(u128, ClientMessage)> {
        let start = self.now;
        for _ in 0..50 {
            while let Some(command) = self.pilot.session.poll_command() {
                if let SessionCommand::Send(frame) = command {
                    return Some(((self.now - start).as_millis(), ClientMessage::parse(&frame).unwrap()));
                }
            }
            self.now = self.now.max(self.pilot.deadline()?);
            self.pilot.update(Event::Tick, self.now);
        }
        panic!("it neither acts nor rests");
    }

    fn next_act(&mut self) -> (u128, u64, Action) {
        let Some((ms, ClientMessage::Act(act))) = self.next() else { panic!("it does not act") };
        (ms, act.seq, act.action)
    }

    /// Carries out its next act, and returns how long it took to come.
    fn obey(&mut self) -> u128 {
        let (ms, seq, action) = self.next_act();
        if let Action::Move { dir, from: Some(from), target: None } = action {
            (self.bo["x"], self.bo["y"]) = (from.step(dir).x.into(), from.step(dir).y.into());
        }
        self.bo["last_seq"] = seq.into();
        self.hear_diff(json!({"entities": [self.bo]}));
        ms
    }

    fn refuse(&mut self, code: &str) -> (u128, Action) {
        let (ms, seq, action) = self.next_act();
        self.hear(json!({"type": "refused", "seq": seq, "code": code, "message": ""}));
        (ms, action)
    }

    /// Ada and Bo come to share the rounds of an orc beside Bo.
    fn start_a_fight(&mut self) {
        let mut ada = calm(ADA, "Ada", BO_STARTS - 1);
        for hero in [&mut ada, &mut self.bo] {
            (hero["danger"], hero["fight"]) = (true.into(), ADA.into());
        }
        self.hear_diff(
            json!({"entities": [ada, self.bo, worlds::monster(ORC, "orc", (BO_STARTS + 1, 1), "foe")]}),
        );
    }
}

#[test]
fn it_runs_when_far_behind_walks_when_near_and_then_goes_wholly_idle() {
    let mut flight = Flight::companion(BO_STARTS + 9);
    let gaps: Vec<u128> = (0..7).map(|_| flight.obey()).collect();
    assert_eq!((gaps, flight.next()), (vec![0, 15, 15, 41, 41, 41, 125], None));
}

#[test]
fn a_bot_follows_an_older_person_and_leads_their_stand_in() {
    for (companions, leads) in [(json!([]), false), (json!([ADA]), true)] {
        let bot = BotClient::new(Hello::new("Bo", "g"), PlayStyle::Careful, Pace::from_steps_per_second(8));
        let mut flight = Flight::new(bot, BO_STARTS - 1, json!({"type": "table", "companions": companions}));
        let stairs =
            json!({"name": "stairs", "tile": {"walkable": true, "transparent": true, "stairs": true}});
        flight.hear_diff(json!({"legend": {"stairs": stairs}, "tiles": [[30, 1, 1, "stairs"]]}));
        let sets_off = matches!(flight.next(), Some((ms, ClientMessage::Act(_))) if ms < 1000);
        assert_eq!(sets_off, leads);
    }
}

#[test]
fn an_idle_bot_takes_the_lead_when_its_leader_hands_over_to_a_stand_in() {
    let bot = BotClient::new(Hello::new("Bo", "g"), PlayStyle::Careful, Pace::from_steps_per_second(8));
    let mut flight = Flight::new(bot, BO_STARTS - 1, json!({"type": "table"}));
    let stairs = json!({"name": "stairs", "tile": {"walkable": true, "transparent": true, "stairs": true}});
    flight.hear_diff(json!({"legend": {"stairs": stairs}, "tiles": [[30, 1, 1, "stairs"]]}));
    assert_eq!(flight.next(), None);
    flight.hear(json!({"type": "table", "companions": [ADA]}));
    assert!(matches!(flight.next(), Some((0, ClientMessage::Act(_)))));
}

#[test]
fn it_has_one_act_unanswered_at_most() {
    let mut flight = Flight::companion(30);
    flight.next_act();
    assert_eq!(flight.hear_diff(json!({"entities": [calm(ADA, "Ada", 31)]})).next(), None);
}

#[test]
fn it_moves_at_once_in_a_friends_round_and_never_out_of_turn() {
    let mut flight = Flight::companion(BO_STARTS - 1);
    flight.start_a_fight();
    assert_eq!([flight.obey(), flight.obey()], [0, 15]);
    flight.bo["ready"] = false.into();
    flight.obey();
    assert_eq!(flight.next(), None);
}

#[test]
fn an_act_that_comes_to_be_held_is_taken_back() {
    let mut flight = Flight::companion(30);
    let (_, seq, _) = flight.next_act();
    flight.hear(json!({"type": "held", "seq": seq, "waiting_for": [ADA]}));
    assert_eq!(flight.next(), Some((0, ClientMessage::Cancel)));
}

#[test]
fn only_a_refusal_of_the_act_itself_changes_its_mind() {
    let mut flight = Flight::companion(30);
    let codes = ["stale", "paused", "rate_limited", "rate_limited", "unavailable", "blocked", "stale"];
    let (gaps, acts): (Vec<_>, Vec<_>) = codes.map(|code| flight.refuse(code)).into_iter().unzip();
    assert_eq!(gaps, [0, 15, 15, 30, 60, 500, 60]);
    assert!(acts[..6].iter().all(|act| matches!(act, Action::Move { dir: Dir::E, .. })), "{acts:?}");
    assert_eq!(acts[6], Action::Wait);
}

#[test]
fn a_companion_heeds_a_ping_in_word_and_deed_and_makes_way_before_it_swaps() {
    let mut flight = Flight::companion(BO_STARTS - 1);
    assert_eq!(flight.next(), None);
    flight.hear(json!({"type": "ping", "by": ADA, "at": [3, 1]}));
    assert_eq!(flight.next(), Some((0, ClientMessage::Chat { text: "On my way.".into() })));
    assert!(matches!(flight.next_act(), (150.., _, Action::Move { dir: Dir::W, .. })));
}

#[test]
fn a_companion_answers_a_call_at_once_even_out_of_turn() {
    let mut flight = Flight::companion(BO_STARTS - 1);
    flight.bo["ready"] = false.into();
    flight.hear_diff(json!({"entities": [flight.bo], "party": {"call": {"by": ADA, "accepted": [ADA]}}}));
    assert!(matches!(flight.next_act(), (0, _, Action::Descend)));
}

#[test]
fn a_companion_does_nothing_while_no_person_is_in_the_game() {
    let mut flight = Flight::companion(30);
    flight.start_a_fight();
    let mut ada = calm(ADA, "Ada", 30);
    ada["state"] = "away".into();
    assert_eq!(flight.hear_diff(json!({"entities": [ada]})).next(), None);
}

#[test]
fn a_leader_goes_on_after_a_few_quiet_seconds_without_a_friend_who_lags() {
    let pilot = BotClient::new(Hello::new("Bo", "g"), PlayStyle::Careful, Pace::from_steps_per_second(8));
    let mut flight = Flight::new(pilot, 1, json!({"type": "table"}));
    let stairs = json!({"name": "stairs", "tile": {"walkable": true, "transparent": true, "stairs": true}});
    flight.hear_diff(json!({"gone": [ADA], "entities": [calm(9, "Cy", 1)],
                            "legend": {"stairs": stairs}, "tiles": [[30, 1, 1, "stairs"]]}));
    assert_eq!([flight.obey(), flight.obey()], [3000, 125]);
}

#[test]
fn a_bot_that_was_sent_away_comes_back() {
    let mut flight = Flight::companion(30);
    flight.bo["state"] = "away".into();
    flight.hear_diff(json!({"entities": [flight.bo]}));
    assert_eq!((flight.next(), flight.next()), (Some((0, ClientMessage::Resume)), None));
}

#[test]
fn a_companion_goes_round_a_person_to_a_pinged_cell_and_stays_until_they_are_far_off() {
    let mut flight = Flight::companion(BO_STARTS - 1);
    flight.hear_diff(json!({"tiles": [[1, 2, 38, "floor"]]}));
    assert_eq!(flight.next(), None);
    flight.hear(json!({"type": "ping", "by": ADA, "at": [5, 1]})).next();
    flight.obey();
    assert_eq!((&flight.bo["x"], &flight.bo["y"]), (&json!(BO_STARTS - 1), &json!(2)));
    (0..4).for_each(|_| _ = flight.obey());
    assert_eq!((flight.next(), &flight.bo["x"]), (None, &json!(5)));
    flight.hear_diff(json!({"entities": [calm(ADA, "Ada", 20)]}));
    assert!(matches!(flight.next_act().2, Action::Move { dir: Dir::E, .. }));
}

#[test]
fn a_companion_promises_nothing_that_it_cannot_do() {
    let mut flight = Flight::companion(BO_STARTS - 1);
    flight
        .hear_diff(json!({"tiles": [[20, 1, 1, "wall"]]}))
        .hear(json!({"type": "ping", "by": ADA, "at": [25, 1]}));
    assert_eq!(flight.next(), Some((0, ClientMessage::Chat { text: "I see no safe way there.".into() })));
}

#[test]
fn in_danger_from_what_it_cannot_fight_it_still_comes_to_lift_a_person_and_takes_its_time() {
    let mut flight = Flight::companion(1);
    let mut ada = calm(ADA, "Ada", 1);
    (ada["state"], flight.bo["danger"]) = ("down".into(), true.into());
    flight.hear_diff(json!({"entities": [ada, flight.bo]}));
    assert_eq!([flight.obey(), flight.obey()], [0, 375]);
    (0..6).for_each(|_| _ = flight.obey());
    assert_eq!(flight.next_act().2, Action::Lift { target: protocol::Id(ADA) });
}

#[test]
fn in_the_flight_home_a_companion_calls_the_stairs_only_if_no_person_stands() {
    for (state, calls) in [("standing", false), ("down", true)] {
        let mut flight = Flight::companion(BO_STARTS - 1);
        let mut ada = calm(ADA, "Ada", BO_STARTS - 1);
        ada["state"] = state.into();
        let stairs =
            json!({"name": "stairs", "tile": {"walkable": true, "transparent": true, "stairs": true}});
        flight.hear_diff(json!({"entities": [ada], "party": {"role": "flight"},
                                "legend": {"stairs": stairs}, "tiles": [[BO_STARTS, 1, 1, "stairs"]]}));
        let next = flight.next();
        assert_eq!(
            matches!(next, Some((_, ClientMessage::Act(act))) if act.action == Action::Descend),
            calls
        );
    }
}

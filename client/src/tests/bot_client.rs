//! Tests of `BotClient`, which plays the hero Bo in a corridor, with a fake clock.

use protocol::{Dir, Hello};
use tactics::PlayStyle;

use super::*;
use crate::address::ServerLocation;
use crate::bot_client::{BotClient, Pace};
use crate::session::GameSession;

const BO_START_X: i16 = 10;

struct Corridor {
    client: BotClient,
    now: Instant,
    rev: u64,
    bo: Value,
}

fn calm_hero(id: u32, name: &str, x: i16) -> Value {
    json!({"kind": "hero", "id": id, "name": name, "x": x, "y": 1, "hp": 30, "max_hp": 30, "ready": true})
}

fn stairs_legend() -> Value {
    json!({"stairs": {"name": "stairs", "tile": {"walkable": true, "transparent": true, "stairs": true}}})
}

impl Corridor {
    fn new(client: BotClient, ada_at: i16, table: Value) -> Self {
        let bo = calm_hero(BO, "Bo", BO_START_X);
        let mut snapshot = room();
        (snapshot["width"], snapshot["height"]) = (40.into(), 3.into());
        snapshot["tiles"] =
            json!([[0, 0, 40, "wall"], [0, 1, 40, "wall"], [0, 2, 40, "wall"], [1, 1, 38, "floor"]]);
        snapshot["shown"] = json!([[0, 0, 40], [0, 1, 40], [0, 2, 40]]);
        snapshot["entities"] = json!([calm_hero(ADA, "Ada", ada_at), bo]);
        snapshot["party"]["sheets"] =
            json!([{"hero": BO, "class": "warden", "damage": [2, 5], "accuracy": 85, "range": 1}]);
        let mut corridor = Self { client, now: Instant::now(), rev: 1, bo };
        corridor.receive(welcome("r", BO)).receive(snapshot).receive(table);
        corridor
    }

    fn companion(ada_at: i16) -> Self {
        let table = json!({"type": "table", "companions": [BO]});
        Self::new(BotClient::companion(Hello::new("Bo", "g")), ada_at, table)
    }

    fn receive(&mut self, frame: Value) -> &mut Self {
        self.client.handle_event(Event::Received(frame.to_string()), self.now);
        self
    }

    fn receive_diff(&mut self, mut diff: Value) -> &mut Self {
        self.rev += 1;
        (diff["type"], diff["rev"]) = ("diff".into(), self.rev.into());
        self.receive(diff)
    }

    /// The bot's next message, and the milliseconds until it was sent. `None` if the bot goes idle first.
    fn next(&mut self) -> Option<(u128, ClientMessage)> {
        let start = self.now;
        for _ in 0..50 {
            while let Some(request) = self.client.session.poll_request() {
                if let IoRequest::Send(frame) = request {
                    return Some(((self.now - start).as_millis(), ClientMessage::parse(&frame).unwrap()));
                }
            }
            self.now = self.now.max(self.client.deadline()?);
            self.client.handle_event(Event::Tick, self.now);
        }
        panic!("it neither acts nor rests");
    }

    fn next_act(&mut self) -> (u128, u64, Action) {
        let Some((ms, ClientMessage::Act(act))) = self.next() else { panic!("it does not act") };
        (ms, act.seq, act.action)
    }

    /// Applies the bot's next act as a server would. Returns the milliseconds until the act was sent.
    fn apply_next_act(&mut self) -> u128 {
        let (ms, seq, action) = self.next_act();
        if let Action::Move { dir, from: Some(from), target: None } = action {
            (self.bo["x"], self.bo["y"]) = (from.step(dir).x.into(), from.step(dir).y.into());
        }
        self.bo["last_seq"] = seq.into();
        self.receive_diff(json!({"entities": [self.bo]}));
        ms
    }

    fn refuse(&mut self, code: &str) -> (u128, Action) {
        let (ms, seq, action) = self.next_act();
        self.receive(json!({"type": "refused", "seq": seq, "code": code, "message": ""}));
        (ms, action)
    }

    fn start_a_fight(&mut self) {
        let mut ada = calm_hero(ADA, "Ada", BO_START_X - 1);
        for hero in [&mut ada, &mut self.bo] {
            (hero["danger"], hero["fight"]) = (true.into(), ADA.into());
        }
        self.receive_diff(
            json!({"entities": [ada, self.bo, monster(ORC, "orc", (BO_START_X + 1, 1), "foe")]}),
        );
    }
}

fn careful_bot() -> BotClient {
    let session = GameSession::new(ServerLocation::Local, Hello::new("Bo", "g"));
    BotClient::new(session, PlayStyle::Careful, Pace::from_steps_per_second(8))
}

#[test]
fn a_companion_runs_when_far_behind_walks_when_near_and_then_idles() {
    let mut corridor = Corridor::companion(BO_START_X + 9);
    let gaps: Vec<u128> = (0..7).map(|_| corridor.apply_next_act()).collect();
    assert_eq!((gaps, corridor.next()), (vec![0, 15, 15, 41, 41, 41, 125], None));
}

#[test]
fn a_bot_follows_an_older_person_and_leads_their_stand_in() {
    for (companions, leads) in [(json!([]), false), (json!([ADA]), true)] {
        let bot = careful_bot();
        let mut corridor =
            Corridor::new(bot, BO_START_X - 1, json!({"type": "table", "companions": companions}));
        corridor.receive_diff(json!({"legend": stairs_legend(), "tiles": [[30, 1, 1, "stairs"]]}));
        let sets_off = matches!(corridor.next(), Some((ms, ClientMessage::Act(_))) if ms < 1000);
        assert_eq!(sets_off, leads);
    }
}

#[test]
fn an_idle_bot_takes_the_lead_when_its_leader_hands_over_to_a_stand_in() {
    let bot = careful_bot();
    let mut corridor = Corridor::new(bot, BO_START_X - 1, json!({"type": "table"}));
    corridor.receive_diff(json!({"legend": stairs_legend(), "tiles": [[30, 1, 1, "stairs"]]}));
    assert_eq!(corridor.next(), None);
    corridor.receive(json!({"type": "table", "companions": [ADA]}));
    assert!(matches!(corridor.next(), Some((0, ClientMessage::Act(_)))));
}

#[test]
fn a_bot_has_at_most_one_pending_act() {
    let mut corridor = Corridor::companion(30);
    corridor.next_act();
    assert_eq!(corridor.receive_diff(json!({"entities": [calm_hero(ADA, "Ada", 31)]})).next(), None);
}

#[test]
fn a_bot_moves_at_once_in_a_shared_round_and_never_out_of_turn() {
    let mut corridor = Corridor::companion(BO_START_X - 1);
    corridor.start_a_fight();
    assert_eq!([corridor.apply_next_act(), corridor.apply_next_act()], [0, 15]);
    corridor.bo["ready"] = false.into();
    corridor.apply_next_act();
    assert_eq!(corridor.next(), None);
}

#[test]
fn a_held_act_is_cancelled() {
    let mut corridor = Corridor::companion(30);
    let (_, seq, _) = corridor.next_act();
    corridor.receive(json!({"type": "held", "seq": seq, "waiting_for": [ADA]}));
    assert_eq!(corridor.next(), Some((0, ClientMessage::Cancel)));
}

#[test]
fn a_bot_retries_an_act_unless_the_act_itself_was_invalid() {
    let mut corridor = Corridor::companion(30);
    let codes = ["stale", "paused", "rate_limited", "rate_limited", "unavailable", "blocked", "stale"];
    let (gaps, acts): (Vec<_>, Vec<_>) = codes.map(|code| corridor.refuse(code)).into_iter().unzip();
    assert_eq!(gaps, [0, 15, 15, 30, 60, 500, 60]);
    assert!(acts[..6].iter().all(|act| matches!(act, Action::Move { dir: Dir::E, .. })), "{acts:?}");
    assert_eq!(acts[6], Action::Wait);
}

#[test]
fn a_companion_answers_a_ping_and_waits_before_it_swaps_places() {
    let mut corridor = Corridor::companion(BO_START_X - 1);
    assert_eq!(corridor.next(), None);
    corridor.receive(json!({"type": "ping", "by": ADA, "at": [3, 1]}));
    assert_eq!(corridor.next(), Some((0, ClientMessage::Chat { text: "On my way.".into() })));
    assert!(matches!(corridor.next_act(), (150.., _, Action::Move { dir: Dir::W, .. })));
}

#[test]
fn a_companion_answers_a_call_at_once_even_out_of_turn() {
    let mut corridor = Corridor::companion(BO_START_X - 1);
    corridor.bo["ready"] = false.into();
    corridor
        .receive_diff(json!({"entities": [corridor.bo], "party": {"call": {"by": ADA, "accepted": [ADA]}}}));
    assert!(matches!(corridor.next_act(), (0, _, Action::Descend)));
}

#[test]
fn a_companion_does_nothing_while_no_person_is_in_the_game() {
    let mut corridor = Corridor::companion(30);
    corridor.start_a_fight();
    let mut ada = calm_hero(ADA, "Ada", 30);
    ada["state"] = "away".into();
    assert_eq!(corridor.receive_diff(json!({"entities": [ada]})).next(), None);
}

#[test]
fn a_leader_goes_on_after_a_few_quiet_seconds_without_a_friend_who_lags() {
    let client = careful_bot();
    let mut corridor = Corridor::new(client, 1, json!({"type": "table"}));
    corridor.receive_diff(json!({"gone": [ADA], "entities": [calm_hero(9, "Cy", 1)],
                            "legend": stairs_legend(), "tiles": [[30, 1, 1, "stairs"]]}));
    assert_eq!([corridor.apply_next_act(), corridor.apply_next_act()], [3000, 125]);
}

#[test]
fn a_bot_that_was_sent_away_comes_back() {
    let mut corridor = Corridor::companion(30);
    corridor.bo["state"] = "away".into();
    corridor.receive_diff(json!({"entities": [corridor.bo]}));
    assert_eq!((corridor.next(), corridor.next()), (Some((0, ClientMessage::Resume)), None));
}

#[test]
fn a_companion_goes_round_a_person_to_a_pinged_cell_and_stays_until_they_are_far_off() {
    let mut corridor = Corridor::companion(BO_START_X - 1);
    corridor.receive_diff(json!({"tiles": [[1, 2, 38, "floor"]]}));
    assert_eq!(corridor.next(), None);
    corridor.receive(json!({"type": "ping", "by": ADA, "at": [5, 1]})).next();
    corridor.apply_next_act();
    assert_eq!((&corridor.bo["x"], &corridor.bo["y"]), (&json!(BO_START_X - 1), &json!(2)));
    (0..4).for_each(|_| _ = corridor.apply_next_act());
    assert_eq!((corridor.next(), &corridor.bo["x"]), (None, &json!(5)));
    corridor.receive_diff(json!({"entities": [calm_hero(ADA, "Ada", 20)]}));
    assert!(matches!(corridor.next_act().2, Action::Move { dir: Dir::E, .. }));
}

#[test]
fn a_companion_promises_nothing_that_it_cannot_do() {
    let mut corridor = Corridor::companion(BO_START_X - 1);
    corridor
        .receive_diff(json!({"tiles": [[20, 1, 1, "wall"]]}))
        .receive(json!({"type": "ping", "by": ADA, "at": [25, 1]}));
    assert_eq!(corridor.next(), Some((0, ClientMessage::Chat { text: "I see no safe way there.".into() })));
}

#[test]
fn a_companion_in_danger_with_no_foe_in_reach_walks_slowly_to_lift_a_player() {
    let mut corridor = Corridor::companion(1);
    let mut ada = calm_hero(ADA, "Ada", 1);
    (ada["state"], corridor.bo["danger"]) = ("down".into(), true.into());
    corridor.receive_diff(json!({"entities": [ada, corridor.bo]}));
    assert_eq!([corridor.apply_next_act(), corridor.apply_next_act()], [0, 375]);
    (0..6).for_each(|_| _ = corridor.apply_next_act());
    assert_eq!(corridor.next_act().2, Action::Lift { target: protocol::Id(ADA) });
}

#[test]
fn in_the_flight_home_a_companion_calls_the_stairs_only_if_no_person_stands() {
    for (state, calls) in [("standing", false), ("down", true)] {
        let mut corridor = Corridor::companion(BO_START_X - 1);
        let mut ada = calm_hero(ADA, "Ada", BO_START_X - 1);
        ada["state"] = state.into();
        corridor.receive_diff(json!({"entities": [ada], "party": {"role": "flight"},
                                "legend": stairs_legend(), "tiles": [[BO_START_X, 1, 1, "stairs"]]}));
        let next = corridor.next();
        assert_eq!(
            matches!(next, Some((_, ClientMessage::Act(act))) if act.action == Action::Descend),
            calls
        );
    }
}

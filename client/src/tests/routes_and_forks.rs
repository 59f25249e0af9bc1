use super::*;

fn stop(name: &str, depth: u32, role: &str) -> Value {
    json!({"kind": "stop", "stage": name, "name": name, "depth": depth, "role": role})
}

fn region(id: &str, name: &str, depth: u32) -> Value {
    let floors = [name, "The Spore Gardens", "The Rotting Brink"].into_iter().zip(depth..);
    let boss = stop("The Mother's Bower", depth + 2, "arena");
    json!({
        "id": id, "name": name,
        "threat": "Poison hangs in the air, and whatever you cut down grows back behind you.",
        "promise": "Potions grow wild here, and the keeper's hoard has a wand for every hero.",
        "stops": floors.map(|(name, depth)| stop(name, depth, "floor")).chain([boss]).collect::<Vec<_>>(),
    })
}

fn side_fork() -> Value {
    let mut larder = stop("The Bone Larder", 5, "floor");
    larder["side"] = true.into();
    json!({"kind": "fork", "ways": [{"id": "onward", "name": "Straight on"},
        {"id": "larder", "name": "The Bone Larder", "threat": "Ghouls.", "promise": "A chest.", "stops": [larder]}]})
}

/// The party has crossed a side floor, and the next stairs fork. Each way has the given votes.
fn route(votes: [&[u32]; 2]) -> Value {
    let fork = |ways: [Value; 2]| json!({"kind": "fork", "ways": ways});
    let mut next = fork([region("roots", "The Rootdeep", 4), region("mines", "The Cinder Mines", 4)]);
    (next["ways"][0]["votes"], next["ways"][1]["votes"]) = (votes[0].into(), votes[1].into());
    let (mut side, mut here) = (stop("The Counting House", 2, "floor"), stop("The Troll Pits", 3, "floor"));
    (side["side"], here["mood"]) = (true.into(), "flood".into());
    json!({
        "length": "full",
        "visited": [stop("The Gatehouse", 1, "floor"), stop("The Barracks", 2, "floor"), side, here],
        "ahead": [
            next,
            side_fork(),
            fork([region("city", "The Drowned City", 7), region("dunes", "The Glass Dunes", 7)]),
            stop("The Winter Throne", 10, "arena"),
            stop("The Causeway", 6, "flight"),
        ],
    })
}

/// Ada stands on the stairs, and Bo has voted for the second way.
pub(super) fn at_a_fork() -> Value {
    changed_hall(|hall| {
        calm(hall);
        flooded(hall);
        (hall["route"], hall["depth"], hall["party"]["place"]) =
            (route([&[], &[BO]]), 3.into(), "The Troll Pits".into());
        hall["tiles"].as_array_mut().unwrap().push(json!([4, 2, 1, "stairs"]));
    })
}

fn called_by_bo(mut snapshot: Value) -> Value {
    snapshot["party"]["call"] = json!({"by": BO, "accepted": [BO]});
    snapshot
}

fn short_or_full(hall: &mut Value) {
    at_the_hearth(hall);
    hall["route"] = json!({"length": "full", "lengths": [
        {"id": "full", "name": "Full run", "about": "Twelve floors."}, {"id": "short", "name": "Short run"}]});
}

pub(super) fn screens(environment: &str) -> Vec<(&'static str, Client)> {
    let client = || Client::playing(environment, at_a_fork());
    vec![
        after("route", client(), |client| client.keys("m")),
        after("fork", client(), |client| client.keys(">")),
    ]
}

#[test]
fn a_fork_is_announced_on_arrival() {
    Client::playing(TRUE_COLOUR, at_a_fork())
        .assert_logged("This floor's stairs lead to the Rootdeep or the Cinder Mines.");
}

#[test]
fn taking_the_stairs_at_a_fork_asks_for_a_vote_and_then_descends() {
    let mut client = Client::playing(TRUE_COLOUR, at_a_fork());
    assert_eq!(client.keys(">").acts(), []);
    assert_eq!(client.keys("b").acts(), [Action::Vote { way: "mines".into() }, Action::Descend]);
}

#[test]
fn a_hero_may_go_with_the_party_but_not_by_holding_the_key() {
    let mut client = Client::playing(TRUE_COLOUR, called_by_bo(at_a_fork()));
    assert_eq!(client.after(2000).keys(">>>").acts(), []);
    assert_eq!(client.after(2000).keys(">").acts(), [Action::Descend]);
}

#[test]
fn a_hero_who_has_voted_or_is_in_a_fight_takes_the_stairs_at_once() {
    let (mut voted, mut fighting) = (at_a_fork(), at_a_fork());
    (voted["route"], fighting["entities"][0]["danger"]) = (route([&[ADA], &[]]), true.into());
    for snapshot in [voted, fighting] {
        assert_eq!(Client::playing(TRUE_COLOUR, snapshot).keys(">").acts(), [Action::Descend]);
    }
}

#[test]
fn a_follower_stops_to_vote_when_their_leader_calls() {
    let mut client = Client::playing(TRUE_COLOUR, at_a_fork());
    client.keys("e").run_for(100).receive_diff(json!({"party": called_by_bo(at_a_fork())["party"]}));
    assert_eq!(client.run_for(500).acts(), []);
    client.assert_shows("Which way?");
}

#[test]
fn a_vote_from_the_route_stays_on_the_floor() {
    let mut client = Client::playing(TRUE_COLOUR, at_a_fork());
    assert_eq!(client.keys("m").press(Key::Enter).keys("a").acts(), [Action::Vote { way: "roots".into() }]);
}

#[test]
fn the_vote_shows_new_votes_and_closes_on_the_next_floor_where_the_log_names_the_winner() {
    let mut client = Client::playing(TRUE_COLOUR, at_a_fork());
    client.keys(">").receive_diff(json!({"route": route([&[BO], &[]])}));
    client.assert_shows("The Rootdeep, floors 4-6 · votes: Bo");
    client.press(Key::Esc).assert_logged("Bo votes for the Rootdeep.");

    let mut below = changed_hall(calm);
    below["route"] = json!({"length": "full", "visited": [stop("The Rootdeep", 4, "floor")]});
    below["events"] = json!([{"kind": "arrived", "depth": 4}]);
    client.after(2000).keys(">").assert_shows("Which way?");
    client.receive(below).assert_hides("Which way?");
    client.assert_logged("The party takes the Rootdeep.");
}

#[test]
fn the_log_says_how_a_tie_was_broken() {
    for (caller, how) in [(BO, "since the caller's vote breaks a tie."), (ADA, "after a tie.")] {
        let mut tied = at_a_fork();
        (tied["route"], tied["party"]["call"]) =
            (route([&[BO], &[ADA]]), json!({"by": caller, "accepted": []}));
        let mut below = changed_hall(calm);
        below["route"] = json!({"length": "full", "visited": [stop("The Rootdeep", 4, "floor")]});
        below["events"] = json!([{"kind": "arrived", "depth": 4}]);
        Client::playing(TRUE_COLOUR, tied).receive(below).assert_logged(&format!("the Rootdeep, {how}"));
    }
}

#[test]
fn a_side_floor_has_no_number() {
    let client = Client::in_hall(|hall| {
        calm(hall);
        hall["route"] = json!({"visited": [side_fork()["ways"][1]["stops"][0]]});
        hall["party"]["place"] = "The Bone Larder".into();
    });
    client.assert_shows("Side floor · The Bone Larder");
}

#[test]
fn the_top_line_has_the_tally_and_its_keys_in_the_smallest_window() {
    let mut client = Client::playing(TRUE_COLOUR, called_by_bo(at_a_fork()));
    client.receive(json!({"type": "table", "stairs_ms": 45_000}));
    client.assert_banner("Bo calls (45s): Rootdeep 0, Cinder Mines 1. g vote, < stay");
    let small = text_of(&client.render(60, 18));
    assert!(small.lines().next().unwrap().contains("1. g vote, < stay"), "{small}");
}

#[test]
fn the_route_and_the_vote_read_in_the_smallest_window() {
    let mut client = Client::playing(TRUE_COLOUR, at_a_fork());
    insta::assert_snapshot!("small_route", text_of(&client.keys("m").render(60, 18)));
    let end = text_of(&client.keys("jjjjjjjjj").render(60, 18));
    assert!(end.contains("The Causeway") && !end.contains("↓ more"), "{end}");
    insta::assert_snapshot!("small_fork", text_of(&client.press(Key::Enter).render(60, 18)));
}

#[test]
fn the_route_key_leads_on_to_the_floor_map_and_at_once_if_there_is_no_route() {
    Client::playing(TRUE_COLOUR, at_a_fork()).keys("mm").assert_shows("Click go there");
    Client::playing(TRUE_COLOUR, at_a_fork()).keys("-").assert_shows("Click go there");
    Client::in_room().keys("m").assert_shows("Click go there");
}

#[test]
fn a_spectator_sees_the_route_and_the_tally_but_cannot_vote() {
    let mut client = Client::spectating(TRUE_COLOUR);
    client.receive(called_by_bo(at_a_fork())).assert_banner("Rootdeep 0, Cinder Mines 1");
    client.keys("m").assert_shows("votes: Bo");
    client.press(Key::Enter).assert_hides("Which way?");
}

#[test]
fn a_replay_shows_the_route() {
    let line = protocol::ServerMessage::parse(&at_a_fork().to_string()).unwrap().encode() + "\n";
    let mut client = Client::watching(TRUE_COLOUR, &[line.repeat(2)]);
    client.keys("m").assert_shows("The Glass Dunes");
    client.press(Key::Esc).assert_hides("The Glass Dunes");
}

#[test]
fn the_hearth_offers_the_next_length_unless_the_server_has_none() {
    let mut client = Client::in_hall(short_or_full);
    client.assert_shows("[full run]");
    assert_eq!(client.keys("L").acts(), [Action::SetLength { length: "short".into() }]);
    Client::in_hall(at_the_hearth).assert_hides("Length");
}

#[test]
fn the_next_run_has_the_length_of_the_last() {
    let mut client = Client::in_hall(|hall| hall["route"] = json!({"length": "short"}));
    client.receive_diff(json!({"status": "defeat"})).assert_shows("a short run");
    assert_eq!(client.after(2000).keys("A").sent_hello().length.as_deref(), Some("short"));
}

//! What a later version adds to a message must not stop this version from reading it.

use serde_json::{Value, json};

use crate::{
    Affects, ClientMessage, Difficulty, Entity, Event, HeroState, Id, ItemGroup, Role, ServerMessage, Shape,
    Status, Team, View,
};

fn read(frame: Value) -> ServerMessage {
    ServerMessage::parse(&frame.to_string()).unwrap()
}

#[test]
fn a_snapshot_from_a_later_version_still_makes_a_view() {
    let frame = json!({
        "type": "snapshot", "width": 9, "height": 3, "status": "new", "new": 1,
        "party": { "role": "new", "difficulty": "new" },
        "legend": { "harp": { "item": { "group": "new", "aim": { "shape": "new", "affects": "new" } } } },
        "entities": [
            { "kind": "hero", "id": 1, "state": "new" },
            { "kind": "monster", "id": 2, "team": "new", "mood": "new" },
            { "kind": "new", "id": 3 },
        ],
        "events": [{ "kind": "new", "by": 1 }],
    });
    let ServerMessage::Snapshot(snapshot) = read(frame) else { panic!("it is no snapshot") };
    let view = View::from_snapshot(&snapshot).unwrap();
    let item = view.legend["harp"].item.as_ref().unwrap();
    let aim = item.aim.unwrap();

    assert_eq!((view.party.role, view.party.difficulty), (Role::Unknown, Difficulty::Unknown));
    assert_eq!((item.group, aim.shape, aim.affects), (ItemGroup::Unknown, Shape::Unknown, Affects::Unknown));
    assert_eq!((view.status, view.hero(Id(1)).unwrap().state), (Status::Unknown, HeroState::Unknown));
    assert_eq!(view.monsters().next().unwrap().team, Team::Unknown);
    assert_eq!(view.entities.iter().map(Entity::id).collect::<Vec<_>>(), [Id(1), Id(2)]);
    assert_eq!(snapshot.events, [Event::Unknown]);
}

#[test]
fn one_run_from_a_later_version_does_not_spoil_a_listing() {
    let runs = json!([{ "status": "new", "role": "new", "difficulty": "new" }, { "difficulty": "hard" }]);
    let ServerMessage::Listing(listing) = read(json!({ "type": "listing", "runs": runs })) else {
        panic!("it is no listing")
    };
    let difficulties: Vec<_> = listing.runs.iter().map(|run| run.difficulty).collect();
    assert_eq!(difficulties, [Difficulty::Unknown, Difficulty::Hard]);
}

#[test]
fn a_message_from_a_later_version_is_unknown() {
    assert_eq!(read(json!({ "type": "new", "text": "hello" })), ServerMessage::Unknown);
}

#[test]
fn a_client_cannot_ask_for_an_unknown_difficulty() {
    for (difficulty, is_known) in [("hard", true), ("new", false), ("unknown", false)] {
        let hello = json!({ "type": "hello", "protocol": crate::VERSION, "difficulty": difficulty });
        assert_eq!(ClientMessage::parse(&hello.to_string()).is_ok(), is_known);
    }
}

//! A program that was written against the `protocol` crate of this release.

use protocol::{Act, Action, ClientMessage, Dir, Entity, Event, Hello, Intend, Pos, ServerMessage, View, limits};

#[test]
fn it_compiles_and_plays() {
    let mut hello = Hello::new("Ada", "crypt");
    hello.token = Some("x".repeat(30));
    assert_eq!((hello.protocol, protocol::DEFAULT_PORT, limits::HEROES), (protocol::VERSION, 4747, 8));
    for message in [ClientMessage::Hello(Box::new(hello)), ClientMessage::Act(Act::new(1, Action::step(Dir::E)))] {
        assert_eq!(ClientMessage::parse(&message.encode()).unwrap(), message);
    }

    let intend = ClientMessage::Intend(Intend::new(Some(Action::Wait), vec![Pos::new(2, 1)]));
    let vote = ClientMessage::Act(Act::new(2, Action::Vote { way: "salt_mine".into() }));
    for message in [intend, vote, ClientMessage::Hurry, ClientMessage::PersonalLink { revoke: false }] {
        assert_eq!(ClientMessage::parse(&message.encode()).unwrap(), message);
    }

    let snapshot = r#"{"type":"snapshot","rev":7,"status":"playing","depth":1,"width":9,"height":3}"#;
    let diff = r#"{"type":"diff","rev":8,"later":1,"events":[{"kind":"later"},{"kind":"woke","target":2}],
        "entities":[{"kind":"prop","id":2,"name":"corpse","look":"corpse","x":4,"y":1}]}"#;
    let ServerMessage::Snapshot(snapshot) = ServerMessage::parse(snapshot).unwrap() else { panic!() };
    let ServerMessage::Diff(diff) = ServerMessage::parse(diff).unwrap() else { panic!() };
    let mut view = View::from_snapshot(&snapshot).unwrap();
    view.apply(&diff).unwrap();
    assert!(matches!(&view.entities[..], [Entity::Prop(prop)] if Pos::new(prop.x, prop.y) == Pos::new(4, 1)));
    assert!(matches!(diff.events.last(), Some(Event::Woke { target, .. }) if target.0 == 2));
    assert!(ServerMessage::parse(r#"{"type":"later"}"#).is_ok());
}

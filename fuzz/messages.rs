//! Frames, one to a line. Each is read both as a server would read it, and as a client would.

#![no_main]

use std::sync::LazyLock;

use engine::Input;
use libfuzzer_sys::fuzz_target;
use protocol::{ClientMessage, Entity, Hello, ServerMessage, View, text};
use rig::Watched;

static PARTY: LazyLock<Watched> = LazyLock::new(|| Watched::new(rig::cellar(), 2));

fuzz_target!(init: rig::plant(seeds()), |bytes: &[u8]| {
    let (mut party, mut view) = (PARTY.clone(), None);
    for (nth, frame) in String::from_utf8_lossy(bytes).lines().enumerate() {
        if let Ok(message) = ClientMessage::parse(frame) {
            assert_eq!(ClientMessage::parse(&message.encode()).ok().as_ref(), Some(&message));
            obey(&mut party, nth, message);
        }
        if let Ok(message) = ServerMessage::parse(frame) {
            assert_eq!(ServerMessage::parse(&message.encode()).ok().as_ref(), Some(&message));
            follow(&mut view, message);
        }
    }
    view.iter().for_each(look_around);
});

/// The heroes take the lines in turn.
fn obey(party: &mut Watched, nth: usize, message: ClientMessage) {
    let hero = party.heroes[nth % party.heroes.len()];
    let input = match message {
        ClientMessage::Hello(hello) => {
            return text::player_name(&hello.name).into_iter().for_each(|name| party.join(name));
        }
        ClientMessage::Chat { text } => return assert!(!text::printable(&text).contains(char::is_control)),
        ClientMessage::Act(act) => Input::Act(party.game.order(hero, act.seq, act.seen, act.action)),
        ClientMessage::Leave => Input::Leave { hero },
        ClientMessage::Resume => Input::Resume { hero },
        ClientMessage::Regroup => Input::Regroup { hero },
        ClientMessage::Pause => Input::Pause { by: hero },
        ClientMessage::Unpause => Input::Unpause { by: hero },
        ClientMessage::Remove { hero } => Input::Remove { hero },
        _ => return,
    };
    party.step(&input);
}

fn follow(view: &mut Option<View>, message: ServerMessage) {
    match (message, view) {
        (ServerMessage::Snapshot(snapshot), view) => *view = View::from_snapshot(&snapshot).ok(),
        (ServerMessage::Diff(diff), Some(view)) => {
            let before = view.clone();
            assert!(view.apply(&diff).is_ok() || *view == before, "a diff that did not fit changed the view");
        }
        _ => {}
    }
}

/// Asks of a view what a client asks in order to draw it.
fn look_around(view: &View) {
    assert!(View::from_snapshot(&view.snapshot()).as_ref() == Ok(view), "a snapshot does not hold its view");
    for pos in view.entities.iter().filter_map(Entity::pos) {
        std::hint::black_box((view.sight_from(pos), view.actor_at(pos), view.tile(pos)));
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let mut hello = Hello::new("Zoë", "crypt");
    (hello.token, hello.seed, hello.claim) = (Some("t".repeat(22)), Some("1".into()), true);
    let mut seeds = vec![ClientMessage::Hello(Box::new(hello)).encode(), rig::SCRIPT.join("\n")];
    seeds.extend(rig::SCRIPT.iter().map(|&frame| frame.to_owned()));
    for frames in [rig::record(Some(rig::cellar())).frames, rig::record(None).frames] {
        seeds.push(frames.join("\n"));
        seeds.extend(frames);
    }
    seeds.into_iter().map(String::into_bytes).collect()
}

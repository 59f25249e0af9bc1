//! Each line of the input is parsed both as a client's message and as a server's.

#![no_main]

use std::sync::LazyLock;

use engine::Input;
use libfuzzer_sys::fuzz_target;
use protocol::{ClientMessage, Entity, Hello, ServerMessage, View, text};
use rig::CheckedGame;

static PARTY: LazyLock<CheckedGame> = LazyLock::new(|| CheckedGame::new(rig::cellar(), 2));

fuzz_target!(init: rig::write_seeds(seeds()), |bytes: &[u8]| {
    let (mut party, mut view) = (PARTY.clone(), None);
    for (nth, frame) in String::from_utf8_lossy(bytes).lines().enumerate() {
        if let Ok(message) = ClientMessage::parse(frame) {
            assert_eq!(ClientMessage::parse(&message.encode()).ok().as_ref(), Some(&message));
            apply_to_game(&mut party, nth, message);
        }
        if let Ok(message) = ServerMessage::parse(frame) {
            assert_eq!(ServerMessage::parse(&message.encode()).ok().as_ref(), Some(&message));
            apply_to_view(&mut view, message);
        }
    }
    view.iter().for_each(query_view);
});

fn apply_to_game(party: &mut CheckedGame, nth: usize, message: ClientMessage) {
    let hero = party.heroes[nth % party.heroes.len()];
    let input = match message {
        ClientMessage::Hello(hello) => {
            return text::player_name(&hello.name).into_iter().for_each(|name| party.join(name));
        }
        ClientMessage::Chat { text } => return assert!(!text::printable(&text).contains(char::is_control)),
        ClientMessage::Act(act) => Input::Act(party.game.request(hero, act.seq, act.seen, act.action)),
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

fn apply_to_view(view: &mut Option<View>, message: ServerMessage) {
    match (message, view) {
        (ServerMessage::Snapshot(snapshot), view) => *view = View::from_snapshot(&snapshot).ok(),
        (ServerMessage::Diff(diff), Some(view)) => {
            let before = view.clone();
            assert!(view.apply(&diff).is_ok() || *view == before, "a diff that did not fit changed the view");
        }
        _ => {}
    }
}

fn query_view(view: &View) {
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

//! What a player gets back when they connect again.

use protocol::{Kind, Welcome, limits};

use super::*;

impl Rig {
    fn welcome_for(&mut self, name: &str) -> Welcome {
        let conn = self.join(hello(name));
        self.pick(
            conn,
            |message| if let ServerMessage::Welcome(it) = message { Some(it.clone()) } else { None },
        )
        .remove(0)
    }
}

#[test]
fn a_hero_gets_the_latest_lines_of_chat_and_a_newcomer_none() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    for line in 0..=limits::RECENT_CHAT {
        rig.send(ada, ClientMessage::Chat { text: line.to_string() });
        rig.advance(2);
    }
    let lines = rig.welcome_for("Bo").recent_chat;
    assert_eq!((lines.len(), &*lines[0].text), (limits::RECENT_CHAT, "1"));
    assert_eq!(rig.welcome_for("Cy").recent_chat, []);
}

#[test]
fn quick_slots_outlast_a_crash_and_bad_ones_are_refused() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    let kept = vec![None, Some(Kind::from("floor"))];
    for slots in [kept.clone(), vec![None; limits::QUICK_SLOTS + 1], vec![Some("no such thing".into())]] {
        rig.send(ada, ClientMessage::QuickSlots { slots });
    }
    assert_eq!(rig.errors(ada), [ErrorCode::BadMessage; 2]);
    rig.crash();
    assert_eq!([rig.welcome_for("Ada").quick_slots, rig.welcome_for("Bo").quick_slots], [kept, Vec::new()]);
}

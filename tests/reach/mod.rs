//! How friends reach a game: tunnels, the local network, and runs that move to another host.

mod behind_caddy;
mod local_network;
mod run_files;
mod through_nat;
mod tunnel_command;

use std::fs;
use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::rig::*;

/// A length of run with one floor, on which everyone starts beside a foe that neither dies nor hurts.
const DUEL: &str = r##"
[length.duel]
name = "Duel"
stages = ["hearth", "pit"]

[stage.pit]
order = 11
depth = 1
name = "The Pit"
map = "#1#.45678>\n2o3.......\n"
legend.o = { monster = "dummy", awake = true }

[monster.dummy]
look = { name = "dummy", glyph = "d", color = "#ffffff", about = "It takes a beating." }
hp = 900
damage = [0, 0]
accuracy = 0
"##;
const WITH_DUEL: [&str; 4] = ["--content", "pack", "--length", "duel"];
const AT_THE_HEARTH: &str = "Send friends this link";

/// A player's folder, with the `DUEL` pack in it, and with no lesson before their first game.
fn home() -> TempDir {
    let home = tempdir().unwrap();
    for (folder, file, text) in [("pack", "duel.toml", DUEL), ("data", "settings.toml", "tips = false")] {
        fs::create_dir(home.path().join(folder)).unwrap();
        fs::write(home.path().join(folder).join(file), text).unwrap();
    }
    home
}

fn host_as(mut pty: Pty, name: &str) -> Pty {
    pty.wait_for("Play alone")
        .send("h")
        .wait_for("Your name")
        .send(&format!("{name}\r"))
        .wait_for(AT_THE_HEARTH);
    pty
}

/// Waits for a whole invite link that starts with `start`.
fn read_link(pty: &mut Pty, start: &str) -> String {
    let find = |text: &str| {
        let is_whole = |word: &&str| word.split_once("#k=").is_some_and(|(_, key)| key.len() == 23);
        text.split([' ', '│', '\n']).filter(|word| word.starts_with(start)).find(is_whole).map(str::to_owned)
    };
    find(&pty.wait_until(start, |text| find(text).is_some()).text()).unwrap()
}

/// Each says something, and all see it.
fn talk(word: &str, party: &mut [(&str, &mut dyn Frontend)]) {
    party.iter_mut().for_each(|(_, player)| player.send_keys(&format!("t{word}\r")));
    let lines: Vec<_> = party.iter().map(|(name, _)| format!("{name}: {word}")).collect();
    for (_, player) in party {
        player.wait_until(word, &|text| lines.iter().all(|line| text.contains(line)));
    }
}

/// Waits for the question, and then until it is gone, so that the next wait cannot match this one.
fn answer(host: &mut Pty, question: &str, key: &str) {
    host.wait_for(question).send(key).wait_until("the answer", |text| !text.contains(question));
}

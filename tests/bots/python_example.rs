use std::process::Command;

use super::*;

/// A scenario in which the bot must pass an orc and a door before it can see the stairs.
const FLOOR: &str = r#"
map = """
############
#1..o..+...#
########.#.#
########>#.#
############
"""
hero_hp = 500
[legend]
o = { monster = "orc", hp = 3, awake = true }
"#;

#[test]
fn the_example_bot_fights_explores_and_wins() {
    if !prerequisites::can_run("python3", &["-c", "import websockets.sync.client"], "Python with websockets")
    {
        return;
    }
    let (server, bot) =
        (Server::start(Some(FLOOR), &[]), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py"));
    let url = format!("ws://{}/ws", server.address);
    let output = Command::new("python3").args([bot, &url, "crypt"]).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert_eq!(printed.trim(), "victory", "{}", String::from_utf8_lossy(&output.stderr));
}

//! Ada and Bo play through a slow proxy that is cut. Cy watches over a direct connection.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use protocol::{Event, ServerMessage};

use super::*;

const ROUND_TRIP: Duration = Duration::from_millis(200);
/// Each hero is walled in with one monster, so no one waits for a friend, and hits can be counted exactly.
const DUELS: &str = r#"
map = """
#########
#1o#2o#3#
#########
"""
hero_hp = 500
[legend]
o = { monster = "post", awake = true }
"#;
const TARGET_DUMMY: &str = r##"
[monster.post]
look = { name = "post", glyph = "o", color = "#c0a070" }
hp = 500
damage = [1, 1]
accuracy = 0
"##;

/// Cy, who counts each hero's attacks.
struct Observer {
    player: Player,
    attacks: BTreeMap<String, usize>,
}

impl Observer {
    fn recv(&mut self) -> ServerMessage {
        let message = self.player.recv().unwrap();
        let events = if let ServerMessage::Diff(diff) = &message { &diff.events[..] } else { &[] };
        for event in events {
            if let Event::Attack { by, .. } = *event
                && let Some(hero) = self.player.view.hero(by)
            {
                *self.attacks.entry(hero.name.to_string()).or_default() += 1;
            }
        }
        message
    }

    fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) {
        while !condition(self) {
            self.recv();
        }
    }
}

/// Ada and Bo attack before the outage, as it begins (so that the reply is lost), during it, and after it.
/// `cut` must return only once both clients have noticed the outage.
fn check_play_through_outage(cut: impl FnOnce(&Proxy, &mut [Pty; 2], &mut Observer)) {
    let content = tempfile::tempdir().unwrap();
    std::fs::write(content.path().join("post.toml"), TARGET_DUMMY).unwrap();
    let server = Server::start(Some(DUELS), &["--content", content.path().to_str().unwrap()]);
    let people = ["Ada", "Bo"].map(Person::new);
    let proxy = Proxy::start(&server.address, ROUND_TRIP);
    let mut players = [people[0].join(&proxy.address), people[1].join(&proxy.address)];
    let mut cy = Observer { player: server.join("Cy", "dungeon"), attacks: BTreeMap::new() };
    let strike = |players: &mut [Pty; 2], cy: &mut Observer, key, count| {
        for (player, person) in players.iter_mut().zip(&people) {
            player.send(key);
            cy.wait_until(|cy| cy.attacks.get(person.name) == Some(&count));
        }
    };
    strike(&mut players, &mut cy, "l", 1);
    proxy.set(ProxyMode::HoldReplies);
    strike(&mut players, &mut cy, "6", 2);
    cut(&proxy, &mut players, &mut cy);
    for player in &mut players {
        player.send("l?").wait_for("next page").send("\x1b").wait_for(ON_THE_MAP);
    }
    proxy.set(ProxyMode::Open);
    for player in &mut players {
        player.wait_for("connected again");
    }
    strike(&mut players, &mut cy, "6", 3);
    for (player, person) in players.iter_mut().zip(&people) {
        player.chat(&format!("{} is done", person.name));
    }
    while !matches!(cy.recv(), ServerMessage::Chat(chat) if chat.from == "Bo") {}
    assert_eq!(cy.attacks, [("Ada".into(), 3), ("Bo".into(), 3)].into());
}

fn wait_until_both_ends_notice(players: &mut [Pty; 2], cy: &mut Observer, cut_at: Instant) {
    for player in players {
        player.wait_for("Reconnecting");
    }
    let clients = cut_at.elapsed();
    cy.wait_until(|cy| cy.player.table.offline.len() == 2);
    let server = cut_at.elapsed();
    println!("the clients noticed within {clients:.1?}, and the server within {server:.1?}");
    assert!(server < Duration::from_secs(30));
}

#[test]
fn players_carry_on_after_their_connections_are_closed() {
    check_play_through_outage(|proxy, players, cy| {
        proxy.set(ProxyMode::Closed);
        wait_until_both_ends_notice(players, cy, Instant::now());
    });
}

#[test]
#[ignore = "waits 60 s"]
fn players_carry_on_after_a_silent_minute() {
    check_play_through_outage(|proxy, players, cy| {
        proxy.set(ProxyMode::Blackhole);
        let cut_at = Instant::now();
        for player in players.iter_mut() {
            player.wait_for("Waiting for the server");
        }
        println!("both showed a status within {:.1?}", cut_at.elapsed());
        wait_until_both_ends_notice(players, cy, cut_at);
        // Cy must go on answering the server's pings.
        while cut_at.elapsed() < Duration::from_secs(60) {
            cy.player.chat("still here");
            thread::sleep(Duration::from_secs(2));
        }
    });
}

//! Ada and Bo play through a slow proxy that is cut. Cy watches over a direct connection.

use std::thread;
use std::time::{Duration, Instant};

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
/// A monster that cannot be missed. Tests count attacks in another player's log, which shows only hits.
const TARGET_DUMMY: &str = r##"
[monster.post]
look = { name = "post", glyph = "o", color = "#c0a070" }
hp = 500
damage = [1, 1]
accuracy = 0
traits = { evasion = -100 }
"##;

fn hits(text: &str, name: &str) -> usize {
    text.matches(&format!("{name} hits")).count()
}

/// Ada and Bo attack before the outage, as it begins (so that the reply is lost), during it, and after it.
/// `cut` must return only once both clients have noticed the outage.
fn check_play_through_outage(cut: impl FnOnce(&Proxy, &mut [Pty; 2], &mut Pty)) {
    let content = tempfile::tempdir().unwrap();
    std::fs::write(content.path().join("post.toml"), TARGET_DUMMY).unwrap();
    let server = Server::start(Some(DUELS), &["--content", content.path().to_str().unwrap()]);
    let people = ["Ada", "Bo", "Cy"].map(Person::new);
    let proxy = Proxy::start(&server.address, ROUND_TRIP);
    let mut players = [people[0].join(&proxy.address), people[1].join(&proxy.address)];
    let mut cy = people[2].join(&server.address);
    let strike = |players: &mut [Pty; 2], cy: &mut Pty, key, count| {
        for (player, person) in players.iter_mut().zip(&people) {
            player.send(key);
            cy.wait_until("the blow", |text| hits(text, person.name) == count);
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
    let text = cy.wait_for("Ada is done").wait_for("Bo is done").text();
    assert_eq!((hits(&text, "Ada"), hits(&text, "Bo")), (3, 3), "{text}");
}

fn wait_until_both_ends_notice(players: &mut [Pty; 2], cy: &mut Pty, cut_at: Instant) {
    for player in players {
        player.wait_for("Reconnecting");
    }
    let clients = cut_at.elapsed();
    cy.wait_until("both offline", |text| text.matches("offline").count() == 2);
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
        thread::sleep(Duration::from_secs(60).saturating_sub(cut_at.elapsed()));
    });
}

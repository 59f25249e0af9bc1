//! Ada and Bo play through a slow line that is cut. Cy watches from beside the server.

use std::thread;
use std::time::{Duration, Instant};

use super::*;
use crate::rig::flaky_proxy::{Line, Proxy};

const ROUND_TRIP: Duration = Duration::from_millis(200);
/// A room each, so that no one waits for a friend. Unlike a step, a blow that came twice would land twice.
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
/// It cannot be missed, since a friend's miss is not in the log.
const POST: &str = r##"
[monster.post]
look = { name = "post", glyph = "o", color = "#c0a070" }
hp = 500
damage = [1, 1]
accuracy = 0
traits = { evasion = -100 }
"##;

fn blows(text: &str, name: &str) -> usize {
    text.matches(&format!("{name} hits")).count()
}

/// Each strikes before the cut, as it comes (so that the answer is lost), during it, and after it.
/// `cut` returns once both have been told of it.
fn play_through(cut: impl FnOnce(&Proxy, &mut [Pty; 2], &mut Pty)) {
    let content = tempfile::tempdir().unwrap();
    std::fs::write(content.path().join("post.toml"), POST).unwrap();
    let server = Served::start(Some(DUELS), &["--content", content.path().to_str().unwrap()]);
    let people = ["Ada", "Bo", "Cy"].map(Person::new);
    let proxy = Proxy::start(&server.address, ROUND_TRIP);
    let mut players = [people[0].joins(&proxy.address), people[1].joins(&proxy.address)];
    let mut cy = people[2].joins(&server.address);
    let strike = |players: &mut [Pty; 2], cy: &mut Pty, key, count| {
        for (player, person) in players.iter_mut().zip(&people) {
            player.keys(key);
            cy.until("the blow", |text| blows(text, person.name) == count);
        }
    };
    strike(&mut players, &mut cy, "l", 1);
    proxy.set(Line::OneWay);
    strike(&mut players, &mut cy, "6", 2);
    cut(&proxy, &mut players, &mut cy);
    for player in &mut players {
        player.keys("l?").sees("next page").keys("\x1b").sees(ON_THE_MAP);
    }
    proxy.set(Line::Open);
    for player in &mut players {
        player.sees("connected again");
    }
    strike(&mut players, &mut cy, "6", 3);
    for (player, person) in players.iter_mut().zip(&people) {
        player.says(&format!("{} is done", person.name));
    }
    let text = cy.sees("Ada is done").sees("Bo is done").text();
    assert_eq!((blows(&text, "Ada"), blows(&text, "Bo")), (3, 3), "{text}");
}

fn wait_until_both_ends_notice(players: &mut [Pty; 2], cy: &mut Pty, cut_at: Instant) {
    for player in players {
        player.sees("Reconnecting");
    }
    let clients = cut_at.elapsed();
    cy.until("both offline", |text| text.matches("offline").count() == 2);
    let server = cut_at.elapsed();
    println!("the clients noticed within {clients:.1?}, and the server within {server:.1?}");
    assert!(server < Duration::from_secs(30));
}

#[test]
fn players_carry_on_after_their_connections_are_closed() {
    play_through(|proxy, players, cy| {
        proxy.set(Line::Closed);
        wait_until_both_ends_notice(players, cy, Instant::now());
    });
}

#[test]
#[ignore = "the line stays cut for a minute"]
fn players_carry_on_after_a_silent_minute() {
    play_through(|proxy, players, cy| {
        proxy.set(Line::Silent);
        let cut_at = Instant::now();
        for player in players.iter_mut() {
            player.sees("Waiting for the server");
        }
        println!("both showed a status within {:.1?}", cut_at.elapsed());
        wait_until_both_ends_notice(players, cy, cut_at);
        thread::sleep(Duration::from_secs(60).saturating_sub(cut_at.elapsed()));
    });
}

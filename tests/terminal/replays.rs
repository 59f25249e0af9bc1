use std::fs;

use super::*;
use crate::rig::server::{complaint, torchbound};

const PLAYING: &str = "e export";

impl Person {
    fn plays_a_little(&self) {
        self.starts_a_game(PLAY_ALONE).keys("...").says("a word between us").quits();
    }

    fn replay(&self, arguments: &[&str]) -> std::process::Command {
        let mut command = torchbound(self.home.path());
        command.arg("replay").args(arguments);
        command
    }
}

#[test]
fn a_run_is_picked_from_the_list_exported_and_watched_by_a_friend() {
    let (ada, bo) = (Person::new("Ada"), Person::new("Bo"));
    ada.plays_a_little();
    let mut pty = ada.runs(&["replay"]);
    pty.sees("At the hearth").keys("\r").sees(PLAYING).keys("e").sees("Saved as");
    let files = fs::read_dir(ada.home.path()).unwrap().map(|entry| entry.unwrap().path());
    let file = files.into_iter().find(|path| path.extension().is_some_and(|it| it == "replay")).unwrap();

    let mut pty = bo.runs(&["replay", file.to_str().unwrap()]);
    pty.sees("To be continued").sees("Ada");
    assert!(!pty.text().contains("between us"));
    assert!(pty.keys("q").ends().success() && pty.is_as_found());
}

#[test]
fn export_takes_the_start_of_an_id_and_replaces_no_file() {
    let ada = Person::new("Ada");
    assert!(complaint(&mut ada.replay(&["--export", "latest"])).contains("No run has been played"));
    ada.plays_a_little();
    let said = String::from_utf8(ada.replay(&["--export", "latest"]).output().unwrap().stdout).unwrap();
    let start = &said.strip_prefix("Run ").unwrap()[..6];
    assert!(ada.replay(&[start, "--export", "named"]).output().unwrap().status.success());
    let read = |name| fs::read(ada.home.path().join(name)).unwrap();
    assert!(read("latest") == read("named"));
    assert!(complaint(&mut ada.replay(&[start, "--export", "named"])).contains("exists already"));
    assert!(complaint(&mut ada.replay(&[&"0".repeat(33)])).contains("is no file, and no run"));
}

#[test]
fn a_bad_file_is_named_with_what_is_wrong_and_where() {
    let ada = Person::new("Ada");
    ada.plays_a_little();
    ada.replay(&["--export", "sound"]).output().unwrap();
    let sound = fs::read(ada.home.path().join("sound")).unwrap();
    let (start, end) = (&sound[..sound.len() - 9], sound.len() - 9);
    for (bytes, words) in [
        (start.to_vec(), format!("is cut short at byte {end}, in chunk")),
        ([start, &[0; 9]].concat(), "is damaged in chunk".into()),
        (b"Torchbound replay\n\x09".to_vec(), "has replay format 9, from a newer release".into()),
        (b"a shopping list".to_vec(), "is not a Torchbound replay".into()),
    ] {
        fs::write(ada.home.path().join("bad.replay"), bytes).unwrap();
        let said = complaint(&mut ada.replay(&["bad.replay"]));
        assert!(said.contains(&format!("bad.replay {words}")), "{said}");
    }
}

#[test]
fn a_bare_address_leads_through_the_lobby_into_a_friends_game() {
    let (server, ada, bo) = (Served::start(Some(EMPTY_ROOM), &[]), Person::new("Ada"), Person::new("Bo"));
    let mut first = ada.joins(&server.address);
    let mut second = bo.runs(&[]);
    second.sees("Play alone").keys("j").sees("Address").keys(&format!("Bo\t{}\r", server.address));
    second.sees("New game").sees("dungeon").keys("j\r").sees(ON_THE_MAP).says("found you");
    first.sees("Bo: found you");
}

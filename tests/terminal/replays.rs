use super::*;

const PLAYING: &str = "e export";

impl Person {
    fn play_briefly(&self) {
        self.start_game(PLAY_ALONE).send("...").chat("a word between us").quit();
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
    ada.play_briefly();
    let mut pty = ada.run(&["replay"]);
    pty.wait_for("At the hearth").send("\r").wait_for(PLAYING).send("e").wait_for("Saved as");
    let files = fs::read_dir(ada.home.path()).unwrap().map(|entry| entry.unwrap().path());
    let file = files.into_iter().find(|path| path.extension().is_some_and(|it| it == "replay")).unwrap();

    let mut pty = bo.run(&["replay", file.to_str().unwrap()]);
    pty.wait_for("To be continued").wait_for("Ada");
    assert!(!pty.text().contains("between us"));
    assert!(pty.send("q").wait_for_exit().success() && pty.is_restored());
}

#[test]
fn export_takes_the_start_of_an_id_and_replaces_no_file() {
    let ada = Person::new("Ada");
    assert!(run_failing(&mut ada.replay(&["--export", "latest"])).contains("No run has been played"));
    ada.play_briefly();
    let printed = String::from_utf8(ada.replay(&["--export", "latest"]).output().unwrap().stdout).unwrap();
    let start = &printed.strip_prefix("Run ").unwrap()[..6];
    run_ok(&mut ada.replay(&[start, "--export", "named"]));
    let read = |name| fs::read(ada.home.path().join(name)).unwrap();
    assert!(read("latest") == read("named"));
    assert!(run_failing(&mut ada.replay(&[start, "--export", "named"])).contains("exists already"));
    assert!(run_failing(&mut ada.replay(&[&"0".repeat(33)])).contains("is no file, and no run"));
}

#[test]
fn a_bad_file_is_named_with_what_is_wrong_and_where() {
    let ada = Person::new("Ada");
    ada.play_briefly();
    ada.replay(&["--export", "valid"]).output().unwrap();
    let valid = fs::read(ada.home.path().join("valid")).unwrap();
    let (start, end) = (&valid[..valid.len() - 9], valid.len() - 9);
    for (bytes, words) in [
        (start.to_vec(), format!("is cut short at byte {end}, in chunk")),
        ([start, &[0; 9]].concat(), "is damaged in chunk".into()),
        (b"Torchbound replay\n\x09".to_vec(), "has replay format 9, from a newer release".into()),
        (b"a shopping list".to_vec(), "is not a Torchbound replay".into()),
    ] {
        fs::write(ada.home.path().join("bad.replay"), bytes).unwrap();
        let printed = run_failing(&mut ada.replay(&["bad.replay"]));
        assert!(printed.contains(&format!("bad.replay {words}")), "{printed}");
    }
}

#[test]
fn a_bare_address_leads_through_the_lobby_into_a_friends_game() {
    let (server, ada, bo) = (Server::start(Some(EMPTY_ROOM), &[]), Person::new("Ada"), Person::new("Bo"));
    let mut first = ada.join(&server.address);
    let mut second = bo.run(&[]);
    second.wait_for("Play alone").send("j").wait_for("Address").send(&format!("Bo\t{}\r", server.address));
    second.wait_for("New game").wait_for("dungeon").send("j\r").wait_for(ON_THE_MAP).chat("found you");
    first.wait_for("Bo: found you");
}

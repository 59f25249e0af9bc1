use super::*;

#[test]
fn a_click_chooses_on_the_title_screen() {
    let ada = Person::new("Ada");
    ada.run(&[]).click("Play alone").wait_for("Your name");
}

#[test]
fn an_unchanged_frame_writes_nothing() {
    let bytes_written = |idle_frames| {
        let (ada, hover_in_the_corner) = (Person::new("Ada"), "\x1b[<35;1;1M");
        let mut pty = ada.run(&[]);
        pty.wait_for("Play alone");
        for _ in 0..idle_frames {
            pty.send(hover_in_the_corner).signal(rustix::process::Signal::WINCH);
        }
        // Input is handled in order, so once the address form shows, every earlier frame has been drawn.
        pty.send("j").wait_for("Address").send("\x03").wait_for_exit();
        pty.bytes_written()
    };
    assert_eq!(bytes_written(200), bytes_written(0));
}

#[test]
fn the_daily_run_is_the_same_on_every_machine() {
    let first_floor = |flags: &[&str]| {
        let ada = Person::new("Ada");
        let mut pty = ada.run(flags);
        pty.wait_for("Play alone").send("d").wait_for("Play it alone").send("p").wait_for("Your name");
        pty.send("Ada\r").wait_for("choose your class").send(">").wait_for("Esc skip");
        pty.send("\x1b").wait_for("Floor 1").quit();
        let file = ada.home.path().join("daily.replay");
        run_ok(torchbound(ada.home.path()).args(["replay", "--export"]).arg(&file));
        let file = std::fs::read(file).unwrap();
        let replay = protocol::ReplayFile::parse(&file).unwrap();
        let lines = String::from_utf8(zstd::decode_all(&replay.chunks.concat()[..]).unwrap()).unwrap();
        let arrival = lines.lines().find(|line| line.contains(r#""kind":"arrived""#)).unwrap().to_owned();
        (replay.card.day, replay.card.length, arrival)
    };
    let ((day, _, floor), (other_day, _, other_floor)) = (first_floor(&[]), first_floor(&[]));
    // The floors are the same, unless midnight passed between them.
    assert_eq!(floor == other_floor, day == other_day);
    assert_eq!(first_floor(&["--length", "short"]).1.as_deref(), Some("short"));
}

#[test]
fn ctrl_l_repaints_the_screen() {
    let ada = Person::new("Ada");
    let mut pty = ada.run(&[]);
    assert!(pty.wait_for("Quit").scribble("stray text").text().contains("stray text"));
    pty.send("\x0c")
        .wait_until("a clean screen", |text| !text.contains("stray") && text.contains("Play alone"));
}

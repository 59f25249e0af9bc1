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

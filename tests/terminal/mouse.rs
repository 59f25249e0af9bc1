//! The mouse in a real terminal, and a client that keeps quiet while nothing changes.

use super::*;

#[test]
fn a_click_chooses_on_the_title_screen() {
    let ada = Person::new("Ada");
    ada.runs(&[]).clicks("Play alone").sees("Your name");
}

#[test]
fn frames_in_which_nothing_changed_write_not_one_byte() {
    let bytes_written = |idle_frames| {
        let (ada, hover_in_the_corner) = (Person::new("Ada"), "\x1b[<35;1;1M");
        let mut pty = ada.runs(&[]);
        pty.sees("Play alone");
        for _ in 0..idle_frames {
            pty.keys(hover_in_the_corner).signal(rustix::process::Signal::WINCH);
        }
        // The form is drawn only after all that came before it has been.
        pty.keys("j").sees("Address").keys("\x03").ends();
        pty.written()
    };
    assert_eq!(bytes_written(200), bytes_written(0));
}

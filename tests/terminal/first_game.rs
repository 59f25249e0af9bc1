//! A new player's way from the title screen, through the lesson, to the first floor.

use super::*;

const RIGHT: &str = "\x1b[C";
const UP: &str = "\x1b[A";

#[test]
fn a_new_player_is_led_into_the_lesson_with_a_companion_and_out_to_an_easy_short_run() {
    let ada = Person::new("Ada");
    let mut pty = ada.run(&[]);
    pty.wait_for("Play alone").send(PLAY_ALONE).wait_for("Your name").send("Ada\r");
    pty.wait_for("[easy]").wait_for("[short run]").wait_for("I am ready to start the lesson").send("\r\r");
    pty.wait_for("Moving (1/9)").send(&format!("{RIGHT}{RIGHT}/{UP}{RIGHT}"));
    pty.wait_for("g goes to lift Hob").send("g").wait_for("Doorways (3/9)");
    pty.send("\x1b").wait_for("Skip this step").send("n").wait_for("Fighting (4/9)").quit();

    let mut pty = ada.continue_run();
    pty.wait_for("Fighting (4/9)").wait_for("companion");
    pty.send("\x1b").wait_for("End the lesson").send("e").wait_for("The lesson is over. Get ready again");
    pty.wait_for("1 of 8").wait_for("[easy]").wait_for("I am ready to set out").send("\r");
    pty.wait_for("Esc skip").send("\x1b").wait_for("Floor 1").wait_for("Tip: ");
}

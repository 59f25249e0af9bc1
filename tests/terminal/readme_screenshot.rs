//! Makes the README's picture.

use std::{env, fs};

use super::*;
use crate::rig::screenshot;

const SEED: &str = "lantern";
const DEPTH: u32 = 4;

#[test]
#[ignore = "it makes a picture, in the file that PICTURE names"]
fn two_friends_in_a_fight_make_a_picture() {
    let (server, people) = (Served::start(None, &[]), [Person::new("Ada"), Person::new("Bo")]);
    let [mut ada, mut bo] = people.each_ref().map(|person| {
        fs::create_dir(person.home.path().join("data")).unwrap();
        fs::write(person.home.path().join("data/settings.toml"), "tips = false\nreduced_motion = true")
            .unwrap();
        let arguments = [
            "join",
            &server.address,
            "--name",
            person.name,
            "--seed",
            SEED,
            "--start-depth",
            &DEPTH.to_string(),
        ];
        let mut pty = Pty::run_in_colour(person.home.path(), &arguments);
        pty.sees("I am ready").keys("\x1b").sees(ON_THE_MAP);
        for nth in 1..DEPTH {
            pty.keys("+")
                .sees("Enter choose")
                .keys("\r")
                .sees(ON_THE_MAP)
                .says(&format!("{} has perk {nth}.", person.name));
        }
        pty
    });
    ada.keys(">");
    bo.keys(">");
    for player in [&mut ada, &mut bo] {
        player.sees("Esc skip").keys("\x1b").sees(ON_THE_MAP);
    }
    bo.keys("e").sees("Following Ada");
    // Talking takes the last stop off the top line.
    for words in ["This way.", "Quietly now.", "I will go first.", "Stay close.", "Nearly there."] {
        if ada.says(words).text().contains("wakes") {
            break;
        }
        ada.keys("o").until("a stop", |text| text.contains("Stopped") || text.contains("so near"));
    }
    ada.keys("aa").sees("Move!").keys("l").sees("Waiting for Bo");
    bo.sees("Your move").says("Hold them there!").keys("a").sees("confirm");
    ada.sees("Hold them there!");
    let file = env::var_os("PICTURE").map_or(server.home().join("picture.svg"), Into::into);
    fs::write(file, screenshot::picture(&[ada.screen(), bo.screen()])).unwrap();
}

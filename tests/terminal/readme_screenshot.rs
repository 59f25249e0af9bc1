use std::env;

use super::*;

const SEED: &str = "lantern";
const DEPTH: u32 = 4;
#[test]
#[ignore = "writes the file that PICTURE names"]
fn render_the_readme_picture() {
    let (server, people) = (Server::start(None, &[]), [Person::new("Ada"), Person::new("Bo")]);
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
        pty.wait_for("I am ready").send("\x1b").wait_for(ON_THE_MAP);
        for nth in 1..DEPTH {
            pty.send("+")
                .wait_for("Enter choose")
                .send("\r")
                .wait_for(ON_THE_MAP)
                .chat(&format!("{} has perk {nth}.", person.name));
        }
        pty
    });
    for player in [&mut ada, &mut bo] {
        player.send(">").wait_for("Which way?").send("a");
    }
    for player in [&mut ada, &mut bo] {
        player.wait_for("Esc skip").send("\x1b").wait_for(ON_THE_MAP);
    }
    bo.send("e").wait_for("Following Ada");
    // Chatting clears the previous message from the top line.
    for words in ["This way.", "Quietly now.", "I will go first.", "Stay close.", "Nearly there."]
        .iter()
        .cycle()
        .take(20)
    {
        if ada.chat(words).text().contains("→you") {
            break;
        }
        ada.send("o").wait_until("a stop", |text| {
            ["Stopped", "so near", "You find"].iter().any(|it| text.contains(it))
        });
    }
    // Bo's walk has used up his first round, and the foes have stopped it.
    ada.wait_for("Bo waits for you").send(".").wait_until("the next round", |text| !text.contains("waits"));
    // A key that is repeated fast counts as held, so alternate between keys that do the same thing.
    for (wait, bo_does) in [(" ", "l"), (".", "6"), (" ", "ff"), (".", "f\r"), (" ", "ff"), (".", "f\r")] {
        if ada.text().contains("prepares") {
            break;
        }
        ada.send(wait).wait_for("Waiting for Bo");
        bo.wait_for("Ada      moved").send(bo_does);
        ada.wait_until("the next round", |text| {
            !text.contains("Waiting for Bo") && text.contains("Esc menu")
        });
    }
    bo.chat("Step back. I will pin it.").send("a").wait_for("Esc cancel");
    ada.wait_for("I will pin it.").wait_for("aims");
    let file = env::var_os("PICTURE").map_or(server.home().join("picture.svg"), Into::into);
    fs::write(file, screenshot::to_svg(&[ada.screen(), bo.screen()])).unwrap();
}

//! Measures the page in Chromium, as a phone: its size, its script's time in a fight, and how soon a step shows.

use std::thread;
use std::time::Duration;

use serde_json::{from_value, json};

use crate::browser::Browser;
use crate::flaky_proxy::Proxy;
use crate::page::Page;
use crate::server_process::Server;
use crate::{figure, median, quantile, row};

const TIMING: &str = include_str!("page_timing.js");
const CPU_SLOWDOWN: u32 = 4;
const ROUNDS: u32 = 80;
/// About as fast as anyone attacks.
const ROUND_EVERY: Duration = Duration::from_millis(250);
const ROUND_TRIP: Duration = Duration::from_millis(200);
const STEPS: usize = 24;
/// Eight heroes against eight foes, none of whom can die in the time.
const BATTLE: &str = r#"
map = """
###########
#Y.......Y#
#.2.3oa.~~#
#.4.1oo.~~#
#.5.6oT...#
#.7.8oa...#
#Y.......Y#
###########
"""
hero_hp = 30000
legend.o = { monster = "orc", hp = 30000, awake = true }
legend.a = { monster = "goblin_archer", hp = 30000, awake = true }
legend.T = { monster = "troll", hp = 30000, awake = true }
legend.Y = { tile = "lit_brazier" }
legend."~" = { tile = "water" }
"#;

pub(crate) fn run() {
    fight();
    steps();
}

fn fight() {
    let server = Server::real(Some(BATTLE), &[]);
    let mut phone = join(&server.address);
    let sizes = "['encodedBodySize', 'decodedBodySize'].map((size) => performance.getEntries().reduce((sum, it) => sum + (it[size] ?? 0), 0))";
    let [sent, unpacked]: [f64; 2] = from_value(phone.ask(sizes)).unwrap();
    figure("the page and its art, as sent", sent / 1000.0, "KB");
    figure("the same, unpacked", unpacked / 1000.0, "KB");

    for class in ["a", "b", "c", "d", "e", "f", "b"] {
        phone.press("Escape").press("c").press(class).settle();
    }
    while phone.state("party.heroes.length") != 8 {}
    phone.call("Emulation.setCPUThrottlingRate", json!({"rate": CPU_SLOWDOWN}));
    phone.evaluate("scriptMs.length = 0");
    let actions = server.actions_committed();
    for _ in 0..ROUNDS {
        phone.press(".");
        thread::sleep(ROUND_EVERY);
    }
    let actions = server.actions_committed() - actions;
    assert!(actions >= f64::from(ROUNDS), "only {actions} actions were taken");
    figure("actions in the fight", actions, "");
    let frames: Vec<f64> = from_value(phone.evaluate("scriptMs")).unwrap();
    assert!(phone.text().contains(" hits "), "no one fought:\n{}", phone.text());
    figure("frames drawn in the fight", frames.len() as f64, "");
    figure("script for each frame, mean", frames.iter().sum::<f64>() / frames.len() as f64, "ms");
    figure("script for each frame, p95", quantile(frames, 0.95), "ms");
}

fn steps() {
    let server = Server::hall();
    let proxy = Proxy::start(&server.address, ROUND_TRIP);
    let mut phone = join(&proxy.address);
    let time_step = |key| {
        phone.ask("void (window.step = timeNextStep(await pageModule('main')))");
        from_value::<(f64, f64)>(phone.press(key).evaluate("step")).unwrap()
    };
    let (drawn, answered): (Vec<_>, Vec<_>) =
        ["l", "h"].into_iter().cycle().take(STEPS).map(time_step).unzip();
    row("key to step drawn, against the server's answer", median(drawn), median(answered), "ms");
}

fn join(address: &str) -> Browser {
    let mut phone = Browser::open("about:blank");
    phone.call("Page.enable", json!({}));
    phone.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": format!("{{ {TIMING} }}")}));
    phone.become_phone((390, 844)).set_reduced_motion(false).go_to(&format!("http://{address}/join/game"));
    for (prompt, keys) in [("Your name", &["A", "Enter"][..]), ("Make a new game", &["n"]), ("Explore", &[])]
    {
        while !phone.next_text("").contains(prompt) {}
        keys.iter().for_each(|key| _ = phone.press(key));
    }
    phone
}

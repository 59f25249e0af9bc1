//! The game in a browser: touch, the page's forms and links, and whole first games.

mod accessibility;
mod first_game;
mod forms_and_links;
mod sprites;
mod touch;

use serde_json::{Value, json};

use crate::rig::*;

const UPRIGHT: (u32, u32) = (390, 844);
const SIDEWAYS: (u32, u32) = (844, 390);
/// The hero is at (2, 2), an orc is beside them at (3, 2), and another sleeps at (10, 2).
const BRAWL: &str = r#"
map = """
############
#..........#
#.1o......s#
#.2........#
############
"""
hero_hp = 5000
legend.o = { monster = "orc", hp = 5000, awake = true }
legend.s = { monster = "orc", hp = 50 }
"#;

fn link(address: &str) -> String {
    format!("http://{address}/join/dungeon")
}

/// A phone that has opened `url`. `None` if no browser is installed.
fn phone(size: (u32, u32), url: &str) -> Option<Browser> {
    let mut phone = Browser::is_installed().then(|| Browser::open("about:blank"))?;
    phone.become_phone(size).go_to(url);
    Some(phone)
}

#[track_caller]
fn tap<'a>(phone: &'a mut Browser, button: &str) -> &'a mut Browser {
    let point = phone.settle().button_point(button);
    phone.tap_at(point).settle()
}

/// Taps a form's first field, and types as a phone's keyboard does.
#[track_caller]
fn fill_in_name(phone: &mut Browser, name: &str) {
    phone.wait_for("Your name");
    let field =
        serde_json::from_value(phone.settle().ask("middleOf(document.querySelector('#dialog input'))"))
            .unwrap();
    phone.tap_at(field).insert_text(name);
    tap(phone, "Go");
}

/// A server on `scenario`, and a phone whose player Cy has made a game there.
fn phone_in(scenario: &str) -> Option<(Server, Browser)> {
    let server = Server::start(Some(scenario), &[]);
    let phone = phone_at(&server.address)?;
    Some((server, phone))
}

fn phone_at(address: &str) -> Option<Browser> {
    let mut phone = phone(UPRIGHT, &link(address))?;
    fill_in_name(&mut phone, "Cy");
    phone.wait_for("Make a new game");
    tap(&mut phone, "Make a new game").wait_for("Explore");
    Some(phone)
}

fn map(page: &mut impl Page, path: &str) -> Value {
    page.ask(&format!("(await pageModule('main')).map.{path}"))
}

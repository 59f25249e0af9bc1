//! Content packs: which are rejected and with what message, and that an accepted pack is safe to play.

mod client_legend;
mod documentation;
mod error_reporting_limits;
mod extreme_numbers;
mod loading;
mod route_and_deck_mistakes;
mod runs_can_be_finished;
mod size_limits;
mod sprites;
mod work_budget;

use super::*;

const LOOK: &str = "look = { name = 'thing', glyph = 'x', color = '#808080' }";

/// Asserts that the pack has exactly one error, and that it starts with `expected`.
#[track_caller]
fn assert_rejected(pack: &str, expected: &str) {
    let errors = load_pack(pack).err().unwrap_or_default();
    let is_expected = errors.len() == 1 && errors[0].starts_with(&format!("pack.toml, {expected}"));
    assert!(is_expected, "expected {expected:?}, but found {errors:?}");
}

/// The TOML for a walkable tile. `more` is extra TOML to add to the entry.
fn tile(id: &str, more: &str) -> String {
    solid_tile(id, &format!("walkable = true\ntransparent = true\n{more}"))
}

fn solid_tile(id: &str, more: &str) -> String {
    format!("[tile.{id}]\n{LOOK}\nbackground = '#000000'\nremembered = '#404040'\n{more}\n")
}

fn monster(id: &str, more: &str) -> String {
    format!("[monster.{id}]\n{LOOK}\nhp = 10\ndamage = [1, 1]\naccuracy = 100\n{more}\n")
}

fn status(id: &str, more: &str) -> String {
    format!("[status.{id}]\n{LOOK}\n{more}\n")
}

fn toml_list(entry: &str, copies: usize) -> String {
    format!("[{}]", vec![entry; copies].join(", "))
}

/// The TOML for a square map. `draw` gives the character at `(x, y)`.
fn square(side: usize, draw: impl Fn(usize, usize) -> char) -> String {
    let rows: Vec<String> = (0..side).map(|y| (0..side).map(|x| draw(x, y)).collect()).collect();
    format!("map = '''\n{}\n'''\n", rows.join("\n"))
}

//! What `check` accepts can be played to its end by eight heroes, at a bounded cost for each step.

mod documentation;
mod extreme_numbers;
mod large_packs;
mod legend;
mod loading;
mod reachability;
mod size_limits;
mod work_budget;

use super::*;

const LOOK: &str = "look = { name = 'thing', glyph = 'x', color = '#808080' }";

fn load(pack: &str) -> Result<Arc<Content>, Vec<String>> {
    let mistakes = |all: Vec<_>| all.iter().map(ToString::to_string).collect();
    Content::with_pack(&[TomlFile::new("pack.toml", pack)]).map_err(mistakes)
}

/// Asserts that the pack has one mistake, which starts so.
#[track_caller]
fn is_refused(pack: &str, expected: &str) {
    let mistakes = load(pack).err().unwrap_or_default();
    let is_expected = mistakes.len() == 1 && mistakes[0].starts_with(&format!("pack.toml, {expected}"));
    assert!(is_expected, "expected {expected:?}, but found {mistakes:?}");
}

/// Walkable ground. Keys of its own go in `more`, as they do below.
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

/// A TOML list of so many copies.
fn list(entry: &str, copies: usize) -> String {
    format!("[{}]", vec![entry; copies].join(", "))
}

/// A square map, which `draw` is asked for cell by cell.
fn square(side: usize, draw: impl Fn(usize, usize) -> char) -> String {
    let rows: Vec<String> = (0..side).map(|y| (0..side).map(|x| draw(x, y)).collect()).collect();
    format!("map = '''\n{}\n'''\n", rows.join("\n"))
}

impl Play {
    fn with_pack<const HEROES: usize>(pack: &str, scenario: &str) -> (Self, [Id; HEROES]) {
        let content = load(pack).unwrap();
        let scenario = Arc::new(Scenario::parse(&TomlFile::new("test", scenario), &content).unwrap());
        Self::with_content(content, &Setup { scenario: Some(scenario), ..Setup::default() })
    }

    fn with_content<const HEROES: usize>(content: Arc<Content>, setup: &Setup) -> (Self, [Id; HEROES]) {
        let mut play = Self { game: Game::new(content, setup), events: Vec::new() };
        let heroes = std::array::from_fn(|_| play.join().unwrap());
        play.events.clear();
        (play, heroes)
    }
}

//! Tests of the help and options screens, and of how a settings file changes the game.

use protocol::Dir;

use super::*;
use crate::settings::SettingsFile;

const PAGES: usize = 6;

/// A client in `room()` whose settings file holds `text`.
fn with_file(text: &str) -> Client {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let theme = Client::at_title(TRUE_COLOUR).app.settings().theme;
    let settings = SettingsFile::open(file.path().to_owned(), theme).unwrap().settings().clone();
    let app = App::with_store(Box::new(Profile::default()), settings, "Ada").unwrap();
    Client { app, ..Client::at_title(TRUE_COLOUR) }.joined(room())
}

/// Crops `screen` to its popup, so that the snapshot does not depend on what is behind it.
fn popup(screen: &str) -> String {
    let inside = |line: &str| {
        let (start, end) = (line.find(['╭', '│', '╰'])?, line.rfind(['╮', '│', '╯'])?);
        Some(line[start..end + '│'.len_utf8()].to_owned() + "\n")
    };
    let rows = screen.lines().skip_while(|line| !line.contains('╭'));
    rows.take(1 + screen[screen.find('╭').unwrap()..screen.find('╯').unwrap()].matches('\n').count())
        .filter_map(inside)
        .collect()
}

fn every_page(client: &mut Client, width: u16, height: u16) -> String {
    client.keys("?");
    let page = |_| {
        let page = popup(&text_of(&client.render(width, height)));
        client.press(Key::Tab);
        page
    };
    (0..PAGES).map(page).collect()
}

#[test]
fn every_page_of_help_is_complete_at_80x24() {
    let pages = every_page(&mut Client::in_room(), 80, 24);
    assert!(!pages.contains("more below"));
    insta::assert_snapshot!("help", pages);
}

#[test]
fn help_fits_the_smallest_window_with_the_wasd_keys() {
    insta::assert_snapshot!("small_help", every_page(&mut with_file("preset = 'wasd'"), 60, 18));
}

#[test]
fn help_names_the_players_own_keys_and_scrolls_when_they_are_long() {
    let mut client = with_file("[keys]\nmove_nw = 'Backspace'\nexplore = 'Ctrl-E'\nability_2 = 'Delete'");
    let small = |client: &Client| text_of(&client.render(60, 18));
    let top = small(client.keys("?"));
    assert!(
        ["Backspace k u", "Ctrl-E  Explore", "a Delete d w", "more below"].iter().all(|it| top.contains(it)),
        "{top}"
    );
    assert!(small(client.keys(" ")).contains("your own pace."));
    assert!(small(client.keys(" ")).contains("Aim a wand."));
}

#[test]
fn help_turns_its_pages_by_wheel_and_click_and_nothing_in_it_is_a_move() {
    let mut client = Client::in_room();
    client.keys("?").mouse(Gesture::WheelDown, 9, 9).assert_shows("Aim a wand.");
    client.click_on("Signs").assert_shows("Wall, floor and scenery.");
    client.keys("h").assert_shows("Pause for all.");
    client.click_on("Esc close").assert_hides("next page");
    assert_eq!(client.acts(), []);
}

#[test]
fn the_options_are_complete_at_80x24() {
    let mut buffer = Buffer::empty(ratatui::layout::Rect::new(0, 0, 80, 22));
    let area = buffer.area;
    let theme = Client::at_title(TRUE_COLOUR).app.settings().theme;
    let file = SettingsFile::open("nowhere/torchbound/settings.toml".into(), theme).unwrap();
    crate::screens::options::OptionsScreen::new(file.settings()).draw(&mut buffer, area);
    insta::assert_snapshot!("options", popup(&text_of(&buffer)));
}

#[test]
fn an_option_takes_effect_at_once_by_key_arrow_or_click() {
    let mut client = Client::in_room();
    assert!(client.keys("Os").press(Key::Right).screen().is_ascii());
    assert!(!client.press(Key::Left).screen().is_ascii());
    assert!(!client.click_on("Bell").app.settings().bell);
    let acts = client.keys("p").press(Key::Esc).keys("a").acts();
    assert!(matches!(acts[..], [Action::Move { dir: Dir::W, .. }]), "{acts:?}");
}

#[test]
fn a_preset_that_conflicts_with_custom_keys_is_rejected_with_the_reason() {
    let mut client = with_file("preset = 'wasd'\n[keys]\nexplore = 'n'");
    let before = client.app.settings().clone();
    client.keys("Op").assert_shows("`n` is the key for both `explore`");
    assert_eq!(client.app.settings(), &before);
}

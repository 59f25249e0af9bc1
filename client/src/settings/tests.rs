use std::fs;

use tempfile::TempDir;

use super::commands::{BINDINGS, Command};
use super::keymap::Preset;
use super::options::OPTIONS;
use super::*;
use crate::input::Key;

const MANUAL: &str = include_str!("../../../docs/settings.md");
const SAMPLE: &str =
    "# Mine\npreset = \"wasd\"\nbell   = true # loud\n\n[keys]\n# Nearer\nexplore = [\"n\", \"F5\"]\n";

fn theme() -> Theme {
    Theme::detect(|_| None)
}

fn read(text: &str) -> Result<Settings, String> {
    parse::settings(text, Settings::new(theme())).map_err(|diagnostic| diagnostic.to_string())
}

struct TestDir(TempDir);

impl TestDir {
    fn with(bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path(), bytes).unwrap();
        folder
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("settings.toml")
    }

    fn open(&self) -> SettingsFile {
        SettingsFile::open(self.path(), theme()).unwrap()
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }
}

fn turn_bell_off(file: &mut SettingsFile) -> Result<(), SettingsError> {
    file.save(&Settings { bell: false, ..file.settings().clone() })
}

#[test]
fn custom_keys_replace_a_commands_keys_and_can_be_swapped() {
    let keys = read("[keys]\nlook = 'o'\nexplore = ['x', 'ctrl+e', 'shift-i', 0]").unwrap().keys;
    assert_eq!(keys.keys(Command::Look).collect::<Vec<_>>(), [Key::Char('o')]);
    let expected = [Key::Char('x'), Key::Ctrl('e'), Key::Char('I'), Key::Char('0')];
    assert_eq!(keys.keys(Command::Explore).collect::<Vec<_>>(), expected);
}

#[test]
fn every_key_is_read_as_it_is_written() {
    for key in Key::named_keys().chain([Key::Char('é'), Key::Char('+'), Key::Ctrl('x')]) {
        assert_eq!(Key::parse(&key.to_string()), Some(key));
    }
    assert_eq!(Key::parse("shift+PgUp"), Some(Key::PageUp.shifted()));
}

#[test]
fn an_error_names_its_line_its_cause_and_a_fix() {
    let texts = [
        "\ncolours = 'none'",
        "volume = 3",
        "palette = 'colourblind'",
        "bell = 'yes'",
        "preset = wasd",
        "preset = “wasd”",
        "bell = true\nbell = false",
        "keys = 'wasd'",
        "explore = 'n'",
        "phrases = []",
        "phrases = [\n'Hi',\n' ']",
        "[keys]\nmouse = false",
        "[keys]\nexplroe = 'F5'",
        "[keys]\nexplore = 'Spcae'",
        "[keys]\nexplore = 'oO'",
        "[keys]\nexplore = 'Ctrl-C'",
        "[keys]\nexplore = []",
        "[keys]\nexplore = 'x'",
        "[keys]\nexplore = 'k'",
        "[keys]\nlook = 'F5'\nexplore = 'F5'",
    ];
    insta::assert_snapshot!(
        texts.map(|text| format!("{text:?}\n    {}\n", read(text).unwrap_err())).concat()
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', " \t\r\n\t"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf16, SAMPLE.replace('\n', "\r").into(), SAMPLE.trim().into()] {
        let settings = TestDir::with(bytes).open().settings().clone();
        assert_eq!(Settings { path: None, ..settings }, read(SAMPLE).unwrap());
    }
}

#[test]
fn every_command_name_of_0_1_0_is_still_known() {
    let directions = ["n", "s", "w", "e", "nw", "ne", "sw", "se"].map(|dir| format!("move_{dir} run_{dir}"));
    let numbered = [1, 2, 3, 4].map(|number| format!("ability_{number} quick_{number}"));
    let others = "explore fight travel follow guard wait shoot wand throw look map log bestiary take pack heal \
        give_healing lift pass_fire sheet perk class stairs stay ping talk say back_soon pause vouch refuse \
        help options menu quit";
    for name in [directions.join(" "), numbered.join(" "), others.into()].join(" ").split(' ') {
        read(&format!("[keys]\n{name} = 'F12'")).unwrap();
    }
}

/// A command added later must give up its default key if a player's file already uses that key.
#[test]
fn a_file_may_still_use_every_key_that_was_free_in_0_1_0() {
    for (options, free) in [
        ("preset = 'classic'\ncolors = 'truecolor'\nsigns = 'ascii'", "QDEIW"),
        ("preset = 'wasd'\ncolors = 256\nbackground = 'dark'\npalette = 'standard'", "L56789HIJNUYln"),
    ] {
        let chars = free.chars().chain("\"%&'()*-/0:;[\\]^_`{|}~".chars()).map(Key::Char);
        let keys =
            chars.chain("abdefgklnopqrstuvwxy".chars().map(Key::Ctrl)).chain((5..=12).map(Key::Function));
        let names: Vec<_> = keys.chain([Key::Backspace, Key::Delete]).map(|key| key.to_string()).collect();
        let keymap = read(&format!("{options}\n[keys]\nquit = {names:?}")).unwrap().keys;
        assert_eq!(keymap.command(Key::Function(12)), Some(Command::Quit));
    }
}

#[test]
fn saving_changes_one_value_and_not_another_byte() {
    for text in [SAMPLE.to_owned(), format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))] {
        let folder = TestDir::with(&text);
        turn_bell_off(&mut folder.open()).unwrap();
        assert_eq!(folder.text(), text.replace("true", "false"));
    }
}

#[test]
fn saving_keeps_what_an_editor_wrote_meanwhile() {
    let folder = TestDir::with("");
    let mut file = folder.open();
    fs::write(folder.path(), "tips = false\n[keys]\nlook = 'F5'\n").unwrap();
    turn_bell_off(&mut file).unwrap();
    assert_eq!(folder.text(), "tips = false\nbell = false\n[keys]\nlook = 'F5'\n");
}

#[test]
fn there_is_no_file_until_a_change_and_then_every_value_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/settings.toml");
    let mut file = SettingsFile::open(path.clone(), theme()).unwrap();
    let mut settings = file.settings().clone();
    assert_eq!(Settings { path: None, ..settings.clone() }, Settings::new(theme()));
    file.save(&settings).unwrap();
    assert!(!path.exists());
    for choice in OPTIONS.iter().flat_map(|option| option.choices.iter().rev()) {
        settings.select(choice).unwrap();
        file.save(&settings).unwrap();
        assert_eq!(SettingsFile::open(path.clone(), theme()).unwrap().settings(), &settings);
    }
    assert_eq!(fs::read_to_string(path).unwrap(), include_str!("template.toml"));
}

#[cfg(unix)]
#[test]
fn a_read_only_file_is_left_alone_and_a_link_to_it_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = TestDir::with(SAMPLE);
    let link = folder.0.path().join("link.toml");
    symlink(folder.path(), &link).unwrap();
    let mut file = SettingsFile::open(link.clone(), theme()).unwrap();
    fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o444)).unwrap();
    assert!(turn_bell_off(&mut file).unwrap_err().to_string().contains("read-only"));
    assert_eq!(folder.text(), SAMPLE);

    fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o640)).unwrap();
    turn_bell_off(&mut file).unwrap();
    assert!(link.is_symlink() && folder.text().contains("false"));
    assert_eq!(fs::metadata(folder.path()).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn the_manuals_examples_are_valid() {
    let examples: Vec<_> =
        MANUAL.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        assert_ne!(read(example).unwrap(), Settings::new(theme()), "{example}");
    }
    assert!(MANUAL.contains(&read("[keys]\nexplore = 'k'").unwrap_err()));
}

#[test]
fn the_manual_lists_every_value_and_every_commands_keys() {
    let code =
        |words: Vec<String>| words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(" ");
    for option in OPTIONS {
        let row = format!(
            "| `{}` | {} |",
            option.name,
            code(option.choices.iter().map(|choice| choice.toml.into()).collect())
        );
        assert!(MANUAL.contains(&row), "{row}");
    }
    for binding in BINDINGS {
        let [classic, wasd] = [Preset::Classic, Preset::Wasd].map(|preset| {
            code(
                Keymap::new(preset, Vec::new())
                    .unwrap()
                    .keys(binding.command)
                    .map(|key| key.to_string())
                    .collect(),
            )
        });
        let row =
            format!("| `{}` | {classic} | {} |", binding.name, if wasd == classic { "" } else { &wasd });
        assert!(MANUAL.contains(&row.replace("|  |", "| |")), "{row}");
    }
}

//! Settings from the text of a file, or the first thing that is wrong with it.

use std::ops::Range;

use protocol::{limits, text};
use toml_edit::{Document, Item, TableLike, TomlError, Value};

use super::Settings;
use super::commands::{BINDINGS, Command};
use super::keymap::{Clash, Keymap};
use super::options::{DIALS, Dial, Stop};
use crate::input::Key;

const KEYS: &str = "keys";
const PHRASES: &str = "phrases";
/// One for each digit, which picks it.
const MOST_PHRASES: usize = 9;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct Mistake {
    line: usize,
    problem: String,
}

/// Whatever the text leaves out stays as it is in `settings`.
pub(super) fn read(text: &str, mut settings: Settings) -> Result<Settings, Mistake> {
    let reader = Reader { text };
    let document = parse(text)?;
    for (name, item, place) in entries(document.as_table()) {
        match (name, dial(name)) {
            (_, Some(dial)) => {
                let stop = reader.stop(dial, item)?;
                settings.turn_to(stop).map_err(|clash| reader.mistake(place, clash))?;
            }
            (PHRASES, _) => settings.phrases = reader.phrases(item, place)?,
            (KEYS, _) => {}
            _ if command(name).is_some() => {
                return Err(
                    reader.mistake(place, format!("`{name}` is a command; put it below a line `[keys]`"))
                );
            }
            _ => return Err(reader.mistake(place, unknown("setting", name, setting_names()))),
        }
    }
    // Last, since whether keys clash depends on the preset.
    if let Some((_, item, place)) = entries(document.as_table()).find(|(name, ..)| *name == KEYS) {
        let wrong = "`keys` is a heading, written `[keys]`; a whole set of keys is chosen with `preset`";
        let table = item.as_table_like().ok_or_else(|| reader.mistake(place, wrong))?;
        settings.keys = reader.keymap(table, &settings.keys)?;
    }
    Ok(settings)
}

pub(super) fn parse(text: &str) -> Result<Document<&str>, Mistake> {
    Document::parse(text).map_err(|error| Reader { text }.syntax(&error))
}

/// Where something is in the text.
type Span = Option<Range<usize>>;

struct Reader<'a> {
    text: &'a str,
}

impl Reader<'_> {
    fn stop(&self, dial: &Dial, item: &Item) -> Result<&'static Stop, Mistake> {
        let word = item.as_value().and_then(word).unwrap_or_default();
        let words = || dial.stops.iter().map(|stop| stop.word);
        dial.stops.iter().find(|stop| stop.word.eq_ignore_ascii_case(word.trim())).ok_or_else(|| {
            let (name, written) = (dial.name, self.written(item.span()));
            let choices = words().collect::<Vec<_>>().join(", ");
            let guess = guess(&word, words());
            self.mistake(item.span(), format!("`{name}` cannot be {written}; it is one of {choices}{guess}"))
        })
    }

    fn phrases(&self, item: &Item, place: Span) -> Result<Vec<String>, Mistake> {
        let form = format!("`phrases` is a list of 1 to {MOST_PHRASES} texts, as in [\"Help!\", \"Ready.\"]");
        let list = item.as_array().filter(|list| (1..=MOST_PHRASES).contains(&list.len()));
        let phrase = |value: &Value| {
            let phrase = value.as_str().ok_or_else(|| self.mistake(value.span(), &form))?;
            let phrase = text::printable(phrase).trim().to_owned();
            if (1..=limits::CHAT_CHARS).contains(&phrase.chars().count()) {
                Ok(phrase)
            } else {
                Err(self
                    .mistake(value.span(), format!("a phrase has 1 to {} characters", limits::CHAT_CHARS)))
            }
        };
        list.ok_or_else(|| self.mistake(place, &form))?.iter().map(phrase).collect()
    }

    fn keymap(&self, table: &dyn TableLike, preset: &Keymap) -> Result<Keymap, Mistake> {
        let mut own = Vec::new();
        for (name, item, place) in entries(table) {
            let command = match command(name) {
                Some(command) => command,
                None if setting_names().any(|setting| setting == name) => {
                    return Err(self.mistake(place, format!("`{name}` is a setting; put it above `[keys]`")));
                }
                None => {
                    let names = BINDINGS.iter().map(|binding| binding.name);
                    return Err(self.mistake(place, unknown("command", name, names)));
                }
            };
            let values: Vec<&Value> = match item.as_array() {
                Some(list) => list.iter().collect(),
                None => item.as_value().into_iter().collect(),
            };
            if values.iter().all(|value| value.as_str() == Some("")) {
                let usual = preset.key_for(command);
                return Err(
                    self.mistake(place, format!("`{name}` has no key; give it one, such as \"{usual}\""))
                );
            }
            for value in values {
                own.push((self.key(value)?, command));
            }
        }
        Keymap::new(preset.preset(), own).map_err(|clash| self.clash(clash, table, preset))
    }

    fn key(&self, value: &Value) -> Result<Key, Mistake> {
        let name = word(value).unwrap_or_else(|| self.written(value.span()).to_owned());
        let problem = match Key::parse(&name) {
            Some(key @ Key::Ctrl('c' | 'z')) => format!("{key} always stops the program; choose another key"),
            Some(key @ Key::Ctrl('h' | 'i' | 'j' | 'm')) => {
                format!("terminals send {key} as Backspace, Tab or Enter; choose another key")
            }
            Some(key) => return Ok(key),
            None => {
                let names: Vec<_> = Key::named_keys().map(|key| key.to_string()).collect();
                match guess(&name, names.iter().map(String::as_str)) {
                    guess if guess.is_empty() => format!(
                        "there is no key `{name}`; write one character, a name such as \"F5\" or \"Ctrl-X\", or a [list]"
                    ),
                    guess => format!("there is no key `{name}`{guess}"),
                }
            }
        };
        Err(self.mistake(value.span(), problem))
    }

    fn clash(&self, clash: Clash, table: &dyn TableLike, preset: &Keymap) -> Mistake {
        let place = |command: Command| table.key(command.name()).and_then(toml_edit::Key::span);
        let other = clash.other.name();
        let remedy = match place(clash.other) {
            Some(span) => format!("change it here or on line {}", self.line(Some(span))),
            None if preset.keys(clash.other).count() == 1 => {
                format!("`{other}` would be left with no key, so give it another below `[keys]`")
            }
            None => {
                let rest = preset.keys(clash.other).filter(|&key| key != clash.key);
                format!(
                    "to free it, add `{other} = {:?}`",
                    rest.map(|key| key.to_string()).collect::<Vec<_>>()
                )
            }
        };
        self.mistake(place(clash.own), format!("{clash}; {remedy}"))
    }

    fn syntax(&self, error: &TomlError) -> Mistake {
        let line = self.text.lines().nth(self.line(error.span()) - 1).unwrap_or_default();
        // What a paste from a web page leaves behind is hard to see, and is then the likelier cause.
        let problem = match error.message().trim() {
            _ if line.starts_with("```") => "take out this Markdown fence",
            _ if line.contains('\u{a0}') => "there is a no-break space here; type a plain one",
            _ if line.contains(['“', '”', '‘', '’']) => {
                "there are curly quotes here; type straight ones"
            }
            "duplicate key" => "this is set twice; take one out",
            message if message.starts_with("string values must be quoted") => "this value needs \"quotes\"",
            message if message.starts_with("invalid basic string") => "a closing quote is missing",
            message => message,
        };
        self.mistake(error.span(), problem)
    }

    fn mistake(&self, place: Span, problem: impl ToString) -> Mistake {
        Mistake { line: self.line(place), problem: text::printable(&problem.to_string()) }
    }

    fn line(&self, place: Span) -> usize {
        1 + self.text.bytes().take(place.map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count()
    }

    fn written(&self, place: Span) -> &str {
        place.and_then(|span| self.text.get(span)?.lines().next()).unwrap_or("a table")
    }
}

fn entries(table: &dyn TableLike) -> impl Iterator<Item = (&str, &Item, Span)> {
    table.iter().map(|(name, item)| (name, item, table.key(name).and_then(toml_edit::Key::span)))
}

/// `256` means the same with quotes and without, and so does `true`.
fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(word) => Some(word.value().clone()),
        Value::Integer(number) => Some(number.value().to_string()),
        Value::Boolean(truth) => Some(truth.value().to_string()),
        _ => None,
    }
}

fn dial(name: &str) -> Option<&'static Dial> {
    DIALS.iter().find(|dial| dial.name == name)
}

fn command(name: &str) -> Option<Command> {
    BINDINGS.iter().find(|binding| binding.name == name).map(|binding| binding.command)
}

fn setting_names() -> impl Iterator<Item = &'static str> {
    DIALS.iter().map(|dial| dial.name).chain([PHRASES, KEYS])
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    match guess(name, known) {
        guess if guess.is_empty() => format!("there is no {what} `{name}`; docs/settings.md lists them all"),
        guess => format!("there is no {what} `{name}`{guess}"),
    }
}

/// The end of a sentence that offers the nearest known word, if any is near.
fn guess<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    const NEAR: f64 = 0.8;
    let word = word.to_lowercase();
    let likeness = known.map(|known| (strsim::jaro_winkler(&word, &known.to_lowercase()), known));
    let nearest = likeness.filter(|(likeness, _)| *likeness >= NEAR).min_by(|a, b| b.0.total_cmp(&a.0));
    nearest.map(|(_, known)| format!(". Did you mean `{known}`?")).unwrap_or_default()
}

use std::ops::Range;

use protocol::{limits, text};
use toml_edit::{Document, Item, TableLike, TomlError, Value};

use super::Settings;
use super::commands::{BINDINGS, Command};
use super::keymap::{KeyConflict, Keymap};
use super::options::{Choice, OPTIONS, OptionSpec};
use crate::input::Key;

const KEYS: &str = "keys";
const PHRASES: &str = "phrases";
/// The phrase menu picks a phrase by one digit, 1 to 9.
const MAX_PHRASES: usize = 9;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct Diagnostic {
    line: usize,
    problem: String,
}

pub(super) fn settings(text: &str, mut settings: Settings) -> Result<Settings, Diagnostic> {
    let parser = Parser { text };
    let document = document(text)?;
    for (name, item, span) in entries(document.as_table()) {
        match (name, option(name)) {
            (_, Some(option)) => {
                let choice = parser.choice(option, item)?;
                settings.select(choice).map_err(|conflict| parser.error(span, conflict))?;
            }
            (PHRASES, _) => settings.phrases = parser.phrases(item, span)?,
            (KEYS, _) => {}
            _ if Command::named(name).is_some() => {
                return Err(
                    parser.error(span, format!("`{name}` is a command; put it below a line `[keys]`"))
                );
            }
            _ => return Err(parser.error(span, unknown("setting", name, setting_names()))),
        }
    }
    // The key bindings are parsed last, because whether they conflict depends on the chosen preset.
    if let Some((_, item, span)) = entries(document.as_table()).find(|(name, ..)| *name == KEYS) {
        let invalid = "`keys` is a heading, written `[keys]`; a whole set of keys is chosen with `preset`";
        let table = item.as_table_like().ok_or_else(|| parser.error(span, invalid))?;
        settings.keys = parser.keymap(table, &settings.keys)?;
    }
    Ok(settings)
}

pub(super) fn document(text: &str) -> Result<Document<&str>, Diagnostic> {
    Document::parse(text).map_err(|error| Parser { text }.syntax(&error))
}

type Span = Option<Range<usize>>;

struct Parser<'a> {
    text: &'a str,
}

impl Parser<'_> {
    fn choice(&self, option: &OptionSpec, item: &Item) -> Result<&'static Choice, Diagnostic> {
        let word = item.as_value().and_then(word).unwrap_or_default();
        let words = || option.choices.iter().map(|choice| choice.toml);
        option.choices.iter().find(|choice| choice.toml.eq_ignore_ascii_case(word.trim())).ok_or_else(|| {
            let (name, value) = (option.name, self.source_text(item.span()));
            let choices = words().collect::<Vec<_>>().join(", ");
            let guess = text::did_you_mean(&word, words());
            self.error(item.span(), format!("`{name}` cannot be {value}; it is one of {choices}{guess}"))
        })
    }

    fn phrases(&self, item: &Item, span: Span) -> Result<Vec<String>, Diagnostic> {
        let form = format!("`phrases` is a list of 1 to {MAX_PHRASES} texts, as in [\"Help!\", \"Ready.\"]");
        let list = item.as_array().filter(|list| (1..=MAX_PHRASES).contains(&list.len()));
        let phrase = |value: &Value| {
            let phrase = value.as_str().ok_or_else(|| self.error(value.span(), &form))?;
            let phrase = text::printable(phrase).trim().to_owned();
            if (1..=limits::CHAT_CHARS).contains(&phrase.chars().count()) {
                Ok(phrase)
            } else {
                Err(self.error(value.span(), format!("a phrase has 1 to {} characters", limits::CHAT_CHARS)))
            }
        };
        list.ok_or_else(|| self.error(span, &form))?.iter().map(phrase).collect()
    }

    fn keymap(&self, table: &dyn TableLike, preset: &Keymap) -> Result<Keymap, Diagnostic> {
        let mut custom = Vec::new();
        for (name, item, span) in entries(table) {
            let command = match Command::named(name) {
                Some(command) => command,
                None if setting_names().any(|setting| setting == name) => {
                    return Err(self.error(span, format!("`{name}` is a setting; put it above `[keys]`")));
                }
                None => {
                    let names = BINDINGS.iter().map(|binding| binding.name);
                    return Err(self.error(span, unknown("command", name, names)));
                }
            };
            let values: Vec<&Value> = match item.as_array() {
                Some(list) => list.iter().collect(),
                None => item.as_value().into_iter().collect(),
            };
            if values.iter().all(|value| value.as_str() == Some("")) {
                let default = preset.key_for(command);
                return Err(
                    self.error(span, format!("`{name}` has no key; give it one, such as \"{default}\""))
                );
            }
            for value in values {
                custom.push((self.key(value)?, command));
            }
        }
        Keymap::new(preset.preset, custom).map_err(|conflict| self.conflict(conflict, table, preset))
    }

    fn key(&self, value: &Value) -> Result<Key, Diagnostic> {
        let name = word(value).unwrap_or_else(|| self.source_text(value.span()).to_owned());
        let problem = match Key::parse(&name) {
            Some(key @ Key::Ctrl('c' | 'z')) => format!("{key} always stops the program; choose another key"),
            Some(key @ Key::Ctrl('h' | 'i' | 'j' | 'm')) => {
                format!("terminals send {key} as Backspace, Tab or Enter; choose another key")
            }
            Some(key) => return Ok(key),
            None => {
                let names: Vec<_> = Key::named_keys().map(|key| key.to_string()).collect();
                match text::did_you_mean(&name, names.iter().map(String::as_str)) {
                    guess if guess.is_empty() => format!(
                        "there is no key `{name}`; write one character, a name such as \"F5\" or \"Ctrl-X\", or a [list]"
                    ),
                    guess => format!("there is no key `{name}`{guess}"),
                }
            }
        };
        Err(self.error(value.span(), problem))
    }

    fn conflict(&self, conflict: KeyConflict, table: &dyn TableLike, preset: &Keymap) -> Diagnostic {
        let span = |command: Command| table.key(command.name()).and_then(toml_edit::Key::span);
        let other = conflict.other.name();
        let fix = match span(conflict.other) {
            Some(span) => format!("change it here or on line {}", self.line(Some(span))),
            None if preset.keys(conflict.other).count() == 1 => {
                format!("`{other}` would be left with no key, so give it another below `[keys]`")
            }
            None => {
                let rest = preset.keys(conflict.other).filter(|&key| key != conflict.key);
                format!(
                    "to free it, add `{other} = {:?}`",
                    rest.map(|key| key.to_string()).collect::<Vec<_>>()
                )
            }
        };
        self.error(span(conflict.custom), format!("{conflict}; {fix}"))
    }

    fn syntax(&self, error: &TomlError) -> Diagnostic {
        let line = self.text.lines().nth(self.line(error.span()) - 1).unwrap_or_default();
        // If the line has a hard-to-see character pasted from a web page, report that, not TOML's error.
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
        self.error(error.span(), problem)
    }

    fn error(&self, span: Span, problem: impl ToString) -> Diagnostic {
        Diagnostic { line: self.line(span), problem: text::printable(&problem.to_string()) }
    }

    fn line(&self, span: Span) -> usize {
        1 + self.text.bytes().take(span.map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count()
    }

    fn source_text(&self, span: Span) -> &str {
        span.and_then(|span| self.text.get(span)?.lines().next()).unwrap_or("a table")
    }
}

fn entries(table: &dyn TableLike) -> impl Iterator<Item = (&str, &Item, Span)> {
    table.iter().map(|(name, item)| (name, item, table.key(name).and_then(toml_edit::Key::span)))
}

/// A scalar as a string, so that `256` and `true` mean the same with or without quotes.
fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(word) => Some(word.value().clone()),
        Value::Integer(number) => Some(number.value().to_string()),
        Value::Boolean(flag) => Some(flag.value().to_string()),
        _ => None,
    }
}

fn option(name: &str) -> Option<&'static OptionSpec> {
    OPTIONS.iter().find(|option| option.name == name)
}

fn setting_names() -> impl Iterator<Item = &'static str> {
    OPTIONS.iter().map(|option| option.name).chain([PHRASES, KEYS])
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    match text::did_you_mean(name, known) {
        guess if guess.is_empty() => format!("there is no {what} `{name}`; docs/settings.md lists them all"),
        guess => format!("there is no {what} `{name}`{guess}"),
    }
}

//! Rewrites the error messages of toml and serde, which name Rust types, for someone who only knows TOML.

use std::cmp::Reverse;

const PAIR: &str = "two values in [brackets]";

/// The message for an unknown name, which suggests the nearest known one.
pub(crate) fn unknown_name<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let name = truncate(name);
    let lower = name.to_lowercase();
    // A name more than two edits away is not a typo, so prefer the name with the longest common prefix.
    let distance = |known: &&str| {
        let edits = strsim::damerau_levenshtein(&lower, &truncate(known));
        let same_start = lower.chars().zip(known.chars()).take_while(|(a, b)| a == b).count();
        (!known.contains(&lower), edits.min(3), Reverse(if same_start > 2 { same_start } else { 0 }), edits)
    };
    match known.min_by_key(distance).map(truncate) {
        Some(nearest) => format!("there is no {what} `{name}`; the nearest is `{nearest}`"),
        None => format!("there is no {what} `{name}`"),
    }
}

fn truncate(name: &str) -> String {
    name.chars().take(60).collect()
}

/// Rewrites `message`, and adds the likely cause if the error's `line` or `spanned` text suggests one.
pub(super) fn with_hint(message: &str, line: &str, spanned: &str) -> String {
    let is_heading = line.starts_with('[');
    let hint = match message {
        _ if line.starts_with("```") => return "take out this Markdown fence".into(),
        _ if line.contains('\u{a0}') => "; the line has a no-break space in it",
        _ if line.contains(['“', '”']) => "; the line has curly quotes in it",
        "duplicate key" if is_heading => "; only a heading in [[double brackets]] can come twice",
        // A misspelt `[[a.b.c]]` heading silently creates a new entry `a.b`, which lacks its keys.
        _ if is_heading && !spanned.starts_with('[') && message.starts_with("missing field") => {
            &format!(" from `{spanned}`; is this heading spelt like the one above it?")
        }
        _ => "",
    };
    explain(message) + hint
}

fn explain(message: &str) -> String {
    let message = message.trim();
    explain_name(message)
        .or_else(|| explain_value(message))
        .unwrap_or_else(|| explain_syntax(message).to_owned())
}

fn explain_name(message: &str) -> Option<String> {
    if let Some(keys) = message.strip_prefix("unexpected keys in table: ") {
        let (unexpected, known) = keys.rsplit_once(", available keys: ")?;
        return Some(unknown_name("key", unexpected.split(", ").next()?, known.split(", ")));
    }
    let mut quoted = message.split('`').skip(1).step_by(2);
    match (message.split_once(" `")?.0, quoted.next()?) {
        ("unknown field", name) => Some(unknown_name("key", name, quoted)),
        ("unknown variant", name) => Some(unknown_name("choice", name, quoted)),
        ("missing field", name) => Some(format!("the key `{name}` is missing")),
        _ => None,
    }
}

fn explain_value(message: &str) -> Option<String> {
    if let Some(found) = message.strip_prefix("expected table, found ") {
        return Some(format!("this choice takes {PAIR}, a table or nothing, but not one {found}"));
    }
    let (found, wanted) = message.rsplit_once(", expected ")?;
    let found = match found.strip_prefix("invalid type: ").or(found.strip_prefix("invalid value: ")) {
        Some("unit variant") => return Some("this choice needs a value, as in `{ choice = ... }`".into()),
        Some("sequence") => "a list".to_owned(),
        Some("map") => "a table".to_owned(),
        Some(value) => format!("the {value}"),
        None => format!("a list of {}", found.strip_prefix("invalid length ")?),
    };
    let wanted = match wanted {
        "u8" => "a whole number from 0 to 255",
        "u16" | "u32" | "u64" | "usize" | "i16" | "i32" => "a whole number in range",
        "a boolean" => "true or false",
        "a character" => "one character",
        "a sequence" => "a list in [brackets]",
        _ if wanted.contains("tuple") => PAIR,
        _ if wanted == "a map" || wanted.starts_with("struct ") => "a table of keys",
        _ => wanted,
    };
    Some(format!("expected {wanted}, but found {found}"))
}

fn explain_syntax(message: &str) -> &str {
    let plainer = [
        (
            "wanted exactly 1 element",
            "each choice needs a table to itself, as in `[{ one = ... }, { other = ... }]`",
        ),
        ("expected tuple with length 2", "expected two values in [brackets]"),
        ("string values must be quoted", "this is neither a plain number nor text in quotes"),
        ("invalid unquoted key", "expected `key = value`, with only letters, digits, `-` and `_` in the key"),
        ("invalid basic string", "a closing quote is missing"),
        ("missing comma between key-value pairs", "a comma is missing, or a `}` on an earlier line"),
    ];
    plainer.into_iter().find(|(start, _)| message.starts_with(start)).map_or(message, |(_, plain)| plain)
}

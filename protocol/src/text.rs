//! Validates and cleans players' names and chat, so that they cannot inject terminal escape sequences.

use unicode_width::UnicodeWidthStr;

use crate::limits;

/// Why a name is invalid. The message completes a sentence that starts with "The name".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// The name has no visible character.
    #[error("is blank")]
    Blank,
    /// The name has more than this many characters.
    #[error("is longer than {0} characters")]
    TooLong(usize),
    /// The name contains a control character.
    #[error("has control characters in it")]
    Control,
}

/// Checks a player's name, and returns it without the spaces around it.
pub fn player_name(name: &str) -> Result<&str, NameError> {
    checked_name(name, limits::NAME_CHARS)
}

/// Checks a game's name, and returns it without the spaces around it.
pub fn game_name(name: &str) -> Result<&str, NameError> {
    checked_name(name, limits::GAME_CHARS)
}

/// Makes any text safe to print on one line: line breaks and tabs become spaces, and other control
/// characters are dropped.
pub fn printable(text: &str) -> String {
    let flatten = |c: char| if is_control(c) { c.is_whitespace().then_some(' ') } else { Some(c) };
    text.chars().filter_map(flatten).collect()
}

/// Whether [`printable`] would leave the text unchanged.
pub fn is_printable(text: &str) -> bool {
    !text.chars().any(is_control)
}

/// The end of an error message that suggests the known name closest to `name`: ". Did you mean `x`?".
/// Empty if no name is close. For Torchbound's own crates; not a stable API.
#[doc(hidden)]
pub fn did_you_mean<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    const MIN_SIMILARITY: f64 = 0.8;
    // A comparison takes quadratic time, and a file can hold a name of any length.
    let prefix = |name: &str| name.chars().take(100).collect::<String>().to_lowercase();
    let name = prefix(name);
    let scored = known.map(|known| (strsim::jaro_winkler(&name, &prefix(known)), known));
    let best = scored.filter(|(score, _)| *score >= MIN_SIMILARITY).min_by(|a, b| b.0.total_cmp(&a.0));
    best.map(|(_, known)| format!(". Did you mean `{known:.100}`?")).unwrap_or_default()
}

/// Adds "the", unless the name is a proper name or already has an article.
/// For Torchbound's own crates; not a stable API.
#[doc(hidden)]
pub fn the(name: &str) -> String {
    const DETERMINERS: [&str; 7] = ["the ", "a ", "an ", "its ", "his ", "her ", "their "];
    let bare = name.starts_with(char::is_uppercase) || DETERMINERS.iter().any(|word| name.starts_with(word));
    if bare { name.into() } else { format!("the {name}") }
}

/// For Torchbound's own crates; not a stable API.
#[doc(hidden)]
pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

fn checked_name(name: &str, max_chars: usize) -> Result<&str, NameError> {
    if !is_printable(name) {
        return Err(NameError::Control);
    }
    let name = name.trim();
    if name.split_whitespace().all(|word| word.width() == 0) {
        Err(NameError::Blank)
    } else if name.chars().count() > max_chars {
        Err(NameError::TooLong(max_chars))
    } else {
        Ok(name)
    }
}

/// Whether `c` is a control character, a line separator, or a Unicode override of the text's direction.
fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_printable_text_in_any_script() {
        for name in ["Ada", "Zoë O'Neil", "李小龍", "مریم", "👩‍🚀", "<b>\"x\"</b>"] {
            assert_eq!(player_name(name), Ok(name));
        }
        assert_eq!(player_name("  Ada "), Ok("Ada"));
    }

    #[test]
    fn a_bad_name_says_what_is_wrong() {
        assert_eq!(player_name(" "), Err(NameError::Blank));
        assert_eq!(player_name("\u{200b} \u{200b}"), Err(NameError::Blank));
        assert_eq!(player_name(&"a".repeat(33)), Err(NameError::TooLong(32)));
        for name in ["A\x1b[2J", "A\n", "A\u{9b}2J", "A\u{202e}"] {
            assert_eq!(player_name(name), Err(NameError::Control));
        }
    }

    #[test]
    fn printable_text_has_no_control_characters() {
        assert_eq!(printable("one\r\ntwo\x1b[31m\x07\u{9b}\u{202e}!"), "one  two[31m!");
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        let suggest = |name| did_you_mean(name, ["troll", "orc"].into_iter());
        assert_eq!([suggest("ORK"), suggest("dragon")], [". Did you mean `orc`?", ""]);
    }
}

use unicode_script::{Script, UnicodeScript};

use crate::input::Key;

/// Says why a letter of another script does nothing. A terminal sends the letter, and not which key typed it.
pub(super) fn notice(key: Key) -> Option<String> {
    let script = key.char().filter(|letter| letter.is_alphabetic())?.script();
    let is_foreign = !matches!(script, Script::Latin | Script::Common);
    is_foreign
        .then(|| format!("Your keyboard is typing {}. Switch it to a Latin layout.", script.full_name()))
}

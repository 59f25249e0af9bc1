use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

/// This character is drawn as an empty cell, although Unicode does not class it as white space.
const BRAILLE_BLANK: char = '\u{2800}';

pub(super) fn look_alike(one: &str, other: &str) -> bool {
    let (one, other) = (normalize(one), normalize(other));
    // Unicode treats "rn" and "m" as confusable, but a terminal's fixed-width font keeps them apart.
    if one.is_ascii() && other.is_ascii() {
        return one.eq_ignore_ascii_case(&other);
    }
    let shape = |name: &str| skeleton(name).collect::<String>().to_lowercase();
    shape(&one) == shape(&other) || shape(&one.to_lowercase()) == shape(&other.to_lowercase())
}

fn normalize(name: &str) -> String {
    let is_drawn = |&c: &char| !CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c);
    let drawn: String = name.nfkd().filter(is_drawn).nfc().collect();
    let words =
        drawn.split(|c: char| c.is_whitespace() || c == BRAILLE_BLANK).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_are_drawn_alike_are_the_same() {
        for twin in [
            "zoë lee",
            "Zoe\u{308} Lee",
            "Zoë\u{200b} Lee",
            "Zoe\u{200d}\u{308} Lee",
            "Zoë\u{a0}Lee",
            "Zoë  Lee\u{2800}",
            "Zoë Lee\u{fe0f}",
            "Zoë Le\u{ad}e\u{3164}",
            "Z\u{43e}\u{451} Lee",
            "\u{396}oë Lee",
            "Ｚoë Lee",
        ] {
            assert!(look_alike("Zoë Lee", twin), "{twin:?}");
        }
    }

    #[test]
    fn names_that_are_drawn_differently_are_not() {
        for (one, other) in
            [("Zoë", "Zoe"), ("Bern", "Bem"), ("Al", "A1"), ("李", "王"), ("민수", "민서"), ("Яна", "Анна")]
        {
            assert!(!look_alike(one, other), "{one} and {other}");
        }
    }
}

use std::collections::BTreeSet;

use protocol::Pos;

const MAX_LISTED_NAMES: usize = 3;

/// Adds "the", unless the name is a proper name or already has an article.
pub(crate) fn the(name: &str) -> String {
    const DETERMINERS: [&str; 7] = ["the ", "a ", "an ", "its ", "his ", "her ", "their "];
    let bare = name.starts_with(char::is_uppercase) || DETERMINERS.iter().any(|word| name.starts_with(word));
    if bare { name.into() } else { format!("the {name}") }
}

/// Fits a name such as "The Gatehouse" into the middle of a sentence.
pub(crate) fn lowercase_article(name: &str) -> String {
    name.strip_prefix("The ").map_or(name.into(), |rest| format!("the {rest}"))
}

pub(crate) fn joined(mut names: Vec<String>) -> String {
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

pub(crate) fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// Formats milliseconds as minutes or seconds, and `None` as "for ever".
pub(crate) fn duration(ms: Option<u64>) -> String {
    match ms.map(|ms| u32::try_from(ms.div_ceil(1000)).unwrap_or(u32::MAX)) {
        None => "for ever".into(),
        Some(seconds) if seconds >= 60 && seconds % 60 == 0 => counted(seconds / 60, "minute"),
        Some(seconds) => counted(seconds, "second"),
    }
}

pub(crate) fn bearing(from: Pos, to: Pos) -> String {
    let (dx, dy) = (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y));
    let parts = [
        (dy.abs() * 2 > dx.abs()).then_some(if dy < 0 { "north" } else { "south" }),
        (dx.abs() * 2 > dy.abs()).then_some(if dx < 0 { "west" } else { "east" }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("-")
}

/// Drops a name's title: "Grund the Tollkeeper" becomes "Grund".
pub(crate) fn without_title(name: &str) -> &str {
    name.split_once(" the ").filter(|_| name.starts_with(char::is_uppercase)).map_or(name, |(own, _)| own)
}

/// Joins names into a phrase. Repeated names, and those past a limit, are only counted: "the orc and 2 more".
pub(crate) fn summarised(all: Vec<String>) -> String {
    let (count, mut seen) = (all.len(), BTreeSet::new());
    let mut names: Vec<String> = all.into_iter().filter(|name| seen.insert(name.clone())).collect();
    if names.len() < count || count > MAX_LISTED_NAMES {
        names.truncate(MAX_LISTED_NAMES - 1);
        names.push(match count - names.len() {
            1 => "another".into(),
            rest => format!("{rest} more"),
        });
    }
    joined(names)
}

pub(crate) fn with_article(name: &str) -> String {
    match name.chars().next() {
        Some(first) if first.is_uppercase() || name.starts_with("the ") => name.into(),
        Some('a' | 'e' | 'i' | 'o' | 'u') => format!("an {name}"),
        _ => format!("a {name}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_list_names_no_one_twice() {
        let summarised = |names: &str| super::summarised(names.split(' ').map(String::from).collect());
        assert_eq!(summarised("you Bo orc"), "you, Bo and orc");
        assert_eq!(summarised("orc orc"), "orc and another");
        assert_eq!(summarised("orc orc troll orc"), "orc, troll and 2 more");
        assert_eq!(summarised("you Bo Cy Di"), "you, Bo and 2 more");
    }

    #[test]
    fn only_a_bare_noun_is_given_an_article() {
        assert_eq!(super::the("spike trap"), "the spike trap");
        for name in ["Grund", "a furrow", "its rods", "her gaze"] {
            assert_eq!(super::the(name), name);
        }
    }
}

use protocol::Pos;
pub(crate) use protocol::text::{capitalised, the};

const MAX_LISTED_NAMES: usize = 3;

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

/// Joins names into a phrase, and counts those that are alike or past a limit: "you, two orcs and the troll".
pub(crate) fn summarised(all: &[String]) -> String {
    let mut groups: Vec<(&str, usize)> = Vec::new();
    for name in all {
        match groups.iter_mut().find(|(known, _)| known == name) {
            Some((_, count)) => *count += 1,
            None => groups.push((name, 1)),
        }
    }
    let listed = if groups.len() > MAX_LISTED_NAMES { MAX_LISTED_NAMES - 1 } else { groups.len() };
    let others: usize = groups.drain(listed..).map(|(_, count)| count).sum();
    let name = |(name, count): (&str, usize)| match count {
        1 => name.to_owned(),
        _ => format!("{} {}", number(count), plural(name.strip_prefix("the ").unwrap_or(name))),
    };
    joined(
        groups
            .into_iter()
            .map(name)
            .chain((others > 0).then(|| format!("{} others", number(others))))
            .collect(),
    )
}

pub(crate) fn third_person(verb: &str) -> String {
    match verb {
        "are" => "is".into(),
        _ if verb.ends_with(['s', 'h']) => format!("{verb}es"),
        _ => format!("{verb}s"),
    }
}

fn number(count: usize) -> String {
    const WORDS: [&str; 10] = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    WORDS.get(count).map_or_else(|| count.to_string(), |&word| word.into())
}

fn plural(noun: &str) -> String {
    const ENDINGS: [(&str, &str); 15] = [
        ("man", "men"),
        ("child", "children"),
        ("wife", "wives"),
        ("something", "things"),
        ("lf", "lves"),
        ("mouse", "mice"),
        ("ay", "ays"),
        ("ey", "eys"),
        ("oy", "oys"),
        ("y", "ies"),
        ("ch", "ches"),
        ("sh", "shes"),
        ("s", "ses"),
        ("x", "xes"),
        ("", "s"),
    ];
    if let Some((head, rest)) = noun.split_once(" of ") {
        return format!("{} of {rest}", plural(head));
    }
    let with_ending = |(one, many)| Some(format!("{}{many}", noun.strip_suffix(one)?));
    ENDINGS.into_iter().find_map(with_ending).unwrap_or_default()
}

pub(crate) fn with_article(name: &str) -> String {
    match name.chars().next() {
        Some(first) if first.is_uppercase() || name.starts_with("the ") => name.into(),
        Some('a' | 'e' | 'i' | 'o' | 'u') => format!("an {name}"),
        _ => format!("a {name}"),
    }
}

/// Turns what a key does into a button's label: "goes there" becomes "go there".
pub(crate) fn imperative(words: &str) -> String {
    let (verb, rest) = words.split_at(words.find(' ').unwrap_or(words.len()));
    let endings = [("goes", "go"), ("ies", "y"), ("s", "")];
    let stem =
        endings.iter().find_map(|(ending, plain)| Some(format!("{}{plain}", verb.strip_suffix(ending)?)));
    stem.unwrap_or_else(|| verb.into()) + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_list_names_no_one_twice() {
        let summarised =
            |names: &str| super::summarised(&names.split(',').map(String::from).collect::<Vec<_>>());
        assert_eq!(summarised("you,Bo,the orc"), "you, Bo and the orc");
        assert_eq!(summarised("the orc,the troll,the orc,the orc"), "three orcs and the troll");
        assert_eq!(summarised("the winter wolf,the winter wolf"), "two winter wolves");
        assert_eq!(summarised("you,Bo,Cy,Di"), "you, Bo and two others");
    }

    #[test]
    fn what_a_key_does_becomes_an_order() {
        let words = ["goes to the stairs", "tries the lever", "lifts James", "stops", "not yet"];
        let orders = ["go to the stairs", "try the lever", "lift James", "stop", "not yet"];
        assert_eq!(words.map(super::imperative), orders);
    }

    #[test]
    fn only_a_bare_noun_is_given_an_article() {
        assert_eq!(super::the("spike trap"), "the spike trap");
        for name in ["Grund", "a furrow", "its rods", "her gaze"] {
            assert_eq!(super::the(name), name);
        }
    }
}

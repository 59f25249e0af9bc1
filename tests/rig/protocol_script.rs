//! Plays a written conversation against a server, in plain JSON and with none of today's types.
//!
//! `Ada > {json}` is sent, on a new connection if it is a `hello`. `Ada < {json}` waits for a message that
//! fits it. `Ada hangs up` does that. An indented line goes on with the one before, and `#` starts a remark.
//! A field that is first received as `"$name"` stands for that value from then on.

use std::collections::BTreeMap;

use serde_json::Value;

use super::ws_client::Socket;

/// Returns how many lines were played.
pub(crate) fn hold(address: &str, script: &str) -> usize {
    let (script, mut sockets) = (script.replace("\n ", " "), BTreeMap::new());
    let mut learnt = BTreeMap::<String, String>::new();
    let lines = script.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let play = |line: &&str| {
        let (name, rest) = line.split_once(' ').unwrap();
        let (sign, text) = rest.trim_start().split_once(' ').unwrap();
        if (sign, text) == ("hangs", "up") {
            return drop(sockets.remove(name));
        }
        let text = learnt.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value));
        let message: Value = serde_json::from_str(&text).unwrap_or_else(|error| panic!("{line}: {error}"));
        if sign == ">" && message["type"] == "hello" {
            sockets.remove(name);
        }
        let socket = sockets.entry(name.to_owned()).or_insert_with(|| Socket::open(address));
        println!("{line}");
        match sign {
            ">" => socket.send_frame(text),
            "<" => {
                let heard = wait_for(socket, &message);
                let fields = message.as_object().unwrap().iter().filter(|(_, field)| is_variable(field));
                learnt.extend(fields.map(|(key, name)| (name.to_string(), heard[key].to_string())));
            }
            _ => panic!("{line} is neither sent nor received"),
        }
    };
    lines.inspect(play).count()
}

fn is_variable(pattern: &Value) -> bool {
    pattern.as_str().is_some_and(|text| text.starts_with('$'))
}

fn wait_for(socket: &mut Socket, pattern: &Value) -> Value {
    loop {
        let heard: Value = serde_json::from_str(&socket.hear_frame().expect("the connection ended")).unwrap();
        if fits(&heard, pattern) {
            return heard;
        }
        let same = |key| heard[key] == pattern[key];
        // Tables and diffs also come of what others do.
        let may_be_another = heard["type"] == "table" || heard["type"] == "diff" && !same("rev");
        assert!(!same("type") || may_be_another, "it said {heard}");
        assert!(heard["type"] != "error" && heard["type"] != "refused", "it said {heard}");
        println!("    passed over: {:.400}", heard.to_string());
    }
}

/// More fields and more objects in a list do no harm. `"…"` stands for any value, and `null` for none.
pub(crate) fn fits(value: &Value, pattern: &Value) -> bool {
    match (value, pattern) {
        _ if pattern == "…" || is_variable(pattern) => !value.is_null(),
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(key, field)| fits(&value[key], field))
        }
        (Value::Array(values), Value::Array(patterns)) if patterns.first().is_some_and(Value::is_object) => {
            let mut values = values.iter();
            patterns.iter().all(|pattern| values.any(|value| fits(value, pattern)))
        }
        _ => value == pattern,
    }
}

#[test]
fn a_pattern_allows_additions_and_nothing_else() {
    use serde_json::json;
    let said = json!({"at": [1, 2], "list": [{"id": 1}, {"id": 2, "hp": 3}]});
    for pattern in [json!({"at": "…", "gone": null}), json!({"list": [{"id": 2}]})] {
        assert!(fits(&said, &pattern), "{pattern}");
    }
    let reversed = json!({"list": [{"id": 2}, {"id": 1}]});
    for pattern in
        [json!({"at": [1]}), json!({"at": null}), json!({"gone": "…"}), json!({"list": []}), reversed]
    {
        assert!(!fits(&said, &pattern), "{pattern}");
    }
}

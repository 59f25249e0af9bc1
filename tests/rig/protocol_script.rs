//! Runs a script of raw JSON messages against a server, without the protocol crate's types.
//!
//! `Ada > {json}` sends, on a new connection if it is a `hello`. `Ada < {json}` waits for a matching message.
//! `Ada hangs up` disconnects. An indented line continues the previous one, and `#` starts a comment.
//! `"$name"` captures a received field, and is replaced by that value in later lines.

use std::collections::BTreeMap;

use serde_json::Value;

use super::ws_client::Socket;

/// Returns the number of lines run.
pub(crate) fn check_script(address: &str, script: &str) -> usize {
    let (script, mut sockets) = (script.replace("\n ", " "), BTreeMap::new());
    let mut variables = BTreeMap::<String, String>::new();
    let lines = script.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let play = |line: &&str| {
        let (name, rest) = line.split_once(' ').unwrap();
        let (direction, text) = rest.trim_start().split_once(' ').unwrap();
        if (direction, text) == ("hangs", "up") {
            return drop(sockets.remove(name));
        }
        let text = variables.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value));
        let message: Value = serde_json::from_str(&text).unwrap_or_else(|error| panic!("{line}: {error}"));
        if direction == ">" && message["type"] == "hello" {
            sockets.remove(name);
        }
        let socket = sockets.entry(name.to_owned()).or_insert_with(|| Socket::open(address));
        println!("{line}");
        match direction {
            ">" => socket.send_frame(text),
            "<" => {
                let received = wait_for(socket, &message);
                let fields = message.as_object().unwrap().iter().filter(|(_, field)| is_variable(field));
                variables.extend(fields.map(|(key, name)| (name.to_string(), received[key].to_string())));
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
        let received: Value =
            serde_json::from_str(&socket.recv_frame().expect("the connection ended")).unwrap();
        if matches_pattern(&received, pattern) {
            return received;
        }
        let same = |key| received[key] == pattern[key];
        // An unexpected `table` or `diff` message is allowed, since another player's act can cause one.
        let may_be_unrelated = received["type"] == "table" || received["type"] == "diff" && !same("rev");
        assert!(!same("type") || may_be_unrelated, "unexpected {received}");
        assert!(received["type"] != "error" && received["type"] != "refused", "unexpected {received}");
        println!("    skipped: {:.400}", received.to_string());
    }
}

/// Whether `value` matches `pattern`, ignoring extra fields and extra objects in lists. In `pattern`, `"…"`
/// matches any value, and `null` matches a missing field.
pub(crate) fn matches_pattern(value: &Value, pattern: &Value) -> bool {
    match (value, pattern) {
        _ if pattern == "…" || is_variable(pattern) => !value.is_null(),
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(key, field)| matches_pattern(&value[key], field))
        }
        (Value::Array(values), Value::Array(patterns)) if patterns.first().is_some_and(Value::is_object) => {
            let mut values = values.iter();
            patterns.iter().all(|pattern| values.any(|value| matches_pattern(value, pattern)))
        }
        _ => value == pattern,
    }
}

#[test]
fn a_pattern_allows_only_extra_fields_and_objects() {
    use serde_json::json;
    let value = json!({"at": [1, 2], "list": [{"id": 1}, {"id": 2, "hp": 3}]});
    for pattern in [json!({"at": "…", "gone": null}), json!({"list": [{"id": 2}]})] {
        assert!(matches_pattern(&value, &pattern), "{pattern}");
    }
    let reversed = json!({"list": [{"id": 2}, {"id": 1}]});
    for pattern in
        [json!({"at": [1]}), json!({"at": null}), json!({"gone": "…"}), json!({"list": []}), reversed]
    {
        assert!(!matches_pattern(&value, &pattern), "{pattern}");
    }
}

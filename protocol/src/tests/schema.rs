//! Checks that the JSON Schemas in `schema/` match the types.
//! `UPDATE_SCHEMA=1 cargo test schema` rewrites the files.

use std::path::Path;
use std::{env, fs};

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

use crate::{ClientMessage, ServerMessage};

#[test]
fn the_schema_of_what_clients_send_is_current() {
    check::<ClientMessage>("client.json", SchemaSettings::draft2020_12().for_deserialize());
}

#[test]
fn the_schema_of_what_servers_send_is_current() {
    check::<ServerMessage>("server.json", SchemaSettings::draft2020_12().for_serialize());
}

fn check<T: JsonSchema>(file: &str, settings: SchemaSettings) {
    let schema = settings
        .with_transform(RecursiveTransform(remove_rust_details))
        .into_generator()
        .into_root_schema_for::<T>();
    let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("schema").join(file);
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&path, &text).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap();
    assert!(
        committed.lines().eq(text.lines()),
        "schema/{file} is stale: run UPDATE_SCHEMA=1 cargo test schema"
    );
}

/// Removes rustdoc links and the `Unknown` variants, which mean nothing on the wire.
fn remove_rust_details(schema: &mut Schema) {
    if let Some(Value::Array(variants)) = schema.get_mut("oneOf") {
        let places = ["/const", "/properties/kind/const", "/properties/type/const"];
        variants
            .retain(|variant| places.iter().all(|at| variant.pointer(at).is_none_or(|it| it != "unknown")));
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        while let Some((start, end)) =
            text.find("(crate::").and_then(|at| Some((at, at + text[at..].find(')')?)))
        {
            text.replace_range(start..=end, "");
        }
        *text = text.replace("[`", "`").replace("`]", "`");
    }
}

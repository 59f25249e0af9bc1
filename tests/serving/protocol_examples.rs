//! The examples of `docs/protocol.md`, as one conversation with a real server.

use super::*;
use crate::rig::protocol_script::hold;

const MANUAL: &str = include_str!("../../docs/protocol.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    MANUAL.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

#[test]
fn every_example_of_the_protocol_is_what_a_server_says() {
    assert_eq!(blocks("").count(), blocks("text").count() + 1, "an example would be left out");
    let server = Served::start(blocks("toml").next(), &[]);
    assert!(hold(&server.address, &blocks("text").collect::<String>()) > 20);
}

//! Runs the examples in `docs/protocol.md` against a real server.

use super::*;

const MANUAL: &str = include_str!("../../docs/protocol.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    MANUAL.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

#[test]
fn every_documented_example_matches_a_real_server() {
    assert_eq!(blocks("").count(), blocks("text").count() + 1, "an example would be left out");
    let server = Server::start(blocks("toml").next(), &[]);
    assert!(check_script(&server.address, &blocks("text").collect::<String>()) > 20);
}

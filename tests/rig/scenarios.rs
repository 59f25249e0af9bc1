//! Scenarios that many tests play, and text that they wait for on the screen.

/// A hint that is on screen only while nothing covers the map.
pub(crate) const ON_THE_MAP: &str = "move, attack";
pub(crate) const ROOM: &str = "map = '''\n#######\n#1....#\n#2....#\n#3....#\n#######\n'''";
/// The screen row that shows the first hero at the start of the `ROOM` scenario.
pub(crate) const AT_THE_START: &str = "#@····#";
pub(crate) const ONE_STEP_EAST: &str = "#·@···#";
/// A long corridor with an orc, which the hero first sees after 17 steps, from ten cells away.
pub(crate) const PASSAGE: &str = r#"
map = """
##################################
#1..........................o....#
##################################
"""
hero_hp = 500
[legend]
o = { monster = "orc", hp = 500 }
"#;

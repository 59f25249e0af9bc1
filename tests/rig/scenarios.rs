//! Scenarios that many tests play, and text that they wait for on the screen.

/// A hint that is on screen only while nothing covers the map.
pub(crate) const ON_THE_MAP: &str = "move, attack";
pub(crate) const ROOM: &str = "map = '''\n#######\n#1....#\n#2....#\n#3....#\n#######\n'''";
/// The first hero's row of `ROOM`, before and after one step.
pub(crate) const AT_THE_START: &str = "#@····#";
pub(crate) const ONE_STEP_EAST: &str = "#·@···#";
/// The orc comes into sight from ten cells off, after 17 steps.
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

use super::*;

fn parse_error(text: &str) -> String {
    Scenario::parse(&TomlFile::new("a.toml", text), &CONTENT).unwrap_err().to_string()
}

#[test]
fn heroes_start_on_their_digits_and_the_rest_beside_them() {
    let (play, [ada, bo, cy]) = TestGame::new("2...1.");
    assert_eq!([ada, bo, cy].map(|hero| play.pos(hero)), [(4, 0), (0, 0), (5, 0)]);
}

#[test]
fn a_map_is_the_same_however_an_editor_saved_it() {
    let floor = |text: &str| {
        let scenario = Scenario::parse(&TomlFile::new("a.toml", text), &CONTENT).unwrap();
        rmp_serde::to_vec(&scenario.floor).unwrap()
    };
    let tidy = floor("map = \"\"\"\n####\n#1>#\n###\n\"\"\"\n");
    assert_eq!(floor("\u{feff}map = \"\"\"  \r\n####\t\r\n#1>#  \r\n###\r\n\r\n\"\"\"  "), tidy);
}

#[test]
fn an_error_in_a_scenario_names_its_line() {
    for (text, expected) in [
        ("map = '''\n###\n#1x\n'''", "line 3: 'x' in column 3 is not in the legend"),
        ("\nmap = '''\n1\n\t1\n'''", "line 4: the map has a tab in it; use spaces"),
        ("map = '''\n1.1'''", "line 2: the start `1` is drawn twice"),
        ("map = '..'", "line 1: the map has no start; draw a `1` where the first hero stands"),
        ("map = ''", "line 1: a map has from 1 to 256 rows and columns"),
        ("map = '1'\nhero_hp = 0", "line 2: hit points go from 1 to 1000000000"),
        (
            "map = '1'\nherohp = 3",
            "line 2: unknown field `herohp`, expected one of `map`, `name`, `hero_hp`, `embers`, `level`, `legend`",
        ),
        (
            "map = '1'\n[legend]\no = { monster = 'ork' }",
            "line 3: there is no monster `ork`. Did you mean `orc`?",
        ),
    ] {
        assert_eq!(parse_error(text), format!("a.toml, {expected}"));
    }
}

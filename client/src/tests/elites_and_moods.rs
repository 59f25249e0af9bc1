use ratatui::style::Modifier;

use super::*;

pub(super) fn with_elite(hall: &mut Value) {
    hall["legend"]["swift"] = json!({"name": "swift", "glyph": "*", "color": "#403820", "elite": {},
        "about": "You cannot outrun it.", "traits": {"speed": 50}});
    (hall["entities"][2]["elite"], hall["entities"][2]["name"]) = ("swift".into(), "swift orc".into());
}

#[test]
fn without_colour_an_elite_is_reversed_on_the_map_and_in_the_sidebar() {
    let reversed_orcs = |snapshot| {
        let buffer = Client::playing("NO_COLOR=1 LANG=C", snapshot).render(80, 24);
        let below_banner = buffer.content.iter().skip(80);
        below_banner.filter(|cell| cell.symbol() == "o" && cell.modifier.contains(Modifier::REVERSED)).count()
    };
    assert_eq!([reversed_orcs(hall()), reversed_orcs(changed_hall(with_elite))], [0, 2]);
}

#[test]
fn an_elites_trait_is_named_in_the_sidebar_and_explained_by_looking_and_in_the_bestiary() {
    let mut client = Client::in_hall(with_elite);
    client.assert_banner("x explains the swift orc");
    client.assert_sidebar("elite: swift");
    client.keys("x").assert_sidebar("This elite is swift. You cannot outrun it.");
    client.assert_sidebar("Fast.");
    client.press(Key::Esc).keys("X").assert_shows("This elite is swift. You cannot outrun it.");
    client.assert_shows("elite trait");
}

#[test]
fn a_mood_stays_in_the_sidebar_and_the_route_explains_it() {
    let mut client = Client::in_hall(flooded);
    client.assert_sidebar("Mood: Flooded");
    client.keys("m").assert_shows("Flooded. Nearly everyone is wet. Fire fails");
}

#[test]
fn in_the_dark_a_foe_beyond_the_heros_own_sight_is_no_reason_to_fight() {
    let in_the_dark = |sight: u32| {
        Client::in_hall(|hall| {
            calm(hall);
            flooded(hall);
            hall["legend"]["flood"]["floor_mood"]["sight"] = sight.into();
            entities(hall).insert(2, monster(ORC, "orc", (11, 2), "foe"));
        })
    };
    in_the_dark(10).assert_shows("Tab fight");
    in_the_dark(5).assert_hides("Tab fight");
}

#[test]
fn the_side_that_a_foe_shields_is_tinted() {
    let map = |habits: Value| {
        let client = Client::in_hall(|hall| {
            with_elite(hall);
            hall["legend"]["swift"]["elite"]["habits"] = habits;
            let orc = &mut hall["entities"][2];
            (orc["x"], orc["y"], orc["after"]) = (8.into(), 2.into(), ADA.into());
        });
        client.render(80, 24)
    };
    let (plain, shielded) = (map(json!([])), map(json!([{"kind": "faces", "percent": 35}])));
    let orc = shielded.area.positions().find(|&at| shielded[at].bg == crate::ui::ELITE.1).unwrap();
    let tinted: Vec<_> =
        plain.diff(&shielded).iter().map(|&(x, y, _)| (x, y)).filter(|at| at.0 < orc.x + 2).collect();
    assert_eq!(tinted, [orc.y - 1, orc.y, orc.y + 1].map(|y| (orc.x - 1, y)));
}

#[test]
fn looking_starts_at_an_elite_and_counts_its_trait_in_its_figures() {
    let mut client = Client::in_hall(|hall| {
        with_elite(hall);
        hall["legend"]["swift"]["traits"]["armour"] = 7.into();
        (hall["entities"][2]["x"], hall["entities"][2]["y"]) = (8.into(), 2.into());
        entities(hall).push(monster(90, "orc", (5, 2), "foe"));
    });
    client.keys("x").assert_sidebar("This elite is swift");
    client.assert_sidebar("armour 7.");
}

#[test]
fn a_foe_that_dies_of_its_own_sting_only_dies() {
    let mut client = Client::in_hall(|_| {});
    let events = json!([{"kind": "hurt", "target": ORC, "damage": 999, "cause": "orc"}, {"kind": "died", "target": ORC}]);
    client.receive_diff(json!({"events": events, "gone": [ORC]})).assert_logged("The orc dies.");
    client.assert_hides("999");
}

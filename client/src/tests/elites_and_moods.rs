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
    client.keys("x").assert_sidebar("Elite, swift: You cannot outrun it.");
    client.assert_sidebar("Fast.");
    client.press(Key::Esc).keys("X").assert_shows("Elite, swift: You cannot outrun it.");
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

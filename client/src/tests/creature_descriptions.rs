//! Tests of what the look cursor and the bestiary say about a creature.

use super::*;

#[test]
fn looking_says_whom_a_foe_is_after() {
    for (after, words) in [(json!(ADA), "after you"), (json!(BO), "after Bo"), (Value::Null, "after no one")]
    {
        let sidebar = Client::in_hall(|hall| hall["entities"][2]["after"] = after).keys("x").sidebar();
        assert!(sidebar.contains(&format!("orc 5/9, {words}")), "{sidebar}");
    }
}

#[test]
fn the_whole_forecast_shows_while_looking_at_80x24_and_while_aiming_in_a_wide_window() {
    let client = || Client::playing(TRUE_COLOUR, hall_with_traits());
    let (looking, aiming) = (client().keys("x").screen().replace('\n', " "), client().keys("a").sidebar());
    assert!(aiming.contains("Flare ─"), "{aiming}");
    for text in [looking, aiming] {
        assert!(text.contains("You hit 85%") && text.contains("more foe."), "{text}");
    }
}

#[test]
fn the_forecast_says_when_a_foe_cannot_be_hurt() {
    let mut client =
        Client::in_hall(|hall| hall["legend"]["orc"]["traits"] = json!({"flags": ["invulnerable"]}));
    let sidebar = client.keys("x").sidebar();
    assert!(sidebar.contains("Your blows cannot hurt it.") && !sidebar.contains("You hit"), "{sidebar}");
}

#[test]
fn the_damage_shown_for_a_foe_counts_the_ferocity_and_that_for_an_ally_does_not() {
    for (team, ferocity, shown) in [("foe", 45, "3-15"), ("foe", -45, "1-6"), ("ally", 45, "2-10")] {
        let mut client = Client::in_hall(|hall| {
            hall["legend"]["orc"]["monster"] = serde_json::json!({"damage": [2, 10], "speed": 100});
            (hall["party"]["ferocity"], hall["entities"][2]["team"]) = (ferocity.into(), team.into());
            entities(hall).truncate(3);
        });
        let screen = client.keys("x").screen();
        assert!(screen.contains(&format!("Damage {shown},")), "{screen}");
    }
}

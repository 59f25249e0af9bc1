use super::*;

#[test]
fn an_arena_says_how_to_beat_its_boss_without_being_asked() {
    let screen = |role: &'static str| {
        let client = Client::in_hall(|hall| {
            (hall["legend"]["orc"]["monster"]["boss"], hall["party"]["role"]) = (true.into(), role.into());
        });
        client.screen()
    };
    assert!(screen("arena").contains("It hits hard.") && !screen("flight").contains("It hits hard."));
}

#[test]
fn the_flight_points_to_the_stairs() {
    Client::in_hall(|hall| hall["party"]["role"] = "flight".into()).assert_shows("Stairs: east");
    Client::in_hall(|_| {}).assert_hides("Stairs: ");
}

#[test]
fn the_summary_of_a_run_that_ends_on_the_way_home_names_no_floor() {
    for (status, result) in
        [("victory", "Ada and Bo brought the fire home"), ("defeat", "fell on the way home")]
    {
        let client = Client::in_hall(|hall| {
            (hall["status"], hall["party"]["role"]) = (status.into(), "flight".into())
        });
        let screen = client.screen();
        assert!(screen.contains(result) && !screen.contains("Bo reached floor"), "{screen}");
    }
}

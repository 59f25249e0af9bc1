use protocol::Pos;

use super::*;

impl Client {
    /// Makes the gesture on map cell (x, y). The first `#` on screen is taken to be cell (0, 0).
    fn mouse_on_cell(&mut self, gesture: Gesture, (x, y): (u16, u16)) -> &mut Self {
        let buffer = self.render(80, 24);
        let corner = buffer.area.positions().find(|&place| buffer[place].symbol() == "#").unwrap();
        self.mouse(gesture, corner.x + x, corner.y + y)
    }
}

#[test]
fn hovering_describes_the_cell_and_shows_the_route_and_sends_nothing() {
    let mut client = Client::in_hall(|_| {});
    client.mouse_on_cell(Gesture::Hover, (9, 1)).assert_sidebar("It mends.");
    client.assert_shows("•");
    assert_eq!(client.sent(), []);
    assert!(!client.keys("-").sidebar().contains("It mends."));
}

#[test]
fn a_click_travels_steps_shoots_or_waits_by_what_is_there() {
    let click = |cell| Client::in_hall(|_| {}).mouse_on_cell(Gesture::Click, cell).acts_json()[0].clone();
    assert_eq!(click((1, 2))["dir"], "w");
    assert_eq!(click((4, 1))["dir"], "n");
    assert_eq!(click((7, 2)), json!({"kind": "shoot", "at": [7, 2], "target": ORC}));
    assert_eq!(click((4, 2))["kind"], "wait");
}

#[test]
fn a_double_click_on_the_next_cell_takes_one_step() {
    let mut client = Client::in_hall(|hall| hall["entities"][0]["fight"] = Value::Null);
    assert_eq!(
        client.mouse_on_cell(Gesture::Click, (3, 2)).mouse_on_cell(Gesture::Click, (3, 2)).acts().len(),
        1
    );
}

#[test]
fn a_click_in_the_overview_is_a_click_on_that_cell() {
    assert_eq!(
        Client::in_hall(|_| {}).keys("m").mouse_on_cell(Gesture::Click, (4, 1)).acts_json()[0]["dir"],
        "n"
    );
}

#[test]
fn a_click_onto_a_hazard_asks_first() {
    let mut client = Client::in_hall(|_| {});
    assert_eq!(client.mouse_on_cell(Gesture::Click, (3, 1)).acts(), []);
    assert_eq!(client.mouse_on_cell(Gesture::Click, (3, 1)).acts().len(), 1);
}

#[test]
fn a_right_click_pings() {
    let sent = Client::in_hall(|_| {}).mouse_on_cell(Gesture::RightClick, (9, 4)).sent();
    assert_eq!(sent, [ClientMessage::Ping { at: Pos::new(9, 4) }]);
}

#[test]
fn an_ability_is_clicked_in_the_sidebar_and_then_on_its_target() {
    let acts = Client::in_hall(|_| {}).click_on("Flare").mouse_on_cell(Gesture::Click, (10, 4)).acts_json();
    assert_eq!(acts, json!([{"kind": "ability", "ability": "flare", "at": [10, 4], "target": ARCHER}]));
    assert_eq!(
        Client::in_hall(|_| {}).click_on("Flare").mouse_on_cell(Gesture::RightClick, (10, 4)).sent(),
        []
    );
}

#[test]
fn hints_menus_and_the_banner_take_clicks() {
    let mut client = Client::in_hall(|_| {});
    client.click_on("Esc menu").click_on("All actions").click_on("Wait a round");
    assert_eq!(client.acts(), [Action::Wait]);
    assert_eq!(
        client.keys("i").click_on("axe").click_on("Wield").acts_json(),
        json!([{"kind": "use", "item": AXE}])
    );
    let mut called = Client::in_hall(|hall| hall["party"]["call"] = json!({"by": BO, "accepted": [BO]}));
    assert_eq!(called.click_on("go  ").click_on("stay  ").acts(), [Action::Descend, Action::Stay]);
}

#[test]
fn a_click_on_the_top_line_does_only_what_the_clicked_words_say() {
    let click = |words| {
        Client::in_hall(|hall| hall["party"]["call"] = json!({"by": BO, "accepted": [BO]}))
            .click_on(words)
            .acts()
    };
    assert_eq!(
        ["Bo calls", "g go", "< stay", "stay"].map(click),
        [vec![], vec![Action::Descend], vec![Action::Stay], vec![Action::Stay]]
    );
}

#[test]
fn a_double_click_is_one_choice_whatever_the_first_click_uncovers() {
    let mut client = Client::in_hall(at_the_hearth);
    let (x, y) = client.keys("+").position_of("Add: Ranger");
    client.mouse(Gesture::Click, x, y).after(150).mouse(Gesture::Click, x + 1, y);
    assert_eq!(client.sent(), [ClientMessage::AddCompanion { class: Some("ranger".into()) }]);
    let (x, y) = client.after(1000).position_of("I am ready");
    assert_eq!(
        client.mouse(Gesture::Click, x, y).after(150).mouse(Gesture::Click, x, y).acts(),
        [Action::Descend]
    );
}

#[test]
fn a_click_outside_a_menu_only_closes_it() {
    let mut client = Client::in_hall(|_| {});
    assert_eq!(client.keys("i").mouse(Gesture::Click, 1, 2).sent(), []);
    client.assert_shows("move, attack");
}

#[test]
fn the_wheel_opens_the_log_and_scrolls_it_no_further_than_its_ends() {
    let mut client = Client::in_room();
    for nth in 0..40 {
        client.receive(bo_says(format!("line {nth}.")));
    }
    client.mouse(Gesture::WheelUp, 5, 5).assert_shows("line 39.");
    (0..30).for_each(|_| _ = client.mouse(Gesture::WheelUp, 5, 5));
    assert!(client.screen().contains("the Gatehouse.") && !client.screen().contains("line 39."));
    client.mouse(Gesture::WheelDown, 5, 5).assert_hides("the Gatehouse.");
}

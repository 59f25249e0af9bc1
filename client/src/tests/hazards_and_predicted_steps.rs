//! Tests of warnings before steps into hazards, and of steps that are drawn before the server answers.

use super::*;

/// A client whose hero is not in a fight, and so may step again before the server answers the last step.
fn alone(change: impl FnOnce(&mut Value)) -> Client {
    Client::in_hall(|hall| {
        hall["entities"][0]["fight"] = Value::Null;
        change(hall);
    })
}

impl Client {
    fn drawn_x(&self) -> usize {
        let screen = self.screen();
        let row = screen.lines().find(|line| line.split('│').next().unwrap().contains('@')).unwrap();
        row.trim_start().chars().position(|glyph| glyph == '@').unwrap()
    }
}

fn origins(client: &mut Client) -> Value {
    client.acts_json().as_array().unwrap().iter().map(|step| step["from"].clone()).collect()
}

#[test]
fn a_step_onto_a_hazard_takes_a_second_press_and_a_held_key_does_not_count() {
    let mut client = alone(|_| {});
    assert_eq!(client.keys("y").after(30).keys("y").after(30).keys("y").acts(), []);
    client.assert_banner("Step into the spike trap?");
    assert_eq!(client.after(400).keys("y").acts().len(), 1);
}

#[test]
fn any_other_key_clears_the_warning() {
    assert_eq!(alone(|_| {}).keys("y.y").acts(), [Action::Wait]);
}

#[test]
fn a_step_within_a_cloud_gets_no_warning() {
    let gassed = |cells: &[[i16; 2]]| {
        let clouds: Vec<_> = cells.iter().map(|cell| json!([cell, "gas"])).collect();
        alone(|hall| hall["hazards"] = json!({"clouds": clouds})).keys("l").acts().len()
    };
    assert_eq!((gassed(&[[5, 2]]), gassed(&[[4, 2], [5, 2]])), (0, 1));
}

#[test]
fn a_hazard_is_judged_from_where_the_pending_steps_lead() {
    assert_eq!(alone(|_| {}).keys("hk").acts().len(), 1);
}

#[test]
fn steps_ahead_pass_through_an_ally_and_stop_at_anyone_else() {
    for (team, second) in [("ally", [5, 2]), ("neutral", [4, 2]), ("foe", [4, 2])] {
        let mut client = alone(|hall| hall["entities"][2] = monster(ORC, "orc", (5, 2), team));
        assert_eq!(origins(client.keys("ll")), json!([[4, 2], second]), "{team}");
    }
}

#[test]
fn no_step_is_guessed_beyond_a_lock_that_may_open() {
    assert_eq!(origins(alone(|_| {}).keys("uuj")), json!([[4, 2], [4, 2]]));
}

#[test]
fn no_step_is_sent_ahead_onto_unseen_ground() {
    let mut client = alone(|hall| hall["tiles"] = json!([[4, 2, 2, "floor"]]));
    assert_eq!(origins(client.keys("ll")), json!([[4, 2]]));
}

#[test]
fn a_plain_step_is_drawn_before_its_answer_and_taken_back_if_it_is_refused() {
    let mut client = Client::in_long_hall();
    assert_eq!(client.keys("ll").drawn_x(), 3);
    assert_eq!(client.receive_entities(json!([ada_at(2, 1)])).drawn_x(), 3);
    assert_eq!(
        client.receive(json!({"type": "refused", "seq": 2, "code": "stale", "message": "Look!"})).drawn_x(),
        2
    );
}

#[test]
fn a_step_onto_a_hazard_or_by_a_rooted_hero_is_not_drawn_before_its_answer() {
    let mut client = Client::in_long_hall();
    client.receive_diff(json!({"tiles": [[2, 2, 1, "trap"]]})).keys("l").after(400).keys("l");
    assert_eq!((client.acts().len(), client.drawn_x()), (1, 1));

    let (mut client, mut ada) = (Client::in_long_hall(), ada_at(1, 0));
    ada["conditions"] = json!([{"look": "netted", "rounds": 2}]);
    client.receive_diff(json!({"entities": [ada], "legend": {"netted": {"traits": {"flags": ["rooted"]}}}}));
    assert_eq!(client.keys("l").drawn_x(), 1);
}

#[test]
fn the_top_line_speaks_of_the_cell_on_which_the_hero_is_drawn() {
    let mut client = Client::in_long_hall();
    client.receive_entities(json!([ada_at(28, 0)])).keys("l").assert_banner("g goes to the stairs");
    client.keys("l").assert_banner("g takes the stairs");
}

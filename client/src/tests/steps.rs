//! Steps that would hurt, and steps that are sent ahead of their answers.

use super::worlds::*;
use super::*;

/// Ada shares no fight, so that her steps queue up.
fn alone(change: impl FnOnce(&mut Value)) -> Client {
    Client::in_hall(|hall| {
        hall["entities"][0]["fight"] = Value::Null;
        change(hall);
    })
}

fn origins(client: &mut Client) -> Value {
    client.did().as_array().unwrap().iter().map(|step| step["from"].clone()).collect()
}

#[test]
fn a_step_onto_harm_takes_a_second_press_and_a_held_key_is_not_one() {
    let mut client = alone(|_| {});
    assert_eq!(client.keys("y").after(30).keys("y").after(30).keys("y").acts(), []);
    assert!(client.banner().contains("Step into the spike trap?"));
    assert_eq!(client.after(400).keys("y").acts().len(), 1);
}

#[test]
fn a_warning_lapses_with_any_other_key() {
    assert_eq!(alone(|_| {}).keys("y.y").acts(), [Action::Wait]);
}

#[test]
fn the_way_out_of_a_cloud_asks_nothing() {
    let gassed = |cells: &[[i16; 2]]| {
        let clouds: Vec<_> = cells.iter().map(|cell| json!([cell, "gas"])).collect();
        alone(|hall| hall["hazards"] = json!({"clouds": clouds})).keys("l").acts().len()
    };
    assert_eq!((gassed(&[[5, 2]]), gassed(&[[4, 2], [5, 2]])), (0, 1));
}

#[test]
fn harm_is_judged_from_where_the_steps_ahead_lead() {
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

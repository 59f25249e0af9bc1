use super::*;

#[test]
fn a_name_too_long_for_the_sidebar_keeps_the_word_that_tells_it_apart() {
    for (name, kept) in [("goblin runner", "o runner "), ("Grund the Tollkeeper", "o Grund ")] {
        let client = Client::in_hall(|hall| hall["entities"][2]["name"] = name.into());
        client.assert_sidebar(kept);
    }
}

#[test]
fn a_full_party_in_a_crowd_leaves_room_for_the_log() {
    let mut client = Client::in_hall(|hall| {
        let burning = hall["entities"][1].clone();
        for id in 20..26 {
            let mut friend = burning.clone();
            friend["id"] = id.into();
            entities(hall).push(friend);
        }
    });
    for nth in 0..5 {
        client.receive(bo_says(format!("line {nth}")));
    }
    assert_eq!(client.screen().matches("Bo: line").count(), 5);
}

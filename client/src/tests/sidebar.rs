use super::*;

#[test]
fn a_name_too_long_for_the_sidebar_keeps_the_word_that_tells_it_apart() {
    for (name, kept) in [("hobgoblin runner", "o runner "), ("Grund the Tollkeeper", "o Grund ")] {
        let client = Client::in_hall(|hall| hall["entities"][2]["name"] = name.into());
        client.assert_sidebar(kept);
    }
}

#[test]
fn allies_of_one_kind_share_a_row() {
    let client = Client::in_hall(|hall| {
        entities(hall).extend([5, 6, 7].map(|x| monster(20 + x as u32, "dog", (x, 5), "ally")))
    });
    assert_eq!(client.sidebar().matches("dog").count(), 1);
    client.assert_sidebar("ally ×3");
}

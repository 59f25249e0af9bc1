use super::*;

#[test]
fn a_name_too_long_for_the_sidebar_keeps_the_word_that_tells_it_apart() {
    for (name, kept) in [("hobgoblin runner", "o runner "), ("Grund the Tollkeeper", "o Grund ")] {
        let client = Client::in_hall(|hall| hall["entities"][2]["name"] = name.into());
        client.assert_sidebar(kept);
    }
}

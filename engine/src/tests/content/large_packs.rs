use super::*;

#[test]
fn thousands_of_mistakes_each_have_their_line_and_only_the_first_cost_a_suggestion() {
    let entries = (0..2_000).map(|nth| monster(&format!("m{nth}"), &format!("escort = ['x{nth}']")));
    let mistakes = load(&entries.collect::<String>()).unwrap_err();
    assert_eq!(mistakes.len(), 2_000);
    for (nth, mistake) in mistakes.iter().enumerate() {
        assert!(
            mistake.starts_with(&format!("pack.toml, line {}: there is no monster `x{nth}`", 6 * nth + 6))
        );
    }
    // Each suggestion compares 2,000 ids.
    assert_eq!(mistakes.iter().filter(|mistake| mistake.contains("the nearest is")).count(), 10);
}

#[test]
fn the_same_slip_gets_its_suggestion_however_often_it_is_made() {
    let entries = (0..1_000).map(|nth| monster(&format!("m{nth}"), "escort = ['ork']"));
    let mistakes = load(&entries.collect::<String>()).unwrap_err();
    assert_eq!(mistakes.iter().filter(|mistake| mistake.ends_with("the nearest is `orc`")).count(), 1_000);
}

#[test]
fn an_unknown_id_in_a_maps_legend_is_one_mistake() {
    is_refused("[vault.den]\nmap = '1o'\nlegend.o.monster = 'ork'", "line 3: there is no monster `ork`");
}

#[test]
fn nesting_without_end_is_a_mistake_and_no_overflow_of_the_stack() {
    let nested = format!("{}{}", "[{ user = ".repeat(50_000), " }]".repeat(50_000));
    is_refused(&status("s", &format!("each_round = {nested}")), "line 3: ");
    is_refused(&format!("[status{}]", ".s".repeat(50_000)), "line 1: ");
}

use super::*;

#[test]
fn thousands_of_errors_each_get_a_line_but_only_the_first_few_get_a_suggestion() {
    let entries = (0..2_000).map(|nth| monster(&format!("rat{nth}"), &format!("escort = ['ratt{nth}']")));
    let errors = load_pack(&entries.collect::<String>()).unwrap_err();
    assert_eq!(errors.len(), 2_000);
    for (nth, error) in errors.iter().enumerate() {
        assert!(
            error.starts_with(&format!("pack.toml, line {}: there is no monster `ratt{nth}`", 6 * nth + 6))
        );
    }
    // Suggesting a name costs 2,000 comparisons here, so the budget of 20,000 covers only 10 errors.
    assert_eq!(errors.iter().filter(|error| error.contains("Did you mean")).count(), 10);
}

#[test]
fn a_repeated_typo_gets_its_suggestion_every_time() {
    let entries = (0..1_000).map(|nth| monster(&format!("m{nth}"), "escort = ['ork']"));
    let errors = load_pack(&entries.collect::<String>()).unwrap_err();
    assert_eq!(errors.iter().filter(|error| error.ends_with("Did you mean `orc`?")).count(), 1_000);
}

#[test]
fn an_unknown_id_in_a_maps_legend_is_reported_once() {
    assert_rejected("[vault.den]\nmap = '1o'\nlegend.o.monster = 'ork'", "line 3: there is no monster `ork`");
}

#[test]
fn very_deep_nesting_is_rejected_without_overflowing_the_stack() {
    let nested = format!("{}{}", "[{ user = ".repeat(50_000), " }]".repeat(50_000));
    assert_rejected(&status("s", &format!("each_round = {nested}")), "line 3: ");
    assert_rejected(&format!("[status{}]", ".s".repeat(50_000)), "line 1: ");
}

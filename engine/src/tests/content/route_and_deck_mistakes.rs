//! What `check` says about a faulty region, fork, length, mood, elite trait, event or deck.

use super::*;

const REGION: &str = "name = 'n', threat = 't', promise = 'p'";
const FEN: &str = "stage.fen = { order = 45, depth = 4, name = 'Fen' }";

#[test]
fn a_faulty_route_is_rejected_with_its_cause() {
    let fens = |stages: &str| format!("region.fens = {{ {REGION}, stages = [{stages}] }}\n{FEN}");
    for (pack, expected) in [
        (fens("'fen'"), "no way leads to this region"),
        (fens(""), "a region needs at least one stage"),
        (fens("'fen', 'fen'"), "`stages` has `fen` twice"),
        (fens("'barracks'"), "the stage `barracks` is in another region too"),
        (fens("'fan'"), "there is no stage `fan`"),
        (fens("'fen'").replace("fens", "onward"), "`onward` is the vote for passing"),
        ("fork.f.regions = ['rootdeep']".into(), "no run has this fork"),
        ("fork.act_two.regions = []".into(), "a fork needs at least one region"),
        ("fork.act_two.regions = ['rootdeep', 'root_deep']".into(), "there is no region `root_deep`"),
        (
            "fork.act_two = { regions = ['rootdeep'], offered = 0 }".into(),
            "`offered` and `floors` are 1 or more",
        ),
        (
            "length.l = { name = 'l', forks = ['act_one', 'short_upper'] }".into(),
            "the region `garrison` is in two",
        ),
        (
            "length.l = { name = 'l', stages = ['hearth'], forks = ['side_one'] }".into(),
            "a run needs a floor",
        ),
        (FEN.replace("name", "events = 1000, name"), "`moods`, `events` and `decks` give chances"),
        ("length.l = { name = 'l', population = 0 }".into(), "percentages of monsters"),
    ] {
        assert_rejected(&pack, &format!("line 1: {expected}"));
    }
}

#[test]
fn a_region_that_is_twice_in_one_fork_is_one_error() {
    let pack = TomlFile::new("pack.toml", "fork.act_two.regions = ['rootdeep', 'great_combs', 'rootdeep']");
    let errors: Vec<String> =
        Content::with_pack(&[pack]).unwrap_err().iter().map(ToString::to_string).collect();
    assert!(errors.len() == 1 && errors[0].contains("`regions` has `rootdeep` twice"), "{errors:?}");
}

#[test]
fn two_stages_of_one_region_cannot_share_an_order() {
    let pack = "stage.deep_workings = { order = 20, depth = 3, name = 'n' }";
    assert_rejected(pack, "line 1: the stage `upper_galleries` has the order 20 already");
}

#[test]
fn a_faulty_mood_elite_event_or_deck_is_rejected_with_its_cause() {
    for (section, keys, expected) in [
        ("mood", "sight = 1", "`sight` goes from 2 to 10"),
        ("mood", "patches = [{ tile = 'stairs', count = [1, 1] }]", "`stairs` cannot be a patch"),
        ("mood", "traits.flags = ['stunned']", "`invulnerable`, `stunned` and `rooted` would never end"),
        (
            "elite",
            "traits.flags = ['invulnerable']",
            "`invulnerable`, `stunned` and `rooted` would never end",
        ),
        ("elite", "health = 0", "percentages of monsters"),
        ("elite", "found = { depths = [1, 2], weight = 1, only_in = ['mine'] }", "there is no region `mine`"),
        ("event", "choices = []", "an event has from 1 to 5 `choices`"),
        ("event", "choices = ['chest', 'chest']", "`choices` has `chest` twice"),
        ("event", "choices = ['corpse']", "the choice `corpse` does nothing"),
    ] {
        assert_rejected(&format!("{section}.x = {{ {LOOK}, {keys} }}"), &format!("line 1: {expected}"));
    }
    assert_rejected("deck.d.cards = ['toll_scales']", "line 1: the puzzle `toll_scales` cannot be in a deck");
    assert_rejected(
        &solid_tile("x", "secret = true"),
        "line 1: a `secret` tile must be solid, and do something",
    );
}

#[test]
fn every_drawing_of_a_stage_is_checked() {
    let stage = |variant: &str| {
        format!(
            "stage.x = {{ order = 1, depth = 1, name = 'x', map = '1........>', variants = ['{variant}'] }}"
        )
    };
    assert_rejected(&stage("1........"), "line 1: the map has no way on");
    assert_rejected(&stage("1.......#>"), "line 1: no way leads to the stairs");
}

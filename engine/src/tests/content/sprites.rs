use protocol::Cue;

use super::*;

fn sprite(id: &str, more: &str, rows: &str) -> String {
    format!("[sprite.{id}]\n{more}\npixels = '''\n{rows}'''\n")
}

fn rows(count: usize) -> String {
    "aaaabbbbccccdd.#\n".repeat(count)
}

#[test]
fn everything_that_the_page_draws_has_a_sprite() {
    let content = Content::built_in();
    let sections =
        ["class", "monster", "item", "disguise", "prop", "event", "curse", "tile", "cloud", "ability"];
    let things = sections.into_iter().flat_map(|section| content.ids_in(section)).map(|id| id.to_string());
    let actors = content.looks.iter().flat_map(|(id, look)| {
        look.scene.iter().flat_map(|scene| &scene.cues).filter_map(move |cue| match cue {
            Cue::Show { actor, .. } => Some(format!("{id}.{actor}")),
            _ => None,
        })
    });
    assert_eq!(things.chain(actors).filter(|id| !content.has_id("sprite", id)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_boss_is_drawn_larger_than_a_cell() {
    let content = Content::built_in();
    let sheet: serde_json::Value = content.sprite_sheet().parse().unwrap();
    let bosses = content.looks.iter().filter(|(_, look)| look.monster.as_ref().is_some_and(|it| it.boss));
    let widths: Vec<_> =
        bosses.map(|(id, _)| sheet["sprites"][id.as_str()]["pixels"]["width"].as_u64()).collect();
    assert!(widths.len() >= 8 && widths.iter().all(|&width| width > Some(16)), "{widths:?}");
}

#[test]
fn a_faulty_sprite_is_rejected_with_its_cause() {
    let fur = "ramps = ['fur']";
    for (pack, expected) in [
        (sprite("orc", fur, &rows(15)), "line 3: this picture is 16 by 15"),
        (sprite("orc", fur, &(rows(15) + "aaa\n")), "line 3: row 16 of the pixels is not as wide"),
        (sprite("orc", fur, ""), "line 3: the sprite has no pixels"),
        (sprite("orc", fur, &rows(16).replace('d', "e")), "line 1: the pixel 'e' has no colour"),
        (sprite("orc", fur, &rows(16).replace('d', "é")), "line 1: the pixel 'é' has no colour"),
        (
            sprite("orc", "ramps = ['furr']", &rows(16)),
            "line 1: there is no ramp `furr`. Did you mean `fur`?",
        ),
        (sprite("ork", fur, &rows(16)), "line 1: nothing has this id"),
        (sprite("orc", "like = 'troll'", &rows(16)), "line 1: a sprite needs either"),
        ("[sprite.orc]\nlike = 'trol'".into(), "line 2: there is no sprite `trol`"),
        ("[sprite.orc]\nlike = 'orc'".into(), "line 1: `like` must name a sprite that has `pixels`"),
        ("[sprite.orc]\nlike = 'troll'\nramps = []".into(), "line 1: the pixel"),
    ] {
        assert_rejected(&pack, expected);
    }
}

#[test]
fn indented_rows_and_windows_line_endings_give_the_same_sprite() {
    let sheet =
        |rows: &str| load_pack(&sprite("orc", "ramps = ['fur']", rows)).unwrap().sprite_sheet().to_owned();
    assert_eq!(sheet(&rows(16).replace('\n', " \r\n\t  ")), sheet(&rows(16)));
}

#[test]
fn redrawing_a_sprite_leaves_those_that_were_like_it_as_they_were() {
    let content = Content::built_in();
    let (id, base) =
        content.sprites.iter().find_map(|(id, it)| Some((id.as_str(), it.base()?.as_str()))).unwrap();
    let redrawn = load_pack(&sprite(&format!("'{base}'"), "ramps = ['fur']", &rows(16))).unwrap();
    let [before, after] = [&content, &redrawn]
        .map(|it| it.sprite_sheet().parse::<serde_json::Value>().unwrap()["sprites"].take());
    assert_eq!(after[id]["pixels"], before[base]["pixels"]);
    assert_ne!(after[base]["pixels"], before[base]["pixels"]);
}

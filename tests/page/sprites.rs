use std::fs;

use super::*;

const MAX_PAGE_BYTES: u64 = 400_000;

/// The colour of the canvas at the middle of a cell.
fn color_at(page: &mut Browser, (x, y): (i16, i16)) -> Value {
    let (x, y) = page.cell_point(x, y);
    page.ask(&format!(
        "[...document.getElementById('map').getContext('2d').getImageData(2 * {x}, 2 * {y}, 1, 1).data]"
    ))
}

#[test]
fn a_pack_can_bring_a_sprite_and_a_thing_without_one_shows_its_glyph() {
    let monster = |id, glyph| {
        format!(
            "[monster.{id}]\nlook = {{ name = '{id}', glyph = '{glyph}', ascii = 'x', color = '#0000ff' }}\nhp = 9\ndamage = [0, 0]\naccuracy = 0\ntraits.flags = ['rooted']\n"
        )
    };
    let ramp = "[ramp.lime]\ncolors = ['#000000', '#00ff00', '#ffffff', '#ffffff']\n";
    let sprite =
        format!("[sprite.cube]\nramps = ['lime']\npixels = '''\n{}'''", "bbbbbbbbbbbbbbbb\n".repeat(16));
    let pack = tempfile::tempdir().unwrap();
    fs::write(
        pack.path().join("pack.toml"),
        [monster("cube", '█'), monster("blot", '█'), ramp.into(), sprite].concat(),
    )
    .unwrap();
    let scenario = "map = '1.c.b'\nlegend.c.monster = 'cube'\nlegend.b.monster = 'blot'";
    let mut server = Server::start(Some(scenario), &["--content", pack.path().to_str().unwrap()]);
    let Some(mut cy) = phone_at(&server.address) else { return };
    let (green, blue) = (json!([0, 255, 0, 255]), json!([0, 0, 255, 255]));
    assert_eq!([color_at(&mut cy, (2, 0)), color_at(&mut cy, (4, 0))], [green, blue.clone()]);

    let file = pack.path().join("pack.toml");
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("#00ff00", "#ff0000")).unwrap();
    server.kill();
    server.restart();
    poll_until("the new sprite", || color_at(&mut cy, (2, 0)) == json!([255, 0, 0, 255]));

    for button in ["Menu", "Options"] {
        tap(&mut cy, button);
    }
    let row = serde_json::from_value(cy.ask("buttonPoint('Map', '#dialog')")).unwrap();
    cy.tap_at(row).wait_for("glyphs");
    assert_eq!(color_at(tap(&mut cy, "Close"), (2, 0)), blue);
}

#[test]
fn the_page_with_its_art_is_light_and_loads_nothing_from_elsewhere() {
    let Some((server, mut cy)) = phone_in(ROOM) else { return };
    let loaded = cy.ask("performance.getEntries().filter((it) => 'encodedBodySize' in it).map((it) => [it.name, it.encodedBodySize])");
    let loaded: Vec<(String, u64)> = serde_json::from_value(loaded).unwrap();
    assert!(loaded.iter().any(|(url, bytes)| url.ends_with("sprites.json") && *bytes > 0), "{loaded:?}");
    assert!(
        loaded.iter().all(|(url, _)| url.starts_with(&format!("http://{}/", server.address))),
        "{loaded:?}"
    );
    assert!(loaded.iter().map(|(_, bytes)| bytes).sum::<u64>() < MAX_PAGE_BYTES, "{loaded:?}");
}

#[test]
fn the_map_moves_by_itself_unless_motion_is_reduced() {
    let Some((_server, mut cy)) = phone_in(ROOM) else { return };
    let pictures_in_a_while = "await (async () => {
        const seen = new Set();
        for (let frame = 0; frame < 40; frame++) {
            await new Promise(requestAnimationFrame);
            (await pageModule('main')).map.requestFrame();
            seen.add(String(document.getElementById('map').getContext('2d').getImageData(420, 860, 40, 1).data));
        }
        return seen.size;
    })()";
    assert_eq!(cy.settle().ask(pictures_in_a_while), 1);
    assert!(cy.set_reduced_motion(false).ask(pictures_in_a_while).as_u64().unwrap() > 1);
}

use std::time::Duration;

use protocol::{Action, HeroState};

use super::*;

fn tap_near(phone: &mut Browser, (x, y): (i16, i16), (dx, dy): Point) -> &mut Browser {
    let middle = phone.cell_point(x, y);
    phone.tap_at((middle.0 + dx, middle.1 + dy)).settle()
}

#[test]
fn a_tap_just_off_a_foe_attacks_it_and_a_sloppy_tap_on_a_free_cell_steps() {
    let Some((_server, mut cy)) = phone_in(BRAWL) else { return };
    let cell = map(&mut cy, "camera.cell").as_f64().unwrap();
    assert!(cell >= 32.0, "{cell}");
    tap_near(&mut cy, (3, 2), (0.0, -cell / 2.0 - 4.0))
        .wait_until("a blow", &|text| text.contains("You hit") || text.contains("You miss"));
    assert_eq!(cy.state("figures.me[1]"), json!([2, 2]));
    tap_near(&mut cy, (3, 1), (0.0, 12.0)).wait_for("#··@");
    assert_eq!(cy.errors, [""; 0]);
}

#[test]
fn holding_inspects_and_pinching_zooms_and_neither_takes_a_turn() {
    let Some((_server, mut cy)) = phone_in(BRAWL) else { return };
    let orc = cy.cell_point(3, 2);
    cy.touch("touchStart", &[orc]).wait_for("Go there");
    cy.lift_fingers();
    assert_eq!(cy.state("marks.cursor[0]"), json!([3, 2]));
    assert!(cy.text().contains("orc 5000/5000"), "{}", cy.text());
    tap(&mut cy, "Close");

    let before = map(&mut cy, "camera.cell").as_f64().unwrap();
    cy.touch("touchStart", &[(170.0, 420.0), (220.0, 420.0)])
        .touch("touchMove", &[(140.0, 420.0), (250.0, 420.0)]);
    cy.lift_fingers();
    poll_until("the map is larger", || map(&mut cy, "camera.cell").as_f64().unwrap() >= 2.0 * before);
    assert_eq!(cy.state("party.heroes[0].health[0]"), 5000);
    assert_eq!(cy.state("figures.me[1]"), json!([2, 2]));
}

#[test]
fn pinching_the_floors_map_leaves_the_games_zoom_alone() {
    let Some((_server, mut cy)) = phone_in(BRAWL) else { return };
    let before = map(cy.settle(), "camera.cell");
    tap(&mut cy, "Map")
        .touch("touchStart", &[(170.0, 420.0), (220.0, 420.0)])
        .touch("touchMove", &[(110.0, 420.0), (280.0, 420.0)]);
    cy.lift_fingers().settle().press("Escape");
    assert_eq!(cy.state("marks.overview"), json!(null));
    assert_eq!(map(cy.settle(), "camera.cell"), before);
}

#[test]
fn holding_a_potions_button_describes_it_and_drinks_nothing() {
    let Some((_server, mut cy)) = phone_in("map = '1!.'\nlegend.'!'.item = 'healing'") else { return };
    tap_near(&mut cy, (1, 0), (0.0, 0.0)).wait_for("Healing potion");
    let button = cy.button_point("Healing potion");
    cy.touch("touchStart", &[button]).wait_for("Drink");
    cy.lift_fingers();
    assert_eq!(tap(&mut cy, "Close").state("dialog"), json!(null));
    assert!(cy.text().contains("Healing potion") && !cy.text().contains("You drink"), "{}", cy.text());
}

#[test]
fn an_aim_is_previewed_by_one_tap_and_used_by_the_next() {
    let Some((_server, mut cy)) = phone_in(BRAWL) else { return };
    let button = cy.become_phone(SIDEWAYS).settle().button_point("Shove");
    assert_eq!(tap(&mut cy, "Shove").button_point("Shove"), button, "the button has moved");
    assert_eq!(cy.state("marks.aimed"), json!([[3, 2]]));
    tap_near(&mut cy, (2, 1), (0.0, 0.0));
    assert_eq!(cy.state("marks.cursor[0]"), json!([2, 1]));
    tap_near(&mut cy, (3, 2), (0.0, 0.0));
    assert!(cy.text().contains("Confirm") && !cy.text().contains("You use"), "{}", cy.text());
    tap_near(&mut cy, (3, 2), (0.0, 0.0)).wait_for("You use Shove");
}

#[test]
fn the_buttons_are_large_and_in_reach_and_the_page_stays_put_whichever_way_the_phone_is_held() {
    let Some((_server, mut cy)) = phone_in(BRAWL) else { return };
    for (width, height) in [UPRIGHT, SIDEWAYS, UPRIGHT] {
        cy.become_phone((width, height)).settle();
        for label in ["Explore", "Wait", "Act", "Shove"] {
            let rect = cy.ask(&format!("findButton('{label}', '#dock').getBoundingClientRect().toJSON()"));
            let side = |name: &str| rect[name].as_f64().unwrap();
            assert!(side("width") >= 44.0 && side("height") >= 44.0, "{label}: {rect}");
            assert!(side("right") <= width.into() && side("bottom") <= height.into(), "{label}: {rect}");
            let is_near_edge =
                f64::from(height) - side("top") <= 200.0 || f64::from(width) - side("left") <= 200.0;
            assert!(is_near_edge, "{label}: {rect}");
        }
        for button in ["Chat", "Close", "Menu", "Close"] {
            tap(&mut cy, button);
        }
        let canvas = cy.ask("(({ x, y, width, height }) => [x, y, width, height, scrollX, scrollY])(document.getElementById('map').getBoundingClientRect())");
        assert_eq!(canvas, json!([0, 0, width, height, 0, 0]));
        assert!(!cy.text().contains("Esc"), "a phone is told of a key:\n{}", cy.text());
    }
}

#[test]
fn a_foe_who_is_off_the_screen_is_pointed_to() {
    let Some((_server, mut cy)) = phone_in(BRAWL) else { return };
    assert_eq!(map(cy.settle(), "markers.map((it) => it.cell)"), json!([[10, 2]]));
    cy.become_phone((1400, 900));
    poll_until("all is in view", || map(&mut cy, "markers") == json!([]));
}

#[test]
fn a_plain_step_is_drawn_before_the_server_answers_and_a_blocked_one_is_not() {
    let server = Server::start(Some(ROOM), &[]);
    let proxy = Proxy::start(&server.address, Duration::ZERO);
    let Some(mut cy) = phone_at(&proxy.address) else { return };
    let east = cy.cell_point(2, 1);
    proxy.set(ProxyMode::Blackhole);
    cy.tap_at(east).press("l").press("k").press("l");
    poll_until("all four are sent", || {
        cy.ask("(await pageModule('main')).connection.unanswered.length") == 4
    });
    assert_eq!(map(&mut cy, "myCell"), json!([3, 1]));
    proxy.set(ProxyMode::Open);
    cy.wait_for("#···@·#");
}

#[test]
fn a_phone_that_was_locked_brings_its_hero_back_by_itself() {
    let server = Server::start(Some(ROOM), &[]);
    let proxy = Proxy::start(&server.address, Duration::ZERO);
    let Some(mut cy) = phone_at(&proxy.address) else { return };
    let mut ada = server.join("Ada", "dungeon");
    let set_hidden = |cy: &mut Browser, is_hidden: bool| {
        cy.evaluate(&format!(
            "Object.defineProperty(document, 'hidden', {{ value: {is_hidden}, configurable: true }});
             document.dispatchEvent(new Event('visibilitychange'))"
        ))
    };
    let state_of_cy = |ada: &Player| ada.view.heroes().find(|hero| &*hero.name == "Cy").unwrap().state;
    set_hidden(&mut cy, true);
    cy.press("A");
    ada.wait_until(|ada| state_of_cy(ada) == HeroState::Away);
    proxy.set(ProxyMode::Closed);
    cy.wait_for("Reconnecting");
    proxy.set(ProxyMode::Open);
    set_hidden(&mut cy, false);
    ada.wait_until(|ada| state_of_cy(ada) == HeroState::Standing);
    cy.wait_until("the game", &|text| {
        !text.contains("Reconnecting") && !text.contains("away") && !text.contains("so far")
    });
}

#[test]
fn the_tab_says_when_friends_wait_and_the_phone_buzzes() {
    let Some((server, mut cy)) = phone_in(BRAWL) else { return };
    cy.evaluate("navigator.vibrate = () => (window.hasBuzzed = true)");
    let mut ada = server.join("Ada", "dungeon");
    tap(&mut cy, "Wait");
    ada.act(Action::Wait);
    ada.wait_until(|ada| ada.hero().fight.is_some());
    ada.send_act(Action::Wait);
    poll_until("the phone has buzzed", || cy.evaluate("window.hasBuzzed") == true);
    assert_eq!(cy.evaluate("document.title"), "Your move · Torchbound");
    poll_until("the title is plain again", || {
        tap(&mut cy, "Wait").evaluate("document.title") == "Torchbound"
    });
}

#[test]
fn the_map_shifts_to_show_a_boss_as_well_as_the_hero() {
    let rows = ["G", ".", ".", ".", ".", ".", ".", "1"].join("\n");
    let Some((_server, mut cy)) = phone_in(&format!("map = '''\n{rows}'''\nlegend.G.monster = 'grund'"))
    else {
        return;
    };
    cy.wait_for("Grund the Tollkeeper");
    let edges = ["top", "bottom"].map(|edge| map(&mut cy, &format!("camera.clear.{edge}")).as_f64().unwrap());
    poll_until("both are in the clear", || {
        [0, 7].iter().all(|&row| (edges[0]..edges[1]).contains(&cy.cell_point(0, row).1))
    });
}

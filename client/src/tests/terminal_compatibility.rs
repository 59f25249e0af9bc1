//! Screens work at any size, with any colour support, and with any text from a server.

use ratatui::style::{Color, Modifier};

use super::*;
use crate::app::Exit;

const ESCAPE_CODES: &str = "x\x1b[2J\x1b]0;t\x07\u{9b}1m\r\n\u{202e}y";

fn has_control_chars(text: &str) -> bool {
    text.chars().any(|c| c.is_control() || c == '\u{202e}')
}

fn room_with_friend(name: &str) -> Value {
    let mut snapshot = room();
    snapshot["entities"][1] = hero(BO, name);
    snapshot
}

#[test]
fn every_screen_survives_any_resize_and_is_the_same_afterwards() {
    for (name, client) in every_screen(TRUE_COLOUR, &room()) {
        let mut terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        let mut draw_at = |width, height| {
            terminal.backend_mut().resize(width, height);
            text_of(terminal.draw(|frame| client.app.draw(frame)).unwrap().buffer)
        };
        let before = draw_at(80, 24);
        for (width, height) in
            [(0, 0), (1, 1), (0, 24), (80, 0), (2, 80), (60, 18), (61, 19), (69, 200), (300, 18)]
        {
            draw_at(width, height);
        }
        assert!(draw_at(80, 2).starts_with("Too small"), "{name}");
        assert_eq!(draw_at(80, 24), before, "{name}");
    }
}

#[test]
fn a_terminal_gets_only_the_colours_that_it_has() {
    let mut snapshot = room_with_friend("李小龍");
    snapshot["party"]["place"] = "龍門".into();
    let check = |environment, allowed: fn(Color) -> bool| {
        for (name, client) in every_screen(environment, &snapshot) {
            for cell in client.render(80, 24).content {
                assert!(allowed(cell.fg) && allowed(cell.bg), "{environment}, {name}: {cell:?}");
                let legible = cell.symbol() == " " || cell.fg != cell.bg || cell.fg == Color::Reset;
                assert!(legible, "{environment}, {name}: {cell:?}");
            }
        }
    };
    check("TERM=xterm-256color", |color| matches!(color, Color::Indexed(_)));
    check("TERM=xterm", |color| !matches!(color, Color::Indexed(_) | Color::Rgb(..) | Color::Reset));
    check("NO_COLOR=1", |color| color == Color::Reset);
}

#[test]
fn without_unicode_every_symbol_has_an_ascii_fallback() {
    let unicode = every_screen(TRUE_COLOUR, &room());
    for ((name, plain), (_, rich)) in every_screen("LANG=C", &room()).into_iter().zip(unicode) {
        let (plain, rich) = (plain.screen(), rich.screen());
        // Non-ASCII letters in a name have no fallback, and become `?`. `Ω` is an event's sign, and has one.
        let replaced =
            rich.chars().filter(|&c| c == '?' || c.is_alphabetic() && !c.is_ascii() && c != 'Ω').count();
        assert!(plain.is_ascii() && plain.matches('?').count() == replaced, "{name}\n{plain}");
    }
    for (name, client) in every_screen("LANG=C", &room_with_friend("Zoë 李")) {
        assert!(client.screen().is_ascii(), "{name}");
    }
}

#[test]
fn without_colour_friends_have_numbers_and_the_chosen_row_is_reversed() {
    let mut client = Client::playing("NO_COLOR=1", room());
    client.assert_shows("2 Bo");
    let picture = client.keys("i").render(80, 24);
    let reversed = picture.content.iter().filter(|cell| cell.modifier.contains(Modifier::REVERSED));
    assert!(reversed.map(|cell| cell.symbol()).collect::<String>().contains("healing potion"));
}

#[test]
fn without_colour_marked_and_aimed_cells_have_glyphs_and_are_reversed() {
    let mut snapshot = hall();
    snapshot["hazards"] = json!({"marks": [{"by": ORC, "name": "slam", "cells": [[1, 4], [2, 4]]}]});
    let picture = Client::playing("NO_COLOR=1", snapshot).keys("z").render(80, 24);
    let reversed = picture.content[80..].iter().filter(|cell| cell.modifier.contains(Modifier::REVERSED));
    assert_eq!(reversed.map(|cell| cell.symbol()).collect::<String>(), "@**o***XX");
}

#[test]
fn a_mark_under_a_hero_shows_without_colour_on_the_map_and_in_the_sidebar() {
    let mut snapshot = hall();
    snapshot["hazards"] = json!({"marks": [{"by": ORC, "name": "acid spit", "cells": [[4, 3]]}]});
    let screen = Client::playing("NO_COLOR=1 LANG=C", snapshot).screen();
    assert!(screen.contains("#...!...") && screen.contains("dodge acid spit!"), "{screen}");
}

#[test]
fn wide_characters_under_a_popup_leave_its_borders_straight() {
    // Try odd and even widths, so that the popup's border lands on each half of a double-width character.
    for (width, key) in
        [(60, "i"), (61, "i"), (62, "i"), (80, "Q"), (81, "Q"), (82, "Q"), (80, "?"), (81, "?")]
    {
        let mut snapshot = room();
        snapshot["party"]["place"] = "龍".repeat(40).into();
        let mut client = Client::playing(TRUE_COLOUR, snapshot);
        for lead in ["", "a"] {
            client.receive(bo_says(lead.to_owned() + &"火".repeat(200)));
        }
        assert_borders_straight(&client.keys(key).render(width, 24));
    }
}

#[test]
fn a_wide_character_just_left_of_a_popup_does_not_hide_its_border() {
    for width in 20..24 {
        let mut picture = Buffer::with_lines(vec!["火".repeat(20); 9]);
        let area = picture.area;
        crate::ui::popup(&mut picture, area, "龍", (width, 3));
        assert_borders_straight(&picture);
    }
}

#[track_caller]
fn assert_borders_straight(picture: &Buffer) {
    let text = text_of(picture);
    let columns = |line: &str| -> Vec<usize> {
        line.match_indices(['╭', '╮', '│', '╰', '╯']).map(|(at, _)| line[..at].width()).collect()
    };
    let (top, bottom) = (text.find('╭').unwrap(), text.find('╯').unwrap());
    let rows = text[..top].matches('\n').count()..=text[..bottom].matches('\n').count();
    let lines: Vec<&str> = text.lines().collect();
    let corners = ['╭', '╮'].map(|corner| lines[*rows.start()].split(corner).next().unwrap().width());
    for line in &lines[rows] {
        assert!(corners.iter().all(|corner| columns(line).contains(corner)), "\n{text}");
    }
}

#[test]
fn escape_codes_from_a_server_reach_no_screen() {
    let mut snapshot = room_with_friend(ESCAPE_CODES);
    snapshot["party"]["place"] = ESCAPE_CODES.into();
    snapshot["entities"][2]["name"] = ESCAPE_CODES.into();
    snapshot["entities"][3]["name"] = ESCAPE_CODES.into();
    snapshot["legend"]["healing"] = json!({"name": ESCAPE_CODES, "about": ESCAPE_CODES, "glyph": "!"});
    snapshot["legend"]["orc"]["glyph"] = "\x1b".into();
    snapshot["legend"]["wall"]["glyph"] = "\u{9b}".into();
    for (name, mut client) in every_screen(TRUE_COLOUR, &snapshot) {
        let clean = |client: &Client| {
            !client.render(80, 24).content.iter().any(|cell| has_control_chars(cell.symbol()))
        };
        assert!(clean(&client), "{name}");
        assert!(
            clean(client.receive(json!({"type": "chat", "from": ESCAPE_CODES, "text": ESCAPE_CODES}))),
            "{name}"
        );
        assert!(
            clean(client.receive(json!({"type": "error", "code": "displaced", "message": ESCAPE_CODES}))),
            "{name}"
        );
    }
}

#[test]
fn escape_codes_from_a_server_never_reach_the_exit_line() {
    for mut client in [Client::at_title(TRUE_COLOUR).joining(), Client::in_room()] {
        client.receive(json!({"type": "error", "code": "displaced", "message": ESCAPE_CODES}));
        if client.app.exit().is_none() {
            client.keys("Q");
        }
        let Some(Exit::Failed(line) | Exit::Goodbye(Some(line))) = client.app.exit() else {
            panic!("no line")
        };
        assert!(line.starts_with('x') && !has_control_chars(line), "{line:?}");
    }
}

#[test]
fn no_cell_holds_an_emoji_whose_width_terminals_disagree_on() {
    use unicode_width::UnicodeWidthChar;
    let mut client = Client::in_room();
    let screen = client.receive(bo_says("❤️ ⚠️ 👨‍👩‍👧 1️⃣ 火 e\u{301} end")).render(80, 24);
    for symbol in screen.content.iter().map(|cell| cell.symbol()) {
        assert_eq!(
            symbol.width(),
            symbol.chars().filter_map(UnicodeWidthChar::width).sum::<usize>(),
            "{symbol:?}"
        );
    }
    let text = text_of(&screen);
    assert!(["❤", "⚠", "火 e\u{301} end"].iter().all(|kept| text.contains(kept)), "{text}");
}

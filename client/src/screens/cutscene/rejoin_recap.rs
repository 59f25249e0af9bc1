//! "The story so far", shown to a player who rejoins a run.

use protocol::{Hero, HeroState, View};
use ratatui::prelude::*;
use ratatui::widgets::Paragraph;

use crate::input::Key;
use crate::screens::game::place_name;
use crate::session::GameState;
use crate::ui::{self, FAINT, FLAME, TEXT};
use crate::web::{self, Block, Button, Dialog};

const WIDTH: u16 = 54;
const TITLE: &str = "The story so far";

pub(super) fn draw(buffer: &mut Buffer, area: Rect, view: &View, game: &GameState) {
    let mut lines = Vec::new();
    for (paragraph, color) in prose(view) {
        let wrapped = ui::wrap(&paragraph, WIDTH).into_iter().chain([String::new()]);
        lines.extend(wrapped.map(|line| Line::from(line).fg(color)));
    }
    lines.extend(view.heroes().map(|hero| hero_row(hero, view, game)));
    lines.extend([Line::default(), Line::from("Any key goes on.").fg(FAINT)]);
    let inner = ui::popup(buffer, area, TITLE, (WIDTH, lines.len() as u16));
    Paragraph::new(lines).render(inner, buffer);
}

pub(super) fn to_web(view: &View, game: &GameState) -> Dialog {
    let heroes =
        Block::Table(view.heroes().map(|hero| web::Text::line(hero_row(hero, view, game))).collect());
    Dialog {
        blocks: prose(view)
            .iter()
            .map(|(words, color)| Block::paragraph(words, *color))
            .chain([heroes])
            .collect(),
        buttons: vec![Button::key("go on", Key::Enter).current_if(true)],
        ..Dialog::new(TITLE)
    }
}

fn prose(view @ View { party, .. }: &View) -> [(String, Color); 2] {
    let chapter = party.chapter.as_ref().and_then(|scene| view.look(scene)).map_or("", |look| &look.about);
    [(chapter.into(), TEXT), (format!("{}. Level {}.", place_name(view, ": "), party.level), FLAME)]
}

fn hero_row(hero: &Hero, view: &View, game: &GameState) -> Line<'static> {
    let class = view.sheet(hero.id).and_then(|sheet| view.look(&sheet.class)).map_or("", |look| &look.name);
    let presence = match hero.state {
        _ if game.is_offline(hero.id) => "not back yet",
        HeroState::Down => "here, and down",
        _ => "here",
    };
    let rest = format!(" {} {:>3}/{:<3}  {presence}", ui::fit(class, 11), hero.hp, hero.max_hp);
    Line::from(vec![ui::fit(&hero.name, 16).fg(ui::hero_color(hero.seat)), rest.into()])
}

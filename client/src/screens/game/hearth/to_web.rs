use protocol::{Action, Hero, limits};

use super::HearthScreen;
use super::rows::{self, Control, READY};
use crate::input::{ClickTarget, Key};
use crate::screens::game::text::describe;
use crate::screens::game::{Context, Sharing};
use crate::settings::keymap::Command;
use crate::ui::{self, TEXT};
use crate::web::{self, Block, Button, Dialog, Icon, Text};

impl HearthScreen {
    pub(crate) fn to_web(&self, cx: Context<'_>, sharing: &Sharing) -> Dialog {
        let hero = |hero: &Hero| {
            let class = cx.view.sheet(hero.id).map_or("", |sheet| describe::name(cx.view, &sheet.class));
            let state = rows::hero_state(cx, hero).content;
            (
                Text::new(&hero.name, ui::hero_color(hero.seat)),
                format!("{class}{}{state}", if state.is_empty() { "" } else { " · " }),
            )
        };
        let has_room = cx.view.heroes().count() < limits::HEROES;
        let link = sharing.best_link().filter(|_| has_room);
        let invitation = link.into_iter().flat_map(|link| {
            [Block::paragraph("Send friends this link:", TEXT), Block::Link(link.url.clone())]
        });
        let rows = rows::all(cx, sharing);
        let focus = self.focused_index(&rows);
        Dialog {
            close: Some(Button::key("walk about", Key::Esc)),
            blocks: [Block::Terms(cx.view.heroes().map(hero).collect())]
                .into_iter()
                .chain(invitation)
                .collect(),
            rows: rows
                .iter()
                .enumerate()
                .map(|(index, it)| web::Row { is_current: index == focus, ..row(index, it) })
                .collect(),
            buttons: vec![Button::new("chat", ClickTarget::Command(cx.key(Command::Chat)))],
            keeps_log: true,
            ..Dialog::new("The hearth")
        }
    }
}

fn row(index: usize, row: &rows::Row) -> web::Row {
    let plain = web::Row {
        label: row.label.into(),
        key: row.key,
        detail: Text::all(&row.detail),
        ..web::Row::default()
    };
    match &row.control {
        Control::Button(words, _) if row.label == READY => {
            web::Row { label: words.clone(), control: web::Control::MainButton, detail: Vec::new(), ..plain }
        }
        Control::Button(words, _) => web::Row { label: format!("{}: {words}", row.label), ..plain },
        Control::Switch { options, chosen } => {
            let option = |(nth, (name, action)): (usize, &(String, Action))| Button {
                icon: if let Action::Become { class } = action { Some(Icon::of(class)) } else { None },
                ..Button::new(name, ClickTarget::Choice(index, nth)).current_if(nth == *chosen)
            };
            web::Row {
                control: web::Control::Switch { options: options.iter().enumerate().map(option).collect() },
                ..plain
            }
        }
    }
}

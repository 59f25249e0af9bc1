//! Asks for a name, and for where to go.

use protocol::{limits, text};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use crate::address::invite_link;
use crate::key::{Key, Typed};
use crate::ui::{self, FAINT, FLAME, Field, HARM, Pick};
use crate::{Address, Place, Visit};

const WIDTH: u16 = 56;
const LONGEST_ADDRESS: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Alone,
    Host,
    Join,
}

pub(super) struct Form {
    purpose: Purpose,
    name: Field,
    address: Field,
    password: Field,
    focus: usize,
    error: Option<String>,
}

impl Form {
    pub(super) fn new(purpose: Purpose, name: &str) -> Self {
        let (name, address) = (Field::new(name, limits::NAME_CHARS), Field::new("", LONGEST_ADDRESS));
        Self { purpose, name, address, password: Field::secret(limits::SECRET_CHARS), focus: 0, error: None }
    }

    pub(super) fn to_retry(visit: &Visit, error: &str) -> Self {
        let mut form = Self { error: Some(error.to_owned()), ..Self::new(Purpose::Join, &visit.hello.name) };
        if let Place::Remote(url) = &visit.place {
            form.address = Field::new(
                &invite_link(url, &visit.hello.game, visit.hello.invite.as_deref()),
                LONGEST_ADDRESS,
            );
        }
        form
    }

    pub(super) fn update(&mut self, typed: &Typed) -> Pick<Visit> {
        let count = self.fields().len();
        match typed {
            Typed::Key(Key::Esc) => return Pick::Closed,
            Typed::Key(Key::Tab | Key::Down) => self.focus = (self.focus + 1) % count,
            Typed::Key(Key::Up) => self.focus = (self.focus + count - 1) % count,
            Typed::Key(Key::Enter) if count > 1 && self.focus == 0 && self.address.text().is_empty() => {
                self.focus = 1
            }
            Typed::Key(Key::Enter) => match self.visit() {
                Ok(visit) => return Pick::Chosen(visit),
                Err(error) => self.error = Some(error),
            },
            _ => [&mut self.name, &mut self.address, &mut self.password][self.focus].edit(typed),
        }
        Pick::Undecided
    }

    fn visit(&self) -> Result<Visit, String> {
        let name = text::player_name(self.name.text()).map_err(|problem| format!("The name {problem}."))?;
        if self.purpose != Purpose::Join {
            return Ok(Visit::at_home(name, self.purpose == Purpose::Host));
        }
        let address = self.address.text().parse::<Address>().map_err(|error| error.to_string())?;
        let password = Some(self.password.text().to_owned()).filter(|password| !password.is_empty());
        Ok(Visit::remote(address, name, None, password))
    }

    fn fields(&self) -> Vec<(&'static str, &Field)> {
        let all = [("Your name", &self.name), ("Address", &self.address), ("Password", &self.password)];
        all[..if self.purpose == Purpose::Join { all.len() } else { 1 }].to_vec()
    }

    pub(super) fn draw(&self, frame: &mut Frame<'_>, within: Rect) {
        let (title, advice) = match self.purpose {
            Purpose::Alone => ("Play alone", "Every step is saved. Stop whenever you like."),
            Purpose::Host => {
                ("Host a game", "The game is private. Next you get a command to send to friends.")
            }
            Purpose::Join => (
                "Join a game",
                "Paste what the host sent you, or type host:port. Most servers need no password.",
            ),
        };
        let (note, color) = self.error.as_deref().map_or((advice, FAINT), |error| (error, HARM));
        let mut lines: Vec<Line<'_>> = vec![Line::default(); self.fields().len() + 1];
        lines.extend(ui::wrap(note, WIDTH).into_iter().map(|line| Line::from(line).fg(color)));
        let next_field = (self.fields().len() > 1).then_some(("Tab", "next field"));
        lines.extend([
            Line::default(),
            ui::hints([("Enter", "go"), ("Esc", "back")].into_iter().chain(next_field)),
        ]);

        let inner = ui::popup(frame.buffer_mut(), within, title, (WIDTH, lines.len() as u16));
        frame.render_widget(Paragraph::new(lines), inner);
        for (nth, ((label, field), row)) in self.fields().into_iter().zip(inner.rows()).enumerate() {
            let [left, right] = Layout::horizontal([Constraint::Length(13), Constraint::Fill(1)]).areas(row);
            let focused = nth == self.focus;
            frame.render_widget(
                if focused { format!("▸ {label}").fg(FLAME) } else { format!("  {label}").fg(FAINT) },
                left,
            );
            field.draw(frame, right, focused);
        }
    }
}

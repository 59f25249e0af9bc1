//! Each form's title and advice.

use protocol::Length;
use ratatui::Frame;
use ratatui::layout::Rect;

use super::{Form, FormKind, LENGTH};
use crate::session::{SeedChoice, Visibility};
use crate::ui;
use crate::web::Dialog;

impl Form {
    pub(crate) fn draw(&self, frame: &mut Frame<'_>, within: Rect) {
        let (title, advice) = self.title_and_advice();
        self.widget.draw(frame, within, &title, &advice);
    }

    pub(crate) fn to_web(&self) -> Dialog {
        let (title, advice) = self.title_and_advice();
        Dialog::form(&self.widget, &title, &advice)
    }

    fn title_and_advice(&self) -> (String, String) {
        let title = match &self.kind {
            FormKind::Solo(SeedChoice::Daily) | FormKind::NewGame { seed: SeedChoice::Daily, .. } => {
                "Daily run"
            }
            FormKind::Solo(_) => "Play alone",
            FormKind::Host(SeedChoice::Daily) => "Host the daily run",
            FormKind::Host(_) => "Host a game",
            FormKind::Address => "Join a game",
            FormKind::Import => "Import a run",
            FormKind::NewGame { .. } => "New game",
            FormKind::JoinGame(target) => &format!("Join {}", ui::clip(&target.hello.game, 40)),
            FormKind::LobbyPassword(_) | FormKind::RecordPassword(_) | FormKind::SignInPassword(_) => {
                "Welcome"
            }
        };
        let length = match self.lengths.get(self.widget.chosen(LENGTH)) {
            Some(length) if length == Length::SHORT => " A short run takes about half an hour.",
            _ => "",
        };
        (title.into(), format!("{}{length}", self.advice()))
    }

    fn advice(&self) -> &'static str {
        match self.kind {
            FormKind::Solo(_) => "Every step is saved. Stop whenever you like.",
            FormKind::Host(_) if self.server().is_some() => {
                "The game is private, and goes on there when you quit."
            }
            FormKind::Host(_) => "The game is private. Next you get a link to send to friends.",
            FormKind::Import => {
                "Drag the file here, or type its path. Give the name of your own hero in that run."
            }
            FormKind::Address if self.nearby_game().is_some_and(|it| it.game.is_some()) => {
                "Enter asks the party to let you in."
            }
            FormKind::Address => {
                "Paste what the host sent you, or type host:port. Games on this network are listed as they are found. Most servers need no password."
            }
            FormKind::NewGame { .. } if self.visibility() == Visibility::Private => {
                "It shows in no list, and on no scoreboard."
            }
            FormKind::NewGame { .. } => "It shows in the lobby, and its score on the board.",
            FormKind::JoinGame(_) if self.spectates() => "You see all that the party sees, and can talk.",
            FormKind::JoinGame(_) if self.came_by_tunnel => {
                "Every step is saved. When this link changes, a friend or your personal code gives your hero back."
            }
            FormKind::JoinGame(_) if self.lacks_ssh_key => {
                "You came without an ssh key (Ed25519 or ECDSA), so only your personal link or a friend can give your hero back next time."
            }
            FormKind::JoinGame(_) => {
                "Every step is saved. Come back under the same name, and your hero is there."
            }
            FormKind::LobbyPassword(_) | FormKind::RecordPassword(_) | FormKind::SignInPassword(_) => {
                "This server needs its password."
            }
        }
    }
}

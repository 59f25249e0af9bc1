//! The player's personal link, which brings their heroes to another browser or terminal.

use super::Choice;
use crate::address::personal_link;
use crate::screens::game::{GameScreen, Overlay};
use crate::ui::{FAINT, FLAME, HARM, Menu, TEXT};

const TITLE: &str = "Your personal link";

impl GameScreen {
    /// `None` until the server has sent its code.
    pub(crate) fn personal_link(&self) -> Option<String> {
        Some(personal_link(&self.shared_endpoint()?, self.personal_code.as_deref()?))
    }

    /// The server is asked each time, since another device may have revoked the link.
    pub(crate) fn ask_for_personal_link(&mut self, revoke: bool) {
        self.personal_code = None;
        self.session.send(&protocol::ClientMessage::PersonalLink { revoke });
        self.overlay = Some(Overlay::Menu(Menu::new(TITLE).text("Asking the server…")));
    }

    pub(crate) fn take_personal_code(&mut self, code: String) {
        self.personal_code = Some(code);
        if self.shows_personal_link() {
            self.overlay = Some(Overlay::Menu(menu(self)));
        }
    }

    pub(crate) fn shows_personal_link(&self) -> bool {
        matches!(&self.overlay, Some(Overlay::Menu(menu)) if menu.title() == TITLE)
    }
}

fn menu(play: &GameScreen) -> Menu<Choice> {
    let name = &play.target.hello.name;
    let what = format!(
        "Save it somewhere safe. It brings every hero of {name}'s on this server to any browser or terminal:"
    );
    Menu::new(TITLE)
        .prose(vec![(what, TEXT), (play.personal_link().unwrap_or_default(), FLAME)])
        .colored_text(HARM, "It is not an invitation. Whoever has it can play as you.")
        .choice('r', "Return to the game", Choice::Nothing)
        .choice('x', "Revoke it, and make a new one", Choice::Open(revocation))
}

fn revocation(_: &GameScreen) -> Menu<Choice> {
    Menu::new("Revoke your personal link?")
        .text("It stops working, and every other browser or terminal that came by it loses your heroes.")
        .colored_text(FAINT, "You keep them here, and where you first played.")
        .choice('n', "No", Choice::Nothing)
        .choice('y', "Yes, revoke it", Choice::PersonalLink { revoke: true })
}

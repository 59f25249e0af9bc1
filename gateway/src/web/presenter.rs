//! Passes a page's input to its client, and makes frames of what has changed.

use std::time::Instant;

use client::guest::{Guest, WebDiffer};
use client::{ClickTarget, InputContext, Key, Point, UserInput};

use super::messages::{Frame, GuestStatus, PageAction, PageInput, ToPage};
use super::tunnel_storage::TunnelStorage;
use crate::session::Presenter;

#[derive(Default)]
pub(super) struct PagePresenter {
    differ: WebDiffer,
    handled: u64,
    /// The `rev` and `handled` of the last frame.
    sent: (u64, u64),
    status: Option<GuestStatus>,
    tunnel_storage: Option<TunnelStorage>,
}

impl PagePresenter {
    pub(super) fn new(tunnel_storage: Option<TunnelStorage>) -> Self {
        Self { tunnel_storage, ..Self::default() }
    }
}

impl Presenter for PagePresenter {
    type Message = PageInput;

    fn handle(&mut self, PageInput { number, seen, action }: PageInput, guest: &mut Guest) {
        self.handled = number;
        let held = matches!(action, PageAction::Key { is_held: true, .. });
        let input = match action {
            PageAction::Key { name, .. } => Key::parse(&name).map(UserInput::Key),
            PageAction::Paste(text) => Some(UserInput::Paste(text)),
            PageAction::Edit { row, text, is_pasted } => Some(UserInput::Edit { row, text, is_pasted }),
            PageAction::Point {
                target: ClickTarget::Row(row) | ClickTarget::Choice(row, _), label, ..
            } if guest.row_label(row) != label => None,
            PageAction::Point { gesture, target, .. } => {
                Some(UserInput::Mouse(gesture, Point::Target(target)))
            }
            PageAction::Touch(is_touch) => return guest.app().set_touch(is_touch),
        };
        if let Some(input) = input {
            guest.app().handle_input(input, Some(InputContext { seen, held }), Instant::now());
        }
    }

    fn next_frame(&mut self, guest: &mut Guest) -> Option<String> {
        let (rev, handled, changes) = (guest.revision(), self.handled, self.differ.changes(guest.app()));
        let (sounds, copied, mut prefs) =
            (guest.app().take_sounds(), guest.app().take_copied(), guest.take_pref_changes());
        self.tunnel_storage.iter().for_each(|storage| storage.encrypt(&mut prefs));
        let (is_on_title_screen, rejoin_info) = (guest.app().is_on_title_screen(), guest.rejoin_info());
        let status = GuestStatus { is_on_title_screen, rejoin_info };
        let status = (self.status.replace(status.clone()).as_ref() != Some(&status)).then_some(status);
        let is_same = std::mem::replace(&mut self.sent, (rev, handled)) == (rev, handled)
            && changes.is_empty()
            && status.is_none()
            && prefs.is_empty()
            && sounds.is_empty()
            && copied.is_none();
        (!is_same).then(|| {
            ToPage::Frame(Box::new(Frame { rev, handled, changes, sounds, copied, status, prefs })).encode()
        })
    }
}

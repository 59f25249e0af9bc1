//! Overlays, such as menus and the chat, which open over the map. At most one is open, and it gets the keys.

mod auto_open_menus;
mod chat;
mod cursor;
mod diagonal;
mod message_history;
mod public_url_prompt;
mod route_map;

use auto_open_menus::AutoOpenMenus;
use chat::ChatBox;
pub(super) use cursor::Cursor;
pub(super) use diagonal::is_diagonal;
pub(super) use message_history::History;
use protocol::{Dir, Event, HeroState, Id, Status, Team};
pub(super) use public_url_prompt::UrlPrompt;
pub(crate) use route_map::RouteMap;

use super::{Context, Ending, Intent, MenuId, is_new_floor, menus};
use crate::input::{Gesture, Key, UserInput};
use crate::screens::help::HelpScreen;
use crate::screens::options::OptionsScreen;
use crate::screens::record::{RecordRequest, RecordScreen};
use crate::settings::keymap::Command;
use crate::ui::{Menu, Pick};

pub(crate) enum Overlay {
    Chat,
    Cursor(Cursor),
    /// Waits for the two straight moves that make a diagonal one, and holds the first.
    Diagonal(Option<Dir>),
    Help(HelpScreen),
    History(History),
    Menu(MenuId, Menu<Intent>),
    Options(OptionsScreen),
    Overview,
    QrCode,
    Record(Box<RecordScreen>),
    Route(RouteMap),
    UrlPrompt(UrlPrompt),
}

enum Response {
    Stay(Intent),
    Close(Intent),
}
use Response::{Close, Stay};

#[derive(Default)]
pub(super) struct Overlays {
    pub open: Option<Overlay>,
    pub auto_open: AutoOpenMenus,
    /// Keeps its text while the chat is closed, so that a player can fight and then finish their sentence.
    pub chat: ChatBox,
    pub last_aimed_foe: Option<Id>,
}

impl Overlays {
    pub(super) fn is_map_clickable(&self) -> bool {
        matches!(
            self.open,
            None | Some(Overlay::Cursor(_) | Overlay::Chat | Overlay::Overview | Overlay::Diagonal(_))
        )
    }

    /// `None` unless a menu is open.
    pub(super) fn menu_width(&self) -> Option<usize> {
        match self.open.as_ref()? {
            Overlay::Menu(_, menu) => Some(menu.outer_width()),
            Overlay::Options(options) => Some(options.outer_width()),
            _ => None,
        }
    }

    pub(super) fn cursor(&self) -> Option<&Cursor> {
        if let Some(Overlay::Cursor(cursor)) = &self.open { Some(cursor) } else { None }
    }

    pub(super) fn menu_id(&self) -> Option<MenuId> {
        if let Some(Overlay::Menu(id, _)) = self.open { Some(id) } else { None }
    }

    pub(super) fn handle_input(&mut self, cx: Context<'_>, input: &UserInput) -> Intent {
        match self.respond(cx, input) {
            Stay(intent) => intent,
            Close(intent) => {
                self.open = None;
                intent
            }
        }
    }

    fn respond(&mut self, cx: Context<'_>, input: &UserInput) -> Response {
        let key = if let UserInput::Key(key) = *input { Some(key) } else { None };
        let command = key.and_then(|key| cx.settings.keys.command(key));
        let stay_if = |stays, intent| if stays { Stay(intent) } else { Close(intent) };
        if key == Some(Key::Ctrl('c')) {
            let at_once = self.menu_id() == Some(MenuId::Quit) || cx.game.is_spectator;
            let intent = if at_once { Intent::Close(Ending::Quit) } else { Intent::Command(Command::Quit) };
            return Close(intent);
        }
        match (&mut self.open, key) {
            (Some(Overlay::Chat), _) => self.chat.handle_input(input, cx.game.is_live()),
            (Some(Overlay::UrlPrompt(prompt)), _) => prompt.handle_input(input),
            // A request to join can be answered from any overlay that is not for typing.
            _ if let (Some(_), Some(vouch @ Command::Vouch(_))) = (cx.game.consent_request(), command) => {
                Stay(Intent::Command(vouch))
            }
            (Some(Overlay::Options(options)), _) => {
                let mut settings = Box::new(cx.settings.clone());
                stay_if(options.handle_input(input, &mut settings), Intent::SetSettings(settings))
            }
            (Some(Overlay::Menu(id, menu)), _) => match menu.handle_input(input) {
                Pick::Undecided => Stay(Intent::Nothing),

                Pick::Chosen(Intent::Nothing) if *id == MenuId::Ladder => Stay(Intent::Nothing),
                Pick::Chosen(intent) => Close(intent),
                // On a page, an item that was chosen in the pack closes back to it.
                Pick::Closed if matches!(id, MenuId::Item(_)) && cx.settings.page.is_some() => {
                    Close(Intent::Menu(MenuId::Pack))
                }
                Pick::Closed => Close(Intent::Nothing),
            },
            (Some(Overlay::Cursor(cursor)), Some(key)) => {
                let response = cursor.handle_key(cx, key);
                if let Close(Intent::Act(_)) = response {
                    let foe =
                        cx.view.monsters().find(|foe| Some(foe.id) == cursor.target && foe.team == Team::Foe);
                    self.last_aimed_foe = foe.map(|foe| foe.id).or(self.last_aimed_foe);
                }
                response
            }
            (Some(Overlay::Diagonal(first)), Some(_)) => diagonal::handle_command(first, command),
            (Some(Overlay::Record(record)), _) => match record.handle_input(input) {
                Some(RecordRequest::Older { skip }) => Stay(Intent::RequestRecord { skip }),
                Some(RecordRequest::Copy(text)) => Stay(Intent::Copy(text)),
                Some(RecordRequest::Close) if cx.view.status != Status::Playing => {
                    Close(Intent::Menu(MenuId::Main))
                }
                Some(RecordRequest::Close) => Close(Intent::Nothing),
                Some(RecordRequest::Watch { .. }) | None => Stay(Intent::Nothing),
            },
            (Some(Overlay::QrCode), _) => match input {
                UserInput::Mouse(Gesture::Hover, _) => Stay(Intent::Nothing),
                _ => Close(Intent::Nothing),
            },
            (Some(Overlay::Help(help)), _) => stay_if(help.handle_input(input), Intent::Nothing),
            (Some(Overlay::History(history)), _) => stay_if(history.scroll(input, command), Intent::Nothing),
            (Some(Overlay::Route(route)), _) => match key {
                _ if route.scroll(input, command) => Stay(Intent::Nothing),
                _ if command == Some(Command::Route) => Close(Intent::OpenOverview),
                Some(Key::Enter) if menus::fork::may_vote(cx) => Close(Intent::Menu(MenuId::Vote)),
                _ => Close(Intent::Nothing),
            },
            (Some(Overlay::Overview), Some(_)) if command != Some(Command::Travel) => Close(Intent::Nothing),
            (_, Some(_)) => Close(command.map_or(Intent::UnboundKey, Intent::Command)),
            (_, None) => Stay(Intent::Nothing),
        }
    }

    pub(super) fn handle_view_change(&mut self, cx: Context<'_>, events: &[Event], is_first_view: bool) {
        self.auto_open.handle_view_change(cx, is_first_view);

        self.open.take_if(|overlay| match overlay {
            Overlay::Cursor(cursor) => {
                cursor.follow_target(cx);
                is_new_floor(events) || cursor.aiming.is_some() && cx.me.state != HeroState::Standing
            }
            Overlay::Menu(MenuId::Ladder, _) => !cx.is_at_hearth(),
            Overlay::Menu(MenuId::Vote | MenuId::VoteAtStairs, _) => {
                is_new_floor(events) || cx.view.route.next_fork().is_none()
            }
            Overlay::Menu(MenuId::Event(prop) | MenuId::EventFriend(prop) | MenuId::Curse(prop), _) => {
                cx.view.entity(*prop).is_none()
            }
            Overlay::Menu(MenuId::WithinReach, _) => menus::within_reach::choices(cx).is_empty(),
            _ => false,
        });
    }
}

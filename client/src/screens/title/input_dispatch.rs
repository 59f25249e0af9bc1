//! Passes the player's input to the open page, and acts on what they choose.

use super::game_setup_forms::{Form, FormKind};
use super::own_record::OwnRecord;
use super::page::{Choice, Page};
use super::personal_link_sign_in::{self, SignIn};
use super::{ListKind, PersonalLink, TitleOutcome, TitleScreen, menus};
use crate::address::parse_personal_code;
use crate::input::{ClickTarget, Gesture, Key, Point, UserInput};
use crate::screens::options::OptionsScreen;
use crate::screens::record::RecordRequest;
use crate::session::JoinTarget;
use crate::settings::Settings;
use crate::ui::Pick;

impl TitleScreen {
    pub(crate) fn handle_input(
        &mut self,
        input: &UserInput,
        settings: &mut Settings,
    ) -> Option<TitleOutcome> {
        if let (UserInput::Paste(text) | UserInput::Edit { text, is_pasted: true, .. }, Some(_)) =
            (input, &self.context.guest_server)
            && let Some(code) = parse_personal_code(text)
        {
            let link = PersonalLink { login: self.context.login(), code, then: self.invited_to.clone() };
            return self.choose(Choice::SignIn(link), settings);
        }
        // A link that is pasted into any menu is one to join.
        if input.is_pasted_link()
            && self.context.guest_server.is_none()
            && matches!(self.pages.last(), Some(Page::Menu(_)))
        {
            self.open_form(FormKind::Address);
        }
        let choice = match self.pages.last_mut()? {
            Page::Menu(menu) => match (input, menu.selected()) {
                (UserInput::Mouse(Gesture::Click, Point::Target(ClickTarget::Choice(row, _))), _) => {
                    let Choice::Resume(run) = &menu.choices.get(*row)?.value else { return None };
                    Choice::ConfirmForget(run.clone())
                }
                (UserInput::Key(Key::Delete), Some(Choice::Resume(run))) => {
                    Choice::ConfirmForget(run.clone())
                }
                _ => match menu.handle_input(input) {
                    Pick::Chosen(choice) => choice,
                    Pick::Closed => Choice::Back,
                    Pick::Undecided => return None,
                },
            },
            Page::EndedRun(ended) => match ended.menu.handle_input(input) {
                Pick::Chosen(Choice::Back) | Pick::Closed => return Some(TitleOutcome::Reset),
                Pick::Chosen(choice) => choice,
                Pick::Undecided => return None,
            },
            Page::Form(form) => form.handle_input(input)?,
            Page::ServerBrowser(list) => list.handle_input(input)?,
            Page::Options(options) => (!options.handle_input(input, settings)).then_some(Choice::Back)?,
            Page::Record(record) => {
                match record.screen.handle_input(input).and_then(|request| record.fetch(request))? {
                    RecordRequest::Copy(text) => return Some(TitleOutcome::Copy(text)),
                    _ => Choice::Back,
                }
            }
            Page::SignIn(_) | Page::AbsentHeroes(_) => {
                (*input == UserInput::Key(Key::Esc)).then_some(Choice::Back)?
            }
        };
        self.choose(choice, settings)
    }

    fn choose(&mut self, choice: Choice, settings: &Settings) -> Option<TitleOutcome> {
        match choice {
            Choice::JoinFromLobby(target) if self.context.guest_server.is_some() => {
                self.open_form(FormKind::JoinGame(target.into()))
            }
            Choice::Join(target) | Choice::JoinFromLobby(target) => return Some(TitleOutcome::Join(target)),
            Choice::Resume(run) if run.is_exported => self.open_menu(menus::resume_exported(run)),
            Choice::Resume(run) => return Some(TitleOutcome::Join(JoinTarget::resumed(&run))),
            Choice::Forget(run) => return Some(TitleOutcome::Forget(run)),
            Choice::WatchEndedRun => return self.open_fetched_replay(),
            Choice::Quit => return Some(TitleOutcome::Quit),
            Choice::Back => self.go_back(),
            Choice::Browse(kind) => self.browse(kind),
            Choice::ListRecords => match &self.context.record_logins()[..] {
                [only] => return self.choose(Choice::Record(only.clone()), settings),
                several => self.open_menu(menus::records(several)),
            },
            Choice::Record(login) if self.context.needs_password() && login.password.is_none() => {
                self.open_form(FormKind::RecordPassword(login))
            }
            Choice::Record(login) => self.open(Page::Record(Box::new(OwnRecord::new(login)))),
            Choice::ListMovableRuns => self.open_menu(menus::movable_runs(&self.context)),
            Choice::Request(request) => return Some(TitleOutcome::Request(request)),
            Choice::ListRuns => self.open_menu(menus::runs(&self.context)),
            Choice::Daily => self.open_menu(menus::daily()),
            Choice::Options => self.open(Page::Options(OptionsScreen::new(settings))),
            Choice::ConfirmSignIn(link) => self.open_menu(personal_link_sign_in::confirmation(link)),
            Choice::SignIn(link) => {
                self.pages.pop_if(|page| matches!(page, Page::Form(_)));
                self.open(Page::SignIn(SignIn::new(link)))
            }
            Choice::OpenLobby(login) => {
                self.context.guest_server.iter_mut().for_each(|it| it.password.clone_from(&login.password));
                self.open_list(login, ListKind::Games)
            }
            Choice::ConfirmForget(run) => self.open_menu(menus::forget(&run)),
            Choice::OpenForm(kind) => self.open_form(kind),
            Choice::Rename(target) => {
                let error = "Type a name that no one in the game has.";
                self.open(Page::Form(Form::for_retry(&target, &self.context).with_error(error)))
            }
        }
        None
    }
}

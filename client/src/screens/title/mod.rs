//! The title screen, and the forms and lists that lead from it to a game or a replay.

mod context;
mod form;
mod logo;
mod menus;
mod personal_link;
mod server_browser;

pub use context::FrontEnd;
pub(crate) use context::{GuestServer, TitleContext};
use form::{Form, FormKind};

use personal_link::SignIn;
pub(crate) use personal_link::{PersonalLink, SignedIn};
use protocol::{ErrorCode, Failure};
use ratatui::Frame;
use server_browser::{ListKind, ServerBrowser};

use super::options::OptionsScreen;
use super::replay::Recording;
use crate::address::Endpoint;
use crate::event::Event;
use crate::input::{Key, UserInput};
use crate::io_request::IoRequest;
use crate::profile::{Profile, ProfileError, SavedRun};
use crate::session::{JoinTarget, ServerLogin};
use crate::settings::Settings;
use crate::ui::{Menu, Pick};

const MENU_ROWS: u16 = 14;
const LIST_ROWS: u16 = 22;
/// A guest's run list has the logo above it if the window has at least this many rows.
const MIN_LOGO_LIST_ROWS: u16 = 30;

pub(crate) enum TitleOutcome {
    Join(Box<JoinTarget>),
    SignedIn(Box<SignedIn>),
    Watch(Box<Recording>),
    Forget(Box<SavedRun>),
    Quit,
}

/// What the player picked on a page.
#[derive(Clone)]
enum Choice {
    ListRuns,
    Resume(Box<SavedRun>),
    ConfirmForget(Box<SavedRun>),
    Forget(Box<SavedRun>),
    ConfirmSignIn(PersonalLink),
    SignIn(PersonalLink),
    OpenForm(FormKind),
    OpenLobby(ServerLogin),
    Rename(Box<JoinTarget>),
    Join(Box<JoinTarget>),
    JoinFromLobby(Box<JoinTarget>),
    Daily,
    Browse(ListKind),
    Options,
    Back,
    Quit,
}

enum Page {
    Menu(Menu<Choice>),
    Form(Box<Form>),
    ServerBrowser(Box<ServerBrowser>),
    Options(Box<OptionsScreen>),
    SignIn(Box<SignIn>),
}

pub(crate) struct TitleScreen {
    context: TitleContext,
    /// A stack. The bottom page is the main menu, which never closes.
    pages: Vec<Page>,
    /// Whether a page has opened a connection that is not closed yet.
    is_connected: bool,
}

impl TitleScreen {
    pub(crate) fn new(context: TitleContext) -> Self {
        Self { pages: vec![Page::Menu(menus::main(&context))], context, is_connected: false }
    }

    pub(crate) fn handle_event(&mut self, event: Event) -> Option<TitleOutcome> {
        match (self.pages.last_mut()?, event) {
            (Page::ServerBrowser(list), event) => match list.handle_event(event) {
                Ok(recording) => Some(TitleOutcome::Watch(Box::new(recording?))),
                Err(failure) => self.handle_lobby_failure(failure),
            },
            (Page::SignIn(sign_in), event) => match sign_in.handle_event(event)? {
                Ok(signed_in) => Some(TitleOutcome::SignedIn(Box::new(signed_in))),
                Err(failure) => {
                    let kind = FormKind::SignInPassword(sign_in.link.clone());
                    self.go_back();
                    if failure.code != ErrorCode::BadPassword {
                        return self.open_menu(menus::failure_notice(&failure));
                    }
                    self.open(Page::Form(Box::new(
                        Form::new(kind, &self.context).with_error(&failure.message),
                    )))
                }
            },
            _ => None,
        }
    }

    pub(crate) fn handle_input(
        &mut self,
        input: &UserInput,
        settings: &mut Settings,
    ) -> Option<TitleOutcome> {
        let choice_of = |pick| match pick {
            Pick::Chosen(choice) => Some(choice),
            Pick::Closed => Some(Choice::Back),
            Pick::Undecided => None,
        };
        let choice = match self.pages.last_mut()? {
            Page::Menu(menu) => match (input, menu.selected()) {
                (UserInput::Key(Key::Delete), Some(Choice::Resume(run))) => {
                    Choice::ConfirmForget(run.clone())
                }
                _ => choice_of(menu.handle_input(input))?,
            },
            Page::Form(form) => choice_of(form.handle_input(input))?,
            Page::ServerBrowser(list) => list.handle_input(input)?,
            Page::Options(options) => (!options.handle_input(input, settings)).then_some(Choice::Back)?,
            Page::SignIn(_) => (*input == UserInput::Key(Key::Esc)).then_some(Choice::Back)?,
        };
        self.choose(choice, settings)
    }

    fn handle_lobby_failure(&mut self, failure: Failure) -> Option<TitleOutcome> {
        self.go_back();
        if let Some(Page::Form(form)) = self.pages.last_mut() {
            form.show_failure(failure);
            None
        } else if failure.code == ErrorCode::BadPassword {
            self.open_form(FormKind::LobbyPassword(self.context.login()))
        } else {
            self.open_menu(menus::failure_notice(&failure))
        }
    }

    pub(crate) fn handle_connected(&mut self, verified: Option<Endpoint>, profile: &Profile) {
        match self.pages.last_mut() {
            Some(Page::ServerBrowser(list)) => list.handle_connected(verified, profile),
            Some(Page::SignIn(sign_in)) => sign_in.handle_connected(verified, profile),
            _ => {}
        }
    }

    pub(crate) fn close_pages(&mut self) {
        self.pages.truncate(1);
    }

    pub(crate) fn confirm_sign_in(&mut self, link: PersonalLink) {
        self.close_pages();
        self.open_menu(personal_link::confirmation(link));
    }

    pub(crate) fn show_signed_in(&mut self, saved: Result<(), ProfileError>) {
        self.open_menu(match saved {
            Ok(()) => menus::signed_in(&self.context.name, &self.context.runs),
            Err(error) => menus::failure_notice(&Failure::new(ErrorCode::Unavailable, error.to_string())),
        });
    }

    /// Returns the top page's I/O request, or `Disconnect` once that page no longer needs the connection.
    pub(crate) fn poll_request(&mut self) -> Option<IoRequest> {
        let query = match self.pages.last_mut()? {
            Page::ServerBrowser(list) => list.query.as_mut(),
            Page::SignIn(sign_in) => Some(&mut sign_in.query),
            _ => None,
        };
        let was_connected = std::mem::replace(&mut self.is_connected, query.is_some());
        query.map_or(was_connected.then_some(IoRequest::Disconnect), |query| query.request.take())
    }

    fn show_lobby(&mut self, login: ServerLogin) -> Option<TitleOutcome> {
        if let Some(guest_server) = &mut self.context.guest_server {
            guest_server.password.clone_from(&login.password);
        }
        self.open(Page::ServerBrowser(Box::new(ServerBrowser::new(login, ListKind::Games))))
    }

    pub(crate) fn show_guest_start(&mut self, target: Option<JoinTarget>) {
        _ = match target {
            Some(target) => self.open_form(FormKind::JoinGame(Box::new(target))),
            None => self.browse(ListKind::Games),
        };
    }

    pub(crate) fn show_replays(&mut self) {
        self.browse(ListKind::Replays);
    }

    pub(crate) fn show_rejection(&mut self, target: JoinTarget, failure: &Failure) {
        let menu = menus::rejection(target.clone(), failure, &self.context);
        // A guest has no command line to retry from, so a menu with no choices is replaced by the form.
        let menu = menu.filter(|menu| self.context.guest_server.is_none() || menu.selected().is_some());
        let retry = || Page::Form(Box::new(Form::for_retry(&target, &failure.message, &self.context)));
        self.open(menu.map_or_else(retry, Page::Menu));
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>, settings: &Settings) {
        let area = frame.area();
        let ascii = settings.theme.ascii;
        let Some(page) = self.pages.last() else { return };
        let logo_over_list = self.context.guest_server.is_some() && area.height >= MIN_LOGO_LIST_ROWS;
        let area = match page {
            Page::ServerBrowser(_) if logo_over_list => {
                logo::draw(frame.buffer_mut(), area, ascii, LIST_ROWS)
            }
            Page::ServerBrowser(_) | Page::Options(_) => area,
            _ => logo::draw(frame.buffer_mut(), area, ascii, MENU_ROWS),
        };
        match page {
            Page::Menu(menu) => menu.draw(frame.buffer_mut(), area),
            Page::Form(form) => form.draw(frame, area),
            Page::ServerBrowser(list) => list.draw(frame.buffer_mut(), area),
            Page::Options(options) => options.draw(frame.buffer_mut(), area),
            Page::SignIn(_) => {
                Menu::<()>::new("A personal link").text("Asking the server…").draw(frame.buffer_mut(), area)
            }
        }
    }

    fn choose(&mut self, choice: Choice, settings: &Settings) -> Option<TitleOutcome> {
        match choice {
            Choice::JoinFromLobby(target) if self.context.guest_server.is_some() => {
                self.open_form(FormKind::JoinGame(target))
            }
            Choice::Join(target) | Choice::JoinFromLobby(target) => Some(TitleOutcome::Join(target)),
            Choice::Resume(run) => Some(TitleOutcome::Join(Box::new(JoinTarget::resumed(&run)))),
            Choice::Forget(run) => Some(TitleOutcome::Forget(run)),
            Choice::Quit => Some(TitleOutcome::Quit),
            Choice::Back => self.go_back(),
            Choice::Browse(kind) => self.browse(kind),
            Choice::ListRuns => self.open_menu(menus::runs(&self.context.runs)),
            Choice::Daily => self.open_menu(menus::daily()),
            Choice::Options => self.open(Page::Options(Box::new(OptionsScreen::new(settings)))),
            Choice::ConfirmSignIn(link) => self.open_menu(personal_link::confirmation(link)),
            Choice::SignIn(link) => {
                self.pages.pop_if(|page| matches!(page, Page::Form(_)));
                self.open(Page::SignIn(Box::new(SignIn::new(link))))
            }
            Choice::OpenLobby(login) => self.show_lobby(login),
            Choice::ConfirmForget(run) => self.open_menu(menus::forget(&run)),
            Choice::OpenForm(kind) => self.open_form(kind),
            Choice::Rename(target) => {
                let form =
                    Form::for_retry(&target, "Type a name that no one in the game has.", &self.context);
                self.open(Page::Form(Box::new(form)))
            }
        }
    }

    fn browse(&mut self, kind: ListKind) -> Option<TitleOutcome> {
        let login = self.context.login();
        if self.context.needs_password() && login.password.is_none() {
            return self.open_form(FormKind::LobbyPassword(login));
        }
        self.open(Page::ServerBrowser(Box::new(ServerBrowser::new(login, kind))))
    }

    fn open_form(&mut self, kind: FormKind) -> Option<TitleOutcome> {
        self.open(Page::Form(Box::new(Form::new(kind, &self.context))))
    }

    fn open_menu(&mut self, menu: Menu<Choice>) -> Option<TitleOutcome> {
        self.open(Page::Menu(menu))
    }

    /// Always returns `None`, so that a handler can end with this call.
    fn open(&mut self, page: Page) -> Option<TitleOutcome> {
        if let Some(Page::ServerBrowser(covered)) = self.pages.last_mut() {
            covered.query = None;
        }
        self.pages.push(page);
        None
    }

    fn go_back(&mut self) -> Option<TitleOutcome> {
        self.pages.truncate(self.pages.len().max(2) - 1);
        None
    }
}

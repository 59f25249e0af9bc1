//! The title screen, and the forms and lists that lead from it to a game or a replay.

mod absent_heroes;
mod context;
mod ended_run;
mod events;
mod game_setup_forms;
mod games_scores_replays;
mod input_dispatch;
mod logo;
mod menus;
mod own_record;
mod page;
mod personal_link_sign_in;

use absent_heroes::AbsentHeroes;
pub use context::FrontEnd;
pub(crate) use context::{GuestServer, TitleContext};
use ended_run::EndedRun;
use game_setup_forms::{Form, FormKind};
use page::{Choice, Page};

pub(crate) use games_scores_replays::ListKind;
use games_scores_replays::ServerBrowser;
use personal_link_sign_in::SignIn;
pub(crate) use personal_link_sign_in::{PersonalLink, SignedIn};
use protocol::{ErrorCode, Failure};
use ratatui::Frame;

use super::replay::Recording;
use crate::address::Endpoint;
use crate::io_request::{IoRequest, PlatformRequest};
use crate::profile::{Profile, ProfileError, SavedRun};
use crate::session::{JoinTarget, ServerLogin};
use crate::settings::Settings;
use crate::ui::Menu;
use crate::web::WebScreen;

pub(crate) enum TitleOutcome {
    Join(JoinTarget),
    SignedIn(Box<SignedIn>),
    Watch(Box<Recording>),
    Copy(String),
    Request(PlatformRequest),
    Exported {
        run: String,
        path: String,
    },
    Imported {
        run: SavedRun,
        outcome: String,
    },
    Forget(SavedRun),
    RunHasEnded {
        run: String,
        name: String,
    },
    /// Starts the title screen afresh, and stops any hosting.
    Reset,
    Quit,
}

pub(crate) struct TitleScreen {
    context: TitleContext,
    /// A stack. The bottom page is the main menu, which never closes.
    pages: Vec<Page>,
    is_connected: bool,
    /// The game that a guest's link names.
    invited_to: Option<Box<JoinTarget>>,
    /// The run whose replay a guest's link names, until a list can fetch it.
    linked_replay: Option<String>,
}

impl TitleScreen {
    pub(crate) fn new(context: TitleContext) -> Self {
        Self {
            pages: vec![Page::Menu(menus::main(&context))],
            context,
            is_connected: false,
            invited_to: None,
            linked_replay: None,
        }
    }

    pub(crate) fn lists_nearby_games(&self) -> bool {
        matches!(self.pages.last(), Some(Page::Form(form)) if form.lists_nearby_games())
    }

    fn open_fetched_replay(&self) -> Option<TitleOutcome> {
        let Some(Page::EndedRun(ended)) = self.pages.last() else { return None };
        Some(TitleOutcome::Watch(Box::new(ended.recording().ok()?)))
    }

    pub(crate) fn watch_ended_run(&mut self, target: JoinTarget, run: String) {
        self.open(Page::EndedRun(Box::new(EndedRun::new(target, run, None))));
    }

    pub(crate) fn is_typing(&self) -> bool {
        matches!(self.pages.last(), Some(Page::Form(_)))
    }

    pub(crate) fn handle_connected(&mut self, verified: Option<Endpoint>, profile: &Profile) {
        if let Some(page) = self.pages.last_mut() {
            page.handle_connected(verified, profile, &self.context);
        }
    }

    pub(crate) fn close_pages(&mut self) {
        self.pages.truncate(1);
    }

    pub(crate) fn confirm_sign_in(&mut self, link: PersonalLink) {
        self.close_pages();
        self.open_menu(personal_link_sign_in::confirmation(link));
    }

    pub(crate) fn sign_in_and_join(&mut self, code: String, target: JoinTarget) {
        let login = ServerLogin {
            server: target.server.clone(),
            name: String::new(),
            password: target.hello.password.clone(),
        };
        self.open(Page::SignIn(SignIn::new(PersonalLink { login, code, then: Some(target.into()) })))
    }

    pub(crate) fn show_exported(&mut self, path: &str) {
        self.open_menu(menus::exported(path))
    }

    pub(crate) fn show_imported(&mut self, run: SavedRun, outcome: &str) {
        self.open_menu(menus::imported(run, outcome))
    }

    pub(crate) fn show_signed_in(&mut self, saved: Result<(), ProfileError>) {
        self.open_menu(match saved {
            Ok(()) => menus::signed_in(&self.context.name, &self.context.runs),
            Err(error) => menus::failure_notice(&Failure::new(ErrorCode::Unavailable, error.to_string())),
        });
    }

    /// The next network request for the open page, if any. Gives `Disconnect` once no page needs the server.
    pub(crate) fn poll_request(&mut self) -> Option<IoRequest> {
        let query = self.pages.last_mut()?.query();
        let was_connected = std::mem::replace(&mut self.is_connected, query.is_some());
        query.map_or(was_connected.then_some(IoRequest::Disconnect), |query| query.request.take())
    }

    pub(crate) fn show_guest_start(&mut self, target: Option<JoinTarget>) {
        match target {
            Some(target) => self.show_invitation(target),
            None if self.context.runs.is_empty() => self.browse(ListKind::Games),
            None => self.open_menu(menus::runs(&self.context)),
        }
    }

    /// Absent heroes are offered only in a private game or behind a tunnel, since strangers join other games.
    fn show_invitation(&mut self, target: JoinTarget) {
        self.invited_to = Some(target.clone().into());
        self.open_form(FormKind::JoinGame(target.clone().into()));
        let came_by_tunnel = self.context.came_by_tunnel();
        let is_known = self.context.runs.iter().any(|run| run.game == target.hello.game);
        if !is_known && !self.context.needs_password() && (came_by_tunnel || target.hello.invite.is_some()) {
            self.open(Page::AbsentHeroes(Box::new(AbsentHeroes::new(&self.context.login(), target))));
        }
    }

    /// If the player's own run is gone, it may have ended, and then they are shown how.
    pub(crate) fn show_rejection(&mut self, target: JoinTarget, failure: &Failure) {
        match target.hello.run.clone().filter(|_| failure.code == ErrorCode::NoGame && !target.hello.spectate)
        {
            Some(run) => {
                self.open(Page::EndedRun(Box::new(EndedRun::new(target, run, Some(failure.clone())))))
            }
            None => self.explain_rejection(target, failure),
        }
    }

    fn explain_rejection(&mut self, target: JoinTarget, failure: &Failure) {
        let menu = menus::rejection(target.clone(), failure, &self.context);
        // A guest (on ssh or the web) could not retry from a menu with no choices, so show the join form.
        let menu = menu.filter(|menu| self.context.guest_server.is_none() || menu.selected().is_some());
        let retry = || Page::Form(Form::for_retry(&target, &self.context).with_failure(failure));
        self.open(menu.map_or_else(retry, Page::Menu));
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>, settings: &Settings) {
        if let Some(page) = self.pages.last() {
            page.draw(frame, &self.context, settings.theme.ascii);
        }
    }

    pub(crate) fn to_web(&self) -> WebScreen {
        self.pages.last().and_then(Page::to_web).map(WebScreen::from).unwrap_or_default()
    }

    pub(crate) fn browse(&mut self, kind: ListKind) {
        let login = self.context.login();
        if self.context.needs_password() && login.password.is_none() {
            return self.open_form(FormKind::LobbyPassword(login));
        }
        self.open_list(login, kind)
    }

    pub(crate) fn watch_linked_replay(&mut self, run: String) {
        self.close_pages();
        self.linked_replay = Some(run);
        self.browse(ListKind::Replays);
    }

    fn open_list(&mut self, login: ServerLogin, kind: ListKind) {
        let list = match self.linked_replay.take() {
            Some(run) => ServerBrowser::for_replay(login, run),
            None => ServerBrowser::new(login, kind),
        };
        self.open(Page::ServerBrowser(list))
    }

    fn open_form(&mut self, kind: FormKind) {
        self.open(Page::Form(Form::new(kind, &self.context)))
    }

    fn open_menu(&mut self, menu: Menu<Choice>) {
        self.open(Page::Menu(menu))
    }

    fn open(&mut self, page: Page) {
        if let Some(Page::ServerBrowser(covered)) = self.pages.last_mut() {
            covered.query = None;
        }
        self.pages.push(page);
    }

    fn go_back(&mut self) {
        self.pages.truncate(self.pages.len().max(2) - 1);
    }
}

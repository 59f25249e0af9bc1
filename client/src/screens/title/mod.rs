//! The title screen, and the forms and lists that lead from it to a game or a replay.

mod absent_heroes;
mod context;
mod ended_run;
mod game_setup_forms;
mod games_scores_replays;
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
use own_record::OwnRecord;
use page::{Choice, Page};

pub(crate) use games_scores_replays::ListKind;
use games_scores_replays::ServerBrowser;
use personal_link_sign_in::SignIn;
pub(crate) use personal_link_sign_in::{PersonalLink, SignedIn};
use protocol::{ErrorCode, Failure};
use ratatui::Frame;

use super::options::OptionsScreen;
use super::replay::Recording;
use crate::address::{Endpoint, parse_personal_code};
use crate::event::{Event, PlatformEvent};
use crate::input::{ClickTarget, Gesture, Key, Point, UserInput};
use crate::io_request::{IoRequest, PlatformRequest};
use crate::profile::{Profile, ProfileError, SavedRun};
use crate::screens::record::RecordRequest;
use crate::session::{JoinTarget, ServerLogin};
use crate::settings::Settings;
use crate::ui::{Menu, Pick};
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

    pub(crate) fn handle_event(&mut self, event: Event) -> Option<TitleOutcome> {
        if let Event::Platform(event) = event {
            return self.handle_platform_event(event);
        }
        match self.pages.last_mut()? {
            Page::AbsentHeroes(absent) => {
                let (names, target) = (absent.handle_event(event)?, absent.target.clone());
                self.go_back();
                if !names.is_empty() {
                    self.open_menu(absent_heroes::menu(&target, &names));
                }
            }
            Page::ServerBrowser(list) => match list.handle_event(event) {
                Ok(recording) => return Some(TitleOutcome::Watch(Box::new(recording?))),
                Err(failure) => self.handle_lobby_failure(failure),
            },
            Page::Record(record) => return record.handle_event(event),
            Page::EndedRun(ended) => {
                let result = ended.handle_event(event)?;
                return self.handle_ended_run(result);
            }
            Page::SignIn(sign_in) => match (sign_in.handle_event(event)?, sign_in.link.clone()) {
                (Ok(signed_in), _) => return Some(TitleOutcome::SignedIn(Box::new(signed_in))),
                (Err(failure), link) => self.handle_sign_in_failure(failure, link),
            },
            _ => {}
        }
        None
    }

    fn handle_platform_event(&mut self, event: PlatformEvent) -> Option<TitleOutcome> {
        match (event, self.pages.last_mut()?) {
            (PlatformEvent::NearbyGames(games), Page::Form(form)) => form.set_nearby_games(games),
            (PlatformEvent::RunImported(Ok(imported)), _) => {
                let run = SavedRun::hosted_here(&imported.card, &imported.name);
                return Some(TitleOutcome::Imported { run, outcome: imported.outcome });
            }
            (PlatformEvent::RunImported(Err(why)), Page::Form(form)) => {
                form.show_failure(Failure::new(ErrorCode::BadSave, why))
            }
            (PlatformEvent::RunExported { run, result: Ok(path) }, _) => {
                return Some(TitleOutcome::Exported { run, path });
            }
            (PlatformEvent::RunExported { result: Err(why), .. }, _) => {
                self.open_menu(menus::failure_notice(&Failure::new(ErrorCode::BadSave, why)))
            }
            _ => {}
        }
        None
    }

    pub(crate) fn lists_nearby_games(&self) -> bool {
        matches!(self.pages.last(), Some(Page::Form(form)) if form.lists_nearby_games())
    }

    fn handle_ended_run(&mut self, result: Result<(), Failure>) -> Option<TitleOutcome> {
        let Some(Page::EndedRun(ended)) = self.pages.last() else { return None };
        let (target, run) = (ended.target.clone(), ended.run.clone());
        match (result, ended.rejection.clone()) {
            (Ok(()), Some(_)) => return Some(TitleOutcome::RunHasEnded { run, name: target.hello.name }),
            (Ok(()), None) => return self.open_fetched_replay(),
            (Err(failure), rejection) => {
                self.go_back();
                match rejection {
                    Some(rejection) => self.explain_rejection(target, &rejection),
                    None => self.open_menu(menus::failure_notice(&failure)),
                }
            }
        }
        None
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

    fn handle_sign_in_failure(&mut self, failure: Failure, link: PersonalLink) {
        self.go_back();
        self.open(match failure.code {
            ErrorCode::BadPassword => Page::Form(
                Form::new(FormKind::SignInPassword(link), &self.context).with_error(&failure.message),
            ),
            _ => Page::Menu(menus::failure_notice(&failure)),
        });
    }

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

    fn handle_lobby_failure(&mut self, failure: Failure) {
        self.go_back();
        if let Some(Page::Form(form)) = self.pages.last_mut() {
            form.show_failure(failure)
        } else if failure.code == ErrorCode::BadPassword {
            self.open_form(FormKind::LobbyPassword(self.context.login()))
        } else {
            self.open_menu(menus::failure_notice(&failure))
        }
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
                self.open_form(FormKind::LobbyPassword(login))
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

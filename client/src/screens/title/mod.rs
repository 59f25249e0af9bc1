//! The title screen, and the forms and lists that lead from it to a game or a replay.

mod context;
mod form;
mod logo;
mod menus;
mod run_list;
mod sign_in;

pub use context::FrontEnd;
pub(crate) use context::{GuestServer, Known};
use form::{Destination, Form, Purpose};
use menus::Choice;
use protocol::{ErrorCode, Failure};
use ratatui::Frame;
use run_list::{Board, Topic, Wish};
use sign_in::SignIn;
pub(crate) use sign_in::{PersonalLink, SignedIn};

use super::replay::Recording;
use crate::address::Endpoint;
use crate::event::{Effect, Event};
use crate::input::{Key, UserInput};
use crate::profile::{Profile, SavedRun};
use crate::screens::options::OptionsScreen;
use crate::session::{JoinTarget, ServerLogin};
use crate::settings::Settings;
use crate::ui::{Menu, Pick};

const MENU_ROWS: u16 = 14;
const BOARD_ROWS: u16 = 22;
/// From this height, a server's front page has the logo over its lists.
const FRONT_PAGE_ROWS: u16 = 30;

pub(crate) enum Outcome {
    Go(Box<JoinTarget>),
    SignedIn(Box<SignedIn>),
    Watch(Box<Recording>),
    Forget(Box<SavedRun>),
    Quit,
}

enum Page {
    Menu(Menu<Choice>),
    Form(Box<Form>),
    Board(Box<Board>),
    Options(Box<OptionsScreen>),
    SignIn(Box<SignIn>),
}

pub(crate) struct Title {
    known: Known,
    /// Each was opened from the one before. The first is the main menu, and stays.
    pages: Vec<Page>,
    /// Whether a board has a line to a server.
    on_the_line: bool,
}

impl Title {
    pub(crate) fn new(known: Known) -> Self {
        Self { pages: vec![Page::Menu(menus::main(&known))], known, on_the_line: false }
    }

    pub(crate) fn update(&mut self, event: Event, settings: &mut Settings) -> Option<Outcome> {
        match (self.pages.last_mut()?, event) {
            (Page::Menu(menu), Event::Input(typed)) => match (&typed, menu.selected()) {
                (UserInput::Key(Key::Delete), Some(Choice::Resume(run))) => {
                    let question = menus::forget(run);
                    self.open(Page::Menu(question))
                }
                _ => match menu.handle_input(&typed) {
                    Pick::Chosen(choice) => self.choose(choice, settings),
                    Pick::Closed => self.go_back(),
                    Pick::Undecided => None,
                },
            },
            (Page::Form(form), Event::Input(typed)) => match form.update(&typed) {
                Pick::Chosen(Destination::Game(visit)) => Some(Outcome::Go(visit)),
                Pick::Chosen(Destination::Lobby(venue)) => self.show_lobby(venue),
                Pick::Chosen(Destination::PersonalLink(link)) => {
                    self.open(Page::Menu(sign_in::question(link)))
                }
                Pick::Chosen(Destination::SignIn(link)) => {
                    self.go_back();
                    self.open(Page::SignIn(Box::new(SignIn::new(link))))
                }
                Pick::Closed => self.go_back(),
                Pick::Undecided => None,
            },
            (Page::Options(options), Event::Input(typed)) => {
                if options.handle_input(&typed, settings) {
                    None
                } else {
                    self.go_back()
                }
            }
            (Page::Board(board), Event::Input(typed)) => {
                let wish = board.take(&typed)?;
                self.grant(wish)
            }
            (Page::Board(board), event) => match board.hear(event) {
                Ok(wish) => self.grant(wish?),
                Err(failure) => {
                    self.go_back();
                    if let Some(Page::Form(form)) = self.pages.last_mut() {
                        form.turned_away(failure);
                    } else if failure.code == ErrorCode::BadPassword {
                        self.ask(Purpose::Unlock(self.known.venue()));
                    } else {
                        self.open(Page::Menu(menus::not_yet(&failure)));
                    }
                    None
                }
            },
            (Page::SignIn(_), Event::Input(UserInput::Key(Key::Esc))) => self.go_back(),
            (Page::SignIn(sign_in), event) => match sign_in.hear(event)? {
                Ok(signed_in) => Some(Outcome::SignedIn(Box::new(signed_in))),
                Err(failure) => {
                    let link = sign_in.link.clone();
                    self.go_back();
                    self.open(match failure.code {
                        ErrorCode::BadPassword => Page::Form(Box::new(
                            Form::new(Purpose::SignIn(link), &self.known).saying(&failure.message),
                        )),
                        _ => Page::Menu(menus::not_yet(&failure)),
                    })
                }
            },
            _ => None,
        }
    }

    pub(crate) fn connected(&mut self, proved: Option<Endpoint>, profile: &Profile) {
        match self.pages.last_mut() {
            Some(Page::Board(board)) => board.connected(proved, profile),
            Some(Page::SignIn(sign_in)) => sign_in.connected(proved, profile),
            _ => {}
        }
    }

    pub(crate) fn offer_sign_in(&mut self, link: PersonalLink) {
        self.pages.truncate(1);
        self.open(Page::Menu(sign_in::question(link)));
    }

    /// `trouble` is why the identity could not be stored, if it could not.
    pub(crate) fn signed_in(&mut self, name: &str, trouble: Option<String>) {
        self.open(Page::Menu(match trouble {
            Some(why) => menus::not_yet(&Failure::new(ErrorCode::Unavailable, why)),
            None => menus::signed_in(name, &self.known.runs),
        }));
    }

    /// What the board on top needs done. The line is hung up as soon as no board waits on it.
    pub(crate) fn poll(&mut self) -> Option<Effect> {
        match self.pages.last_mut() {
            Some(Page::Board(board)) if board.is_asking() => {
                self.on_the_line = true;
                board.poll()
            }
            Some(Page::SignIn(sign_in)) => {
                self.on_the_line = true;
                sign_in.poll()
            }
            _ => std::mem::take(&mut self.on_the_line).then_some(Effect::Disconnect),
        }
    }

    fn show_lobby(&mut self, venue: ServerLogin) -> Option<Outcome> {
        if let Some(lodging) = &mut self.known.lodging {
            lodging.password.clone_from(&venue.password);
        }
        self.open(Page::Board(Box::new(Board::new(venue, Topic::Games))))
    }

    /// The first thing that a guest sees: the way into the game that they came for, or else the lobby.
    pub(crate) fn greet(&mut self, visit: Option<JoinTarget>) {
        _ = match visit {
            Some(visit) => self.ask(Purpose::Enter(Box::new(visit))),
            None => self.browse(Topic::Games),
        };
    }

    pub(crate) fn show_replays(&mut self) {
        self.browse(Topic::Replays);
    }

    /// Says why the player did not get in, and offers what can be done about it.
    pub(crate) fn turned_away(&mut self, visit: JoinTarget, failure: &Failure) {
        let menu = menus::turned_away(visit.clone(), failure, &self.known);
        // A guest cannot start again from a command line, so each dead end leads back to the form.
        let menu = menu.filter(|menu| self.known.lodging.is_none() || menu.selected().is_some());
        let retry = || Page::Form(Box::new(Form::to_retry(&visit, &failure.message, &self.known)));
        self.open(menu.map_or_else(retry, Page::Menu));
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>, settings: &Settings) {
        let area = frame.area();
        let below_the_logo =
            |frame: &mut Frame<'_>| logo::draw(frame.buffer_mut(), area, settings.theme.ascii, MENU_ROWS);
        match self.pages.last() {
            Some(Page::Menu(menu)) => {
                let below = below_the_logo(frame);
                menu.draw(frame.buffer_mut(), below);
            }
            Some(Page::Form(form)) => {
                let below = below_the_logo(frame);
                form.draw(frame, below);
            }
            Some(Page::Board(board)) if self.known.lodging.is_some() && area.height >= FRONT_PAGE_ROWS => {
                let below = logo::draw(frame.buffer_mut(), area, settings.theme.ascii, BOARD_ROWS);
                board.draw(frame.buffer_mut(), below);
            }
            Some(Page::Board(board)) => board.draw(frame.buffer_mut(), area),
            Some(Page::Options(options)) => options.draw(frame.buffer_mut(), area),
            Some(Page::SignIn(_)) => {
                let below = below_the_logo(frame);
                Menu::<()>::new("A personal link").text("Asking the server…").draw(frame.buffer_mut(), below);
            }
            None => {}
        }
    }

    fn choose(&mut self, choice: Choice, settings: &Settings) -> Option<Outcome> {
        match choice {
            Choice::Go(visit) => Some(Outcome::Go(visit)),
            Choice::Resume(run) => Some(Outcome::Go(Box::new(JoinTarget::resumed(&run)))),
            Choice::Forget(run) => Some(Outcome::Forget(run)),
            Choice::Quit => Some(Outcome::Quit),
            Choice::Back => self.go_back(),
            Choice::Browse(topic) => self.browse(topic),
            Choice::ListRuns => self.open(Page::Menu(menus::runs(&self.known.runs))),
            Choice::Daily => self.open(Page::Menu(menus::daily())),
            Choice::Options => self.open(Page::Options(Box::new(OptionsScreen::new(settings)))),
            Choice::SignIn(link) => self.open(Page::SignIn(Box::new(SignIn::new(*link)))),
            Choice::ConfirmForget(run) => self.open(Page::Menu(menus::forget(&run))),
            Choice::Ask(purpose) => self.ask(purpose),
            Choice::Rename(visit) => self.open(Page::Form(Box::new(Form::to_retry(
                &visit,
                "Type a name that no one in the game has.",
                &self.known,
            )))),
        }
    }

    fn grant(&mut self, wish: Wish) -> Option<Outcome> {
        match wish {
            Wish::Back => self.go_back(),
            Wish::Join(visit) if self.known.lodging.is_some() => self.ask(Purpose::Enter(visit)),
            Wish::Join(visit) => Some(Outcome::Go(visit)),
            Wish::Watch(recording) => Some(Outcome::Watch(recording)),
            Wish::Fill(purpose) => self.ask(purpose),
        }
    }

    fn browse(&mut self, topic: Topic) -> Option<Outcome> {
        let venue = self.known.venue();
        if self.known.needs_password() && venue.password.is_none() {
            return self.ask(Purpose::Unlock(venue));
        }
        self.open(Page::Board(Box::new(Board::new(venue, topic))))
    }

    fn ask(&mut self, purpose: Purpose) -> Option<Outcome> {
        self.open(Page::Form(Box::new(Form::new(purpose, &self.known))))
    }

    fn open(&mut self, page: Page) -> Option<Outcome> {
        if let Some(Page::Board(covered)) = self.pages.last_mut() {
            covered.stop_asking();
        }
        self.pages.push(page);
        None
    }

    fn go_back(&mut self) -> Option<Outcome> {
        self.pages.truncate(self.pages.len().max(2) - 1);
        None
    }
}

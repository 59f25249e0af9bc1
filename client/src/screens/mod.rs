//! The title screen, and the forms and lists that lead from it to a game or a replay.

mod board;
mod form;
mod logo;
mod menus;

use board::{Board, Topic, Wish};
use form::{Destination, Form};
use menus::Choice;
use protocol::Failure;
use ratatui::Frame;

use crate::app::{Effect, Event};
use crate::enquiry::Venue;
use crate::key::{Key, Typed};
use crate::profile::SavedRun;
use crate::replay::Recording;
use crate::settings::Options;
use crate::ui::{Menu, Pick};
use crate::{Place, Settings, Visit};

pub(crate) enum Outcome {
    Go(Box<Visit>),
    /// To be answered with [`Title::show_lobby`], once the server's password has been looked up.
    Approach(Venue),
    Watch(Box<Recording>),
    Forget(Box<SavedRun>),
    Quit,
}

enum Page {
    Menu(Menu<Choice>),
    Form(Box<Form>),
    Board(Box<Board>),
    Options(Box<Options>),
}

pub(crate) struct Title {
    runs: Vec<SavedRun>,
    name: String,
    /// Each was opened from the one before. The first is the main menu, and stays.
    pages: Vec<Page>,
    /// Whether a board has a line to a server.
    on_the_line: bool,
}

impl Title {
    pub(crate) fn new(runs: Vec<SavedRun>, name: &str) -> Self {
        Self { pages: vec![Page::Menu(menus::main(&runs))], runs, name: name.to_owned(), on_the_line: false }
    }

    pub(crate) fn update(&mut self, event: Event, settings: &mut Settings) -> Option<Outcome> {
        match (self.pages.last_mut()?, event) {
            (Page::Menu(menu), Event::Typed(typed)) => match (&typed, menu.current()) {
                (Typed::Key(Key::Delete), Some(Choice::Resume(run))) => {
                    let question = menus::forget(run);
                    self.open(Page::Menu(question))
                }
                _ => match menu.take(&typed) {
                    Pick::Chosen(choice) => self.choose(choice, settings),
                    Pick::Closed => self.go_back(),
                    Pick::Undecided => None,
                },
            },
            (Page::Form(form), Event::Typed(typed)) => match form.update(&typed) {
                Pick::Chosen(Destination::Game(visit)) => Some(Outcome::Go(visit)),
                Pick::Chosen(Destination::Lobby(venue)) => Some(Outcome::Approach(venue)),
                Pick::Closed => self.go_back(),
                Pick::Undecided => None,
            },
            (Page::Options(options), Event::Typed(typed)) => {
                if options.take(&typed, settings) {
                    None
                } else {
                    self.go_back()
                }
            }
            (Page::Board(board), Event::Typed(typed)) => {
                let wish = board.take(&typed)?;
                self.grant(wish)
            }
            (Page::Board(board), event) => match board.hear(event) {
                Ok(wish) => self.grant(wish?),
                Err(failure) => {
                    self.go_back();
                    if let Some(Page::Form(form)) = self.pages.last_mut() {
                        form.turned_away(failure);
                    }
                    None
                }
            },
            _ => None,
        }
    }

    /// What the board on top needs done. The line is hung up as soon as no board waits on it.
    pub(crate) fn poll(&mut self) -> Option<Effect> {
        match self.pages.last_mut() {
            Some(Page::Board(board)) if board.is_asking() => {
                self.on_the_line = true;
                board.poll()
            }
            _ => std::mem::take(&mut self.on_the_line).then_some(Effect::HangUp),
        }
    }

    pub(crate) fn show_lobby(&mut self, venue: Venue) {
        self.open(Page::Board(Box::new(Board::new(venue, Topic::Games))));
    }

    pub(crate) fn show_replays(&mut self) {
        self.browse(Topic::Replays);
    }

    /// Says why the player did not get in, and offers what can be done about it.
    pub(crate) fn turned_away(&mut self, visit: Visit, failure: &Failure) {
        let retry = || Page::Form(Box::new(Form::to_retry(&visit, &failure.message)));
        self.open(menus::turned_away(visit.clone(), failure).map_or_else(retry, Page::Menu));
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>, settings: &Settings) {
        let area = frame.area();
        let below_the_logo =
            |frame: &mut Frame<'_>| logo::draw(frame.buffer_mut(), area, settings.theme.ascii);
        match self.pages.last() {
            Some(Page::Menu(menu)) => {
                let below = below_the_logo(frame);
                menu.draw(frame.buffer_mut(), below);
            }
            Some(Page::Form(form)) => {
                let below = below_the_logo(frame);
                form.draw(frame, below);
            }
            Some(Page::Board(board)) => board.draw(frame.buffer_mut(), area),
            Some(Page::Options(options)) => options.draw(frame.buffer_mut(), area),
            None => {}
        }
    }

    fn choose(&mut self, choice: Choice, settings: &Settings) -> Option<Outcome> {
        match choice {
            Choice::Go(visit) => Some(Outcome::Go(visit)),
            Choice::Resume(run) => Some(Outcome::Go(Box::new(Visit::resumed(&run)))),
            Choice::Forget(run) => Some(Outcome::Forget(run)),
            Choice::Quit => Some(Outcome::Quit),
            Choice::Back => self.go_back(),
            Choice::Browse(topic) => self.browse(topic),
            Choice::ListRuns => self.open(Page::Menu(menus::runs(&self.runs))),
            Choice::Daily => self.open(Page::Menu(menus::daily())),
            Choice::Options => self.open(Page::Options(Box::new(Options::new(settings)))),
            Choice::Ask(purpose) => self.open(Page::Form(Box::new(Form::new(purpose, &self.name)))),
            Choice::Rename(visit) => self.open(Page::Form(Box::new(Form::to_retry(
                &visit,
                "Type a name that no one in the game has.",
            )))),
        }
    }

    fn grant(&mut self, wish: Wish) -> Option<Outcome> {
        match wish {
            Wish::Back => self.go_back(),
            Wish::Join(visit) => Some(Outcome::Go(visit)),
            Wish::Watch(recording) => Some(Outcome::Watch(recording)),
            Wish::Fill(form) => self.open(Page::Form(form)),
            Wish::Open(board) => self.open(Page::Board(board)),
        }
    }

    fn browse(&mut self, topic: Topic) -> Option<Outcome> {
        let home = Venue { place: Place::Home, name: self.name.clone(), password: None };
        self.open(Page::Board(Box::new(Board::new(home, topic))))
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

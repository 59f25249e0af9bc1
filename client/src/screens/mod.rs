//! The title screen, and the forms and lists that lead from it to a game.

mod form;
mod logo;

use form::{Form, Purpose};
use protocol::{ErrorCode, Failure};
use ratatui::Frame;

use crate::address::host_of;
use crate::key::{Key, Typed};
use crate::profile::SavedRun;
use crate::ui::{FAINT, HARM, Menu, Pick};
use crate::{Place, Theme, Visit};

#[derive(Clone)]
pub(crate) enum Outcome {
    Stay,
    Go(Box<Visit>),
    Forget(Box<SavedRun>),
    Quit,
}

#[derive(Clone)]
enum Choice {
    ListRuns,
    Resume(Box<SavedRun>),
    Ask(Purpose),
    Rename(Box<Visit>),
    Then(Outcome),
}

enum Page {
    Menu(Menu<Choice>),
    Form(Box<Form>),
}

pub(crate) struct Title {
    runs: Vec<SavedRun>,
    name: String,
    page: Page,
}

impl Title {
    pub(crate) fn new(runs: Vec<SavedRun>, name: &str) -> Self {
        Self { page: Page::Menu(main_menu(&runs)), runs, name: name.to_owned() }
    }

    pub(crate) fn update(&mut self, typed: Typed) -> Outcome {
        let pick = match (&mut self.page, typed) {
            (Page::Form(form), typed) => match form.update(&typed) {
                Pick::Chosen(visit) => Pick::Chosen(go(visit)),
                Pick::Closed => Pick::Closed,
                Pick::Undecided => Pick::Undecided,
            },
            (Page::Menu(menu), typed) => match (&typed, menu.current()) {
                (Typed::Key(Key::Delete), Some(Choice::Resume(run))) => {
                    self.page = Page::Menu(forget_menu(run));
                    Pick::Undecided
                }
                _ => menu.take(&typed),
            },
        };
        self.page = match pick {
            Pick::Undecided => return Outcome::Stay,
            Pick::Chosen(Choice::Then(outcome)) => return outcome,
            Pick::Chosen(Choice::Resume(run)) => return Outcome::Go(Box::new(Visit::resumed(&run))),
            Pick::Chosen(Choice::ListRuns) => Page::Menu(runs_menu(&self.runs)),
            Pick::Chosen(Choice::Ask(purpose)) => Page::Form(Box::new(Form::new(purpose, &self.name))),
            Pick::Chosen(Choice::Rename(visit)) => {
                Page::Form(Box::new(Form::to_retry(&visit, "Type a name that no one in the game has.")))
            }
            Pick::Closed => Page::Menu(main_menu(&self.runs)),
        };
        Outcome::Stay
    }

    /// Says why the player did not get in, and offers what can be done about it.
    pub(crate) fn turned_away(&mut self, mut visit: Visit, failure: &Failure) {
        let menu = Menu::new("Not yet").say_in(HARM, &failure.message);
        self.page = if failure.code == ErrorCode::NeedsRewind {
            visit.hello.rewind = true;
            Page::Menu(menu.choice('y', "Go back that far, and play on", go(visit)))
        } else if !failure.absent.is_empty() {
            let claim = |name: &String| {
                let mut visit = visit.clone();
                (visit.hello.name, visit.hello.claim) = (name.clone(), true);
                (format!("I am {name}"), go(visit))
            };
            let menu = menu.say("If one of these heroes is yours, the party can hand it back.");
            let (menu, taken) =
                (menu.list(failure.absent.iter().map(claim)), failure.code == ErrorCode::NameTaken);
            Page::Menu(menu.choice_if(taken, 'n', "Join under another name", Choice::Rename(Box::new(visit))))
        } else if visit.place == Place::Home
            || visit.hello.run.is_some() && failure.code != ErrorCode::BadPassword
        {
            Page::Menu(menu)
        } else {
            Page::Form(Box::new(Form::to_retry(&visit, &failure.message)))
        };
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>, theme: Theme) {
        let area = frame.area();
        let below = logo::draw(frame.buffer_mut(), area, theme.ascii);
        match &self.page {
            Page::Menu(menu) => menu.draw(frame.buffer_mut(), below),
            Page::Form(form) => form.draw(frame, below),
        }
    }
}

fn go(visit: Visit) -> Choice {
    Choice::Then(Outcome::Go(Box::new(visit)))
}

fn main_menu(runs: &[SavedRun]) -> Menu<Choice> {
    Menu::new("")
        .permanent()
        .choice_if(!runs.is_empty(), 'c', "Continue", Choice::ListRuns)
        .choice('p', "Play alone", Choice::Ask(Purpose::Alone))
        .choice('h', "Host a game for friends", Choice::Ask(Purpose::Host))
        .choice('j', "Join a friend's game", Choice::Ask(Purpose::Join))
        .choice('q', "Quit", Choice::Then(Outcome::Quit))
}

fn runs_menu(runs: &[SavedRun]) -> Menu<Choice> {
    let menu = Menu::new("Continue").say_in(FAINT, "Delete takes a run off this list.");
    menu.list(runs.iter().map(|run| (describe(run), Choice::Resume(Box::new(run.clone())))))
}

fn forget_menu(run: &SavedRun) -> Menu<Choice> {
    Menu::new("Take this run off the list?")
        .say(describe(run))
        .choice('n', "No, keep it", Choice::ListRuns)
        .choice('y', "Yes, forget it", Choice::Then(Outcome::Forget(Box::new(run.clone()))))
}

fn describe(run: &SavedRun) -> String {
    let friends: Vec<&str> = run.party.iter().map(String::as_str).filter(|&name| name != run.name).collect();
    let company = if friends.is_empty() { "alone".into() } else { format!("with {}", friends.join(", ")) };
    let place = match (&run.place, run.port) {
        (Place::Remote(url), _) => format!("at {}", host_of(url)),
        (Place::Home, Some(_)) => "hosted here".into(),
        (Place::Home, None) => "here".into(),
    };
    format!("{} {company} · floor {} · {place}", run.name, run.depth)
}

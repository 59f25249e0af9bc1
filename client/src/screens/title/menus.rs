//! The title screen's menus.

use protocol::{ErrorCode, Failure, Hello};

use super::form::Purpose;
use super::run_list::Topic;
use super::{Known, PersonalLink};
use crate::address::ServerLocation;
use crate::profile::SavedRun;
use crate::session::{Dungeon, JoinTarget};
use crate::ui::{FAINT, HARM, Menu};

#[derive(Clone)]
pub(super) enum Choice {
    ListRuns,
    Resume(Box<SavedRun>),
    ConfirmForget(Box<SavedRun>),
    Forget(Box<SavedRun>),
    SignIn(Box<PersonalLink>),
    Ask(Purpose),
    Rename(Box<JoinTarget>),
    Go(Box<JoinTarget>),
    Daily,
    Browse(Topic),
    Options,
    Back,
    Quit,
}

pub(super) fn main(known: &Known) -> Menu<Choice> {
    let menu = Menu::new("").without_close_hint().choice_if(
        !known.runs.is_empty(),
        'c',
        "Continue",
        Choice::ListRuns,
    );
    let menu = match known.lodging {
        Some(_) => menu.choice('g', "Games: join, watch or start one", Choice::Browse(Topic::Games)),
        None => menu
            .choice('p', "Play alone", Choice::Ask(Purpose::Alone(Dungeon::Fresh)))
            .choice('h', "Host a game for friends", Choice::Ask(Purpose::Host(Dungeon::Fresh)))
            .choice('j', "Join a friend's game", Choice::Ask(Purpose::Join))
            .choice('d', "Daily run", Choice::Daily),
    };
    menu.choice('s', "Scores", Choice::Browse(Topic::Best))
        .choice('r', "Replays", Choice::Browse(Topic::Replays))
        .choice('o', "Options", Choice::Options)
        .choice('q', "Quit", Choice::Quit)
}

pub(super) fn daily() -> Menu<Choice> {
    Menu::new("Daily run")
        .text("One dungeon a day, with a board of its own. Only your first try is ranked. The next opens at midnight, UTC.")
        .colored_text(FAINT, "Each machine has its own. To race other parties, join the same server.")
        .choice('p', "Play it alone", Choice::Ask(Purpose::Alone(Dungeon::Daily)))
        .choice('h', "Host it for friends", Choice::Ask(Purpose::Host(Dungeon::Daily)))
        .choice('s', "Today's scores", Choice::Browse(Topic::Daily(None)))
}

pub(super) fn not_yet(failure: &Failure) -> Menu<Choice> {
    Menu::new("Not yet").colored_text(HARM, &failure.message)
}

/// Says why the player did not get in. None if the remedy is in the form for joining.
pub(super) fn turned_away(mut visit: JoinTarget, failure: &Failure, known: &Known) -> Option<Menu<Choice>> {
    let menu = not_yet(failure);
    if failure.code == ErrorCode::NoGame && (known.lodging.is_some() || visit.hello.run.is_some()) {
        return Some(no_game(menu, visit, known));
    }
    if failure.code == ErrorCode::NeedsRewind {
        visit.hello.rewind = true;
        return Some(menu.choice('y', "Go back that far, and play on", Choice::Go(Box::new(visit))));
    }
    if failure.absent.is_empty() {
        let resumed = visit.hello.run.is_some() && failure.code != ErrorCode::BadPassword;
        return (visit.server == ServerLocation::Local || resumed || visit.hello.daily).then_some(menu);
    }
    let claim = |name: &String| {
        let mut visit = visit.clone();
        (visit.hello.name, visit.hello.claim) = (name.clone(), true);
        (format!("I am {name}"), Choice::Go(Box::new(visit)))
    };
    let menu = menu.text("If one of these heroes is yours, the party can hand it back.");
    let (menu, taken) = (menu.list(failure.absent.iter().map(claim)), failure.code == ErrorCode::NameTaken);
    Some(menu.choice_if(taken, 'n', "Join under another name", Choice::Rename(Box::new(visit))))
}

/// The run stays on the list until the player says otherwise, since the server may only have the wrong data.
fn no_game(menu: Menu<Choice>, visit: JoinTarget, known: &Known) -> Menu<Choice> {
    let remembered =
        known.runs.iter().find(|it| Some(&it.run) == visit.hello.run.as_ref() && it.name == visit.hello.name);
    let may_have_successor = visit.hello.run.is_some() && visit.server != ServerLocation::Local;
    let Hello { run, new, spectate, .. } = &visit.hello;
    let may_found = run.is_none() && !new && !spectate;
    let menu = menu
        .choice_if(known.lodging.is_some(), 'g', "See the games here", Choice::Browse(Topic::Games))
        .choice_if(
            may_found,
            'n',
            "Make a new game of that name",
            Choice::Go(Box::new(visit.clone().into_new())),
        )
        .choice_if(
            may_have_successor,
            'j',
            "Join the next game of that name",
            Choice::Go(Box::new(visit.by_name())),
        );
    let Some(run) = remembered else { return menu };
    menu.choice('k', "Keep it on the list", Choice::Back).choice(
        'f',
        "Take it off the list",
        Choice::ConfirmForget(Box::new(run.clone())),
    )
}

pub(super) fn signed_in(name: &str, runs: &[SavedRun]) -> Menu<Choice> {
    let menu = Menu::new(format!("Welcome back, {name}"));
    let menu =
        menu.text(if runs.is_empty() { "No run of yours is under way." } else { "Your heroes are here." });
    menu.list(runs.iter().map(|run| (describe(run), Choice::Resume(Box::new(run.clone())))))
}

pub(super) fn runs(runs: &[SavedRun]) -> Menu<Choice> {
    let menu = Menu::new("Continue").colored_text(FAINT, "Delete takes a run off this list.");
    menu.list(runs.iter().map(|run| (describe(run), Choice::Resume(Box::new(run.clone())))))
}

pub(super) fn forget(run: &SavedRun) -> Menu<Choice> {
    Menu::new("Take this run off the list?")
        .text(describe(run))
        .choice('n', "No, keep it", Choice::Back)
        .choice('y', "Yes, forget it", Choice::Forget(Box::new(run.clone())))
}

fn describe(run: &SavedRun) -> String {
    let friends: Vec<&str> = run.party.iter().map(String::as_str).filter(|&name| name != run.name).collect();
    let company = if friends.is_empty() { "alone".into() } else { format!("with {}", friends.join(", ")) };
    let place = match (&run.server, run.port) {
        (ServerLocation::Remote(endpoint), _) => format!("at {endpoint}"),
        (ServerLocation::Local, Some(_)) => "hosted here".into(),
        (ServerLocation::Local, None) => "here".into(),
    };
    format!("{} {company} · floor {} · {place}", run.name, run.depth)
}

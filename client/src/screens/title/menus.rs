use protocol::{ErrorCode, Failure, Hello};

use super::game_setup_forms::FormKind;
use super::games_scores_replays::ListKind;
use super::{Choice, FrontEnd, TitleContext, absent_heroes};
use crate::address::ServerLocation;
use crate::io_request::PlatformRequest;
use crate::profile::SavedRun;
use crate::session::{JoinTarget, SeedChoice, ServerLogin};
use crate::ui::{self, FAINT, FLAME, HARM, Menu, TEXT};

pub(super) fn main(context: &TitleContext) -> Menu<Choice> {
    let menu = Menu::new("").without_close_hint();
    let menu = menu.choice_if(!context.runs.is_empty(), 'c', "Continue", Choice::ListRuns);
    let menu = match context.guest_server {
        Some(_) => menu.choice('g', "Games: join, watch or start one", Choice::Browse(ListKind::Games)),
        None => menu
            .choice('p', "Play alone", Choice::OpenForm(FormKind::Solo(SeedChoice::Random)))
            .choice('h', "Host a game for friends", Choice::OpenForm(FormKind::Host(SeedChoice::Random)))
            .choice('j', "Join a friend's game", Choice::OpenForm(FormKind::Address))
            .choice('d', "Daily run", Choice::Daily)
            .choice('m', "Move a run to another host", Choice::ListMovableRuns),
    };
    menu.choice('y', "Your record", Choice::ListRecords)
        .choice('s', "Scores", Choice::Browse(ListKind::Best))
        .choice('r', "Replays", Choice::Browse(ListKind::Replays))
        .choice('o', "Options", Choice::Options)
        .choice('q', "Quit", Choice::Quit)
}

pub(super) fn records(logins: &[ServerLogin]) -> Menu<Choice> {
    let entry = |login: &ServerLogin| {
        let label = match &login.server {
            ServerLocation::Local => format!("{}, on this machine", login.name),
            ServerLocation::Remote(endpoint) => format!("{}, at {endpoint}", login.name),
        };
        (label, Choice::Record(login.clone()))
    };
    Menu::new("Your record").colored_text(FAINT, "Each server keeps its own.").list(logins.iter().map(entry))
}

pub(super) fn daily() -> Menu<Choice> {
    Menu::new("Daily run")
        .text("One full dungeon and one short one a day, each with a board of its own. Only your first try at each is ranked. The next open at midnight, UTC.")
        .colored_text(FAINT, "They are the same on every machine.")
        .choice('p', "Play it alone", Choice::OpenForm(FormKind::Solo(SeedChoice::Daily)))
        .choice('h', "Host it for friends", Choice::OpenForm(FormKind::Host(SeedChoice::Daily)))
        .choice('s', "Today's scores", Choice::Browse(ListKind::Daily(None)))
}

pub(super) fn failure_notice(failure: &Failure) -> Menu<Choice> {
    Menu::new("Not yet").colored_text(HARM, &failure.message)
}

/// The menu for a failed join. `None` if the player should correct the join form instead.
pub(super) fn rejection(
    mut target: JoinTarget,
    failure: &Failure,
    context: &TitleContext,
) -> Option<Menu<Choice>> {
    let menu = failure_notice(failure);
    if failure.code == ErrorCode::NoGame && (context.guest_server.is_some() || target.hello.run.is_some()) {
        return Some(no_game(menu, target, context));
    }
    if failure.code == ErrorCode::NeedsRewind {
        target.hello.rewind = true;
        return Some(menu.choice('y', "Go back that far, and play on", Choice::Join(target)));
    }
    if failure.absent.is_empty() {
        let resumed = target.hello.run.is_some() && failure.code != ErrorCode::BadPassword;
        let may_have_moved =
            resumed && target.server != ServerLocation::Local && context.guest_server.is_none();
        let advice = may_have_moved
            .then(|| ("If the host has sent a new link, paste it here. Your hero is kept.".into(), FAINT));
        return (target.server == ServerLocation::Local || resumed || target.hello.daily)
            .then(|| menu.prose(advice.into_iter().collect()));
    }
    let menu = menu.text("If one of these heroes is yours, the party can hand it back.");
    let (menu, name_taken) =
        (menu.list(absent_heroes::claims(&target, &failure.absent)), failure.code == ErrorCode::NameTaken);
    Some(menu.choice_if(name_taken, 'n', "Join under another name", Choice::Rename(target)))
}

/// The "game not found" menu. It asks before forgetting a saved run: the server may be on the wrong database.
fn no_game(menu: Menu<Choice>, target: JoinTarget, context: &TitleContext) -> Menu<Choice> {
    let saved = context
        .runs
        .iter()
        .find(|it| Some(&it.run) == target.hello.run.as_ref() && it.name == target.hello.name);
    let may_have_successor = target.hello.run.is_some() && target.server != ServerLocation::Local;
    let Hello { run, new, spectate, .. } = &target.hello;
    let may_create = run.is_none() && !new && !spectate;
    let menu = menu
        .choice_if(context.guest_server.is_some(), 'g', "See the games here", Choice::Browse(ListKind::Games))
        .choice_if(may_create, 'n', "Make a new game of that name", Choice::Join(target.clone().recreated()))
        .choice_if(
            may_have_successor,
            'j',
            "Join the next game of that name",
            Choice::Join(target.by_name()),
        );
    let Some(run) = saved else { return menu };
    menu.choice('k', "Keep it on the list", Choice::Back).choice(
        'f',
        "Take it off the list",
        Choice::ConfirmForget(run.clone()),
    )
}

pub(super) fn signed_in(name: &str, runs: &[SavedRun]) -> Menu<Choice> {
    let menu = Menu::new(format!("Welcome back, {name}"));
    let menu =
        menu.text(if runs.is_empty() { "No run of yours is under way." } else { "Your heroes are here." });
    menu.list(runs.iter().map(|run| (describe(run), Choice::Resume(run.clone()))))
}

pub(super) fn runs(context: &TitleContext) -> Menu<Choice> {
    let is_browser = context.guest_server.as_ref().is_some_and(|it| it.front_end == FrontEnd::Browser);
    let how = if is_browser { "Forget" } else { "Delete" };
    let menu = Menu::new("Continue").colored_text(FAINT, format!("{how} takes a run off this list."));
    let others = context
        .guest_server
        .is_some()
        .then(|| ("Other games: join, watch or start one".into(), Choice::Browse(ListKind::Games)));
    let menu = menu.list(context.runs.iter().map(|run| (describe(run), Choice::Resume(run.clone()))));
    menu.list(others)
}

pub(super) fn movable_runs(context: &TitleContext) -> Menu<Choice> {
    let own = context.runs.iter().filter(|run| run.server == ServerLocation::Local);
    Menu::new("Move a run")
        .text(
            "If the host cannot come, they export the run to a file. A friend imports it, and hosts instead.",
        )
        .choice('i', "Import a friend's file, and host it", Choice::OpenForm(FormKind::Import))
        .list(own.map(|run| {
            (
                format!("Export {}", describe(run)),
                Choice::Request(PlatformRequest::ExportRun { run: run.run.clone() }),
            )
        }))
}

pub(super) fn exported(path: &str) -> Menu<Choice> {
    Menu::new("The run is exported")
        .prose(vec![("Send this file to the friend who will host:".into(), TEXT), (path.into(), FLAME)])
        .text("They choose Move a run, and import it. The others then ask them for their heroes. The file holds the party's records, so keep it among the party.")
}

pub(super) fn imported(run: SavedRun, outcome: &str) -> Menu<Choice> {
    Menu::new("The run is here")
        .text(outcome)
        .colored_text(FLAME, describe(&run))
        .colored_text(FAINT, "Friends open your link and choose their hero, and you confirm each.")
        .choice('h', "Host it now", Choice::Resume(run))
        .choice('l', "Later: it is under Continue", Choice::Back)
}

pub(super) fn resume_exported(run: SavedRun) -> Menu<Choice> {
    Menu::new("You have exported this run")
        .text("If a friend has hosted it since, your copy is out of date, and to play it would split the run in two.")
        .choice('j', "Join the friend who hosts it", Choice::OpenForm(FormKind::Address))
        .choice('i', "Import their file", Choice::OpenForm(FormKind::Import))
        .choice('p', "Play my copy", Choice::Resume(SavedRun { is_exported: false, ..run }))
}

pub(super) fn forget(run: &SavedRun) -> Menu<Choice> {
    Menu::new("Take this run off the list?")
        .text(describe(run))
        .choice('n', "No, keep it", Choice::Back)
        .choice('y', "Yes, forget it", Choice::Forget(run.clone()))
}

fn describe(run: &SavedRun) -> String {
    let friends: Vec<&str> = run.party.iter().map(String::as_str).filter(|&name| name != run.name).collect();
    let company = if friends.is_empty() { "alone".into() } else { format!("with {}", friends.join(", ")) };
    let location = match (&run.server, run.port) {
        (ServerLocation::Remote(endpoint), _) => format!("at {endpoint}"),
        (ServerLocation::Local, _) if run.is_exported => "exported".into(),
        (ServerLocation::Local, Some(_)) => "hosted here".into(),
        (ServerLocation::Local, None) => "here".into(),
    };
    let game = if run.has_chosen_name() { format!("{} · ", ui::clip(&run.game, 24)) } else { String::new() };
    let floor = if run.depth == 0 { "at the hearth".into() } else { format!("floor {}", run.depth) };
    format!("{game}{} {company} · {floor} · {location}", run.name)
}

//! The vote on which way to take at a fork.

use protocol::{Action, Role, Status, Stop, Way};

use super::text::route;
use super::{Context, Intent};
use crate::settings::keymap::Command;
use crate::ui::{ColoredText, FAINT, GOOD, HARM, Menu};

pub(crate) fn may_vote(cx: Context<'_>) -> bool {
    cx.view.route.next_fork().is_some() && !cx.game.is_spectator && cx.view.status == Status::Playing
}

/// If `at_stairs` is set, choosing a way also takes the stairs.
pub(crate) fn menu(cx: Context<'_>, at_stairs: bool) -> Menu<Intent> {
    let Some(fork) = cx.view.route.next_fork() else { return Menu::new("The way does not fork here") };
    let (is_optional, has_friends) = (route::is_optional(fork), cx.game.human_heroes().count() > 1);
    let question = if is_optional { "Risk a side floor?" } else { "Which way?" };
    let title = match (has_friends, at_stairs) {
        (true, _) => format!("{question} The most votes win"),
        (false, true) => question.into(),
        (false, false) => format!("{question} It is settled at the stairs"),
    };
    let mut menu = Menu::new(title).show_all_details();
    for way in &fork.ways {
        let id = way.id.clone();
        let intent =
            if at_stairs { Intent::VoteAndDescend(Some(id)) } else { Intent::Act(Action::Vote { way: id }) };
        menu = menu.list([(label(cx, way), intent)]).detail(detail(way));
        if way.votes.contains(&cx.me.id) {
            menu = menu.select_last();
        }
    }
    // A lone hero who casts no vote for a side floor goes straight on, which is already on the menu.
    let abstain = match has_friends {
        true => Some("Go with the party"),
        false => (!is_optional).then_some("Leave it to chance"),
    };
    match abstain.filter(|_| at_stairs) {
        Some(label) => menu.entry(cx.key(Command::Descend).char(), label, Intent::VoteAndDescend(None)),
        None => menu,
    }
}

fn label(cx: Context<'_>, way: &Way) -> String {
    let depths = route::depths(way)
        .map(|depths| format!(", floor{} {depths}", if depths.contains('-') { "s" } else { "" }))
        .unwrap_or_default();
    let votes = route::voters(cx.view, cx.you(), way).map(|names| format!(" · votes: {names}"));
    format!("{}{depths}{}", way.name, votes.unwrap_or_default())
}

fn detail(way: &Way) -> ColoredText {
    let floor = |stop: &Stop| {
        let name = stop.name.strip_prefix("The ").unwrap_or(&stop.name);
        if stop.role == Role::Arena { format!("{name} (boss)") } else { name.into() }
    };
    let floors = way.stops.iter().filter(|stop| stop.name != way.name || way.stops.len() > 1).map(floor);
    let lines = [
        ("Threat: ", way.threat.to_string(), HARM),
        ("Promise: ", way.promise.to_string(), GOOD),
        ("", floors.collect::<Vec<_>>().join(" → "), FAINT),
    ];
    let lines = lines.into_iter().filter(|(_, text, _)| !text.is_empty());
    lines.map(|(heading, text, color)| (format!("{heading}{text}"), color)).collect()
}

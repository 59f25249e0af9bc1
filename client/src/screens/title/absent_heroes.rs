//! Offers a guest the party's absent heroes. A browser has no tokens at a new address, so a guest who
//! seems new may own one of them.

use protocol::Question;

use super::Choice;
use crate::event::Event;
use crate::session::{Answer, JoinTarget, Query, ServerLogin};
use crate::ui::{FAINT, Menu};

pub(super) struct AbsentHeroes {
    pub target: JoinTarget,
    pub query: Query,
}

impl AbsentHeroes {
    pub(super) fn new(login: &ServerLogin, target: JoinTarget) -> Self {
        let question =
            Question::Absent { game: target.hello.game.clone(), invite: target.hello.invite.clone() };
        Self { query: Query::new(login, question), target }
    }

    /// `None` until the server has answered. A failure lists no one, since joining will report it.
    pub(super) fn handle_event(&mut self, event: Event) -> Option<Vec<String>> {
        let Ok(Answer::Listing(listing)) = self.query.handle_event(event)? else { return Some(Vec::new()) };
        Some(listing.runs.into_iter().flat_map(|run| run.heroes).map(|hero| hero.name).collect())
    }
}

pub(super) fn menu(target: &JoinTarget, names: &[String]) -> Menu<Choice> {
    Menu::new("Who are you?")
        .text("If one of these heroes is yours, a friend in the game can hand it back.")
        .colored_text(FAINT, "If you have a personal code from this host, paste it now instead.")
        .list(claims(target, names))
        .choice('n', "I am new here", Choice::Back)
        .select_last()
}

/// The name that the player gave comes first.
pub(super) fn claims(target: &JoinTarget, names: &[String]) -> impl Iterator<Item = (String, Choice)> {
    let mut names: Vec<_> = names.iter().collect();
    names.sort_by_key(|name| name.to_lowercase() != target.hello.name.to_lowercase());
    names.into_iter().map(|name| (format!("I am {name}"), Choice::Join(target.clone().claiming(name))))
}

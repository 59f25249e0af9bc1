//! Events and sentences for the players' log. Only what the party sees is reported.

use protocol::{Event, Id};

use super::sight;
use crate::world::Game;

pub(crate) fn event_if_seen(game: &mut Game, subjects: &[Id], event: Event) {
    if subjects.iter().any(|&id| sight::is_seen(game, id)) {
        game.events.push(event);
    }
}

pub(crate) fn note_if_seen(game: &mut Game, subject: Id, text: String) {
    event_if_seen(game, &[subject], Event::Note { text: text.into() });
}

pub(crate) fn note(game: &mut Game, text: &str) {
    game.events.push(Event::Note { text: text.into() });
}

/// Logs the actor's name followed by `predicate`, as in "The orc falls asleep.", if the party sees the actor.
pub(crate) fn narrate(game: &mut Game, actor: Id, predicate: &str) {
    note_if_seen(game, actor, format!("{} {predicate}", subject(game, actor)));
}

/// An actor's name as it starts a sentence: "Ada" or "The orc".
pub(crate) fn subject(game: &Game, actor: Id) -> String {
    let name = game.world.name(actor);
    if game.world.heroes.has(actor) || name.starts_with(char::is_uppercase) {
        name.to_string()
    } else {
        format!("The {name}")
    }
}

//! Events and sentences for the players' log. Only what the party sees is reported.

use protocol::text::{capitalised, the};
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

/// Logs a monster's name followed by `predicate`, as in "The orc falls asleep.", if the party sees it. For a
/// sentence that can be about a hero, use [`describe`].
pub(crate) fn narrate(game: &mut Game, monster: Id, predicate: &str) {
    describe(game, &[monster], |say| format!("{} {predicate}", say.name(monster)));
}

/// Logs a sentence about `actors`, if the party sees the first. The player of each hero among them also gets
/// it in the second person.
pub(crate) fn describe(game: &mut Game, actors: &[Id], sentence: impl Fn(&Wording<'_>) -> String) {
    if !actors.first().is_some_and(|&actor| sight::is_seen(game, actor)) {
        return;
    }
    let text = |reader| capitalised(&sentence(&Wording { game, reader })).into();
    let heroes = actors.iter().copied().filter(|&actor| game.world.heroes.has(actor));
    let personal = heroes.map(|hero| Event::PersonalNote { hero, text: text(Some(hero)) });
    let events: Vec<Event> = [Event::Note { text: text(None) }].into_iter().chain(personal).collect();
    game.events.extend(events);
}

/// Names things for one reader.
pub(crate) struct Wording<'a> {
    game: &'a Game,
    /// The hero who is called "you".
    reader: Option<Id>,
}

impl Wording<'_> {
    /// "you", "Ada" or "the orc".
    pub(crate) fn name(&self, id: Id) -> String {
        let world = &self.game.world;
        match world.heroes.has(id) {
            _ if self.reader == Some(id) => "you".into(),
            true => world.name(id).to_string(),
            false => the(&world.name(id)),
        }
    }

    /// "your" or "Ada's".
    pub(crate) fn whose(&self, id: Id) -> String {
        if self.reader == Some(id) { "your".into() } else { format!("{}'s", self.name(id)) }
    }

    /// The actor's name, and the form of the verb that goes with it: the first for "you", or else the second.
    pub(crate) fn does(&self, actor: Id, [second_person, third_person]: [&str; 2]) -> String {
        format!(
            "{} {}",
            self.name(actor),
            if self.reader == Some(actor) { second_person } else { third_person }
        )
    }
}

use protocol::{Action, Entity, Id};

use crate::screens::game::Context;
use crate::screens::game::intent::Intent;
use crate::ui::{FAINT, GOOD, HARM, Menu};

/// The cursor starts on leaving, since a curse cannot be undone.
pub(super) fn menu(cx: Context<'_>, prop: Id) -> Menu<Intent> {
    let look = cx.view.entity(prop).and_then(Entity::look).and_then(|kind| cx.view.look(kind));
    let Some((look, curse)) = look.and_then(|look| Some((look, look.curse.as_ref()?))) else {
        return Menu::new("It is gone");
    };
    Menu::new(look.name.to_string())
        .prose(vec![(format!("Gain: {}", curse.gain), GOOD), (format!("Price: {}", curse.price), HARM)])
        .colored_text(FAINT, "One hero can take it, and keeps it for the rest of the run.")
        .choice('t', "Take it", Intent::Act(Action::Use { item: prop }))
        .choice('l', "Leave it", Intent::Nothing)
        .select_last()
}

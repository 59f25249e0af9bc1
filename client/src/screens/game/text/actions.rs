//! Names what a hero is about to do, in a few words.

use protocol::{Action, Entity, Hero, Id, Intention, View};

use super::describe;
use crate::ui;
use crate::ui::grammar::bearing;

const NAME_COLUMNS: usize = 12;

/// For example "attack orc", "step north" or "Fireburst".
pub(crate) fn name(view: &View, hero: &Hero, action: &Action) -> String {
    let name = |id: &Id| entity_name(view, *id);
    match action {
        Action::Move { target: Some(foe), .. } | Action::Shoot { target: Some(foe), .. } => {
            format!("attack {}", name(foe))
        }
        Action::Move { dir, .. } => match tactics::AimedAction::new(view, hero, action) {
            Some(_) => "attack".into(),
            None => format!("step {}", bearing(hero.pos(), hero.pos().step(*dir))),
        },
        Action::Wait => "wait".into(),
        Action::Lift { target } => format!("lift {}", name(target)),
        Action::Ability { ability, .. } => describe::name(view, ability).into(),
        Action::Use { item } | Action::UseAt { item, .. } => format!("use {}", name(item)),
        Action::Throw { .. } | Action::PassFire { .. } => "throw".into(),
        Action::PickUp { .. } => "take".into(),
        Action::Drop { item } => format!("drop {}", name(item)),
        Action::Give { item, .. } => format!("give {}", name(item)),
        _ => "attack".into(),
    }
}

/// For example "aims Fireburst at orc". An aim comes before a held action, and that before a path.
pub(crate) fn intention(view: &View, hero: &Hero, intention: &Intention) -> Option<String> {
    Some(match (&intention.aim, &intention.held) {
        (Some(action), _) => aim(view, hero, action),
        (None, Some(action)) => format!("next: {}", name(view, hero, action)),
        (None, None) => format!("heading {}", bearing(hero.pos(), *intention.path_after(hero.pos()).last()?)),
    })
}

fn aim(view: &View, hero: &Hero, action: &Action) -> String {
    let (what, target) = match *action {
        Action::Shoot { target, .. } => (String::new(), target),
        Action::Ability { ref ability, target, .. } => {
            (format!(" {}", describe::name(view, ability)), target)
        }
        Action::UseAt { item, target, .. } | Action::Throw { item, target, .. } => {
            (format!(" {}", view.entity(item).map_or("something", Entity::name)), target)
        }
        Action::PassFire { to } => (" the fire".into(), Some(to)),
        _ => return format!("next: {}", name(view, hero, action)),
    };
    let target = target.filter(|&target| target != hero.id).and_then(|target| view.entity(target));
    format!("aims{what}{}", target.map(|target| format!(" at {}", target.name())).unwrap_or_default())
}

fn entity_name(view: &View, id: Id) -> String {
    view.entity(id).map_or("it".into(), |it| ui::clip(it.name(), NAME_COLUMNS))
}

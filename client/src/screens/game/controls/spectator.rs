//! What keys and clicks mean to someone who only watches.

use protocol::{Dir, Hero, Pos};

use super::commands;
use crate::screens::game::menus;
use crate::screens::game::menus::Choice;
use crate::screens::game::{Ending, GameScreen};
use crate::settings::keymap::Command;
use crate::ui::Menu;

pub(crate) fn choice(play: &GameScreen, command: Command) -> Result<Choice, &'static str> {
    use Command::*;
    match command {
        Fight | Follow | Move(Dir::E | Dir::S) => Ok(turn(play, 1)),
        Move(Dir::W | Dir::N) => Ok(turn(play, -1)),
        Menu | Quit => Ok(Choice::Open(menus::game)),
        Chat | Phrases | Look | Overview | History | Bestiary | Sheet | Help | Options => {
            commands::choice(play, command)
        }
        _ => Err("You are only watching. The menu lets you join."),
    }
}

pub(crate) fn click(play: &GameScreen, cell: Pos) -> Option<Choice> {
    play.session.view()?.heroes().find(|hero| hero.pos() == cell).map(|hero| Choice::Watch(hero.id))
}

fn turn(play: &GameScreen, by: isize) -> Choice {
    let Some((view, me)) = play.seat() else { return Choice::Nothing };
    let heroes: Vec<&Hero> = view.heroes().collect();
    let current = heroes.iter().position(|hero| hero.id == me.id).unwrap_or(0);
    Choice::Watch(heroes[(current + heroes.len()).saturating_add_signed(by) % heroes.len()].id)
}

pub(crate) fn menu() -> Menu<Choice> {
    Menu::new("Watching")
        .choice('r', "Return to the game", Choice::Nothing)
        .choice('j', "Join the party", Choice::Close(Ending::TakePart))
        .choice('o', "Options", Choice::Options)
        .choice('i', "Invite a friend", Choice::Open(menus::invite::invite))
}

//! What a command means, given what is on the screen.

use protocol::{Action, ClientMessage, Dir, Hero, HeroState, Id, Pos, View};

use super::Play;
use super::keymap::Command;
use super::menus::{self, Choice};

/// An error is a sentence for the log.
pub(super) fn choice(play: &Play, command: Command) -> Result<Choice, &'static str> {
    let (Some(view), Some(me)) = (play.link.view(), play.link.me()) else {
        return Ok(Choice::Open(menus::game));
    };
    Ok(match command {
        Command::Move(dir) => Choice::Act(step(play, view, me, dir)),
        Command::Wait => Choice::Act(Action::Wait),
        Command::PickUp => Choice::Act(Action::PickUp { item: None }),
        Command::Pack => Choice::Open(menus::pack),
        Command::Heal => Choice::Act(Action::Use { item: healing(view, me)? }),
        Command::GiveHealing => {
            Choice::Act(Action::Give { item: healing(view, me)?, to: most_hurt_friend(view, me)? })
        }
        Command::Lift => Choice::Act(Action::Lift {
            target: fallen_beside(view, me).ok_or("No fallen friend is next to you.")?.id,
        }),
        Command::Descend => Choice::Act(Action::Descend),
        Command::Stay => Choice::Act(Action::Stay),
        Command::Chat => Choice::Chat,
        Command::BackSoon => Choice::Send(ClientMessage::Leave),
        Command::Pause if view.party.paused_by.is_some() => Choice::Send(ClientMessage::Unpause),
        Command::Pause => Choice::Send(ClientMessage::Pause),
        Command::Vouch(yes) => {
            play.claim.map_or(Choice::Nothing, |hero| Choice::Send(ClientMessage::Vouch { hero, yes }))
        }
        Command::Help => Choice::Help,
        Command::Menu if play.link.held().is_some() => Choice::Send(ClientMessage::Cancel),
        Command::Menu => Choice::Open(menus::game),
        Command::Quit => Choice::Open(menus::quit),
    })
}

/// A move that says where the player thinks they stand and whom they mean to hit.
fn step(play: &Play, view: &View, me: &Hero, dir: Dir) -> Action {
    let monster_at = |pos| view.actor_at(pos).and_then(|actor| actor.as_monster()).map(|monster| monster.id);
    let walkable = |pos| view.tile(pos).is_some_and(|tile| tile.walkable);
    // Steps that are on their way will have been taken; in a shared fight the next would replace them instead.
    let ahead = play.link.unanswered().filter(|_| me.ready && me.fight.is_none());
    let from: Pos = ahead.fold(me.pos(), |pos, act| match act.action {
        Action::Move { dir, target: None, .. } if walkable(pos.step(dir)) => pos.step(dir),
        _ => pos,
    });
    Action::Move { dir, from: Some(from), target: monster_at(from.step(dir)) }
}

fn healing(view: &View, me: &Hero) -> Result<Id, &'static str> {
    let heals = |look| view.look(look).and_then(|look| look.item.as_ref()).is_some_and(|item| item.heals > 0);
    view.pack(me.id).find(|item| heals(&item.look)).map(|item| item.id).ok_or("You have no healing potion.")
}

fn most_hurt_friend(view: &View, me: &Hero) -> Result<Id, &'static str> {
    let share = |hero: &&Hero| u64::from(hero.hp) * 100 / u64::from(hero.max_hp.max(1));
    friends_in_sight(view, me)
        .into_iter()
        .min_by_key(share)
        .map(|hero| hero.id)
        .ok_or("No friend is in your sight.")
}

pub(super) fn friends_in_sight<'a>(view: &'a View, me: &Hero) -> Vec<&'a Hero> {
    let sight = view.sight_from(me.pos());
    view.heroes()
        .filter(|hero| hero.id != me.id && hero.state != HeroState::Away && sight.contains(hero.pos()))
        .collect()
}

pub(super) fn fallen_beside<'a>(view: &'a View, me: &Hero) -> Option<&'a Hero> {
    view.heroes().find(|hero| hero.state == HeroState::Down && hero.pos().steps_to(me.pos()) == 1)
}

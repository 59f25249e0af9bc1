//! What a command means, given what is on the screen.

use protocol::{Action, ClientMessage, Dir, Hero, HeroState, Id, Role, Team, View};
use tactics::AutoMoveKind;

use crate::screens::game::aiming::{Aiming, Means};
use crate::screens::game::menus;
use crate::screens::game::menus::{Choice, hero, pack, travel};
use crate::screens::game::{GameScreen, nearby, prediction};
use crate::settings::keymap::Command;

/// An error is a sentence for the log.
pub(crate) fn choice(play: &GameScreen, command: Command) -> Result<Choice, &'static str> {
    let (Some(view), Some(me)) = (play.session.view(), play.session.me()) else {
        return Ok(Choice::Open(menus::game));
    };
    let sheet = view.sheet(me.id);
    let bearer = view.party.bearer == Some(me.id);
    Ok(match command {
        Command::Shoot | Command::Ability(_) | Command::Zap | Command::Throw
            if me.state == HeroState::Down =>
        {
            return Err("You are down. A friend must lift you.");
        }
        Command::Move(dir) => step(play, view, me, dir),
        Command::Wait => Choice::Act(Action::Wait),
        Command::Shoot if bearer => catcher(view, me).map(|_| Choice::Aim(Aiming::fire()))?,
        Command::Shoot => shoot(view, me)?,
        Command::Ability(slot) => ability(view, me, slot)?,
        Command::Zap => pack::aim_one(view, me, pack::zapping, pack::wands).ok_or("You have no wand.")?,
        Command::Throw => {
            pack::aim_one(view, me, pack::throwing, pack::missiles).ok_or("You have nothing to throw.")?
        }
        Command::PassFire if bearer => Choice::Act(Action::PassFire { to: catcher(view, me)? }),
        Command::PassFire => return Err("You do not have the fire."),
        Command::Look => Choice::Look,
        Command::Ping => {
            let foes = nearby::monsters_in_sight(view, me, Team::Foe);
            Choice::Send(ClientMessage::Ping { at: foes.first().map_or(me.pos(), |foe| foe.pos()) })
        }
        Command::PickUp => pack::take(play, view, me),
        Command::Pack => Choice::Open(pack::pack),
        Command::Sheet => Choice::Open(hero::sheet),
        Command::Perk if sheet.is_some_and(|sheet| !sheet.offer.is_empty()) => Choice::Open(hero::perks),
        Command::Perk => return Err("Your next perk comes with the next level."),
        Command::Class if sheet.is_some_and(|sheet| sheet.may_change_class) => Choice::Classes,
        Command::Class => return Err("It is too late to change your class."),
        Command::Heal => Choice::Act(Action::Use { item: healing(view, me)? }),
        Command::GiveHealing => {
            Choice::Act(Action::Give { item: healing(view, me)?, to: most_hurt_friend(view, me)? })
        }
        Command::Lift => lift(view, me)?,
        Command::Descend => descend(play, view, me)?,
        Command::Stay => Choice::Act(Action::Stay),
        Command::Chat => Choice::Chat,
        Command::BackSoon => Choice::Send(ClientMessage::Leave),
        Command::Pause if view.party.paused_by.is_some() => Choice::Send(ClientMessage::Unpause),
        Command::Pause => Choice::Send(ClientMessage::Pause),
        Command::Vouch(yes) => play
            .session
            .state()
            .claim
            .map_or(Choice::Nothing, |hero| Choice::Send(ClientMessage::Vouch { hero, yes })),
        Command::Options => Choice::Options,
        Command::Run(dir) => Choice::Go(AutoMoveKind::Run(dir)),
        Command::Explore => {
            Choice::Go(AutoMoveKind::Explore { roam: play.settings.roam || play.autopilot.is_leashed() })
        }
        Command::Fight if bearer => return Err("You bear the fire, and cannot attack."),
        Command::Fight => Choice::Go(AutoMoveKind::Fight(None)),
        Command::Travel => Choice::Open(travel::travel),
        Command::Follow => travel::follow(play, view, me)?,
        Command::Guard => Choice::Go(AutoMoveKind::Guard),
        Command::Quick(slot) => {
            match pack::quick_use(
                view,
                play.quick.item(view, slot).ok_or("That slot is empty. The pack fills it.")?,
            ) {
                Choice::Aim(aiming) => Choice::Aim(Aiming { command, ..aiming }),
                other => other,
            }
        }
        Command::History => Choice::History,
        Command::Phrases => Choice::Open(travel::phrases),
        Command::Overview => Choice::Overview,
        Command::Bestiary => Choice::Open(menus::bestiary::bestiary),
        Command::Help => Choice::Help,
        Command::Menu if play.warning.is_some() || play.autopilot.outing().is_some() => Choice::Nothing,
        Command::Menu if play.session.state().held_act().is_some() => Choice::Send(ClientMessage::Cancel),
        Command::Menu => Choice::Open(menus::game),
        Command::Quit => Choice::Open(menus::quit),
    })
}

/// No step is sent ahead onto ground that has not been seen: it could be anything.
fn step(play: &GameScreen, view: &View, me: &Hero, dir: Dir) -> Choice {
    let known = |from: &protocol::Pos| *from == me.pos() || view.tile(from.step(dir)).is_some();
    let Some(from) = prediction::expected_cell(play, view, me).filter(known) else { return Choice::Nothing };
    let to = from.step(dir);
    match prediction::new_harm(view, me, from, to) {
        Some(harm) if play.warning.as_ref().is_none_or(|(cell, _)| *cell != to) => {
            Choice::Warn(to, harm.to_owned())
        }
        _ => Choice::Act(prediction::step(view, from, dir)),
    }
}

fn lift(view: &View, me: &Hero) -> Result<Choice, &'static str> {
    let fallen = view.heroes().filter(|hero| hero.state == HeroState::Down && hero.id != me.id);
    let friend = fallen.min_by_key(|hero| hero.pos().steps_to(me.pos())).ok_or("No friend is down.")?;
    if me.danger && view.party.embers == 0 {
        return Err("No embers are left. Win the fight, get clear of it, or take the stairs.");
    }
    Ok(match friend.pos().steps_to(me.pos()) {
        1 => Choice::Act(Action::Lift { target: friend.id }),
        _ => Choice::Go(AutoMoveKind::Approach(friend.id)),
    })
}

/// Away from the stairs, it goes to them.
fn descend(play: &GameScreen, view: &View, me: &Hero) -> Result<Choice, &'static str> {
    let here = prediction::expected_cell(play, view, me).unwrap_or(me.pos());
    let on_stairs = view.tile(here).is_some_and(|tile| tile.stairs);
    if on_stairs || view.party.call.is_some() || view.party.role == Role::Hearth {
        return Ok(Choice::Act(Action::Descend));
    }
    let stairs = nearby::stairs(view).ok_or("No one has found the stairs yet.")?;
    Ok(match here.dir_to(stairs).filter(|_| here.steps_to(stairs) == 1) {
        Some(dir) if play.autopilot.outing().is_none() => step(play, view, me, dir),
        _ => Choice::Go(AutoMoveKind::Travel(stairs)),
    })
}

fn shoot(view: &View, me: &Hero) -> Result<Choice, &'static str> {
    let aiming = Aiming::weapon(view.sheet(me.id).map_or(1, |sheet| sheet.range));
    if aiming.targets(view, me).is_empty() {
        return Err("No foe is within your weapon's reach.");
    }
    Ok(Choice::Aim(aiming))
}

fn ability(view: &View, me: &Hero, slot: usize) -> Result<Choice, &'static str> {
    let kind = view.sheet(me.id).and_then(|sheet| sheet.abilities.get(slot));
    let known = kind.and_then(|kind| Some((kind, view.look(kind)?.ability.as_ref()?)));
    let (kind, facts) = known.ok_or("You have no ability on that key yet.")?;
    if me.sparks < facts.cost {
        return Err("You have too few sparks. Kills win them back.");
    }
    let means = Means::Ability(kind.clone());
    Ok(Choice::Aim(Aiming { means, aim: facts.aim, command: Command::Ability(slot) }))
}

fn catcher(view: &View, me: &Hero) -> Result<Id, &'static str> {
    nearby::catchers(view, me)
        .first()
        .map(|hero| hero.id)
        .ok_or("No friend in your sight can catch the fire.")
}

fn healing(view: &View, me: &Hero) -> Result<Id, &'static str> {
    nearby::healing(view, me).ok_or("You have no healing potion.")
}

fn most_hurt_friend(view: &View, me: &Hero) -> Result<Id, &'static str> {
    nearby::friends_in_sight(view, me)
        .into_iter()
        .min_by_key(|hero| nearby::health_share(hero.hp, hero.max_hp))
        .map(|hero| hero.id)
        .ok_or("No friend is in your sight.")
}

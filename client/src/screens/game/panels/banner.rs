//! One line that always says what the game is waiting for.

use std::time::Duration;

use protocol::rules::is_missile_range;
use protocol::{Action, Hero, HeroState, Id, Item, Role, Status, View};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use tactics::AutoMoveKind;
use unicode_width::UnicodeWidthStr;

use super::{Scene, advice, hints};
use crate::screens::game::Part;
use crate::screens::game::aiming::Means;
use crate::screens::game::controls::mouse::Spot;
use crate::screens::game::text::describe::{capitalised, the};
use crate::screens::game::text::{describe, narrate};
use crate::screens::game::turn_alert::Summons;
use crate::settings::keymap::Command;
use crate::ui::{self, BANNER, FLAME, HARM, NIGHT, TEXT};

const NAME_COLUMNS: usize = 12;

enum Urgency {
    Calm,
    Act,
    Trouble,
}
use Urgency::*;

pub(super) fn draw(scene: Scene<'_>, buffer: &mut Buffer, area: Rect) {
    let lag = scene.play.lag.poor_round_trip().map(|time| format!(" lag {} ms ", time.as_millis()));
    let spectators = scene.play.session.state().table.as_ref().map_or(0, |(table, _)| table.spectators);
    let aside = lag.or((spectators > 0).then(|| format!(" {spectators} watching "))).unwrap_or_default();
    let width = usize::from(area.width).saturating_sub(1 + aside.width());
    let advice: Vec<String> = advice::advice(scene).into_iter().map(|advice| advice.text).collect();
    let (urgency, text) = [connection, spectating, standstill, chatting, pointing, peril, gathering]
        .into_iter()
        .find_map(|concern| concern(scene))
        .or_else(|| outing(scene).map(|(urgency, text)| (urgency, with_advice(text, &advice, width))))
        .or_else(|| turn(scene).map(|(urgency, text)| (urgency, with_advice(text, &advice, width))))
        .unwrap_or_else(|| calm(scene, &advice, width));
    let calling = scene.play.summons == Summons::Calling;
    let style = match urgency {
        _ if calling => Style::new().fg(NIGHT).bg(Color::Rgb(255, 255, 255)).bold(),
        Calm => Style::new().fg(TEXT).bg(BANNER),
        Act => Style::new().fg(NIGHT).bg(FLAME),
        Trouble => Style::new().fg(NIGHT).bg(HARM),
    };
    let text = ui::fit(&format!("{} {text}", if calling { " !!!" } else { "" }), width + 1);
    buffer.set_string(area.x, area.y, text + &aside, style);
    hints::pressing(scene)
        .first()
        .into_iter()
        .for_each(|&command| scene.play.spots.add(area, Spot::Command(command)));
}

fn spectating(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let Scene { view, me, play, .. } = scene;
    (play.part == Part::Spectator).then(|| {
        let pause =
            view.party.paused_by.map(|by| format!(" Paused by {}.", scene.name(by))).unwrap_or_default();
        (Calm, format!("Watching {}. {}{pause}", scene.name(me.id), narrate::arrival(view)))
    })
}

fn chatting(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let Scene { me, play, .. } = scene;
    let awaited = if me.ready && me.fight.is_some() {
        format!(" It is your move{}.", scene.patience(me.id))
    } else {
        String::new()
    };
    play.is_chatting().then(|| (Act, format!("Typing: no key moves you until Enter or Esc.{awaited}")))
}

/// What the game is doing for the player, or why it has stopped. Friends who wait or call come first.
fn outing(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let Scene { view, me, play, .. } = scene;
    let Some(outing) = play.autopilot.outing() else {
        let whose_move =
            if me.fight.is_some() { format!(" Your move{}.", scene.patience(me.id)) } else { String::new() };
        let notice = play.notice.as_ref().filter(|_| me.ready && view.party.call.is_none())?;
        return Some((Act, format!("{notice}{whose_move}")));
    };
    let name = |id| view.entity(id).map_or("it".into(), |it| the(&ui::clip(it.name(), 2 * NAME_COLUMNS)));
    let deed = match outing.kind() {
        AutoMoveKind::Explore { .. } => "Exploring".into(),
        AutoMoveKind::Travel(_) | AutoMoveKind::Run(_) => "On your way".into(),
        AutoMoveKind::Approach(id) => format!("Going to {}", name(id)),
        AutoMoveKind::Follow(id) => format!("Following {}", name(id)),
        AutoMoveKind::Guard => "On guard".into(),
        AutoMoveKind::Fight(foe) => match foe.filter(|&foe| view.entity(foe).is_some()) {
            Some(foe) => format!("Fighting {}", name(foe)),
            None => "Fighting".into(),
        },
    };
    let awaited = view.heroes().filter(|friend| !me.ready && friend.ready && friend.fight == me.fight);
    let awaited = describe::joined(awaited.map(|friend| scene.name(friend.id)).collect());
    let [stop, wait] = [Command::Menu, Command::Wait].map(|command| scene.key(command));
    Some((
        Calm,
        match awaited.is_empty() {
            true => format!("{deed}. {stop} stops."),
            // It holds nothing, so only a move of the player's own starts a friend's clock.
            false => format!("{deed}, and waiting for {awaited}. {stop} stops, [{wait}] hurries."),
        },
    ))
}

fn connection(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let session = &scene.play.session;
    match session.failure() {
        _ if scene.view.status != Status::Playing => {
            Some((Calm, format!("The run is over. {} opens the menu.", scene.key(Command::Menu))))
        }
        Some(_) => Some((Trouble, format!("Disconnected. {} opens the menu.", scene.key(Command::Menu)))),
        None if session.state().disconnect_reason.as_deref().is_some() => {
            Some((Trouble, "Reconnecting… The run is saved.".into()))
        }
        None => scene
            .play
            .lag
            .answer_due()
            .filter(|&due| due <= scene.now)
            .map(|_| (Trouble, "Waiting for the server to answer…".into())),
    }
}

/// Whatever keeps the hero from playing at all.
fn standstill(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let party = &scene.view.party;
    Some(if let Some(hero) = scene.play.session.state().claim {
        let (yes, no) = (scene.key(Command::Vouch(true)), scene.key(Command::Vouch(false)));
        (Act, format!("Someone asks to play {}. {yes} allows it, {no} refuses.", scene.name(hero)))
    } else if let Some(by) = party.paused_by {
        (Act, format!("Paused by {}. {} resumes.", scene.name(by), scene.key(Command::Pause)))
    } else if scene.play.session.state().has_stand_in {
        (Act, "A companion plays for you. Press any key to come back.".into())
    } else if scene.me.state == HeroState::Away {
        (Act, "You are away, and safe. Press any key to come back.".into())
    } else if party.vigil {
        (
            Trouble,
            format!(
                "All are down. Wait for a friend who is away, or give up in the menu ({}).",
                scene.key(Command::Menu)
            ),
        )
    } else if scene.me.state == HeroState::Down && party.embers == 0 {
        (Trouble, "You are down. With no embers, a friend can lift you only out of danger.".into())
    } else if scene.me.state == HeroState::Down {
        (
            Trouble,
            format!("You are down. A friend next to you can lift you with {}.", scene.key(Command::Lift)),
        )
    } else {
        return None;
    })
}

fn turn(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let Scene { view, me, play, .. } = scene;
    let table = play.session.state().table.as_ref().map(|(table, _)| table);
    if let Some(call) = &view.party.call {
        let seconds = scene.countdown(table.and_then(|table| table.stairs_ms));
        let left_behind = view.items().filter(|item| item.pos().is_some() && is_free_to(me, item)).count();
        let loot = if left_behind > 0 { format!(" Items left: {left_behind}.") } else { String::new() };
        let (go, stay) = (scene.key(Command::Descend), scene.key(Command::Stay));
        let way = if view.party.role == Role::Flight { "up" } else { "down" };
        return Some(match call.accepted.contains(&me.id) {
            true => (Calm, format!("Going {way} when all are ready{seconds}.{loot} {stay} stay")),
            false => (
                Act,
                format!(
                    "{} calls you {way} the stairs{seconds}.{loot} {go} go, {stay} stay",
                    scene.name(call.by)
                ),
            ),
        });
    }
    let in_my_fight = |hero: &&Hero| hero.id != me.id && hero.fight.is_some() && hero.fight == me.fight;
    // A companion that has moved is in no hurry.
    let is_named =
        |hero: &Hero, ready| hero.ready == ready && (ready || !play.session.state().is_companion(hero.id));
    let names = |ready: bool| {
        let friends = view.heroes().filter(in_my_fight).filter(|hero| is_named(hero, ready));
        describe::joined(
            friends.map(|hero| format!("{}{}", scene.name(hero.id), scene.patience(hero.id))).collect(),
        )
    };
    Some(match (me.ready, play.session.state().held_act()) {
        (false, Some(held)) => (
            Calm,
            format!(
                "Waiting for {}. Held: {}. {} takes it back.",
                names(true),
                held_deed(view, me, &held.action),
                scene.key(Command::Menu)
            ),
        ),
        (false, None) => (Calm, format!("Waiting for {}. You can choose your next move now.", names(true))),
        (true, _) if !names(false).is_empty() => {
            let (names, several) =
                (names(false), view.heroes().filter(|it| in_my_fight(it) && is_named(it, false)).count() > 1);
            (
                Act,
                format!(
                    "Your move{}. {names} {} for you.",
                    scene.patience(me.id),
                    if several { "wait" } else { "waits" }
                ),
            )
        }
        (true, _) => return None,
    })
}

/// Where the party is gives way to advice, if there is no room for both.
fn calm(scene: Scene<'_>, advice: &[String], width: usize) -> (Urgency, String) {
    let party = &scene.view.party;
    let practice = if party.practice { "Practice · " } else { "" };
    let place = match party.role {
        Role::Hearth | Role::Flight => format!("{practice}{}", party.place),
        _ => format!("{practice}Floor {} · {}", scene.view.depth, party.place),
    };
    match advice {
        [] if scene.me.fight.is_some() => (Calm, format!("{place} · Your move")),
        [first, rest @ ..] if place.width() + first.width() + 3 > width => {
            (Calm, with_advice(first.clone(), rest, width))
        }
        _ => (Calm, with_advice(place, advice, width)),
    }
}

fn with_advice(text: String, advice: &[String], width: usize) -> String {
    advice.iter().fold(text, |text, more| {
        let longer = format!("{} · {more}", text.trim_end_matches('.'));
        if longer.width() <= width { longer } else { text }
    })
}

/// What the player must weigh before their next key.
fn peril(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let Scene { view, me, play, .. } = scene;
    if let Some((_, harm)) = &play.warning {
        return Some((Trouble, format!("Step into {}? Press the key again to do it.", the(harm))));
    }
    let mark = view.hazards.mark_at(me.pos()).filter(|_| me.ready)?;
    Some((Trouble, format!("Move{}! You are in the way of {}.", scene.patience(me.id), mark.name)))
}

fn pointing(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let (Scene { view, me, .. }, cursor) = (scene, scene.cursor()?);
    let aiming = cursor.aiming.as_ref()?;
    let what = aiming.kind(view).map_or("", |kind| describe::name(view, kind));
    let deed = match aiming.means {
        Means::Weapon if is_missile_range(aiming.aim.range) => "Shoot".into(),
        Means::Weapon => "Strike".into(),
        Means::Thrown(_) => format!("Throw {}", the(what)),
        Means::Fire => "Throw the fire".into(),
        Means::Ability(_) | Means::Wand(_) => capitalised(what),
    };
    let whom = match view.actor_at(cursor.at) {
        _ if cursor.is_fixed() => String::new(),
        Some(actor) if actor.id() == me.id => " → yourself".into(),
        Some(actor) => format!(" → {}", ui::clip(actor.name(), 2 * NAME_COLUMNS)),
        None => " → this cell".into(),
    };
    let clock = scene.patience(me.id);
    Some(match aiming.fault(view, me, cursor.at) {
        Some(fault) => (Trouble, format!("{deed}{clock}. {fault}")),
        None => (
            Act,
            format!(
                "{deed}{whom}{clock}. {} confirms.",
                scene.key(aiming.command).char().map_or("Enter".into(), String::from)
            ),
        ),
    })
}

fn gathering(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let Scene { view, me, .. } = scene;
    let call = view.party.call.as_ref().filter(|_| view.party.role == Role::Hearth)?;
    let names = |ready: bool| {
        let present = view.heroes().filter(|hero| hero.state == HeroState::Standing);
        let chosen = present.filter(|hero| call.accepted.contains(&hero.id) == ready);
        ui::clip(&chosen.map(|hero| scene.name(hero.id)).collect::<Vec<_>>().join(", "), 2 * NAME_COLUMNS)
    };
    let [class, go, stay] =
        [Command::Class, Command::Descend, Command::Stay].map(|command| scene.key(command));
    Some(match call.accepted.contains(&me.id) {
        true => (Calm, format!("You are ready. Waiting for {}. {stay} not yet", names(false))),
        false => (Act, format!("Ready: {}. {go} says you are too, {class} chooses a class.", names(true))),
    })
}

/// Neither a ware, nor one of the picks that the hero has passed over.
fn is_free_to(hero: &Hero, item: &Item) -> bool {
    item.price.is_none() && item.picked_by.as_ref().is_none_or(|heroes| !heroes.contains(&hero.id))
}

fn held_deed(view: &View, me: &Hero, action: &Action) -> String {
    let name = |id: &Id| view.entity(*id).map_or("it".into(), |it| ui::clip(it.name(), NAME_COLUMNS));
    match action {
        Action::Move { target: Some(foe), .. } | Action::Shoot { target: Some(foe), .. } => {
            format!("attack {}", name(foe))
        }
        Action::Move { dir, .. } => format!("step {}", narrate::bearing(me.pos(), me.pos().step(*dir))),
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

impl Scene<'_> {
    /// Cut short, so that the keys that follow it stay on the line.
    fn name(&self, hero: Id) -> String {
        let name = self.view.entity(hero).map_or("someone", |hero| hero.name());
        ui::clip(name, NAME_COLUMNS)
    }

    fn patience(&self, hero: Id) -> String {
        let clock = self
            .play
            .session
            .state()
            .table
            .as_ref()
            .and_then(|(table, _)| table.awaited.iter().find(|clock| clock.hero == hero));
        self.countdown(clock.and_then(|clock| clock.ms))
    }

    /// What is left now of a time in the table, in brackets.
    fn countdown(&self, ms: Option<u64>) -> String {
        let Some((ms, (_, heard_at))) = ms.zip(self.play.session.state().table.as_ref()) else {
            return String::new();
        };
        let left = Duration::from_millis(ms).saturating_sub(self.now - *heard_at);
        format!(" ({}s)", left.as_millis().div_ceil(1000))
    }
}

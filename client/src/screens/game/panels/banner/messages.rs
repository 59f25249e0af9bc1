//! Each function returns the banner's message for one situation, or `None` if that situation does not apply.

use protocol::{Hero, HeroState, Item, Role, Status, View};
use tactics::AutoMoveKind::*;
use unicode_width::UnicodeWidthStr;

use super::Urgency::{Info, Prompt, Warning};
use super::phrases::{NAME_COLUMNS, any_input, countdown, name, time_to_move};
use super::{AutoMover, Context, LagMeter, Message, hurrying};
use crate::input::Key;
use crate::screens::game::obvious_action::simplest_command;
use crate::screens::game::text::{actions, route};
use crate::session::ConsentRequest;
use crate::settings::keymap::Command;
use crate::ui;
use crate::ui::grammar::{joined, the};

pub(super) fn connection(cx: Context<'_>, lag: &LagMeter) -> Option<Message> {
    let with_menu = |message: Message| message.button(cx, Command::Menu, "opens the menu.");
    Some(if cx.view.status != Status::Playing {
        with_menu(Message::new(Info, "The run is over."))
    } else if cx.game.failure().is_some() {
        with_menu(Message::new(Warning, "Disconnected."))
    } else if cx.game.disconnect_reason.is_some() && cx.game.came_by_tunnel {
        Message::new(Warning, "Reconnecting. If the host sends a new link, paste it here.")
            .aside(format!("{} quits.", cx.key(Command::Quit)))
    } else if cx.game.disconnect_reason.is_some() {
        Message::new(Warning, "Reconnecting until the host is back. The run is saved.")
            .aside(format!("{} quits.", cx.key(Command::Quit)))
    } else if lag.overdue_at()? <= cx.now {
        Message::new(Warning, "Waiting for the server to answer…")
    } else {
        return None;
    })
}

pub(super) fn spectating(cx: Context<'_>, width: usize) -> Option<Message> {
    cx.game.is_spectator.then(|| {
        let pause = cx
            .view
            .party
            .paused_by
            .map(|by| format!(" Paused by {}.", name(cx.view, by)))
            .unwrap_or_default();
        let watching = format!("Watching {}. ", name(cx.view, cx.me.id));
        let news = match cx.view.route.next_fork().filter(|_| cx.view.party.call.is_some()) {
            Some(fork) => route::tally(fork, width.saturating_sub(watching.width() + pause.width())) + ".",
            None => route::place(cx.view, ": ") + ".",
        };
        Message::new(Info, format!("{watching}{news}{pause}"))
    })
}

pub(super) fn cannot_play(cx @ Context { game, view, me, .. }: Context<'_>) -> Option<Message> {
    Some(if let Some(request) = game.consent_request() {
        let question = match request {
            ConsentRequest::Claim(hero) => format!("Someone asks to play {}.", name(view, *hero)),
            ConsentRequest::Applicant { name, .. } => {
                format!("{} asks to join.", ui::clip(name, NAME_COLUMNS))
            }
        };
        Message::new(Prompt, question).button(cx, Command::Vouch(true), "allows it,").button(
            cx,
            Command::Vouch(false),
            "refuses.",
        )
    } else if let Some(by) = view.party.paused_by {
        Message::new(Prompt, format!("Paused by {}.", name(view, by))).button(cx, Command::Pause, "resumes.")
    } else if game.has_stand_in {
        Message::new(Prompt, format!("A companion plays for you. {} to come back.", any_input(cx)))
    } else if me.state == HeroState::Away {
        Message::new(Prompt, format!("You are away, and safe. {} to come back.", any_input(cx)))
    } else if view.party.vigil {
        Message::new(Warning, "All are down. Wait for a friend who is away, or give up.").button(
            cx,
            Command::Menu,
            "opens the menu.",
        )
    } else if let Some(message) = hurrying::while_down(cx) {
        message
    } else if me.state == HeroState::Down && view.party.embers == 0 {
        Message::new(Warning, "You are down. With no embers, a friend can lift you only out of danger.")
    } else if me.state == HeroState::Down {
        Message::new(Warning, "You are down. A friend next to you can lift you.")
    } else {
        return None;
    })
}

/// Says why a key that is held, or pressed quickly again and again, has stopped working.
pub(super) fn held_key(key: Key, mover: &AutoMover, width: usize) -> Option<Message> {
    let remedy = format!("Pause, then press {} again.", key.label());
    let reasons = mover.notice.iter().map(|notice| &*notice.text).chain(["Look first."]);
    reasons.map(|reason| Message::new(Prompt, reason).text(&remedy)).find(|message| message.width() <= width)
}

pub(super) fn hearth(cx: Context<'_>, is_after_lesson: bool) -> Message {
    match is_after_lesson {
        true => Message::new(Prompt, "The lesson is over. Get ready again, for the real run."),
        false => {
            Message::new(Info, format!("{} · The hearth: choose your class, and get ready", place(cx.view)))
        }
    }
}

pub(super) fn ready_check(cx: Context<'_>) -> Option<Message> {
    cx.view.party.call.as_ref().filter(|_| cx.is_at_hearth())?;
    let names = |ready: bool| {
        let standing = cx.view.heroes().filter(|hero| hero.state == HeroState::Standing);
        let heroes = standing.filter(|hero| cx.has_accepted_call(hero.id) == ready);
        ui::clip(&heroes.map(|hero| name(cx.view, hero.id)).collect::<Vec<_>>().join(", "), 2 * NAME_COLUMNS)
    };
    Some(if cx.has_accepted_call(cx.me.id) {
        let waiting = hurrying::waiting_for(cx, "You are ready.", Command::Hurry);
        let waiting = waiting
            .unwrap_or_else(|| Message::new(Info, format!("You are ready. Waiting for {}.", names(false))));
        waiting.button(cx, Command::Stay, "not yet")
    } else {
        Message::new(Prompt, format!("Ready: {}.", names(true))).button(
            cx,
            Command::Descend,
            "gets ready too.",
        )
    })
}

pub(super) fn auto_move(cx @ Context { view, me, .. }: Context<'_>, mover: &AutoMover) -> Option<Message> {
    let Some(auto_move) = mover.current() else {
        let notice = mover.notice.as_ref().filter(|_| me.ready && view.party.call.is_none())?;
        let message = Message::new(Prompt, &notice.text);
        let message = notice.advice.iter().fold(message, |message, &(command, words)| {
            message.button(cx, simplest_command(cx, command), words)
        });
        return Some(
            message.text(me.fight.map(|_| format!("Your move{}.", time_to_move(cx, me))).unwrap_or_default()),
        );
    };
    let target = |id| view.entity(id).map_or("it".into(), |it| the(&ui::clip(it.name(), 2 * NAME_COLUMNS)));
    let doing = match auto_move.kind() {
        Explore { .. } => "Exploring".into(),
        Travel(_) | Run(_) => "On your way".into(),
        Approach(id) => format!("Going to {}", target(id)),
        Follow(id) => format!("Following {}", target(id)),
        Guard => "On guard".into(),
        Fight(Some(foe)) if view.entity(foe).is_some() => format!("Fighting {}", target(foe)),
        Fight(_) => "Fighting".into(),
    };
    let awaited = view.heroes().filter(|friend| !me.ready && friend.ready && friend.fight == me.fight);
    let awaited = joined(awaited.map(|friend| name(view, friend.id)).collect());
    let (doing, hurry) =
        (format!("{doing}."), if mover.is_fighting() { Command::Fight } else { Command::Hurry });
    let message = match awaited.is_empty() {
        false if let Some(waiting) = hurrying::waiting_for(cx, &doing, hurry) => waiting,
        // On an older server, only a held action starts the friends' patience clocks.
        false if !cx.game.server_accepts("hurry") => Message::new(
            Info,
            format!("{doing} Waiting for {awaited}."),
        )
        .button(cx, Command::Wait, "hurries them."),
        _ => Message::new(Info, doing),
    };
    Some(message.button(cx, Command::Menu, "stops."))
}

pub(super) fn stairs_call(cx: Context<'_>, width: usize) -> Option<Message> {
    let call = cx.view.party.call.as_ref()?;
    let time = countdown(cx, cx.game.table().and_then(|table| table.stairs_ms));
    let is_free = |item: &&Item| item.price.is_none() && !cx.has_had_pick(item);
    let items_left = cx.view.items().filter(|item| item.pos().is_some()).filter(is_free).count();
    let (caller, fork, is_going) =
        (name(cx.view, call.by), cx.view.route.next_fork(), cx.has_accepted_call(cx.me.id));
    let with_answers = |text: String| {
        let message = Message::new(if is_going { Info } else { Prompt }, text);
        let go = if cx.is_asked_to_vote() { "vote," } else { "go," };
        let message = if is_going {
            message
        } else {
            message.button(
                cx,
                cx.for_keys_or_touch(simplest_command(cx, Command::Descend), Command::Descend),
                go,
            )
        };
        message.button(cx, Command::Stay, "stay")
    };
    let way = if cx.view.party.role == Role::Flight { "up" } else { "down" };
    let news = match (fork, is_going) {
        (Some(fork), _) => {
            let start =
                if is_going { format!("Going down{time}: ") } else { format!("{caller} calls{time}: ") };
            // `tally` allows for a separator after the last way too, hence the two spare columns.
            let room = (width + 2).saturating_sub(with_answers(format!("{start}.")).width());
            format!("{start}{}.", route::tally(fork, room))
        }
        (None, true) => format!("Going {way} when all are ready{time}."),
        (None, false) => format!("{caller} calls you {way} the stairs{time}."),
    };
    let with_loot = with_answers(format!("{news} Items not taken: {items_left}."));
    Some(if items_left > 0 && with_loot.width() <= width { with_loot } else { with_answers(news) })
}

pub(super) fn whose_turn(cx: Context<'_>) -> Option<Message> {
    let in_my_fight = |hero: &&Hero| hero.fight.is_some() && hero.fight == cx.me.fight;
    let (to_move, mut moved): (Vec<_>, Vec<_>) =
        cx.friends().filter(in_my_fight).partition(|hero| hero.ready);
    moved.retain(|hero| !cx.game.is_companion(hero.id));
    let names = |heroes: &[&Hero]| {
        joined(heroes.iter().map(|it| name(cx.view, it.id) + &time_to_move(cx, it)).collect())
    };
    if cx.me.ready {
        let (time, wait) = (time_to_move(cx, cx.me), if moved.len() > 1 { "wait" } else { "waits" });
        let message = Message::new(Prompt, format!("Your move{time}. {} {wait} for you.", names(&moved)));
        return (!moved.is_empty()).then(|| hurrying::with_clock_explained(cx, message, "you"));
    }
    let waiting = Message::new(Info, format!("Waiting for {}.", names(&to_move)));
    Some(match cx.game.held_act() {
        Some(act) => waiting.text(format!("Held: {}.", actions::name(cx.view, cx.me, &act.action))).button(
            cx,
            Command::Menu,
            "takes it back.",
        ),
        None => hurrying::waiting_for(cx, "", Command::Hurry)
            .unwrap_or(waiting)
            .text("You can choose your next move now."),
    })
}

pub(super) fn place(view: &View) -> String {
    let practice = if view.party.practice { "Practice · " } else { "" };
    let rung = match view.party.rungs.len() {
        0 => String::new(),
        rung => format!("Rung {rung} · "),
    };
    format!("{practice}{rung}{}", route::place(view, " · "))
}

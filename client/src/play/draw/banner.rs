//! One line that always says what the game is waiting for.

use std::time::Duration;

use protocol::{Action, Hero, HeroState, Id, Status};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

use super::Scene;
use crate::play::intent;
use crate::play::keymap::{Command, key_for};
use crate::ui::{self, FLAME, HARM, NIGHT, TEXT};

const NAME_COLUMNS: usize = 12;

enum Urgency {
    Calm,
    Act,
    Trouble,
}
use Urgency::*;

pub(super) fn draw(scene: Scene<'_>, buffer: &mut Buffer, area: Rect) {
    let (urgency, text) = connection(scene)
        .or_else(|| standstill(scene))
        .or_else(|| turn(scene))
        .unwrap_or_else(|| calm(scene));
    let style = match urgency {
        Calm => Style::new().fg(TEXT).bg(Color::Rgb(40, 32, 26)),
        Act => Style::new().fg(NIGHT).bg(FLAME),
        Trouble => Style::new().fg(NIGHT).bg(HARM),
    };
    buffer.set_string(area.x, area.y, ui::fit(&format!(" {text}"), area.width.into()), style);
}

fn connection(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let link = &scene.play.link;
    match link.failure() {
        _ if scene.view.status != Status::Playing => {
            Some((Calm, format!("The run is over. {} opens the menu.", key_for(Command::Menu))))
        }
        Some(_) => Some((Trouble, format!("Disconnected. {} opens the menu.", key_for(Command::Menu)))),
        None if link.trouble().is_some() => Some((Trouble, "Reconnecting… The run is saved.".into())),
        None => scene
            .play
            .answer_due
            .filter(|&due| due <= scene.now)
            .map(|_| (Trouble, "Waiting for the server to answer…".into())),
    }
}

/// Whatever keeps the hero from playing at all.
fn standstill(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let party = &scene.view.party;
    Some(if let Some(hero) = scene.play.claim {
        let (yes, no) = (key_for(Command::Vouch(true)), key_for(Command::Vouch(false)));
        (Act, format!("Someone asks to play {}. {yes} allows it, {no} refuses.", scene.name(hero)))
    } else if let Some(by) = party.paused_by {
        (Act, format!("Paused by {}. {} resumes.", scene.name(by), key_for(Command::Pause)))
    } else if scene.me.state == HeroState::Away {
        (Act, "You are away, and safe. Press any key to come back.".into())
    } else if party.vigil {
        (
            Trouble,
            format!(
                "All are down. Wait for a friend who is away, or give up in the menu ({}).",
                key_for(Command::Menu)
            ),
        )
    } else if scene.me.state == HeroState::Down {
        (
            Trouble,
            format!("You are down. A friend next to you can raise you with {}.", key_for(Command::Lift)),
        )
    } else {
        return None;
    })
}

fn turn(scene: Scene<'_>) -> Option<(Urgency, String)> {
    let Scene { view, me, play, .. } = scene;
    let table = play.link.table().map(|(table, _)| table);
    if let Some(call) = &view.party.call {
        let seconds = scene.countdown(table.and_then(|table| table.stairs_ms));
        let left_behind = view.items().filter(|item| item.pos().is_some()).count();
        let loot = if left_behind > 0 { format!(" Items left: {left_behind}.") } else { String::new() };
        let (go, stay) = (key_for(Command::Descend), key_for(Command::Stay));
        return Some(match call.accepted.contains(&me.id) {
            true => (Calm, format!("Going down when all are ready{seconds}.{loot} {stay} stay")),
            false => (
                Act,
                format!(
                    "{} calls you down the stairs{seconds}.{loot} {go} go, {stay} stay",
                    scene.name(call.by)
                ),
            ),
        });
    }
    let in_my_fight = |hero: &&Hero| hero.id != me.id && hero.fight.is_some() && hero.fight == me.fight;
    let names = |ready: bool| {
        let friends = view.heroes().filter(in_my_fight).filter(|hero| hero.ready == ready);
        friends
            .map(|hero| format!("{}{}", scene.name(hero.id), scene.patience(hero.id)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    Some(match (me.ready, play.link.held()) {
        (false, Some(held)) => (
            Calm,
            format!(
                "Waiting for {}. Next: {}. {} takes it back.",
                names(true),
                describe(&held.action),
                key_for(Command::Menu)
            ),
        ),
        (false, None) => (Calm, format!("Waiting for {}. You can choose your next move now.", names(true))),
        (true, _) if !names(false).is_empty() => {
            (Act, format!("Your move{}. Waiting for you: {}.", scene.patience(me.id), names(false)))
        }
        (true, _) => return None,
    })
}

fn calm(scene: Scene<'_>) -> (Urgency, String) {
    let Scene { view, me, .. } = scene;
    let advice = if let Some(friend) = intent::fallen_beside(view, me) {
        format!(
            "{} raises {}{}",
            key_for(Command::Lift),
            friend.name,
            if me.danger { ", for an ember" } else { "" }
        )
    } else if view.tile(me.pos()).is_some_and(|tile| tile.stairs) {
        format!("{} takes the stairs", key_for(Command::Descend))
    } else if let Some(item) = view.items().find(|item| item.pos() == Some(me.pos())) {
        format!("{} picks up the {}", key_for(Command::PickUp), item.name)
    } else if me.fight.is_some() {
        "Your move".into()
    } else {
        return (Calm, format!("Floor {} · {}", view.depth, view.party.place));
    };
    (Calm, format!("Floor {} · {} · {advice}", view.depth, view.party.place))
}

fn describe(action: &Action) -> &'static str {
    match action {
        Action::Move { target: Some(_), .. } => "attack",
        Action::Move { .. } => "step",
        Action::Wait => "wait",
        Action::Lift { .. } => "raise",
        _ => "use your pack",
    }
}

impl Scene<'_> {
    /// Cut short, so that the keys that follow it stay on the line.
    fn name(&self, hero: Id) -> String {
        let name = self.view.entity(hero).map_or("someone", |hero| hero.name());
        ui::fit(name, NAME_COLUMNS).trim_end().to_owned()
    }

    fn patience(&self, hero: Id) -> String {
        let clock = self
            .play
            .link
            .table()
            .and_then(|(table, _)| table.awaited.iter().find(|clock| clock.hero == hero));
        self.countdown(clock.and_then(|clock| clock.ms))
    }

    /// What is left now of a time in the table, in brackets.
    fn countdown(&self, ms: Option<u64>) -> String {
        let Some((ms, (_, heard_at))) = ms.zip(self.play.link.table()) else { return String::new() };
        let left = Duration::from_millis(ms).saturating_sub(self.now - *heard_at);
        format!(" ({}s)", left.as_millis().div_ceil(1000))
    }
}

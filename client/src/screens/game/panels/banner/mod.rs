//! The top line of the game screen, which always says what the game is waiting for.

mod danger;
mod hurrying;
mod message;
mod messages;
mod overlays;
mod phrases;

use message::{Message, Part, Urgency};
use ratatui::prelude::*;
use unicode_width::UnicodeWidthStr;

use crate::input::ClickTarget;
use crate::screens::game::advice::{self, Advice};
use crate::screens::game::obvious_action::simplest_command;
use crate::screens::game::overlay::Overlay;
use crate::screens::game::{AutoMover, Context, HearthScreen, InputGuards, LagMeter};
use crate::settings::keymap::Command;
use crate::ui::grammar::{capitalised, imperative};
use crate::ui::{self, BANNER, FLAME, HARM, HitMap, NIGHT, TEXT};
use crate::web::{self, Button, Piece};

/// The most characters in a page's banner.
const DESKTOP_CHARS: usize = 110;
const PHONE_CHARS: usize = 72;

pub(crate) struct Banner<'a> {
    pub cx: Context<'a>,
    pub lag: &'a LagMeter,
    pub auto_mover: &'a AutoMover,
    pub overlay: Option<&'a Overlay>,
    pub guards: &'a InputGuards,
    /// The hearth's screen, if it is shown.
    pub hearth: Option<&'a HearthScreen>,
    pub is_alerting: bool,
}

impl Banner<'_> {
    pub(crate) fn draw(&self, buffer: &mut Buffer, area: Rect, hit_map: &HitMap) {
        let corner = self.corner().map(|words| format!(" {words} ")).unwrap_or_default();
        let start = if self.is_alerting { " !!! " } else { " " };
        let width = usize::from(area.width).saturating_sub(start.len() + corner.width());
        let message = self.usable_message(width);
        let style = match message.urgency {
            _ if self.is_alerting => Style::new().fg(NIGHT).bg(Color::Rgb(255, 255, 255)).bold(),
            Urgency::Info => Style::new().fg(TEXT).bg(BANNER),
            Urgency::Prompt => Style::new().fg(NIGHT).bg(FLAME),
            Urgency::Warning => Style::new().fg(NIGHT).bg(HARM),
        };
        let text: Vec<&str> = message.parts.iter().map(|part| &*part.text).collect();
        buffer.set_string(
            area.x,
            area.y,
            format!("{start}{}{corner}", ui::fit(&text.join(" "), width)),
            style,
        );

        let mut button = Rect { x: area.x + start.len() as u16, ..area };
        for part in &message.parts {
            button.width = part.text.width().min(width) as u16;
            if let Some(key) = part.key {
                hit_map.add(button, ClickTarget::Key(key));
                buffer.set_style(button.intersection(area), Style::new().bold());
            }
            button.x = button.right().saturating_add(1);
        }
    }

    pub(crate) fn to_web(&self) -> web::Banner {
        let message = self.usable_message(self.cx.for_keys_or_touch(DESKTOP_CHARS, PHONE_CHARS));
        let (cx, is_aiming) = (self.cx, matches!(self.overlay, Some(Overlay::Cursor(_))));
        let piece = |Part { text, key, words_at }: &Part| {
            let words = protocol::text::printable(text.get(*words_at..).unwrap_or_default());
            let order = words.trim_end_matches(['.', ',']);
            Some(match *key {
                Some(key) if !cx.settings.is_touch() => Piece::Button(Button::key(order, key)),
                // A touch screen has a large button for each of these two.
                Some(_) if is_aiming => return None,
                Some(key) if key == cx.key(Command::Interact) => {
                    Piece::Words(format!("▸ {}", capitalised(&imperative(order))))
                }
                Some(key) => Piece::Button(Button::key(&imperative(order), key)),
                None => Piece::Words(words),
            })
        };
        // A button needs no dot to set it apart.
        let is_before_button = |nth: usize| message.parts.get(nth + 1).is_some_and(|next| next.key.is_some());
        let parts = message
            .parts
            .iter()
            .enumerate()
            .filter(|&(nth, part)| part.text != "·" || !is_before_button(nth));
        let pieces = parts.filter_map(|(_, part)| piece(part)).collect();
        let urgency = match message.urgency {
            _ if self.is_alerting => "alert",
            Urgency::Info => "info",
            Urgency::Prompt => "prompt",
            Urgency::Warning => "warning",
        };
        web::Banner { urgency, pieces, corner: self.corner().unwrap_or_default() }
    }

    fn corner(&self) -> Option<String> {
        match (self.lag.noticeable_lag(), self.cx.game.table().map(|table| table.spectators)) {
            (Some(lag), _) => Some(format!("lag {} ms", lag.as_millis())),
            (None, Some(spectators @ 1..)) => Some(format!("{spectators} watching")),
            _ => None,
        }
    }

    /// The message, without its buttons if a menu is open, since the menu would take their keys.
    fn usable_message(&self, width: usize) -> Message {
        let mut message = self.message(width);
        message.parts.retain(|part| {
            part.key.is_none() || !self.has_menu() || self.cx.game.consent_request().is_some()
        });
        message
    }

    fn has_menu(&self) -> bool {
        !matches!(self.overlay, None | Some(Overlay::Chat | Overlay::Cursor(_) | Overlay::Diagonal(_)))
    }

    /// Picks the most urgent message. If nothing is urgent, appends as much advice as fits in `width`.
    fn message(&self, width: usize) -> Message {
        let cx = self.cx;
        let urgent = messages::connection(cx, self.lag)
            .or_else(|| messages::spectating(cx, width))
            .or_else(|| messages::cannot_play(cx))
            .or_else(|| hurrying::being_hurried(cx))
            .or_else(|| overlays::message(cx, self.overlay?))
            .or_else(|| danger::warning(cx, self.guards.step_warning.as_ref()))
            .or_else(|| messages::held_key(self.guards.repeat.blocked_key()?, self.auto_mover, width))
            .or_else(|| messages::ready_check(cx))
            .or_else(|| Some(messages::hearth(cx, self.hearth?.is_after_lesson)));
        if let Some(message) = urgent {
            return message.fitted(width);
        }
        let mut advice = if self.overlay.is_none() { advice::advice(cx) } else { Vec::new() };
        advice
            .retain(|advice| advice.command != Some(Command::Follow) || self.auto_mover.current().is_none());
        if self.auto_mover.has_found_no_way() && simplest_command(cx, Command::Descend) == Command::Interact {
            advice.retain(|advice| advice.command != Some(Command::Interact));
        }
        let mut advice = advice.into_iter().peekable();
        let with = |message: Message, Advice { command, words }: &Advice| match *command {
            Some(command) => message.button(cx, command, words),
            None => message.text(words),
        };
        let routine = messages::auto_move(cx, self.auto_mover)
            .or_else(|| messages::stairs_call(cx, width))
            .or_else(|| messages::whose_turn(cx))
            .or_else(|| hurrying::at_the_stairs(cx));
        let message = routine.map(|message| message.fitted(width)).unwrap_or_else(|| {
            let place = Message::new(Urgency::Info, messages::place(cx.view));
            match advice.peek() {
                None if cx.me.fight.is_some() => place.text("· Your move"),
                Some(first) if with(place.clone().text("·"), first).width() > width => {
                    with(Message::new(Urgency::Info, ""), first)
                }
                _ => place,
            }
        });
        advice.fold(message, |message, advice| {
            let is_said = advice.command.is_some_and(|command| message.has_button(cx.key(command)));
            let is_said = is_said || message.parts.iter().any(|part| part.text == advice.words);
            let mut longer = message.clone();
            longer
                .parts
                .last_mut()
                .into_iter()
                .for_each(|last| last.text = last.text.trim_end_matches('.').into());
            Some(with(longer.text("·"), &advice))
                .filter(|longer| !is_said && longer.width() <= width)
                .unwrap_or(message)
        })
    }
}

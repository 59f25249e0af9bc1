//! The top line of the game screen, which always says what the game is waiting for.

mod hurrying;
mod messages;

use ratatui::prelude::*;
use unicode_width::UnicodeWidthStr;

use crate::screens::game::intent::StepWarning;
use crate::screens::game::overlay::Cursor;
use crate::screens::game::{AutoMover, ClickTarget, Context, LagMeter, advice};
use crate::ui::{self, BANNER, FLAME, HARM, HitMap, NIGHT, TEXT};

enum Urgency {
    Info,
    Prompt,
    Warning,
}

type Message = (Urgency, String);

pub(crate) struct Banner<'a> {
    pub cx: Context<'a>,
    pub lag: &'a LagMeter,
    pub auto_mover: &'a AutoMover,
    pub cursor: Option<&'a Cursor>,
    pub step_warning: Option<&'a StepWarning>,
    pub is_chatting: bool,
    pub is_alerting: bool,
}

impl Banner<'_> {
    pub(crate) fn draw(&self, buffer: &mut Buffer, area: Rect, hit_map: &HitMap<ClickTarget>) {
        let corner = match (self.lag.noticeable_lag(), self.cx.game.table().map(|table| table.spectators)) {
            (Some(lag), _) => format!(" lag {} ms ", lag.as_millis()),
            (None, Some(spectators @ 1..)) => format!(" {spectators} watching "),
            _ => String::new(),
        };
        let width = usize::from(area.width).saturating_sub(1 + corner.width());
        let (urgency, text) = self.message(width);
        let style = match urgency {
            _ if self.is_alerting => Style::new().fg(NIGHT).bg(Color::Rgb(255, 255, 255)).bold(),
            Urgency::Info => Style::new().fg(TEXT).bg(BANNER),
            Urgency::Prompt => Style::new().fg(NIGHT).bg(FLAME),
            Urgency::Warning => Style::new().fg(NIGHT).bg(HARM),
        };
        let text = ui::fit(&format!("{} {text}", if self.is_alerting { " !!!" } else { "" }), width + 1);
        buffer.set_string(area.x, area.y, text + &corner, style);
        if let Some(command) = advice::suggested_commands(self.cx).next() {
            hit_map.add(area, ClickTarget::Command(command));
        }
    }

    /// Picks the most urgent message. If nothing is urgent, appends as much advice as fits in `width`.
    fn message(&self, width: usize) -> Message {
        let cx = self.cx;
        let urgent = messages::connection(cx, self.lag)
            .or_else(|| messages::spectating(cx, width))
            .or_else(|| messages::cannot_play(cx))
            .or_else(|| hurrying::being_hurried(cx))
            .or_else(|| self.is_chatting.then(|| messages::chatting(cx)))
            .or_else(|| messages::aiming(cx, self.cursor?))
            .or_else(|| messages::danger(cx, self.step_warning))
            .or_else(|| messages::ready_check(cx));
        if let Some(message) = urgent {
            return message;
        }
        let mut advice: Vec<String> = advice::advice(cx).into_iter().map(|advice| advice.text).collect();
        let routine = messages::auto_move(cx, self.auto_mover)
            .or_else(|| messages::stairs_call(cx, width))
            .or_else(|| messages::whose_turn(cx))
            .or_else(|| hurrying::at_the_stairs(cx));
        let (urgency, text) = routine.unwrap_or_else(|| {
            let place = messages::place(cx.view);
            let text = match advice.first() {
                None if cx.me.fight.is_some() => format!("{place} · Your move"),
                Some(first) if place.width() + first.width() + 3 > width => advice.remove(0),
                _ => place,
            };
            (Urgency::Info, text)
        });
        let append_if_fits = |text: String, advice: &String| {
            let longer = format!("{} · {advice}", text.trim_end_matches('.'));
            if longer.width() <= width { longer } else { text }
        };
        (urgency, advice.iter().fold(text, append_if_fits))
    }
}

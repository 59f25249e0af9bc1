use std::time::Instant;

use protocol::Status;
use ratatui::prelude::*;
use ratatui::widgets::Clear;

use super::{NORMAL_SPEED_INDEX, ReplayScreen, SPEEDS};
use crate::input::{ClickTarget, Key};
use crate::screens::game::place_name;
use crate::ui::{self, BANNER, FAINT, FLAME, GOOD, HARM, Hint, Menu, NIGHT, TEXT};

const STATE_WIDTH: u16 = 9;

pub(super) fn key_help() -> Menu<()> {
    let keys = [
        ("Space", "Pause, or play"),
        (", .", "One step back, or on"),
        ("← →", "Ten seconds, or a minute with Shift"),
        ("[ ]", "A floor back, or on"),
        ("0-9 Home End", "To a tenth of the run, its start or its end"),
        ("+ -", "Faster, or slower"),
        ("Tab", "Follow the next hero"),
        ("m", "Show the route"),
        ("e", "Export a file for a friend"),
        ("Mouse", "Click the bar, or turn the wheel, to seek"),
    ];
    Menu::new("Watching a replay").table(keys.map(|(key, what)| (format!("{key:14}{what}"), TEXT)).into())
}

impl ReplayScreen {
    pub(crate) fn draw(&self, frame: &mut Frame<'_>, now: Instant) {
        self.playhead.draw(frame, now);
        let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
        let [top, middle, bottom] = Layout::vertical(rows).areas(frame.area());
        let buffer = frame.buffer_mut();
        for (row, background) in [(top, BANNER), (bottom, NIGHT)] {
            Clear.render(row, buffer);
            buffer.set_style(row, Style::new().fg(TEXT).bg(background));
        }
        self.hit_map.clear();
        self.draw_progress(buffer, top);
        match (&self.notice, &self.route) {
            (Some(notice), _) => notice.draw(buffer, middle),
            (None, Some(route)) => {
                self.playhead.draw_route(route, buffer, middle, now);
                self.hit_map.draw_hints(buffer, bottom, [Hint::new(Key::Esc, "close")]);
            }
            (None, None) => self.hit_map.draw_hints(buffer, bottom, self.hints(bottom.width)),
        }
    }

    fn draw_progress(&self, buffer: &mut Buffer, row: Rect) {
        let (now, all) =
            (self.timestamp(self.playhead.step), self.timestamp(self.playhead.recording.last_step()));
        let timestamp = format!(" {now:>0$}/{all} ", all.len());
        let widths = [STATE_WIDTH, (row.width / 3).min(40)].map(Constraint::Length);
        let widths = [widths[0], widths[1], Constraint::Fill(1), Constraint::Length(timestamp.len() as u16)];
        let [state, place, bar, time] = Layout::horizontal(widths).areas(row);

        let glyph = if self.playing_since.is_some() { "▸" } else { "||" };
        format!(" {glyph:2} {:4}", self.speed_label()).fg(FLAME).bold().render(state, buffer);
        self.hit_map.add(state, ClickTarget::Key(Key::Char(' ')));
        let (words, color) = self.place_label();
        ui::clip(&words, place.width.saturating_sub(1).into()).fg(color).render(place, buffer);
        self.draw_bar(buffer, bar);
        Span::from(timestamp).render(time, buffer);
    }

    /// Draws the progress bar, with a notch where each floor starts. Clicking a notch seeks to that floor.
    fn draw_bar(&self, buffer: &mut Buffer, bar: Rect) {
        let recording = &self.playhead.recording;
        let (last, span) = (recording.last_step(), usize::from(bar.width.max(2) - 1));
        let column_of = |step: usize| (step.saturating_sub(1) * span).checked_div(last - 1).unwrap_or(span);
        let current = column_of(self.playhead.step);
        for (column, cell) in bar.columns().enumerate() {
            let floor = recording.floor_starts().iter().copied().find(|&start| column_of(start) == column);
            let glyph = match floor {
                _ if column == current => "●".fg(TEXT).bold(),
                Some(_) => "│".fg(if column < current { FLAME } else { FAINT }),
                None if column < current => "■".fg(FLAME),
                None => "─".fg(FAINT),
            };
            glyph.render(cell, buffer);
            let step = floor.unwrap_or(1 + (column * (last - 1)).div_ceil(span));
            self.hit_map.add(cell, ClickTarget::Step(step));
        }
    }

    pub(super) fn speed_label(&self) -> String {
        format!("{}×", f64::from(SPEEDS[self.speed_index]) / f64::from(SPEEDS[NORMAL_SPEED_INDEX]))
    }

    pub(super) fn place_label(&self) -> (String, Color) {
        let Some(view) = self.playhead.view() else { return (String::new(), TEXT) };
        match view.status {
            Status::Victory => ("Victory".into(), GOOD),
            Status::Defeat => (format!("Defeat on floor {}", view.depth), HARM),
            _ if self.is_at_end() => ("To be continued".into(), FAINT),
            _ => (place_name(view, " · "), TEXT),
        }
    }

    pub(super) fn timestamp(&self, step: usize) -> String {
        let seconds = (self.normal_step_time() * step as u32).as_secs();
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }

    /// The key hints. In a narrow window some are dropped, but never those for pause, help and close.
    fn hints(&self, width: u16) -> Vec<Hint<'static>> {
        let (space, pace) = match self.playing_since {
            Some(_) => ("pause", Hint::unclickable("+-", "speed")),
            None => (if self.is_at_end() { "again" } else { "play" }, Hint::unclickable(",.", "step")),
        };
        let mut hints = vec![Hint::new(Key::Char(' '), space), Hint::unclickable("←→", "seek")];
        hints.extend([Hint::unclickable("[]", "floor"), pace]);
        let has_several_heroes = self.playhead.view().is_some_and(|view| view.heroes().count() > 1);
        hints.extend(has_several_heroes.then(|| Hint::new(Key::Tab, "hero")));
        hints.extend([Hint::new(Key::Char('e'), "export"), Hint::new(Key::Char('?'), "keys")]);
        hints.push(Hint::new(Key::Esc, "close"));
        while hints.len() > 3 && hints.iter().map(Hint::width).sum::<usize>() > usize::from(width) + 2 {
            hints.remove(hints.len() - 3);
        }
        hints
    }
}

use std::time::Instant;

use super::ReplayScreen;
use crate::input::Key;
use crate::web::{Banner, Button, Dialog, ESCAPE, Piece, ReplayBar, Text, WebScreen};

impl ReplayScreen {
    pub(crate) fn to_web(&self, now: Instant) -> WebScreen {
        let mut screen = self.playhead.to_web(self.route.as_ref(), now);
        screen.dialog = self.notice.as_ref().map(Dialog::from).or(screen.dialog);
        // The game's buttons would do nothing here.
        if let Some(panels) = &mut screen.panels {
            panels.controls = None;
            panels.banner = Banner {
                urgency: "info",
                pieces: vec![Piece::Words("Replay".into())],
                corner: String::new(),
            };
        }
        let (step, last_step, (place, color)) =
            (self.playhead.step, self.playhead.recording.last_step(), self.place_label());
        let play = if self.playing_since.is_some() {
            "pause"
        } else if self.is_at_end() {
            "again"
        } else {
            "play"
        };
        let buttons = [
            (play, Key::Char(' ')),
            ("slower", Key::Char('-')),
            ("faster", Key::Char('+')),
            ("last floor", Key::Char('[')),
            ("next floor", Key::Char(']')),
            ("next hero", Key::Tab),
            ("route", Key::Char('m')),
            ("close", Key::Esc),
        ];
        let bar = ReplayBar {
            step,
            last_step,
            place: Text::new(place, color),
            time: format!("{}/{} at {}", self.timestamp(step), self.timestamp(last_step), self.speed_label()),
            buttons: buttons.map(|(label, key)| Button::key(label, key)).into(),
            run: self.playhead.recording.card.run.clone(),
        };
        WebScreen { replay: Some(bar), back: Some(ESCAPE), ..screen }
    }
}

//! Saves the settings as they change, and tells the player when it cannot.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use crate::app::Exit;
use crate::settings::{Settings, SettingsFile};
use crate::ui::{self, HARM, NIGHT};

pub(super) struct Keeper {
    file: SettingsFile,
    /// What was last offered to the file, so that a failure is not repeated with every frame.
    offered: Settings,
    complaint: Option<String>,
}

impl Keeper {
    pub(super) fn new(file: SettingsFile) -> Self {
        Self { offered: file.settings().clone(), file, complaint: None }
    }

    pub(super) fn keep(&mut self, settings: &Settings) {
        if *settings != self.offered {
            self.offered.clone_from(settings);
            self.complaint = self.save();
        }
    }

    pub(super) fn dismiss_complaint(&mut self) {
        self.complaint = None;
    }

    /// Over the foot of whatever the app drew.
    pub(super) fn draw(&self, frame: &mut Frame<'_>) {
        let (Some(complaint), window) = (&self.complaint, frame.area()) else { return };
        let lines: Vec<_> = ui::wrap(complaint, window.width).into_iter().map(Line::from).collect();
        let height = window.height.min(lines.len() as u16);
        let mut strip = Buffer::empty(Rect { y: window.bottom() - height, height, ..window });
        Paragraph::new(lines).fg(NIGHT).bg(HARM).render(strip.area, &mut strip);
        self.offered.theme.apply(&mut strip, &mut Default::default());
        frame.buffer_mut().merge(&strip);
    }

    /// Tries once more, and adds any failure to the words that are left on the terminal.
    pub(super) fn finish(mut self, settings: &Settings, exit: Exit) -> Exit {
        self.offered.clone_from(settings);
        match (self.save(), exit) {
            (None, exit) => exit,
            (Some(complaint), Exit::Goodbye(None)) => Exit::Goodbye(Some(complaint)),
            (Some(complaint), Exit::Goodbye(Some(words))) => {
                Exit::Goodbye(Some(format!("{words}\n{complaint}")))
            }
            (Some(complaint), Exit::Failed(why)) => Exit::Failed(format!("{why} {complaint}")),
        }
    }

    fn save(&mut self) -> Option<String> {
        let error = self.file.save(&self.offered).err()?;
        Some(protocol::text::printable(&format!("Your options are not saved. {error}")))
    }
}

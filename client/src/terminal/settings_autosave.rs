use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::app::Exit;
use crate::settings::{Settings, SettingsFile};
use crate::ui;

pub(super) struct Autosave {
    file: SettingsFile,
    /// The settings as of the last attempt to save, kept so that a failed write is not retried every frame.
    last_attempt: Settings,
    pub error: Option<String>,
}

impl Autosave {
    pub(super) fn new(file: SettingsFile) -> Self {
        Self { last_attempt: file.settings().clone(), file, error: None }
    }

    pub(super) fn save_if_changed(&mut self, settings: &Settings) {
        if *settings != self.last_attempt {
            self.last_attempt.clone_from(settings);
            self.error = self.save();
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame<'_>) {
        let (Some(error), window) = (&self.error, frame.area()) else { return };
        let height = window.height.min(ui::wrap(error, window.width).len() as u16);
        let mut strip = Buffer::empty(Rect { y: window.bottom() - height, height, ..window });
        ui::draw_notice(&mut strip, error);
        self.last_attempt.theme.apply(&mut strip, &mut Default::default());
        frame.buffer_mut().merge(&strip);
    }

    /// Appends any error from the last save to the exit message.
    pub(super) fn finish(mut self, settings: &Settings, exit: Exit) -> Exit {
        self.last_attempt.clone_from(settings);
        match (self.save(), exit) {
            (None, exit) => exit,
            (Some(error), Exit::Goodbye(None)) => Exit::Goodbye(Some(error)),
            (Some(error), Exit::Goodbye(Some(message))) => Exit::Goodbye(Some(format!("{message}\n{error}"))),
            (Some(error), Exit::Failed(reason)) => Exit::Failed(format!("{reason} {error}")),
        }
    }

    fn save(&mut self) -> Option<String> {
        let error = self.file.save(&self.last_attempt).err()?;
        Some(protocol::text::printable(&format!("Your options are not saved. {error}")))
    }
}

//! The screen on which settings are changed.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::Settings;
use crate::key::Typed;
use crate::ui::{Menu, Pick};

pub(crate) struct Options(Menu<fn(&mut Settings)>);

impl Options {
    pub(crate) fn new(settings: &Settings) -> Self {
        let motion = if settings.reduced_motion { "reduced" } else { "full" };
        let toggle: fn(&mut Settings) = |settings| settings.reduced_motion ^= true;
        Self(Menu::new("Options").choice('m', format!("Motion: {motion}"), toggle))
    }

    /// Returns whether it stays open.
    pub(crate) fn take(&mut self, typed: &Typed, settings: &mut Settings) -> bool {
        match self.0.take(typed) {
            Pick::Chosen(change) => {
                change(settings);
                self.0 = Self::new(settings).0.in_place_of(&self.0);
            }
            Pick::Closed => return false,
            Pick::Undecided => {}
        }
        true
    }

    pub(crate) fn draw(&self, buffer: &mut Buffer, within: Rect) {
        self.0.draw(buffer, within);
    }
}

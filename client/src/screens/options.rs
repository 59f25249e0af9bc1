//! The screen on which settings are changed.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::input::{Key, UserInput};
use crate::settings::Settings;
use crate::settings::keymap::Clash;
use crate::settings::options::Dial;
use crate::ui::{FAINT, HARM, Menu, Pick, TEXT};

pub(crate) struct OptionsScreen(Menu<&'static Dial>);

impl OptionsScreen {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self(menu(settings, None))
    }

    /// Returns whether it stays open.
    pub(crate) fn handle_input(&mut self, typed: &UserInput, settings: &mut Settings) -> bool {
        let (dial, steps) = match (typed, self.0.selected()) {
            (UserInput::Key(Key::Left | Key::Char('h' | '4')), Some(&dial)) => (dial, dial.stops.len() - 1),
            (UserInput::Key(Key::Right | Key::Char('l' | '6' | ' ')), Some(&dial)) => (dial, 1),
            _ => match self.0.handle_input(typed) {
                Pick::Chosen(dial) => (dial, 1),
                Pick::Undecided => return true,
                Pick::Closed => return false,
            },
        };
        let next = &dial.stops[(dial.position(settings) + steps) % dial.stops.len()];
        let refusal = settings.turn_to(next).err().map(|clash| (dial, clash));
        self.0 = menu(settings, refusal).with_position_of(&self.0);
        true
    }

    pub(crate) fn draw(&self, buffer: &mut Buffer, within: Rect) {
        self.0.draw(buffer, within);
    }
}

fn menu(settings: &Settings, refusal: Option<(&Dial, Clash)>) -> Menu<&'static Dial> {
    let mut menu = Menu::new("Options");
    if let Some(path) = &settings.path {
        let lead = "Kept in this file, with single keys and phrases:".to_owned();
        menu = menu.prose(vec![(lead, FAINT), (path.display().to_string(), TEXT)]);
    }
    for dial in settings.dials() {
        let detected = dial.detected(settings).map(|stop| format!(" ({})", stop.label)).unwrap_or_default();
        let row = format!("{:<14}{}{detected}", dial.label, dial.stop(settings).label);
        let detail = match refusal {
            Some((refused, clash)) if refused.name == dial.name => {
                (format!("In the other preset, {clash}. Change your own key in the file first."), HARM)
            }
            _ => (dial.about.to_owned(), FAINT),
        };
        menu = menu.choice(dial.hotkey, row, dial).detail(vec![detail]);
    }
    menu
}

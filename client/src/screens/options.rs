use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::input::{Key, UserInput};
use crate::settings::Settings;
use crate::settings::keymap::KeyConflict;
use crate::settings::options::OptionSpec;
use crate::ui::{FAINT, HARM, Menu, Pick, TEXT};

pub(crate) struct OptionsScreen(Menu<&'static OptionSpec>);

impl OptionsScreen {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self(menu(settings, None))
    }

    /// Returns `false` if the screen should close.
    pub(crate) fn handle_input(&mut self, input: &UserInput, settings: &mut Settings) -> bool {
        let (option, steps) = match (input, self.0.selected()) {
            (UserInput::Key(Key::Left | Key::Char('h' | '4')), Some(&option)) => {
                (option, option.choices.len() - 1)
            }
            (UserInput::Key(Key::Right | Key::Char('l' | '6' | ' ')), Some(&option)) => (option, 1),
            _ => match self.0.handle_input(input) {
                Pick::Chosen(option) => (option, 1),
                Pick::Undecided => return true,
                Pick::Closed => return false,
            },
        };
        let next = &option.choices[(option.selected_index(settings) + steps) % option.choices.len()];
        let conflict = settings.select(next).err().map(|conflict| (option, conflict));
        self.0 = menu(settings, conflict).with_position_of(&self.0);
        true
    }

    pub(crate) fn menu(&self) -> &Menu<&'static OptionSpec> {
        &self.0
    }

    pub(crate) fn outer_width(&self) -> usize {
        self.0.outer_width()
    }

    pub(crate) fn draw(&self, buffer: &mut Buffer, within: Rect) {
        self.0.draw(buffer, within);
    }
}

fn menu(settings: &Settings, conflict: Option<(&OptionSpec, KeyConflict)>) -> Menu<&'static OptionSpec> {
    let mut menu = Menu::new("Options");
    if let Some(path) = &settings.path {
        let lead = "Kept in this file, with single keys and phrases:".to_owned();
        menu = menu.prose(vec![(lead, FAINT), (path.display().to_string(), TEXT)]);
    }
    for option in settings.options().filter(|option| option.name != "preset" || !settings.is_touch()) {
        let detected =
            option.detected(settings).map(|choice| format!(" ({})", choice.label)).unwrap_or_default();
        let row = format!("{:<14}{}{detected}", option.label, option.selected(settings).label);
        let detail = match conflict {
            Some((failed, conflict)) if failed.name == option.name => {
                (format!("In the other preset, {conflict}. Change your own key in the file first."), HARM)
            }
            _ => (option.description.to_owned(), FAINT),
        };
        menu = menu.choice(option.hotkey, row, option).detail(vec![detail]);
    }
    menu
}

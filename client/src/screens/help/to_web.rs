use super::HelpScreen;
use super::pages::Entry;
use crate::input::{ClickTarget, Key};
use crate::settings::keymap::{Command, Keymap};
use crate::ui::{FLAME, TEXT};
use crate::web::{Block, Button, Dialog, Text};

impl HelpScreen {
    pub(crate) fn to_web(&self, keymap: &Keymap) -> Dialog {
        let mut dialog = Dialog::new("Help");
        for (index, page) in self.pages.iter().enumerate() {
            dialog.tabs.push(Button::new(page.title, ClickTarget::Tab(index)).current_if(index == self.page));
        }
        for entry in self.pages[self.page].sections.iter().copied().flatten() {
            match (block(entry, keymap), dialog.blocks.last_mut()) {
                (Block::Terms(more), Some(Block::Terms(terms))) => terms.extend(more),
                (block, _) => dialog.blocks.push(block),
            }
        }
        dialog
    }
}

fn block(entry: &Entry, keymap: &Keymap) -> Block {
    let keys =
        |keys: Vec<Key>| Text::new(keys.into_iter().map(Key::label).collect::<Vec<_>>().join(" "), FLAME);
    let (term, meaning) = match *entry {
        Entry::Text(text) => return Block::paragraph(text, TEXT),
        Entry::Compass(lines) => (
            Text::new(format!("{} {}", keymap.straight_moves(), keymap.diagonal_moves()), FLAME),
            lines.join(" "),
        ),
        Entry::Keys(command, text) => (keys(keymap.keys(command).collect()), text.into()),
        Entry::Group(commands, text) => {
            (keys(commands().into_iter().map(|it: Command| keymap.key_for(it)).collect()), text.into())
        }
        Entry::Mouse(gesture, text) => (Text::new(gesture, FLAME), text.into()),
        Entry::Sign(sign, (color, _), text) => (Text::new(sign, color), text.into()),
    };
    Block::Terms(vec![(term, meaning)])
}

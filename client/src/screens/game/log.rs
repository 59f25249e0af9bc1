use std::collections::VecDeque;

use protocol::text;

const LONGEST: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Plain,
    Faint,
    Good,
    Bad,
    Notable,
    /// What a thing is, and how to deal with it.
    Lore,
    /// Said by the hero in this seat.
    Voice(u8),
}

pub(super) struct Entry {
    pub tone: Tone,
    pub text: String,
    pub times: u32,
}

/// What has happened, oldest first. A line that repeats is counted instead.
#[derive(Default)]
pub(super) struct Log {
    entries: VecDeque<Entry>,
}

impl Log {
    pub(super) fn add(&mut self, tone: Tone, text: impl AsRef<str>) {
        let text = text::printable(text.as_ref());
        match self.entries.back_mut().filter(|last| last.text == text) {
            Some(last) => last.times += 1,
            None => self.entries.push_back(Entry { tone, text, times: 1 }),
        }
        if self.entries.len() > LONGEST {
            self.entries.pop_front();
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn newest_first(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().rev()
    }
}

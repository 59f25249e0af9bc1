//! The latest lines of chat, for a player who connects again. They are kept in memory only.

use std::collections::VecDeque;

use protocol::{Chat, Id, View, limits};

/// Each line, with the heroes who were in the party when it was said.
#[derive(Default)]
pub(super) struct RecentChat(VecDeque<(Chat, Vec<Id>)>);

impl RecentChat {
    pub(super) fn add(&mut self, chat: Chat, view: &View) {
        if self.0.len() == limits::RECENT_CHAT {
            self.0.pop_front();
        }
        self.0.push_back((chat, view.heroes().map(|hero| hero.id).collect()));
    }

    /// A newcomer or a spectator does not get what was said before they came.
    pub(super) fn for_hero(&self, hero: Id) -> Vec<Chat> {
        self.0.iter().filter(|(_, party)| party.contains(&hero)).map(|(chat, _)| chat.clone()).collect()
    }
}

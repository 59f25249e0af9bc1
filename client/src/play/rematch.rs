//! What the next run keeps of this one. It is for the game's owner to ask for.

use protocol::{Action, ClientMessage, Difficulty, Role};

use super::Play;
use crate::Link;

pub(crate) struct Rematch {
    difficulty: Difficulty,
    /// The class of each companion.
    companions: Vec<String>,
}

impl Rematch {
    pub(crate) fn of(play: &Play) -> Option<Self> {
        let (party, (table, _)) = (&play.link.view()?.party, play.link.table()?);
        let recruits = party.sheets.iter().filter(|sheet| play.link.is_recruit(sheet.hero));
        (table.owner == Some(play.you())).then(|| Self {
            difficulty: party.difficulty,
            companions: recruits.map(|sheet| sheet.class.as_str().into()).collect(),
        })
    }

    pub(super) fn arrange(self, link: &mut Link) {
        let Self { difficulty, companions } = self;
        if link
            .view()
            .is_some_and(|view| view.party.role == Role::Hearth && view.party.difficulty != difficulty)
        {
            link.act(Action::SetDifficulty { difficulty });
        }
        for class in companions {
            link.send(&ClientMessage::AddCompanion { class: Some(class) });
        }
    }
}

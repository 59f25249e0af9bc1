//! What the next run keeps of this one. It is for the game's owner to ask for.

use protocol::{Action, ClientMessage, Difficulty, Role};

use super::GameScreen;
use crate::session::GameSession;

pub(crate) struct Rematch {
    difficulty: Difficulty,
    /// The class of each companion.
    companions: Vec<String>,
}

impl Rematch {
    pub(crate) fn of(play: &GameScreen) -> Option<Self> {
        let (party, (table, _)) = (&play.session.view()?.party, play.session.state().table.as_ref()?);
        let recruits = party.sheets.iter().filter(|sheet| play.session.state().is_recruit(sheet.hero));
        (table.owner == Some(play.you())).then(|| Self {
            difficulty: party.difficulty,
            companions: recruits.map(|sheet| sheet.class.as_str().into()).collect(),
        })
    }

    pub(super) fn arrange(self, session: &mut GameSession) {
        let Self { difficulty, companions } = self;
        if session
            .view()
            .is_some_and(|view| view.party.role == Role::Hearth && view.party.difficulty != difficulty)
        {
            session.send_act(Action::SetDifficulty { difficulty });
        }
        for class in companions {
            session.send(&ClientMessage::AddCompanion { class: Some(class) });
        }
    }
}

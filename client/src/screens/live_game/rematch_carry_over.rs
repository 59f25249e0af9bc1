use protocol::{Action, ClientMessage, Difficulty, Role};

use crate::session::{GameSession, GameState};

/// The choices that carry over to the party's next run.
pub(crate) struct Rematch {
    difficulty: Difficulty,
    companion_classes: Vec<String>,
}

impl Rematch {
    /// `None` unless this player owns the game, so that only one client applies the choices to the new run.
    pub(crate) fn of(game: &GameState) -> Option<Self> {
        let party = &game.view.as_ref()?.party;
        let recruits = party.sheets.iter().filter(|sheet| game.is_recruit(sheet.hero));
        (!game.is_spectator && game.table()?.owner? == game.me()?.id).then(|| Self {
            difficulty: party.difficulty,
            companion_classes: recruits.map(|sheet| sheet.class.as_str().into()).collect(),
        })
    }

    pub(super) fn apply(self, session: &mut GameSession) {
        let Self { difficulty, companion_classes } = self;
        let party = session.view().map(|view| &view.party);
        if party.is_some_and(|party| party.role == Role::Hearth && party.difficulty != difficulty) {
            session.send_act(Action::SetDifficulty { difficulty });
        }
        for class in companion_classes {
            session.send(&ClientMessage::AddCompanion { class: Some(class) });
        }
    }
}

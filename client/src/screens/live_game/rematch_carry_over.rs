use protocol::{Action, ClientMessage, Difficulty, Party, Role};

use crate::session::{GameSession, GameState};

/// The choices that carry over to the party's next run.
pub(crate) struct Rematch {
    /// The action that sets the same difficulty or rung. `None` for normal.
    hardness: Option<Action>,
    companion_classes: Vec<String>,
}

impl Rematch {
    /// `None` unless this player owns the game, so that only one client applies the choices to the new run.
    pub(crate) fn of(game: &GameState) -> Option<Self> {
        let party = &game.view.as_ref()?.party;
        let recruits = party.sheets.iter().filter(|sheet| game.is_recruit(sheet.hero));
        (!game.is_spectator && game.table()?.owner? == game.me()?.id).then(|| Self {
            hardness: same_hardness(party),
            companion_classes: recruits.map(|sheet| sheet.class.as_str().into()).collect(),
        })
    }

    pub(super) fn apply(self, session: &mut GameSession) {
        let Self { hardness, companion_classes } = self;
        let differs = |party: &Party| party.role == Role::Hearth && same_hardness(party) != hardness;
        if let Some(action) =
            hardness.clone().filter(|_| session.view().is_some_and(|view| differs(&view.party)))
        {
            session.send_act(action);
        }
        for class in companion_classes {
            session.send(&ClientMessage::AddCompanion { class: Some(class) });
        }
    }
}

fn same_hardness(party: &Party) -> Option<Action> {
    match &party.custom_difficulty {
        Some(id) => Some(Action::SetCustomDifficulty { difficulty: id.clone() }),
        None if !party.rungs.is_empty() => Some(Action::SetChallenge { challenge: party.rungs.len() as u32 }),
        None if party.difficulty == Difficulty::Normal => None,
        None => Some(Action::SetDifficulty { difficulty: party.difficulty }),
    }
}

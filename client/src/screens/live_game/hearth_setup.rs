//! The choices that the client makes for its player on reaching a new game's hearth.

use std::collections::BTreeSet;

use protocol::{Action, ClientMessage, Difficulty, Hello, Length, Lesson, Party, Role, View};

use crate::screens::game::tips::FIRST_TIP;
use crate::session::{GameSession, GameState};

pub(crate) enum HearthSetup {
    /// The choices that carry over to the party's next run.
    Rematch {
        /// The action that sets the same difficulty or rung. `None` for normal.
        hardness: Option<Action>,
        companion_classes: Vec<String>,
    },
    FirstGame(Vec<Action>),
}

impl HearthSetup {
    /// `None` unless this player owns the game, so that only one client applies the choices to the new run.
    pub(crate) fn for_rematch(game: &GameState) -> Option<Self> {
        let party = &game.view.as_ref()?.party;
        let recruits = party.sheets.iter().filter(|sheet| game.is_recruit(sheet.hero));
        (!game.is_spectator && game.table()?.owner? == game.me()?.id).then(|| Self::Rematch {
            hardness: same_hardness(party),
            companion_classes: recruits.map(|sheet| sheet.class.as_str().into()).collect(),
        })
    }

    /// An easy, short run after the lesson. `None` if the player's tips show that they have been in the dungeon.
    pub(crate) fn for_first_game(tips_seen: &BTreeSet<String>, hello: &Hello) -> Option<Self> {
        let actions = [
            Some(Action::SetDifficulty { difficulty: Difficulty::Easy }),
            hello.length.is_none().then(|| Action::SetLength { length: Length::SHORT.into() }),
            tips_seen.is_empty().then(|| Action::SetLesson { lesson: Some(Lesson::BASICS.into()) }),
        ];
        let is_new = tips_seen.iter().all(|tip| tip == FIRST_TIP) && !hello.spectate;
        is_new.then(|| Self::FirstGame(actions.into_iter().flatten().collect()))
    }

    pub(super) fn apply(self, session: &mut GameSession) {
        match self {
            Self::Rematch { hardness, companion_classes } => {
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
            // A newcomer changes nothing in a game that someone else has made.
            Self::FirstGame(actions) if session.view().is_some_and(is_new_game_with_lessons) => {
                actions.into_iter().for_each(|action| _ = session.send_act(action));
            }
            Self::FirstGame(_) => {}
        }
    }
}

fn is_new_game_with_lessons(view: &View) -> bool {
    !view.party.lessons.is_empty() && view.heroes().map(|hero| hero.last_seq).eq([0])
}

fn same_hardness(party: &Party) -> Option<Action> {
    match &party.custom_difficulty {
        Some(id) => Some(Action::SetCustomDifficulty { difficulty: id.clone() }),
        None if !party.rungs.is_empty() => Some(Action::SetChallenge { challenge: party.rungs.len() as u32 }),
        None if party.difficulty == Difficulty::Normal => None,
        None => Some(Action::SetDifficulty { difficulty: party.difficulty }),
    }
}

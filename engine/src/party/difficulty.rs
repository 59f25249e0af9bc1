//! Choosing how hard the run is: a difficulty, or a rung of the ladder above normal.

use protocol::{Difficulty, Kind};

use crate::content::Content;
use crate::refusal::{Refusal, require};
use crate::rules::{revival_embers, sight};
use crate::world::{Game, Party};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hardness {
    BuiltIn(Difficulty),
    /// The id of a difficulty that a pack has added.
    Custom(Kind),
    /// The number of a rung. Rung 0 is normal.
    Rung(u32),
}

impl Default for Hardness {
    fn default() -> Self {
        Self::BuiltIn(Difficulty::default())
    }
}

impl From<Difficulty> for Hardness {
    fn from(difficulty: Difficulty) -> Self {
        Self::BuiltIn(difficulty)
    }
}

impl Hardness {
    /// Fails if the content has no such difficulty or rung.
    pub fn check(&self, content: &Content) -> Result<(), Refusal> {
        match self {
            Self::BuiltIn(_) => Ok(()),
            Self::Custom(id) => {
                require(content.custom_difficulty_ids().any(|it| it == id), "There is no such difficulty.")
            }
            Self::Rung(number) => require(*number <= content.top_rung(), "The ladder has no such rung."),
        }
    }

    pub(crate) fn apply_to(&self, party: &mut Party, content: &Content) {
        (party.difficulty, party.custom_difficulty, party.route.challenge) = match self {
            _ if self.check(content).is_err() => (Difficulty::Normal, None, 0),
            Self::BuiltIn(difficulty) => (*difficulty, None, 0),
            Self::Custom(id) => (content.difficulties[id].like, Some(id.clone()), 0),
            Self::Rung(number) => (Difficulty::Normal, None, *number),
        };
    }
}

pub(crate) fn can_change_setup(game: &Game) -> Result<(), Refusal> {
    require(game.is_at_first_hearth(), "That is settled at the hearth, before the run begins.")
}

pub(crate) fn can_set(game: &Game, hardness: &Hardness) -> Result<(), Refusal> {
    can_change_setup(game).and_then(|()| hardness.check(&game.content))
}

pub(crate) fn set(game: &mut Game, hardness: &Hardness) {
    hardness.apply_to(&mut game.party, &game.content);
    add_to_legend(game);
    revival_embers::reset(game);
    // Cancel any countdown to leave by the stairs, since the heroes agreed to it at the old difficulty.
    game.party.call = None;
}

pub(crate) fn lower_rung(game: &mut Game, to: u32) -> Result<(), Refusal> {
    can_change_setup(game)?;
    require(to < game.party.route.challenge, "The rung is no higher than that.")?;
    set(game, &Hardness::Rung(to));
    Ok(())
}

/// Describes the run's rungs and difficulty to clients. At the hearth, describes all that can be chosen.
pub(crate) fn add_to_legend(game: &mut Game) {
    let (content, can_choose) = (game.content.clone(), game.is_at_first_hearth());
    let rungs = content.rungs_up_to(if can_choose { u32::MAX } else { game.party.route.challenge });
    let chosen = game.party.custom_difficulty.clone();
    let customs = content.custom_difficulty_ids().filter(|&id| can_choose || Some(id) == chosen.as_ref());
    rungs.map(|(id, _)| id).chain(customs).for_each(|id| sight::add_to_legend(game, id));
}

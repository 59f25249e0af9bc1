use super::*;
use crate::ai::perception;
use crate::percent;
use crate::rules::{ground, log};

/// Takes less damage while on an unlit cell, and harms enemies who stand on unlit cells.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StrongInDark {
    /// The percentage of damage that the monster takes while unlit.
    percent: u32,
    /// Applied each turn to every unlit enemy in sight.
    #[serde(default)]
    unlit: Vec<Effect>,
}

impl Behaviour for StrongInDark {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Shrouded { percent: self.percent })
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        for enemy in perception::enemies(game, me) {
            if ground::is_in_the_dark(game, enemy) {
                effects::apply_to(game, &Source::passive(Some(me), "the dark".into()), enemy, &self.unlit);
            }
        }
        false
    }

    fn before_damage(&self, game: &mut Game, me: Id, hit: &mut Hit) {
        if hit.damage > 0 && ground::is_in_the_dark(game, me) {
            hit.damage = percent::rounded_up(hit.damage, self.percent);
            log::note_if_seen(game, me, "The dark drinks most of the blow.".into());
        }
    }
}

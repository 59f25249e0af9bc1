use protocol::Flag;

use super::*;
use crate::ai::{movement, perception};
use crate::rules::{combat, ground, statuses, traits};

/// Seizes the enemy that it hits, and drags them away. It lets go if cornered, or hit by anyone else.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Drag {
    status: Ref<StatusDef>,
    /// How long the hold lasts. The monster drags only every second turn, so that rescuers can catch up.
    turns: u32,
    damage: (u32, u32),
    rest: i32,
    /// Applied to the monster itself when someone else's hit frees the victim.
    #[serde(default)]
    on_rescue: Vec<Effect>,
}

const VICTIM: &str = "victim";
const TURNS_LEFT: &str = "turns to drag";
const COOLDOWN: &str = "winded";

impl Behaviour for Drag {
    fn on_hit(&self, game: &mut Game, me: Id, victim: Id) {
        let can_seize =
            !traits::has(game, victim, Flag::Anchored) && !statuses::has(game, victim, &self.status);
        if can_seize && recall(game, me, COOLDOWN) == 0 && perception::enemies(game, me).contains(&victim) {
            statuses::add(game, victim, &self.status, self.turns, Some(me));
            remember(game, me, VICTIM, victim.0.cast_signed());
            remember(game, me, TURNS_LEFT, self.turns.cast_signed());
        }
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        count_down(game, me, COOLDOWN);
        let dragged = recall_actor(game, me, VICTIM).is_some_and(|victim| self.drag(game, me, victim));
        if !dragged {
            self.let_go(game, me);
        }
        dragged
    }

    fn on_damaged(&self, game: &mut Game, me: Id, hit: &Hit) {
        if recall_actor(game, me, VICTIM).zip(hit.by).is_some_and(|(victim, by)| by != victim) {
            self.let_go(game, me);
            effects::apply_to(game, &Source::passive(None, game.world.name(me)), me, &self.on_rescue);
        }
    }

    fn on_death(&self, game: &mut Game, me: Id, _: Pos) {
        self.let_go(game, me);
    }
}

impl Drag {
    fn drag(&self, game: &mut Game, me: Id, victim: Id) -> bool {
        let still_held = statuses::has(game, victim, &self.status)
            && perception::is_adjacent(game, me, victim)
            && perception::enemies(game, me).contains(&victim);
        let Some(from) = game.actor_pos(me).filter(|&pos| still_held && !game.tile(pos).harmful) else {
            return false;
        };
        let moves = recall(game, me, TURNS_LEFT) % 2 == 0;
        if !count_down(game, me, TURNS_LEFT) || moves && !movement::retreat(game, me) {
            return false;
        }
        // The monster's step back may have set off a trap that killed the victim that it is dragging.
        if ground::is_free(game, from) && game.actor_pos(victim).is_some() {
            ground::enter(game, victim, from);
        }
        let damage = game.rng.roll(self.damage);
        combat::effect_damage(game, victim, &Source::actor(game, me), damage);
        true
    }

    fn let_go(&self, game: &mut Game, me: Id) {
        if let Some(victim) = recall_actor(game, me, VICTIM) {
            statuses::remove(game, victim, &self.status);
            remember(game, me, VICTIM, 0);
            remember(game, me, COOLDOWN, self.rest);
        }
    }
}

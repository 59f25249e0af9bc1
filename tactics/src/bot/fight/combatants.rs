use protocol::{Flag, Habit, Hero, Id, Monster, Mood, Pos};

use crate::bot::turn_context::TurnContext;
use crate::duel_forecast::Fighter;

/// The index of the bot's own hero among a battle's friends.
pub(super) const ME: usize = 0;

pub(super) struct Friend<'v> {
    pub pos: Pos,
    pub stats: Fighter<'v>,
    /// `None` for a friend that the bot values less: an allied monster, or a hero with unchosen perks.
    pub hero: Option<&'v Hero>,
    /// The damage expected from foes in the next round.
    pub incoming: f32,
    /// Mean damage dealt per round.
    pub damage: f32,
}

pub(super) struct Foe<'v> {
    pub pos: Pos,
    pub stats: Fighter<'v>,
    pub asleep: bool,
    pub boss: bool,
    pub hunting: Option<Id>,
    /// Whether the foe has marked cells to attack, and will strike them on its next turn.
    pub winding_up: bool,
    /// Multiplies damage to this foe. Below 1 if the foe is strong in the dark and its cell is unlit.
    pub light_factor: f32,
    /// Whom this foe is most likely to attack, as an index into the battle's `friends` list.
    pub victim: usize,
    /// This foe's mean damage per round, weighted by how much the foe and its likely target matter.
    pub threat: f32,
    /// The value of dealing one point of damage to this foe.
    pub damage_value: f32,
}

impl<'v> Foe<'v> {
    pub(super) fn new(ctx: &TurnContext<'v>, monster: &'v Monster) -> Option<Self> {
        let stats = Fighter::monster(ctx.view, monster)?;
        let unlit_factor = stats.habits.iter().find_map(|habit| match habit {
            Habit::Shrouded { percent } if !ctx.map.is_lit(stats.pos) => Some(*percent as f32 / 100.0),
            _ => None,
        });
        Some(Self {
            pos: stats.pos,
            stats,
            asleep: monster.mood == Mood::Asleep,
            boss: ctx.view.is_boss(monster),
            hunting: monster.after,
            winding_up: ctx.view.hazards.marks.iter().any(|mark| mark.by == monster.id),
            light_factor: unlit_factor.unwrap_or(1.0),
            victim: ME,
            threat: 0.0,
            damage_value: 0.0,
        })
    }

    pub(super) fn has_habit(&self, habit: &Habit) -> bool {
        self.stats.habits.contains(habit)
    }

    pub(super) fn effective_hp(&self) -> f32 {
        self.stats.hp / (self.stats.frailty * self.light_factor).max(0.2)
    }

    /// The range of the foe's ordinary attacks: those that it makes without marking cells first.
    pub(super) fn reach(&self) -> u32 {
        let shot = |habit: &Habit| if let Habit::Shoots { range } = habit { Some(*range) } else { None };
        self.stats.habits.iter().find_map(shot).filter(|_| !self.stats.has_flag(Flag::Blind)).unwrap_or(1)
    }

    pub(super) fn approaches(&self) -> bool {
        let held = self.stats.has_any_flag(&[Flag::Rooted, Flag::Stunned, Flag::Afraid, Flag::Blind]);
        self.hunting.is_some()
            && !self.asleep
            && !held
            && !self.has_habit(&Habit::Aloof)
            && !self
                .stats
                .habits
                .iter()
                .any(|habit| matches!(habit, Habit::Channels { .. } | Habit::Drains { .. }))
            && (self.reach() == 1 || self.boss)
    }

    pub(super) fn attacks_next_round(&self) -> bool {
        !self.asleep && !self.winding_up && !self.stats.has_any_flag(&[Flag::Stunned, Flag::Afraid])
    }

    pub(super) fn choose_victim(
        &self,
        friends: &[Friend<'_>],
        among: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        let fixated = self.stats.habits.iter().any(|habit| matches!(habit, Habit::Fixates { .. }));
        let among =
            among.filter(|&idx| !fixated || self.hunting.is_none_or(|prey| prey == friends[idx].stats.id));
        among.min_by_key(|&idx| (Some(friends[idx].stats.id) != self.hunting, friends[idx].stats.hp as u32))
    }
}

/// Scales the priority of a twin: low while its death would only be undone, and high once it is alone.
pub(super) fn twin_priority(foes: &[Foe<'_>], foe: &Foe<'_>, party_damage: f32) -> f32 {
    let turns = |habit: &Habit| if let Habit::Twinned { turns } = *habit { Some(turns) } else { None };
    let Some(turns) = foe.stats.habits.iter().find_map(turns) else { return 1.0 };
    let twins =
        foes.iter().filter(|other| other.stats.id != foe.stats.id && other.stats.habits == foe.stats.habits);
    match twins.min_by_key(|twin| twin.pos.distance_squared(foe.pos)) {
        None => 1.5,
        Some(twin) if twin.stats.hp > foe.stats.hp && twin.stats.hp > 0.6 * party_damage * turns as f32 => {
            0.3
        }
        Some(_) => 1.0,
    }
}

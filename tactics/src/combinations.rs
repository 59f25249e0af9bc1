//! Combinations: one hero gives a creature a status, and another's ability needs that status.

use protocol::rules::is_in_front;
use protocol::{
    Affects, Effect, Entity, Flag, Habit, Hero, HeroState, Id, Kind, Look, Occasion, Outcome, Team, View,
};

use crate::{AimedAction, Fighter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Combination<'v> {
    /// `None` if the content gives it no name.
    pub name: Option<&'v str>,
    pub status: &'v Kind,
}

/// A combination that an action would finish, on this target.
#[derive(Debug, PartialEq, Eq)]
pub struct Finish<'v> {
    pub combination: Combination<'v>,
    pub target: Id,
}

/// A friend's part in a combination.
#[derive(Debug, PartialEq, Eq)]
pub struct Partnership<'v> {
    pub combination: Combination<'v>,
    pub friend: Id,
    /// The friend's ability, or `None` for their weapon.
    pub ability: Option<&'v Kind>,
}

impl<'v> Combination<'v> {
    fn all_in(outcomes: impl Iterator<Item = &'v Outcome>) -> Vec<Self> {
        let mut all = Vec::new();
        for outcome in outcomes {
            let name = outcome.combination.as_deref();
            let combination = outcome.needs.as_ref().map(|status| Self { name, status });
            all.extend(combination.filter(|combination| !all.contains(combination)));
        }
        all
    }
}

impl<'v> Partnership<'v> {
    /// The combinations that `hero`'s ability starts, each with the friend's ability that finishes it.
    pub fn started_by(view: &'v View, hero: &'v Hero, ability: &'v Kind) -> Vec<Self> {
        let outcomes = ability_outcomes(view, hero, Some(ability));
        finishers(view, hero).filter(|it| gives(&outcomes, it.combination.status)).collect()
    }

    /// The combinations that `hero`'s ability finishes, each with the first way in which a friend starts it.
    pub fn finished_by(view: &'v View, hero: &'v Hero, ability: &'v Kind) -> Vec<Self> {
        let starter = |combination: Combination<'v>, friend: &'v Hero| {
            let mut ways = [None].into_iter().chain(abilities(view, friend).map(Some));
            let ability =
                ways.find(|&way| gives(&ability_outcomes(view, friend, way), combination.status))?;
            Some(Self { combination, friend: friend.id, ability })
        };
        let combinations = combinations_of(view, ability).into_iter();
        combinations
            .flat_map(|it| friends(view, hero).filter_map(move |friend| starter(it, friend)))
            .collect()
    }
}

impl<'v> AimedAction<'v> {
    /// The combinations whose status a target already has.
    pub fn finishes(&self) -> Vec<Finish<'v>> {
        let (targets, outcomes) = (self.targets(), outcomes(self.view, self.hero, self.source));
        let finish = |combination: Combination<'v>| {
            let is_part = |outcome: &&&Outcome| outcome.needs.as_ref() == Some(combination.status);
            let only_strikes =
                outcomes.iter().filter(is_part).all(|it| matches!(it.effect, Effect::Strike { .. }));
            let mut open =
                targets.iter().filter(|target| !(only_strikes && self.is_shielded(&target.fighter)));
            let target = open.find(|target| target.fighter.rounds_of(combination.status) > 0)?;
            Some(Finish { combination, target: target.fighter.id })
        };
        Combination::all_in(outcomes.iter().copied()).into_iter().filter_map(finish).collect()
    }

    /// The combinations that a standing friend could finish after this action.
    pub fn sets_up(&self) -> Vec<Partnership<'v>> {
        let given = self.statuses_given();
        let is_set_up = |it: &Partnership<'v>| {
            let facts = it.ability.and_then(|kind| self.view.look(kind)?.ability.as_ref());
            let reaches = |is_foe| facts.is_some_and(|facts| affects(facts.aim.affects, is_foe));
            self.view.hero(it.friend).is_some_and(|friend| friend.state == HeroState::Standing)
                && given.iter().any(|&(status, is_foe)| status == it.combination.status && reaches(is_foe))
        };
        finishers(self.view, self.hero).filter(is_set_up).collect()
    }

    /// Whether the foe's shield would stop most of a weapon attack from where the hero stands.
    fn is_shielded(&self, foe: &Fighter<'_>) -> bool {
        let faced = self.view.monsters().find(|it| it.id == foe.id).and_then(|it| self.view.hero(it.after?));
        let stops = |habit: &Habit| match habit {
            Habit::Faces { .. } => {
                faced.is_some_and(|faced| is_in_front(foe.pos, faced.pos(), self.hero.pos()))
            }
            Habit::Deflects => {
                !creatures(self.view).any(|it| !it.is_foe && it.fighter.pos.steps_to(foe.pos) == 1)
            }
            _ => false,
        };
        !foe.has_flag(Flag::Stunned) && foe.habits.iter().any(stops)
    }

    fn targets(&self) -> Vec<Creature<'v>> {
        let cells = self.cells();
        let is_hit =
            |it: &Creature<'_>| cells.contains(&it.fighter.pos) && affects(self.aim.affects, it.is_foe);
        creatures(self.view).filter(is_hit).collect()
    }

    /// Each status that the action would give for certain, and whether a foe gets it.
    fn statuses_given(&self) -> Vec<(&'v Kind, bool)> {
        let (targets, everyone) = (self.targets(), creatures(self.view).collect::<Vec<_>>());
        let mut given = Vec::new();
        for outcome in outcomes(self.view, self.hero, self.source) {
            let Some(status) = certain_status(outcome) else { continue };
            let is_centre = |it: &&Creature<'_>| {
                let has = |status: &Kind| it.fighter.rounds_of(status) > 0;
                let is_reached = match outcome.to_user {
                    true => it.fighter.id == self.hero.id,
                    false => targets.iter().any(|target| target.fighter.id == it.fighter.id),
                };
                is_reached
                    && outcome.needs.as_ref().is_none_or(has)
                    && !outcome.unless.as_ref().is_some_and(has)
            };
            for centre in everyone.iter().filter(is_centre) {
                let gets_it = |it: &&Creature<'_>| match outcome.around {
                    Some(area) => {
                        it.fighter.pos.steps_to(centre.fighter.pos) <= area.radius
                            && affects(area.affects, it.is_foe)
                    }
                    None => it.fighter.id == centre.fighter.id,
                };
                let takers = everyone.iter().filter(gets_it).filter(|it| !it.fighter.is_immune_to(status));
                given.extend(takers.map(|it| (status, it.is_foe)));
            }
        }
        given
    }
}

struct Creature<'v> {
    fighter: Fighter<'v>,
    is_foe: bool,
}

fn creatures(view: &View) -> impl Iterator<Item = Creature<'_>> {
    view.entities.iter().filter_map(|entity| match entity {
        Entity::Hero(hero) if hero.state == HeroState::Standing => {
            Some(Creature { fighter: Fighter::hero(view, hero)?, is_foe: false })
        }
        Entity::Monster(monster) if matches!(monster.team, Team::Foe | Team::Ally) => {
            Some(Creature { fighter: Fighter::monster(view, monster)?, is_foe: monster.team == Team::Foe })
        }
        _ => None,
    })
}

fn affects(affects: Affects, is_foe: bool) -> bool {
    affects != if is_foe { Affects::Friends } else { Affects::Foes }
}

/// The effects of an ability or item, and of the hero's weapon if that strikes.
fn outcomes<'v>(view: &'v View, hero: &'v Hero, source: Option<(&'v Look, Occasion)>) -> Vec<&'v Outcome> {
    let mut outcomes: Vec<_> = source.into_iter().flat_map(|(look, occasion)| look.on(occasion)).collect();
    let strikes = source.is_none() || outcomes.iter().any(|it| matches!(it.effect, Effect::Strike { .. }));
    if strikes && let Some(fighter) = Fighter::hero(view, hero) {
        outcomes.extend(fighter.on(Occasion::Hit));
    }
    outcomes
}

fn ability_outcomes<'v>(view: &'v View, hero: &'v Hero, ability: Option<&Kind>) -> Vec<&'v Outcome> {
    outcomes(view, hero, ability.and_then(|kind| Some((view.look(kind)?, Occasion::Used))))
}

fn certain_status(outcome: &Outcome) -> Option<&Kind> {
    match &outcome.effect {
        Effect::Status { look, .. } if !outcome.sometimes => Some(look),
        _ => None,
    }
}

/// Whether the outcomes give the status to a target that has none yet.
fn gives(outcomes: &[&Outcome], status: &Kind) -> bool {
    outcomes.iter().any(|outcome| outcome.needs.is_none() && certain_status(outcome) == Some(status))
}

fn friends<'v>(view: &'v View, hero: &'v Hero) -> impl Iterator<Item = &'v Hero> {
    view.heroes().filter(|friend| friend.id != hero.id && friend.state != HeroState::Away)
}

fn abilities<'v>(view: &'v View, hero: &Hero) -> impl Iterator<Item = &'v Kind> + use<'v> {
    view.sheet(hero.id).into_iter().flat_map(|sheet| &sheet.abilities)
}

fn combinations_of<'v>(view: &'v View, ability: &Kind) -> Vec<Combination<'v>> {
    Combination::all_in(view.look(ability).into_iter().flat_map(|look| look.on(Occasion::Used)))
}

/// Every combination that one of `hero`'s friends can finish.
fn finishers<'v>(view: &'v View, hero: &'v Hero) -> impl Iterator<Item = Partnership<'v>> {
    friends(view, hero).flat_map(move |friend| {
        abilities(view, friend).flat_map(move |kind| {
            let partnership =
                move |combination| Partnership { combination, friend: friend.id, ability: Some(kind) };
            combinations_of(view, kind).into_iter().map(partnership)
        })
    })
}

//! The numbers that badges are earned by.

use std::collections::BTreeSet;

use engine::Measure;
use protocol::{Build, Difficulty, FindKind, Id, Ranking, Role, RunCard, Status, Tally, View};

use crate::store::history::Finds;

pub(super) struct FinishedRun<'a> {
    pub card: &'a RunCard,
    /// `None` if only the card is left, or the snapshot cannot be loaded.
    pub view: Option<&'a View>,
    /// The heroes that people played.
    pub heroes: &'a [Id],
    pub is_practice: bool,
}

/// A player's totals, including the run that has just ended.
pub(super) struct Career<'a> {
    pub runs: u32,
    pub runs_together: u32,
    pub finds: &'a Finds,
}

impl FinishedRun<'_> {
    /// `None` if the measure needs the view or the hero, and that is missing.
    pub(super) fn measure(&self, measure: Measure, hero: Option<Id>, career: &Career<'_>) -> Option<u32> {
        let (card, view) = (self.card, self.view);
        let people = || card.heroes.iter().filter(|hero| !hero.companion);
        let found = |kind| career.finds.iter().filter(|(sort, _)| *sort == kind).count() as u32;
        let tally = |hero: Id, count: fn(&Tally) -> u32| view?.sheet(hero)?.tally.as_ref().map(count);
        let relics = |hero: Id| Some(Build::of(view?, hero).relics.len() as u32);
        let curses = |hero: Id| Some(view?.sheet(hero)?.curses.len() as u32);
        let lowest = |count: &dyn Fn(Id) -> Option<u32>| self.heroes.iter().map(|&hero| count(hero)).min()?;
        Some(match measure {
            Measure::Won => (card.status == Status::Victory).into(),
            Measure::Full => card.length.is_none().into(),
            Measure::Hard => (card.difficulty == Difficulty::Hard).into(),
            Measure::Daily => (card.ranking == Ranking::Daily).into(),
            Measure::Rung => card.challenge,
            Measure::Players => people().count() as u32,
            Measure::Classes => people().map(|hero| &hero.class).collect::<BTreeSet<_>>().len() as u32,
            // The last floor is left out, since the run ended on it.
            Measure::Bosses => {
                view?.route.visited.iter().rev().skip(1).filter(|it| it.role == Role::Arena).count() as u32
            }
            Measure::SideFloors => {
                view?.route.visited.iter().rev().skip(1).filter(|it| it.side).count() as u32
            }
            Measure::Embers => view?.party.embers,
            Measure::Gold => view?.party.gold,
            Measure::Kills => tally(hero?, |it| it.kills)?,
            Measure::Lifts => tally(hero?, |it| it.lifts)?,
            Measure::Gifts => tally(hero?, |it| it.gifts)?,
            Measure::Healed => tally(hero?, |it| it.healed)?,
            Measure::Guarded => tally(hero?, |it| it.guarded)?,
            Measure::Combinations => tally(hero?, |it| it.combinations)?,
            Measure::Falls => tally(hero?, |it| it.falls)?,
            Measure::Relics => relics(hero?)?,
            Measure::Curses => curses(hero?)?,
            Measure::PartyFalls => view?.heroes().filter_map(|hero| tally(hero.id, |it| it.falls)).sum(),
            Measure::EachLifts => lowest(&|hero| tally(hero, |it| it.lifts))?,
            Measure::EachCombinations => lowest(&|hero| tally(hero, |it| it.combinations))?,
            Measure::EachRelics => lowest(&relics)?,
            Measure::EachCurses => lowest(&curses)?,
            Measure::Runs => career.runs,
            Measure::RunsTogether => career.runs_together,
            Measure::ClassesWon => found(FindKind::Class),
            Measure::SubclassesWon => found(FindKind::Subclass),
            Measure::MonstersMet => found(FindKind::Monster),
            Measure::RelicsFound => found(FindKind::Relic),
        })
    }
}

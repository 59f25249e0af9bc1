//! Plays a lesson between the hearth and the run. The party gains and loses nothing by it.

use std::sync::Arc;

use protocol::{Difficulty, Event, Id, Kind, Team};

use super::difficulty::Hardness;
use super::{arrival, classes, joining, route};
use crate::ai::sleep;
use crate::content::{Goal, Lesson, Step};
use crate::mapgen::spawn_roller::SpawnRoller;
use crate::mapgen::{self, ascii_map};
use crate::refusal::{Refusal, require};
use crate::rules::effects::{self, Source};
use crate::rules::{builds, ground, health, levelling, log, revival_embers, sight, spawning, teams, time};
use crate::world::{Floor, FloorPlan, Game, Hero, LessonProgress, Presence, Spawn};

pub(crate) fn is_on_offer(game: &Game) -> bool {
    route::may_set_length(game)
}

/// The lesson that the party is in, and the index of its step.
pub(crate) fn current(game: &Game) -> Option<(Arc<Lesson>, usize)> {
    let progress = game.lesson.as_ref()?;
    let lesson = game.content.lessons.get(&progress.id)?;
    // The last step stands in for a missing one, since a pack may have shortened a saved game's lesson.
    Some((lesson.clone(), progress.step.min(lesson.steps.len().saturating_sub(1))))
}

pub(crate) fn can_set(game: &Game, id: Option<&Kind>) -> Result<(), Refusal> {
    let leaves = game.is_in_lesson() && id.is_none();
    require(leaves || is_on_offer(game), "A lesson starts at the hearth, before a run from floor 1.")?;
    require(id.is_none_or(|id| game.content.lessons.contains_key(id)), "There is no such lesson.")
}

pub(crate) fn set(game: &mut Game, id: Option<Kind>) {
    finish(game);
    // The heroes who were ready had agreed to go somewhere else.
    (game.party.next_lesson, game.party.call) = (id, None);
}

/// Takes the party from the hearth to the lesson that it has chosen. `None` if it has chosen none.
pub(super) fn start(game: &mut Game) -> Option<()> {
    let (id, hearth) = game.party.next_lesson.take().zip(game.floor.stage.clone())?;
    let lesson = game.content.lessons.get(&id)?.clone();
    let mut plan = floor_plan(game, &lesson)?;
    let held_back =
        lesson.cells_of(&lesson.steps.iter().map(|step| &*step.get_ref().brings).collect::<String>());
    plan.spawns.retain(|spawn| !held_back.contains(&spawn.pos));

    let party_before = game.party.clone();
    game.lesson = Some(Box::new(LessonProgress {
        id,
        step: 0,
        has_used_ability: false,
        companion: None,
        hearth,
        party_before,
    }));
    Hardness::from(Difficulty::Easy).apply_to(&mut game.party, &game.content);
    arrival::arrive(game, Floor::new(0, lesson.name.clone(), plan));
    begin_step(game, &lesson, lesson.step(0)?);
    Some(())
}

/// Call only once for each input, so that players are shown every step. Returns whether a new step has begun.
pub(crate) fn advance_if_done(game: &mut Game) -> bool {
    let is_ability = |event: &Event| matches!(*event, Event::Cast { by, .. } if is_pupil(game, by));
    let has_used_ability = game.is_in_lesson() && game.events.iter().any(is_ability);
    game.lesson.iter_mut().for_each(|progress| progress.has_used_ability |= has_used_ability);
    let is_done = |(lesson, index): (Arc<Lesson>, usize)| {
        lesson.step(index).and_then(|step| step.until).is_some_and(|goal| is_met(game, &lesson, goal))
    };
    let is_due = game.party.paused_by.is_none() && current(game).is_some_and(is_done);
    if is_due {
        announce_step_done(game);
        next_step(game);
    }
    is_due
}

/// One hero's action ends a step for everyone, so the others are told why the text has changed.
fn announce_step_done(game: &mut Game) {
    if let Some(title) = current(game).and_then(|(lesson, index)| Some(lesson.step(index)?.title.clone())) {
        log::note(game, &format!("The party has finished the step \"{title}\"."));
    }
}

pub(crate) fn skip_step(game: &mut Game) {
    if current(game).and_then(|(lesson, index)| lesson.step(index)?.until) == Some(Goal::Victory) {
        clear_foes(game);
    }
    for hero in game.world.down().collect::<Vec<_>>() {
        game.world.heroes.edit(hero, |hero| hero.presence = Presence::Standing);
        health::restore(game, hero, u32::MAX);
    }
    next_step(game);
}

/// A goal that needs a foe is also met once no foe is left, so that the party is never stuck.
fn is_met(game: &Game, lesson: &Lesson, goal: Goal) -> bool {
    let has_used_ability = game.lesson.as_ref().is_some_and(|progress| progress.has_used_ability);
    match goal {
        Goal::Reach(symbol) => {
            let cells = lesson.cells_of(&symbol.to_string());
            cells.into_iter().filter_map(|cell| game.actor_at(cell)).any(|hero| is_pupil(game, hero))
        }
        Goal::Lift => game.world.down().next().is_none(),
        Goal::Victory => foes(game).is_empty(),
        Goal::Ability => has_used_ability || foes(game).is_empty(),
        // The companion may finish what the last step's ability set up, before this step has been read.
        Goal::Combination => game.combined && has_used_ability || foes(game).is_empty(),
    }
}

fn is_pupil(game: &Game, actor: Id) -> bool {
    game.world.heroes.has(actor) && Some(actor) != game.lesson_companion()
}

fn next_step(game: &mut Game) {
    let Some((lesson, index)) = current(game) else { return };
    let Some(next) = lesson.step(index + 1) else { return finish(game) };
    let is_present = |hero: &Hero| !matches!(hero.presence, Presence::Away(_));
    let has_friends = game.world.heroes.iter().filter(|(_, hero)| is_present(hero)).count() > 2;
    if has_friends && lesson.step(index).is_some_and(|step| step.companion.is_some()) {
        dismiss_companion(game);
    }
    game.lesson
        .iter_mut()
        .for_each(|progress| (progress.step, progress.has_used_ability) = (index + 1, false));
    begin_step(game, &lesson, next);
}

fn begin_step(game: &mut Game, lesson: &Lesson, step: &Step) {
    if step.clears {
        clear_foes(game);
    }
    lesson.cells_of(&step.opens).into_iter().for_each(|pos| ground::change_tile(game, pos, &"floor".into()));
    let (cells, heroes) = (lesson.cells_of(&step.brings), game.world.heroes.len());
    let spawns = floor_plan(game, lesson).into_iter().flat_map(|plan| plan.spawns);
    spawns
        .filter(|it| cells.contains(&it.pos) && it.party_size <= heroes)
        .for_each(|it| spawn_for_step(game, it));
    if let Some(companion) = step.companion.as_ref().filter(|_| game.lesson_companion().is_none()) {
        let cell = lesson.cells_of(&companion.at.to_string()).first().copied();
        let joined =
            cell.and_then(|cell| joining::join_at(game, &companion.name, None, cell, Presence::Down).ok());
        game.lesson.iter_mut().for_each(|progress| progress.companion = joined);
        // A full party has no room for the companion, whom the step is about.
        if joined.is_none() && step.until.is_some() {
            return next_step(game);
        }
    }
    for hero in game.world.standing().collect::<Vec<_>>() {
        effects::apply_to(game, &Source::passive(None, step.title.clone()), hero, &step.effects);
    }
    sight::update(game);
    time::update_opponents(game);
}

fn spawn_for_step(game: &mut Game, spawn: Spawn) {
    let Some(pos) = ground::nearest_free_cell(game, spawn.pos).filter(|_| !game.world.is_full()) else {
        return;
    };
    let hunts = spawn.awake && spawn.is_foe(&game.content);
    let id = spawning::spawn(game, &Spawn { pos, ..spawn });
    if hunts {
        sleep::wake_and_hunt(game, id);
    }
}

/// Takes the party back to the hearth. Does nothing outside a lesson.
pub(super) fn finish(game: &mut Game) {
    dismiss_companion(game);
    let Some(progress) = game.lesson.take() else { return };
    let during = std::mem::replace(&mut game.party, progress.party_before);
    (game.party.joined, game.party.known_kinds) = (during.joined, during.known_kinds);
    for id in game.world.items.ids().into_iter().chain(game.world.allies.ids()) {
        game.world.despawn(id);
    }
    if let Some(hearth) = mapgen::make_floor(&game.content, &game.seed, &game.party.route, &progress.hearth) {
        arrival::arrive(game, hearth);
    }
    game.world.heroes.ids().into_iter().for_each(|hero| reset_hero(game, hero));
    revival_embers::reset(game);
    log::note(game, "The lesson is over, and the party is as it was before.");
}

fn reset_hero(game: &mut Game, id: Id) {
    let Some(Hero { seat, presence, last_seq, alarm_rev, class, .. }) = game.world.heroes.get(id).cloned()
    else {
        return;
    };
    builds::edit(game, id, |hero| *hero = Hero { seat, presence, last_seq, alarm_rev, ..Hero::default() });
    classes::set_class(game, id, class);
    health::restore(game, id, u32::MAX);
    levelling::change_sparks(game, id, i32::MAX);
}

fn dismiss_companion(game: &mut Game) {
    if let Some(hero) = game.lesson_companion() {
        log::narrate(game, hero, "thanks you, and climbs back up to the village.");
        joining::take_out(game, hero);
    }
}

fn foes(game: &Game) -> Vec<Id> {
    game.world.monsters.ids_where(|monster, _| teams::team(game, monster) == Team::Foe)
}

fn clear_foes(game: &mut Game) {
    for foe in foes(game) {
        log::narrate(game, foe, "is cleared away.");
        game.world.despawn(foe);
    }
}

fn floor_plan(game: &Game, lesson: &Lesson) -> Option<FloorPlan> {
    let roller = &mut SpawnRoller::with_fixed_seed(&game.content);
    ascii_map::parse(lesson.map.get_ref(), &lesson.legend, roller).ok()
}

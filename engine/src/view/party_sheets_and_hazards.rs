use protocol::{Call, Hazards, Id, Lesson, LessonStep, Pos, Sheet, Status};

use crate::party::{classes, lesson};
use crate::percent;
use crate::rules::combat;
use crate::rules::{downed, effects, levelling, monster_scaling};
use crate::world::{Game, Hero, Mode};

pub(super) fn party_view(game: &Game) -> protocol::Party {
    let (party, mut view) = (&game.party, protocol::Party::default());
    view.place = game.floor.name.clone();
    view.role = game.floor.role;
    view.mood.clone_from(&game.floor.mood);
    view.scene = game.scene();
    view.chapter.clone_from(&party.chapter);
    view.difficulty = party.difficulty;
    view.custom_difficulty.clone_from(&party.custom_difficulty);
    view.rungs = game.content.rungs_up_to(party.route.challenge).map(|(id, _)| id.clone()).collect();
    view.ferocity = monster_scaling::swing_percent(game).cast_signed() - 100;
    view.practice = party.start_depth > 1;
    view.resting = view.role == protocol::Role::Hearth && party.started;
    (view.lessons, view.lesson_step) = (lessons_on_offer(game), lesson_step(game));
    view.next_lesson.clone_from(&party.next_lesson);
    (view.level, view.progress) = (party.level, levelling::progress(game));
    (view.embers, view.gold, view.keys) = (party.embers, party.gold, party.keys);
    view.bearer = party.bearer;
    view.paused_by = party.paused_by;
    view.stairs_shut = game.floor.stairs_shut_rounds;
    view.vigil = downed::is_defeat_deferred(game);
    view.seed = (game.status != Status::Playing).then(|| game.seed.as_str().into());
    if let Some(call) = &party.call {
        let view = view.call.insert(Call::default());
        view.by = call.by;
        view.accepted = call.accepted.iter().copied().collect();
    }
    view
}

fn lessons_on_offer(game: &Game) -> Vec<Lesson> {
    let lessons = game.content.lessons.iter().filter(|_| lesson::is_on_offer(game));
    lessons
        .map(|(id, lesson)| {
            let mut view = Lesson::default();
            (view.id, view.name, view.about) = (id.clone(), lesson.name.clone(), lesson.about.clone());
            view
        })
        .collect()
}

fn lesson_step(game: &Game) -> Option<LessonStep> {
    let (lesson, index) = lesson::current(game)?;
    let (step, mut view) = (lesson.step(index)?, LessonStep::default());
    (view.number, view.of) = (index as u32 + 1, lesson.steps.len() as u32);
    (view.title, view.text) = (step.title.clone(), step.text.clone());
    view.touch_text.clone_from(&step.touch_text);
    Some(view)
}

pub(super) fn sheet(game: &Game, id: Id, hero: &Hero) -> Sheet {
    let (stats, mut sheet) = (combat::stats(game, id), Sheet::default());
    sheet.hero = id;
    sheet.class = hero.class.clone();
    sheet.may_change_class = game.mode == Mode::Dungeon && classes::may_change_class(game, id);
    (sheet.damage, sheet.accuracy, sheet.armour, sheet.range) =
        (stats.damage, stats.accuracy, stats.armour, stats.range);
    sheet.potency = effects::potency(game, id);
    sheet.abilities = levelling::abilities(game, id);
    sheet.perks.clone_from(&hero.perks);
    sheet.curses.clone_from(&hero.curses);
    sheet.offer.clone_from(&hero.offer);
    sheet.tally = (game.status != Status::Playing).then(|| hero.tally.clone());
    sheet
}

pub(super) fn hazards_view(game: &Game) -> Hazards {
    let mut view = Hazards::default();
    let clouds = game.floor.clouds.iter().filter(|&(&pos, _)| game.sight.shows(pos));
    view.clouds = clouds.map(|(&pos, cloud)| (pos, cloud.kind.clone())).collect();
    for (by, mark) in game.world.marks.iter() {
        let mut shown = protocol::Mark::default();
        (shown.by, shown.name) = (by, mark.name.clone());
        let scale = monster_scaling::power_percent(game, true);
        shown.damage = percent::rounded_down(mark.power.max_damage(), scale);
        let is_shown = |&pos: &Pos| game.sight.shows(pos) && game.floor.terrain.walkable(pos);
        shown.cells = mark.cells.iter().copied().filter(is_shown).collect();
        view.marks.extend((!shown.cells.is_empty()).then_some(shown));
    }
    view
}

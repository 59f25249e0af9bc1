//! Tests of the lesson between the hearth and the run. The bots' tests play it as a pupil would.

use protocol::{Difficulty, HeroState, Lesson, Role, Status};

use super::*;

fn at_the_hearth<const HEROES: usize>() -> (TestGame, [Id; HEROES]) {
    TestGame::start(&Setup { hearth: true, seed: "cellar".into(), ..Setup::default() })
}

impl TestGame {
    fn start_lesson(&mut self, heroes: &[Id]) {
        self.act(heroes[0], Action::SetLesson { lesson: Some(Lesson::BASICS.into()) });
        heroes.iter().for_each(|&hero| self.act(hero, Action::Descend));
    }

    fn step_title(&self) -> Option<String> {
        Some(self.view().party.lesson_step?.title.to_string())
    }

    fn skip_to(&mut self, hero: Id, title: &str) {
        while self.step_title().unwrap() != title {
            self.act(hero, Action::SkipStep);
        }
    }
}

#[test]
fn the_lesson_begins_once_everyone_is_ready_and_a_step_ends_when_its_goal_is_met() {
    let (mut play, [ada, bo]) = at_the_hearth();
    play.start_lesson(&[ada]);
    assert_eq!(play.step_title(), None);
    play.act(bo, Action::Descend);
    play.walk(ada, Dir::E, 2);
    assert_eq!(play.step_title().as_deref(), Some("Moving"));
    play.walk(ada, Dir::NE, 1);
    assert_eq!(play.step_title().as_deref(), Some("Lifting"));
}

#[test]
fn a_friend_who_missed_the_first_step_is_not_left_behind_the_crates() {
    let (mut play, [ada, bo]) = at_the_hearth();
    play.start_lesson(&[ada, bo]);
    play.skip_to(ada, "Lifting");
    play.walk(bo, Dir::E, 8);
    assert_eq!(play.pos(bo), (11, 3));
}

#[test]
fn the_companion_stays_with_a_lone_pupil_and_leaves_a_party_of_friends() {
    let (mut alone, [ada]) = at_the_hearth();
    alone.start_lesson(&[ada]);
    alone.skip_to(ada, "Fighting");
    let (mut friends, [bo, cy]) = at_the_hearth();
    friends.start_lesson(&[bo, cy]);
    friends.skip_to(bo, "Lifting");
    assert_eq!(friends.hero(friends.game.lesson_companion().unwrap()).state, HeroState::Down);
    friends.skip_to(bo, "Fighting");
    assert_eq!([alone, friends].map(|play| play.game.lesson_companion().is_some()), [true, false]);
}

#[test]
fn a_party_that_ends_the_lesson_at_any_step_sets_out_as_if_it_had_never_begun() {
    let first_floor = |steps: Option<usize>| {
        let (mut play, [ada]) = at_the_hearth();
        play.act(ada, Action::SetDifficulty { difficulty: Difficulty::Hard });
        if let Some(steps) = steps {
            play.start_lesson(&[ada]);
            play.give_item(ada, "healing");
            play.set_hp(ada, 1);
            (0..steps).for_each(|_| play.act(ada, Action::SkipStep));
            play.act(ada, Action::SetLesson { lesson: None });
            assert_eq!((play.view().party.role, play.step_title()), (Role::Hearth, None));
        }
        play.act(ada, Action::Descend);
        let (view, hero) = (play.view(), play.hero(ada));
        let pack: Vec<Kind> = view.pack(ada).map(|item| item.look.clone()).collect();
        let monsters: Vec<Pos> =
            play.game.world.monsters.ids().into_iter().map(|id| play.pos(id).into()).collect();
        let party = (view.party.difficulty, view.party.embers, view.party.progress, view.heroes().count());
        (party, pack, hero.hp, hero.sparks, hero.conditions, monsters)
    };
    let without_lesson = first_floor(None);
    for steps in 0..=CONTENT.lessons[Lesson::BASICS].steps.len() {
        assert_eq!(first_floor(Some(steps)), without_lesson, "after {steps} steps");
    }
}

#[test]
fn a_full_party_skips_the_step_that_needs_a_companion() {
    let (mut play, heroes) = at_the_hearth::<8>();
    play.start_lesson(&heroes);
    play.act(heroes[0], Action::SkipStep);
    assert_eq!(play.step_title().as_deref(), Some("Doorways"));
}

#[test]
fn the_lesson_cannot_be_lost() {
    let (mut play, [ada, bo]) = at_the_hearth();
    play.start_lesson(&[ada, bo]);
    play.skip_to(ada, "Fighting");
    for _ in 0..10 {
        play.knock_down(bo);
        play.set_hp(ada, 1);
        play.add_status(ada, "poisoned", 2);
        play.wait(ada, 1);
        assert_eq!((play.view().status, play.hero(ada).state), (Status::Playing, HeroState::Standing));
    }
    assert_eq!(play.events.iter().filter(|&event| *event == Event::Rekindled).count(), 10);
}

#[test]
fn no_lesson_begins_once_the_party_has_set_out_and_no_step_is_skipped_outside_one() {
    let (mut play, [ada]) = at_the_hearth();
    assert!(play.try_act(ada, Action::SetLesson { lesson: Some("juggling".into()) }).is_err());
    assert!(play.try_act(ada, Action::SkipStep).is_err());
    play.act(ada, Action::Descend);
    assert!(play.try_act(ada, Action::SetLesson { lesson: Some(Lesson::BASICS.into()) }).is_err());
    assert_eq!(play.view().party.lessons, []);
}

#[test]
fn a_lesson_that_could_not_be_finished_is_refused_with_its_line() {
    let step = |rest: &str| format!("[[lesson.x.steps]]\ntitle = 'T'\ntext = 'Go.'\n{rest}\n");
    for (map, steps, expected) in [
        ("1.", step(""), "line 3: the map has no way out"),
        ("1>", "steps = []".into(), "line 1: a lesson needs at least one step"),
        ("1>", step("until = 'lift'"), "line 4: the last step ends at the stairs"),
        ("1>", step("") + &step(""), "line 4: every step but the last needs an `until`"),
        ("1>", step("opens = 'Z'"), "line 4: the map has no 'Z'"),
        ("1>", step("companion = { name = ' ', at = '1' }"), "line 4: the companion's name is blank"),
    ] {
        let errors = load_pack(&format!("[lesson.x]\nname = 'X'\nmap = '{map}'\n{steps}")).err().unwrap();
        assert!(errors[0].starts_with(&format!("pack.toml, {expected}")), "{errors:?}");
    }
}

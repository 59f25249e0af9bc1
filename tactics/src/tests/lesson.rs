//! A pupil of each class follows the lesson's instructions, beside its companion.

use protocol::{Kind, Lesson, Monster, Pos, Role};

use super::*;
use crate::{AimedAction, AutoMoveKind, Partnership};

const CLASSES: [&str; 6] = ["warden", "ranger", "kindler", "tidecaller", "reaper", "tinker"];

impl TestGame {
    fn step_number(&self) -> Option<u32> {
        Some(self.view().party.lesson_step.as_ref()?.number)
    }

    fn travel_to(&mut self, hero: Id, tile: &str) {
        let is_wanted = |&pos: &Pos| self.view().tile_look(pos).is_some_and(|look| &*look.name == tile);
        let cell = self.view().size().cells().find(is_wanted).unwrap();
        self.auto_move(hero, AutoMoveKind::Travel(cell));
    }

    /// Uses `ability` on the effigy until the step is over. Steps nearer while that would miss it.
    fn use_on_the_effigy(&mut self, hero: Id, ability: &Kind) {
        let step = self.step_number();
        for _ in 0..30 {
            let Some(effigy) = self.view().monsters().find(|it| it.look == "harvest_effigy".into()) else {
                break;
            };
            let (at, me): (Pos, _) = (Monster::pos(effigy), self.hero(hero).clone());
            let aim = self.view().look(ability).unwrap().ability.as_ref().unwrap().aim;
            let is_free =
                |pos: &Pos| self.view().actor_at(*pos).is_none() && self.view().tile(*pos).unwrap().walkable;
            let cells = [at].into_iter().chain(at.neighbours().filter(is_free));
            let uses: Vec<Action> = cells
                .map(|at| Action::Ability {
                    ability: ability.clone(),
                    at: (aim.range > 0).then_some(at),
                    target: None,
                })
                .filter(|action| {
                    me.pos().steps_to(at) <= 2 && AimedAction::new(self.view(), &me, action).is_some()
                })
                .collect();
            let nearer =
                me.pos().neighbours().filter(is_free).min_by_key(|pos| pos.distance_squared(at)).unwrap();
            let approach =
                (me.pos().steps_to(at) > 2).then(|| Action::step(me.pos().dir_to(nearer).unwrap()));
            _ = uses
                .into_iter()
                .chain(approach)
                .chain([Action::Wait])
                .any(|action| self.try_act(hero, action));
            self.play_round();
            if self.step_number() != step {
                return;
            }
        }
        panic!("{ability:?} does not end step {step:?}");
    }
}

#[test]
fn a_lone_pupil_of_any_class_makes_a_combination_and_finishes_the_lesson() {
    for class in CLASSES {
        let game = Game::new(Content::built_in(), &Setup { hearth: true, ..Setup::default() });
        let (mut game, [ada]) = TestGame::start(game, [class]);
        assert!(game.try_act(ada, Action::SetLesson { lesson: Some(Lesson::BASICS.into()) }));
        assert!(game.try_act(ada, Action::Descend));
        game.travel_to(ada, "chalk ring");
        let hob = game.engine.lesson_companion().unwrap();
        game.auto_move(ada, AutoMoveKind::Approach(hob));
        assert!(game.try_act(ada, Action::Lift { target: hob }));
        game.travel_to(ada, "chalk ring");
        assert_eq!(game.step_number(), Some(4), "{class}");

        game.add_bot(hob, PlayStyle::Careful).add_bot(ada, PlayStyle::Careful);
        game.bots[0].1.become_companion_of(vec![ada]);
        game.play_until(|game| game.step_number() >= Some(7));
        let pupil = game.bots.remove(1);
        let abilities = game.view().sheet(ada).unwrap().abilities.clone();
        if game.step_number() == Some(7) {
            game.use_on_the_effigy(ada, &abilities[0]);
        }

        let is_named =
            |partnerships: Vec<Partnership<'_>>| partnerships.iter().any(|it| it.combination.name.is_some());
        let starts =
            abilities.iter().find(|it| is_named(Partnership::started_by(game.view(), game.hero(ada), it)));
        let finishes =
            abilities.iter().find(|it| is_named(Partnership::finished_by(game.view(), game.hero(ada), it)));
        game.events.clear();
        game.use_on_the_effigy(ada, starts.or(finishes).unwrap());
        let is_combination =
            |event: &Event| matches!(event, Event::Note { text } if text.contains("effigy is caught by"));
        assert!(game.count(is_combination) > 0, "{class}");

        game.bots.push(pupil);
        game.play_until(|game| game.view().party.call.is_some());
        game.bots.truncate(1);
        game.play_until(|game| game.view().party.role == Role::Hearth);
        assert_eq!(game.view().heroes().count(), 1, "{class}");
    }
}

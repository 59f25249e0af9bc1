//! Automatic movement, tested against the real engine.

use protocol::{Alarm, Pos};

use super::*;
use crate::{AutoMove, AutoMoveKind, ExploreMemory, NextStep, StopReason};

struct Player {
    hero: Id,
    auto_move: AutoMove,
    memory: ExploreMemory,
    stopped: Option<StopReason>,
}

impl TestGame {
    fn start_auto_move(&self, hero: Id, kind: AutoMoveKind) -> Player {
        Player {
            hero,
            auto_move: AutoMove::new(self.hero(hero), kind),
            memory: ExploreMemory::default(),
            stopped: None,
        }
    }

    /// Each player takes a step in turn, until none has a step to take.
    fn run_all(&mut self, players: &mut [&mut Player]) {
        let people: Vec<Id> = self.view().heroes().map(|hero| hero.id).collect();
        let mut idle = 0;
        for nth in (0..players.len()).cycle().take(5_000) {
            let Player { hero, auto_move, memory, stopped } = &mut *players[nth];
            let friends: Vec<Id> = people.iter().copied().filter(|friend| friend != hero).collect();
            let next = if stopped.is_none() {
                auto_move.next_step(self.view(), None, &friends, memory)
            } else {
                NextStep::Idle
            };
            idle = if matches!(next, NextStep::Act(_)) { 0 } else { idle + 1 };
            match next {
                NextStep::Act(action) => {
                    let (hero, before, old_events) = (*hero, self.view().clone(), self.events.len());
                    assert!(self.try_act(hero, action.clone()), "{action:?} is refused, or would be held");
                    self.actions.push((hero, action));
                    for player in players.iter_mut() {
                        player.memory.observe(self.view(), player.hero);
                        let stopped =
                            player.auto_move.observe(&before, self.view(), &self.events[old_events..]);
                        player.stopped = player.stopped.or(stopped);
                    }
                }
                NextStep::Stop(why) => *stopped = Some(why),
                _ if idle > 2 * players.len() => return,
                NextStep::Yield | NextStep::Idle => {}
            }
        }
        panic!("they never stop");
    }

    pub(super) fn auto_move(&mut self, hero: Id, kind: AutoMoveKind) -> Option<StopReason> {
        let mut player = self.start_auto_move(hero, kind);
        self.run_all(&mut [&mut player]);
        player.stopped
    }

    fn swaps(&self) -> usize {
        self.count(|event| matches!(event, Event::Swapped { .. }))
    }

    fn first_monster(&self) -> Id {
        self.view().monsters().next().unwrap().id
    }
}

const EXPLORE: AutoMoveKind = AutoMoveKind::Explore { roam: false };

/// Why a lone hero stops, and on which cell.
fn alone(map: &str, kind: AutoMoveKind) -> (Option<StopReason>, (i16, i16)) {
    let (mut game, [ada]) = TestGame::from_map(["plain"], map);
    (game.auto_move(ada, kind), (game.hero(ada).x, game.hero(ada).y))
}

#[test]
fn exploring_gathers_loose_things_stops_once_at_gear_and_ends_when_all_is_seen() {
    let (mut game, [ada]) = TestGame::from_map(["plain"], "#########\n#1+!+/+>#\n#########");
    let mut player = game.start_auto_move(ada, EXPLORE);
    game.run_all(&mut [&mut player]);
    assert!(matches!(player.stopped.take(), Some(StopReason::Found(_))) && game.hero(ada).x == 5);
    assert!(game.carries(ada, "healing") && !game.carries(ada, "great_blade"));
    game.run_all(&mut [&mut player]);
    assert_eq!((player.stopped, game.hero(ada).x), (Some(StopReason::Explored), 6));
}

#[test]
fn exploring_stops_on_the_step_that_shows_a_monster_and_will_not_go_on_past_it() {
    let (mut game, [ada]) = TestGame::from_map(["plain"], "###########\n#1.+....B.#\n###########");
    assert_eq!(
        (game.auto_move(ada, EXPLORE), game.actions.len()),
        (Some(StopReason::Alarm(Alarm::Monster)), 2)
    );
    assert_eq!(game.auto_move(ada, EXPLORE), Some(StopReason::FoeNear(game.first_monster())));
    assert_eq!(game.actions.len(), 2);
}

#[test]
fn exploring_does_not_turn_back_for_a_way_that_an_unseen_sentry_blocks() {
    let map = "
        ##############
        #..........+.#
        #.############
        #1############
        #s############
        #...+.########
        ##############";
    let (mut game, [ada]) = TestGame::from_map(["plain"], map);
    (0..4).for_each(|_| _ = game.auto_move(ada, EXPLORE));
    let is_at_the_door =
        |action: &Action| matches!(action, Action::Move { from: Some(at), .. } if at.x == 10);
    assert!(game.did(is_at_the_door), "{:?}", game.actions);
}

#[test]
fn exploring_reports_what_blocks_the_path() {
    assert_eq!(alone("###\n#1#\n###", EXPLORE).0, Some(StopReason::NoPath));
    assert_eq!(alone("#######\n#1.:+.#\n#######", EXPLORE).0, Some(StopReason::Hazard(Pos::new(3, 1))));
    assert_eq!(alone("#######\n#1.w+.#\n#######", EXPLORE).0, Some(StopReason::Obstacle(Pos::new(3, 1))));
}

#[test]
fn exploring_stays_near_friends_unless_it_is_told_to_roam() {
    let hall = format!("{0}\n#21{1}#\n{0}", "#".repeat(54), ".".repeat(50));
    let (mut game, [ada, _]) = TestGame::from_map(["plain"; 2], &hall);
    assert_eq!(game.auto_move(ada, EXPLORE), Some(StopReason::TooFarFromFriends));
    assert!(game.hero(ada).x < 18);
    assert_eq!(game.auto_move(ada, AutoMoveKind::Explore { roam: true }), Some(StopReason::Explored));
}

#[test]
fn travel_avoids_hazards_and_stops_next_to_a_wall() {
    let map = "#######\n#1.:..#\n#.....#\n#######";
    assert_eq!(alone(map, AutoMoveKind::Travel(Pos::new(5, 1))), (Some(StopReason::Arrived), (5, 1)));
    assert_eq!(alone(map, AutoMoveKind::Travel(Pos::new(6, 3))), (Some(StopReason::Arrived), (5, 2)));
}

#[test]
fn travel_over_a_mapped_floor_remembers_who_blocks_the_shorter_passage() {
    let travel = |long_passage: &str| {
        let map = format!(
            "#############
             #1?.#########
             #.#...#######
             #.###...P..>#
             #.#########.#
             #{long_passage}#
             #############"
        );
        let (mut game, [ada]) = TestGame::from_map(["plain"], &map);
        game.walk(ada, Dir::E);
        let scroll = game.view().pack(ada).find(|item| !item.keepsake).unwrap().id;
        assert!(game.try_act(ada, Action::Use { item: scroll }) && game.is_cleared());
        (game.auto_move(ada, AutoMoveKind::Travel(Pos::new(11, 3))), game.hero(ada).x)
    };
    assert_eq!(travel("..........."), (Some(StopReason::Arrived), 11));
    assert!(matches!(travel(".....#....."), (Some(StopReason::Obstacle(_) | StopReason::NoPath), ..8)));
}

#[test]
fn exploring_leaves_a_puzzles_weight_even_when_it_steps_on_it() {
    let (mut game, [ada]) = TestGame::from_map(["plain"], "########\n#1.*.+!#\n#*######\n########");
    assert_eq!(game.auto_move(ada, EXPLORE), Some(StopReason::Explored));
    assert!(game.carries(ada, "healing") && !game.carries(ada, "toll_weight"));
}

#[test]
fn travel_in_danger_gives_a_monster_one_turn_per_step_and_stops_when_hit() {
    let (mut game, [ada]) =
        TestGame::from_map(["plain"], "###########\n#1........#\n#.......B.#\n###########");
    assert!(game.try_act(ada, Action::Wait));
    assert_eq!(game.auto_move(ada, AutoMoveKind::Travel(Pos::new(9, 1))), Some(StopReason::Hurt));
    let brute = game.view().monsters().next().unwrap();
    assert_eq!((game.actions.len(), game.hero(ada).x, brute.x, game.hero(ada).hp), (3, 4, 5, 90));
}

#[test]
fn heroes_going_the_same_way_never_swap() {
    let passage = "############\n#12........#\n############";
    let end = AutoMoveKind::Travel(Pos::new(10, 1));
    for follows in [false, true] {
        let (mut game, [ada, bo]) = TestGame::from_map(["plain"; 2], passage);
        let mut behind = game.start_auto_move(ada, if follows { AutoMoveKind::Follow(bo) } else { end });
        game.run_all(&mut [&mut behind, &mut game.start_auto_move(bo, end)]);
        assert_eq!((game.swaps(), game.hero(bo).x, game.hero(ada).x), (0, 10, if follows { 8 } else { 9 }));
    }
}

#[test]
fn heroes_swap_once_when_they_meet_or_stop_yielding() {
    let (mut game, [ada, bo]) = TestGame::from_map(["plain"; 2], "##########\n#.1....2.#\n##########");
    let [mut east, mut west] =
        [(ada, 8), (bo, 1)].map(|(hero, x)| game.start_auto_move(hero, AutoMoveKind::Travel(Pos::new(x, 1))));
    game.run_all(&mut [&mut east, &mut west]);
    assert_eq!((game.swaps(), game.hero(ada).x, game.hero(bo).x), (1, 8, 1));

    let (mut game, [ada, _]) = TestGame::from_map(["plain"; 2], "######\n#12..#\n######");
    let mut east = game.start_auto_move(ada, AutoMoveKind::Travel(Pos::new(4, 1)));
    game.run_all(&mut [&mut east]);
    assert_eq!(game.swaps(), 0);
    east.auto_move.stop_yielding(game.view());
    game.run_all(&mut [&mut east]);
    assert_eq!((game.swaps(), game.hero(ada).x), (1, 4));
}

#[test]
fn a_leader_and_a_follower_never_loop_around_a_friend_who_stands_still() {
    let room = "#######\n##...##\n#..:.:#\n##..###\n##.:.:#\n#######";
    let cells = || room.match_indices('.').map(|(at, _)| at);
    let places = cells().flat_map(|a| cells().flat_map(move |b| cells().map(move |c| [a, b, c])));
    for places in places.filter(|[a, b, c]| a != b && b != c && a != c) {
        let mut map = room.to_owned();
        places.into_iter().zip(["1", "2", "3"]).for_each(|(at, digit)| map.replace_range(at..=at, digit));
        let (mut game, [ada, bo, _]) = TestGame::from_map(["plain"; 3], &map);
        let mut leader = game.start_auto_move(ada, AutoMoveKind::Travel(Pos::new(2, 4)));
        let mut follower = game.start_auto_move(bo, AutoMoveKind::Follow(ada));
        game.run_all(&mut [&mut leader, &mut follower]);
        assert!(game.actions.len() < 16, "{map}");
    }
}

#[test]
fn a_follower_takes_the_stairs_with_their_leader() {
    let (mut game, [ada, bo]) = TestGame::from_map(["plain"; 2], "#####\n#12>#\n#####");
    game.walk(bo, Dir::E);
    assert!(game.try_act(bo, Action::Descend));
    game.auto_move(ada, AutoMoveKind::Follow(bo));
    assert!(game.is_won());
}

#[test]
fn a_run_follows_bends_and_stops_at_a_fork_a_wall_or_a_hazard() {
    let east = AutoMoveKind::Run(Dir::E);
    let bends = "########\n#1..####\n###.####\n###.##.#\n###....#\n######.#\n########";
    assert_eq!(alone(bends, east), (Some(StopReason::Fork), (6, 4)));
    assert_eq!(alone("#######\n#1....#\n#.....#\n#######", east), (Some(StopReason::Wall), (5, 1)));
    assert_eq!(alone("#######\n#1..:.#\n#######", east), (Some(StopReason::Hazard(Pos::new(4, 1))), (3, 1)));
}

#[test]
fn a_fight_stops_when_the_foe_dies_or_health_is_below_half() {
    let (mut game, [ada]) = TestGame::from_map(["plain"], "########\n#1...Ww#\n########");
    assert_eq!(
        (game.auto_move(ada, AutoMoveKind::Fight(None)), game.view().monsters().count()),
        (Some(StopReason::TargetGone), 1)
    );
    let (mut game, [ada]) = TestGame::from_map(["plain"], "########\n#1...B.#\n########");
    assert_eq!(
        (game.auto_move(ada, AutoMoveKind::Fight(None)), game.hero(ada).hp),
        (Some(StopReason::LowHealth), 40)
    );
    let mut once = game.start_auto_move(ada, AutoMoveKind::Fight(None));
    once.auto_move = once.auto_move.ignoring_low_health(true);
    game.run_all(&mut [&mut once]);
    assert_eq!(game.hero(ada).hp, 30);
}

#[test]
fn a_fight_stops_for_a_marked_attack_and_shoots_from_as_far_as_the_weapon_reaches() {
    let (mut game, [ada]) = TestGame::from_map(["ranger"], "########\n#1...S.#\n########");
    for _ in 0..2 {
        assert_eq!(game.auto_move(ada, AutoMoveKind::Fight(None)), Some(StopReason::Alarm(Alarm::Mark)));
    }
    assert!(game.did(|action| matches!(action, Action::Shoot { .. })) && game.hero(ada).x == 1);
}

#[test]
fn a_hero_who_is_held_under_a_mark_can_still_strike_once() {
    let (mut game, [ada]) = TestGame::from_map(["ranger"], "########\n#1^..S.#\n########");
    game.walk(ada, Dir::E);
    while game.view().hazards.mark_at(game.hero(ada).pos()).is_none() {
        assert!(game.try_act(ada, Action::Wait));
    }
    game.auto_move(ada, AutoMoveKind::Fight(None));
    assert!(game.did(|action| matches!(action, Action::Shoot { .. })));
}

#[test]
fn travel_to_a_cell_that_is_walled_off_ends_as_near_as_it_can() {
    let (map, beyond) = ("#########\n#1...=..#\n#....=..#\n#....=..#\n#########", Pos::new(7, 3));
    assert_eq!(alone(map, AutoMoveKind::Travel(beyond)), (Some(StopReason::NoPath), (4, 3)));
}

#[test]
fn a_fight_goes_to_the_help_of_a_friend_out_of_sight() {
    let (mut game, [ada, bo]) =
        TestGame::from_map(["plain"; 2], "##########\n#1..+..2B#\n####.....#\n##########");
    assert!(game.try_act(bo, Action::Wait));
    assert_eq!(
        (game.auto_move(ada, AutoMoveKind::Fight(None)), game.hero(ada).x),
        (Some(StopReason::Alarm(Alarm::Monster)), 4)
    );
}

#[test]
fn a_fight_goes_to_a_far_foe_that_only_a_friend_sees_whether_or_not_the_hero_is_in_danger() {
    let (mut calm, [ada, _]) = TestGame::from_map(["plain"; 2], "1.............w.2");
    assert_eq!(
        (calm.auto_move(ada, AutoMoveKind::Fight(None)), calm.hero(ada).x),
        (Some(StopReason::Alarm(Alarm::Monster)), 4)
    );

    // Every hero is in danger from a boss, however far off it is.
    let (mut game, [ada, _]) = TestGame::from_map(["plain"; 2], "1.............M.2");
    assert!(game.hero(ada).danger);
    assert_eq!((game.auto_move(ada, AutoMoveKind::Fight(None)), game.hero(ada).x), (None, 1));
}

#[test]
fn a_guard_lets_a_friends_rounds_pass_and_holds_nothing() {
    let (mut game, [ada, bo]) = TestGame::from_map(["plain"; 2], "######\n#12W.#\n######");
    assert!(game.try_act(bo, Action::Wait));
    let [mut guard, mut fighter] =
        [game.start_auto_move(ada, AutoMoveKind::Guard), game.start_auto_move(bo, AutoMoveKind::Fight(None))];
    game.run_all(&mut [&mut guard, &mut fighter]);
    assert!(game.is_cleared() && guard.stopped.is_none());
}

#[test]
fn a_fight_that_a_friend_blocks_keeps_no_one_waiting() {
    let (mut game, [ada, bo]) = TestGame::from_map(["plain"; 2], "######\n#12W.#\n######");
    assert!(game.try_act(bo, Action::Wait));
    let [mut behind, mut in_front] =
        [ada, bo].map(|hero| game.start_auto_move(hero, AutoMoveKind::Fight(None)));
    game.run_all(&mut [&mut behind, &mut in_front]);
    assert_eq!((game.is_cleared(), behind.stopped), (true, Some(StopReason::TargetGone)));
}

#[test]
fn a_hero_who_comes_to_help_queues_behind_a_friend_in_a_passage() {
    let (mut game, [ada, bo]) =
        TestGame::from_map(["plain"; 2], "########\n#1...2##\n######.#\n######B#\n########");
    game.walk(bo, Dir::SE);
    let stop = game.auto_move(ada, AutoMoveKind::Fight(None));
    assert_eq!((stop, game.hero(ada).x, game.swaps()), (Some(StopReason::Alarm(Alarm::Monster)), 5, 0));
}

#[test]
fn a_fight_across_a_chasm_stops_with_no_path() {
    assert_eq!(alone("######\n#1:W.#\n######", AutoMoveKind::Fight(None)).0, Some(StopReason::NoPath));
}

#[test]
fn a_guard_stops_when_a_foe_comes_within_reach() {
    let (mut game, [ada]) = TestGame::from_map(["plain"], "########\n#1...B.#\n########");
    assert!(game.try_act(ada, Action::Wait));
    assert_eq!(
        (game.auto_move(ada, AutoMoveKind::Guard), game.hero(ada).hp),
        (Some(StopReason::FoeNear(game.first_monster())), 100)
    );
}

#[test]
fn a_floor_that_was_explored_plays_back_from_its_inputs_to_the_same_state() {
    let start = |seed: &str| {
        let setup =
            Setup { seed: seed.into(), difficulty: protocol::Difficulty::Easy.into(), ..Setup::default() };
        TestGame::start(Game::new(CONTENT.clone(), &setup), ["plain"])
    };
    for seed in ["a", "b", "c"] {
        let (mut game, [ada]) = start(seed);
        let mut explorer = game.start_auto_move(ada, EXPLORE);
        for _ in 0..MAX_ROUNDS {
            game.run_all(&mut [&mut explorer]);
            match explorer.stopped.take() {
                Some(StopReason::FoeNear(_) | StopReason::Obstacle(_)) => {
                    _ = game.auto_move(ada, AutoMoveKind::Fight(None))
                }
                Some(StopReason::Explored | StopReason::Hazard(_)) => break,
                _ => {}
            }
            explorer.auto_move = AutoMove::new(game.hero(ada), EXPLORE);
        }
        assert!(game.actions.len() > 100, "seed {seed}: {} acts", game.actions.len());
        let (mut again, _) = start(seed);
        assert!(game.actions.iter().all(|(hero, action)| again.try_act(*hero, action.clone())));
        assert_eq!(again.engine.check_value(), game.engine.check_value());
    }
}

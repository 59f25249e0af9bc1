//! The steps that the game takes for a person, against the real rules.

use protocol::{Alarm, Pos};

use super::*;
use crate::{AutoMove, AutoMoveKind, ExploreMemory, NextStep, StopReason};

/// A person whose client is on an outing.
struct Walker {
    hero: Id,
    outing: AutoMove,
    survey: ExploreMemory,
    halt: Option<StopReason>,
}

impl Table {
    fn sets_out(&self, hero: Id, purpose: AutoMoveKind) -> Walker {
        Walker {
            hero,
            outing: AutoMove::new(self.hero(hero), purpose),
            survey: ExploreMemory::default(),
            halt: None,
        }
    }

    /// Each takes a step in turn, until none has one to take.
    fn walk_all(&mut self, walkers: &mut [&mut Walker]) {
        let people: Vec<Id> = self.view().heroes().map(|hero| hero.id).collect();
        let mut idle = 0;
        for nth in (0..walkers.len()).cycle().take(5_000) {
            let Walker { hero, outing, survey, halt } = &mut *walkers[nth];
            let friends: Vec<Id> = people.iter().copied().filter(|friend| friend != hero).collect();
            let next = if halt.is_none() {
                outing.next_step(self.view(), None, &friends, survey)
            } else {
                NextStep::Idle
            };
            idle = if matches!(next, NextStep::Act(_)) { 0 } else { idle + 1 };
            match next {
                NextStep::Act(action) => {
                    let (hero, before, told) = (*hero, self.view().clone(), self.events.len());
                    assert!(self.attempt(hero, action.clone()), "{action:?} is refused, or would be held");
                    self.deeds.push((hero, action));
                    for walker in walkers.iter_mut() {
                        walker.survey.observe(self.view(), walker.hero);
                        let halt = walker.outing.observe(&before, self.view(), &self.events[told..]);
                        walker.halt = walker.halt.or(halt);
                    }
                }
                NextStep::Stop(why) => *halt = Some(why),
                _ if idle > 2 * walkers.len() => return,
                NextStep::Yield | NextStep::Idle => {}
            }
        }
        panic!("they never stop");
    }

    fn outing(&mut self, hero: Id, purpose: AutoMoveKind) -> Option<StopReason> {
        let mut walker = self.sets_out(hero, purpose);
        self.walk_all(&mut [&mut walker]);
        walker.halt
    }

    fn swaps(&self) -> usize {
        self.count(|event| matches!(event, Event::Swapped { .. }))
    }

    fn first_monster(&self) -> Id {
        self.view().monsters().next().unwrap().id
    }
}

const EXPLORE: AutoMoveKind = AutoMoveKind::Explore { roam: false };

/// Where a lone hero ends up, and why.
fn alone(map: &str, purpose: AutoMoveKind) -> (Option<StopReason>, (i16, i16)) {
    let (mut table, [ada]) = Table::drawn(["plain"], map);
    (table.outing(ada, purpose), (table.hero(ada).x, table.hero(ada).y))
}

#[test]
fn exploring_gathers_loose_things_stops_once_at_gear_and_ends_when_all_is_seen() {
    let (mut table, [ada]) = Table::drawn(["plain"], "#########\n#1+!+/+>#\n#########");
    let mut walker = table.sets_out(ada, EXPLORE);
    table.walk_all(&mut [&mut walker]);
    assert!(matches!(walker.halt.take(), Some(StopReason::Found(_))) && table.hero(ada).x == 5);
    assert!(table.carries(ada, "healing") && !table.carries(ada, "great_blade"));
    table.walk_all(&mut [&mut walker]);
    assert_eq!((walker.halt, table.hero(ada).x), (Some(StopReason::Explored), 6));
}

#[test]
fn exploring_stops_on_the_step_that_shows_a_monster_and_will_not_go_on_past_it() {
    let (mut table, [ada]) = Table::drawn(["plain"], "###########\n#1.+....B.#\n###########");
    assert_eq!((table.outing(ada, EXPLORE), table.deeds.len()), (Some(StopReason::Alarm(Alarm::Monster)), 2));
    assert_eq!(table.outing(ada, EXPLORE), Some(StopReason::FoeNear(table.first_monster())));
    assert_eq!(table.deeds.len(), 2);
}

#[test]
fn exploring_says_what_boxes_it_in() {
    assert_eq!(alone("###\n#1#\n###", EXPLORE).0, Some(StopReason::NoPath));
    assert_eq!(alone("#######\n#1.:+.#\n#######", EXPLORE).0, Some(StopReason::Hazard(Pos::new(3, 1))));
    assert_eq!(alone("#######\n#1.w+.#\n#######", EXPLORE).0, Some(StopReason::Obstacle(Pos::new(3, 1))));
}

#[test]
fn exploring_stays_near_friends_unless_it_is_told_to_roam() {
    let hall = format!("{0}\n#21{1}#\n{0}", "#".repeat(54), ".".repeat(50));
    let (mut table, [ada, _]) = Table::drawn(["plain"; 2], &hall);
    assert_eq!(table.outing(ada, EXPLORE), Some(StopReason::TooFarFromFriends));
    assert!(table.hero(ada).x < 18);
    assert_eq!(table.outing(ada, AutoMoveKind::Explore { roam: true }), Some(StopReason::Explored));
}

#[test]
fn travel_goes_round_harm_and_as_near_as_it_can_to_a_wall() {
    let map = "#######\n#1.:..#\n#.....#\n#######";
    assert_eq!(alone(map, AutoMoveKind::Travel(Pos::new(5, 1))), (Some(StopReason::Arrived), (5, 1)));
    assert_eq!(alone(map, AutoMoveKind::Travel(Pos::new(6, 3))), (Some(StopReason::Arrived), (5, 2)));
}

#[test]
fn travel_that_was_begun_in_danger_gives_a_monster_one_turn_a_step_and_stops_at_the_first_blow() {
    let (mut table, [ada]) = Table::drawn(["plain"], "###########\n#1........#\n#.......B.#\n###########");
    assert!(table.attempt(ada, Action::Wait));
    assert_eq!(table.outing(ada, AutoMoveKind::Travel(Pos::new(9, 1))), Some(StopReason::Hurt));
    let brute = table.view().monsters().next().unwrap();
    assert_eq!((table.deeds.len(), table.hero(ada).x, brute.x, table.hero(ada).hp), (3, 4, 5, 90));
}

#[test]
fn two_who_go_the_same_way_down_a_passage_never_swap() {
    let passage = "############\n#12........#\n############";
    let end = AutoMoveKind::Travel(Pos::new(10, 1));
    for follows in [false, true] {
        let (mut table, [ada, bo]) = Table::drawn(["plain"; 2], passage);
        let mut behind = table.sets_out(ada, if follows { AutoMoveKind::Follow(bo) } else { end });
        table.walk_all(&mut [&mut behind, &mut table.sets_out(bo, end)]);
        assert_eq!(
            (table.swaps(), table.hero(bo).x, table.hero(ada).x),
            (0, 10, if follows { 8 } else { 9 })
        );
    }
}

#[test]
fn two_who_meet_in_a_passage_swap_once_and_so_does_one_who_has_waited() {
    let (mut table, [ada, bo]) = Table::drawn(["plain"; 2], "##########\n#.1....2.#\n##########");
    let [mut east, mut west] =
        [(ada, 8), (bo, 1)].map(|(hero, x)| table.sets_out(hero, AutoMoveKind::Travel(Pos::new(x, 1))));
    table.walk_all(&mut [&mut east, &mut west]);
    assert_eq!((table.swaps(), table.hero(ada).x, table.hero(bo).x), (1, 8, 1));

    let (mut table, [ada, _]) = Table::drawn(["plain"; 2], "######\n#12..#\n######");
    let mut east = table.sets_out(ada, AutoMoveKind::Travel(Pos::new(4, 1)));
    table.walk_all(&mut [&mut east]);
    assert_eq!(table.swaps(), 0);
    east.outing.stop_yielding(table.view());
    table.walk_all(&mut [&mut east]);
    assert_eq!((table.swaps(), table.hero(ada).x), (1, 4));
}

#[test]
fn a_leader_and_a_follower_never_dance_round_a_friend_who_stands_still() {
    let room = "#######\n##...##\n#..:.:#\n##..###\n##.:.:#\n#######";
    let cells = || room.match_indices('.').map(|(at, _)| at);
    let places = cells().flat_map(|a| cells().flat_map(move |b| cells().map(move |c| [a, b, c])));
    for places in places.filter(|[a, b, c]| a != b && b != c && a != c) {
        let mut map = room.to_owned();
        places.into_iter().zip(["1", "2", "3"]).for_each(|(at, digit)| map.replace_range(at..=at, digit));
        let (mut table, [ada, bo, _]) = Table::drawn(["plain"; 3], &map);
        let mut leader = table.sets_out(ada, AutoMoveKind::Travel(Pos::new(2, 4)));
        let mut follower = table.sets_out(bo, AutoMoveKind::Follow(ada));
        table.walk_all(&mut [&mut leader, &mut follower]);
        assert!(table.deeds.len() < 16, "{map}");
    }
}

#[test]
fn a_follower_takes_the_stairs_with_their_leader() {
    let (mut table, [ada, bo]) = Table::drawn(["plain"; 2], "#####\n#12>#\n#####");
    table.walk(bo, Dir::E);
    assert!(table.attempt(bo, Action::Descend));
    table.outing(ada, AutoMoveKind::Follow(bo));
    assert!(table.is_won());
}

#[test]
fn a_run_takes_the_bends_of_a_passage_and_stops_at_a_fork_a_wall_and_harm() {
    let east = AutoMoveKind::Run(Dir::E);
    let bends = "########\n#1..####\n###.####\n###.##.#\n###....#\n######.#\n########";
    assert_eq!(alone(bends, east), (Some(StopReason::Fork), (6, 4)));
    assert_eq!(alone("#######\n#1....#\n#.....#\n#######", east), (Some(StopReason::Wall), (5, 1)));
    assert_eq!(alone("#######\n#1..:.#\n#######", east), (Some(StopReason::Hazard(Pos::new(4, 1))), (3, 1)));
}

#[test]
fn a_fight_ends_with_its_foe_or_below_half_health() {
    let (mut table, [ada]) = Table::drawn(["plain"], "########\n#1...Ww#\n########");
    assert_eq!(
        (table.outing(ada, AutoMoveKind::Fight(None)), table.view().monsters().count()),
        (Some(StopReason::TargetGone), 1)
    );
    let (mut table, [ada]) = Table::drawn(["plain"], "########\n#1...B.#\n########");
    assert_eq!(
        (table.outing(ada, AutoMoveKind::Fight(None)), table.hero(ada).hp),
        (Some(StopReason::LowHealth), 40)
    );
    let mut once = table.sets_out(ada, AutoMoveKind::Fight(None));
    once.outing = once.outing.ignoring_low_health(true);
    table.walk_all(&mut [&mut once]);
    assert_eq!(table.hero(ada).hp, 30);
}

#[test]
fn a_fight_stops_for_a_marked_attack_and_shoots_from_as_far_as_the_weapon_reaches() {
    let (mut table, [ada]) = Table::drawn(["ranger"], "########\n#1...S.#\n########");
    for _ in 0..2 {
        assert_eq!(table.outing(ada, AutoMoveKind::Fight(None)), Some(StopReason::Alarm(Alarm::Mark)));
    }
    assert!(table.did(|deed| matches!(deed, Action::Shoot { .. })) && table.hero(ada).x == 1);
}

#[test]
fn a_fight_goes_to_the_help_of_a_friend_out_of_sight() {
    let (mut table, [ada, bo]) = Table::drawn(["plain"; 2], "##########\n#1..+..2B#\n####.....#\n##########");
    assert!(table.attempt(bo, Action::Wait));
    assert_eq!(
        (table.outing(ada, AutoMoveKind::Fight(None)), table.hero(ada).x),
        (Some(StopReason::Alarm(Alarm::Monster)), 4)
    );
}

#[test]
fn a_guard_lets_a_friends_rounds_pass_and_holds_nothing() {
    let (mut table, [ada, bo]) = Table::drawn(["plain"; 2], "######\n#12W.#\n######");
    assert!(table.attempt(bo, Action::Wait));
    let [mut guard, mut fighter] =
        [table.sets_out(ada, AutoMoveKind::Guard), table.sets_out(bo, AutoMoveKind::Fight(None))];
    table.walk_all(&mut [&mut guard, &mut fighter]);
    assert!(table.is_cleared() && guard.halt.is_none());
}

#[test]
fn a_fight_that_a_friend_blocks_keeps_no_one_waiting() {
    let (mut table, [ada, bo]) = Table::drawn(["plain"; 2], "######\n#12W.#\n######");
    assert!(table.attempt(bo, Action::Wait));
    let [mut behind, mut in_front] = [ada, bo].map(|hero| table.sets_out(hero, AutoMoveKind::Fight(None)));
    table.walk_all(&mut [&mut behind, &mut in_front]);
    assert_eq!((table.is_cleared(), behind.halt), (true, Some(StopReason::TargetGone)));
}

#[test]
fn a_fight_that_a_chasm_blocks_says_so() {
    assert_eq!(alone("######\n#1:W.#\n######", AutoMoveKind::Fight(None)).0, Some(StopReason::NoPath));
}

#[test]
fn a_guard_stops_when_a_foe_comes_within_reach() {
    let (mut table, [ada]) = Table::drawn(["plain"], "########\n#1...B.#\n########");
    assert!(table.attempt(ada, Action::Wait));
    assert_eq!(
        (table.outing(ada, AutoMoveKind::Guard), table.hero(ada).hp),
        (Some(StopReason::FoeNear(table.first_monster())), 100)
    );
}

#[test]
fn a_floor_that_was_explored_plays_back_from_its_inputs_to_the_same_state() {
    let start = |seed: &str| {
        let setup = Setup { seed: seed.into(), difficulty: protocol::Difficulty::Easy, ..Setup::default() };
        Table::start(Game::new(CONTENT.clone(), &setup), ["plain"])
    };
    for seed in ["a", "b", "c"] {
        let (mut table, [ada]) = start(seed);
        let mut explorer = table.sets_out(ada, EXPLORE);
        for _ in 0..PASSES {
            table.walk_all(&mut [&mut explorer]);
            match explorer.halt.take() {
                Some(StopReason::FoeNear(_) | StopReason::Obstacle(_)) => {
                    _ = table.outing(ada, AutoMoveKind::Fight(None))
                }
                Some(StopReason::Explored | StopReason::Hazard(_)) => break,
                _ => {}
            }
            explorer.outing = AutoMove::new(table.hero(ada), EXPLORE);
        }
        assert!(table.deeds.len() > 100, "seed {seed}: {} acts", table.deeds.len());
        let (mut again, _) = start(seed);
        assert!(table.deeds.iter().all(|(hero, action)| again.attempt(*hero, action.clone())));
        assert_eq!(again.game.check_value(), table.game.check_value());
    }
}

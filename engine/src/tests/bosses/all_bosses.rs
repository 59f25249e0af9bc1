use super::*;

#[test]
fn every_arena_fits_a_small_screen_and_has_eight_starts_and_stairs() {
    let arenas = CONTENT.stages.iter().filter(|(_, stage)| stage.role == Role::Arena);
    assert_eq!(BTreeSet::from_iter(arenas.map(|(id, _)| id.as_str())), BTreeSet::from(ARENAS));
    for arena in &drawings_of(&ARENAS) {
        assert!(hand(&CONTENT, "", arena).stop.stage.drawings().count() >= 3, "{arena} does not vary");
        let (play, [_], boss) = enter_arena(arena);
        let (floor, terrain) = (&play.game.floor, &play.game.floor.terrain);
        assert!(terrain.size().cells().all(|pos| pos.x < 44 && pos.y < 21), "{arena}");
        assert!(terrain.walk_safely_from(floor.starts[0]).any(|pos| terrain.tile(pos).stairs), "{arena}");
        assert!(floor.starts.len() == 8 && sight::is_on_shown_cell(&play.game, boss), "{arena}");
    }
}

#[test]
fn each_phase_begins_at_its_share_of_health_with_a_line_of_speech() {
    for arena in ARENAS {
        let (mut play, [ada], boss) = enter_arena(arena);
        bring_to_phase(&mut play, boss, 0);
        for nth in 1..3 {
            let at = play.game.breed(boss).unwrap().phases[nth].at;
            let just_above = health::max(&play.game, boss) * at / 100 + 1;
            play.set_hp(boss, just_above);
            play.wait(ada, 4);
            assert_eq!(phase(&play, boss), Some(nth - 1), "{arena}");
            bring_to_phase(&mut play, boss, nth);
        }
        let lines = play.events.iter().filter(|event| matches!(event, Event::Said { by, .. } if *by == boss));
        assert_eq!(lines.count(), 3, "{arena}");
    }
}

#[test]
fn huge_damage_stops_at_the_next_phase_and_begins_it_even_if_the_boss_is_stunned() {
    for arena in ARENAS {
        let (mut play, [_], boss) = enter_arena(arena);
        let (whole, breed) = (play.hp(boss), play.game.breed(boss).unwrap());
        for (nth, next) in breed.phases.iter().enumerate().skip(1) {
            play.add_status(boss, "stunned", 9);
            deal_huge_damage(&mut play, boss);
            assert_eq!((play.hp(boss), phase(&play, boss)), (whole * next.at / 100, Some(nth)), "{arena}");
        }
        deal_huge_damage(&mut play, boss);
        assert!(!play.game.world.bosses.has(boss), "{arena}");
    }
}

#[test]
fn an_arena_is_fully_mapped_on_arrival() {
    for arena in ARENAS {
        let (play, [_], _) = enter_arena(arena);
        let (terrain, view) = (&play.game.floor.terrain, play.view());
        let mut ground = terrain.size().cells().filter(|&pos| terrain.walkable(pos));
        assert!(ground.all(|pos| pos.neighbours().all(|next| view.tile(next).is_some())), "{arena}");
    }
}

/// Plays 70 rounds of the boss's phase `nth`. Returns the names of the attacks and summoned monsters seen.
fn sample_phase(arena: &str, nth: usize) -> BTreeSet<String> {
    let (mut play, heroes, boss) = enter_arena::<2>(arena);
    bring_to_phase(&mut play, boss, nth);
    let (hp, mut met) = (play.hp(boss), BTreeSet::new());
    for round in 0..70 {
        play.set_hp(boss, hp);
        play.events.clear();
        let mark = play.game.world.marks.get(boss).map(|mark| mark.name.clone());
        for (hero, steps) in heroes.into_iter().zip([1, 2 + round / 24]) {
            scripted_hero::keep_distance(&mut play, hero, boss, steps);
        }
        let hurt_by = |name| {
            play.events.iter().any(|e| matches!(e, Event::Hurt { target, cause, .. } if heroes.contains(target) && *cause == name))
        };
        assert!(!mark.clone().is_some_and(hurt_by), "{mark:?} in phase {nth} of {arena} was not dodged");
        met.extend(mark.map(|name| name.to_string()));
        met.extend(
            play.game
                .world
                .monsters
                .ids()
                .into_iter()
                .filter(|&id| id != boss)
                .map(|id| play.game.world.name(id).to_string()),
        );
    }
    met
}

#[test]
fn each_phase_has_its_own_attacks_and_servants_and_one_step_dodges_every_mark() {
    let phases = [
        "the chain, the toll",
        "the chain, the low sweep, the toll, toll runner",
        "bailiff, the chain, the flail, the low sweep, the wide sweep",
        "a running root, spore fall",
        "a running root, her embrace, mould child, spore fall",
        "a running root, dew nurse, spore fall, the great bloom",
        "a peal, an echo, its rolling weight",
        "a peal, an echo, drowned ringer, its rolling weight, lightning on the water",
        "drowned ringer, its rolling weight, lightning on the water, the alarm",
        "a lance of frost, icicles",
        "a lance of frost, his mantle, snuffer shade, the black frost",
        "a lance of frost, midwinter, snuffer shade, the black frost",
        "a roof fall, its claws",
        "a roof fall, delver pup, its claws, its tail",
        "a furrow, delver pup, its claws, the cave-in",
        "her sting, hot wax, queen's maid",
        "her sting, her wings, hot wax, queen's maid",
        "her sting, queen's maid, the melting",
        "his hammer, his tongs",
        "a shower of sparks, clinker imp, his hammer",
        "clinker imp, his long hammer, the last heat",
        "a conjunction, her ray, reflection",
        "an orbit, her ray, reflection, the meridian",
        "a conjunction, her ray, reflection, the whole sky",
    ];
    assert_eq!(phases.len(), CONTENT.breeds.values().map(|breed| breed.phases.len()).sum::<usize>());
    for (nth, expected) in phases.into_iter().enumerate() {
        let met = sample_phase(ARENAS[nth / 3], nth % 3);
        let missing: Vec<_> = expected.split(", ").filter(|name| !met.contains(*name)).collect();
        assert!(
            missing.is_empty(),
            "phase {} of {} showed {met:?}, without {missing:?}",
            nth % 3,
            ARENAS[nth / 3]
        );
    }
}

#[test]
fn a_boss_mark_always_leaves_a_cornered_hero_a_safe_cell() {
    const NOOK: &str = "######\n#1..G#\n######";
    let settings = "hero_hp = 900\n[legend]\nG = { monster = 'grund', awake = true }";
    let (mut play, [ada]) = TestGame::with_settings(NOOK, settings);
    play.wait(ada, 1);
    assert!(
        marked_attacks::covers(&play.game, Pos::new(1, 1))
            && !marked_attacks::covers(&play.game, Pos::new(2, 1))
    );
    play.walk(ada, Dir::E, 1);
    assert_eq!(play.hp(ada), 900);

    let (mut play, [ada]) = TestGame::with_settings(NOOK, settings);
    play.add_status(ada, "rooted", 5);
    play.wait(ada, 2);
    assert_eq!(play.hp(ada), 900);
}

#[test]
fn a_mark_spares_a_hero_who_has_not_acted_since_it_covered_them() {
    let (mut play, [ada, bo], boss) = enter_arena("mothers_bed");
    play.add_status(bo, "slowed", 9);
    play.wait(bo, 1);
    play.wait(ada, 1);
    assert_eq!(play.game.world.marks.get(boss).unwrap().spared, BTreeSet::from([ada, bo]));
    play.wait(ada, 1);
    let struck = |hero| {
        play.events.iter().any(
            |e| matches!(e, Event::Hurt { target, cause, .. } if *target == hero && &**cause == "spore fall"),
        )
    };
    assert!(struck(ada) && !struck(bo));
}

/// The damage, in percent of full health, that a lone hero takes to beat the boss with only a weapon.
fn cost_of_winning(arena: &str, class: &str, skills: Skills, seed: u32) -> u32 {
    let (mut play, [hero]) = TestGame::on_stage(arena, [class], CONTENT.stages[arena].depth, seed);
    play.learn_first_offered_perks(hero);
    let (health, boss) = (play.add_extra_hp(hero), play.game.world.bosses.ids()[0]);
    for seq in 100..500 {
        // Stop early once the hero has lost twice their health: the fight is clearly lost.
        if play.hp(boss) == 0 || play.damage_taken_by(hero) > 2 * health {
            return play.damage_taken_by(hero) * 100 / health;
        }
        let action = scripted_hero::fight(&play.game, hero, boss, skills);
        play.game.step(&Input::Act(play.game.request(hero, seq, None, action))).unwrap();
    }
    panic!("a {skills:?} {class} never finished {arena} on seed {seed}");
}

#[test]
fn any_class_beats_each_boss_alone_as_an_expert_and_loses_by_just_attacking() {
    let seeds = seeds(3);
    let mut unfair = Vec::new();
    for (arena, class) in ARENAS.into_iter().flat_map(|arena| CONTENT.classes.keys().map(move |c| (arena, c)))
    {
        let costs = |skills| {
            (0..seeds).map(|seed| cost_of_winning(arena, class.as_str(), skills, seed)).collect::<Vec<_>>()
        };
        let (expert, naive) = (costs(Skills::EXPERT), costs(Skills::NAIVE));
        let [expert_mean, naive_mean] = [&expert, &naive].map(|costs| costs.iter().sum::<u32>() / seeds);
        let worst = expert.iter().max().unwrap();
        println!("{arena}, {class}: expert {expert_mean}% (at worst {worst}%), naive {naive_mean}%");
        unfair.extend(
            (*worst >= 100 || naive_mean < 100 || expert_mean * 2 > naive_mean).then_some((arena, class)),
        );
    }
    assert!(unfair.is_empty(), "{unfair:?}");
}

#[test]
fn a_party_wins_each_fight_and_no_promise_is_broken() {
    for arena in &drawings_of(&ARENAS) {
        let depth = hand(&CONTENT, "", arena).stop.stage.depth;
        let (play, _) = TestGame::on_stage(arena, ["warden", "ranger", "kindler"], depth, 0);
        let (boss, mut checker) = (play.game.world.bosses.ids()[0], TurnOrderChecker::new(play.game));
        for seq in 100..1_000 {
            let game = checker.game();
            let ready = game.world.standing().find(|&hero| time::is_ready(game, hero));
            let Some(hero) = ready.filter(|_| game.world.bosses.has(boss)) else { break };
            let request =
                game.request(hero, seq, None, scripted_hero::fight(game, hero, boss, Skills::EXPERT));
            checker.step(&Input::Act(request)).unwrap();
        }
        assert!(!checker.game().world.bosses.has(boss), "{arena}: {} left", health::hp(checker.game(), boss));
        assert!(checker.violations().is_empty(), "{arena}: {:?}", checker.violations());
    }
}

#[test]
fn boss_health_keeps_its_proportion_as_heroes_join_and_never_shrinks_as_they_leave() {
    let (mut play, [_], boss) = enter_arena("toll_hall");
    play.set_hp(boss, 35);
    let bo = play.join().unwrap();
    let half_of = |heroes| [35, 70].map(|hp| hp * CONTENT.scaling(heroes).boss_health / 100).into();
    for _ in 0..5 {
        assert_eq!(health::hp_and_max(&play.game, boss), half_of(2));
        play.input(Input::Leave { hero: bo }).unwrap();
        assert_eq!(health::hp_and_max(&play.game, boss), half_of(2));
        play.input(Input::Resume { hero: bo }).unwrap();
    }
    play.knock_down(bo);
    play.join().unwrap();
    assert_eq!(health::hp_and_max(&play.game, boss), half_of(3));
}

#[test]
fn leaving_and_resuming_repeatedly_does_not_change_boss_health() {
    for hp in [1, 2, 3, 10, 64, 125] {
        let (mut play, [_, bo], boss) = enter_arena("toll_hall");
        play.set_hp(boss, hp);
        for _ in 0..3 {
            play.input(Input::Leave { hero: bo }).unwrap();
            play.input(Input::Resume { hero: bo }).unwrap();
        }
        assert!(play.hp(boss).abs_diff(hp) <= 1, "{hp} became {}", play.hp(boss));
    }
}

#[test]
fn all_heroes_share_the_boss_fight_even_out_of_its_sight() {
    let (mut play, [ada, bo], boss) = enter_arena("mothers_bed");
    teleport(&mut play, bo, (2, 10));
    for _ in 0..5 {
        assert!(!crate::ai::perception::sees(&play.game, boss, bo));
        play.wait(ada, 1);
        assert_eq!(play.game.waiting_for(ada), [bo]);
        play.wait(bo, 1);
    }
}

#[test]
fn a_boss_seals_the_stairs_and_its_death_gives_an_ember_and_a_pick_each() {
    let (mut play, heroes, boss) = enter_arena::<2>("toll_hall");
    bring_to_phase(&mut play, boss, 1);
    play.put_on_stairs(heroes[0]);
    assert!(play.try_act(heroes[0], Action::Descend).unwrap_err().to_string().contains("sealed"));
    let embers = play.game.party.embers;
    combat::kill(&mut play.game, boss, None);
    assert_eq!((play.game.party.embers, play.game.world.monsters.len()), (embers + 1, 0));
    for hero in heroes {
        let mut pick = || {
            let (item, _) =
                play.game.world.items.iter().find(|(_, item)| item.pick_from == Some(boss)).unwrap();
            let here = Location::Ground(play.pos(hero).into());
            play.game.world.locations.set(item, here);
            play.try_act(hero, Action::PickUp { item: Some(item) }).is_ok()
        };
        assert!(pick() && !pick());
    }
    heroes.into_iter().for_each(|hero| play.act(hero, Action::Descend));
    assert!(play.game.floor.depth > 3);
}

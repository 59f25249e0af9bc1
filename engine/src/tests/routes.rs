//! Forks, votes, side floors and lengths of run.

use std::collections::BTreeSet;

use protocol::{Leg, Role, Status, Way};

use super::*;

fn run<const HEROES: usize>(seed: u32, length: &str) -> (TestGame, [Id; HEROES]) {
    TestGame::start(&Setup { seed: seed.to_string(), length: Some(length.into()), ..Setup::default() })
}

fn vote(play: &mut TestGame, hero: Id, way: &str) {
    play.act(hero, Action::Vote { way: way.into() });
}

fn stage(play: &TestGame) -> String {
    play.game.floor.stage.as_ref().unwrap().to_string()
}

/// Plays to the end with no vote cast. Returns the stages of the whole run.
fn stages_to_the_end(play: &mut TestGame) -> Vec<String> {
    while play.game.status == Status::Playing {
        play.descend();
    }
    play.view().route.visited.iter().map(|stop| stop.stage.to_string()).collect()
}

fn stages_with_pack(pack: &str, seed: u32) -> Vec<String> {
    let setup = Setup { seed: seed.to_string(), ..Setup::default() };
    stages_to_the_end(&mut TestGame::start_with_content::<1>(load_pack(pack).unwrap(), &setup).0)
}

#[test]
fn a_fork_shows_what_each_way_threatens_and_promises_and_who_wants_it() {
    let (mut play, [ada, bo]) = run(0, "full");
    vote(&mut play, ada, "garrison");
    play.knock_down(bo);
    vote(&mut play, bo, "garrison");
    vote(&mut play, bo, "salt_mine");
    let view = play.view();
    let ways = &view.route.next_fork().unwrap().ways;
    let seen: Vec<_> = ways.iter().map(|way| (way.id.as_str(), way.stops.len(), way.votes.clone())).collect();
    assert_eq!(seen, [("garrison", 3, vec![ada]), ("salt_mine", 3, vec![bo])]);
    assert!(ways.iter().all(|way| !way.threat.is_empty() && !way.promise.is_empty()));
    assert!(play.try_act(ada, Action::Vote { way: "rootdeep".into() }).is_err());
}

#[test]
fn most_votes_win_and_the_caller_breaks_a_tie() {
    let (mine, garrison) = ("upper_galleries", "barracks");
    for (votes, expected) in [
        (["garrison", "salt_mine", "salt_mine"], mine),
        (["garrison", "salt_mine", ""], garrison),
        (["salt_mine", "garrison", ""], mine),
        (["", "", "salt_mine"], mine),
        (["", "garrison", ""], garrison),
    ] {
        let (mut play, heroes) = run::<3>(0, "full");
        let cast = heroes.into_iter().zip(votes).filter(|(_, way)| !way.is_empty());
        cast.for_each(|(hero, way)| vote(&mut play, hero, way));
        play.descend();
        assert_eq!(stage(&play), expected, "{votes:?}");
    }
}

#[test]
fn a_silent_friend_is_carried_down_the_way_that_was_voted_for() {
    let (mut play, [ada, _silent]) = run(0, "full");
    play.remove_all_monsters();
    play.put_on_stairs(ada);
    vote(&mut play, ada, "salt_mine");
    play.act(ada, Action::Descend);
    play.input(Input::Depart).unwrap();
    assert_eq!(stage(&play), "upper_galleries");
}

#[test]
fn a_removed_heros_vote_does_not_count() {
    let (mut play, [ada, bo, cy]) = run(0, "full");
    vote(&mut play, ada, "garrison");
    for hero in [bo, cy] {
        vote(&mut play, hero, "salt_mine");
        play.input(Input::Remove { hero }).unwrap();
    }
    play.descend();
    assert_eq!(stage(&play), "barracks");
}

#[test]
fn with_no_votes_the_seed_picks_the_regions_and_no_side_floor_is_entered() {
    let runs: BTreeSet<Vec<String>> =
        (0..4).map(|seed| stages_to_the_end(&mut run::<1>(seed, "full").0)).collect();
    assert!(
        runs.len() > 1 && runs.iter().all(|stages| stages.len() == 19 && stages[0] == "gatehouse"),
        "{runs:?}"
    );
}

#[test]
fn a_side_floor_is_entered_by_vote_and_leads_back_to_the_region() {
    let (mut play, [ada]) = run(0, "full");
    vote(&mut play, ada, "salt_mine");
    play.descend();
    let ways = play.view().route.next_fork().unwrap().ways.clone();
    assert_eq!(ways.iter().map(|way| way.id.as_str()).collect::<Vec<_>>(), [Way::ONWARD, "counting_house"]);
    vote(&mut play, ada, "counting_house");
    play.descend();
    play.descend();
    let visited = play.view().route.visited;
    let visited: Vec<_> = visited.iter().map(|stop| (stop.stage.as_str(), stop.side)).collect();
    assert_eq!(
        visited,
        [
            ("gatehouse", false),
            ("upper_galleries", false),
            ("counting_house", true),
            ("deep_workings", false)
        ]
    );
}

#[test]
fn votes_and_the_ways_taken_survive_a_save() {
    let (mut play, [ada]) = run(0, "full");
    vote(&mut play, ada, "salt_mine");
    play.descend();
    vote(&mut play, ada, "counting_house");
    assert_eq!(Game::load(CONTENT.clone(), &play.game.save()).unwrap().view().route, play.view().route);
}

#[test]
fn a_run_that_began_without_forks_goes_down_the_first_region_of_each_act() {
    let (mut play, [_]) = run(1, "full");
    play.game.party.route = RouteChoices::default();
    assert!(play.view().route.ahead.iter().all(|leg| matches!(leg, Leg::Stop(_))));
    let expected = "gatehouse barracks troll_pits toll_hall hanging_roots spore_gardens rotting_brink mothers_bed \
        weeping_quays eel_market street_of_bells belfry hall_of_petitioners frozen_feast long_vigil hollow_throne \
        flight_causeway flight_rift flight_gate";
    assert_eq!(stages_to_the_end(&mut play).join(" "), expected);
}

#[test]
fn a_packs_stage_is_played_at_its_order_whichever_way_the_party_goes() {
    // The first of these orders is also a side floor's.
    let pack = "[stage.cellar]\norder = 25\ndepth = 2\nname = 'Cellar'\n[stage.fen]\norder = 45\ndepth = 4\nname = 'Fen'";
    for stages in (0..3).map(|seed| stages_with_pack(pack, seed)) {
        assert_eq!((stages.len(), &*stages[2], &*stages[6]), (21, "cellar", "fen"), "{stages:?}");
    }
}

#[test]
fn a_built_in_stage_that_a_pack_replaces_is_always_played() {
    let pack = "[stage.barracks]\norder = 20\ndepth = 2\nname = 'Mine'\n[stage.eel_market]\norder = 500\ndepth = 8\nname = 'Last'";
    for stages in (0..3).map(|seed| stages_with_pack(pack, seed)) {
        assert_eq!((stages.len(), &*stages[1], &*stages[18]), (19, "barracks", "eel_market"), "{stages:?}");
    }
}

#[test]
fn a_pack_can_add_a_region_a_fork_and_a_length() {
    let pack = "
        stage.fen = { order = 15, depth = 2, name = 'Fen' }
        region.fens = { name = 'Fens', threat = 'Wet.', promise = 'Peat.', stages = ['fen'] }
        fork.dry_or_wet.regions = ['salt_mine', 'fens']
        length.stroll = { name = 'Stroll', stages = ['gatehouse'], forks = ['dry_or_wet'] }";
    let setup = Setup { length: Some("stroll".into()), ..Setup::default() };
    let (mut play, [ada]) = TestGame::start_with_content(load_pack(pack).unwrap(), &setup);
    vote(&mut play, ada, "fens");
    play.descend();
    let error = Game::load(CONTENT.clone(), &play.game.save()).unwrap_err().to_string();
    assert!(error.ends_with("fen, fens, stroll"), "{error}");
    assert_eq!(stages_to_the_end(&mut play), ["gatehouse", "fen"]);
}

#[test]
fn a_practice_run_starts_in_the_region_that_is_asked_for_or_voted_for() {
    let setup = Setup { start_depth: Some(5), ..Setup::default() };
    assert_eq!(stage(&TestGame::start::<1>(&setup).0), "spore_gardens");
    let asked = Setup { regions: vec!["great_combs".into()], ..setup.clone() };
    assert_eq!(stage(&TestGame::start::<1>(&asked).0), "honey_vaults");
    let (mut play, [ada]) = TestGame::start(&Setup { hearth: true, ..setup });
    assert!(play.try_act(ada, Action::SetLength { length: "short".into() }).is_err());
    vote(&mut play, ada, "great_combs");
    play.act(ada, Action::Descend);
    assert_eq!((stage(&play), play.view().route.visited.len()), ("honey_vaults".into(), 1));
}

#[test]
fn the_length_is_chosen_at_the_hearth_and_unreadies_the_party() {
    let (mut play, [ada, bo]) = TestGame::start(&Setup { hearth: true, ..Setup::default() });
    let short = || Action::SetLength { length: "short".into() };
    assert_eq!(
        play.view().route.lengths.iter().map(|it| it.id.as_str()).collect::<Vec<_>>(),
        ["full", "short"]
    );
    assert!(play.try_act(ada, Action::SetLength { length: "long".into() }).is_err());
    play.act(ada, Action::Descend);
    play.act(bo, short());
    assert_eq!((play.view().route.length.as_str(), play.view().party.call), ("short", None));
    [ada, bo].into_iter().for_each(|hero| play.act(hero, Action::Descend));
    assert!(play.try_act(ada, short()).is_err() && play.view().route.lengths.is_empty());
}

#[test]
fn a_short_run_has_five_floors_two_bosses_and_the_flight_and_can_go_through_any_region() {
    let mut arenas = BTreeSet::new();
    for seed in 0..24 {
        let stages = stages_to_the_end(&mut run::<1>(seed, "short").0);
        let roles: Vec<Role> = stages.iter().map(|id| CONTENT.stages[id.as_str()].role).collect();
        use Role::{Arena, Flight, Floor};
        assert_eq!(roles, [Floor, Floor, Floor, Arena, Floor, Floor, Arena, Flight]);
        arenas.extend([stages[3].clone(), stages[6].clone()]);
    }
    assert_eq!(arenas.len(), 8, "{arenas:?}");
}

#[test]
fn catching_up_does_not_refund_an_enchantment_that_was_paid_for_good() {
    let (mut play, heroes) = run::<2>(0, "short");
    play.game.world.heroes.edit(heroes[0], |hero| hero.paid.weapon = 1);
    while play.game.floor.depth < 7 {
        play.descend();
    }
    let weapon =
        |hero| crate::rules::combat::worn_item(&play.game, hero, protocol::ItemGroup::Weapon).unwrap();
    let [ada, bo] = heroes.map(|hero| play.game.world.items.get(weapon(hero)).unwrap().plus);
    assert_eq!(ada + 1, bo);
}

#[test]
fn a_party_that_skips_floors_arrives_with_levels_gear_and_a_chest_to_match() {
    let (mut play, [ada, _]) = run(0, "short");
    while play.game.floor.depth < 7 {
        play.descend();
    }
    let (view, depth) = (play.view(), play.game.floor.depth);
    assert!(view.party.level > depth && !view.sheet(ada).unwrap().offer.is_empty());
    let worn: Vec<u32> = view.pack(ada).filter(|item| item.worn).map(|item| item.plus).collect();
    assert!(worn.len() == 3 && worn.iter().filter(|&&plus| plus >= depth / 3).count() == 2, "{worn:?}");
    assert!(view.entities.iter().any(|entity| entity.name() == "chest"));
    assert!(view.heroes().all(|hero| hero.hp == hero.max_hp));

    let (mut play, [_]) = run(0, "full");
    (0..5).for_each(|_| play.descend());
    assert_eq!(play.view().party.level, 1);
}

#[test]
fn a_hero_who_joins_a_run_that_starts_deep_has_the_level_and_gear_for_it() {
    let pack = "[length.deep]\nname = 'Deep'\nstages = []\nforks = ['act_three']\ncatch_up = 1";
    let content = Content::with_pack(&[TomlFile::new("deep.toml", pack)]).unwrap();
    let mut game = Game::new(content, &Setup { length: Some("deep".into()), ..Setup::default() });
    game.step(&Input::Join { name: "Ada".into(), class: None }).unwrap();
    let view = game.view();
    let worn = view.pack(view.heroes().next().unwrap().id).filter(|item| item.worn).count();
    assert_eq!((view.depth, view.party.level, worn), (7, 8, 3));
}

//! Routes for monsters that chase in a crowd. A blocked monster searches most of the room before it finds that
//! out. Once such searches have cost as much as a distance map, the monsters share one map for each target.
//!
//! A map is used only to learn that a monster is blocked. Any other monster still searches, so maps never change
//! a path.

use protocol::{Flag, Grid, Id, Pos};

use super::pathfinding::{self, MAX_COST, Route};
use crate::rules::traits;
use crate::world::Game;

/// Building a map costs about as much as searching a quarter of the floor.
const MAP_COST_DIVISOR: usize = 4;
const UNREACHABLE: u8 = u8::MAX;

pub(super) fn route(game: &mut Game, me: Id, goals: &[Pos]) -> Option<Route> {
    let (from, flies) = (game.actor_pos(me)?, traits::has(game, me, Flag::Flying));
    if pathfinding::is_surrounded(game, from, goals) {
        return None;
    }
    game.distance_maps.clear_unless_made_for((game.world.positions.version(), game.world.down().collect()));
    if make_maps_if_worthwhile(game, goals, flies) {
        let routes = cheapest_routes(game, from, goals, flies);
        let first = *routes.first()?;
        if routes.iter().all(|it| it.goal == first.goal && pathfinding::is_crowded(game, it.first_step)) {
            return Some(first);
        }
    }
    let (route, cells_searched) = pathfinding::search(game, from, goals, flies);
    if route.as_ref().is_none_or(|route| pathfinding::is_crowded(game, route.first_step)) {
        game.distance_maps.cells_searched_in_vain += cells_searched;
    }
    route
}

/// Returns whether every goal has a map.
fn make_maps_if_worthwhile(game: &mut Game, goals: &[Pos], flies: bool) -> bool {
    let price = game.floor.terrain.size().area() / MAP_COST_DIVISOR;
    goals.iter().all(|&goal| {
        if game.distance_maps.by_goal.contains_key(&(goal, flies)) {
            return true;
        }
        let Some(left) = game.distance_maps.cells_searched_in_vain.checked_sub(price) else { return false };
        let map = distance_map(game, goal, flies);
        game.distance_maps.cells_searched_in_vain = left;
        game.distance_maps.by_goal.insert((goal, flies), map);
        true
    })
}

/// All the routes that tie for the lowest cost.
fn cheapest_routes(game: &Game, from: Pos, goals: &[Pos], flies: bool) -> Vec<Route> {
    game.budget.spend(goals.len());
    let routes = goals.iter().flat_map(|&goal| {
        let map = &game.distance_maps.by_goal[&(goal, flies)];
        from.neighbours()
            .filter_map(move |first_step| Some((map.get(first_step)?, Route { first_step, goal })))
    });
    let routes: Vec<(u8, Route)> = routes.filter(|&(cost, _)| cost != UNREACHABLE).collect();
    let least = routes.iter().map(|&(cost, _)| cost).min();
    routes.into_iter().filter(|&(cost, _)| Some(cost) == least).map(|(_, route)| route).collect()
}

/// For each cell, the cost of the cheapest path to `goal` that begins by entering that cell.
fn distance_map(game: &Game, goal: Pos, flies: bool) -> Grid<u8> {
    let mut map = Grid::filled(game.floor.terrain.size(), UNREACHABLE);
    game.budget.spend_on_scan(map.size().area() / 32);
    // Dijkstra's algorithm, with one bucket for each cost. A cell costs the same from every side, so the
    // first visit is the cheapest.
    let mut buckets = vec![Vec::new(); MAX_COST as usize + 1];
    map.set(goal, 1);
    buckets[1].push(goal);
    for cost in 1..MAX_COST {
        for here in game.budget.spend_per_item(std::mem::take(&mut buckets[cost as usize]).into_iter()) {
            for pos in here.neighbours() {
                if map.get(pos) == Some(UNREACHABLE)
                    && let Some(total) = pathfinding::entry_cost(game, pos, flies).map(|entry| cost + entry)
                    && total <= MAX_COST
                {
                    map.set(pos, total as u8);
                    buckets[total as usize].push(pos);
                }
            }
        }
    }
    map
}

#[cfg(test)]
mod tests {
    use protocol::Action;

    use super::*;
    use crate::rng::Rng;
    use crate::toml_file::TomlFile;
    use crate::{Content, Input, Scenario, Setup};

    /// Two heroes among walls, chasms and a crowd of orcs.
    fn crowded_room(content: &std::sync::Arc<Content>, seed: u32) -> Game {
        let mut rng = Rng::new("crowd", seed);
        let mut cells: Vec<char> =
            (0..15 * 15).map(|_| *rng.pick(&['.', '.', '.', 'o', 'o', '#', ':']).unwrap()).collect();
        (cells[0], cells[15 * 7 + 7]) = ('1', '2');
        let rows: Vec<String> = cells.chunks(15).map(String::from_iter).collect();
        let legend = "o = { monster = 'orc', awake = true, hp = 900 }\n':' = { tile = 'chasm' }";
        let text = format!("hero_hp = 9000\nmap = '''\n{}'''\n[legend]\n{legend}", rows.join("\n"));
        let scenario = Scenario::parse(&TomlFile::new("room", &text), content).unwrap();
        let mut game =
            Game::new(content.clone(), &Setup { scenario: Some(scenario.into()), ..Setup::default() });
        ["Ada", "Bo"]
            .into_iter()
            .for_each(|name| _ = game.step(&Input::Join { name: name.into(), class: None }));
        game
    }

    #[test]
    fn a_monster_does_the_same_with_a_shared_map_as_after_a_search_of_its_own() {
        let (content, mut answered_by_maps) = (Content::built_in(), 0);
        for mut game in (0..12).map(|seed| crowded_room(&content, seed)) {
            for seq in 1..=6 {
                let heroes = game.world.heroes.ids();
                let goals: Vec<Pos> = heroes.iter().filter_map(|&hero| game.actor_pos(hero)).collect();
                for me in game.world.monsters.ids() {
                    let outcome = |game: &Game, route: Option<Route>| {
                        route.map(|it| {
                            (it.goal, Some(it.first_step).filter(|&to| !pathfinding::is_crowded(game, to)))
                        })
                    };
                    let (searched, before) =
                        (pathfinding::route(&game, me, &goals), game.distance_maps.cells_searched_in_vain);
                    let shared = route(&mut game, me, &goals);
                    assert_eq!(outcome(&game, shared), outcome(&game, searched), "{me}");
                    let is_blocked = outcome(&game, shared).is_some_and(|(_, step)| step.is_none());
                    answered_by_maps +=
                        usize::from(is_blocked && game.distance_maps.cells_searched_in_vain == before);
                }
                heroes
                    .into_iter()
                    .for_each(|hero| _ = game.step(&Input::Act(game.request(hero, seq, None, Action::Wait))));
            }
        }
        assert!(answered_by_maps > 100, "only {answered_by_maps}");
    }
}

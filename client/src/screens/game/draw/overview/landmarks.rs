//! What the overview picks out, and the key that explains it.

use protocol::{Entity, HeroState, Look, Pos, Team};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;

use crate::screens::game::draw::{Scene, map};
use crate::ui::{self, FAINT, HARM};

/// The key shows this many of the signs that one sort has.
const SIGNS_OF_A_SORT: usize = 4;

/// In order of importance: where two share a character, the earlier shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sort {
    You,
    Friend,
    Stairs,
    Foe,
    Fixture,
    Item,
    Lock,
    Person,
    Ping,
}

pub(super) struct Landmark<'a> {
    pub sort: Sort,
    pub pos: Pos,
    pub sign: char,
    pub color: Color,
    /// What the key calls it.
    word: &'a str,
}

/// The most important first.
pub(super) fn all(scene: Scene<'_>) -> Vec<Landmark<'_>> {
    let view = scene.view;
    let tiles = view.size().cells().filter_map(|pos| match view.tile(pos)? {
        tile if tile.stairs => Some(of_look(scene, (Sort::Stairs, "stairs"), pos, view.tile_look(pos)?)),
        tile if tile.locked => Some(of_look(scene, (Sort::Lock, "lock"), pos, view.tile_look(pos)?)),
        _ => None,
    });
    let pings = scene.play.signals.pings(scene.now).map(|(seat, pos)| Landmark {
        sort: Sort::Ping,
        pos,
        sign: '*',
        color: ui::hero_color(seat),
        word: "ping",
    });
    let entities = view.entities.iter().filter_map(|entity| of_entity(scene, entity));
    let mut landmarks: Vec<_> = tiles.chain(entities).chain(pings).collect();
    landmarks.sort_by_key(|landmark| landmark.sort);
    landmarks
}

fn of_entity<'a>(scene: Scene<'a>, entity: &'a Entity) -> Option<Landmark<'a>> {
    let (pos, me) = (entity.pos()?, scene.me.id);
    let naming = match entity {
        Entity::Hero(hero) => {
            let (sort, word) = if hero.id == me { (Sort::You, "you") } else { (Sort::Friend, "friend") };
            let (color, word) = if hero.state == HeroState::Down {
                (HARM, "down")
            } else {
                (ui::hero_color(hero.seat), word)
            };
            return Some(Landmark { sort, pos, sign: map::hero_glyph(hero, scene), color, word });
        }
        Entity::Monster(monster) if monster.team == Team::Foe => (Sort::Foe, "foe"),
        Entity::Monster(_) => (Sort::Person, "friendly"),
        Entity::Item(_) => (Sort::Item, "item"),
        // Every "shrine of" something is a shrine.
        Entity::Prop(prop) if !prop.used_by.as_ref()?.contains(&me) => {
            (Sort::Fixture, prop.name.split(" of ").next()?)
        }
        _ => return None,
    };
    Some(of_look(scene, naming, pos, scene.view.look(entity.look()?)?))
}

fn of_look<'a>(scene: Scene<'_>, (sort, word): (Sort, &'a str), pos: Pos, look: &Look) -> Landmark<'a> {
    let color = if sort == Sort::Foe { HARM } else { ui::color(look.color) };
    Landmark { sort, pos, sign: scene.theme.glyph(look), color, word }
}

/// The signs that are on the chart, as many as fit.
pub(super) fn key(landmarks: &[Landmark<'_>], width: u16) -> Line<'static> {
    let mut entries: Vec<(&str, Vec<&Landmark<'_>>)> = Vec::new();
    for landmark in landmarks {
        let alike = |other: &&Landmark<'_>| {
            other.sign == landmark.sign && (landmark.sort != Sort::Friend || other.color == landmark.color)
        };
        match entries.iter_mut().find(|(word, _)| *word == landmark.word) {
            Some((_, signs)) if signs.len() == SIGNS_OF_A_SORT || signs.iter().any(alike) => {}
            Some((_, signs)) => signs.push(landmark),
            None => entries.push((landmark.word, vec![landmark])),
        }
    }
    let mut key = Line::default();
    for (word, signs) in entries {
        let signs = signs.into_iter().map(|landmark| match landmark.sort {
            Sort::Ping => "{}".fg(landmark.color).bold(),
            _ => landmark.sign.to_string().fg(landmark.color).bold(),
        });
        let entry: Line<'_> = signs.chain([format!(" {}  ", ui::clip(word, 12)).fg(FAINT)]).collect();
        if key.width() + entry.width() <= usize::from(width) + 2 {
            key.extend(entry);
        }
    }
    key
}

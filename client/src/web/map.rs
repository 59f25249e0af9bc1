//! A `MapScene` as a page needs it. The page animates by itself, so each animation is sent only once.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use protocol::{Entity, HeroState, Id, Kind, Legend, Mood, Pos, Rgb, Team, TileMap};
use serde::Serialize;

use super::Icon;
use crate::map_scene::MapScene;
use crate::map_scene::animations::{Animation, Scheduled};
use crate::map_scene::entities::{Emphasis, Figure, MapEntity};
use crate::map_scene::highlights::{CursorMode, Highlights};
use crate::map_scene::intentions::MapIntention;
use crate::map_scene::light::Light;
use crate::map_scene::overview::{self, Landmark};

pub(crate) struct Floor {
    pub tiles: TileMap,
    pub legend: Arc<Legend>,
}

pub(crate) struct Map {
    pub figures: Figures,
    /// Each strip of cells in sight: its first cell, and four hex digits a cell for the torch and a glow's colour.
    pub light: Vec<(Pos, String)>,
    pub marks: Marks,
    pub steps: Option<Steps>,
    /// Each comes with the time at which it was added.
    pub animations: Vec<(Instant, TimedAnimation)>,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Figures {
    /// The hero whom the camera follows, and their cell, which is also known while they are away.
    me: (Id, Pos),
    /// From back to front.
    all: Vec<WebFigure>,
}

#[derive(PartialEq, Serialize)]
struct WebFigure {
    id: Id,
    at: Pos,
    icon: Icon,
    role: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    health: Option<(u32, u32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Arc<str>>,
    /// The colours of its statuses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    statuses: Vec<Rgb>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    flags: Vec<Flag>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    Hero,
    Foe,
    Ally,
    Person,
    Thing,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Flag {
    Down,
    Asleep,
    Elite,
    Invulnerable,
    BearsFire,
    Spent,
    /// While it is off the screen, the screen's edge points to it.
    Tracked,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Marks {
    clouds: Vec<(Pos, Kind)>,
    marked: Vec<Pos>,
    aimed: Vec<Pos>,
    bolt_path: Vec<Pos>,
    shielded: Vec<Pos>,
    route: Vec<Pos>,
    warning: Option<Pos>,
    hover: Option<Pos>,
    /// The cursor's cell, and whether the aim there is valid.
    cursor: Option<(Pos, bool)>,
    pings: Vec<(Pos, u8)>,
    intentions: Vec<MapIntention>,
    /// The cells that a tap beside them is meant for. Of two that are about as near, the first wins.
    tap_targets: Vec<Pos>,
    /// If set, the whole floor is shown at once, with these drawn large. The most important comes last.
    overview: Option<Vec<(Pos, Icon)>>,
}

/// The steps that the page may draw before the server has answered.
#[derive(PartialEq, Serialize)]
pub(crate) struct Steps {
    /// The cells near the hero that a step is certain to reach.
    pub safe: Vec<Pos>,
    /// How many may be unanswered at once.
    pub most: usize,
    /// The offset that each move key stands for.
    pub keys: BTreeMap<String, (i16, i16)>,
}

#[derive(Serialize)]
pub(crate) struct TimedAnimation {
    delay_ms: u128,
    ms: u128,
    #[serde(flatten)]
    animation: Animation,
}

impl Map {
    pub(crate) fn new<'a>(
        scene: &MapScene<'_>,
        animations: impl Iterator<Item = &'a Scheduled>,
        is_overview: bool,
    ) -> Self {
        let threats: Vec<Id> = scene.threats().map(|foe| foe.id).collect();
        let all = scene.entities.iter().filter_map(|entity| figure(scene, entity, &threats)).collect();
        let timed = |Scheduled { animation, added, delay }: &Scheduled| {
            let (delay_ms, ms) = (delay.as_millis(), animation.duration().as_millis());
            (*added, TimedAnimation { delay_ms, ms, animation: animation.clone() })
        };
        Self {
            figures: Figures { me: (scene.me.id, scene.me.pos()), all },
            light: light(scene),
            marks: marks(scene, is_overview),
            steps: None,
            animations: animations.map(timed).collect(),
        }
    }
}

fn figure(scene: &MapScene<'_>, entity: &MapEntity<'_>, threats: &[Id]) -> Option<WebFigure> {
    let (view, whole) = (scene.view, scene.view.entity(entity.id)?);
    let (hero, monster) = (whole.as_hero(), whole.as_monster());
    let (icon, role) = match entity.figure {
        // An event's choices lie on the event's own cell.
        Figure::Prop { .. } if matches!(whole, Entity::Prop(prop) if prop.choice_of.is_some()) => {
            return None;
        }
        Figure::Prop { kind, .. } | Figure::Item(kind) => (Icon::of(kind), Role::Thing),
        Figure::Monster(kind, Team::Foe) => (Icon::of(kind), Role::Foe),
        Figure::Monster(kind, Team::Ally) => (Icon::of(kind), Role::Ally),
        Figure::Monster(kind, _) => (Icon::of(kind), Role::Person),
        Figure::Hero(hero, _) => (Icon::hero(view, hero), Role::Hero),
    };
    let flags = [
        (Flag::Down, hero.is_some_and(|it| it.state == HeroState::Down)),
        (Flag::Asleep, monster.is_some_and(|it| it.mood == Mood::Asleep)),
        (Flag::Elite, entity.is_elite),
        (Flag::Invulnerable, entity.is_invulnerable),
        (Flag::BearsFire, matches!(entity.figure, Figure::Hero(_, Some(Emphasis::FireBearer)))),
        (Flag::Spent, matches!(entity.figure, Figure::Prop { is_used_by_me: true, .. })),
        (Flag::Tracked, hero.is_some() || threats.contains(&entity.id)),
    ];
    let conditions = hero.map(|it| &it.conditions).or(monster.map(|it| &it.conditions));
    Some(WebFigure {
        id: entity.id,
        at: entity.pos,
        icon,
        role,
        health: hero.map(|it| (it.hp, it.max_hp)).or(monster.map(|it| (it.hp, it.max_hp))),
        name: hero.map(|it| it.name.clone()),
        statuses: conditions
            .into_iter()
            .flatten()
            .filter_map(|it| Some(view.look(&it.look)?.color))
            .collect(),
        flags: flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect(),
    })
}

fn light(scene: &MapScene<'_>) -> Vec<(Pos, String)> {
    let mut strips: Vec<(Pos, String)> = Vec::new();
    for pos in scene.view.shown.iter() {
        if strips.last().is_none_or(|(start, digits)| start.offset(digits.len() as i16 / 4, 0) != pos) {
            strips.push((pos, String::new()));
        }
        let Light { torch, glow: [red, green, blue] } = scene.light.at(pos);
        let digits = [torch, red, green, blue].map(|level| char::from_digit(level.into(), 16).unwrap_or('f'));
        strips
            .last_mut()
            .into_iter()
            .for_each(|(_, all)| digits.into_iter().for_each(|digit| all.push(digit)));
    }
    strips
}

fn marks(scene: &MapScene<'_>, is_overview: bool) -> Marks {
    let Highlights { cursor, bolt_path, aimed, pings, marked, shielded, warning, route, hover } =
        &scene.highlights;
    let landmark = |landmark: &Landmark<'_>| match landmark.icon {
        overview::Icon::Hero(hero) => Some((landmark.pos, Icon::hero(scene.view, hero))),
        overview::Icon::Kind(kind) => Some((landmark.pos, Icon::of(kind))),
        overview::Icon::Ping { .. } => None,
    };
    Marks {
        clouds: scene.view.hazards.clouds.clone(),
        marked: marked.clone(),
        aimed: aimed.clone(),
        bolt_path: bolt_path.clone(),
        shielded: shielded.iter().copied().filter(|&pos| scene.is_walkable(pos)).collect(),
        route: route.clone(),
        warning: *warning,
        hover: *hover,
        cursor: cursor.map(|cursor| (cursor.at, cursor.mode != CursorMode::InvalidTarget)),
        pings: pings.iter().map(|ping| (ping.at, ping.seat)).collect(),
        intentions: scene.intentions.clone(),
        tap_targets: tap_targets(scene),
        overview: is_overview.then(|| scene.landmarks().iter().rev().filter_map(landmark).collect()),
    }
}

/// Foes, then friends, then things that can be taken or used, then stairs.
fn tap_targets(scene: &MapScene<'_>) -> Vec<Pos> {
    let rank = |entity: &Entity| match entity {
        Entity::Monster(monster) if monster.team == Team::Foe => Some(0),
        Entity::Hero(hero) if hero.id == scene.me.id => None,
        Entity::Hero(_) | Entity::Monster(_) => Some(1),
        Entity::Prop(prop) if prop.used_by.as_ref().is_none_or(|ids| ids.contains(&scene.me.id)) => None,
        _ => Some(2),
    };
    let mut targets: Vec<_> = scene.view.entities.iter().filter_map(|it| rank(it).zip(it.pos())).collect();
    targets.sort_by_key(|&(rank, _)| rank);
    let stairs = scene.tiles.cells_where(|_, tile| tile.stairs);
    targets.into_iter().map(|(_, pos)| pos).chain(stairs).filter(|&pos| pos != scene.me.pos()).collect()
}

//! What the lists beside the map say about the party and about what is in sight.

use std::collections::BTreeSet;

use protocol::{Condition, Entity, Flag, Hero, HeroState, Monster, Mood, Status, Team, View};
use ratatui::prelude::*;
use unicode_width::UnicodeWidthStr;

use crate::screens::game::Context;
use crate::screens::game::text::{actions, describe};
use crate::ui::{self, FAINT, FLAME, GOOD, HARM, grammar};

pub(super) const SPARK: Color = Color::Rgb(130, 200, 255);
/// A status that lasts this long outlasts any fight, so its rounds are not shown.
const LASTING_ROUNDS: u32 = 50;

/// Foes, then other creatures, then objects, each nearest first. One ally stands for all of its kind.
pub(super) fn in_sight(cx: Context<'_>) -> Vec<&Entity> {
    let sort_key = |entity: &Entity| {
        let rank = match entity {
            Entity::Monster(monster) => u8::from(monster.team != Team::Foe),
            Entity::Item(_) => 2,
            Entity::Prop(prop) if cx.can_use(prop) => 2,
            _ => return None,
        };
        let pos = entity.pos().filter(|&pos| rank < 2 || cx.view.shown.contains(pos))?;
        Some((rank, pos.distance_squared(cx.me.pos())))
    };
    let mut all: Vec<&Entity> = cx.view.entities.iter().filter(|entity| sort_key(entity).is_some()).collect();
    all.sort_by_key(|entity| sort_key(entity));
    let mut ally_kinds = BTreeSet::new();
    all.retain(|entity| {
        entity.as_monster().is_none_or(|it| it.team != Team::Ally || ally_kinds.insert(&it.look))
    });
    all
}

pub(super) fn embers(view: &View) -> Span<'static> {
    match view.party.embers as usize {
        0 => "no embers".fg(FAINT),
        embers @ 1..=4 => format!("embers {}", "♦".repeat(embers)).fg(FLAME),
        embers => format!("embers {embers}").fg(FLAME),
    }
}

pub(super) fn sparks(me: &Hero) -> Span<'static> {
    let sparks = match (me.sparks as usize, me.max_sparks as usize) {
        (sparks, max @ ..=8) if sparks <= max => "●".repeat(sparks) + &"○".repeat(max - sparks),
        (sparks, max) => format!("{sparks}/{max}"),
    };
    format!("sparks {sparks}").fg(SPARK)
}

pub(super) fn hero_state(cx: Context<'_>, hero: &Hero) -> Span<'static> {
    let table = cx.game.table();
    match hero.state {
        HeroState::Down => "DOWN".fg(HARM).bold(),
        _ if cx.view.status != Status::Playing => Span::default(),
        _ if table.is_some_and(|table| table.lent.contains(&hero.id)) => "stand-in".fg(FAINT),
        _ if cx.game.is_offline(hero.id) => "offline".fg(FAINT),
        HeroState::Away => "away".fg(FAINT),
        _ if cx.has_accepted_call(hero.id) => if cx.is_at_hearth() { "ready" } else { "going" }.fg(GOOD),
        _ if hero.fight.is_some() && hero.ready => "to move".fg(FLAME),
        _ if table.is_some_and(|table| table.holding.contains(&hero.id)) => "holding".fg(FAINT),
        _ if hero.fight.is_some() => "moved".fg(FAINT),
        _ if hero.danger => "fighting".fg(HARM),
        _ if hero.wounds > 0 => "wounded".fg(FAINT),
        _ => Span::default(),
    }
}

pub(super) fn monster_state(cx: Context<'_>, monster: &Monster, is_roomy: bool) -> Span<'static> {
    let is_rooted = cx.view.look(&monster.look).is_some_and(|look| look.traits.flags.contains(&Flag::Rooted));
    match (monster.mood, monster.after.and_then(|hero| cx.view.hero(hero))) {
        _ if monster.team == Team::Ally => {
            match cx.view.monsters().filter(|it| it.team == Team::Ally && it.look == monster.look).count() {
                1 => "ally".fg(GOOD),
                count => format!("ally ×{count}").fg(GOOD),
            }
        }
        _ if monster.team == Team::Neutral => "peaceful".fg(GOOD),
        _ if monster.team == Team::Captive => "captive".fg(GOOD),
        (Mood::Asleep, _) => "asleep".fg(FAINT),
        (_, Some(hero)) if hero.id == cx.you() => "→you".fg(HARM),
        (_, Some(hero)) => format!("→{}", hero.name).fg(ui::hero_color(hero.seat)),
        (_, None) if !is_roomy || is_rooted => Span::default(),
        (_, None) => "roaming".fg(FAINT),
    }
}

/// What follows an object's name, and whether the hero cannot have the object.
pub(super) fn object_note(cx: Context<'_>, entity: &Entity) -> (String, bool) {
    match entity {
        Entity::Item(item) if cx.has_had_pick(item) => (" (not yours)".into(), true),
        Entity::Item(item) => {
            let plus = (item.plus > 0).then(|| format!(" +{}", item.plus));
            (plus.into_iter().chain(item.price.map(|price| format!(", {price}g"))).collect(), false)
        }
        _ => (String::new(), false),
    }
}

pub(super) fn distance(cx: Context<'_>, entity: &Entity) -> String {
    match entity.pos().map_or(0, |pos| pos.steps_to(cx.me.pos())) {
        0 => "here".into(),
        steps => grammar::counted(steps, "step"),
    }
}

pub(super) fn health_color((hp, max): (u32, u32)) -> Color {
    match u64::from(hp) * 3 / u64::from(max.max(1)) {
        0 => HARM,
        1 => FLAME,
        _ => GOOD,
    }
}

/// The most urgent come first.
pub(super) fn hero_notes(cx: Context<'_>, hero: &Hero, width: u16) -> Vec<Span<'static>> {
    let companion = cx.game.is_recruit(hero.id).then(|| "companion".fg(FAINT));
    let class = cx.view.sheet(hero.id).filter(|_| cx.is_at_hearth());
    let class = class.map(|sheet| describe::name(cx.view, &sheet.class).to_owned().fg(FAINT));
    let fire = (cx.view.party.bearer == Some(hero.id)).then(|| "bears the fire".fg(FLAME).bold());
    let mark = cx.view.hazards.mark_at(hero.pos()).filter(|_| hero.state == HeroState::Standing);
    let mark = mark.map(|mark| {
        let words = Some(format!("dodge {}!", mark.name)).filter(|words| words.width() + 2 <= width.into());
        words.unwrap_or_else(|| "dodge!".into()).fg(HARM).bold()
    });
    let intention = cx.intention_of(hero).and_then(|intention| actions::intention(cx.view, hero, intention));
    let intention = intention
        .map(|words| ui::clip(&words, usize::from(width).saturating_sub(3)).fg(ui::hero_color(hero.seat)));
    let urgent = mark
        .into_iter()
        .chain(intention)
        .chain(class)
        .chain(fire)
        .chain(conditions(cx.view, &hero.conditions));
    urgent.chain(companion).collect()
}

pub(super) fn monster_notes(view: &View, monster: &Monster) -> Vec<Span<'static>> {
    let mark = view.hazards.marks.iter().find(|mark| mark.by == monster.id);
    let mark = mark.map(|mark| format!("{}!", mark.name).fg(HARM).bold());
    let elite = monster.elite.as_ref().and_then(|kind| view.look(kind));
    let elite = elite.map(|look| format!("elite: {}", look.name).fg(ui::color(look.color)));
    mark.into_iter().chain(elite).chain(conditions(view, &monster.conditions)).collect()
}

fn conditions(view: &View, conditions: &[Condition]) -> impl Iterator<Item = Span<'static>> {
    conditions.iter().filter_map(|condition| {
        let look = view.look(&condition.look)?;
        let rounds =
            if condition.rounds < LASTING_ROUNDS { format!(" {}", condition.rounds) } else { String::new() };
        Some(format!("{}{rounds}", look.name).fg(ui::color(look.color)))
    })
}

//! Heroes, monsters and things as rows of the sidebar.

use protocol::{Condition, Entity, Hero, HeroState, Id, Monster, Mood, Role, Status, Team, View};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::Scene;
use crate::render::hero_glyph;
use crate::screens::game::text::describe;
use crate::ui::{self, FAINT, FLAME, GOOD, HARM, TEXT};

pub(super) const RULE: Color = Color::Rgb(84, 68, 52);
const BAR: usize = 6;
const STATE: usize = 8;
/// From this width, a row gives full health too.
const ROOMY: u16 = 40;

pub(super) fn hero_row(scene: Scene<'_>, hero: &Hero, width: u16) -> Line<'static> {
    let table = scene.play.session.state().table.as_ref().map(|(table, _)| table);
    let state = match hero.state {
        HeroState::Down => "DOWN".fg(HARM).bold(),
        _ if scene.view.status != Status::Playing => Span::default(),
        _ if table.is_some_and(|table| table.lent.contains(&hero.id)) => "stand-in".fg(FAINT),
        _ if table.is_some_and(|table| table.offline.contains(&hero.id)) => "offline".fg(FAINT),
        HeroState::Away => "away".fg(FAINT),
        _ if scene.view.party.call.as_ref().is_some_and(|call| call.accepted.contains(&hero.id)) => {
            if scene.view.party.role == Role::Hearth { "ready" } else { "going" }.fg(GOOD)
        }
        _ if hero.fight.is_some() && hero.ready => "to move".fg(FLAME),
        _ if table.is_some_and(|table| table.holding.contains(&hero.id)) => "holding".fg(FAINT),
        _ if hero.fight.is_some() => "moved".fg(FAINT),
        _ if hero.danger => "fighting".fg(HARM),
        _ if hero.wounds > 0 => "wounded".fg(FAINT),
        _ => Span::default(),
    };
    let color = if hero.state == HeroState::Away { FAINT } else { ui::hero_color(hero.seat) };
    row(hero_glyph(hero, scene.me.id, scene.theme), &hero.name, color, (hero.hp, hero.max_hp), state, width)
}

pub(super) fn monster_row(scene: Scene<'_>, monster: &Monster, width: u16) -> Line<'static> {
    let look = scene.view.look(&monster.look).cloned().unwrap_or_default();
    let state = match (monster.mood, monster.after.and_then(|hero| scene.view.hero(hero))) {
        _ if monster.team == Team::Ally => "ally".fg(GOOD),
        _ if monster.team == Team::Neutral => "peaceful".fg(GOOD),
        _ if monster.team == Team::Captive => "captive".fg(GOOD),
        (Mood::Asleep, _) => "asleep".fg(FAINT),
        (_, Some(hero)) if hero.id == scene.play.you() => "→you".fg(HARM),
        (_, Some(hero)) => format!("→{}", hero.name).fg(ui::hero_color(hero.seat)),
        (_, None) => "roaming".fg(FAINT),
    };
    row(
        scene.theme.glyph(&look),
        telling_part(&monster.name, name_columns(width)),
        ui::color(look.color),
        (monster.hp, monster.max_hp),
        state,
        width,
    )
}

/// An item, a shrine or a chest, with its price and how far off it is.
pub(super) fn thing_row(scene: Scene<'_>, entity: &Entity, width: u16) -> Line<'static> {
    let Scene { view, me, .. } = scene;
    let had = |heroes: &Option<Vec<Id>>| heroes.as_ref().is_some_and(|heroes| heroes.contains(&me.id));
    let (note, spent) = match entity {
        Entity::Prop(prop) if had(&prop.used_by) => (" (used)".into(), true),
        Entity::Item(item) if had(&item.picked_by) => (" (not yours)".into(), true),
        Entity::Item(item) => {
            let plus = (item.plus > 0).then(|| format!(" +{}", item.plus));
            (plus.into_iter().chain(item.price.map(|price| format!(", {price}g"))).collect(), false)
        }
        _ => (String::new(), false),
    };
    let distance = match entity.pos().map_or(0, |pos| pos.steps_to(me.pos())) {
        0 => "here".into(),
        steps => describe::counted(steps, "step"),
    };
    let look = entity.look().and_then(|kind| view.look(kind));
    let glyph = look.map_or('?', |look| scene.theme.glyph(look));
    let color = look.filter(|_| !spent).map_or(FAINT, |look| ui::color(look.color));
    let columns = usize::from(width).saturating_sub(3 + STATE);
    let label = ui::clip(entity.name(), columns.saturating_sub(note.width())) + &note;
    Line::from(vec![
        format!("{glyph} ").fg(color).bold(),
        format!("{} ", ui::fit(&label, columns)).fg(if spent { FAINT } else { TEXT }),
        ui::fit(&distance, STATE).fg(FAINT),
    ])
}

fn name_columns(width: u16) -> usize {
    usize::from(width).saturating_sub(3 + BAR + STATE + if width < ROOMY { 5 } else { 9 })
}

/// Of a name that is too long: "archer" for a goblin archer, and "Grund" for Grund the Tollkeeper.
fn telling_part(name: &str, columns: usize) -> &str {
    match name.split_once(' ') {
        Some((first, rest)) if name.width() > columns => {
            let titled = ["the ", "of "].iter().any(|link| rest.starts_with(link));
            if titled { first } else { telling_part(rest, columns) }
        }
        _ => name,
    }
}

fn row(
    glyph: char,
    name: &str,
    color: Color,
    (hp, max): (u32, u32),
    state: Span<'_>,
    width: u16,
) -> Line<'static> {
    let health = match u64::from(hp) * 3 / u64::from(max.max(1)) {
        0 => HARM,
        1 => FLAME,
        _ => GOOD,
    };
    let [full, empty] = bar(hp, max, BAR, health);
    let number = if width < ROOMY { format!(" {hp:>3} ") } else { format!(" {:>7} ", format!("{hp}/{max}")) };
    let name_width = usize::from(width).saturating_sub(3 + BAR + number.len() + STATE);
    Line::from(vec![
        format!("{glyph} ").fg(color).bold(),
        format!("{} ", ui::fit(name, name_width)).fg(color),
        full,
        empty,
        number.fg(health),
        Span::styled(ui::fit(&state.content, STATE), state.style),
    ])
}

/// Empty only at nothing, and full only at the whole.
pub(super) fn bar(part: u32, whole: u32, length: usize, color: Color) -> [Span<'static>; 2] {
    let filled = (u64::from(part.min(whole)) * length as u64).div_ceil(whole.max(1).into()) as usize;
    let filled = if part < whole { filled.min(length.saturating_sub(1)) } else { filled };
    ["■".repeat(filled).fg(color), "·".repeat(length - filled).fg(RULE)]
}

/// The line under a hero's row, if there is anything to put on it.
pub(super) fn hero_notes(
    Scene { view, play, .. }: Scene<'_>,
    hero: &Hero,
    width: u16,
) -> Option<Line<'static>> {
    let companion = play.session.state().is_recruit(hero.id).then(|| "companion".fg(FAINT));
    let class = view.sheet(hero.id).filter(|_| view.party.role == Role::Hearth);
    let class = class.map(|sheet| describe::name(view, &sheet.class).to_owned().fg(FAINT));
    let fire = (view.party.bearer == Some(hero.id)).then(|| "bears the fire".fg(FLAME).bold());
    let mark = view.hazards.mark_at(hero.pos()).filter(|_| hero.state == HeroState::Standing);
    let mark = mark.map(|mark| {
        ui::clip(&format!("dodge {}!", mark.name), usize::from(width).saturating_sub(3)).fg(HARM).bold()
    });
    let urgent = mark.into_iter().chain(class).chain(fire).chain(conditions(view, &hero.conditions));
    let grit = (hero.grit > 0).then(|| format!("grit +{}%", hero.grit).fg(ui::GOOD));
    notes(urgent.chain(grit).chain(companion), width)
}

pub(super) fn monster_notes(view: &View, monster: &Monster, width: u16) -> Option<Line<'static>> {
    let mark = view.hazards.marks.iter().find(|mark| mark.by == monster.id);
    let mark = mark.map(|mark| format!("{}!", mark.name).fg(HARM).bold());
    notes(mark.into_iter().chain(conditions(view, &monster.conditions)), width)
}

fn conditions(view: &View, conditions: &[Condition]) -> impl Iterator<Item = Span<'static>> {
    conditions.iter().filter_map(|on| {
        let look = view.look(&on.look)?;
        Some(format!("{} {}", look.name, on.rounds).fg(ui::color(look.color)))
    })
}

fn notes(notes: impl Iterator<Item = Span<'static>>, width: u16) -> Option<Line<'static>> {
    let mut line = Line::default();
    for note in notes {
        if line.width() + note.width() + 3 > width.into() {
            line.push_span("…".fg(FAINT));
            break;
        }
        line.extend([Span::raw("  "), note]);
    }
    (line.width() > 0).then_some(line)
}

/// The health bar of a boss in sight, and advice on how to beat it.
pub(super) fn boss_panel(view: &View, width: u16) -> Option<Vec<Line<'static>>> {
    let boss = boss(view)?;
    let name = format!(" {} ", ui::clip(&describe::capitalised(&boss.name), usize::from(width) / 2));
    let number = format!(" {}/{} ", boss.hp, boss.max_hp);
    let [full, empty] =
        bar(boss.hp, boss.max_hp, usize::from(width).saturating_sub(name.width() + number.len()), HARM);
    let health = Line::from(vec![name.fg(FLAME).bold(), full, empty, number.fg(HARM)]);
    let advice = ui::wrap(&view.look(&boss.look)?.about, width.saturating_sub(2));
    Some([health].into_iter().chain(advice.iter().map(|line| Line::from(format!(" {line}")))).collect())
}

fn boss(view: &View) -> Option<&Monster> {
    let facts = |monster: &Monster| view.look(&monster.look)?.monster.as_ref();
    view.monsters().find(|monster| facts(monster).is_some_and(|facts| facts.boss))
}

//! Describes cells, heroes and monsters, for the look cursor and the menus.

use protocol::{
    Build, Condition, Entity, Hero, Kind, Look, Monster, MonsterFacts, Mood, Pos, Sheet, Team, Traits, View,
    rules,
};
use tactics::Forecast;

use super::looks::{about, aim_range};
use super::{fight_forecast, items, route};
use crate::screens::game::Context;
use crate::ui::grammar::{capitalised, counted};
use crate::ui::{self, ColoredText, FAINT, FLAME, HARM, TEXT};

/// Describes what is on the map cell at `pos`, the most urgent facts first.
pub(crate) fn cell(cx @ Context { view, .. }: Context<'_>, pos: Pos) -> ColoredText {
    let mut prose = ColoredText::new();
    if let Some(mark) = view.hazards.mark_at(pos) {
        prose.push((format!("Marked: {} lands here next round.", mark.name), HARM));
    }
    match view.actor_at(pos) {
        Some(Entity::Hero(friend)) => prose.extend(hero(view, friend)),
        Some(Entity::Monster(creature)) => prose.extend(monster(cx, creature)),
        _ => {}
    }
    for item in cx.items_on(pos) {
        prose.push((items::label(cx, item), FLAME));
        prose.extend(items::details(cx, item));
    }
    for entity in cx.entities_on(pos) {
        if let Entity::Prop(prop) = entity
            && prop.choice_of.is_none()
        {
            let used = if prop.used_by.is_some() && !cx.can_use(prop) { " (used)" } else { "" };
            prose.push((format!("{}{used}", prop.name), FLAME));
            prose.extend(about(view.look(&prop.look)));
            let choices = cx.choices_of(prop.id).filter_map(|choice| view.look(&choice.look));
            prose.extend(choices.map(|look| (format!("{}: {}", capitalised(&look.name), look.about), FAINT)));
        }
    }
    let cloud = view.hazards.cloud_at(pos).and_then(|kind| view.look(kind));
    for look in cloud.into_iter().chain(view.tile_look(pos)) {
        // Mention the terrain only if it has a description, or if nothing else is on the cell.
        if prose.is_empty() || !look.about.is_empty() {
            let harmful = look.tile.as_ref().is_some_and(|tile| tile.harmful);
            prose.push((look.name.to_string(), if harmful { HARM } else { FLAME }));
            prose.extend(about(Some(look)));
        }
    }
    if prose.is_empty() {
        prose.push(("No one has seen this.".into(), FAINT));
    } else if !view.shown.contains(pos) {
        prose.push(("Remembered, not in sight.".into(), FAINT));
    }
    prose
}

fn hero(view: &View, hero: &Hero) -> ColoredText {
    let sheet = view.sheet(hero.id);
    let class = sheet.map(|sheet| format!(", {}", name(view, &sheet.class))).unwrap_or_default();
    let mut prose = vec![
        (format!("{}{class}", hero.name), ui::hero_color(hero.seat)),
        (format!("Health {}/{}, sparks {}/{}.", hero.hp, hero.max_hp, hero.sparks, hero.max_sparks), TEXT),
    ];
    prose.extend(sheet.map(|sheet| (hero_stats(sheet), FAINT)));
    let Build { subclass, relics, curses, .. } = Build::of(view, hero.id);
    let build: Vec<String> = subclass.into_iter().chain(relics).chain(curses).collect();
    prose.extend((!build.is_empty()).then(|| (build.join(", "), FLAME)));
    prose.extend(conditions(view, &hero.conditions));
    prose
}

fn monster(Context { view, me, .. }: Context<'_>, monster: &Monster) -> ColoredText {
    let look = view.look(&monster.look);
    let state = match (monster.team, monster.mood, monster.after.and_then(|hero| view.hero(hero))) {
        (Team::Ally, ..) => "an ally".into(),
        (Team::Neutral, ..) => "peaceful".into(),
        (Team::Captive, ..) => "a captive".into(),
        (_, Mood::Asleep, _) => "asleep".into(),
        (.., Some(hero)) if hero.id == me.id => "after you".into(),
        (.., Some(hero)) => format!("after {}", hero.name),
        (.., None) => "after no one".to_owned(),
    };
    let mut prose = vec![(format!("{} {}/{}, {state}", monster.name, monster.hp, monster.max_hp), FLAME)];
    let elite_look = monster.elite.as_ref().and_then(|kind| view.look(kind));
    prose.extend(elite_look.map(|look| (elite(look), ui::color(look.color))));
    prose.extend(about(look));
    let forecast = Forecast::of(view, me, monster).filter(|_| monster.team == Team::Foe);
    if let Some(facts) = look.and_then(|look| look.monster.as_ref()).filter(|_| monster.team != Team::Neutral)
    {
        let facts = elite_look.map_or_else(|| facts.clone(), |look| with_traits(facts, &look.traits));
        // Show the base accuracy only if there is no fight forecast, which gives the real chance to hit.
        let accuracy = forecast.is_none().then_some(facts.accuracy);
        prose.push((breed_stats(view, &facts, monster.team, accuracy), FAINT));
    }
    prose.extend(forecast.iter().flat_map(fight_forecast::describe));
    prose.extend(conditions(view, &monster.conditions));
    let affects_foes = |look: &&Look| look.floor_mood.as_ref().is_some_and(|facts| facts.affects_foes);
    let has_traits = |look: &&Look| look.traits != Traits::default() || !look.outcomes.is_empty();
    let mood =
        view.floor_mood().filter(|_| monster.team == Team::Foe).filter(affects_foes).filter(has_traits);
    prose.extend(mood.map(|look| (route::mood(look), ui::color(look.color))));
    prose
}

fn with_traits(facts: &MonsterFacts, traits: &Traits) -> MonsterFacts {
    let mut facts = facts.clone();
    for (stat, bonus) in [
        (&mut facts.speed, traits.speed),
        (&mut facts.armour, traits.armour),
        (&mut facts.accuracy, traits.accuracy),
        (&mut facts.damage.0, traits.damage),
        (&mut facts.damage.1, traits.damage),
    ] {
        *stat = stat.saturating_add_signed(bonus);
    }
    facts
}

/// Explains an elite trait.
pub(crate) fn elite(look: &Look) -> String {
    format!("This elite is {}. {}", look.name, look.about)
}

pub(crate) fn breed_stats(view: &View, facts: &MonsterFacts, team: Team, accuracy: Option<u32>) -> String {
    let might = 100_u32.saturating_add_signed(if team == Team::Foe { view.party.ferocity } else { 0 });
    let scaled = |damage| rules::scale_damage(damage, might, 100);
    let speed = match facts.speed {
        ..100 => " Slow.",
        100 => "",
        _ => " Fast.",
    };
    combat_stats((scaled(facts.damage.0), scaled(facts.damage.1)), accuracy, facts.armour) + speed
}

fn conditions(view: &View, conditions: &[Condition]) -> ColoredText {
    let explain = |condition: &Condition| {
        let look = view.look(&condition.look)?;
        Some((format!("{} ({}): {}", look.name, condition.rounds, look.about), ui::color(look.color)))
    };
    conditions.iter().filter_map(explain).collect()
}

pub(crate) fn hero_stats(sheet: &Sheet) -> String {
    let reach = if sheet.range > 1 { format!(" Reach {}.", sheet.range) } else { String::new() };
    combat_stats(sheet.damage, Some(sheet.accuracy), sheet.armour) + &reach
}

fn combat_stats((min, max): (u32, u32), accuracy: Option<u32>, armour: u32) -> String {
    let hits = accuracy.map(|accuracy| format!(" hits {accuracy}%,")).unwrap_or_default();
    format!("Damage {min}-{max},{hits} armour {armour}.")
}

/// Describes an ability's cost, shape and range, for example "1 spark, bolt, range 6".
pub(crate) fn ability_stats(look: &Look) -> String {
    let Some(facts) = &look.ability else { return String::new() };
    let cost = if facts.cost == 0 { "free".into() } else { counted(facts.cost, "spark") };
    aim_range(&facts.aim).map_or(cost.clone(), |reach| format!("{cost}, {reach}"))
}

pub(crate) fn name<'a>(view: &'a View, kind: &Kind) -> &'a str {
    view.look(kind).map_or("something", |look| &look.name)
}

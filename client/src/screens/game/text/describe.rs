//! Things in words and numbers, for the look cursor and the menus.

pub(crate) use super::creature_traits::nature;
use protocol::{
    Aim, Condition, Entity, Hero, Item, ItemGroup, Kind, Look, Monster, MonsterFacts, Mood, Pos, Shape,
    Sheet, Team, View,
};
use ratatui::style::Color;
use tactics::Forecast;

use crate::screens::game::nearby;
use crate::ui::{self, FAINT, FLAME, GOOD, HARM, Prose, TEXT};

/// All that is known of a cell, the most pressing first.
pub(crate) fn cell(view: &View, me: &Hero, pos: Pos) -> Prose {
    let mut prose = Prose::new();
    if let Some(mark) = view.hazards.mark_at(pos) {
        prose.push((format!("Marked: {} lands here next round.", mark.name), HARM));
    }
    match view.actor_at(pos) {
        Some(Entity::Hero(friend)) => prose.extend(hero(view, friend)),
        Some(Entity::Monster(beast)) => prose.extend(monster(view, me, beast)),
        _ => {}
    }
    for thing in nearby::items_on(view, pos) {
        prose.push((item_label(view, thing), FLAME));
        prose.extend(item(view, me, thing));
    }
    for entity in &view.entities {
        if let (Entity::Prop(prop), true) = (entity, entity.pos() == Some(pos)) {
            let spent = prop.used_by.as_ref().is_some_and(|heroes| heroes.contains(&me.id));
            prose.push((format!("{}{}", prop.name, if spent { " (used)" } else { "" }), FLAME));
            prose.extend(about(view.look(&prop.look)));
        }
    }
    let cloud = view.hazards.cloud_at(pos).and_then(|kind| view.look(kind));
    for look in cloud.into_iter().chain(view.tile_look(pos)) {
        // Plain ground is not worth a line under something else.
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

fn hero(view: &View, hero: &Hero) -> Prose {
    let sheet = view.sheet(hero.id);
    let class = sheet.map(|sheet| format!(", {}", name(view, &sheet.class))).unwrap_or_default();
    let mut prose = vec![
        (format!("{}{class}", hero.name), ui::hero_color(hero.seat)),
        (format!("Health {}/{}, sparks {}/{}.", hero.hp, hero.max_hp, hero.sparks, hero.max_sparks), TEXT),
    ];
    prose.extend(sheet.map(|sheet| (prowess(sheet), FAINT)));
    prose.extend(grit(hero));
    prose.extend(conditions(view, &hero.conditions));
    prose
}

fn monster(view: &View, me: &Hero, monster: &Monster) -> Prose {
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
    prose.extend(about(look));
    let forecast = Forecast::of(view, me, monster).filter(|_| monster.team == Team::Foe);
    if let Some(facts) = look.and_then(|look| look.monster.as_ref()).filter(|_| monster.team != Team::Neutral)
    {
        // A forecast has the truer chance to hit.
        let accuracy = forecast.is_none().then_some(facts.accuracy);
        prose
            .push((fighting(damage(view, facts, monster.team), accuracy, facts.armour) + pace(facts), FAINT));
    }
    prose.extend(forecast.iter().flat_map(super::forecast::in_words));
    prose.extend(conditions(view, &monster.conditions));
    prose
}

/// The numbers of a kind of creature, as this party feels them.
pub(crate) fn breed_numbers(view: &View, facts: &MonsterFacts, team: Team) -> String {
    fighting(damage(view, facts, team), Some(facts.accuracy), facts.armour) + pace(facts)
}

fn pace(facts: &MonsterFacts) -> &'static str {
    match facts.speed {
        ..100 => " Slow.",
        100 => "",
        _ => " Fast.",
    }
}

fn damage(view: &View, facts: &MonsterFacts, team: Team) -> (u32, u32) {
    // What follows a hero gains nothing from the dungeon's ferocity.
    let ferocity = if team == Team::Foe { view.party.ferocity } else { 0 };
    (fiercer(facts.damage.0, ferocity), fiercer(facts.damage.1, ferocity))
}

/// Rounded as the rules round it.
fn fiercer(damage: u32, ferocity: i32) -> u32 {
    damage.saturating_mul(100_u32.saturating_add_signed(ferocity)).saturating_add(50) / 100
}

pub(crate) fn grit(hero: &Hero) -> Option<(String, Color)> {
    let spared = 100 - 10_000 / hero.grit.saturating_add(100);
    (hero.grit > 0)
        .then(|| (format!("Grit: deals {}% more damage, and takes {spared}% less.", hero.grit), GOOD))
}

pub(crate) fn conditions(view: &View, conditions: &[Condition]) -> Prose {
    let explain = |on: &Condition| {
        let look = view.look(&on.look)?;
        Some((format!("{} ({}): {}", look.name, on.rounds, look.about), ui::color(look.color)))
    };
    conditions.iter().filter_map(explain).collect()
}

pub(crate) fn prowess(sheet: &Sheet) -> String {
    let reach = if sheet.range > 1 { format!(" Reach {}.", sheet.range) } else { String::new() };
    fighting(sheet.damage, Some(sheet.accuracy), sheet.armour) + &reach
}

fn fighting((least, most): (u32, u32), accuracy: Option<u32>, armour: u32) -> String {
    let hits = accuracy.map(|accuracy| format!(" hits {accuracy}%,")).unwrap_or_default();
    format!("Damage {least}-{most},{hits} armour {armour}.")
}

/// Its name, with whatever sets it apart from others of that name.
pub(crate) fn item_label(view: &View, item: &Item) -> String {
    let weapon = nearby::facts(view, item).is_some_and(|facts| facts.group == ItemGroup::Weapon);
    let notes = [
        (item.plus > 0).then(|| format!(" +{}", item.plus)),
        item.charges.map(|charges| format!(" ({})", counted(charges, "charge"))),
        item.worn.then(|| if weapon { " (wielded)" } else { " (worn)" }.to_owned()),
        item.price.map(|price| format!(", {price} gold")),
    ];
    notes.into_iter().flatten().fold(item.name.to_string(), |label, note| label + &note)
}

pub(crate) fn item(view: &View, me: &Hero, item: &Item) -> Prose {
    let mut prose = Prose::from_iter(about(view.look(&item.look)));
    let Some(facts) = nearby::facts(view, item) else { return prose };
    prose.extend(gear_numbers(view, item).map(|(numbers, _)| (format!("{}.", capitalised(&numbers)), FAINT)));
    prose.extend(facts.aim.and_then(|aim| reach(&aim)).map(|reach| (format!("Aimed: {reach}."), FAINT)));
    prose.extend(facts.thrown.and_then(|aim| reach(&aim)).map(|reach| (format!("Thrown: {reach}."), FAINT)));
    let same_group = |other: &Item| nearby::facts(view, other).is_some_and(|its| its.group == facts.group);
    if let Some(worn) = view.pack(me.id).find(|worn| worn.worn && worn.id != item.id && same_group(worn)) {
        prose.push(comparison(view, item, worn));
    }
    match &item.picked_by {
        Some(heroes) if heroes.contains(&me.id) => prose.push(("You have had your pick.".into(), FAINT)),
        Some(_) => prose.push(("A pick: each hero takes only one of these.".into(), GOOD)),
        None => {}
    }
    prose
}

fn comparison(view: &View, item: &Item, worn: &Item) -> (String, Color) {
    let plus = if worn.plus > 0 { format!(" +{}", worn.plus) } else { String::new() };
    let yours = format!("your {}{plus}", worn.name);
    let (Some((_, new)), Some((numbers, old))) = (gear_numbers(view, item), gear_numbers(view, worn)) else {
        return (format!("It would replace {yours}."), FAINT);
    };
    let (verdict, color) = match new.cmp(&old) {
        std::cmp::Ordering::Greater => ("Stronger than", GOOD),
        std::cmp::Ordering::Equal => ("As strong as", FAINT),
        std::cmp::Ordering::Less => ("Weaker than", HARM),
    };
    (format!("{verdict} {yours} ({numbers})."), color)
}

/// In words, and as one number by which to compare gear of a group.
fn gear_numbers(view: &View, item: &Item) -> Option<(String, i64)> {
    let (facts, plus) = (nearby::facts(view, item)?, i64::from(item.plus));
    if let Some((least, most)) = facts.damage {
        let (least, most) = (i64::from(least) + plus, i64::from(most) + plus);
        let reach = if facts.range > 1 { format!(", reach {}", facts.range) } else { String::new() };
        return Some((format!("damage {least}-{most}{reach}"), least + most));
    }
    let armour = i64::from(facts.armour) + plus;
    (facts.group == ItemGroup::Armour).then(|| (format!("armour {armour}"), armour))
}

/// Such as "1 spark, bolt, range 6".
pub(crate) fn ability_numbers(look: &Look) -> String {
    let Some(facts) = &look.ability else { return String::new() };
    let cost = if facts.cost == 0 { "free".into() } else { counted(facts.cost, "spark") };
    reach(&facts.aim).map_or(cost.clone(), |reach| format!("{cost}, {reach}"))
}

fn reach(aim: &Aim) -> Option<String> {
    let shape = match aim.shape {
        Shape::Bolt => "bolt, ",
        Shape::Beam => "beam, ",
        Shape::Cone => "cone, ",
        _ => "",
    };
    match (aim.range, aim.radius) {
        (0, 0) => None,
        (0, radius) => Some(format!("{radius} around you")),
        (range, 0) => Some(format!("{shape}range {range}")),
        (range, radius) => Some(format!("{shape}range {range}, radius {radius}")),
    }
}

pub(crate) fn about(look: Option<&Look>) -> Option<(String, Color)> {
    look.filter(|look| !look.about.is_empty()).map(|look| (look.about.to_string(), TEXT))
}

pub(crate) fn name<'a>(view: &'a View, kind: &Kind) -> &'a str {
    view.look(kind).map_or("something", |look| &look.name)
}

/// A proper name goes without the article, as does one that has its own.
pub(crate) fn the(name: &str) -> String {
    let bare =
        name.starts_with(char::is_uppercase) || ["the ", "a ", "an "].iter().any(|its| name.starts_with(its));
    if bare { name.into() } else { format!("the {name}") }
}

pub(crate) fn joined(mut names: Vec<String>) -> String {
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

pub(crate) fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

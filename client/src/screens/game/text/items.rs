use std::cmp::Ordering::{Equal, Greater, Less};

use protocol::rules::{MAX_RELICS, armour_from_plus};
use protocol::{Item, ItemGroup};
use ratatui::style::Color;

use super::looks::{about, aim_range};
use crate::screens::game::Context;
use crate::ui::grammar::{capitalised, counted, the};
use crate::ui::{ColoredText, FAINT, FLAME, GOOD, HARM};

pub(crate) fn label(cx: Context<'_>, item: &Item) -> String {
    let weapon = cx.view.item_group(item) == Some(ItemGroup::Weapon);
    let notes = [
        (item.plus > 0).then(|| format!(" +{}", item.plus)),
        item.charges.map(|charges| format!(" ({})", counted(charges, "charge"))),
        (item.worn && !cx.view.is_relic(item))
            .then(|| if weapon { " (wielded)" } else { " (worn)" }.to_owned()),
        item.price.map(|price| format!(", {price} gold")),
    ];
    notes.into_iter().flatten().fold(item.name.to_string(), |label, note| label + &note)
}

/// A relic's name has capitals, but takes "the" all the same.
pub(crate) fn with_the(is_relic: bool, name: &str) -> String {
    if is_relic { format!("the {}", name.strip_prefix("The ").unwrap_or(name)) } else { the(name) }
}

pub(crate) fn details(cx: Context<'_>, item: &Item) -> ColoredText {
    let mut prose = about(cx.view.look(&item.look));
    let Some(facts) = cx.view.item_facts(item) else { return prose };
    let affix = item.affix.as_ref().and_then(|kind| cx.view.look(kind));
    prose.extend(affix.map(|look| (format!("{}: {}", capitalised(&look.name), look.about), FLAME)));
    if cx.view.is_relic(item) {
        prose.push((
            format!("A relic. It works while it is carried, and a hero can carry {MAX_RELICS}."),
            FAINT,
        ));
        return prose;
    }
    prose.extend(gear_stats(cx, item).map(|(stats, _)| (format!("{}.", capitalised(&stats)), FAINT)));
    for (how, aim) in [("Aimed", facts.aim), ("Thrown", facts.thrown)] {
        prose.extend(aim.as_ref().and_then(aim_range).map(|range| (format!("{how}: {range}."), FAINT)));
    }
    let is_replaced =
        |old: &&Item| old.worn && old.id != item.id && cx.view.item_group(old) == Some(facts.group);
    prose.extend(cx.pack().find(is_replaced).map(|worn| comparison(cx, item, worn)));
    match &item.picked_by {
        _ if cx.has_had_pick(item) => prose.push(("You have had your pick.".into(), FAINT)),
        Some(_) => prose.push(("A pick: each hero takes only one of these.".into(), GOOD)),
        None => {}
    }
    prose
}

fn comparison(cx: Context<'_>, item: &Item, worn: &Item) -> (String, Color) {
    let plus = if worn.plus > 0 { format!(" +{}", worn.plus) } else { String::new() };
    let yours = format!("your {}{plus}", worn.name);
    let (Some((_, new)), Some((stats, old))) = (gear_stats(cx, item), gear_stats(cx, worn)) else {
        return (format!("It would replace {yours}."), FAINT);
    };
    let (verdict, color) = match new.cmp(&old) {
        Greater => ("Stronger than", GOOD),
        Equal => ("As strong as", FAINT),
        Less => ("Weaker than", HARM),
    };
    (format!("{verdict} {yours} ({stats})."), color)
}

/// A weapon's or armour's stats as text, and a score for comparing weapon with weapon or armour with armour.
fn gear_stats(cx: Context<'_>, item: &Item) -> Option<(String, i64)> {
    let (facts, plus) = (cx.view.item_facts(item)?, i64::from(item.plus));
    if let Some((min, max)) = facts.damage {
        let (min, max) = (i64::from(min) + plus, i64::from(max) + plus);
        let reach = if facts.range > 1 { format!(", reach {}", facts.range) } else { String::new() };
        return Some((format!("damage {min}-{max}{reach}"), min + max));
    }
    let armour = i64::from(facts.armour) + i64::from(armour_from_plus(item.plus));
    (facts.group == ItemGroup::Armour).then(|| (format!("armour {armour}"), armour))
}

/// Drops "wand of" and "potion of", to leave room for the part of the name that differs.
pub(crate) fn short_name(item: &Item) -> &str {
    item.name.split_once(" of ").map_or(&item.name, |(_, kind)| kind)
}

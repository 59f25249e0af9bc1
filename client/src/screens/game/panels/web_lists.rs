//! A page's lists of the party and of what is in sight.

use protocol::{Entity, Hero, Monster};

use super::creature_facts as facts;
use crate::input::ClickTarget;
use crate::screens::game::Context;
use crate::settings::keymap::Command;
use crate::ui::{self, FAINT, FLAME, TEXT, grammar};
use crate::web::{Entry, Icon, Party, Text, Tint};

const NOTE_CHARS: u16 = 40;
/// More would not fit, and each costs time in every frame.
const MAX_IN_SIGHT: usize = 16;

/// The player's own hero comes first.
pub(crate) fn party(cx @ Context { view, me, .. }: Context<'_>) -> Party {
    let party = &view.party;
    let totals = [
        Some(facts::sparks(me).into()),
        Some(facts::embers(view).into()),
        Some(Text::new(format!("level {}", party.level), TEXT)),
        Some(Text::new(format!("{} gold", party.gold), if party.gold > 0 { FLAME } else { FAINT })),
        (party.keys > 0).then(|| Text::new(grammar::counted(party.keys, "key"), TEXT)),
        view.floor_mood().map(|look| Text::new(format!("mood: {}", look.name), ui::color(look.color))),
    ];
    let heroes = view.hero(me.id).into_iter().chain(cx.friends()).map(|it| hero(cx, it));
    Party { heroes: heroes.collect(), totals: totals.into_iter().flatten().collect() }
}

pub(crate) fn in_sight(cx: Context<'_>) -> Vec<Entry> {
    let entry =
        |entity: &Entity| entity.as_monster().map_or_else(|| object(cx, entity), |it| monster(cx, it));
    facts::in_sight(cx).into_iter().take(MAX_IN_SIGHT).map(entry).collect()
}

pub(crate) fn boss(cx: Context<'_>) -> Option<Entry> {
    cx.boss()
        .map(|boss| Entry { name: Text::new(grammar::capitalised(&boss.name), FLAME), ..monster(cx, boss) })
}

fn hero(cx: Context<'_>, hero: &Hero) -> Entry {
    Entry {
        icon: Some(Icon::hero(cx.view, hero)),
        name: Text::new(&hero.name, ui::hero_color(hero.seat)),
        health: health(hero.hp, hero.max_hp),
        state: facts::hero_state(cx, hero).into(),
        notes: facts::hero_notes(cx, hero, NOTE_CHARS).into_iter().map(Text::from).collect(),
        target: if hero.id == cx.me.id {
            ClickTarget::Command(cx.key(Command::Sheet))
        } else {
            ClickTarget::Entity(hero.id)
        },
    }
}

fn monster(cx: Context<'_>, monster: &Monster) -> Entry {
    Entry {
        icon: Some(Icon::of(&monster.look)),
        name: Text::new(&monster.name, TEXT),
        health: health(monster.hp, monster.max_hp),
        state: facts::monster_state(cx, monster, true).into(),
        notes: facts::monster_notes(cx.view, monster).into_iter().map(Text::from).collect(),
        target: ClickTarget::Entity(monster.id),
    }
}

fn object(cx: Context<'_>, entity: &Entity) -> Entry {
    let (note, is_unavailable) = facts::object_note(cx, entity);
    Entry {
        icon: entity.look().map(Icon::of),
        name: Text::new(format!("{}{note}", entity.name()), if is_unavailable { FAINT } else { TEXT }),
        health: None,
        state: Text::new(facts::distance(cx, entity), FAINT),
        notes: Vec::new(),
        target: ClickTarget::Entity(entity.id()),
    }
}

fn health(hp: u32, max: u32) -> Option<(u32, u32, Tint)> {
    Some((hp, max, Tint(facts::health_color((hp, max)))))
}

use protocol::{Kind, Look, Monster, MonsterFacts, Team, View};
use tactics::{AttackForecast, Forecast};

use super::text::{creature_traits, describe, looks};
use super::{Context, Intent};
use crate::ui::{self, ColoredText, FAINT, FLAME, Menu, TEXT, grammar};

const NAME_COLUMNS: usize = 28;

struct Entry<'a> {
    kind: &'a Kind,
    look: &'a Look,
    facts: &'a MonsterFacts,
    in_sight: Vec<&'a Monster>,
}

pub(super) fn bestiary(cx: Context<'_>) -> Menu<Intent> {
    let menu = Menu::new("Bestiary");
    let entries = entries(cx.view);
    if entries.is_empty() {
        return menu.text("The party has met no creature yet.");
    }
    let menu = entries.iter().fold(menu, |menu, entry| {
        menu.entry(None, entry.label(cx), Intent::Nothing).icon(entry.kind).detail(entry.detail(cx))
    });
    cx.view.legend.iter().filter(|(_, look)| look.elite.is_some()).fold(menu, |menu, (_, look)| {
        let label = format!("{}  {} elite trait", glyph(cx, look), ui::fit(&look.name, NAME_COLUMNS));
        let mut detail = vec![(grammar::capitalised(&look.name), ui::color(look.color))];
        detail.extend(explanation(cx.view, look));
        menu.entry(None, label, Intent::Nothing).detail(detail)
    })
}

/// A page draws an icon instead.
fn glyph(cx: Context<'_>, look: &Look) -> char {
    if cx.settings.page.is_some() { ' ' } else { cx.settings.theme.glyph(look) }
}

fn explanation(view: &View, look: &Look) -> ColoredText {
    let traits = creature_traits::sentences(view, look).join(" ");
    looks::about(Some(look)).into_iter().chain((!traits.is_empty()).then_some((traits, FLAME))).collect()
}

/// Foes in sight come first, then other creatures that attack, then harmless ones. Ties go by name.
fn entries(view: &View) -> Vec<Entry<'_>> {
    let entries = view.legend.iter().filter_map(|(kind, look)| {
        let in_sight = view.monsters().filter(|monster| monster.look == *kind).collect();
        Some(Entry { kind, look, facts: look.monster.as_ref()?, in_sight })
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_cached_key(|entry| {
        let foe = entry.team() == Team::Foe;
        (!foe || entry.in_sight.is_empty(), !foe || !entry.has_attack(), entry.look.name.to_lowercase())
    });
    entries
}

impl Entry<'_> {
    /// The team of this entry's visible monsters. `Foe` if one of them is a foe, or if none is visible.
    fn team(&self) -> Team {
        let teams = self.in_sight.iter().map(|monster| monster.team);
        teams.min_by_key(|&team| team != Team::Foe).unwrap_or(Team::Foe)
    }

    fn has_attack(&self) -> bool {
        self.facts.damage.1 > 0
    }

    fn label(&self, cx: Context<'_>) -> String {
        let glyph = glyph(cx, self.look);
        let note = match (self.in_sight.len(), self.team()) {
            (0, _) if self.facts.boss => "a boss".into(),
            (0, _) => String::new(),
            (count, Team::Foe) => format!("{count} in sight"),
            (_, Team::Ally) => "an ally".into(),
            (_, Team::Captive) => "a captive".into(),
            _ => "peaceful".into(),
        };
        format!("{glyph}  {} {note}", ui::fit(&self.look.name, NAME_COLUMNS))
    }

    fn detail(&self, cx: Context<'_>) -> ColoredText {
        let mut detail = vec![(grammar::capitalised(&self.look.name), ui::color(self.look.color))];
        detail.extend(explanation(cx.view, self.look));
        let elites = self.in_sight.iter().filter_map(|monster| cx.view.look(monster.elite.as_ref()?));
        detail.extend(elites.map(|look| (describe::elite(look), ui::color(look.color))));
        if self.has_attack() {
            let stats = describe::breed_stats(cx.view, self.facts, self.team(), Some(self.facts.accuracy));
            detail.push((stats, FAINT));
            detail.extend(self.matchup(cx).map(|words| (words, TEXT)));
        }
        detail
    }

    fn matchup(&self, cx: Context<'_>) -> Option<String> {
        let mut specimen = Monster::default();
        (specimen.look, specimen.team) = (self.kind.clone(), Team::Foe);
        (specimen.x, specimen.y) = cx.me.pos().offset(2, 0).into();
        let forecast = Forecast::of(cx.view, cx.me, &specimen).filter(|_| self.team() == Team::Foe)?;
        let words = |AttackForecast { chance, damage: (min, max), .. }| format!("{chance}% for {min}-{max}");
        Some(format!("Against you, it hits {}. You hit {}.", words(forecast.theirs), words(forecast.yours)))
    }
}

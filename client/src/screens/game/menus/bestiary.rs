//! Every kind of creature that the party has met.

use protocol::{Hero, Kind, Look, Monster, MonsterFacts, Team, View};
use tactics::{AttackForecast, Forecast};

use super::Choice;
use crate::screens::game::GameScreen;
use crate::screens::game::text::describe;
use crate::ui::{self, FAINT, FLAME, Menu, Prose, TEXT, Theme};

const NAME_COLUMNS: usize = 28;

struct Entry<'a> {
    kind: &'a Kind,
    look: &'a Look,
    facts: &'a MonsterFacts,
    in_sight: Vec<&'a Monster>,
}

pub(crate) fn bestiary(play: &GameScreen) -> Menu<Choice> {
    let menu = Menu::new("Bestiary");
    let Some((view, me)) = play.seat() else { return menu };
    let entries = entries(view);
    if entries.is_empty() {
        return menu.text("The party has met no creature yet.");
    }
    entries.iter().fold(menu, |menu, entry| {
        menu.entry(None, entry.label(play.settings.theme), Choice::Nothing).detail(entry.page(view, me))
    })
}

/// Foes in sight, then the rest that fight, then the harmless; each by name.
fn entries(view: &View) -> Vec<Entry<'_>> {
    let entries = view.legend.iter().filter_map(|(kind, look)| {
        let in_sight = view.monsters().filter(|monster| monster.look == *kind).collect();
        Some(Entry { kind, look, facts: look.monster.as_ref()?, in_sight })
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_cached_key(|entry| {
        let foe = entry.team() == Team::Foe;
        (!foe || entry.in_sight.is_empty(), !foe || !entry.swings(), entry.look.name.to_lowercase())
    });
    entries
}

impl Entry<'_> {
    /// The legend names no sides, so a kind is taken for a foe unless all of it in sight are something else.
    fn team(&self) -> Team {
        let teams = self.in_sight.iter().map(|monster| monster.team);
        teams.min_by_key(|&team| team != Team::Foe).unwrap_or(Team::Foe)
    }

    fn swings(&self) -> bool {
        self.facts.damage.1 > 0
    }

    fn label(&self, theme: Theme) -> String {
        let glyph = theme.glyph(self.look);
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

    fn page(&self, view: &View, me: &Hero) -> Prose {
        let mut page = vec![(describe::capitalised(&self.look.name), ui::color(self.look.color))];
        page.extend(describe::about(Some(self.look)));
        let nature = describe::nature(view, self.look).join(" ");
        page.extend((!nature.is_empty()).then_some((nature, FLAME)));
        if self.swings() {
            page.push((describe::breed_numbers(view, self.facts, self.team()), FAINT));
            page.extend(self.against(view, me).map(|words| (words, TEXT)));
        }
        page
    }

    /// Its blows and the hero's, with the armour of each counted in.
    fn against(&self, view: &View, me: &Hero) -> Option<String> {
        let mut specimen = Monster::default();
        (specimen.look, specimen.team) = (self.kind.clone(), Team::Foe);
        (specimen.x, specimen.y) = me.pos().offset(2, 0).into();
        let forecast = Forecast::of(view, me, &specimen).filter(|_| self.team() == Team::Foe)?;
        let words =
            |AttackForecast { chance, damage: (least, most), .. }| format!("{chance}% for {least}-{most}");
        Some(format!("Against you, it hits {}. You hit {}.", words(forecast.theirs), words(forecast.yours)))
    }
}

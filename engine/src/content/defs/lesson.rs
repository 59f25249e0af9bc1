use protocol::Pos;
use toml::Spanned;

use super::*;
use crate::mapgen::ascii_map::{self, Symbols};
use crate::rules::effects::Effect;

/// A hand-drawn practice floor, played in steps.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lesson {
    pub name: Arc<str>,
    #[serde(default)]
    pub about: Arc<str>,
    pub map: Spanned<String>,
    #[serde(default)]
    pub legend: Symbols,
    pub steps: Vec<Spanned<Step>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Step {
    pub title: Arc<str>,
    pub text: Arc<str>,
    pub touch_text: Option<Arc<str>>,
    /// `None` for the last step, which ends at the stairs.
    pub until: Option<Goal>,
    /// The symbols whose cells become plain floor when the step begins.
    #[serde(default)]
    pub opens: String,
    /// The symbols whose monsters and items are held back until the step begins.
    #[serde(default)]
    pub brings: String,
    /// Whether the foes of earlier steps are taken away when the step begins.
    #[serde(default)]
    pub clears: bool,
    /// Applied to each hero when the step begins.
    #[serde(default)]
    pub effects: Vec<Effect>,
    pub companion: Option<FallenCompanion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Goal {
    /// A hero stands on a cell with this symbol.
    Reach(char),
    /// No hero is down.
    Lift,
    /// No foe is left.
    Victory,
    Ability,
    Combination,
}

/// A companion who joins the party already down, on the cell with the symbol `at`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FallenCompanion {
    pub name: Arc<str>,
    pub at: char,
}

impl Lesson {
    pub(crate) fn cells_of(&self, symbols: &str) -> BTreeSet<Pos> {
        ascii_map::cells_of(self.map.get_ref(), symbols)
    }

    pub(crate) fn step(&self, index: usize) -> Option<&Step> {
        self.steps.get(index).map(Spanned::get_ref)
    }

    fn step_error(&self, step: &Step, is_last: bool) -> Option<String> {
        let goal = if let Some(Goal::Reach(symbol)) = step.until { Some(symbol) } else { None };
        let companion = step.companion.as_ref();
        let mut symbols =
            step.opens.chars().chain(step.brings.chars()).chain(goal).chain(companion.map(|it| it.at));
        let bad_name = companion.and_then(|it| protocol::text::player_name(&it.name).err());
        Some(if let Some(symbol) = symbols.find(|&symbol| !self.map.get_ref().contains(symbol)) {
            format!("the map has no {symbol:?}")
        } else if let Some(problem) = bad_name {
            format!("the companion's name {problem}")
        } else if is_last && step.until.is_some() {
            "the last step ends at the stairs, so it has no `until`".into()
        } else if !is_last && step.until.is_none() {
            "every step but the last needs an `until`".into()
        } else {
            return None;
        })
    }
}

impl Def for Lesson {
    fn validate(&self, context: &EntryContext) -> Result<(), Diagnostic> {
        let plan = ascii_map::validate(&self.map, &self.legend, context.content, context.file)?;
        if plan.is_some_and(|plan| plan.terrain.cells_where(|tile| tile.stairs).is_empty()) {
            let message = "the map has no way out; draw a `>` for the stairs";
            return Err(context.file.error_at(self.map.span().start, message));
        }
        if self.steps.is_empty() {
            return Err(context.error("a lesson needs at least one step in `steps`"));
        }
        self.steps.iter().enumerate().try_for_each(|(index, step)| {
            let problem = self.step_error(step.get_ref(), index + 1 == self.steps.len());
            problem.map_or(Ok(()), |problem| Err(context.file.error_at(step.span().start, problem)))
        })
    }
}

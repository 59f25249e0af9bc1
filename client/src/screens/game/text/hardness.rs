use protocol::{Look, View};

use crate::screens::record::past_runs;

/// For example "easy" or "rung 3".
pub(crate) fn name(view: &View) -> String {
    past_runs::hardness(view.party.difficulty, custom(view).map(|look| &*look.name), view.party.rungs.len())
}

/// The run's difficulty, if a content pack added it.
pub(crate) fn custom(view: &View) -> Option<&Look> {
    view.look(view.party.custom_difficulty.as_ref()?)
}

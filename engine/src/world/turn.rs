use std::collections::BTreeSet;

use protocol::Id;

/// Whose time it is, within one step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Turn {
    #[default]
    Nobody,
    Action(Id),
    Round(Fight),
}

/// Standing heroes who are linked by shared monsters.
pub(crate) type Fight = BTreeSet<Id>;

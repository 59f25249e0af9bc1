use std::collections::BTreeSet;

use protocol::Id;

/// Who is acting at this point of a step: one hero, or the monsters of one fight.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Turn {
    #[default]
    Nobody,
    Action(Id),
    Round(Fight),
}

/// Standing heroes who share rounds because they are fighting the same monsters.
pub(crate) type Fight = BTreeSet<Id>;

//! Each player's record: their finished runs, bestiary, relics, badges and rungs.
//!
//! A record is worked out from each run's last snapshot, so a run that an earlier release stored is added in
//! the same way as one that has just ended.

mod measures;
mod read;
mod write;

pub(crate) use read::{read, top_rung};
pub(crate) use write::{record_pruned_dailies, record_run};

use engine::Content;
use protocol::{Find, FindKind};

/// A thing that is no longer in the content goes by its id.
fn describe(content: &Content, kind: FindKind, id: &str) -> Find {
    let of_look = |id: &str| content.look(id).map(|look| (look.name.clone(), look.about.clone()));
    let words = match kind {
        FindKind::Badge => content.badge(id).map(|badge| (badge.name.clone(), badge.about.clone())),
        FindKind::Rung => id.parse().ok().and_then(|number| of_look(content.rung_id(number)?.as_str())),
        _ => of_look(id),
    };
    let (name, about) = words.unwrap_or_else(|| (id.into(), "".into()));
    let mut find = Find::default();
    (find.kind, find.id, find.name, find.about) = (kind, id.into(), name.to_string(), about.to_string());
    find
}

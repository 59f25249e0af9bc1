//! The length of a run, as clients name it and as the scoreboards key it.

use engine::Content;
use protocol::Length;

use crate::client_errors::{Result, bad_message};

/// `None` for a full run, however it is named. A run from release 0.1.0 or a scenario has an empty id.
pub(crate) fn unless_full(id: Option<&str>) -> Option<&str> {
    id.filter(|id| !id.is_empty() && *id != Length::FULL)
}

pub(crate) fn ids(content: &Content) -> Vec<String> {
    content.length_ids().map(|id| id.as_str().into()).collect()
}

pub(crate) fn check(wanted: Option<&str>, known: &[String]) -> Result<()> {
    match wanted {
        Some(id) if !known.iter().any(|known| known == id) => Err(bad_message(format!(
            "There is no such length of run. This server has: {}.",
            known.join(", ")
        ))),
        _ => Ok(()),
    }
}

//! The most that a game holds at once. With these, `check` can tell how large a message or a save may grow.

use protocol::Event;

/// Monsters, items and props. Past this, nothing more is called up or dropped.
pub(crate) const MAX_ENTITIES: usize = 5_000;
/// Items in a class's kit. Heroes get theirs even on a full floor.
pub(crate) const MAX_KIT_ITEMS: usize = 100;
pub(crate) const MAX_STATUSES_PER_ACTOR: usize = 64;
/// On all actors together. Past this, only heroes get new ones.
pub(crate) const MAX_STATUSES: usize = 10_000;
pub(crate) const MAX_ABILITIES_PER_HERO: usize = 64;
/// The size of all marks together, of which a cell is 1. One mark can cover the largest floor.
pub(crate) const MAX_MARK_CELLS: usize = 70_000;
/// What one monster's behaviours remember.
pub(crate) const MAX_MEMORY_BYTES: usize = 8 * 1024;
/// One step's events, as JSON.
pub(crate) const MAX_EVENT_BYTES: usize = 384 * 1024;
/// `[255,255],`
pub(crate) const CELL_BYTES: usize = 10;

/// Cuts a step's events down to [`MAX_EVENT_BYTES`]. Those that programs act on are still told, once each.
pub(crate) fn trim_events(events: &mut Vec<Event>) {
    let mut bytes = 0;
    let Some(cut) = events.iter().position(|event| {
        bytes += max_json_bytes(event);
        bytes > MAX_EVENT_BYTES
    }) else {
        return;
    };
    for event in events.split_off(cut) {
        if is_essential(&event) && !events[cut..].contains(&event) {
            events.push(event);
        }
    }
}

fn is_essential(event: &Event) -> bool {
    use Event::*;
    matches!(
        event,
        Joined { .. }
            | Arrived { .. }
            | Alarm { .. }
            | Fell { .. }
            | Rekindled
            | LevelUp { .. }
            | Stayed { .. }
    )
}

/// An estimate that is never too low, and far cheaper than encoding the event.
fn max_json_bytes(event: &Event) -> usize {
    use Event::*;
    const OVERHEAD_BYTES: usize = 80;
    /// JSON writes a control character as `\u0000`.
    const ESCAPED: usize = 6;
    let (text, cells) = match event {
        Cast { name, cells, .. } => (name.len(), cells.len()),
        Hurt { cause: text, .. } | Marked { name: text, .. } | Removed { name: text } => (text.len(), 0),
        Said { text, .. } | Note { text } => (text.len(), 0),
        Identified { was, look } => (was.as_str().len() + look.as_str().len(), 0),
        Afflicted { look, .. } | PickedUp { look, .. } | Used { look, .. } => (look.as_str().len(), 0),
        Threw { look, .. } | Dropped { look, .. } | Gave { look, .. } => (look.as_str().len(), 0),
        _ => (0, 0),
    };
    OVERHEAD_BYTES + text * ESCAPED + cells * CELL_BYTES
}

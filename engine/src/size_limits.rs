//! Limits on a game's state, from which the content checks compute the largest possible message.

use protocol::Event;

/// Beyond this many entities, no more monsters or loot are spawned.
pub(crate) const MAX_ENTITIES: usize = 5_000;
/// The most starting items that a class may have. They spawn even beyond [`MAX_ENTITIES`].
pub(crate) const MAX_KIT_ITEMS: usize = 100;
pub(crate) const MAX_STATUSES_PER_ACTOR: usize = 64;
pub(crate) const MAX_STATUSES: usize = 10_000;
pub(crate) const MAX_ABILITIES_PER_HERO: usize = 64;
/// The most cells that all telegraphed attacks may cover in total. This exceeds the largest floor's area.
pub(crate) const MAX_MARK_CELLS: usize = 70_000;
pub(crate) const MAX_MEMORY_BYTES: usize = 8 * 1024;
pub(crate) const MAX_EVENT_BYTES: usize = 384 * 1024;
/// The longest JSON of a cell: `[255,255],`.
pub(crate) const CELL_BYTES: usize = 10;

/// Cuts a step's events down to [`MAX_EVENT_BYTES`], but keeps one copy of each essential event.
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

fn max_json_bytes(event: &Event) -> usize {
    use Event::*;
    const OVERHEAD_BYTES: usize = 80;
    /// The worst case for one byte of text: JSON writes a control character as `\u0000`.
    const MAX_ESCAPE_BYTES: usize = 6;
    let (text, cells) = match event {
        Cast { name, cells, .. } => (name.len(), cells.len()),
        Hurt { cause: text, .. } | Marked { name: text, .. } | Removed { name: text } => (text.len(), 0),
        Said { text, .. } | Note { text } => (text.len(), 0),
        Identified { was, look } => (was.as_str().len() + look.as_str().len(), 0),
        Afflicted { look, .. } | PickedUp { look, .. } | Used { look, .. } => (look.as_str().len(), 0),
        Threw { look, .. } | Dropped { look, .. } | Gave { look, .. } => (look.as_str().len(), 0),
        _ => (0, 0),
    };
    OVERHEAD_BYTES + text * MAX_ESCAPE_BYTES + cells * CELL_BYTES
}

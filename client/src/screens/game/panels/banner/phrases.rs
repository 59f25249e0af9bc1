//! The words that several of the banner's messages share.

use std::time::Duration;

use protocol::{Hero, Id, View};

use super::Context;
use crate::ui;

/// Names are clipped to this width, so that the key hints after a name still fit in the banner.
pub(super) const NAME_COLUMNS: usize = 12;

pub(super) fn any_input(cx: Context<'_>) -> &'static str {
    cx.for_keys_or_touch("Press any key", "Tap the map")
}

pub(super) fn name(view: &View, hero: Id) -> String {
    ui::clip(view.entity(hero).map_or("someone", |hero| hero.name()), NAME_COLUMNS)
}

pub(super) fn time_to_move(cx: Context<'_>, hero: &Hero) -> String {
    countdown(cx, cx.game.countdown(hero.id).and_then(|it| it.ms))
}

/// Formats `ms` as " (12s)", after subtracting the time since the server sent it.
pub(super) fn countdown(cx: Context<'_>, ms: Option<u64>) -> String {
    let Some((ms, (_, received_at))) = ms.zip(cx.game.table.as_ref()) else { return String::new() };
    let left = Duration::from_millis(ms).saturating_sub(cx.now - *received_at);
    format!(" ({}s)", left.as_millis().div_ceil(1000))
}

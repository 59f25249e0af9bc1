//! Keeps what the last frame worked out or drew, for as long as its input stays the same.

use std::cell::{RefCell, RefMut};

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;

/// The value for the latest key.
pub(crate) struct Memo<K, V>(RefCell<Option<(K, V)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    pub(crate) fn get(&self, key: K, compute: impl FnOnce(&K) -> V) -> RefMut<'_, V> {
        RefMut::map(self.0.borrow_mut(), |last| {
            last.take_if(|(last_key, _)| *last_key != key);
            let entry = || {
                let value = compute(&key);
                (key, value)
            };
            &mut last.get_or_insert_with(entry).1
        })
    }
}

/// The cells of a panel that shows a `K`. Copying them costs much less than laying out its text again.
pub(crate) struct PanelCache<K>(Memo<(K, Rect), Vec<Cell>>);

impl<K> Default for PanelCache<K> {
    fn default() -> Self {
        Self(Memo::default())
    }
}

impl<K: PartialEq> PanelCache<K> {
    /// `render` must depend only on `content`, and nothing may have been drawn in `area` yet.
    pub(crate) fn draw(
        &self,
        content: K,
        buffer: &mut Buffer,
        area: Rect,
        render: impl FnOnce(&K, &mut Buffer),
    ) {
        let area = area.intersection(buffer.area);
        let cells = self.0.get((content, area), |(content, _)| {
            render(content, buffer);
            area.positions().map(|point| buffer[point].clone()).collect()
        });
        for (row, cells) in area.rows().zip(cells.chunks(area.width.max(1).into())) {
            let start = buffer.index_of(row.x, row.y);
            buffer.content[start..][..cells.len()].clone_from_slice(cells);
        }
    }
}

#[cfg(test)]
mod tests {
    use ratatui::widgets::Widget;

    use super::*;

    #[test]
    fn a_panel_is_rendered_again_only_when_its_content_or_its_area_changes() {
        let (cache, mut renders) = (PanelCache::default(), 0);
        for (text, x, shown, total) in
            [("ab", 0, "ab ", 1), ("ab", 0, "ab ", 1), ("c", 0, "c  ", 2), ("c", 1, " c ", 3)]
        {
            let (mut buffer, area) = (Buffer::empty(Rect::new(0, 0, 3, 1)), Rect::new(x, 0, 2, 1));
            cache.draw(text, &mut buffer, area, |text, buffer| {
                renders += 1;
                text.render(area, buffer)
            });
            assert_eq!((buffer, renders), (Buffer::with_lines([shown]), total));
        }
    }
}

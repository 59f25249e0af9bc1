use protocol::{Id, Item, ItemGroup, Kind, View};

use super::Context;
use crate::settings::keymap::QUICK_SLOTS;

/// The items bound to the quick keys. When an item is used up, another of the same kind takes its slot.
#[derive(Default)]
pub(crate) struct QuickSlots {
    slots: [Option<(Id, Kind)>; QUICK_SLOTS],
    /// The kinds that the server has stored for the slots.
    saved: [Option<Kind>; QUICK_SLOTS],
}

impl QuickSlots {
    /// The server stores only kinds, so each id is a placeholder until the next `update` finds the item.
    pub(super) fn restore(&mut self, saved: &[Option<Kind>]) {
        self.saved = std::array::from_fn(|slot| saved.get(slot).cloned().flatten());
        if self.slots.iter().all(Option::is_none) {
            self.slots = self.saved.clone().map(|kind| Some((Id::default(), kind?)));
        }
    }

    /// The kind of item in each slot, if the server has yet to be told.
    pub(super) fn take_change(&mut self) -> Option<Vec<Option<Kind>>> {
        let kinds = self.slots.clone().map(|slot| slot.map(|(_, kind)| kind));
        (std::mem::replace(&mut self.saved, kinds) != self.saved).then(|| self.saved.to_vec())
    }

    /// Refills or empties slots whose item is gone, and puts wands and missiles in free slots.
    pub(super) fn update(&mut self, cx: Context<'_>) {
        let pack = || cx.pack().filter(|item| item.charges != Some(0));
        for slot in &mut self.slots {
            let kept = slot.take().and_then(|(id, look)| {
                pack().find(|item| item.id == id).or_else(|| pack().find(|item| item.look == look))
            });
            *slot = kept.map(|item| (item.id, item.look.clone()));
        }
        for item in pack()
            .filter(|item| matches!(cx.view.item_group(item), Some(ItemGroup::Wand | ItemGroup::Missile)))
        {
            if let (Some(free), None) = (self.slots.iter().position(Option::is_none), self.slot_of(item)) {
                self.assign(free, item);
            }
        }
    }

    pub(super) fn assign(&mut self, slot: usize, item: &Item) {
        self.slot_of(item).into_iter().for_each(|old| self.slots[old] = None);
        self.slots.get_mut(slot).into_iter().for_each(|slot| *slot = Some((item.id, item.look.clone())));
    }

    pub(super) fn item<'v>(&self, view: &'v View, slot: usize) -> Option<&'v Item> {
        view.entity(self.slots.get(slot)?.as_ref()?.0)?.as_item()
    }

    pub(super) fn slot_of(&self, item: &Item) -> Option<usize> {
        self.slots.iter().position(|slot| slot.as_ref().is_some_and(|(_, look)| *look == item.look))
    }
}

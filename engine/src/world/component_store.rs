use std::collections::BTreeMap;

use protocol::Id;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// All components of one type, sorted by entity id. A `Vec` is faster than a tree for so few.
#[derive(Clone, Debug)]
pub(crate) struct ComponentStore<T> {
    ids: Vec<Id>,
    components: Vec<T>,
    /// The entities whose component may have changed since `take_touched`.
    touched: Vec<Id>,
}

impl<T> Default for ComponentStore<T> {
    fn default() -> Self {
        Self { ids: Vec::new(), components: Vec::new(), touched: Vec::new() }
    }
}

impl<T> ComponentStore<T> {
    pub(crate) fn set(&mut self, id: Id, component: T) {
        self.touch(id);
        match self.ids.binary_search(&id) {
            Ok(slot) => self.components[slot] = component,
            Err(slot) => {
                self.ids.insert(slot, id);
                self.components.insert(slot, component);
            }
        }
    }

    pub(crate) fn get(&self, id: Id) -> Option<&T> {
        self.components.get(self.ids.binary_search(&id).ok()?)
    }

    pub(crate) fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        let slot = self.ids.binary_search(&id).ok()?;
        self.touch(id);
        self.components.get_mut(slot)
    }

    pub(crate) fn edit(&mut self, id: Id, change: impl FnOnce(&mut T)) {
        self.get_mut(id).map(change);
    }

    pub(crate) fn has(&self, id: Id) -> bool {
        self.ids.binary_search(&id).is_ok()
    }

    pub(crate) fn remove(&mut self, id: Id) -> Option<T> {
        let slot = self.ids.binary_search(&id).ok()?;
        self.touch(id);
        self.ids.remove(slot);
        Some(self.components.remove(slot))
    }

    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Id, &T)> + Clone {
        self.ids.iter().copied().zip(&self.components)
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (Id, &mut T)> {
        self.touched.extend(&self.ids);
        self.ids.iter().copied().zip(&mut self.components)
    }

    pub(crate) fn ids(&self) -> Vec<Id> {
        self.ids.clone()
    }

    pub(crate) fn ids_where(&self, wanted: impl Fn(Id, &T) -> bool) -> Vec<Id> {
        self.iter().filter(|&(id, component)| wanted(id, component)).map(|(id, _)| id).collect()
    }

    pub(crate) fn is_touched(&self) -> bool {
        !self.touched.is_empty()
    }

    /// Moves the touched ids to the end of `all`. An id may be repeated.
    pub(crate) fn take_touched(&mut self, all: &mut Vec<Id>) {
        if self.is_touched() {
            all.append(&mut self.touched);
        }
    }

    fn touch(&mut self, id: Id) {
        if self.touched.last() != Some(&id) {
            self.touched.push(id);
        }
    }
}

impl<T: Serialize> Serialize for ComponentStore<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ComponentStore<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (ids, components) = BTreeMap::<Id, T>::deserialize(deserializer)?.into_iter().unzip();
        Ok(Self { ids, components, touched: Vec::new() })
    }
}

use std::collections::BTreeMap;

use protocol::Id;
use serde::{Deserialize, Serialize};

/// One type of component, in order of id.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Store<T>(BTreeMap<Id, T>);

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Store<T> {
    pub(crate) fn set(&mut self, id: Id, component: T) {
        self.0.insert(id, component);
    }

    pub(crate) fn get(&self, id: Id) -> Option<&T> {
        self.0.get(&id)
    }

    pub(crate) fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        self.0.get_mut(&id)
    }

    /// Changes the component, if the entity has one.
    pub(crate) fn edit(&mut self, id: Id, change: impl FnOnce(&mut T)) {
        self.0.get_mut(&id).map(change);
    }

    pub(crate) fn has(&self, id: Id) -> bool {
        self.0.contains_key(&id)
    }

    pub(crate) fn remove(&mut self, id: Id) -> Option<T> {
        self.0.remove(&id)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Id, &T)> + Clone {
        self.0.iter().map(|(&id, component)| (id, component))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (Id, &mut T)> {
        self.0.iter_mut().map(|(&id, component)| (id, component))
    }

    /// A list rather than an iterator, so that the caller may change the world while going through it.
    pub(crate) fn ids(&self) -> Vec<Id> {
        self.0.keys().copied().collect()
    }
}

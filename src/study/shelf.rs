//! One copy of each value, which thousands of cases share.

use std::borrow::Cow;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

pub struct Shelf<T>(Mutex<FxHashSet<Arc<T>>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Shelf(Mutex::default())
    }
}

impl<T: Clone + Eq + Hash> Shelf<T> {
    /// The shelf's own copy of each value.
    pub fn share_each<'a>(&self, values: impl IntoIterator<Item = Cow<'a, T>>) -> Vec<Arc<T>>
    where
        T: 'a,
    {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let share = |value: Cow<T>| {
            known.get(&*value).cloned().unwrap_or_else(|| {
                let value = Arc::new(value.into_owned());
                known.insert(value.clone());
                value
            })
        };
        let mut shared: Vec<_> = values.into_iter().map(share).collect();
        shared.shrink_to_fit();
        shared
    }

    pub fn share(&self, value: Cow<T>) -> Arc<T> {
        self.share_each([value]).remove(0)
    }
}

//! A bounded table of answers that are dear to work out again.

use std::hash::Hash;

use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::error::Result;

/// Past this it starts afresh, which a program that repeats itself never notices.
const MAX_ENTRIES: usize = 4096;

pub struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K: Hash + Eq + Clone, V: Clone> Memo<K, V> {
    pub const fn new() -> Self {
        Self(Mutex::new(FxHashMap::with_hasher(FxBuildHasher)))
    }

    /// `make` runs with no lock held, so it may ask too.
    pub fn get_or(&self, key: &K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(known) = self.0.lock().get(key) {
            return Ok(known.clone());
        }
        let value = make()?;
        let mut entries = self.0.lock();
        if entries.len() >= MAX_ENTRIES {
            entries.clear();
        }
        entries.insert(key.clone(), value.clone());
        Ok(value)
    }
}

impl<K: Hash + Eq + Clone, V: Clone> Default for Memo<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

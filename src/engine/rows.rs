//! A set of states or keys, stored flat.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

/// Distinct rows of numbers, kept in the order in which they first came.
pub struct Rows {
    width: usize,
    values: Vec<i64>,
    index: HashTable<u32>,
}

impl Rows {
    pub fn new(width: usize) -> Rows {
        Rows { width, values: Vec::new(), index: HashTable::new() }
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn clear(&mut self) {
        self.values.clear();
        // Clearing a table takes as long as it is large.
        if self.index.capacity() > 64 + 8 * self.len() {
            self.index = HashTable::new();
        }
        self.index.clear();
    }

    pub fn bytes(&self) -> usize {
        8 * self.values.capacity() + 16 * self.len()
    }

    pub fn row(&self, index: usize) -> &[i64] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn find(&self, row: &[i64]) -> Option<u32> {
        self.index.find(hash(row), |&index| same(self.row(index as usize), row)).copied()
    }

    /// The row's index, and whether it is new.
    pub fn intern(&mut self, row: &[i64]) -> (u32, bool) {
        let (next, Rows { width, values, index }) = (self.len() as u32, self);
        let stored = |&index: &u32| &values[index as usize * *width..][..*width];
        let rehash = |index: &u32| hash(stored(index));
        match index.entry(hash(row), |index| same(stored(index), row), rehash) {
            Entry::Occupied(known) => (*known.get(), false),
            Entry::Vacant(vacant) => {
                vacant.insert(next);
                values.extend_from_slice(row);
                (next, true)
            }
        }
    }
}

/// Rows are short, so number by number is quicker than as bytes.
fn hash(row: &[i64]) -> u64 {
    let mut hasher = FxHasher::default();
    row.iter().for_each(|&value| hasher.write_i64(value));
    hasher.finish()
}

fn same(a: &[i64], b: &[i64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}

//! A set of states or keys, stored flat.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

/// Distinct rows of numbers, kept in the order in which they first came.
pub struct Rows {
    width: usize,
    values: Vec<i64>,
    /// With half of its hash, so that the table grows without reading the rows again.
    index: HashTable<(u32, u32)>,
}

impl Rows {
    pub fn new(width: usize) -> Rows {
        Rows { width, values: Vec::new(), index: HashTable::new() }
    }

    /// With room for so many rows.
    pub fn with_room(width: usize, rows: usize) -> Rows {
        Rows {
            width,
            values: Vec::with_capacity(width * rows),
            index: HashTable::with_capacity(rows),
        }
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

    /// As if it had grown by doubling, so that a budget does not depend on the room it was given.
    pub fn bytes(&self) -> usize {
        8 * self.width * self.len().next_power_of_two() + 16 * self.len()
    }

    pub fn row(&self, index: usize) -> &[i64] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn find(&self, row: &[i64]) -> Option<u32> {
        let hash = hash(row);
        let is_it = |&(index, own): &(u32, u32)| own == hash && same(self.row(index as usize), row);
        self.index.find(spread(hash), is_it).map(|&(index, _)| index)
    }

    /// The row's index, and whether it is new.
    pub fn intern(&mut self, row: &[i64]) -> (u32, bool) {
        let (next, Rows { width, values, index }) = (self.len() as u32, self);
        let hash = hash(row);
        let is_it = |&(index, own): &(u32, u32)| {
            own == hash && same(&values[index as usize * *width..][..*width], row)
        };
        match index.entry(spread(hash), is_it, |&(_, own)| spread(own)) {
            Entry::Occupied(known) => (known.get().0, false),
            Entry::Vacant(vacant) => {
                vacant.insert((next, hash));
                values.extend_from_slice(row);
                (next, true)
            }
        }
    }
}

/// Rows are short, so number by number is quicker than as bytes. Two at a time overlap.
fn hash(row: &[i64]) -> u32 {
    let ((pairs, rest), mut hashers) =
        (row.as_chunks::<2>(), [FxHasher::default(), FxHasher::default()]);
    for pair in pairs {
        hashers.iter_mut().zip(pair).for_each(|(hasher, &value)| hasher.write_i64(value));
    }
    let [mut first, second] = hashers;
    first.write_u64(second.finish());
    rest.iter().for_each(|&value| first.write_i64(value));
    first.finish() as u32
}

/// The table looks at both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn same(a: &[i64], b: &[i64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}
